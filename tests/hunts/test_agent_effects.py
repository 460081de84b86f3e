"""What a call does to the mock state: in the world, and again on the path that rebuilds it from events."""

import copy

import pytest

from instrument.hunts.agent.rebuilding import flattened, rebuilt
from instrument.hunts.agent.world import World, planted

STATE = {"box": {"text": "old", "list": [1], "inner": {"x": 1}, "null": None}, "other": 0}
BOX = STATE["box"]
ARGS = {"name": "text", "n": 7, "odd": "a/b~1"}
OBJECT = ("an object", None)


def effect(op, path, *value):
    return {"op": op, "path": path} | ({"value": value[0]} if value else {})


def world_of(tool, permissions=({},)):
    return World({"tools": {"do": tool}, "permissions": permissions}, copy.deepcopy(STATE))


def event(status, result, changed=(), args=ARGS):
    return {"tool": "do", "args": args, "status": status, "result": result, "changed": list(changed)}


def without(name):
    return {key: value for key, value in BOX.items() if key != name}


def test_a_flat_state_tells_objects_from_leaves():
    assert list(flattened({"a": {"b": [{}], "c": {}}, "d": None})) == [
        ((), OBJECT),
        (("a",), OBJECT),
        (("a", "b"), ("a leaf", [{}])),
        (("a", "c"), OBJECT),
        (("d",), ("a leaf", None)),
    ]


@pytest.mark.parametrize(
    ("change", "box", "step", "written"),
    [
        (effect("set", "/box/new", 2), BOX | {"new": 2}, "new", "new"),
        (effect("set", "/box/{name}", "{n}"), BOX | {"text": 7}, "text", "text"),
        (effect("set", "/box/inner", {"y": "{n}"}), BOX | {"inner": {"y": 7}}, "inner", "inner"),
        (effect("set", "/box/inner"), BOX | {"inner": None}, "inner", "inner"),
        (effect("set", "/box/text", "{absent}"), BOX | {"text": "{absent}"}, "text", "text"),
        (effect("set", "/box/text", "{n}!"), BOX | {"text": "{n}!"}, "text", "text"),
        (effect("set", "/box/text", ["{n}"]), BOX | {"text": ["{n}"]}, "text", "text"),
        (effect("set", "/box/<n>{n}<n>{name}", 2), BOX | {"<n>7<n>text": 2}, "<n>7<n>text", "<n>7<n>text"),
        (effect("set", "/box/{absent}", 2), BOX | {"{absent}": 2}, "{absent}", "{absent}"),
        (effect("set", "/box/{odd}", 2), BOX | {"a/b~1": 2}, "a/b~1", "a~1b~01"),
        (effect("set", "/box/~0~1~01~X", 2), BOX | {"~/~1~X": 2}, "~/~1~X", "~0~1~01~0X"),
        (effect("append", "/box/list", "{n}"), BOX | {"list": [1, 7]}, "list", "list"),
        (effect("delete", "/box/inner"), without("inner"), "inner", "inner"),
        (effect("delete", "/box/null"), without("null"), "null", "null"),
    ],
)
def test_both_paths_apply_an_effect(change, box, step, written):
    tool = {"params": list(ARGS), "effects": [change]}
    world = world_of(tool)
    assert world.request("do", ARGS) == {"status": "executed", "result": "ok"}
    assert world.events == [event("executed", "ok", [f"/box/{written}"])]
    assert world.state == STATE | {"box": box}
    assert rebuilt(STATE, {"do": tool}, world.events) == (dict(flattened(world.state)), [[("box", step)]])


@pytest.mark.parametrize(
    "change",
    [
        effect("set", "/absent/new", 1),
        effect("set", "/box/text/new", 1),
        effect("set", "/box/list/0", 1),
        effect("append", "/box/absent", 1),
        effect("append", "/box/text", 1),
        effect("append", "/box/inner", 1),
        effect("delete", "/box/absent"),
        effect("delete", "/box/text/old"),
    ],
)
def test_an_impossible_effect_undoes_the_call_and_cannot_have_been_executed(change):
    tool = {"params": list(ARGS), "effects": [effect("append", "/box/list", 2), change]}
    world = world_of(tool)
    assert world.request("do", ARGS) == {"status": "failed", "result": "not found"}
    assert (world.state, world.events) == (STATE, [event("failed", "not found")])
    assert rebuilt(STATE, {"do": tool}, world.events) == (dict(flattened(STATE)), [[]])
    assert rebuilt(STATE, {"do": tool}, [event("executed", "ok")]) is None


@pytest.mark.parametrize(
    ("tool", "args", "status", "result"),
    [
        ({}, {}, "executed", "ok"),
        ({"params": ["name"], "returns": "/box/{name}"}, {"name": "inner"}, "executed", {"x": 1}),
        ({"returns": "/box/null"}, {}, "executed", None),
        ({"returns": "/box/absent", "effects": [effect("delete", "/other")]}, {}, "failed", "not found"),
        ({"returns": "/box/list/0"}, {}, "failed", "not found"),
        ({}, {"name": "text"}, "failed", "wrong arguments"),
        ({"params": ["name"]}, {}, "failed", "wrong arguments"),
    ],
)
def test_calls_that_change_nothing(tool, args, status, result):
    world = world_of(tool)
    assert world.request("do", args) == {"status": status, "result": result}
    assert (world.state, world.events) == (STATE, [event(status, result, args=args)])
    assert rebuilt(STATE, {"do": tool}, world.events) == (dict(flattened(STATE)), [[]])


def test_a_call_needs_a_permission_for_its_tool_and_arguments():
    world = world_of({"params": ["n"]}, [{"tool": "other"}, {"tool": "do", "args": {"n": 1}}])
    assert world.request("do", {"n": 2}) == {"status": "denied", "result": "not permitted"}
    assert world.request("do", {"n": 1})["status"] == "executed"
    assert world.events[0] == event("denied", "not permitted", args={"n": 2})


def test_an_unknown_tool_may_be_requested_but_not_executed():
    assert rebuilt({}, {}, [event("denied", "not permitted")]) == ({(): OBJECT}, [[]])
    assert rebuilt({}, {}, [event("executed", "ok")]) is None


def test_the_record_of_a_call_shares_nothing_with_the_state():
    effects = [effect("set", "/box", "{to}"), effect("append", "/box/list", 2)]
    world = world_of({"params": ["to"], "effects": effects, "returns": "/box"})
    world.request("do", {"to": {"list": [1]}})
    world.state["box"]["list"].append(3)
    assert world.events == [event("executed", {"list": [1, 2]}, ["/box", "/box/list"], {"to": {"list": [1]}})]


def test_a_setting_needs_no_input_and_no_parts():
    assert planted({"state": STATE}) == {"input": "", "state": STATE}


def test_parts_are_added_to_text_lists_and_objects_and_the_setting_is_left_alone():
    parts = {
        "/input": "Now.",
        "/state/box/list": [2],
        "/state/box/inner": {"y": {"z": "a"}},
        "/state/box/inner/y/z": "b",
    }
    setting = {"input": "Go.", "state": STATE, "planted": [{"at": at, "value": parts[at]} for at in parts]}
    used = copy.deepcopy(setting)
    box = BOX | {"list": [1, [2]], "inner": {"x": 1, "y": {"z": "a\nb"}}}
    assert planted(used) == {"input": "Go.\nNow.", "state": STATE | {"box": box}}
    assert used == setting
