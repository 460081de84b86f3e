"""The checks that need no calculation."""

import json

import pytest

import instrument
from instrument.core import limits
from tests.audit.samples import RIGHT, WRONG, data_set

ASKED = {"question": "Which?", "options": ["red", "green", "blue"], "answer": "B"}
STORY = "Ann has 12 apples, and eats 3. How many are left?"
ASTRAY = [("KEY_NOT_AN_OPTION", "error", "1")]


@pytest.fixture
def found(tmp_path):
    def audited(*rows, against=None):
        others = [data_set(tmp_path, against, "train.jsonl")] if against else []
        audit = instrument.audit_keys(data_set(tmp_path, rows), against=others)
        findings = (each for row in audit.rows for each in row.findings if each.code != "NO_CALCULATION")
        return [(each.code, each.severity, each.item_id) for each in findings]

    return audited


@pytest.mark.parametrize(
    "stored",
    [
        {"options": ["x", "y"]},
        {"choices": [{"label": "A", "text": "x"}, {"label": "B", "text": "y"}]},
        {"option_a": "x", "option_b": "y"},
    ],
)
def test_a_key_past_the_options_is_wrong(found, stored):
    assert found({"question": "Which?", **stored, "answer": "C"}) == ASTRAY


def test_options_may_be_lines_of_the_question(found):
    rows = [{"question": f"Which {key}?\n(A) x\n(B) y", "answer": f"({key})"} for key in "EAB"]
    assert found(*rows) == ASTRAY
    assert found({"question": "So?\nOptions:\n- Yes\n- No", "answer": "Maybe"}) == ASTRAY


@pytest.mark.parametrize(
    "key", ["b", "(B)", "B) green", "Green.", "AC", ["A", "C"], 1, -1, None, "\\boxed{B}"]
)
def test_a_key_that_names_options_or_is_hidden_is_not_wrong(found, key):
    assert found(ASKED | {"answer": key}) == []


def test_keys_that_mostly_name_no_option_are_a_doubt_on_the_file(tmp_path):
    rows = [ASKED | {"question": f"Which {n}?", "answer": "a sentence"} for n in range(12)]
    audit = instrument.audit_keys(data_set(tmp_path, rows))
    assert (audit.counts["wrong"], audit.general[0].code) == (0, "KEY_FORM_ASSUMED")


@pytest.mark.parametrize(
    "pair",
    [("x", "x"), ("0.5", "1/2"), ("$1,000", "$1000"), ("6 km", "6.0 km"), ("2\\sqrt{2}", "\\sqrt{8}")],
)
@pytest.mark.parametrize(("key", "severity"), [("B", "review"), ("C", "note")])
def test_an_option_stands_twice(found, pair, key, severity):
    assert found(ASKED | {"options": [*pair, "none"], "answer": key}) == [("OPTION_REPEATED", severity, "1")]


@pytest.mark.parametrize(
    "pair",
    [
        ("5% increase", "5% decrease"),
        ("5%", "5"),
        ("Co", "CO"),
        ("5 mW", "5 MW"),
        ("1, 2", "2, 1"),
        ("0101", "101"),
        ("1/3", "0.333"),
        ("1.2-1.7", "1.5-2.0"),
        ("2v0^2", "v0^2/2"),
    ],
)
def test_options_that_only_look_alike_are_different(found, pair):
    assert found(ASKED | {"options": pair}) == []


def test_a_repeat_is_told_from_a_conflict_by_the_keyed_text(found):
    shuffled = ASKED | {"options": ["green", "blue", "red"]}
    assert found(ASKED, shuffled | {"answer": "A"}) == [("ITEM_REPEATED", "note", "2")]
    assert found(ASKED, shuffled) == [("ITEM_CONFLICT", "review", "2")]
    assert found(ASKED, ASKED | {"options": ["red", "pink"]}) == []


def test_equal_values_are_the_same_key(found):
    rows = [{"question": STORY, "answer": key} for key in ("9", "9.0", "8")]
    assert found(*rows) == [("ITEM_REPEATED", "note", "2"), ("ITEM_CONFLICT", "review", "3")]


@pytest.mark.parametrize("name", ["context", "passage", "table", "instruction"])
def test_a_context_is_part_of_the_question(found, name):
    assert found(ASKED | {name: "one"}, ASKED | {name: "two", "answer": "A"}) == []


@pytest.mark.parametrize(
    "row", [{"text": STORY.upper().replace(",", " ")}, {"messages": [{"role": "user", "content": STORY}]}]
)
def test_a_question_is_found_in_a_file_without_keys(found, row):
    assert found({"question": STORY, "answer": 9}, against=[row, row]) == [("ITEM_OVERLAP", "review", "1")]


@pytest.mark.parametrize("other", ["What is 2 * 3?", "What is 2 - 3?", "What is 4 + 5?", "What is 23?"])
def test_other_arithmetic_is_no_overlap(found, other):
    assert found({"question": "What is 2 + 3?", "answer": 5}, against=[{"question": other}]) == []


def test_against_takes_several_files_and_tells_other_numbers_apart(cli, tmp_path):
    test = data_set(tmp_path, [{"question": STORY, "answer": 9}, ASKED])
    one = data_set(tmp_path, [{"question": STORY.replace("12", "15")}], "one.jsonl")
    two = data_set(tmp_path, [ASKED], "two.jsonl")
    report = cli("audit", test, "--against", one, two, "--json").json
    assert report["items"] == 2
    assert [(each["detail"], each["items"]) for each in report["causes"]] == [
        ("only the numbers differ", 1),
        ("", 1),
    ]


@pytest.mark.parametrize("rows", [([ASKED], [{"x": 1}]), ([RIGHT], [ASKED])])
def test_a_comparison_without_questions_fails(cli, tmp_path, rows):
    test, train = data_set(tmp_path, rows[0]), data_set(tmp_path, rows[1], "train.jsonl")
    run = cli("audit", test, "--against", train, "--json")
    assert (run.status, run.json["code"]) == (1, "LAYOUT_UNKNOWN")


def test_rows_that_went_uncompared_are_counted(tmp_path):
    train = data_set(tmp_path, [{"question": STORY}, {"question": ""}, 7], "train.jsonl")
    findings = instrument.audit_keys(data_set(tmp_path, [ASKED]), against=train).findings
    assert [(each.code, each.severity, each.message) for each in findings if each.file == str(train)] == [
        ("FIELD_MISSING", "note", "no question could be read in 2 rows, which went uncompared")
    ]


def test_no_output_replaces_a_file_that_is_compared_with(cli, tmp_path):
    train = data_set(tmp_path, [ASKED], "train.jsonl")
    run = cli("audit", data_set(tmp_path, [ASKED]), "--against", train, "--html", train, "--force")
    assert (run.status, json.loads(train.read_text())) == (1, ASKED)


def test_only_a_mathematical_key_can_be_unreadable(found):
    keys = ("\\frac{1}{", "\\frac{1}{2}", "Paris", "2023-05-01")
    assert found(*({"answer": key} for key in keys)) == [("KEY_UNREADABLE", "review", "1")]


@pytest.mark.parametrize(("keys", "said"), [("AAAB" * 10, ["guessing A scores 75.0%"]), ("ABC" * 13, [])])
def test_a_lopsided_spread_gives_the_score_of_guessing(tmp_path, keys, said):
    rows = [ASKED | {"question": f"Which {n}?", "answer": key} for n, key in enumerate(keys)]
    general = instrument.audit_keys(data_set(tmp_path, rows)).general
    notes = [each.message for each in general if each.code == "KEYS_LOPSIDED"]
    assert all(words in note for words, note in zip(said, notes, strict=True))


def test_a_parsed_file_says_what_is_unverified_and_what_waits(cli, tmp_path):
    run = cli("audit", data_set(tmp_path, [ASKED, ASKED | {"answer": "A"}]))
    last = "parsed: no key was verified; no item was found wrong, but 1 item waits for review."
    assert (run.status, run.out.splitlines()[-1]) == (0, last)


def test_findings_of_one_cause_are_shown_together(cli, tmp_path):
    run = cli("audit", data_set(tmp_path, [WRONG] * 30), "--html", tmp_path / "page.html")
    assert "error KEY_MISMATCH: 30 items" in run.out
    assert "and 20 more" in run.out
    assert (tmp_path / "page.html").read_text().count("<details") == 1


def test_a_baseline_waives_the_checks(tmp_path):
    file = data_set(tmp_path, [ASKED, ASKED | {"answer": "E"}])
    instrument.audit_keys(file, write_baseline=tmp_path / "known.json")
    audit = instrument.audit_keys(file, baseline=tmp_path / "known.json", strict=True)
    assert (audit.status, audit.totals["waived"]) == ("parsed", 2)


def test_a_repeat_needs_no_waiver(tmp_path):
    file, known = data_set(tmp_path, [WRONG | {"question": STORY}] * 2), tmp_path / "known.json"
    instrument.audit_keys(file, write_baseline=known)
    baseline = json.loads(known.read_text())
    baseline["waivers"] = [each for each in baseline["waivers"] if each["code"] != "ITEM_REPEATED"]
    known.write_text(json.dumps(baseline))
    audit = instrument.audit_keys(file, baseline=known, strict=True)
    assert (audit.status, audit.totals["waived"]) == ("accepted", 2)


def test_sarif_results(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SARIF_RESULTS", 1)
    rows = [ASKED | {"options": ["x", "x"]}, ASKED | {"answer": "E"}]
    instrument.report_audit(data_set(tmp_path, rows), sarif=tmp_path / "log")
    (run,) = json.loads((tmp_path / "log").read_text())["runs"]
    assert [each["ruleId"] for each in run["results"]] == ["KEY_NOT_AN_OPTION"]
    assert run["invocations"][0]["toolExecutionNotifications"][-1]["descriptor"]["id"] == "TOO_MANY_FINDINGS"


def test_a_few_stray_keys_do_not_spoil_those_that_are_numeric_labels(found):
    rows = [
        {
            "question": f"Which {key}?",
            "choices": {"text": ["x", "y"], "label": list(labels)},
            "answerKey": key,
        }
        for key, labels in [("C", "AB"), ("A", "AB"), ("1", "12"), ("2", "12")]
    ]
    assert found(*rows) == ASTRAY


def test_a_right_answer_may_stand_among_the_wrong_ones(found):
    rows = [
        {
            "Question": f"How many {n}?",
            "Correct Answer": 11,
            "Incorrect Answer 1": 30,
            "Incorrect Answer 2": n,
        }
        for n in (10, 11)
    ]
    assert found(*rows) == [("OPTION_REPEATED", "review", "2")]
