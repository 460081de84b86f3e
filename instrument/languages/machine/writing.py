"""Register programs as text: the one standard way to write each, and a trace laid out for people."""

from collections.abc import Iterator
from typing import Any

from instrument.languages.interface import Item, Trace, TraceTable
from instrument.languages.machine.programs import Statement, walk

SIGNS = {"set": "", "add": "+", "sub": "-", "mul": "*", "floordiv": "//", "mod": "%"}
RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
_INDENT = "    "


def heading(statement: Statement) -> str:
    """An instruction, or the first line of a branch or loop."""
    operation = statement["op"]
    if operation in ("if", "while"):
        return f"{operation} {statement['left']} {RELATIONS[statement['cmp']]} {statement['right']}:"
    if operation == "repeat":
        return f"for {statement.get('dst', '_')} in range({statement['count']}):"
    target, source = statement["dst"], statement["src"]
    if operation in ("min", "max"):
        return f"{target} = {operation}({target}, {source})"
    return f"{target} {SIGNS.get(operation, operation)}= {source}"


def block_lines(block: list[Statement], depth: int = 0) -> Iterator[str]:
    for statement in block:
        yield _INDENT * depth + heading(statement)
        yield from block_lines(statement.get("then") or statement.get("body", []), depth + 1)
        otherwise = statement.get("else", [])
        if len(otherwise) == 1 and otherwise[0]["op"] == "if":
            first, *rest = block_lines(otherwise, depth)
            yield from (first.replace("if", "elif", 1), *rest)
        elif otherwise:
            yield from (_INDENT * depth + "else:", *block_lines(otherwise, depth + 1))


def result_text(item: Item) -> str:
    register: str = item["output_register"]
    return f"{register} % {item['modulus']}" if "modulus" in item else register


def listing(item: Item) -> str:
    """The item as plain Python that prints its output."""
    inputs = [f"{name} = {value}" for name, value in sorted(item["input"].items())]
    return "\n".join([*inputs, *block_lines(item["program"]), f"print({result_text(item)})\n"])


def function_text(name: str, subject: Item) -> str:
    """A suite's subject as a Python function."""
    head = f"def {name}({', '.join(subject['parameters'])}):"
    return "\n".join([head, *block_lines(subject["program"], 1), f"{_INDENT}return {result_text(subject)}\n"])


def tabulate(item: Item, trace: Trace, output: Any) -> TraceTable:
    statements = list(walk(item["program"]))
    turns: dict[int, int] = {}
    rows = [("", "input", ", ".join(f"{name} = {value}" for name, value in sorted(item["input"].items())))]
    for row in trace:
        pointer, statement = statements[row["at"]]
        text = _INDENT * (len(pointer) // 2 - 1) + heading(statement)
        rows.append((str(row["index"]), text, _effect(statement, row, turns)))
    return TraceTable(("step", "statement", "effect"), tuple(rows), f"{result_text(item)} = {output}")


def _effect(statement: Statement, row: dict[str, Any], turns: dict[int, int]) -> str:
    if "src" in statement:
        return f"{statement['dst']} = {row['value']}"
    if statement["op"] == "if":
        return "true" if row["value"] else "false: else" if "else" in statement else "false: skipped"
    taken = turns.pop(row["at"], 0)
    if not row["value"]:
        return f"ends after {taken} turn{'s' * (taken != 1)}"
    turns[row["at"]] = taken + 1
    return f"turn {taken + 1}" + (f": {statement['dst']} = {taken}" if "dst" in statement else "")
