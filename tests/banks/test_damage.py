"""Damaged copies, and the self-check that uses them."""

import json
import random

import pytest

import instrument
from instrument.core import limits
from tests.support import FIXTURES, codes, read_json, refusal, write_json

SHORTEST = "a = 9\nb = -9\nb %= 4\nprint(b)\n"
RECORDED = (FIXTURES / "two-register" / "recorded.jsonl").read_text()


@pytest.fixture
def seal(tmp_path):
    def run(text=SHORTEST, **options):
        (tmp_path / "source").write_text(text)
        instrument.author(tmp_path / "source", tmp_path / "bank.json", **options)
        return tmp_path / "bank.json"

    return run


def add_case(manifest, *edits, **fields):
    case = {"name": "own", "expect": "KEY_MISMATCH", "rehash": True, "edits": list(edits)} | fields
    document = {"schema": "instrument.negative.v1", "cases": [case]}
    return write_json(manifest.with_suffix(".negative.json"), document)


def assert_self_checks(manifest, **options):
    verdict = instrument.verify(manifest, self_check=True, **options)
    assert (verdict.status, codes(verdict)) == ("accepted", [])
    listed = instrument.damage_cases(manifest).cases
    assert [(c.case, c.observed) for c in verdict.negative_checks] == [(c.name, c.expect) for c in listed]


def test_a_case_may_take_a_built_in_name(seal):
    manifest = seal()
    add_case(manifest, {"op": "remove", "path": "/items/0/key"}, name="wrong-key", expect="ITEM_SHAPE")
    observed = {c.case: c.observed for c in instrument.verify(manifest, self_check=True).negative_checks}
    assert (observed["wrong-key"], observed["built-in.wrong-key"]) == ("ITEM_SHAPE", "KEY_MISMATCH")


def test_a_name_cannot_be_used_twice(seal):
    file = add_case(manifest := seal(), {"op": "alter", "path": "/items/0/key", "modulo": 4})
    write_json(file, read_json(file) | {"cases": read_json(file)["cases"] * 2})
    assert codes(instrument.verify(manifest, self_check=True)) == ["NEGATIVE_FIXTURE"]


def test_one_case(seal, cli, tmp_path):
    manifest, copy = seal(), tmp_path / "copy.json"
    command = ("bank", "damage", manifest, "--case", "wrong-key", "--out", copy)
    assert cli(*command).out == f"written: {copy}, which must give KEY_MISMATCH\n"
    expected = read_json(manifest)
    expected["items"][0]["key"] = 0
    assert read_json(copy) == expected
    assert cli(*command, "--json").json["code"] == "OUTPUT_EXISTS"
    assert cli(*command, "--json", "--force").json["cases"][0]["expected_rejection"] == "KEY_MISMATCH"


@pytest.mark.parametrize("items_file", [False, True])
def test_all_writes_what_list_names(items_file, seal, cli, tmp_path):
    manifest = seal(SHORTEST * 9, items_file=items_file)
    listed = cli("bank", "damage", manifest, "--list").out.splitlines()[1:]
    written = cli("bank", "damage", manifest, "--all", "--out", tmp_path / "all", "--json").json["cases"]
    assert [line.split()[:2] for line in listed] == [[c["case"], c["expected_rejection"]] for c in written]
    for case in written:
        assert codes(instrument.verify(case["file"])) == [case["expected_rejection"]]


def test_a_file_backed_bank_is_copied_whole(seal, tmp_path):
    instrument.damage(seal(SHORTEST * 70), tmp_path / "copy.json", case="wrong-key")
    old, new = ((tmp_path / f"{name}.items.jsonl").read_bytes().splitlines() for name in ("bank", "copy"))
    assert len(new) == 70 and new[0] != old[0] and new[1:] == old[1:]


def test_an_invalid_bank_is_not_damaged_further(seal, tmp_path):
    instrument.damage(seal(), tmp_path / "copy.json", case="wrong-key")
    assert codes(refusal(instrument.damage, tmp_path / "copy.json", tmp_path / "all")) == ["KEY_MISMATCH"]
    assert not (tmp_path / "all").exists()


@pytest.mark.parametrize("count", [10, 70])
def test_a_users_own_case_is_run(count, seal):
    manifest = seal(SHORTEST * count)
    add_case(manifest, {"op": "set", "path": "/items/9/key", "value": 0})
    assert instrument.damage_cases(manifest).cases[-1].name == "own"
    assert_self_checks(manifest)


def test_a_case_may_make_the_manifest_too_large(seal):
    manifest, edit = seal(), {"op": "set", "path": "/provenance/source", "value": "x" * limits.MANIFEST_BYTES}
    add_case(manifest, edit, expect="MANIFEST_SIZE")
    assert_self_checks(manifest)


@pytest.mark.parametrize(("key", "outcome"), [(3, "was accepted"), (4, "gave KEY_VOCABULARY")])
def test_any_other_outcome_fails_the_self_check(key, outcome, seal, cli):
    manifest = seal()
    file = add_case(manifest, {"op": "set", "path": "/items/0/key", "value": key})
    run = cli("verify", manifest, "--self-check", "--json")
    (fault,) = run.json["findings"]
    assert (run.status, run.json["status"]) == (3, "self_check_failed")
    assert (fault["code"], fault["file"], fault["line"]) == ("SELF_CHECK_FAILED", str(file), 4)
    assert outcome in fault["message"]


REMOVE = {"op": "remove", "path": "/items/0/key"}
LONG = {"op": "set", "path": "/items/0/x", "value": "x" * 10_000}
DEEP = {"op": "set", "path": "/items/0/x", "value": json.loads('{"x":' * 90 + "0" + "}" * 90)}


@pytest.mark.parametrize(
    ("edits", "fields"),
    [
        ([], {}),
        ([REMOVE], {"expect": "KEY_MISMACH"}),
        ([REMOVE], {"name": "../outside"}),
        ([REMOVE], {"setup": "absent"}),
        ([REMOVE], {"rehash": 1}),
        ([REMOVE, REMOVE], {}),
        ([REMOVE, {"op": "record_trace", "path": "/items/0"}], {}),
        ([{"op": "run", "path": "/items"}], {}),
        ([{"op": "set", "path": "/items/0/key"}], {}),
        ([{"op": "set", "path": "/items/0/id/0", "value": 1}], {}),
        ([{"op": "alter", "path": "/items/0/input"}], {}),
        ([{"op": "insert", "path": "/runtime/x", "value": 1}], {}),
        ([{"op": "replace_text", "old": "absent", "new": ""}], {}),
        ([LONG, *({"op": "copy", "from": "/items/0", "path": f"/items/0/x{n}"} for n in range(60))], {}),
        ([DEEP, *[{"op": "copy", "from": "/items/0/x", "path": "/items/0" + "/x" * 90}] * 60], {}),
    ],
)
def test_a_bad_case_is_refused_at_its_place(edits, fields, seal):
    manifest = seal()
    file = add_case(manifest, *edits, **fields)
    verdict = instrument.verify(manifest, self_check=True)
    assert (verdict.status, verdict.code) == ("rejected", "NEGATIVE_FIXTURE")
    assert verdict.findings[0].file == str(file) and verdict.findings[0].line >= 4
    assert instrument.verify(manifest).accepted


@pytest.mark.parametrize("data", [b"", b"{", b"[]", b"\xff", b'{"schema": "other", "cases": []}'])
def test_a_bad_fixtures_file_is_refused(data, seal):
    manifest = seal()
    manifest.with_suffix(".negative.json").write_bytes(data)
    assert codes(refusal(instrument.damage_cases, manifest)) == ["NEGATIVE_FIXTURE"]


def test_a_file_backed_bank_cannot_be_counted_from_the_end(seal):
    manifest = seal(items_file=True)
    add_case(manifest, {"op": "remove", "path": "/items/-1"})
    assert codes(instrument.verify(manifest, self_check=True)) == ["NEGATIVE_FIXTURE"]


@pytest.mark.parametrize("items_file", [False, True])
@pytest.mark.parametrize("text", [SHORTEST, RECORDED], ids=["shortest", "prompt-and-trace"])
def test_unusual_banks_self_check(text, items_file, seal):
    assert_self_checks(seal(text, items_file=items_file))


@pytest.mark.parametrize("items_file", [False, True])
def test_a_manifest_filled_by_its_provenance_self_checks(items_file, seal):
    manifest = seal(items_file=items_file)
    fields = read_json(manifest)
    fields["provenance"]["source"] += "x" * (limits.MANIFEST_BYTES - len(json.dumps(fields)))
    assert manifest.write_text(json.dumps(fields)) == limits.MANIFEST_BYTES
    assert_self_checks(manifest)


def test_a_manifest_filled_by_an_item_self_checks(seal):
    item = json.loads(RECORDED)
    manifest = seal(json.dumps(item | {"prompt": item["prompt"] + "." * 98_200}))
    assert manifest.stat().st_size > 99_500
    assert_self_checks(manifest)


def test_a_drifted_bank_self_checks_only_when_allowed(seal):
    manifest = seal()
    fields = read_json(manifest) | {"instrument_sha256": "0" * 64}
    fields["runtime"]["version"] = "0.0.0"
    assert instrument.verify(write_json(manifest, fields), self_check=True).code == "RUNTIME_MISMATCH"
    assert_self_checks(manifest, allow_drift=True)


def random_item(rng):
    """Few steps multiply, to stay clear of the limit on a register."""
    steps = [f"{rng.choice('ab')} *= {rng.randint(-9, 9)}" for _ in range(rng.randint(0, 2))]
    for _ in range(rng.randint(0, 4)):
        sign = rng.choice(["", "+", "-", "%"])
        source = rng.randint(2, 9) if sign == "%" else rng.choice(["a", "b", rng.randint(-9, 9)])
        steps.append(f"{rng.choice('ab')} {sign}= {source}")
    rng.shuffle(steps)
    output, inputs = rng.choice("ab"), f"a, b = {rng.randint(-9, 9)}, {rng.randint(-9, 9)}"
    return "\n".join([inputs, *steps, f"{output} %= 4", f"print({output})\n"])


@pytest.mark.parametrize("seed", range(12))
def test_random_banks_self_check(seed, seal):
    rng = random.Random(seed)
    assert_self_checks(seal("".join(random_item(rng) for _ in range(1 + seed % 6)), items_file=seed % 3 == 0))
