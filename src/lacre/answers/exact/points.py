"""The values that variables take. All of this is part of the stored format.

The near points put one value of each sign into each of 13 stretches up to 28, and give whole
numbers every value up to 12. Each far tier adds two points.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from lacre.answers.exact.arithmetic import (
    QUICK,
    Arithmetic,
    Budget,
    UndefinedError,
    UnstableError,
    as_fraction,
)
from lacre.answers.exact.evaluation import drawn, value_of
from lacre.answers.exact.tree import Node
from lacre.errors import InputError

_STRETCHES = (1, 6, 16, 32, 48, 64, 96, 128, 160, 192, 256, 352, 512, 896)  # in 32nds
_PAIRS = len(_STRETCHES) - 1  # a prime, so that any step visits them all
_FAR_REALS = (40, 250, 3000, 10**5, Fraction(1, 10**4), 10**7, 10**10)
_FAR_INTEGERS = (14, 40, 250, 3000, 10**5, 10**7, 10**10)
_ATTEMPTS = 60
_FIRST_SCALES = (1, 1, 1, 3, Fraction(1, 3), 10, Fraction(1, 10), 10)

NEAR = 2 * _PAIRS
FAR_TIERS = len(_FAR_REALS)

Point: TypeAlias = Mapping[str, Fraction]


@dataclass(frozen=True)
class Limit:
    node: Node
    is_closed: bool


@dataclass(frozen=True)
class Range:
    """Its limits name only variables that come before it."""

    name: str
    is_integer: bool = False
    is_positive: bool = False
    low: Limit | None = None
    high: Limit | None = None


def of_first_release(positive: Mapping[str, bool]) -> Iterator[Point]:
    """32 points, in pairs of opposite signs. The first pair has all variables alike."""
    for point in range(32):
        pair, is_second = divmod(point, 2)
        at = {}
        for name, is_positive in positive.items():
            spread = (1 + Fraction(drawn("point", name, point), 2**255)) ** 2 / 3  # from 1/3 to 3
            is_negative = (drawn("sign", name, pair) if pair else 0) % 2 != is_second
            size = spread * _FIRST_SCALES[pair % len(_FIRST_SCALES)]
            at[name] = -size if is_negative and not is_positive else size
        yield at


def of_tier(ranges: Sequence[Range], tier: int, near: int, budget: Budget) -> list[Point]:
    """Tier 0 is the first `near` of the near points."""
    numbers = (NEAR + 2 * tier - 2, NEAR + 2 * tier - 1) if tier else range(near)
    return [_point(ranges, number, Arithmetic(QUICK, budget)) for number in numbers]


def _point(ranges: Sequence[Range], number: int, maths: Arithmetic) -> Point:
    """Drawn again, when one variable's value leaves another no room."""
    for attempt in range(_ATTEMPTS):
        at: dict[str, Fraction] = {}
        for place, variable in enumerate(ranges):
            maths.budget.spend(5)
            size, is_negative = _draw(variable, place, number, attempt)
            try:
                at[variable.name] = _placed(variable, size, is_negative, maths, at)
            except (UndefinedError, UnstableError):
                break
        else:
            return at
    raise InputError("No values of the variables lie in all of their ranges.")


def _draw(variable: Range, place: int, number: int, attempt: int) -> tuple[Fraction, bool]:
    """A size and a sign. In the first five pairs, any two variables meet with all four signs."""
    pair, is_second = divmod(number, 2)
    bits = drawn("domain", variable.name, number + 100 * attempt)
    share = Fraction(bits >> 216 | 1, 2**40)
    if attempt:
        is_negative, stretch = bool(bits & 1), (bits >> 1) % _PAIRS
    else:
        sign = place << 1 >> pair if pair < 5 else drawn("sign", variable.name, pair)
        is_negative = sign % 2 != is_second
        step = (place + 5 * is_second) % (_PAIRS - 1) + 1
        stretch = (pair * step + place * place + 3 * place + 4) % _PAIRS
    if pair >= _PAIRS:
        far = (_FAR_INTEGERS if variable.is_integer else _FAR_REALS)[pair - _PAIRS] * (1 + share)
        return Fraction(math.floor(far)) if variable.is_integer else far, is_negative
    if variable.is_integer:
        return Fraction(stretch), is_negative
    low, high = _STRETCHES[stretch : stretch + 2]
    return (low + (high - low) * share) / 32, is_negative


def _placed(
    variable: Range, size: Fraction, is_negative: bool, maths: Arithmetic, at: Point
) -> Fraction:
    """With one limit, `size` is the distance from it. With two, the sign says from which."""
    low = _limit(variable, variable.low, 1, maths, at)
    high = _limit(variable, variable.high, -1, maths, at)
    if variable.is_positive:
        low = max(low or 0, Fraction(variable.is_integer)) + Fraction(0)
    if low is None:
        return (-size if is_negative else size) if high is None else high - size
    if high is None:
        return low + size
    width = high - low + variable.is_integer
    if width <= 0:
        raise UndefinedError
    step = size % width if variable.is_integer else width * size / (size + 5)
    return high - step if is_negative else low + step


def _limit(
    variable: Range, limit: Limit | None, inwards: int, maths: Arithmetic, at: Point
) -> Fraction | None:
    """For whole numbers, the first that is within it."""
    if limit is None:
        return None
    value = maths.snapped(value_of(maths, limit.node, at))
    if abs(maths.magnitude(value or Fraction(1))) > 1000:
        raise UndefinedError
    if not isinstance(value, Fraction):
        if value.fine.imag:
            raise UndefinedError
        value = as_fraction(value.coarse.real)
    if not variable.is_integer:
        return value
    value *= inwards
    return Fraction(inwards * (math.ceil(value) if limit.is_closed else math.floor(value) + 1))
