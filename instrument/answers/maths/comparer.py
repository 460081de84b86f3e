"""Compare answers with one key. No text makes this raise, and all the work on it shares one allowance."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from instrument.answers.maths import lexer, trees
from instrument.answers.maths.allowance import Allowance, Exhausted, Unreadable
from instrument.answers.maths.answer_reader import Reading, Scanned, read, scan
from instrument.answers.maths.comparisons import Comparison, Contradiction, different, doubted, equal, unsure
from instrument.answers.maths.quantities import Quantities
from instrument.answers.maths.shapes import Bracketed, Listing, Named, Scalar, Shape, Worked, scalars_in
from instrument.answers.maths.structures import Structures
from instrument.answers.maths.two_paths import TwoPaths

_INTEGER = re.compile(r"-?[0-9]{1,18}")
_ASKS_FOR_LIST = "separated by commas"
_UNSPOKEN = re.compile(r"[\s${}]|\\left|\\right")
_SAME_NUMBER, _OTHER_NUMBER = equal("the numbers are equal"), different("the numbers differ")
_SAME_TEXT = equal("the texts are the same, but for spacing and spelling")
_TOO_MUCH_WORK = unsure("comparing them takes more work than is allowed")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
# Against a key that is one number, 1,25,000 is grouped in the Indian way.
_INDIAN_GROUPS = re.compile(r"(?<![\d,.])[1-9]\d?(?:,\d\d)+,\d{3}(?![\d,])")
# Where a comma is the decimal mark, a stop sets off thousands: 1.234,5.
_CONTINENTAL = re.compile(r"(?<![\d,.])(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,(?!000)\d+)(?!\d|[,.]\d)")


class Comparer:
    def __init__(self, key: str, tolerance: Fraction | None = None, question: str | None = None) -> None:
        self._key, self._tolerance, self._question = key, tolerance, question
        self._allowance = Allowance()

    def against(self, answer: str, decimal_comma: bool = False) -> Comparison:
        """`decimal_comma` says that the answer is in a language that writes one and a half as 1,5."""
        if not self._tolerance and _INTEGER.fullmatch(self._key) and _INTEGER.fullmatch(answer):
            return _SAME_NUMBER if int(self._key) == int(answer) else _OTHER_NUMBER
        if answer == self._key and answer.strip():
            return _SAME_TEXT
        try:
            return self._against(answer, decimal_comma)
        except Unreadable as unreadable:
            return unsure(f"they cannot be compared: {unreadable}")
        except Exhausted:
            return _TOO_MUCH_WORK
        except Contradiction as contradiction:
            return replace(unsure(f"the two paths contradict each other: {contradiction}"), own_fault=True)

    def same(self, first: str, second: str) -> bool:
        """Whether two answers are shown to be equal."""
        other = Comparer(first, None, self._question)
        other._allowance, other._paths = self._allowance, self._paths
        return other.against(second).is_equal

    def reads(self, text: str) -> bool:
        try:
            read(scan(text, self._allowance), self._allowance, self._key_letters)
        except (Unreadable, Exhausted):
            return False
        return True

    @property
    def parts(self) -> int:
        """How many values the key lists."""
        shape = self._key_value
        return len(shape.items) if isinstance(shape, Listing | Bracketed) else 1

    @property
    def is_number(self) -> bool:
        if _INTEGER.fullmatch(self._key):
            return True
        return isinstance(self._key_value, Scalar | Worked) and not self._key_letters

    @cached_property
    def _paths(self) -> TwoPaths:
        return TwoPaths(self._allowance)

    @cached_property
    def _scanned_key(self) -> Scanned:
        return scan(self._key, self._allowance)

    @cached_property
    def _key_reading(self) -> Reading | str:
        """Or why the key cannot be read."""
        try:
            asks_for_list = _ASKS_FOR_LIST in (self._question or "")
            return read(self._scanned_key, self._allowance, commas_separate=asks_for_list)
        except Unreadable as unreadable:
            return str(unreadable)
        except Exhausted:
            return "it takes more work than is allowed"

    @property
    def _key_value(self) -> Shape | None:
        shape = None if isinstance(self._key_reading, str) else self._key_reading.shape
        return shape.value if isinstance(shape, Named) else shape

    @cached_property
    def _key_letters(self) -> set[str]:
        if isinstance(self._key_reading, str):
            return set()
        letters = set[str]().union(
            *(trees.variables(each.tree) for each in scalars_in(self._key_reading.shape))
        )
        return {letter.partition("_")[0] for letter in letters}

    def _against(self, answer: str, decimal_comma: bool) -> Comparison:
        if "," in answer or decimal_comma:
            answer = self._with_decimal_point(answer, decimal_comma)
        if self._question and "=" in answer and "=" not in self._key:
            answer = _without_what_is_asked(answer, self._question)
        scanned, key = scan(answer, self._allowance), self._scanned_key
        self._paths.seed_with(self._key, answer)
        if scanned.tokens and lexer.likeness(scanned.tokens) == lexer.likeness(key.tokens):
            found = _SAME_TEXT
        else:
            found = self._by_shapes(scanned)
        if not _range_alike(key, scanned):
            return doubted(found, "their letters range over different sets of numbers")
        return found

    def _with_decimal_point(self, answer: str, decimal_comma: bool) -> str:
        if len(answer) > 100 or not self.is_number:
            return answer
        if decimal_comma:
            return _CONTINENTAL.sub(lambda number: number[0].replace(".", "").replace(",", "."), answer)
        if any(bracket in answer for bracket in "([") or "\\{" in answer:
            return answer
        return _INDIAN_GROUPS.sub(lambda number: number[0].replace(",", ""), answer)

    def _by_shapes(self, scanned: Scanned) -> Comparison:
        key = self._key_reading
        if isinstance(key, str):
            return unsure(f"the key cannot be read: {key}")
        try:
            answer = read(scanned, self._allowance, self._key_letters, commas_separate=self.parts > 1)
        except Unreadable as unreadable:
            return unsure(f"the answer cannot be read: {unreadable}")
        structures = Structures(Quantities(self._paths, self._tolerance, self._question))
        found = structures.compare(key.shape, answer.shape)
        if not found.differs:
            return found
        if doubts := key.doubts + answer.doubts:
            return unsure(f"as read they differ, but {doubts[0]}")
        if _may_hold_e(self._scanned_key, scanned) or _may_hold_e(scanned, self._scanned_key):
            return unsure("as read they differ, but `e` may be Euler's number or mark an exponent")
        if self.is_number and isinstance(answer.shape, Listing) and _DECIMAL_COMMA.fullmatch(scanned.text):
            return unsure("the comma may be a decimal mark, or may separate two answers")
        if _is_coefficient(key.shape, answer.shape):
            return unsure("the key is only the answer's coefficient, which the question may have asked for")
        if isinstance(answer.shape, Listing) and any(
            each.type == "GROUPED" for each in self._scanned_key.tokens
        ):
            as_list = read(self._scanned_key, self._allowance, commas_separate=True)
            if structures.compare(as_list.shape, answer.shape).is_equal:
                return unsure("they are equal only if the key's commas separate values")
        return found


def _without_what_is_asked(answer: str, question: str) -> str:
    """To "Find $|z|$.", `|z| = 5` says 5. To "Solve $|z| = 5$." it says nothing."""
    asked, _, value = answer.partition("=")
    asked, question = _UNSPOKEN.sub("", asked), _UNSPOKEN.sub("", question.replace("$", "\0"))
    is_asked = len(asked) > 1 and any(f"\0{asked}{stop}\0" in question for stop in ("", ".", "?"))
    return value if is_asked and "=" not in value else answer


def _range_alike(key: Scanned, answer: Scanned) -> bool:
    """One side may leave the range unsaid, unless it bounds a variable: x ≤ 5 is said of the reals."""
    ranges = {key.letters_range, answer.letters_range}
    if any(token.text in ("<", "<=", ">", ">=") for token in (*key.tokens, *answer.tokens)):
        return len({each or "reals" for each in ranges}) == 1
    return len(ranges - {None}) < 2


def _may_hold_e(side: Scanned, other: Scanned) -> bool:
    """Takes `2e+3` beside `3+2e`. Leaves it beside `2001`."""
    has_exponent = any(token.type == "NUMBER" and "e" in token.text for token in side.tokens)
    return has_exponent and any(token.type == "LETTER" and token.text == "e" for token in other.tokens)


def _is_coefficient(key: Shape, answer: Shape) -> bool:
    """Takes 3 and 3√5, as when a question asks for k in k√5. Leaves 3 and 3·4."""
    if not isinstance(key, Scalar) or not isinstance(answer, Scalar) or key.digits is None:
        return False
    kind, coefficient, *tail = answer.tree
    is_symbolic = all(factor[0] in ("root", "constant", "variable") for factor in tail)
    return bool(kind == "product" and coefficient == key.tree and is_symbolic)
