"""Times of day. `4:30` alone may as well be a ratio, so only a.m. or p.m. makes a time of it."""

from collections.abc import Sequence

from instrument.answers.maths.comparisons import Comparison, different, equal, unsure
from instrument.answers.maths.shapes import Ratio, Scalar, Shape, TimeOfDay, scalars_in

HALF_DAY = 12 * 3600
_AFTERNOON = {"am": 0, "pm": HALF_DAY}


def time_of_day(terms: Sequence[Scalar]) -> TimeOfDay | None:
    unit = terms[-1].unit
    shift = _AFTERNOON.get(unit.text.lower()) if unit else None
    seconds = on_the_clock(terms)
    if shift is None or seconds is None or not 3600 <= seconds < HALF_DAY + 3600:
        return None
    return TimeOfDay(seconds % HALF_DAY + shift)


def on_the_clock(terms: Sequence[Scalar]) -> int | None:
    """The seconds since 0:00, if the terms are written as a clock's are."""
    fields = [term.digits or "" for term in terms]
    if len(fields) > 3 or not all(map(str.isdecimal, fields)) or any(term.tree[1] < 0 for term in terms):
        return None
    if len(fields[0]) > 2 or any(len(field) != 2 or int(field) > 59 for field in fields[1:]):
        return None
    return sum(int(field) * size for field, size in zip(fields, (3600, 60, 1), strict=False))


def compare_times(key: Shape, answer: Shape) -> Comparison | None:
    if not isinstance(key, TimeOfDay) and not isinstance(answer, TimeOfDay):
        return None
    first, second = _seconds(key), _seconds(answer)
    if first is None or second is None:
        return unsure("only one of them is a time of day")
    if first == second:
        return equal("they are the same time of day")
    if type(key) is not type(answer) and first % HALF_DAY == second % HALF_DAY:
        return unsure("only one of them says a.m. or p.m.")
    return different("they are different times of day")


def _seconds(shape: Shape) -> int | None:
    if isinstance(shape, TimeOfDay):
        return shape.seconds
    terms = list(scalars_in(shape))
    is_bare = isinstance(shape, Scalar | Ratio) and not any(term.unit for term in terms)
    return on_the_clock(terms) if is_bare else None
