"""A number with a unit, converted to the item's unit and rounded to its figures."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from lacre.answers.exact import vocabulary
from lacre.answers.exact.arithmetic import Budget, too_large
from lacre.answers.exact.fingerprints import real_value
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.units import read_unit
from lacre.errors import InputError

MAX_MAGNITUDE = 1000
_SETTLED_DIGITS = 30
"""Conversions through π are rounded to this first, so that π/8 rad is exactly 22.5°."""
_STEP = re.compile(r"\\[a-zA-Z]+|[^\W\d_]+|.")


def split_quantity(text: str) -> tuple[str, str]:
    """The number and the unit, which is empty if there is none."""
    depth = 0
    for found in _STEP.finditer(text):
        step, rest = found[0], text[found.start() :]
        if not depth and found.start() and _starts_unit(step, rest):
            number = text[: found.start()].rstrip(" *")
            per = re.search(r"(?: 1)? ?/$", number)  # 5 /s, or 5 1/s
            return (number[: per.start()], f"1/{rest}") if per else (number, rest)
        depth += (step in "({[") - (step in ")}]")
    return text, ""


def measured(number: str, unit: str, wanted: str, figures: int, budget: Budget) -> Decimal:
    """`unit` and `wanted` are in the unified notation. Halves round away from zero."""
    value = real_value(parse(number), budget)
    if value and abs(value.adjusted()) > MAX_MAGNITUDE:
        raise too_large()
    exact = Fraction(value)
    if unit and unit != wanted:
        source, target = read_unit(unit), read_unit(wanted)
        if not source.converts_to(target):
            raise InputError("“{unit}” does not convert to {wanted}.", unit=unit, wanted=wanted)
        exact = source.converted(exact, target)
    settled = Context(_SETTLED_DIGITS).divide(Decimal(exact.numerator), Decimal(exact.denominator))
    rounded = Context(figures, ROUND_HALF_UP).plus(settled)
    return rounded.quantize(Decimal(1).scaleb(rounded.adjusted() - figures + 1))


def _starts_unit(step: str, rest: str) -> bool:
    if step == r"\frac":
        return bool(re.match(r"\\frac ?\{ ?(?!pi|π|e\b|sqrt)[^\W\d_]", rest))
    if step in vocabulary.FUNCTIONS:  # min and sec are units too
        return step in ("min", "sec") and not re.match(r" ?[(\[{0-9]", rest[len(step) :])
    if step in vocabulary.CONSTANTS or re.match(r"E[+-]?[0-9]", rest):
        return False
    return step in ("°", "%") or step.isalpha()
