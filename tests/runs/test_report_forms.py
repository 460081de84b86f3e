import csv
import io
import json
from pathlib import Path

import pytest

import instrument
from tests.runs.builders import graded
from tests.support import cramp_databases, json_lines, refusal

RELEASED = Path(__file__).parents[1] / "stored/v0.1.0-821bb08"
HUNT = RELEASED.with_name("v2") / "rechecked-hunt"
KEYS = "id,question,key,subject\na,One?,1,Level 10\nb,Two?,2,Level 2\nc,Three?,3,Level 2\n"


@pytest.fixture
def run(tmp_path):
    answers = {"a": "112", "b": "233", "c": "333"}
    rows = [{"id": name, "worker": "m", "response": text} for name in answers for text in answers[name]]
    graded(tmp_path, *rows, keys=KEYS)
    return tmp_path / "run"


def test_slices_have_counts_and_intervals(run):
    parts = instrument.report(run, by="subject").to_json()["slices"]["workers"]["m"]
    counts = [(each["value"], each["items"], each["attempts"], each["supported"]) for each in parts]
    assert counts == [("Level 2", 2, 6, 4), ("Level 10", 1, 3, 2)]
    assert all(each["interval"]["lower"] < each["accuracy"] < each["interval"]["upper"] for each in parts)


def test_an_unknown_field_is_refused_with_those_there_are(run):
    refused = refusal(instrument.report, run, by="topic")
    assert (refused.code, "subject" in str(refused)) == ("REPORT_OPTION", True)


def test_a_run_without_labels_takes_them_from_its_own_data_set_only(tmp_path):
    graded(tmp_path, {"id": "a", "response": "1"}, keys=KEYS, rules=1)
    run, data = tmp_path / "run", tmp_path / "keys.csv"
    assert refusal(instrument.report, run, by="subject").code == "REPORT_OPTION"
    assert len(instrument.report(run, by="subject", data=data).slices.workers["default"]) == 2
    for other in (KEYS.replace("Two?", "Deux?"), KEYS.replace("\nc,", "\nd,")):
        data.write_text(other)
        assert refusal(instrument.report, run, by="subject", data=data).code == "REPORT_OPTION"


def test_pass_at_any_k_is_marked_where_attempts_are_too_few(run, cli):
    rates = cli("report", run, "--json", "--pass-at", "2", "--pass-at", "4").json["workers"]["m"]["pass_at"]
    assert rates == {"1": pytest.approx(2 / 3), "2": pytest.approx(8 / 9), "4": None}
    assert refusal(instrument.report, run, pass_at=0).code == "REPORT_OPTION"


@pytest.mark.parametrize("form", [[], ["--markdown"], ["--json"]])
def test_the_question_and_the_files_are_shown(run, cli, form):
    out = cli("report", run, *form).out
    assert all(text in out for text in ("Three?", "keys.csv", "responses.jsonl"))


def test_warnings_come_first_in_every_form(tmp_path, cli):
    graded(tmp_path, *[{"id": "a", "response": "no idea"}] * 9)
    run, page = tmp_path / "run", tmp_path / "r.html"
    code = instrument.report(run).findings[0].code
    for form in ([], ["--markdown"], ["--json"], ["--summary"], ["--html", page]):
        assert code in cli("report", run, *form).out[:80]
    above_table = page.read_text().partition("</h1>")[2].partition("<table")[0]
    assert code in above_table and "The scores are in doubt" in above_table


def test_csv_is_safe_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", " @x", "-x", "\t+1", "-5", 'é,"a"\r\nb', "y" * 40_000]
    graded(tmp_path, *({"id": "a", "response": text} for text in texts), keys="id,key\na,1\n")
    instrument.write_report(tmp_path / "run", csv=tmp_path / "r.csv")
    data = (tmp_path / "r.csv").read_bytes()
    *cells, long = [row["response"] for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"), ""))]
    assert cells == ["'=1+1", "' @x", "'-x", "'\t+1", *texts[4:6]]
    assert data.startswith(b"\xef\xbb\xbf") and len(long) < 32_767


@pytest.mark.parametrize("name", ["run", "holdout-run"])
def test_every_form_works_on_a_run_of_the_release(cli, tmp_path, name):
    run = RELEASED / name
    document = instrument.report(run, pass_at=2).to_json()
    assert cli("report", run, "--json", "--pass-at", "2").json == json.loads(json.dumps(document))
    for form in ([], ["--markdown"], ["--summary"], ["--csv"], ["--html", tmp_path / "r.html"]):
        assert cli("report", run, *form).status == 0
    rows = list(csv.reader(io.StringIO(cli("report", run, "--csv").out)))
    assert len(rows) == 1 + len(document["attempts"])


def test_a_run_of_the_release_is_sliced(cli, tmp_path):
    assert cli("report", RELEASED / "holdout-run", "--by", "difficulty").status == 0
    items = json_lines(RELEASED / "run/items.jsonl")
    rows = ({"id": each["id"], "key": each["key"], "subject": "sums"} for each in items)
    (tmp_path / "d.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert "sums" in cli("report", RELEASED / "run", "--by", "subject", "--data", tmp_path / "d.jsonl").out


def test_a_report_is_not_written_to_no_file(run):
    (finding,) = refusal(instrument.write_report, run).findings
    assert (finding.code, finding.message) == ("REPORT_OPTION", "name a file to write: html, summary or csv")


@pytest.mark.parametrize("option", [{"by": "subject"}, {"data": "keys.csv"}, {"pass_at": 2}])
@pytest.mark.parametrize(
    "record", [HUNT, RELEASED / "project/validation/layers/runs.json"], ids=["hunt", "file"]
)
def test_only_a_graded_run_is_sliced(record, option):
    (finding,) = refusal(instrument.report, record, **option).findings
    message = "--by, --data and --pass-at need a folder that `instrument grade` wrote"
    assert (finding.code, finding.message) == ("REPORT_OPTION", message)


@pytest.mark.parametrize("form", ["summary", "csv"])
def test_a_hunt_has_no_summary_and_no_table_of_attempts(form, tmp_path):
    (finding,) = refusal(instrument.write_report, HUNT, **{form: tmp_path / "out"}).findings
    message = "--summary and --csv need a folder that `instrument grade` wrote"
    assert (finding.code, finding.message) == ("REPORT_OPTION", message)
    assert not any(tmp_path.iterdir())


def test_no_room_to_group_the_attempts(tmp_path, monkeypatch, cli):
    run = graded(tmp_path, *({"id": "a", "response": str(n)} for n in range(50))).folder
    cramp_databases(monkeypatch)
    done = cli("report", run)
    assert done.status == 1
    assert "OUTPUT_IO: cannot write a temporary file: database or disk is full" in done.out + done.err


SETUP = """[tool.instrument.gate]
pages = ["README.md"]
claims = ["m {right} {all} {accuracy} {low} to {high} {two} {vote}", "Level 2: {part}"]
[tool.instrument.gate.facts]
right = {run = "run", model = "m", field = "supported"}
all = {run = "run", field = "summary.attempt_count"}
accuracy = {run = "run", model = "m", field = "accuracy"}
low = {run = "run", model = "m", field = "interval.lower"}
high = {run = "run", model = "m", field = "interval.upper"}
two = {run = "run", model = "m", field = "pass_at.2"}
vote = {run = "run", model = "m", field = "majority_vote"}
part = {run = "run", model = "m", where = {subject = "Level 2"}, field = "accuracy"}
"""


def test_the_gate_checks_and_mends_a_summary(run, cli, tmp_path):
    readme = tmp_path / "README.md"
    true = cli("report", run, "--summary", "--pass-at", "2").out + "\nLevel 2: 66.7%\n"
    (tmp_path / "pyproject.toml").write_text(SETUP)
    readme.write_text(true)
    result = instrument.gate_counts(tmp_path)
    assert (result.status, len(result.figures)) == ("accepted", 8)
    readme.write_text(true.replace("88.9%", "98.9%"))
    assert instrument.gate_counts(tmp_path).status == "rejected"
    assert (instrument.gate_counts(tmp_path, fix=True).status, readme.read_text()) == ("accepted", true)
    attempts = run / "attempts.jsonl"
    attempts.write_text(attempts.read_text().replace('"rejected"', '"supported"'))
    assert "RECORD_DIGEST" in {each.code for each in instrument.gate_counts(tmp_path, fix=True).findings}
    assert readme.read_text() == true


def gated(run, fact):
    """The gate's result for a page that says `Score: 2`, of a fact with these fields."""
    setup = f'pages = ["README.md"]\nclaims = ["Score: {{score}}"]\nfacts.score = {{{fact}}}\n'
    run.with_name("pyproject.toml").write_text("[tool.instrument.gate]\n" + setup)
    run.with_name("README.md").write_text("Score: 2\n")
    return instrument.gate_counts(run.parent)


SUPPORTED = 'run = "run", model = "m", field = "supported"'


@pytest.mark.parametrize(
    ("fact", "words"),
    [
        ('run = "absent*", field = "summary.attempt_count"', "matches 0 runs; expected one"),
        ('run = "r*", field = "summary.attempt_count"', "matches 2 runs; expected one"),
        ('run = "run", field = "summary.typo"', "is absent; expected a number"),
        ('run = "run", model = "m", field = "pass_at.4"', "is null; expected a number"),
        ('run = "run", model = "x", field = "supported"', 'the run has no model "x"; it has m'),
        (SUPPORTED + ', where = {subject = "Level 2", id = "b"}', "one field, and `where` has several"),
        (SUPPORTED + ', where = {subject = "Level 3"}', 'no item has "Level 3" for "subject"'),
    ],
)
def test_a_fact_that_the_run_cannot_give(run, fact, words):
    (finding,) = gated(run, fact).findings
    assert finding.code == "GATE_FACT"
    assert finding.message.startswith("score: ") and finding.message.endswith(words)


@pytest.mark.parametrize("value", ["true", "2", "2.5", '"x"'])
def test_a_fact_is_sliced_by_a_value_of_any_type(tmp_path, value):
    keys = "".join(f'{{"id": "{name}", "key": 1, "level": {value}}}\n' for name in "ab")
    rows = ({"id": name, "worker": "m", "response": "1"} for name in "ab")
    graded(tmp_path, *rows, keys=keys, name="keys.jsonl")
    assert gated(tmp_path / "run", f"{SUPPORTED}, where = {{level = {value}}}").findings == ()
