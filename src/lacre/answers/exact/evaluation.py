"""A formula's value, and its digits. How they are rounded is part of the stored format."""

import hashlib
import threading
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from lacre.answers.exact import functions
from lacre.answers.exact.arithmetic import (
    FULL,
    Arithmetic,
    Budget,
    Float,
    UndefinedError,
    UnstableError,
    Value,
    size_of,
    too_large,
)
from lacre.answers.exact.tree import (
    Applied,
    Call,
    Constant,
    Grid,
    Node,
    Numeral,
    Power,
    Product,
    Sum,
    Symbol,
)
from lacre.errors import InputError

MAX_MAGNITUDE = 1000
"""The power of ten of a quantity, or of an interval's end."""
LOCK = threading.RLock()
"""Held during any arithmetic."""


def value_of(maths: Arithmetic, node: Node, at: Mapping[str, Value]) -> Value:
    match node:
        case Numeral(value):
            return value
        case Symbol(name):
            return at[name]
        case Constant(name):
            known_as = "j" if name == "i" else name
            return maths.apply(lambda context: +getattr(context, known_as), work=0)
        case Sum(terms):
            signed = [(minus, value_of(maths, term, at)) for minus, term in terms]
            return maths.total([maths.negative(term) if minus else term for minus, term in signed])
        case Product(factors):
            parts = [(divides, value_of(maths, factor, at)) for divides, factor in factors]
            return maths.product([maths.inverse(x) if divides else x for divides, x in parts])
        case Power(Constant("e"), exponent):
            return functions.call(maths, "exp", value_of(maths, exponent, at))
        case Power(base, exponent):
            return functions.power(maths, value_of(maths, base, at), value_of(maths, exponent, at))
        case Call(function, arguments):
            return functions.call(maths, function, *(value_of(maths, it, at) for it in arguments))
        case Applied(name, arguments):
            return _unrelated(maths, name, [value_of(maths, it, at) for it in arguments])
        case Grid():
            raise InputError("This is a matrix, where one value is needed.")


def constant_value(node: Node, budget: Budget) -> Value:
    maths = Arithmetic(FULL, budget)
    try:
        with LOCK:
            return maths.snapped(value_of(maths, node, {}))
    except UndefinedError:
        raise undefined() from None
    except UnstableError:
        raise unstable() from None


def real_value(node: Node, budget: Budget, digits: int = 40) -> Decimal:
    with LOCK:
        value = Arithmetic(FULL, budget).rounded(constant_value(node, budget)).fine
        if value.imag:
            raise InputError("A real number is needed here.")
        decimal = _decimal(value.real, digits)
    if decimal and abs(decimal.adjusted()) > MAX_MAGNITUDE:
        raise too_large()
    return decimal


def digits_of(maths: Arithmetic, value: Value, count: int) -> str:
    """Its real and imaginary parts."""
    if isinstance(value, Fraction) and size_of(value) < 5000:
        generous = Context(count + 30).divide(value.numerator, value.denominator)
        return f"{_rounded(generous, count):e},0e+0"
    fine = maths.rounded(value).fine
    return ",".join(f"{_decimal(part, count):e}" for part in (fine.real, fine.imag))


def drawn(purpose: str, name: str, number: int) -> int:
    """256 bits that are the same on every machine."""
    seed = f"lacre.{purpose}.1\0{name}\0{number}".encode()
    return int.from_bytes(hashlib.sha256(seed).digest())


def undefined() -> InputError:
    return InputError("This has no value: it divides by zero, or is otherwise undefined.")


def unstable() -> InputError:
    return InputError("This cannot be worked out reliably. Write it more simply.")


def _unrelated(maths: Arithmetic, name: str, arguments: list[Value]) -> Value:
    """A function that its name alone decides, and that obeys no law which an answer could use."""
    weights = [Fraction(drawn("applied", name, n) >> 208, 2**47) for n in range(len(arguments) + 1)]
    terms = zip(weights, [Fraction(1), *arguments], strict=True)
    mixed = maths.total([maths.product(term) for term in terms])
    return maths.total([mixed, maths.inverse(mixed)])


def _decimal(real: Float, count: int) -> Decimal:
    return _rounded(Decimal(real.context.nstr(real, count + 30)), count)


def _rounded(generous: Decimal, count: int) -> Decimal:
    """Rounded twice, so that noise cannot tip a value that lies exactly half way."""
    return Context(count, ROUND_HALF_UP, Emin=-(10**8), Emax=10**8).normalize(generous)
