"""A formula's value as text that every equal formula shares.

Every constant here is part of the stored format: changing one would orphan the seals.
"""

import hashlib
import threading
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from lacre.answers.exact import functions
from lacre.answers.exact.arithmetic import (
    FULL,
    QUICK,
    Arithmetic,
    Budget,
    Float,
    UndefinedError,
    UnstableError,
    Value,
)
from lacre.answers.exact.tree import Call, Constant, Node, Numeral, Power, Product, Sum, Symbol
from lacre.errors import InputError

NUMBER_DIGITS = 200
POINT_DIGITS = 120
QUANTITY_DIGITS = 40
POINTS = 32

_SCALES = (1, 1, 1, 3, Fraction(1, 3), 10, Fraction(1, 10), 10)
_LOCK = threading.Lock()


def number_fingerprint(node: Node, budget: Budget) -> str:
    """A rational is exact, in hexadecimal because decimal takes quadratic time to write."""
    with _LOCK:
        value = _constant(node, budget)
        if isinstance(value, Fraction):
            return f"{value.numerator:x}/{value.denominator:x}"
        return f"~{_digits(value.fine, NUMBER_DIGITS)}"


def real_value(node: Node, budget: Budget) -> Decimal:
    """To `QUANTITY_DIGITS` significant digits."""
    with _LOCK:
        value = Arithmetic(FULL, budget).rounded(_constant(node, budget)).fine
        if value.imag:
            raise InputError("A quantity must be a real number.")
        return _decimal(value.real, QUANTITY_DIGITS)


def expression_fingerprint(node: Node, positive: Mapping[str, bool], budget: Budget) -> str:
    """`positive` has every variable. A point where the formula is undefined counts as that."""
    with _LOCK:
        values = [_at_point(node, positive, point, budget) for point in range(POINTS)]
    if not any(values):
        raise _undefined()
    return hashlib.sha256(";".join(values).encode()).hexdigest()


def coordinate(name: str, point: int, is_positive: bool) -> Fraction:
    """Points come in pairs of opposite signs, and the first pair has all variables alike."""

    def drawn(purpose: str, number: int) -> int:
        seed = f"lacre.{purpose}.1\0{name}\0{number}".encode()
        return int.from_bytes(hashlib.sha256(seed).digest())

    pair, is_second = divmod(point, 2)
    spread = (1 + Fraction(drawn("point", point), 2**255)) ** 2 / 3  # from 1/3 to 3
    is_negative = (drawn("sign", pair) if pair else 0) % 2 != is_second
    return spread * _SCALES[pair % len(_SCALES)] * (-1 if is_negative and not is_positive else 1)


def _constant(node: Node, budget: Budget) -> Value:
    maths = Arithmetic(FULL, budget)
    try:
        return maths.snapped(_value(maths, node, {}))
    except UndefinedError:
        raise _undefined() from None
    except UnstableError:
        raise _unstable() from None


def _at_point(node: Node, positive: Mapping[str, bool], point: int, budget: Budget) -> str:
    for digits in (QUICK, FULL):
        maths = Arithmetic(digits, budget)
        at = {name: maths.rounded(coordinate(name, point, positive[name])) for name in positive}
        try:
            return _digits(maths.rounded(_value(maths, node, at)).fine, POINT_DIGITS)
        except UndefinedError:
            return ""
        except UnstableError:
            continue
    raise _unstable()


def _value(maths: Arithmetic, node: Node, at: Mapping[str, Value]) -> Value:
    match node:
        case Numeral(value):
            return value
        case Symbol(name):
            return at[name]
        case Constant(name):
            known_as = "j" if name == "i" else name
            return maths.apply(lambda context: +getattr(context, known_as), work=0)
        case Sum(terms):
            signed = [(minus, _value(maths, term, at)) for minus, term in terms]
            return maths.total([maths.negative(term) if minus else term for minus, term in signed])
        case Product(factors):
            parts = [(divides, _value(maths, factor, at)) for divides, factor in factors]
            return maths.product([maths.inverse(x) if divides else x for divides, x in parts])
        case Power(Constant("e"), exponent):
            return functions.call(maths, "exp", _value(maths, exponent, at))
        case Power(base, exponent):
            return functions.power(maths, _value(maths, base, at), _value(maths, exponent, at))
        case Call(function, arguments):
            return functions.call(maths, function, *(_value(maths, it, at) for it in arguments))


def _digits(value: Float, count: int) -> str:
    return ",".join(f"{_decimal(part, count):e}" for part in (value.real, value.imag))


def _decimal(real: Float, count: int) -> Decimal:
    """Rounded twice, so that noise cannot tip a value that lies exactly half way."""
    generous = Decimal(real.context.nstr(real, count + 30))
    return Context(count, ROUND_HALF_UP, Emin=-(10**8), Emax=10**8).normalize(generous)


def _undefined() -> InputError:
    return InputError("This has no value: it divides by zero, or is otherwise undefined.")


def _unstable() -> InputError:
    return InputError("This cannot be worked out reliably. Write it more simply.")
