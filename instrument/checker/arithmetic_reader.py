"""The checker's own reading of an arithmetic-v1 expression: its numbers and the order of its operations.

No operation is carried out here. An operation names its operands by slot: the numbers of the text fill the
first slots, from left to right, and each operation's result fills the next. The last slot is the value of the
whole expression.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import gcd

from .failure import CheckFailure

MAX_CHARACTERS = 10_000
MAX_DIGITS = 600
MAX_EXPONENT = 400
MAX_DEPTH = 100

# Numerator and positive denominator, in lowest terms.
Value = tuple[int, int]
# The op and the slots of its left and right operand. For neg, both are the slot of its one operand.
Operation = tuple[str, int, int]
Reading = tuple[list[Value], tuple[Operation, ...]]

_NUMBER = re.compile(
    r"""(
        (?=\.?[0-9])                                             # at least one digit
        (?: [1-9][0-9]{0,2} (?:,[0-9]{3})+ (?![0-9]) | [0-9]* )  # whole part, grouped or plain
        (?: \.[0-9]* )?
        (?: [eE][+-]?[0-9]+ )?
        (?: % (?! \s* (?:\.?[0-9]|[(\[]) ) )?                    # hundredths, unless an operand follows
    )""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"\*\*|//|\S")
_REFERENCE = re.compile(r"number0*([0-9]{1,9})")

# Stands for any number. Every ASCII digit of a text is part of a number, so no other token can look like it.
_OPERAND = "0"
_BINARY = {
    "+": "add",
    **dict.fromkeys("-−‐‑‒–—", "sub"),
    **dict.fromkeys("*×·⋅∗", "mul"),
    **dict.fromkeys("/÷", "div"),
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
}
_WITHOUT_EFFECT = frozenset("+$€£¥")
_OPENER = {")": "(", "]": "["}
# An open bracket ranks lowest, so that no operator reaches past it.
_RANK = {"(": 0, "[": 0, "add": 1, "sub": 1, "mul": 2, "div": 2, "floordiv": 2, "mod": 2, "neg": 3, "pow": 4}

# Only short skeletons are remembered, which bounds the cache in bytes as well as in entries.
_CACHED_CHARACTERS = 100
_CACHED_SKELETONS = 2048


def read(text: str, numbers: Sequence[str] | None) -> Reading:
    """Read `text`, which is in prefix form if it comes with `numbers` and in infix form otherwise."""
    if len(text) > MAX_CHARACTERS:
        raise CheckFailure("EXPRESSION_SYNTAX", f"the expression has more than {MAX_CHARACTERS} characters")
    if numbers is not None:
        return _read_prefix(text, numbers)
    parts = _NUMBER.split(text)
    skeleton = _OPERAND.join(parts[::2])
    order = _cached_infix_order if len(skeleton) <= _CACHED_CHARACTERS else _infix_order
    return list(map(_value, parts[1::2])), order(skeleton)


def _value(number: str) -> Value:
    """The value of a text that matches _NUMBER."""
    if number.isdigit() and len(number) <= MAX_DIGITS:
        return int(number), 1
    mantissa, _, exponent = number.rstrip("%").lower().partition("e")
    whole, _, decimals = mantissa.replace(",", "").partition(".")
    digits = whole + decimals
    if len(digits) > MAX_DIGITS:
        raise CheckFailure("EXPRESSION_SYNTAX", f"a number has more than {MAX_DIGITS} digits")
    places = len(decimals) + (2 if number[-1] == "%" else 0) - (_exponent(exponent) if exponent else 0)
    if places <= 0:
        return int(digits) * 10**-places, 1
    numerator, denominator = int(digits), 10**places
    common = gcd(numerator, denominator)
    return numerator // common, denominator // common


def _exponent(text: str) -> int:
    digits = text.lstrip("+-0") or "0"
    # The length comes first because int() refuses very long texts.
    if len(digits) > MAX_DIGITS or int(digits) > MAX_EXPONENT:
        raise CheckFailure("EXPRESSION_SYNTAX", f"a number has an exponent beyond {MAX_EXPONENT}")
    return -int(digits) if text[0] == "-" else int(digits)


def _infix_order(skeleton: str) -> tuple[Operation, ...]:
    """Dijkstra's shunting yard, on a text in which each number has been replaced by _OPERAND."""
    postfix: list[str] = []
    waiting: list[str] = []
    depth, wants_operand = 0, True
    for token in _TOKEN.findall(skeleton.rstrip().removesuffix("=")):
        op = _BINARY.get(token)
        if wants_operand and token == _OPERAND:
            postfix.append(token)
            wants_operand = False
        elif wants_operand and token in _WITHOUT_EFFECT:
            pass
        elif wants_operand and op == "sub":
            waiting.append("neg")
        elif wants_operand and token in _OPENER.values():
            waiting.append(token)
            depth += 1
            if depth > MAX_DEPTH:
                raise CheckFailure("EXPRESSION_SYNTAX", f"brackets are more than {MAX_DEPTH} deep")
        elif not wants_operand and op is not None:
            # pow ranks highest and groups to the right, so it completes nothing before it.
            while op != "pow" and waiting and _RANK[waiting[-1]] >= _RANK[op]:
                postfix.append(waiting.pop())
            waiting.append(op)
            wants_operand = True
        elif not wants_operand and token in _OPENER and depth:
            while _RANK[waiting[-1]]:
                postfix.append(waiting.pop())
            if waiting.pop() != _OPENER[token]:
                raise CheckFailure("EXPRESSION_SYNTAX", f"{token!r} closes a bracket of the other kind")
            depth -= 1
        else:
            found = "a number" if token == _OPERAND else repr(token)
            raise CheckFailure("EXPRESSION_SYNTAX", f"{found} is out of place")
    if wants_operand or depth:
        raise CheckFailure("EXPRESSION_SYNTAX", "the expression lacks its last operand or a closing bracket")
    return _with_slots(postfix + waiting[::-1])


_cached_infix_order = lru_cache(maxsize=_CACHED_SKELETONS)(_infix_order)


def _read_prefix(text: str, numbers: Sequence[str]) -> Reading:
    values: list[Value] = []
    postfix: list[str] = []
    # What is still due, last first: an operand to be read, or an op whose operands lie above it.
    due = [_OPERAND]
    for word in text.split():
        if not due:
            raise CheckFailure("EXPRESSION_SYNTAX", "a word follows the end of the prefix expression")
        due.pop()
        if word in _BINARY:
            due += _BINARY[word], _OPERAND, _OPERAND
            continue
        values.append(_prefix_value(word, numbers))
        postfix.append(_OPERAND)
        while due and due[-1] != _OPERAND:
            postfix.append(due.pop())
    if due:
        raise CheckFailure("EXPRESSION_SYNTAX", "the prefix expression lacks an operand")
    return values, _with_slots(postfix)


def _prefix_value(word: str, numbers: Sequence[str]) -> Value:
    reference = _REFERENCE.fullmatch(word)
    if reference and int(reference[1]) < len(numbers):
        word = numbers[int(reference[1])]
    unsigned = word.removeprefix("-")
    if not _NUMBER.fullmatch(unsigned):
        raise CheckFailure("EXPRESSION_SYNTAX", f"{word[:20]!r} is not a number or the name of a listed one")
    numerator, denominator = _value(unsigned)
    return (numerator if word == unsigned else -numerator), denominator


def _with_slots(postfix: list[str]) -> tuple[Operation, ...]:
    """Give each op of a well-formed postfix sequence the slots of its operands."""
    operations: list[Operation] = []
    stack: list[int] = []
    next_number, first_result = 0, postfix.count(_OPERAND)
    for token in postfix:
        if token == _OPERAND:
            stack.append(next_number)
            next_number += 1
        else:
            right = stack.pop()
            left = right if token == "neg" else stack.pop()
            stack.append(first_result + len(operations))
            operations.append((token, left, right))
    return tuple(operations)
