from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import instrument
from instrument.banks.fingerprints import content_print
from instrument.core import limits
from instrument.languages.machine.interpreter import run
from instrument.languages.machine.program_parser import read_listing
from instrument.languages.registers.blocks import walk
from instrument.languages.registers.sensitivity import is_sensitive
from tests.support import json_lines, refusal

# What seed 1 gives is a promise: these change only with the generator's version.
DIGESTS = {
    "two-register": "d5ebe15225e46cd8",
    "register-machine": "8db7f7057cf5fa23",
    "arithmetic": "850068108b3bd38e",
    "calculation": "19be9eb51fdb46f2",
    "suite-spec": "8707079262526f88",
}


@pytest.fixture
def make(tmp_path):
    def generate(language, count=20, seed=1, **options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        instrument.generate(language, count, seed, folder, **options)
        return instrument.open_bank(folder / "manifest.json", allow_drift=False)

    return generate


@pytest.mark.parametrize("language", DIGESTS)
def test_a_seed_gives_the_same_bytes_however_it_is_run(language, make):
    with ThreadPoolExecutor(2) as threads:
        banks = [make(language), make(language, jobs=2), make(language, executor=threads)]
    assert {bank.items_sha256[:16] for bank in banks} == {DIGESTS[language]}
    assert instrument.verify(banks[0].manifest.file, self_check=True).accepted


@pytest.mark.parametrize("language", ["two-register", "register-machine"])
def test_hard_keys_are_what_python_prints(language, make, tmp_path):
    bank = make(language, 400, 42, difficulty="hard")
    instrument.prompts(bank.manifest.file, tmp_path / "prompts.jsonl")
    rows, printed = json_lines(tmp_path / "prompts.jsonl"), []
    for row in rows:
        exec(row["source"], {"print": printed.append})
    assert len(rows) == 400 and list(map(str, printed)) == [row["target"] for row in rows]
    assert len({content_print(bank.manifest.pairing.name, item) for item in bank.items()}) == 400
    neighbour = make(language, 100, 43, difficulty="hard")
    assert instrument.overlap(bank.manifest.file, neighbour.manifest.file).shared_items == 0
    found = instrument.stats(bank.manifest.file)
    assert set(found.shortcuts) == {"commonest_key", "last_1", "last_2", "last_3"}
    assert max(found.shortcuts.values()) < (0.35 if language == "two-register" else 0.051)


def test_keys_are_balanced(make):
    assert sorted(Counter(item["key"] for item in make("two-register", 22).items()).values()) == [5, 5, 6, 6]
    keys = Counter(item["key"] for item in make("register-machine", 30, modulus=10).items())
    assert keys == dict.fromkeys(range(10), 3)
    assert max(Counter(item["key"] for item in make("arithmetic", 100, steps=1).items()).values()) <= 5


def test_the_settings_hold(make):
    for item in make("register-machine", steps=90, registers=5, nesting=2, magnitude=500).items():
        trace, statements = run(item)[0], list(walk(item["program"]))
        assert 60 <= len(trace) <= 135 and max(abs(row["value"]) for row in trace) <= 500
        assert len({*item["input"], *(each["dst"] for _, each in statements if "dst" in each)}) == 5
        assert max(len(pointer) for pointer, _ in statements) // 2 - 1 == 2
    assert instrument.stats(make("arithmetic", steps=9).manifest.file).steps == {9: 20}


@pytest.mark.parametrize(
    ("text", "sensitive"),
    [
        ("a += b\na *= 3", True),
        ("a += 1\na *= 3", False),
        ("a += b\nb += 1\nb += 1", False),
        ("a *= 0\na += b\na += 1", False),
    ],
)
def test_what_counts_as_trivial(text, sensitive):
    item = read_listing(f"a = 2\nb = 5\n{text}\nprint(a)\n")
    assert is_sensitive(run, item, run(item)[1]) is sensitive


def test_stats_see_a_shortcut(tmp_path, cli):
    (tmp_path / "a.reg").write_text(
        "".join(f"a = {n}\nb = 1\na *= 3\na = 7\na %= 4\nprint(a)\n" for n in range(4))
    )
    instrument.author(tmp_path / "a.reg", tmp_path / "bank.json")
    found = cli("bank", "stats", tmp_path / "bank.json", "--json").json
    assert found["shortcuts"] == {"commonest_key": 1, "last_1": 0.25, "last_2": 1, "last_3": 1}
    assert (found["chance"], found["keys"], found["steps"]) == (0.25, {"3": 4}, {"3": 4})
    assert "the last two statements alone    100.0%" in cli("bank", "stats", tmp_path / "bank.json").out


@pytest.mark.parametrize("options", [{"steps": 9}, {"modulus": 5}, {"difficulty": "brutal"}])
def test_settings_out_of_range(options, make):
    assert refusal(make, "two-register", **options).code == "GENERATE_SETTINGS"


@pytest.mark.parametrize("options", [{"steps": 3, "registers": 20}, {"steps": 201, "nesting": 0}])
def test_settings_that_do_not_go_together(options, make):
    assert refusal(make, "register-machine", **options).code == "GENERATE_SETTINGS"


def test_generated_items(make, monkeypatch):
    monkeypatch.setattr(limits, "GENERATED_ITEMS", 3)
    assert make("arithmetic", 3).count == 3
    assert {refusal(make, "arithmetic", count).code for count in (0, 4)} == {"GENERATE_SETTINGS"}


def test_fruitless_draws(make, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FRUITLESS_DRAWS", 1_000)
    assert refusal(make, "arithmetic", 1000, steps=1, magnitude=3).code == "SPACE_TOO_SMALL"
    assert list(tmp_path.iterdir()) == []
