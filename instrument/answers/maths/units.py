"""What may follow a number: a unit that converts, a word that scales, or the name of what is counted."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

from instrument.answers.maths import bounds
from instrument.answers.maths.allowance import Unreadable
from instrument.answers.maths.trees import PI, Tree, number


@dataclass(frozen=True, slots=True)
class Unit:
    text: str
    size: Tree | None = None
    """In the base unit of its dimension. None if it only names what is counted."""
    dimension: tuple[tuple[str, int], ...] = ()
    """Empty for a pure number, such as a percentage or an angle."""
    head: tuple[str, int] | None = None
    """Its first measure, with its power: "dollars per day" begins as "dollars" does."""
    scale: int = 1
    """Of a word such as "million"."""
    words: frozenset[str] = frozenset()
    """Those that name what is counted, and whatever else is said but does not convert."""


PERCENT = Unit("%", number(Fraction(1, 100)))
DEGREE = Unit("°", ("quotient", PI, number(180)))
RADIAN = Unit("rad", number(1))
_PURE = {
    **dict.fromkeys(("percent", "per cent", "pct", "prozent", "pour cent", "por ciento"), PERCENT),
    **dict.fromkeys(("degree", "degrees", "deg", "grad", "grados", "degrés", "度"), DEGREE),
    **dict.fromkeys(("radian", "radians", "rad"), RADIAN),
}

# For each dimension, the sizes of its units and their names. A plural in -s or -es is found by its singular.
_MEASURES = {
    "length": {
        "1": "m meter metre",
        "1/100": "cm centimeter centimetre",
        "1/1000": "mm millimeter millimetre",
        "1/10": "dm decimeter decimetre",
        "1e-9": "nm nanometer nanometre",
        "1000": "km kilometer kilometre",
        "0.0254": "in inch",
        "0.3048": "ft foot feet",
        "0.9144": "yd yard",
        "1609.344": "mi mile",
    },
    "mass": {
        "1": "g gram",
        "1000": "kg kilogram",
        "1/1000": "mg milligram",
        "453.59237": "lb pound",
        "28.349523125": "oz ounce",
    },
    "time": {
        "1": "s sec second",
        "1/1000": "ms millisecond",
        "60": "min minute",
        "3600": "h hr hour",
        "86400": "day",
        "604800": "week",
    },
    "months": {"1": "month", "12": "yr year"},
    "volume": {"1": "L liter litre", "1/1000": "ml mL milliliter millilitre", "3.785411784": "gal gallon"},
    "speed": {"1609.344": "mph", "1000": "kph kmh"},
    "energy": {"1": "J joule", "1000": "kJ"},
    "power": {"1": "W watt", "1000": "kW"},
    "force": {"1": "N newton", "1000": "kN"},
    "voltage": {"1": "V volt"},
    "frequency": {"1": "Hz hertz", "1000": "kHz"},
    "pressure": {"1": "Pa pascal", "1000": "kPa"},
    "amount": {"1": "mol mole"},
    "dollars": {"1": "$ dollar USD", "1/100": "cent"},
    "euros": {"1": "€ euro EUR"},
    "sterling": {"1": "£ GBP"},
    "yen or yuan": {"1": "¥ yen yuan"},
    "rupees": {"1": "₹ rupee"},
    "celsius": {"1": "°C celsius"},
    "fahrenheit": {"1": "°F fahrenheit"},
}
_MONEY = ("dollars", "euros", "sterling", "yen or yuan", "rupees")
_KNOWN = {
    name: (dimension, Fraction(size))
    for dimension, sizes in _MEASURES.items()
    for size, names in sizes.items()
    for name in names.split()
}
_PERIODS = frozenset(_KNOWN[name] for name in ("day", "week", "month", "year"))
_SCALES = {
    word: scale
    for scale, words in {
        12: "dozen",
        100: "hundred 百",
        10**3: "thousand grand mil mille tausend тысяч тысячи тысяча elfu 千 พัน হাজার వేలు",
        10**4: "万 萬 หมื่น",
        10**5: "lakh แสน লাখ লক্ষ లక్ష లక్షలు",
        10**6: "million mn mln mio millón millones millionen миллион миллиона миллионов milioni ล้าน",
        10**7: "crore কোটি కోట్లు",
        10**8: "亿 億",
        10**9: "billion bn bln milliard milliarden миллиард миллиарда миллиардов",
        10**12: "trillion",
    }.items()
    for word in words.split()
}
_POWER_BEFORE = {"square": 2, "sq": 2, "cubic": 3, "cu": 3}
_POWER_AFTER = {"squared": 2, "cubed": 3}
_PER = ("per", "/")
_EACH = re.compile(rf"\b(?:an?|each|every)(?= (?:(?:{'|'.join(_POWER_BEFORE)}) )?(\w+))")
# After a number, each of these denies it, hedges it or makes another number of it.
_QUALIFIER = re.compile(
    r"not?|never|cannot|\w+n't|n?either|nor|maybe|perhaps|possibly|probably|between|than|least|most|except"
    r"|unless|if|but|wait|actually|wrong|incorrect|false|impossible|onwards?|upwards?|above|below|over|under"
    r"|to|through|minus|negative|negated|plus|squared|cubed|root|sqrt|pi|factorial|twice|doubled?|tripled?"
    r"|halved|half|halves|thirds?|quarters?|\w{3,}ths|(?:four|fif|six|seven|eigh|nin|ten|\w+(?:dred|sand|lion))th"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,}teen|\w+(?:en|ir|or|if|ix|gh|ne)ty"
    r"|mod|modulo|choose|power|divided|multiplied|inverse|reciprocal|reversed|repeating|recurring|something"
    r"|\w+illions?|k|oder|nicht|ou|pas|или|не|.*(?:以上|以下|不|或|多|余|半|分之|の?[二三]乗|的[平立]方).*"
)
_ORDINARY = frozenset(
    {"months", "lengths", "paths", "booths", "cloths", "baths", "births", "deaths", "moths"}
)
_JOINED_SCALE = re.compile("^([百千万萬亿億]|พัน|หมื่น|แสน|ล้าน)(?![米克瓦])")
_PIECE = re.compile(r"\^ ?\{? ?((?:- ?)?\d) ?\}?|(°[CF]\b|[/$€£¥₹]|[^\s^/*{}-]+)")


def is_measure(word: str) -> bool:
    return _measure(word) is not None or word.lower() in _PURE or _scale(word) is not None


def qualifies(word: str) -> bool:
    word = word.lower()
    return word not in _ORDINARY and bool(_QUALIFIER.fullmatch(word))


def unit_of(text: str) -> Unit:
    """The unit that some words spell, as "km / h", "square feet" or "apples"."""
    if text.lower() in _PURE:
        return _PURE[text.lower()]
    pieces = _pieces(text)
    if pieces[0][0].lower() in _PURE and len(pieces) > 1 and _measure(pieces[1][0]) is None:
        return followed_by(_PURE[pieces[0][0].lower()], unit_of(" ".join(word for word, _ in pieces[1:])))
    scale, size, head = 1, Fraction(1), None
    dimension, words = Counter[str](), set[str]()
    for word, power in pieces:
        if measure := _measure(word):
            # A measure that follows other words, as in "apples in a day", is not the number's.
            if words:
                words.add(_name_of(measure))
            else:
                head = head or (_name_of(measure), power)
                dimension[measure[0]] += power
                size *= measure[1] ** power
        elif factor := _scale(word):
            if power > 1:
                raise Unreadable(f"`{word}` is raised to a power")
            # In "5 dollars per dozen" it counts what is bought.
            if power == 1:
                scale *= factor
            elif head is None:
                raise Unreadable(f"`per {word}` may scale the number before it")
            else:
                words.add(f"per {factor}")
        elif qualifies(word) or any(unicodedata.numeric(char, 0) for char in word):
            raise Unreadable(f"`{word}` may deny, hedge or scale the number before it")
        else:
            words.add(_counted(word))
            if power > 1:
                words.add(f"^{power}")
    measured = number(size) if head else None
    return Unit(text, measured, tuple(sorted(dimension.items())), head, scale, frozenset(words))


def followed_by(sign: Unit, rest: Unit) -> Unit:
    """The unit of "$5 million", "$18 per day" or "20% profit", from its sign and from its words."""
    if not sign.dimension or not rest.dimension:
        # The "per year" of "5% per year" converts nothing, and yet it is not "per month".
        words = sign.words | rest.words | set(rest.head[:1] if rest.head else ())
        return replace(sign, scale=sign.scale * rest.scale, words=words)
    return rest if sign.dimension[0] in rest.dimension else unit_of(f"{sign.text} {rest.text}")


def may_be_shortened(rate: Unit, short: Unit) -> bool:
    """Takes "dollars per kg" as dollars, and "km a day" as km. Leaves km/h and "kW day"."""
    if rate.head is None or rate.head != short.head or len(short.dimension) != 1:
        return False
    # "Dollars per bag" says something else than "dollars per kg", and not just less.
    if not short.words <= rate.words:
        return False
    if short.dimension[0][0] in _MONEY:
        return True
    divisors = [(_measure(word), power) for word, power in _pieces(rate.text) if power < 0 and _measure(word)]
    return any(divisors == [(period, -1)] for period in _PERIODS)


def conversions(unit: Unit) -> list[Fraction]:
    """What one of this unit is in each other of its dimension."""
    if unit.size is None or len(unit.dimension) != 1:
        return []
    ((dimension, power),) = unit.dimension
    return [unit.size[1] / Fraction(size) ** power for size in _MEASURES[dimension]]


def _name_of(measure: tuple[str, Fraction]) -> str:
    """The same for each spelling, as for "hr" and "hours"."""
    dimension, size = measure
    return f"{dimension} {size}"


def _counted(word: str) -> str:
    """Apples are apple. The case of a symbol is kept, since MW is not mW."""
    is_symbol = len(word) < 3 or not word[1:].islower()
    return word if is_symbol else word.lower().removesuffix("s")


def _pieces(text: str) -> list[tuple[str, int]]:
    """Each word with its power, which is negative after "per"."""
    pieces: list[tuple[str, int]] = []
    sign = coming = 1
    for exponent, word in _PIECE.findall(_EACH.sub(_as_rate, _scales_apart(text))):
        raised = int(exponent.replace(" ", "")) if exponent else _POWER_AFTER.get(word)
        if raised is not None and pieces:
            pieces[-1] = (pieces[-1][0], pieces[-1][1] * raised)
            if abs(pieces[-1][1]) > bounds.UNIT_POWER:
                raise Unreadable("a unit is raised to too high a power")
        elif word in _PER:
            sign = -1
        elif word in _POWER_BEFORE:
            coming = _POWER_BEFORE[word]
        else:
            pieces.append((word, sign * coming))
            coming = 1
    if len(pieces) > bounds.UNIT_WORDS:
        raise Unreadable("a sentence follows the number")
    return pieces or [(text, 1)]


def _as_rate(each: re.Match[str]) -> str:
    """Takes the "a" of "a day", "a square foot" and "a dozen" as "per". Leaves that of "a piece"."""
    return "per" if is_measure(each[1]) else each[0]


def _scales_apart(text: str) -> str:
    """Chinese, Japanese and Thai put no space between a scale and the unit after it."""
    return _JOINED_SCALE.sub(r"\1 ", text)


def _measure(word: str) -> tuple[str, Fraction] | None:
    if word in _KNOWN or len(word) < 3:
        return _KNOWN.get(word)
    word = word.lower()
    return _KNOWN.get(word) or _KNOWN.get(word.removesuffix("s")) or _KNOWN.get(word.removesuffix("es"))


def _scale(word: str) -> int | None:
    word = word.lower()
    return _SCALES.get(word) or _SCALES.get(word.removesuffix("s"))
