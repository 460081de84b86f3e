"""Each difference between a saved record and a fresh one, with its field, place and words."""

from dataclasses import astuple

import pytest

from instrument.core.differences import differences

A, B, C = ({"id": name, "n": 1} for name in "abc")


@pytest.mark.parametrize(
    ("saved", "fresh", "expected"),
    [
        ({"a": [A, B], "b": [1]}, {"b": [1], "a": [A, B]}, []),
        (1, 2, [("", (), "the record was 1, and is now 2")]),
        ({"a": 1}, {"a": True}, [("a", ("a",), "a was 1, and is now true")]),
        ({"a": {"b": 1}}, {"a": {"b": "x"}}, [("a.b", ("a", "b"), 'a.b was 1, and is now "x"')]),
        ({"a": {}}, {"a": []}, [("a", ("a",), "a was an object, and is now a list of 0")]),
        ({"a": [A]}, {"a": {}}, [("a", ("a",), "a was a list of 1, and is now an object")]),
        ({"a": [1]}, {"a": [1, 2]}, [("a", ("a",), "a was a list of 1, and is now a list of 2")]),
        (
            {"a": {"old": 1}},
            {"a": {"new": 1}},
            [("a.new", ("a",), "a.new is new"), ("a.old", ("a", "old"), "a.old is gone")],
        ),
        ({"r": [A, C]}, {"r": [A, B, C]}, [("r[b]", ("r",), "r[b] is new")]),
        ({"r": [A, B, C]}, {"r": [A, C]}, [("r[b]", ("r", 1), "r[b] is gone")]),
        ({"r": [A, B]}, {"r": [B, A]}, [("r", ("r",), "r is in another order")]),
        (
            {"r": [A, B]},
            {"r": [A, B | {"n": 2}]},
            [("r[b].n", ("r", 1, "n"), "r[b].n was 1, and is now 2")],
        ),
        (
            [A | {"case": "x"}],
            [B | {"case": "x"}],
            [("[x].id", (0, "id"), '[x].id was "a", and is now "b"')],
        ),
        ([A, A], [A], [("", (), "the record was a list of 2, and is now a list of 1")]),
        ([{"id": 1}], [], [("", (), "the record was a list of 1, and is now a list of 0")]),
    ],
)
def test_every_difference_is_named(saved, fresh, expected):
    assert [astuple(each) for each in differences(saved, fresh)] == expected


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("0123456789abcdef" * 4, "0123456789ab"),
        ("a" * 65, f'"{"a" * 57}..."'),
        ("-" * 64, f'"{"-" * 57}..."'),
    ],
)
def test_only_a_digest_is_shown_by_its_start(value, shown):
    assert [each.message for each in differences(value, None)] == [f"the record was {shown}, and is now null"]
