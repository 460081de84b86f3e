import pytest

import instrument
from instrument.core import limits
from tests.audit.samples import EACH, RIGHT, WRONG, data_set, places
from tests.support import read_json, refusal, write_json


@pytest.fixture
def baseline(cli, tmp_path):
    assert cli("audit", data_set(tmp_path, EACH), "--write-baseline", tmp_path / "known.json").status == 0
    return tmp_path / "known.json"


@pytest.mark.parametrize(
    "rows",
    [EACH, [RIGHT, *reversed(EACH)], [dict(reversed(row.items())) for row in EACH]],
    ids=["same", "moved", "re-saved"],
)
def test_known_findings_are_accepted_and_still_counted(cli, tmp_path, baseline, rows):
    run = cli("audit", data_set(tmp_path, rows), "--baseline", baseline, "--strict", "--json")
    assert (run.status, run.json["counts"]["wrong"], run.json["waived"]) == (0, 1, 3)
    assert [each["severity"] for each in run.json["findings"]] == ["note"] * 3


@pytest.mark.parametrize(
    ("rows", "unused"),
    [
        ([*EACH, WRONG | {"id": "new"}], []),
        ([*EACH, WRONG], []),
        ([RIGHT, RIGHT, *EACH[2:], WRONG | {"answer": 21}], ["BASELINE_UNUSED"]),
    ],
    ids=["new", "duplicated", "edited"],
)
def test_any_other_finding_fails(tmp_path, baseline, rows, unused):
    audit = instrument.audit_keys(data_set(tmp_path, rows), baseline=baseline)
    assert audit.status == "rejected"
    assert [each for each in places(audit) if each[1] != "note"] == [
        ("KEY_MISMATCH", "error", rows[4]["id"], 5)
    ]
    assert [finding.code for finding in audit.general] == unused


def test_a_renewed_baseline_keeps_reasons_and_drops_mended_rows(tmp_path, baseline):
    document = read_json(baseline)
    document["waivers"][0]["reason"] = "reported"
    write_json(baseline, document)
    instrument.audit_keys(
        data_set(tmp_path, [WRONG]), baseline=baseline, write_baseline=tmp_path / "new.json"
    )
    assert read_json(tmp_path / "new.json")["waivers"] == document["waivers"][:1]


def test_no_baseline_is_written_from_a_partial_audit(tmp_path):
    files = [data_set(tmp_path, EACH), tmp_path / "absent.csv"]
    assert instrument.audit_keys(files, write_baseline=tmp_path / "new.json").status == "rejected"
    assert not (tmp_path / "new.json").exists()


def test_a_waiver_does_not_make_up_for_checking_nothing(tmp_path, baseline):
    assert (
        instrument.audit_keys(data_set(tmp_path, EACH[3:]), baseline=baseline).cause.code == "NOTHING_CHECKED"
    )


def test_a_damaged_baseline_is_refused_with_its_line(tmp_path, baseline):
    lines = baseline.read_text().replace('"row_sha256": "', '"row_sha256": "x', 1).split("\n")
    baseline.write_text("\n".join(lines))
    (finding,) = refusal(instrument.audit_keys, tmp_path / "rows.jsonl", baseline=baseline).findings
    assert (finding.code, finding.file) == ("BASELINE_FORMAT", str(baseline))
    assert '"x' in lines[finding.line - 1]


def test_baseline_bytes(tmp_path, baseline, monkeypatch):
    # Scaled down to this baseline's size. What is written must be readable again.
    file, size = tmp_path / "rows.jsonl", baseline.stat().st_size
    monkeypatch.setattr(limits, "BASELINE_BYTES", size)
    assert (
        instrument.audit_keys(file, baseline=baseline, write_baseline=tmp_path / "at.json").totals["waived"]
        == 3
    )
    monkeypatch.setattr(limits, "BASELINE_BYTES", size - 1)
    for options in ({"baseline": baseline}, {"write_baseline": tmp_path / "past.json"}):
        refused = refusal(instrument.audit_keys, file, **options)
        assert (refused.code, "larger than" in str(refused)) == ("BASELINE_FORMAT", True)
