import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

import instrument
from instrument.audit import auditing
from instrument.audit.results import MEANING
from tests.audit.samples import EACH, RIGHT, UNCHECKED, WRONG, data_set
from tests.support import read_json, refusal, write_json

MARKUP = "</dd><script>alert(1)</script><img src=x> {{ 7 * 7 }} [a](b)"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_file(rows, name="rows.jsonl"):
    return data_set(Path(), rows, name)


def test_the_terminal_summary(cli):
    first, *rest = cli("audit", rows_file(EACH + [UNCHECKED] * 4)).out.splitlines()
    assert first.startswith("rows.jsonl: JSON Lines") and "layout expression (id, key from answer" in first
    assert rest == [
        "",
        "rows.jsonl:2: error KEY_MISMATCH in wrong: the key is 20, but 2 + 3 * 4 gives 14",
        "    3 * 4 = 12",
        "    2 + 12 = 14",
        "rows.jsonl:3: review INEXACT_CLAIM in review: "
        "the key is 3, but 7 / 2 gives 3.5: rounded to a whole number",
        "    7 / 2 = 3.5",
        "",
        "unchecked NO_CALCULATION: 5 items, such as",
        *(f"    rows.jsonl:{line} in unchecked: the expression is a bare number" for line in (4, 5, 6)),
        "",
        "8 items: 1 verified, 1 wrong, 1 review, 5 unchecked",
        "3 calculations checked; 0 claims passed as rounded",
        "verified means that the arithmetic supports the key, not that the arithmetic fits the question",
        "rejected: 1 wrong item. `instrument explain KEY_MISMATCH` says more.",
    ]


@pytest.mark.parametrize(
    ("rows", "options", "ending"),
    [
        ([RIGHT], [], "accepted: no item was found wrong."),
        ([WRONG], ["--write-baseline=known.json"], "accepted: every wrong item is waived."),
        ([UNCHECKED], [], "rejected: no item could be checked."),
        ([RIGHT, UNCHECKED], ["--strict"], "rejected: a strict audit fails"),
        ([RIGHT], ["absent.csv"], "rejected: a file could not be audited"),
        ([RIGHT], ["--key-field=absent"], "rejected: 1 error. `instrument explain LAYOUT_UNKNOWN`"),
    ],
)
def test_the_last_line_says_why(cli, rows, options, ending):
    assert cli("audit", rows_file(rows), *options).out.splitlines()[-1].startswith(ending)


def test_data_cannot_drive_the_terminal(cli):
    out = cli("audit", rows_file([row | {"id": "a\x1b[2J\u202e"} for row in EACH])).out
    assert out.count("a\\x1b[2J\\u202e") == 3


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(file).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_has_a_filter_for_each_verdict(cli):
    assert cli("audit", rows_file(EACH), "--html", "audit.html").status == 1
    page = Page("audit.html")
    names = ["wrong", "review", "unchecked", "verified"]
    assert [each["id"] for tag, each in page.tags if tag == "input"] == [f"show-{n}" for n in ["all", *names]]
    listed = [each.get("class", tag) for tag, each in page.tags if tag in ("section", "article")]
    assert listed == [part for name in names for part in (name, "article")]
    assert all(f"#show-{name}:checked ~ .{name}" in page.text for name in names)
    assert "3 * 4 = 12\n2 + 12 = 14" in page.text and MEANING in page.text.lower()


def test_markup_in_data_stays_text():
    rows = [
        row | {"id": MARKUP, "question": MARKUP + "\u202e\ud800"} for row in [*EACH, {"expression": MARKUP}]
    ]
    instrument.report_audit(rows_file(rows, "<img src=x>.jsonl"), html="audit.html")
    page = Page("audit.html")
    assert [tag for tag, each in page.tags if tag == "script" or {"src", "href"} & set(each)] == []
    assert page.text.count(MARKUP + "\\u202e\\ud800") == 5


def sarif_run(rows, name="rows.jsonl", **options):
    instrument.report_audit(rows_file(rows, name).absolute(), sarif="audit.sarif", force=True, **options)
    log = read_json("audit.sarif")
    assert log["version"] == "2.1.0" and "sarif-2.1.0" in log["$schema"]
    return log["runs"][0]


def test_sarif_has_what_code_scanning_reads():
    run = sarif_run(EACH, "my rows.jsonl")
    assert [(each["ruleId"], each["level"]) for each in run["results"]] == [
        ("KEY_MISMATCH", "error"),
        ("INEXACT_CLAIM", "warning"),
    ]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20rows.jsonl"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2},
    }
    rules = run["tool"]["driver"]["rules"]
    assert [rule["id"] for rule in rules] == ["INEXACT_CLAIM", "KEY_MISMATCH"]
    for rule in rules:
        entry = instrument.explain(rule["id"])
        assert rule["shortDescription"]["text"] and rule["fullDescription"]["text"] == entry.rule
        assert entry.remedy in rule["help"]["text"]
    assert run["invocations"][0]["executionSuccessful"]
    assert sarif_run(EACH, strict=True)["results"][-1]["ruleId"] == "NO_CALCULATION"


def test_a_fingerprint_follows_the_row_and_not_its_line():
    def prints(rows):
        return [each["partialFingerprints"]["primaryLocationLineHash"] for each in sarif_run(rows)["results"]]

    later = prints([RIGHT, WRONG | {"answer": 21}, WRONG, WRONG])
    assert len(set(later)) == 3 and prints([WRONG]) == [later[1]]


def test_a_waived_finding_is_a_suppression():
    instrument.audit_keys(rows_file([WRONG]), write_baseline="known.json")
    known = read_json("known.json")
    known["waivers"][0]["reason"] = "reported"
    waived, new = sarif_run([WRONG, WRONG], baseline=write_json("known.json", known))["results"]
    assert waived["suppressions"] == [{"kind": "external", "status": "accepted", "justification": "reported"}]
    assert "suppressions" not in new


def test_data_makes_no_sarif_link_or_placeholder():
    (result,) = sarif_run([WRONG | {"id": "[a](b){0}"}])["results"]
    assert result["message"]["text"].startswith("Item [a] (b){{0}}: ")


@pytest.mark.parametrize(("row", "code"), [({"x": 1}, "LAYOUT_UNKNOWN"), (UNCHECKED, "NOTHING_CHECKED")])
def test_sarif_does_not_pass_off_a_failed_audit_as_clean(row, code):
    (invocation,) = sarif_run([row])["invocations"]
    assert not invocation["executionSuccessful"]
    assert invocation["toolExecutionNotifications"][0]["descriptor"] == {"id": code}


@pytest.mark.parametrize("output", ["html", "sarif", "write_baseline"])
@pytest.mark.parametrize(
    ("name", "force", "code"),
    [
        ("rows.jsonl", True, "OUTPUT_IS_INPUT"),
        ("known.json", True, "OUTPUT_IS_INPUT"),
        ("bank/items.jsonl", True, "OUTPUT_IS_INPUT"),
        ("bank/left-out.jsonl", False, "OUTPUT_EXISTS"),
        ("bank", True, "OUTPUT_IO"),
    ],
)
def test_an_output_is_refused_before_the_work(monkeypatch, output, name, force, code):
    instrument.audit_keys(rows_file(EACH), write_baseline="known.json")
    instrument.import_bank("rows.jsonl", "bank")
    before = {file: file.is_file() and file.read_bytes() for file in Path().rglob("*")}
    monkeypatch.setattr(auditing, "open_dataset", lambda *_: pytest.fail("the work began"))
    options = {"html": "a.html", "sarif": "a.sarif", "baseline": "known.json", "force": force, output: name}
    (finding,) = refusal(instrument.report_audit, ["rows.jsonl", "bank/manifest.json"], **options).findings
    assert (finding.code, finding.file) == (code, name)
    assert {file: file.is_file() and file.read_bytes() for file in Path().rglob("*")} == before


def test_two_outputs_cannot_share_a_name():
    refused = refusal(instrument.report_audit, rows_file(EACH), html="out", write_baseline="./out")
    assert (refused.code, Path("out").exists()) == ("OUTPUT_IO", False)


def test_the_file_behind_standard_input_is_an_input():
    command = [sys.executable, "-m", "instrument", "audit", "-", "--html", "rows.jsonl", "--force"]
    with rows_file(EACH).open("rb") as stream:
        assert b"OUTPUT_IS_INPUT" in subprocess.run(command, stdin=stream, capture_output=True).stdout
