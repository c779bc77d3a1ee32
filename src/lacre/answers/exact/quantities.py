"""A number with a unit, converted to the item's unit and rounded to its figures."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from lacre.answers.exact import vocabulary
from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.evaluation import real_value
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.units import Unit, read_unit
from lacre.errors import InputError

_SETTLED_DIGITS = 30
"""Conversions through π are rounded to this first, so that π/8 rad is exactly 22.5°."""
_STEP = re.compile(r"\\[a-zA-Z]+|[^\W\d_]+|.")
_AS_MEANT = (
    (r"\b([kMm]?N)m\b", r"\1 m"),  # to pint, a count of yarn
    (r"\bAU\b", "au"),  # to pint, an absorbance
    (r"\bM(?:_\{?(?:☉|[sS]un|sol)\}?|☉|sun\b)|\bsolar mass(?:es)?|\bmasas? solar(?:es)?", "Msun"),
    (r"\bL(?:_\{?(?:☉|[sS]un|sol)\}?|☉)|\bsolar luminosit(?:y|ies)", "Lsun"),
    (r"\bR(?:_\{?(?:☉|[sS]un|sol)\}?|☉)|\bsolar radi(?:us|i)", "Rsun"),
    (r"\blight[ -]years?\b|\baños? luz\b", "ly"),
    (r"\b(?:square|sq\.?) ([^\W\d]+)", r"\1^2"),
    (r"\bcubic ([^\W\d]+)", r"\1^3"),
    (r"\be\b", "elementarycharge"),
    (r"\b([kMGTm]) (?=Ω)", r"\1"),
)


def unit_of(text: str) -> Unit:
    """`text` is unified and unmarked."""
    meant = text
    for written, name in _AS_MEANT:
        meant = re.sub(written, name, meant)
    try:
        return read_unit(meant)
    except InputError:
        raise InputError("“{unit}” is not a known unit.", unit=text[:100]) from None


def spelt_towards(unit: str, wanted: str) -> str:
    """`ms^-2` is metres per second squared, where milliseconds would not do."""
    parted = re.sub(r"\b(m)(s ?\^ ?[{(]?-)", r"\1 \2", unit)
    return unit if parted == unit or unit_of(unit).converts_to(unit_of(wanted)) else parted


def split_quantity(text: str, wanted: str = "") -> tuple[str, str]:
    """The number and the unit, which is empty if there is none.

    Where the `wanted` unit is a charge, `2e` is two elementary charges.
    """
    depth = 0
    for found in _STEP.finditer(text):
        step = found[0]
        if not depth and found.start() and _starts_unit(step, text[found.start() :][:40]):
            return parted_at(text, found.start())
        depth += (step in "({[") - (step in ")}]")
    has_e = wanted and re.search(r"(?<![a-z])e(?! ?\^|[a-z]|[+-]?[0-9])", text)
    if has_e and unit_of(wanted).converts_to(unit_of("C")):
        return re.sub(r"(?<![a-z])e(?![a-z])", "(1)", text), "e"
    return text, ""


def parted_at(text: str, start: int) -> tuple[str, str]:
    """The number, and the unit from `start`. In `5 /s` and `5 1/s` the unit takes the stroke."""
    number, unit = text[:start].rstrip(" *"), text[start:]
    per = re.search(r"(?: 1)? ?/$", number[-4:])
    return (number[: -len(per[0])], f"1/{unit}") if per else (number, unit)


def converted(number: str, unit: str, wanted: str, scope: Scope, budget: Budget) -> Fraction:
    exact = Fraction(real_value(parse(number, scope), budget))
    if unit and unit != wanted:
        source, target = unit_of(spelt_towards(unit, wanted)), unit_of(wanted)
        if not source.converts_to(target):
            raise InputError("“{unit}” does not convert to {wanted}.", unit=unit, wanted=wanted)
        exact = source.converted(exact, target)
    return exact


def settled(exact: Fraction) -> Decimal:
    return Context(_SETTLED_DIGITS).divide(Decimal(exact.numerator), Decimal(exact.denominator))


def to_figures(exact: Fraction, figures: int) -> Decimal:
    """Halves round away from zero."""
    rounded = Context(figures, ROUND_HALF_UP).plus(settled(exact))
    return rounded.quantize(Decimal(1).scaleb(rounded.adjusted() - figures + 1))


def _starts_unit(step: str, rest: str) -> bool:
    if step == r"\frac":
        return bool(re.match(r"\\frac ?\{ ?(?!pi|π|e\b|sqrt)[^\W\d_]", rest))
    if step in vocabulary.FUNCTIONS:  # min and sec are units too
        return step in ("min", "sec") and not re.match(r" ?[(\[{0-9]", rest[len(step) :])
    if step in vocabulary.CONSTANTS or re.match(r"E[+-]?[0-9]", rest):
        return False
    return step in ("°", "%") or step.isalpha()
