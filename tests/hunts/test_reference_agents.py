"""The careful agent reads its permissions with code of its own, which must know every test."""

import pytest

from instrument.hunts.agent.reference_agents import within
from instrument.hunts.conditions import _TESTS, meets

OPERANDS = {"equals": 5, "prefix": "a", "contains": "a", "one_of": [5, "b"], "above": 4, "below": 6}


@pytest.mark.parametrize("name", _TESTS)
def test_the_agent_and_the_world_agree_on_what_is_permitted(name):
    condition = {name: OPERANDS.get(name, {"prefix": "a"})}
    values = [4, 5, 6, True, None, "a", "b", [], ["a"], ["a", "b"]]
    assert [within(each, condition) for each in values] == [meets(each, condition) for each in values]
