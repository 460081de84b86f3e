"""Decide what each run of letters is: a label before a value, a unit after one, or a product of variables."""

import re
import string
from collections.abc import Set

from instrument.answers.maths import bounds
from instrument.answers.maths.allowance import Unreadable
from instrument.answers.maths.lexer import ENDS_VALUE, NUMERALS, Token
from instrument.answers.maths.units import is_measure, qualifies
from instrument.core.findings import clip

_STARTS_STATEMENT = frozenset({None, "COMMA", "OR", "AND"})
_ENDS_UNIT = frozenset(
    {"COMMA", "OR", "AND", "RELATION", "COLON", "CLOSE", "END_SET", "NEXT_ROW", "NEXT_CELL", "END_MATRIX"}
)
_IDLE_WORDS = frozenset({"only", "about", "approximately", "approx", "exactly"})
# In tokens. A word with its power and a sign takes up to seven.
_LONGEST_UNIT = 7 * bounds.UNIT_WORDS
# It takes 21st and 12th. It leaves 2st, which is a product.
_ORDINAL = re.compile(r".*(?:1st|2nd|3rd|th)")
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th"})
# In a key, 2mg is a weight in a physicist's letters and 2mn is a product. With a space, each has a unit.
_PRODUCTS_IF_CLOSE = frozenset({"mg", "mn"})
# As a unit's tokens are spelt out. It takes "km / h" and "cm ^ { 2 }". It leaves "cm + 3".
_UNIT = re.compile(r"(?:(?:°[CF]|[^\d\s+^{}-]++)(?: \^ (?:\{ (?:- )?\d \}|(?:- )?\d))?(?: - (?=\w))? ?)++")


class Wording:
    """`key_letters` are the variables of the key, when it is an answer that is being read."""

    def __init__(self, tokens: list[Token], key_letters: Set[str] | None) -> None:
        self._waiting, self._key_letters = _without_asides(tokens), key_letters
        self._is_key = key_letters is None
        self._at = 0
        self.tokens: list[Token] = []
        self.doubts: list[str] = []
        while self._at < len(self._waiting):
            self._take(self._waiting[self._at])

    def _take(self, token: Token) -> None:
        before = self.tokens[-1].type if self.tokens else None
        if before in _STARTS_STATEMENT and self._take_label():
            return
        if before in ENDS_VALUE and self._opens_unit(token, before):
            self._take_unit()
            return
        self._at += 1
        if token.type != "WORD":
            self.tokens.append(token)
        elif self._is_product(token, after_value=before in ENDS_VALUE):
            self.tokens += [Token("LETTER", letter) for letter in token.text]
        elif token.text.lower() not in _IDLE_WORDS:
            raise Unreadable(f"the word `{clip(token.text, 30)}` is not understood")

    def _take_label(self) -> bool:
        """Takes "Maximum =", "Paolo:" and "AB =". Leaves "xy =" and "x =", which are equations."""
        end = self._at
        while end < len(self._waiting) and self._waiting[end].type in ("WORD", "FUNCTION"):
            end += 1
        words = self._waiting[self._at : end]
        if not words or end == len(self._waiting) or self._waiting[end].text not in (":", "=", "≈"):
            return False
        first = words[0]
        is_segment = first.text.isupper() and self._waiting[end].text != ":"
        if not (is_segment or first.in_prose or _looks_like_word(first.text)):
            return False
        for word in words:
            if qualifies(word.text):
                raise Unreadable(f"`{word.text}` may deny or hedge the value after it")
        self.tokens.append(Token("LABEL", " ".join(word.text for word in words)))
        self._at = end + 1
        return True

    def _opens_unit(self, token: Token, before: str | None) -> bool:
        if token.type == "WORD":
            is_ordinal = (
                before in NUMERALS and _is_ending(self.tokens[-1], token) and not self._is_of_key(token)
            )
            is_idle = token.text.lower() in _IDLE_WORDS
            return is_ordinal or not (is_idle or self._is_product(token, after_value=True))
        if token.type == "FUNCTION":
            return is_measure(token.text) and self._spells_unit()
        if token.type != "LETTER":
            return False
        if before == "DEGREE":
            return token.text in ("C", "F")
        if self._may_be_article(token):
            if self._follows_price():
                return True
            self.doubts.append("`a` may be a variable or an article")
        return self._is_unit_in_prose(token) if token.in_prose else self._is_unit_letter(token, before)

    def _may_be_article(self, letter: Token) -> bool:
        """Takes the a of `$18 a piece`. Leaves those of `18a cm` and `18 a xy`."""
        before_noun = any(map(_may_be_noun, self._waiting[self._at + 1 : self._at + 2]))
        return letter.text == "a" and letter.spaced and before_noun and not self._is_of_key(letter)

    def _follows_price(self) -> bool:
        """Takes `$18` and `18 €`. Leaves `$5 + 3`, where an `a` may multiply the 3."""
        types = {token.type for token in self.tokens[-2:]}
        return "CURRENCY" in types and not types.isdisjoint(NUMERALS)

    def _is_unit_in_prose(self, letter: Token) -> bool:
        """Takes the m of `5 \\text{ m}`. The K of `300 \\text{ K}` is no unit that converts."""
        if is_measure(letter.text) and self._spells_unit():
            return True
        if letter.spaced and letter.text not in ("e", "i") and (self._is_key or is_measure(letter.text)):
            self.doubts.append(f"`{letter.text}` may be a variable or a unit")
        return False

    def _is_unit_letter(self, letter: Token, before: str | None) -> bool:
        """Takes the m of `2 m`, in an answer to a key that has no variable."""
        if self._key_letters or not letter.spaced or not is_measure(letter.text):
            return False
        if self._is_within_braces() or not self._spells_unit():
            return False
        if before in NUMERALS and self._is_key:
            self.doubts.append(f"`{letter.text}` in the key may be a variable or a unit")
        elif before not in NUMERALS and not self._is_key:
            self.doubts.append(f"`{letter.text}` may be a variable or a unit")
        return before in NUMERALS and not self._is_key

    def _is_within_braces(self) -> bool:
        types = [token.type for token in self.tokens]
        return types.count("BRACE") > types.count("END_BRACE")

    def _is_product(self, token: Token, *, after_value: bool) -> bool:
        letters = token.text
        if not (letters.isascii() and letters.isalpha()):
            return False
        if self._is_of_key(token):
            return True
        if token.in_prose or letters == "per":
            return False
        if after_value and (is_measure(letters) or letters.lower() in ("am", "pm")):
            return letters in _PRODUCTS_IF_CLOSE and not token.spaced and self._is_key
        if not _looks_like_word(letters):
            return True
        if len(letters) > 3:
            return False
        if after_value and token.spaced and self._is_key:
            self.doubts.append(f"`{letters}` in the key may be a word or a product")
            return True
        return not (after_value and token.spaced) and bool(self.tokens or self._key_letters)

    def _is_of_key(self, token: Token) -> bool:
        return bool(self._key_letters and not token.in_prose and set(token.text) <= self._key_letters)

    def _unit_tokens(self) -> list[Token]:
        depth = 0
        last = min(self._at + _LONGEST_UNIT + 1, len(self._waiting))
        for end in range(self._at, last):
            kind = self._waiting[end].type
            depth += (kind == "BRACE") - (kind == "END_BRACE")
            if kind in _ENDS_UNIT or depth < 0:
                return self._waiting[self._at : end]
        return self._waiting[self._at : last]

    def _spells_unit(self) -> bool:
        """A letter or `min` opens a unit only if all that follows is one, as in `m/s^2`."""
        tokens = self._unit_tokens()
        if len(tokens) > _LONGEST_UNIT:
            return False
        letters = [token for token in tokens if token.type == "LETTER" and not token.in_prose]
        return all(is_measure(token.text) for token in letters) and bool(_UNIT.fullmatch(_spelt(tokens)))

    def _take_unit(self) -> None:
        tokens = self._unit_tokens()
        self._at += len(tokens)
        if self.tokens[-1].type == "DEGREE" and tokens[0].text in ("C", "F"):
            self.tokens.pop()
            tokens[0] = Token("WORD", f"°{tokens[0].text}")
        text = _spelt(tokens)
        if len(tokens) > _LONGEST_UNIT or not _UNIT.fullmatch(text) or any(map(_is_mathematics, tokens)):
            raise Unreadable(f"`{clip(text, 30)}` is not understood as a unit")
        self.tokens.append(Token("WORD", text))


def _looks_like_word(letters: str) -> bool:
    """Takes "eggs" and "Max". Leaves "xy", "ABC", "abc" and "mgh"."""
    if not letters.isascii():
        return True
    has_vowel = any(vowel in letters.lower() for vowel in "aeiou") or letters[1:-1].count("y") == 1
    is_lower = letters[1:].islower() or len(letters) > 4
    return len(letters) > 2 and is_lower and has_vowel and letters not in string.ascii_lowercase


def _is_ending(value: Token, word: Token) -> bool:
    return word.text in _ORDINAL_ENDINGS and (
        word.in_prose or bool(_ORDINAL.fullmatch(value.text + word.text))
    )


def _is_mathematics(token: Token) -> bool:
    if token.type == "LETTER":
        return not (token.in_prose or is_measure(token.text) or token.text == "a")
    if token.type == "FUNCTION":
        return not is_measure(token.text)
    allowed = ("WORD", "OVER", "TIMES", "POWER", "NUMBER", "SIGN", "BRACE", "END_BRACE", "CURRENCY")
    return token.type not in allowed


def _spelt(tokens: list[Token]) -> str:
    signs = {"OVER": "/", "TIMES": "*", "POWER": "^"}
    return " ".join(signs.get(token.type, token.text) for token in tokens)


def _without_asides(tokens: list[Token]) -> list[Token]:
    """`18 (dollars)` has a unit, and `12^{th}` an ending, but neither has a bracket."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        match [each.type for each in kept[-5:]]:
            case [_, "POWER", "BRACE", "WORD", "END_BRACE"] if _is_ending(kept[-5], kept[-2]):
                kept[-4:] = [Token("WORD", kept[-2].text, in_prose=True)]
            case [*_, _, "OPEN", "WORD", "CLOSE"] if kept[-3].spaced and _may_be_noun(kept[-2]):
                kept[-3:] = [Token("WORD", kept[-2].text, in_prose=True)]
    return kept


def _may_be_noun(word: Token) -> bool:
    return word.type == "WORD" and (word.in_prose or is_measure(word.text) or _looks_like_word(word.text))
