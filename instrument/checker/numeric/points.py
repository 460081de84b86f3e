"""Where the variables of two trees are tried.

Smooth expressions that agree at a few random points agree everywhere. Others, such as |x - 1000|, can change
their formula anywhere, so they are tried at many sizes, with each sign, and beside each number written.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import shake_128
from itertools import count

from mpmath import libmp

from .intervals import Float, Interval, magnitude

# Too many for anyone to find a seed that puts a point where they want it.
RANDOM_BITS = 60
# A larger number is still passed by the far points, but has no points beside it.
MAX_LANDMARK_BITS = 128
# Past this size, a whole value costs too much to compute with.
MAX_WHOLE_BITS = 2048


@dataclass(frozen=True)
class Point:
    values: Mapping[str, Fraction | Float]
    seed: bytes = b""
    # A probe is only a search for a difference. It is no evidence of agreement.
    probe: bool = False

    @property
    def has_negative(self) -> bool:
        variables = (value for name, value in self.values.items() if not name.endswith("()"))
        return any(value[0] if isinstance(value, tuple) else value < 0 for value in variables)

    def coefficients(self, name: str, number: int) -> list[Interval]:
        """The constants of the unknown function `name`, each between 1/4 and 1/2."""
        draws = (_draw(self.seed, f"{name} {number} {index}") for index in range(number))
        return [(libmp.from_man_exp(draw, -RANDOM_BITS - 1),) * 2 for draw in draws]


def _draw(seed: bytes, label: str) -> int:
    """A number of exactly RANDOM_BITS bits."""
    digest = shake_128(seed + label.encode(errors="surrogatepass")).digest(8)
    return int.from_bytes(digest) >> (64 - RANDOM_BITS) | 1 << (RANDOM_BITS - 1)


class Points:
    """Draws points from a seed. A value of size s lies between 2**(s - 1) and 2**s."""

    def __init__(self, seed: bytes, names: set[str], whole: bool) -> None:
        self._seed = seed
        self._names = sorted(names)
        self._whole = whole
        self._labels = map(str, count())

    def ordinary(self) -> Iterator[Point]:
        """An endless supply, of moderate sizes and both signs."""
        for size, sign in ((3, 1), (5, 1)) if self._whole else ((0, 1), (2, -1)):
            yield self._point([self._value(size, sign) for _ in self._names])
        while True:
            # Several variables are seldom all small or all positive by chance.
            size = self._choose(-4, -2, -1, 0, 1, 2, 3)
            yield self._point([self._value(size) for _ in self._names])
            yield self._point([self._value(self._choose(-3, -1, 0, 1, 2, 3, 4)) for _ in self._names])
            yield self._point(
                [self._value(self._choose(-1, 0, 1, 3), self._choose(1, -1)) for _ in self._names]
            )

    def near(self, point: Point) -> Point:
        """For a narrow domain: each value moves, by up to a quarter of its size."""
        values: list[Fraction | Float] = []
        for value in point.values.values():
            if isinstance(value, Fraction):
                values.append(value + 1 + self._draw() % (4 + value // 4))
            else:
                step = self._float(value[2] + value[3] - self._choose(3, 4, 6, 9), self._choose(1, -1))
                values.append(libmp.mpf_add(value, step, value[3] + RANDOM_BITS))
        return self._point(values)

    def searching(self, landmarks: list[Interval], smooth: bool) -> Iterator[Point]:
        """The points at which expressions that agree elsewhere are most likely to part.

        The landmarks are the sizes of their constant parts, and so are positive.
        """
        sizes = [abs(magnitude(landmark)) for landmark in landmarks]
        far = max([3, *sizes]) + 2
        # Products of the numbers written, their squares, and e to their power.
        farther = [far + sum(sizes), 4 * far + 2 * sum(sizes), 2 ** min(far + 2, 50)]
        if self._whole:
            yield from self._whole_points(landmarks, far, farther[:2], smooth)
            return
        for sign in (1, -1):
            for size in (-far, -1, 0, 1, 2, 3, far):
                yield self._point([self._value(size, sign) for _ in self._names])
            for size in (*farther, *(-size for size in farther[1:])):
                yield self._point([self._value(size, sign) for _ in self._names], probe=True)
            for start in (1, 2):
                values = [Fraction(sign * (start + index)) for index in range(len(self._names))]
                yield self._point(values, probe=True)
        yield from self._one_apart(((far, 1, 1), (0, -1, 1), (far, -1, 1), (2, 1, -1)))
        for landmark in landmarks:
            yield from self._beside(landmark[0])

    def _whole_points(
        self, landmarks: list[Interval], far: int, farther: list[int], smooth: bool
    ) -> Iterator[Point]:
        for value in range(1, 13):
            yield self._point([Fraction(value)] * len(self._names))
        for size in (4, 5, 6, 7, far, far + 1):
            yield self._point([self._value(size) for _ in self._names], probe=smooth and size > 5)
        for size in farther:
            yield self._point([self._value(size) for _ in self._names], probe=True)
        yield from self._one_apart(((1, 1, 1), (5, 1, 1), (far, 1, 1)))
        written = {libmp.to_int(x[1]) for x in landmarks if magnitude(x) <= MAX_LANDMARK_BITS}
        for value in sorted({number + step for number in written for step in (-1, 0, 1) if number > 11}):
            yield self._point([Fraction(value)] * len(self._names), probe=True)

    def _one_apart(self, ways: tuple[tuple[int, int, int], ...]) -> Iterator[Point]:
        """Each variable in turn takes a size and a sign, and the rest are near 2 with a sign of their own."""
        if len(self._names) == 1:
            return
        for chosen in self._names:
            for size, sign, others in ways:
                yield self._point(
                    [
                        self._value(size, sign) if name == chosen else self._value(1, others)
                        for name in self._names
                    ]
                )

    def _beside(self, landmark: Float) -> Iterator[Point]:
        size = landmark[2] + landmark[3]
        if abs(size) > MAX_LANDMARK_BITS or landmark in (libmp.fone, libmp.from_int(2)):
            return
        for centre in (landmark, libmp.mpf_neg(landmark)):
            for side in (1, -1):
                steps = [self._float(min(size, 0) - 4, side) for _ in self._names]
                yield self._point([libmp.mpf_add(centre, step, abs(size) + RANDOM_BITS) for step in steps])

    def _point(self, values: Sequence[Fraction | Float], probe: bool = False) -> Point:
        seed = self._seed + next(self._labels).encode()
        return Point(dict(zip(self._names, values, strict=True)), seed, probe)

    def _value(self, size: int, sign: int = 1) -> Fraction | Float:
        if not self._whole:
            return self._float(size, sign)
        size = min(abs(size) + 1, MAX_WHOLE_BITS)
        return Fraction((self._draw() << size >> RANDOM_BITS) + self._choose(0, 1))

    def _float(self, size: int, sign: int) -> Float:
        # A large value has a fractional part too.
        extra = size if 0 < size <= MAX_LANDMARK_BITS else 0
        mantissa = self._draw() << extra | self._draw() % (1 << extra) | 1
        value: Float = libmp.from_man_exp(sign * mantissa, size - RANDOM_BITS - extra)
        return value

    def _choose(self, *options: int) -> int:
        return options[self._draw() % len(options)]

    def _draw(self) -> int:
        return _draw(self._seed, next(self._labels))
