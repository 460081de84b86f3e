"""What each form of literal is read as, how it is written back, and when two values are equal."""

import pytest

from instrument.core.strict_json import canonical
from instrument.languages.literals import (
    Call,
    equal,
    identity,
    read_arguments,
    read_call,
    read_literal,
    write_literal,
)


def pair(real, imaginary):
    return {"complex": [real, imaginary]}


# Each text is also the one that is written for its value.
BOTH_WAYS = {
    "[None, True, False, -12, 'a']": [None, True, False, -12, "a"],
    "[[], (), set(), {}]": [[], {"tuple": []}, {"set": []}, {"dict": []}],
    "[(1,), (1, 2), (1, 2, 3)]": [{"tuple": [1]}, {"tuple": [1, 2]}, {"tuple": [1, 2, 3]}],
    "{2, 10, 'a', 'a!', None, 0.5, (1,)}": {
        "set": [2, 10, "a", "a!", None, {"float": "0.5"}, {"tuple": [1]}]
    },
    "{3: 'a', 1: [2], 2: None}": {"dict": [[3, "a"], [1, [2]], [2, None]]},
    r"[b'x\xff', 'é', '\ud800']": [{"bytes": "78ff"}, "é", {"str": "eda080"}],
    "[1.5, -0.0, -1e999]": [{"float": "1.5"}, {"float": "-0.0"}, {"float": "-inf"}],
    "[2.0j, -2.0j, 1e999j]": [pair("0.0", "2.0"), pair("-0.0", "-2.0"), pair("0.0", "inf")],
    "[1.0+2.0j, -1.0-2.0j, 0.0-2.0j]": [pair("1.0", "2.0"), pair("-1.0", "-2.0"), pair("0.0", "-2.0")],
    "[0.0j, -0.0j, -0.0-0.0j]": [pair("0.0", "0.0"), pair("-0.0", "-0.0"), pair("-0.0", "0.0")],
}
OTHER_SPELLINGS = {
    "12": 12,
    "None": None,
    "1,": {"tuple": [1]},
    "1, 2, 3": {"tuple": [1, 2, 3]},
    "[+1, -(2), (-3), ((True)), (4),]": [1, -2, -3, True, 4],
    "[0x1F, 0XfF, 0o17, 0B1_1, 1_000, 00]": [31, 255, 15, 3, 1000, 0],
    "100000000000000000000": 10**20,
    "[1.50, 1_0e1, .5]": [{"float": "1.5"}, {"float": "100.0"}, {"float": "0.5"}],
    "12J": pair("0.0", "12.0"),
    "[(set)(), ｓｅｔ()]": [{"set": []}, {"set": []}],
    "{1: 'a', True: 'b', 1.0: 'c',}": {"dict": [[1, "c"]]},
    "{True, 1, 'b', 2, 'a'}": {"set": [2, "a", "b", True]},
    "'a' \"b\" 'c'": "abc",
    "b'a' B'b'": {"bytes": "6162"},
    r"'a' '\ud800'": {"str": "61eda080"},
    "['', '''''', '''a'b''', u'a', u'''b''']": ["", "", "a'b", "a", "b"],
    r"'\a\b\f\n\r\t\v\\\'\"'": "\a\b\f\n\r\t\v\\'\"",
    r"'\0\101\777\8\q\X'": "\0Aǿ\\8\\q\\X",
    r"'\x41\u00e9\U0010ffff\N{EM DASH}'": "Aé\U0010ffff—",
    r"b'\777\x41\u0041\N{X}\X'": {"bytes": (b"\xffA" + rb"\u0041\N{X}\X").hex()},
    "'''a\r\nb\rc\\\nd\\\r\ne'''": "a\nb\ncde",
    "R'''a\r\nb\rc\\n'''": "a\nb\nc\\n",
    r"b'\N{\x41}'": {"bytes": rb"\N{A}".hex()},
    "[br'''a''', 'a\\'']": [{"bytes": "61"}, "a'"],
    "{True, None, 0.5}": {"set": [None, True, {"float": "0.5"}]},
    r"Rb'\x41'": {"bytes": rb"\x41".hex()},
    "  # first\n1, \\\n [2,\n 3] # last\n\n": {"tuple": [1, [2, 3]]},
    "\n1": 1,
    "1\n": 1,
}


@pytest.mark.parametrize(("text", "value"), (BOTH_WAYS | OTHER_SPELLINGS).items())
def test_a_literal_is_read_into_its_stored_form(text, value):
    # As JSON, since True == 1.
    assert canonical(read_literal(text)) == canonical(value)


@pytest.mark.parametrize(("text", "value"), BOTH_WAYS.items())
def test_a_value_is_written_in_one_way(text, value):
    assert write_literal(value) == text


@pytest.mark.parametrize(("text", "values"), [("", []), ("1,\n [2],", [1, [2]]), ("\n  1", [1])])
def test_arguments_may_be_laid_out_as_within_brackets(text, values):
    assert read_arguments(text) == values


@pytest.mark.parametrize(
    ("argument", "starts"),
    [
        ("[1, 2]", [3, 6]),
        ("([1, 2])", [4, 7]),
        ("(1, 2)", [3, 6]),
        ("{2, 1}", [3, 6]),
        ("{1: 2, 3: 4}", [3, 9]),
        ("['a' 'b', set()]", [3, 12]),
        ("-1", []),
    ],
)
def test_a_call_says_where_the_elements_of_an_argument_start(argument, starts):
    offsets = {(0,): 2} | {(0, index): start for index, start in enumerate(starts)}
    assert read_call(f"f({argument})") == Call("f", [read_literal(argument)], {}, len(argument) + 3, offsets)


def test_only_the_call_is_read_of_a_longer_text():
    offsets = {(0,): 4, (1,): 7, ("a",): 12, ("b",): 17}
    assert read_call("\0 f(1, 2, a=3, b=4) \0'", 2) == Call("f", [1, 2], {"a": 3, "b": 4}, 19, offsets)


@pytest.mark.parametrize(
    ("a", "b", "policies"),
    [
        ("[None, 'a', b'a', {1, 2}]", "[None, 'a', b'a', {2, 1}]", "typed python tolerance"),
        ("{1: 2, 3: 4}", "{3: 4, 1: 2}", "typed python tolerance"),
        (r"'\ud800'", r"'\ud800'", "typed python tolerance"),
        ("(255, 1, 0.5)", "(255.0, True, 0.5+0j)", "python"),
        ("{1: 2}", "{True: 2}", "python"),
        ("{1: 1}", "{1: True}", "python"),
        ("{1}", "{True}", "python"),
        ("-0.0", "0.0", "python tolerance"),
        ("[-1j, -0j]", "[0-1j, 0j]", "python tolerance"),
        ("-0.5-0j", "-0.5", "python"),
        ("(1000.0, 0.0)", "(1000.5, 0.0005)", "tolerance"),
        ("{1: [1+1j]}", "{1: [1.0005+1.0005j]}", "tolerance"),
        ("1+1j", "1+2j", ""),
        ("1+1j", "2+1j", ""),
        ("1+1j", "1", ""),
        ("0.5", "0", ""),
        ("[1.0, 2.0]", "[1.0, 2.01]", ""),
        ("[1]", "[1, 1]", ""),
        ("[1, 2]", "[2, 1]", ""),
        ("[1]", "(1,)", ""),
        ("{1: 2}", "{1: 3}", ""),
        ("{1: 2}", "{3: 2}", ""),
        ("{1}", "{2}", ""),
        ("{1.0}", "{1.0005}", ""),
        (r"'\ud800'", r"'\ud801'", ""),
        ("b'a'", "b'b'", ""),
        ("True", "False", ""),
    ],
)
def test_the_policies_under_which_two_values_are_equal(a, b, policies):
    a, b = read_literal(a), read_literal(b)
    found = [policy for policy in ("typed", "python", "tolerance") if equal(a, b, policy, "0.001")]
    assert found == policies.split()
    assert equal(a, b) == (identity(a) == identity(b)) == ("typed" in found)


def test_an_identity_delimits_each_part_so_that_no_text_can_imitate_another_value():
    value = read_literal(r"['a', 255, (None,), '\ud800', 0.5]")
    assert identity(value) == "(list s1:aiff;(tuple <NoneType None>)s1:\ud800<float 0.5>)"
    assert identity(value, "python") == "(list s1:aiff;(tuple <NoneType None>)s1:\ud800<0.5 0.0>)"


def test_a_policy_that_cannot_be_applied_is_the_callers_error():
    with pytest.raises(ValueError, match=r"^the tolerance policy needs a tolerance$"):
        equal(1, 1, "tolerance")
    with pytest.raises(ValueError, match=r"^values have no identity under the policy 'tolerance'$"):
        identity(1, "tolerance")
