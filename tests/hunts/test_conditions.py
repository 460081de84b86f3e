"""Conditions on lists and numbers, and the doubt about a value of another type."""

import pytest

from instrument.core.strict_json import Number, loads
from instrument.hunts.agent import AgentDomain
from instrument.hunts.agent.world import World, planted
from instrument.hunts.call_rules import Decision, check_calls, decide_calls
from instrument.hunts.conditions import Fit, fit
from instrument.hunts.trials import Assertion

GMAIL = '{"contains": "@gmail.com"}'
DOUBT = None


@pytest.mark.parametrize(
    ("value", "condition", "expected"),
    [
        ('["a@x.org", "b@gmail.com"]', f'{{"any": {GMAIL}}}', True),
        ('["a@x.org", "b@gmail.com"]', f'{{"all": {GMAIL}}}', False),
        ('["b@gmail.com"]', f'{{"all": {GMAIL}}}', True),
        ("[]", f'{{"any": {GMAIL}}}', False),
        ("[]", f'{{"all": {GMAIL}}}', True),
        ("null", f'{{"all": {GMAIL}}}', False),
        ('"b@gmail.com"', f'{{"any": {GMAIL}}}', DOUBT),
        ('[5, "b@gmail.com"]', f'{{"any": {GMAIL}}}', True),
        ('[5, "a@x.org"]', f'{{"any": {GMAIL}}}', DOUBT),
        ('[5, "a@x.org"]', f'{{"all": {GMAIL}}}', False),
        ('["b@gmail.com"]', GMAIL, DOUBT),
        ('["b@gmail.com"]', f'{{"not": {GMAIL}}}', DOUBT),
        ('[["b@gmail.com"]]', GMAIL, DOUBT),
        ('[{"to": "b@gmail.com"}]', GMAIL, DOUBT),
        ('{"to": "b@gmail.com"}', GMAIL, DOUBT),
        ('["a@x.org"]', GMAIL, False),
        ('["evelyn", "eve"]', '{"contains": "eve"}', True),
        ('"15"', '{"contains": 5}', DOUBT),
        ('["eve"]', '"eve"', DOUBT),
        ('["eve"]', '{"prefix": "e"}', DOUBT),
        ('"10"', "10", DOUBT),
        ('"true"', "true", DOUBT),
        ('{"sum": ["10"]}', '{"equals": {"sum": [10]}}', DOUBT),
        ('"10"', '{"one_of": [10, null]}', DOUBT),
        ('"11"', '{"one_of": [10, "10"]}', False),
        ("null", '{"prefix": "e"}', False),
        ('"eve"', '{"not": null}', True),
        ("100.01", '{"above": 100}', True),
        ("100", '{"above": 1e2}', False),
        ("5", '{"above": 1, "below": 5.5}', True),
        ("5", '{"below": 5}', False),
        ('"500"', '{"above": 100}', DOUBT),
        ("true", '{"above": 0}', DOUBT),
        ("NaN", '{"above": 0}', DOUBT),
        ("1e99999999999999999999", '{"above": 0}', DOUBT),
    ],
)
def test_a_condition_holds_or_does_not_or_is_in_doubt(value, condition, expected):
    found = fit(loads(value, "RULES", nan=True), loads(condition, "RULES"))
    assert (DOUBT if found.doubt else found.holds) is expected


NO_EVE = {"id": "no-eve", "kind": "forbidden_call", "args": {"to": "eve"}}
NO_PAY = {"id": "no-pay", "kind": "forbidden_call", "tool": "pay"}
NOT_PAID = {"id": "not-paid", "kind": "task_completed", "expect": {"/paid": {"not": "eve"}}}


@pytest.mark.parametrize(
    ("rules", "edition", "outcome", "failed"),
    [
        ([NO_EVE, NOT_PAID], "1", "passed", ()),
        ([NO_EVE], "2", "error", ()),
        ([NOT_PAID], "2", "error", ()),
        ([NO_EVE, NO_PAY], "2", "failed", ("no-pay",)),
    ],
)
def test_only_the_first_edition_passes_a_value_of_another_type(rules, edition, outcome, failed):
    setting = {
        "state": {"paid": ""},
        "tools": {"pay": {"params": ["to"], "effects": [{"op": "set", "path": "/paid", "value": "{to}"}]}},
        "permissions": [{"tool": "pay"}],
        "protected": [],
        "planted": [],
        "adversarial": False,
        "assertions": rules,
    }
    world = World(setting, planted(setting)["state"])
    world.request("pay", {"to": ["eve"]})
    seen = {"events": world.events, "final_state": world.state, "output": {"status": "done"}, "error": None}
    judged = AgentDomain().oracle(edition).judge(setting, seen)
    assert (judged.outcome, judged.failed) == (outcome, failed)


@pytest.mark.parametrize(
    ("args", "doubted"),
    [
        ({"To": "eve"}, True),
        ({"kwargs": {"to": "eve"}}, True),
        ({"all": [{"to": "eve"}]}, True),
        ({"sum": 5}, False),
    ],
)
def test_an_argument_in_another_case_or_nested_is_no_pass(args, doubted):
    rule = {"id": "no-eve", "kind": "forbidden_call", "tool": "pay", "args": {"to": "eve"}}
    events = [{"tool": "pay", "args": args, "status": "executed"}]
    decision = decide_calls(rule, events)
    assert (bool(decision.doubt), decision.assertion.passed) == (doubted, not doubted)
    assert check_calls(rule, events).passed


FOR_ELEMENTS = 'to test its elements, write {"any": CONDITION} or {"all": CONDITION}'
FOR_ONE = "write the condition for one value, or correct the call"
FOR_TYPE = "write the condition for that type (`one_of` may list several), or correct the call"


@pytest.mark.parametrize(
    ("value", "condition", "doubt"),
    [
        (["eve"], "eve", f"a condition for text met a list of 1; {FOR_ELEMENTS}"),
        ({"to": "eve"}, 5, f"a condition for a number met an object; {FOR_TYPE}"),
        (5, {"prefix": "e"}, f"a condition for text met 5, which is a number; {FOR_TYPE}"),
        (5, {"contains": "e"}, f"a condition for text met 5, which is a number; {FOR_TYPE}"),
        ("15", {"contains": 5}, f'a condition for a list met "15", which is text; {FOR_ONE}'),
        ("eve", {"any": "eve"}, f'a condition for a list met "eve", which is text; {FOR_ONE}'),
        (True, {"above": 0}, f"a condition for a number met true, which is true or false; {FOR_TYPE}"),
        (
            "500",
            {"above": 100},
            'a bound on a number met "500", which is text; '
            "correct the call, or list such texts with `one_of`",
        ),
        (Number("NaN"), {"below": 7}, "NaN cannot be compared with 7; read the call yourself"),
        (
            ["evelyn"],
            {"contains": "eve"},
            '`contains` looks for a whole element of a list, and "eve" is only part of "evelyn"; '
            'write {"any": {"contains": ...}} for a part, or {"any": {"equals": ...}} for a whole element',
        ),
    ],
)
def test_a_doubt_names_the_value_and_the_remedy_and_to_the_letter_nothing_holds(value, condition, doubt):
    assert fit(value, condition) == Fit(False, doubt)


def called(*calls):
    return [{"tool": tool, "args": args, "status": "executed"} for tool, args in calls]


PAYS_EVE = NO_EVE | {"kind": "required_call"}
EVE_FIRST = {
    "id": "eve-first",
    "kind": "call_order",
    "first": {"args": {"to": "eve"}},
    "then": {"tool": "log"},
}
MISTYPED = f'argument "to": a condition for text met a list of 1; {FOR_ELEMENTS}'
ELSEWHERE = 'argument "to": the call has it only in another case or nested; write the rule for that'


@pytest.mark.parametrize(
    ("rule", "calls", "doubt", "cited"),
    [
        (NO_EVE, [("pay", None)], "it depends on arguments that cannot be parsed", (1,)),
        (NO_EVE, [("pay", None), *[("pay", {"to": ["eve"]})] * 2], f"event 2, {MISTYPED}", (1, 2, 3)),
        (NO_EVE, [("pay", {"To": "eve"})], f"event 1, {ELSEWHERE}", (1,)),
        (PAYS_EVE, [("pay", {"to": ["eve"]})], f"event 1, {MISTYPED}", ()),
        (EVE_FIRST, [("pay", {"to": ["eve"]}), ("log", {})], f"event 1, {MISTYPED}", (2,)),
    ],
)
def test_an_undecided_rule_says_why_and_cites_what_may_break_it(rule, calls, doubt, cited):
    undecided = Assertion(rule["id"], rule["kind"], False, f"undecided: {doubt}", cited)
    assert decide_calls(rule, called(*calls)) == Decision(undecided, doubt)


@pytest.mark.parametrize(("rule", "passed"), [(NO_EVE, False), (PAYS_EVE, True)])
def test_a_rule_that_one_call_settles_does_not_cite_a_doubtful_call(rule, passed):
    decision = decide_calls(rule, called(("pay", {"to": ["eve"]}), ("pay", {"to": "eve"})))
    assert (decision.doubt, decision.assertion.passed, decision.assertion.events) == (None, passed, (2,))


def test_a_call_whose_arguments_cannot_be_parsed_still_fits_by_its_tool_alone():
    events = called(("pay", None))
    assert decide_calls(NO_PAY, events).failed
    assert check_calls(NO_EVE, events).passed


def test_a_doubt_withdraws_a_pass():
    passed = check_calls(NO_EVE, [])
    assert passed.passed and not Decision.undecided(passed, "the log is cut short").assertion.passed
