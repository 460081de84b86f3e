import pytest

import instrument
from tests.support import codes, pinned_fixtures, read_json, refusal, write_json


@pytest.fixture
def manifest(tmp_path):
    return pinned_fixtures(tmp_path)


def test_the_table(manifest, cli):
    run = cli("bank", "trace", manifest, "with-prompt-and-trace")
    assert run.status == 0
    assert run.out.splitlines() == [
        "with-prompt-and-trace",
        "step  instruction  a   b",
        "      input        4  -7",
        "   0  b += a       4  -3",
        "   1  b %= 4       4   1",
        "output: b = 1; key: 1",
    ]


@pytest.mark.parametrize("items_file", [False, True])
def test_the_json_agrees_with_the_recorded_trace_and_with_verify(items_file, manifest, tmp_path):
    instrument.author(manifest, tmp_path / "bank.json", items_file=items_file)
    traced = instrument.trace(tmp_path / "bank.json", "with-prompt-and-trace").to_json()
    assert traced["trace"] == read_json(manifest)["items"][4]["trace"]
    assert traced.items() >= instrument.verify(manifest).to_json()["items"][4].items()


def test_a_wrong_key_is_shown_with_the_steps(manifest, cli, tmp_path):
    instrument.damage(manifest, tmp_path / "copy.json", case="wrong-key")
    run = cli("bank", "trace", tmp_path / "copy.json", "trade-and-square")
    assert run.status == 1 and "output: a = 3; key: 0" in run.out and "KEY_MISMATCH" in run.out


@pytest.mark.parametrize("case", ["state-limit", "unsupported-operation", "unknown-language", "no-items"])
def test_an_item_that_cannot_run_is_refused(case, manifest, tmp_path):
    expected = instrument.damage(manifest, tmp_path / "copy.json", case=case).cases[0].expect
    assert codes(refusal(instrument.trace, tmp_path / "copy.json", "trade-and-square")) == [expected]


def test_drift_is_a_note(manifest):
    write_json(manifest, read_json(manifest) | {"instrument_sha256": "0" * 64})
    (note,) = instrument.trace(manifest, "single-step").findings
    assert (note.code, note.severity) == ("INSTRUMENT_HASH_MISMATCH", "note")


def test_an_unknown_id_names_real_ones(manifest):
    refused = refusal(instrument.trace, manifest, "absent")
    assert refused.code == "UNKNOWN_ITEM" and "trade-and-square" in str(refused)
