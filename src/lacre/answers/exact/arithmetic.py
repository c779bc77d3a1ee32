"""Arithmetic that is exact on rationals, and otherwise done at two precisions at once.

Comparing the two tells a value from rounding noise: what agrees is the value, what shrinks with
the precision is zero, and anything else is unstable.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import mpmath

from lacre.errors import InputError

MAX_BITS = 3_400_000
"""A million digits, for a rational's parts and for any value's size."""
MAX_WORK = 3_000_000
"""Roughly microseconds. Counted and never timed, so that every machine refuses the same input."""
FULL, QUICK = 600, 150
"""Working digits. A point is worked out in full only if the quick way is unstable."""
_AGREEMENT = 40
"""Digits that the two precisions must share. The finer is then right to that many more."""

Float: TypeAlias = Any  # mpmath's real or complex number; it has no type annotations


class UnstableError(Exception):
    """The precision was not enough."""


class UndefinedError(Exception):
    """Such as a division by zero."""


@dataclass(frozen=True)
class Rounded:
    """Never zero. `blurred` means that something too small for the precision went into it, so it
    is not the rational that it looks like, and a zero made from it is no zero."""

    coarse: Float
    fine: Float
    blurred: bool = False


Value: TypeAlias = Fraction | Rounded


def too_large() -> InputError:
    return InputError("This is too large to work out.")


class Budget:
    """Shared by everything that one answer needs worked out."""

    def __init__(self, work: int = MAX_WORK) -> None:
        self._left = work

    def spend(self, work: float) -> None:
        self._left -= int(work)
        if self._left < 0:
            raise too_large()


def _context(digits: int) -> Any:
    context = mpmath.MPContext()
    context.dps = digits
    return context


_CONTEXTS = {digits: (_context(digits), _context(2 * digits)) for digits in (FULL, QUICK)}


def size_of(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def as_fraction(real: Float) -> Fraction:
    sign, mantissa, exponent, _ = real._mpf_
    return Fraction(int(-mantissa if sign else mantissa)) * Fraction(2) ** int(exponent)


class Arithmetic:
    """At `digits` and at twice as many. mpmath's caches allow one thread at a time."""

    def __init__(self, digits: int, budget: Budget) -> None:
        self.digits = digits
        self.budget = budget
        self._coarse, self._fine = _CONTEXTS[digits]
        self._bits: int = self._coarse.prec
        self._margin = _AGREEMENT * 10 // 3  # in bits

    def rounded(self, value: Value) -> Rounded:
        if isinstance(value, Rounded):
            return value
        self.budget.spend(20 + size_of(value) / 50)
        return Rounded(*(_quotient(context, value) for context in (self._coarse, self._fine)))

    def magnitude(self, value: Value) -> float:
        """About the base-2 logarithm of its size."""
        if isinstance(value, Rounded):
            return float(self._fine.mag(value.fine))
        if not value:
            return float("-inf")
        return value.numerator.bit_length() - value.denominator.bit_length()

    def apply(
        self, operation: Callable[..., Float], *values: Value, work: float = 1, scale: float = 0
    ) -> Value:
        """`operation` takes a context and the values. Noise is judged against 2**scale."""
        self.budget.spend(60 + work * self.digits**2 / 100)
        operands = [self.rounded(value) for value in values]
        try:
            coarse = operation(self._coarse, *(operand.coarse for operand in operands))
            fine = operation(self._fine, *(operand.fine for operand in operands))
        except (ZeroDivisionError, ValueError):  # mpmath's word for a pole
            raise UndefinedError from None
        if not (self._coarse.isfinite(coarse) and self._fine.isfinite(fine)):
            raise UndefinedError
        return self._cleaned(coarse, fine, any(operand.blurred for operand in operands), scale)

    def blurred(self, value: Value) -> Value:
        if not value:
            raise UnstableError
        rounded = self.rounded(value)
        return Rounded(rounded.coarse, rounded.fine, blurred=True)

    def is_lost_beside(self, small: float, large: float) -> bool:
        """Whether adding values of these magnitudes leaves too little of the smaller."""
        return large - small > self._bits - self._margin

    def snapped(self, value: Value) -> Value:
        """The rational that it is, if that has under two thirds of the coarse digits in all."""
        if isinstance(value, Fraction) or value.blurred or value.fine.imag:
            return value
        room = self._bits * 2 // 3 - abs(int(self.magnitude(value)))
        if room < 0:
            return value
        self.budget.spend(self.digits**2 / 200 + self.digits)
        exact = as_fraction(value.fine.real)
        inverted = abs(exact) < 1
        large = 1 / exact if inverted else exact
        near = large.limit_denominator(1 << room // 2)
        if abs(large - near) * (1 << self._bits + self._margin // 2) > abs(large):
            return value
        return 1 / near if inverted else near

    def total(self, terms: Sequence[Value]) -> Value:
        """Rationals are added apart, so that a huge one cannot drown the others' cancelling."""
        exact = Fraction(0)
        for term in terms:
            if isinstance(term, Fraction):
                exact = self._exactly(Fraction.__add__, exact, term)
        rest = self._added([term for term in terms if isinstance(term, Rounded)])
        if exact and size_of(exact) > self._margin:
            rest = self.snapped(rest)
        if isinstance(rest, Fraction):
            return self._exactly(Fraction.__add__, exact, rest)
        return self._added([exact, rest]) if exact else rest

    def product(self, factors: Sequence[Value]) -> Value:
        exact = Fraction(1)
        for factor in factors:
            if isinstance(factor, Fraction):
                exact = self._exactly(Fraction.__mul__, exact, factor)
        rest = self._multiplied([factor for factor in factors if isinstance(factor, Rounded)])
        if size_of(exact) > self._margin:
            rest = self.snapped(rest)
        if isinstance(rest, Fraction):
            return self._exactly(Fraction.__mul__, exact, rest)
        return self._multiplied([exact, rest]) if exact else exact

    def negative(self, value: Value) -> Value:
        if isinstance(value, Fraction):
            return -value
        return Rounded(-value.coarse, -value.fine, value.blurred)

    def inverse(self, value: Value) -> Value:
        if not value:
            raise UndefinedError
        if isinstance(value, Fraction):
            return value**-1
        return self.apply(lambda _, x: 1 / x, value, work=0.02)

    def _exactly(
        self, operation: Callable[[Fraction, Fraction], Fraction], a: Fraction, b: Fraction
    ) -> Fraction:
        small, large = sorted((size_of(a), size_of(b)))
        needs_gcd = a.denominator > 1 or b.denominator > 1
        self.budget.spend(3 + large / 1000 + large * small / (2e5 if needs_gcd else 4e6))
        result = operation(a, b)
        if size_of(result) > MAX_BITS:
            raise too_large()
        return result

    def _added(self, terms: Sequence[Value]) -> Value:
        if len(terms) < 2:
            return terms[0] if terms else Fraction(0)
        sizes = [self.magnitude(term) for term in terms]
        result = self.apply(lambda c, *xs: c.fsum(xs), *terms, work=0.02, scale=max(sizes))
        return self.blurred(result) if self.is_lost_beside(min(sizes), max(sizes)) else result

    def _multiplied(self, factors: Sequence[Value]) -> Value:
        if len(factors) < 2:
            return factors[0] if factors else Fraction(1)
        return self.apply(lambda c, *xs: c.fprod(xs), *factors, work=0.02 * len(factors))

    def _cleaned(self, coarse: Float, fine: Float, blurred: bool, scale: float) -> Value:
        """Real and imaginary parts are judged apart, so no noise picks a root's branch."""
        size = self._fine.mag(fine)
        if fine and abs(size) > MAX_BITS:
            raise too_large()
        beside = max(scale, size)
        has_real = self._is_there(coarse.real, fine.real, beside)
        has_imaginary = self._is_there(coarse.imag, fine.imag, beside)
        if has_real and has_imaginary:
            return Rounded(coarse, fine, blurred)
        if has_real:
            return Rounded(coarse.real, fine.real, blurred)
        if has_imaginary:
            return Rounded(self._coarse.mpc(0, coarse.imag), self._fine.mpc(0, fine.imag), blurred)
        if blurred or scale > self._bits:  # what cancelled could hide a value of ordinary size
            raise UnstableError
        return Fraction(0)

    def _is_there(self, coarse: Float, fine: Float, beside: float) -> bool:
        magnitude = self._fine.mag
        if not fine:
            return False
        if magnitude(fine - coarse) < magnitude(fine) - self._margin:
            return True
        noise = max(magnitude(coarse), beside - self._bits)
        if magnitude(fine) < noise - self._bits + self._margin // 2:
            return False
        raise UnstableError


def _quotient(context: Any, value: Fraction) -> Float:
    """Cut short first: mpmath strips a huge number's trailing zeros in quadratic time."""
    parts = []
    for part in (value.numerator, value.denominator):
        excess = max(0, part.bit_length() - context.prec - 64)
        parts.append(context.ldexp(context.mpf(part >> excess), excess))
    return parts[0] / parts[1]
