"""A formula's value as text that every equal formula shares.

Every constant here is part of the stored format: changing one would orphan the seals.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lacre.answers.exact import functions, points
from lacre.answers.exact.arithmetic import (
    FULL,
    QUICK,
    Arithmetic,
    Budget,
    UndefinedError,
    UnstableError,
    Value,
)
from lacre.answers.exact.evaluation import (
    LOCK,
    constant_value,
    digits_of,
    undefined,
    unstable,
    value_of,
)
from lacre.answers.exact.points import Point, Range
from lacre.answers.exact.tree import Node
from lacre.errors import InputError

NUMBER_DIGITS = 200
POINT_DIGITS = 120
REACHES = 1 + points.FAR_TIERS

_FAR_WORK = 100_000
_GLANCE = 2
_ZERO = "0e+0,0e+0"

Prints: TypeAlias = tuple[str, ...]
"""A fingerprint from the near points, and one more for each far tier that could be worked out."""
_Work: TypeAlias = Callable[[Arithmetic, Point], Value]


class Reading(NamedTuple):
    """A text that has been parsed, but not yet worked out."""

    latex: str
    plain: str
    prints: Callable[["Space"], Prints]


def everywhere(fingerprint: str) -> Prints:
    return (fingerprint,) * REACHES


def joined(parts: Iterable[Prints], join: Callable[[Sequence[str]], str]) -> Prints:
    """As far as every part reaches."""
    columns = list(zip(*parts, strict=False)) or [()] * REACHES
    return tuple(map(join, columns))


def number_fingerprint(node: Node, budget: Budget) -> str:
    """A rational is exact, in hexadecimal because decimal takes quadratic time to write."""
    with LOCK:
        value = constant_value(node, budget)
        if isinstance(value, Fraction):
            return f"{value.numerator:x}/{value.denominator:x}"
        return f"~{digits_of(Arithmetic(FULL, budget), value, NUMBER_DIGITS)}"


def first_release_fingerprint(node: Node, positive: Mapping[str, bool], budget: Budget) -> str:
    """For variables without a domain. `positive` has every variable."""

    def work(maths: Arithmetic, point: Point) -> Value:
        return value_of(maths, node, {name: maths.rounded(x) for name, x in point.items()})

    with LOCK:
        values = [_near(work, point, budget) for point in points.of_first_release(positive)]
    if not any(values):
        raise undefined()
    return _hashed(values)


class Space:
    """The points at which formulas are compared. With no variables, formulas are numbers.

    A glance takes two points. That is enough to tell most formulas apart, and proves none equal.
    Where a space `is_real`, a formula with an imaginary part counts as undefined.
    """

    def __init__(
        self,
        ranges: Sequence[Range],
        budget: Budget,
        *,
        is_glance: bool = False,
        is_real: bool = False,
    ) -> None:
        self.budget = budget
        self.has_gap = False
        """Some formula is undefined at a whole number, where an equal one may have a value."""
        self._ranges = ranges
        self._is_glance = is_glance
        self._is_real = is_real
        self._far_budget = Budget(_FAR_WORK)
        self._tiers: dict[int, list[Point]] = {}

    def prints(self, node: Node) -> Prints:
        if not self._ranges:
            return everywhere(number_fingerprint(node, self.budget))

        def work(maths: Arithmetic, point: Point) -> Value:
            value = value_of(maths, node, point)
            if self._is_real and not isinstance(value, Fraction) and value.fine.imag:
                raise UndefinedError
            return value

        return self._prints(work)

    def prints_up_to_factor(self, node: Node, *, keeps_sign: bool) -> Prints:
        """Its values, over the first of them that is not zero."""
        if not self._ranges:
            raise InputError("An equation needs a variable.")
        with LOCK:
            pivot = next((it for it in self._tier(0) if self._is_nonzero(node, it)), None)
        if pivot is None:
            raise InputError("Its two sides are the same, or have no value.")
        factors: dict[int, Value] = {}

        def work(maths: Arithmetic, point: Point) -> Value:
            if maths.digits not in factors:
                size = value_of(maths, node, pivot)
                size = functions.call(maths, "abs", size) if keeps_sign else size
                factors[maths.digits] = maths.inverse(size)
            return maths.product([value_of(maths, node, point), factors[maths.digits]])

        return self._prints(work)

    def is_zero(self, node: Node) -> bool:
        with LOCK:
            if not self._ranges:
                return not constant_value(node, self.budget)
            return not any(self._is_nonzero(node, point) for point in self._tier(0))

    def _is_nonzero(self, node: Node, point: Point) -> bool:
        value = _near(lambda maths, at: value_of(maths, node, at), point, self.budget)
        return value not in ("", _ZERO)

    def _tier(self, tier: int) -> list[Point]:
        if tier not in self._tiers:
            count = _GLANCE if self._is_glance else points.NEAR
            budget = self._far_budget if tier else self.budget
            self._tiers[tier] = points.of_tier(self._ranges, tier, count, budget)
        return self._tiers[tier]

    def _prints(self, work: _Work) -> Prints:
        with LOCK:
            values = [_near(work, point, self.budget) for point in self._tier(0)]
            if not any(values):
                raise undefined()
            self.has_gap |= not all(values) and any(it.is_integer for it in self._ranges)
            prints = [f"0:{_hashed(values)}"]
            maths = Arithmetic(QUICK, self._far_budget)
            # Far out, a formula may overflow or cancel. Its fingerprints then stop there.
            with suppress(UnstableError, InputError):
                for tier in range(1, 1 if self._is_glance else REACHES):
                    values += [_digits(work, maths, point) for point in self._tier(tier)]
                    prints.append(f"{tier}:{_hashed(values)}")
        return tuple(prints)


def _near(work: _Work, point: Point, budget: Budget) -> str:
    for digits in (QUICK, FULL):
        with suppress(UnstableError):
            return _digits(work, Arithmetic(digits, budget), point)
    raise unstable()


def _digits(work: _Work, maths: Arithmetic, point: Point) -> str:
    """A point where the formula is undefined counts as that."""
    try:
        return digits_of(maths, work(maths, point), POINT_DIGITS)
    except UndefinedError:
        return ""


def _hashed(values: Sequence[str]) -> str:
    return hashlib.sha256(";".join(values).encode()).hexdigest()
