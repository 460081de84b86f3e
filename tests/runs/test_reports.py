import json
import re

import pytest
from markdown_it import MarkdownIt

import instrument
from instrument.runs.run_report import report_run as report
from tests.triggers.reports import graded

MARKUP = "`` | <script>x</script> [a](b) \x1b[2J\u202e\n```\n# heading <img src=x>"


@pytest.fixture
def run(tmp_path):
    rows = [
        {"id": "a", "response": "<<1+1=3>>\n#### 2"},
        {"id": "a", "response": "#### 3", "correct": True},
        {"id": "b", "error": "timeout"},
        {"id": "c", "response": "no idea"},
    ]
    return graded(tmp_path, dict.fromkeys("abcd", 2), [row | {"worker": "w"} for row in rows])


def test_every_attempt_counts(run):
    found = report(run).to_json()
    assert found["summary"] == {
        "attempt_count": 5,
        "supported": 1,
        "rejected": 1,
        "inconclusive": 1,
        "control_errors": 2,
        "control_failure_present": True,
        "verification_disagreement": True,
    }
    assert found["workers"]["w"]["bounds"] == {"lower": 0.2, "upper": 0.6}
    assert found["disagreements"] == [{"item_id": "a", "attempt_ids": ["attempt-001", "attempt-002"]}]
    assert (found["wrong_steps"], found["harness_differences"]) == (["attempt-001"], ["attempt-002"])
    failed = found["attempts"][2]
    assert (failed["state"], failed["verifier"], failed["worker"]["status"]) == (
        "worker_error",
        None,
        "failed",
    )
    assert found["human_decision"]["selected_attempt_id"] is None


def forms(cli, run, page):
    assert cli("report", run, "--html", page).status == 0
    return cli("report", run).out, cli("report", run, "--markdown").out, page.read_text()


def test_supplied_text_stays_text(tmp_path, cli):
    rows = [{"id": name, "worker": MARKUP, "response": MARKUP} for name in ("a", MARKUP)]
    terminal, markdown, page = forms(cli, graded(tmp_path, {"a": 1}, rows), tmp_path / "r.html")
    rendered = MarkdownIt("commonmark").enable("table").render(markdown)
    for html in (page, rendered):
        assert "&lt;script&gt;" in html
        assert not any(tag in html for tag in ("<script", "<img", "<a ", "<h1>heading"))
    assert " style=" not in page
    assert not {"\x1b", "\u202e"} & set(terminal + markdown + page)


def test_people_read_plain_words_and_programs_the_names(run, cli, tmp_path):
    terminal, markdown, page = forms(cli, run, tmp_path / "r.html")
    for text in (terminal, markdown, re.sub("<style>.*</style>|<[^>]*>", "", page, flags=re.S)):
        assert "call failed" in text and not re.search("worker_error|canonical_state_write", text)
    assert "#### <mark>3</mark>" in page
    assert all("worker_error" in cli("report", run, form).out for form in ("--csv", "--json"))


def test_only_the_terminal_abridges_a_large_run(tmp_path, cli):
    run = graded(tmp_path, {"a": 1}, [{"id": "a", "response": "2", "attempt": n} for n in range(1, 31)])
    terminal, *whole = forms(cli, run, tmp_path / "r.html")
    assert [text.count("attempt-0") for text in (terminal, *whole)] == [1, 30, 30]
    assert "--markdown" in terminal


def test_difficulty_is_counted_and_plotted(tmp_path, cli):
    solutions = {"a": "<<1+1=2>>2\n#### 2", "b": "<<1+1=2>>2 <<2*2=4>>4\n#### 4"}
    bank, responses = tmp_path / "bank.jsonl", tmp_path / "responses.jsonl"
    bank.write_text("\n".join(json.dumps({"id": i, "answer": text}) for i, text in solutions.items()))
    responses.write_text("\n".join(json.dumps({"id": i, "response": "2"}) for i in solutions))
    instrument.grade(bank, [responses], tmp_path / "run")
    (worker,) = report(tmp_path / "run").to_json()["workers"].values()
    assert [(row["difficulty"], row["accuracy"]) for row in worker["by_difficulty"]] == [(1, 1), (2, 0)]
    assert forms(cli, tmp_path / "run", tmp_path / "r.html")[2].count("<circle") == 2


@pytest.mark.parametrize("name", ["record.json", "items.jsonl", "attempts.jsonl"])
def test_the_page_never_replaces_the_run(run, cli, name):
    assert "OUTPUT_IS_INPUT" in cli("report", run, "--html", run / name, "--force").out
    assert cli("report", run).status == 0


def test_an_edited_or_unexpected_run_shows_nothing(run, cli, tmp_path):
    assert cli("report", run, "--json", "--expect", "0" * 64).json["code"] == "RECORD_UNEXPECTED"
    file = run / "attempts.jsonl"
    file.write_text(file.read_text().replace("#### 3", "#### 2"))
    for form in ([], ["--markdown"], ["--html", tmp_path / "r.html"]):
        result = cli("report", run, *form)
        assert (result.status, "RUN_BINDING" in result.out, "supported" in result.out) == (1, True, False)
    assert not (tmp_path / "r.html").exists()


def test_the_published_record_has_all_four_forms(shared, cli, tmp_path):
    record = shared / "data/run-record/run-record.json"
    published = json.loads(record.with_name("evidence-report.json").read_text())
    assert cli("report", record, "--json").json["attempts"] == published["attempts"]
    for text in forms(cli, record, tmp_path / "r.html"):
        assert all(word in text for word in ("accept_candidate", "reject_candidate", "pending"))
