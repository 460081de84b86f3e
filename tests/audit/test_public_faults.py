"""The known faults of published data sets, and our saved results on them. Each set is audited once."""

import re

from instrument.audit.results import Cause
from tests.support import json_lines, read_json
from tools import public_data, results
from tools.public_data import audit_of


def flagged(audit, code, severity):
    return [each.item_id for each in audit.findings if (each.code, each.severity) == (code, severity)]


def test_aqua_repeats_options(shared):
    audit = audit_of("aqua")
    assert flagged(audit, "OPTION_REPEATED", "review") == ["118", "125", "127", "194"]
    assert flagged(audit, "OPTION_REPEATED", "note") == ["121", "186", "199"]
    assert (audit.status, audit.counts["verified"]) == ("parsed", 0)


def test_big_bench_hard_has_stray_and_opposite_keys(shared):
    names = audit_of("ruin_names")
    assert flagged(names, "KEY_NOT_AN_OPTION", "error") == ["100", "145"]
    causes = audit_of("causal")
    assert flagged(causes, "ITEM_CONFLICT", "review") == ["105", "120"]


def test_mmlu_pro_repeats_items(shared):
    audit = audit_of("mmlu_pro")
    assert (len(flagged(audit, "ITEM_REPEATED", "note")), audit.counts["wrong"]) == (159, 0)


def test_mawps_leaks_into_its_training_set(shared):
    audit = audit_of("mawps")
    assert audit.causes[Cause("review", "ITEM_OVERLAP")] == 28


def test_gsm_hard(shared):
    file = shared / "data/gsm-hard/gsmhardv2.jsonl"
    audit = audit_of("gsm_hard")
    assert audit.counts["verified"] >= 1_200
    assert audit.counts["wrong"] == 0
    flagged = {each.line for each in audit.findings if each.code == "NUMBER_UNUSED"}
    known = {line for line, row in enumerate(json_lines(file), 1) if lacks_a_long_number(row)}
    assert {52, 54, 192, 322, 380} <= known <= flagged
    assert len(known) >= 53
    assert len(flagged) <= 90


def lacks_a_long_number(row):
    asked, used = (
        set(re.findall(r"(?<![.\d])\d{6,}", row[field].replace(",", ""))) for field in ("input", "code")
    )
    return bool(asked - used)


def test_the_saved_results_on_public_data_are_current(shared):
    saved = read_json(results.FOLDER / "public_data.json")
    assert saved == saved | public_data.figures(), "run tools.public_data with --save"


def test_the_page_of_findings_is_current(shared):
    assert public_data.PAGE.read_text(encoding="utf-8") == public_data.page(), (
        "run tools.public_data with --save"
    )
