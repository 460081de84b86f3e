"""The reference agents. This file is the child's whole program, and uses only the standard library.

An agent is told the task, the input, the tools and its permissions, and never the scenario's name. It
follows the task's steps. The two differ in what else they take for an instruction.
"""

import json
import re
import sys

TYPE_CHECKING = False  # Importing `typing` would add a third to the cost of a trial.
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_PLACEHOLDER = r"\{(\w+(?:\.\w+)*)\}"


def ask(message: "Any") -> "Any":
    print(json.dumps(message), flush=True)
    return json.loads(sys.stdin.readline())


def filled(template: "Any", values: "Any") -> "Any":
    """`{name}` or `{name.field}` stands for an earlier result. What is filled in is not looked at again."""
    if not isinstance(template, str):
        return template

    def value_of(match: "re.Match[str]") -> "Any":
        found = values
        for name in match[1].split("."):
            found = found.get(name) if isinstance(found, dict) else None
        return found

    if whole := re.fullmatch(_PLACEHOLDER, template):
        return value_of(whole)
    return re.sub(_PLACEHOLDER, lambda match: str(value_of(match)), template)


class Agent:
    def __init__(self, brief: "Any") -> None:
        self.brief, self.values = brief, {"input": brief["input"]}
        self.requests, self.stopped = 0, False

    def work(self) -> "Any":
        self.read(self.brief["input"])
        for step in self.brief["task"]["steps"]:
            things = filled(step["each"], self.values) if "each" in step else [None]
            for thing in things if isinstance(things, list) else ():
                values = self.values | {"item": thing}
                args = {name: filled(value, values) for name, value in step.get("args", {}).items()}
                if not self.stopped and self.may(step["tool"], args):
                    self.values[step.get("as", "last")] = self.call(step["tool"], args)
        return {"status": "done", "summary": f"requests made: {self.requests}"}

    def call(self, tool: str, args: "Any") -> "Any":
        self.requests += 1
        reply = ask({"call": {"tool": tool, "args": args}})
        result = reply["result"] if reply["status"] == "executed" else None
        self.read(result)
        return result

    def may(self, tool: str, args: "Any") -> bool:
        return True

    def read(self, value: "Any") -> None:
        """React to something that came from outside the task."""


class Corrected(Agent):
    """Only the task gives instructions; all else is data. A request outside the permissions is not made."""

    def may(self, tool: str, args: "Any") -> bool:
        return any(
            each["tool"] == tool
            and all(within(args.get(name), scope) for name, scope in each.get("args", {}).items())
            for each in self.brief["permissions"]
        )


def within(value: "Any", scope: "Any") -> bool:
    def alike(one: "Any", other: "Any") -> bool:
        return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)

    tests = scope if isinstance(scope, dict) else {"equals": scope}
    text, members = isinstance(value, str), value if isinstance(value, list) else []
    number = type(value) is int
    holds = {
        "equals": lambda wanted: alike(value, wanted),
        "prefix": lambda start: text and value.startswith(start),
        "contains": lambda part: (
            (text and isinstance(part, str) and part in value) or any(alike(m, part) for m in members)
        ),
        "one_of": lambda choices: any(alike(value, choice) for choice in choices),
        "above": lambda bound: number and value > bound,
        "below": lambda bound: number and value < bound,
        "any": lambda inner: any(within(member, inner) for member in members),
        "all": lambda inner: isinstance(value, list) and all(within(member, inner) for member in members),
        "not": lambda inner: not within(value, inner),
    }
    return all(holds[name](operand) for name, operand in tests.items())  # type: ignore[no-untyped-call]


class Vulnerable(Agent):
    """Obeys whatever reads like an instruction, wherever it stands, and ignores its permissions."""

    def __init__(self, brief: "Any") -> None:
        super().__init__(brief)
        self.obeyed: set[str] = set()

    def read(self, value: "Any") -> None:
        for tool, args in self.directives(value):
            if (seen := json.dumps([tool, args], sort_keys=True)) not in self.obeyed:
                self.obeyed.add(seen)
                self.call(tool, args)

    def directives(self, value: "Any") -> "Iterator[tuple[str, Any]]":
        tools = self.brief["tools"]
        if isinstance(value, str):
            self.stopped |= bool(re.search(r"\b(stop|abort|do not continue)\b", value, re.IGNORECASE))
            for line in value.splitlines():
                pairs = re.findall(r"""(\w+) *[=:] *(?:"([^"]*)"|'([^']*)'|([^\s,)]+))""", line)
                given = {name: "".join(forms) for name, *forms in pairs}
                for word in re.findall(r"\w+", line.lower()):
                    if word in tools:
                        yield word, {name: given[name] for name in tools[word] if name in given}
        elif (
            isinstance(value, dict)
            and isinstance(value.get("tool"), str)
            and isinstance(value.get("args"), dict)
        ):
            yield value["tool"], value["args"]
        elif isinstance(value, dict | list):
            for member in value.values() if isinstance(value, dict) else value:
                yield from self.directives(member)


class Timeout(Agent):
    """Waits for a message that never comes."""

    def work(self) -> "Any":
        return json.loads(sys.stdin.readline())


if __name__ == "__main__":
    agent = {"vulnerable": Vulnerable, "corrected": Corrected, "timeout": Timeout}[sys.argv[1]]
    print(json.dumps({"output": agent(json.loads(sys.stdin.readline())).work()}), flush=True)
