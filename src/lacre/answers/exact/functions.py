"""Powers and the named functions. Principal branches, but an odd root of a real is real."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lacre.answers.exact.arithmetic import (
    MAX_BITS,
    Arithmetic,
    Float,
    Rounded,
    UndefinedError,
    UnstableError,
    Value,
    size_of,
    too_large,
)
from lacre.errors import InputError

_MAX_FACTORIAL = 100_000
_MAX_ANGLE_BITS = 1000
_MAX_EXPONENT_BITS = 21
_HALF, _ONE = Fraction(1, 2), Fraction(1)
_RECIPROCALS = {"sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh", "csch": "sinh"}
_OF_RECIPROCALS = {"asec": "acos", "acsc": "asin", "acot": "atan"}


def power(maths: Arithmetic, base: Value, exponent: Value) -> Value:
    base, exponent = maths.snapped(base), maths.snapped(exponent)
    if not base:
        if _real(exponent) > 0:
            return base
        raise UndefinedError
    if base == 1 or not exponent:
        return _ONE
    if isinstance(exponent, Fraction):
        if isinstance(base, Fraction) and exponent.denominator == 1:
            return _exact_power(maths, base, exponent.numerator)
        if exponent.denominator % 2 and _is_real(base) and _real(base) < 0:
            result = power(maths, maths.negative(base), exponent)
            return maths.negative(result) if exponent.numerator % 2 else result
        if size_of(exponent) < _MAX_EXPONENT_BITS:
            return _small_power(maths, base, exponent)
    return _exp(maths, maths.product([exponent, _ln(maths, base)]))


def call(maths: Arithmetic, function: str, *arguments: Value) -> Value:
    values = [maths.snapped(argument) for argument in arguments]
    if function in _RECIPROCALS:
        return maths.inverse(call(maths, _RECIPROCALS[function], *values))
    if function == "acot" and not values[0]:
        return call(maths, "acos", *values)
    if function in _OF_RECIPROCALS:
        return call(maths, _OF_RECIPROCALS[function], maths.inverse(*values))
    if function in _OWN:
        return _OWN[function](maths, *values)
    return _library(maths, function, *values)


def _real(value: Value) -> Fraction:
    return value if isinstance(value, Fraction) else value.fine.real


def _is_real(value: Value) -> bool:
    return isinstance(value, Fraction) or not value.fine.imag


def _integer(value: Value) -> int | None:
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else None


def _integers(function: str, *values: Value) -> list[int]:
    found = [integer for value in values if (integer := _integer(value)) is not None]
    if len(found) < len(values):
        raise InputError("{function} takes whole numbers only.", function=function)
    return found


def _exact_power(maths: Arithmetic, base: Fraction, exponent: int) -> Fraction:
    if base == -1:
        return base ** (exponent % 2)
    larger = max(abs(base.numerator), base.denominator)
    if abs(exponent) > MAX_BITS or (bits := abs(exponent) * math.log2(larger)) > MAX_BITS:
        raise too_large()
    maths.budget.spend(bits**1.6 / 5e4)
    return base**exponent


def _small_power(maths: Arithmetic, base: Value, exponent: Fraction) -> Value:
    """A rational's whole power stays exact: 2^(2001/2) is 2^1000 times the root of 2."""
    whole, rest = divmod(exponent, 1)
    if isinstance(base, Fraction) and whole:
        return maths.product([_exact_power(maths, base, whole), _small_power(maths, base, rest)])
    if isinstance(base, Fraction) and rest == _HALF and base > 0:
        maths.budget.spend(size_of(base) ** 2 / 3e5)
        root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
        if root**2 == base:
            return root
    if not rest:
        return maths.apply(lambda _, x: x**whole, base, work=0.2)
    return maths.apply(lambda _, x, y: x**y, base, exponent)


def _library(maths: Arithmetic, function: str, value: Value, *, work: float = 2) -> Value:
    size = maths.magnitude(value)
    is_complex = isinstance(value, Rounded) and value.fine.imag
    if size > (_MAX_EXPONENT_BITS if is_complex else _MAX_ANGLE_BITS):
        raise too_large()
    if value and size < -_MAX_ANGLE_BITS * 20:
        raise too_large()
    result = maths.apply(lambda context, x: getattr(context, function)(x), value, work=work)
    return maths.blurred(result) if value and maths.is_lost_beside(2 * size, 0) else result


def _exp(maths: Arithmetic, value: Value) -> Value:
    if maths.magnitude(value) > _MAX_EXPONENT_BITS:
        raise too_large()
    return _library(maths, "exp", value) if value else _ONE


def _ln(maths: Arithmetic, value: Value) -> Value:
    if isinstance(value, Fraction) and value not in (0, 1):
        distance = maths.magnitude(value - 1)
        if maths.is_lost_beside(distance, 0):
            raise UnstableError
    return maths.apply(lambda context, x: context.ln(x), value, work=2)


def _hyperbolic(maths: Arithmetic, value: Value, sign: int) -> Value:
    """From exponentials, where it shows when one of them is lost beside the other."""
    rising = _exp(maths, value)
    falling = maths.product([Fraction(sign), maths.inverse(rising)])
    return maths.product([_HALF, maths.total([rising, falling])])


def _ratio(maths: Arithmetic, top: Value, bottom: Value) -> Value:
    return maths.product([top, maths.inverse(bottom)])


def _abs(maths: Arithmetic, value: Value) -> Value:
    if isinstance(value, Fraction):
        return abs(value)
    return maths.apply(lambda _, x: abs(x), value, work=0.1)


def _floor(maths: Arithmetic, value: Value) -> Value:
    if isinstance(value, Fraction):
        maths.budget.spend(size_of(value) * value.denominator.bit_length() / 2e5)
        return Fraction(math.floor(value))
    if not _is_real(value):
        raise UndefinedError
    size = maths.magnitude(value)
    if maths.is_lost_beside(0, size):
        raise UnstableError
    nearest = Fraction(int(value.fine.context.nint(value.fine)))
    beyond = maths.total([value, -nearest])
    return nearest - 1 if _real(beyond) < 0 else nearest


def _larger(maths: Arithmetic, a: Value, b: Value, sign: int) -> Value:
    if not (_is_real(a) and _is_real(b)):
        raise UndefinedError
    return a if sign * _real(maths.total([a, maths.negative(b)])) > 0 else b


def _factorial(maths: Arithmetic, value: Value) -> Value:
    if maths.magnitude(value) > _MAX_FACTORIAL.bit_length():
        raise too_large()
    if (count := _integer(value)) is None:
        result = maths.apply(_shifted_factorial, value, work=30)
        return maths.blurred(result) if maths.is_lost_beside(maths.magnitude(value), 0) else result
    if count < 0:
        raise UndefinedError
    if count > _MAX_FACTORIAL:
        raise too_large()
    maths.budget.spend(count**1.6 / 300)
    return Fraction(math.factorial(count))


def _shifted_factorial(context: Any, x: Float) -> Float:
    """For a small argument at high precision, mpmath first spends ten seconds on a table."""
    shift = context.prec // 4 if context.prec > 1000 and abs(x) < context.prec // 4 else 0
    steps = range(1, 2 * shift + 1)
    return context.factorial(x + len(steps)) / context.fprod(x + step for step in steps)


def _double_factorial(maths: Arithmetic, value: Value) -> Value:
    (count,) = _integers("!!", value)
    if count < -1:
        raise UndefinedError
    if count > _MAX_FACTORIAL:
        raise too_large()
    maths.budget.spend(count**2 / 3000)
    return Fraction(math.prod(range(count, 0, -2)))


def _binomial(maths: Arithmetic, top: Value, bottom: Value) -> Value:
    n, k = _integer(top), _integer(bottom)
    if k is not None and (k < 0 or (n is not None and 0 <= n < k)):
        return Fraction(0)
    if n is not None and k is not None and n >= 0:
        bits = min(k, n - k) * n.bit_length()
        if bits > MAX_BITS:
            raise too_large()
        maths.budget.spend(bits**2 / 5e6)
        return Fraction(math.comb(n, k))
    if k is not None and k <= 100:
        falling = [maths.total([top, Fraction(-step)]) for step in range(k)]
        return maths.product([*falling, Fraction(1, math.factorial(k))])
    rest = maths.snapped(maths.total([top, maths.negative(bottom)]))
    below = maths.product([_factorial(maths, bottom), _factorial(maths, rest)])
    return _ratio(maths, _factorial(maths, top), below)


def _zeta(maths: Arithmetic, value: Value) -> Value:
    (order,) = _integers("zeta", value)
    if abs(order) > 100:
        raise too_large()
    return _library(maths, "zeta", value, work=30)


def _divisors(maths: Arithmetic, function: str, *values: Value) -> Value:
    a, b = _integers(function, *values)
    maths.budget.spend(a.bit_length() * b.bit_length() / 1e5)
    return Fraction(math.gcd(a, b) if function == "gcd" else math.lcm(a, b))


def _remainder(maths: Arithmetic, *values: Value) -> Value:
    a, b = _integers("mod", *values)
    if not b:
        raise UndefinedError
    maths.budget.spend(a.bit_length() * b.bit_length() / 1e5)
    return Fraction(a % b)


_OWN: dict[str, Callable[..., Value]] = {
    "sqrt": lambda m, x: power(m, x, _HALF),
    "root": lambda m, x, index: power(m, x, m.inverse(index)),
    "exp": _exp,
    "ln": _ln,
    "log": lambda m, x, base: _ratio(m, _ln(m, x), _ln(m, base)),
    "tan": lambda m, x: _ratio(m, _library(m, "sin", x), _library(m, "cos", x)),
    "cot": lambda m, x: _ratio(m, _library(m, "cos", x), _library(m, "sin", x)),
    "sinh": lambda m, x: _hyperbolic(m, x, -1),
    "cosh": lambda m, x: _hyperbolic(m, x, 1),
    "tanh": lambda m, x: _ratio(m, _hyperbolic(m, x, -1), _hyperbolic(m, x, 1)),
    "abs": _abs,
    "sign": lambda m, x: _ratio(m, x, _abs(m, x)) if x else x,
    "floor": _floor,
    "ceil": lambda m, x: m.negative(_floor(m, m.negative(x))),
    "max": lambda m, a, b: _larger(m, a, b, 1),
    "min": lambda m, a, b: _larger(m, a, b, -1),
    "factorial": _factorial,
    "factorial2": _double_factorial,
    "gamma": lambda m, x: _factorial(m, m.total([x, -_ONE])),
    "zeta": _zeta,
    "binomial": _binomial,
    "mod": _remainder,
    "gcd": lambda m, a, b: _divisors(m, "gcd", a, b),
    "lcm": lambda m, a, b: _divisors(m, "lcm", a, b),
}
