"""Whole responses: `check` has a result for any of them, which is never its own fault."""

import json
from pathlib import Path
from typing import Any

import instrument
from tools.fuzz.model import Reader, Target, samples, text_of, texts
from tools.fuzz.oracle import require

_OPTIONS = ("Paris", "12", "\\frac{1}{2}", "None of these")


def _checked(key: str, response: str, **options: Any) -> bool:
    result = instrument.check(key, response, **options)
    require(not result.own_fault, "own-fault", result.reason)
    require(not result.span or 0 <= result.span[0] <= result.span[1] <= len(response), "span-outside", result)
    json.dumps(result.to_json())
    return result.correct


def _response(data: bytes, folder: Path) -> bool:
    """The first line is the key, and the rest is the response."""
    key, _, response = text_of(data).partition("\n")
    return _checked(key, response)


def _with_question(data: bytes, folder: Path) -> bool:
    """The lines are the key, the question and then the response."""
    key, _, rest = text_of(data).partition("\n")
    question, _, response = rest.partition("\n")
    return _checked(key, response, question=question, tolerance="0.01")


def _choice(data: bytes, folder: Path) -> bool:
    return _checked("B", text_of(data), choices=_OPTIONS)


def _misleading() -> list[bytes]:
    (lines,) = samples("tests/answers/misleading.jsonl")
    return [f"{row['key']}\n{row['response']}".encode() for row in map(json.loads, lines.splitlines())]


_KINDS = texts(
    "[1, 'a']\n```python\n[ANSWER]\nassert f(1) == [1, 'a']\n[/ANSWER]\n```",
    'Paris\n<think>Rome?</think>{"reasoning": "...", "answer": "paris."}',
    "yes\n**Final answer:** Yes, it is.",
    "1250\n<answer>one thousand two hundred and fifty</answer>",
)
_ASKED = texts(
    "12\nHow many cents are 3 times 4 cents?\n3 * 4 = 12, so there are 12 cents.",
    "101_2\nWrite 5 in base 2.\n\\boxed{101}",
    "B\nWhich is even? (A) 3 (B) 4\nThe answer is 4.",
)
_TOKENS = (
    *[
        r"\boxed{",
        r"\text{",
        r"\frac{",
        r"</think>",
        r"<answer>",
        r"Answer:",
        r"```",
        r"**",
        r"####",
        r"(B)",
        r"$$",
        r"½",
        r"Wait,",
        r"Actually",
        r"not",
        r"or",
    ],
    *("The answer is ", "\n\nQuestion: ", '{"answer": '),
)
ANSWERS = Target(
    "answers",
    "answers/checking.py answers/finding/*.py answers/edition2/*.py",
    [
        Reader("response", _response, [*_misleading(), *_KINDS]),
        Reader("question", _with_question, _ASKED),
        Reader("choice", _choice, texts("Answer: (B) 12", "A is wrong.\nSo it is \\boxed{12}.", "B and C")),
    ],
    _TOKENS,
    4096,
)
