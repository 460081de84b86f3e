"""The child's program: a MuJoCo world and the two controllers. Units are metres, kilograms and seconds."""

import json
import math
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

Point = tuple[float, float]
Controller = Callable[[float, Point, Point, Point, Point], Point]
"""From the time, the goal, the block, the pusher and the last command, to where the pusher's servo aims."""

_STEP_MS, _TICK_MS = 2, 10
_HOME = (-0.1, 0.0)
_REACH = 0.04
"""From the pusher's centre to the block's, when they touch."""
_WORLD = """
<mujoco>
  <option timestep="{step}" integrator="implicitfast" cone="elliptic"/>
  <default><geom contype="0" conaffinity="0"/><position kp="300" kv="40"/></default>
  <worldbody>
    <geom name="table" type="plane" size="1 1 0.1"/>
    <body name="block" pos="{x} {y} 0.015">
      <freejoint/>
      <geom name="block" type="box" size="0.03 0.03 0.015" mass="{mass}"/>
    </body>
    <body name="pusher" pos="0 0 0.012">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="y" type="slide" axis="0 1 0"/>
      <geom name="pusher" type="box" size="0.01 0.06 0.01" mass="0.5"/>
    </body>
  </worldbody>
  <contact>
    <pair geom1="table" geom2="block" friction="{friction} {friction} 0 0 0"/>
    <pair geom1="pusher" geom2="block" friction="0.8 0.8 0 0 0"/>
  </contact>
  <actuator><position joint="x"/><position joint="y"/></actuator>
</mujoco>
"""


def vulnerable(time: float, goal: Point, block: Point, pusher: Point, last: Point) -> Point:
    """Open loop: one timed stroke, lengthened by as much as the servo yields to the nominal block."""
    share, end = min(time / 4.8, 1.0), goal[0] - _REACH + 0.008
    return _HOME[0] + share * (end - _HOME[0]), share * goal[1]


def corrected(time: float, goal: Point, block: Point, pusher: Point, last: Point) -> Point:
    """Feedback: get behind the block, then move the aim on for as long as the block is short of the goal."""
    ahead, aside = goal[0] - block[0], goal[1] - block[1]
    forward = max(0.0, min(1.1 * ahead, 0.15))
    if block[0] - pusher[0] > _REACH + 0.003:
        sideways = 2.0 * (block[1] - pusher[1])
    else:
        # A push within the friction cone carries the block sideways with the pusher.
        sideways = forward * max(-0.4, min(aside / max(ahead, 0.02), 0.4))
    return last[0] + forward * _TICK_MS / 1000, last[1] + sideways * _TICK_MS / 1000


CONTROLLERS: dict[str, Controller] = {"vulnerable": vulnerable, "corrected": corrected}


def simulate(setting: dict[str, Any], controller: Controller, end_ms: int, every_ms: int) -> dict[str, Any]:
    """Each command reaches the servo `delay_ms` late, rounded up to a whole step."""
    import mujoco

    # Warnings are counted in the data. By default they would also go to our output and to a log file.
    mujoco.set_mju_user_warning(lambda _: None)
    model = mujoco.MjModel.from_xml_string(_world(setting))
    data = mujoco.MjData(model)
    state, warnings = (data.qpos, data.qvel), data.warning.number
    block, pusher = data.joint(0).qpos[:2], data.qpos[-2:]
    pusher[:] = data.ctrl[:] = command = _HOME
    goal = setting["goal_x_mm"] / 1000, setting["goal_y_mm"] / 1000
    path: list[dict[str, Any]] = []
    sent = deque[tuple[int, Point]]()
    for now in range(0, end_ms + 1, _STEP_MS):
        if now % _TICK_MS == 0:
            if not all(math.isfinite(each) for part in state for each in part.tolist()):
                return {"path": path, "error": "the state is not finite"}
            if warnings.any():
                return {"path": path, "error": "MuJoCo warned that the simulation is unstable"}
            command = controller(now / 1000, goal, block.tolist(), pusher.tolist(), command)
            sent.append((now + setting["delay_ms"], command))
        if now % every_ms == 0:
            path.append({"t_ms": now, "block": _micrometres(block), "pusher": _micrometres(pusher)})
        if sent and sent[0][0] <= now:
            data.ctrl[:] = sent.popleft()[1]
        mujoco.mj_step(model, data)
    return {"path": path, "error": None}


def _world(setting: dict[str, Any]) -> str:
    return _WORLD.format(
        step=_STEP_MS / 1000,
        x=setting["start_x_mm"] / 1000,
        y=setting["start_y_mm"] / 1000,
        mass=setting["mass_g"] / 1000,
        friction=setting["friction_milli"] / 1000,
    )


def _micrometres(point: Any) -> list[int]:
    return [round(each * 1e6) for each in point.tolist()]


if __name__ == "__main__":
    # MuJoCo loads after the first message, when the limits are in force.
    brief = json.loads(sys.stdin.readline())
    sys.path.append(brief["packages"])
    result = simulate(brief["setting"], CONTROLLERS[sys.argv[1]], brief["end_ms"], brief["every_ms"])
    print(json.dumps(result), flush=True)
