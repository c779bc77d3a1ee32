"""A value with its label, and the ways in which it is said again: `x = 1/3 ≈ 0.333`."""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from lacre.answers.exact import lists
from lacre.answers.exact.amounts import amount_of
from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.fingerprints import number_fingerprint
from lacre.answers.exact.formulas import formula_of
from lacre.answers.exact.names import is_label, label_key, words_in
from lacre.answers.exact.quantities import converted, unit_of
from lacre.answers.exact.scope import Scope
from lacre.errors import InputError

_MAX_SIDES = 12
_DECIMAL = re.compile(r"[+-]? ?([0-9.,{} ]{1,60})(?:[eE][+-]?[0-9]+| ?\* ?10 ?\^.{1,8})? ?[%°]?")


class Chain(NamedTuple):
    labels: list[str]
    sides: list[str]
    is_rough: bool = False
    """Whether ≈ comes before the last of several sides."""
    is_member: bool = False
    """Whether it has ∈ for =."""

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""


def chain_of(text: str) -> Chain:
    sides, signs = lists.cut_at(text, "[=≈∈]")
    if len(sides) > _MAX_SIDES:
        raise InputError("This is too long for an answer.")
    if signs and not sides[0]:  # as in "≈ 3"
        sides, signs = sides[1:], signs[1:]
    if len(sides) == 2 and _DECIMAL.fullmatch(sides[0]) and re.fullmatch(r"[^\W\deiπ]", sides[1]):
        sides.reverse()
    labels: list[str] = []
    while sides[1:] and is_label(sides[0]):
        labels.append(sides.pop(0))
    return Chain(labels, sides, bool(sides[1:]) and signs[-1] == "≈", "∈" in signs)


def without_label(text: str) -> str:
    """`x = 5` and `f(x) = 5` both answer 5."""
    chain = chain_of(text)
    return chain.sides[0] if len(chain.sides) == 1 else text


def exact_and_rough(chain: Chain, scope: Scope, budget: Budget) -> tuple[list[str], str]:
    """The sides, and apart from them a last one that only rounds the value, if there is one.

    Sides that are numbers must agree: `x = 3 = 5` answers neither.
    """
    *exact, last = chain.sides
    if not exact:
        return chain.sides, ""
    if any(_ends_one_statement(side) or _ends_in_a_sibling(side, chain.label) for side in exact):
        raise InputError("This gives several values, where one is needed.")
    gaps = [_gap(a, b, scope, budget) for a, b in pairwise(chain.sides)]
    is_rounded = bool(gaps[-1] and _is_within(gaps[-1], _precision(last, chain.is_rough)))
    if any(gaps[:-1]) or (gaps[-1] and not is_rounded):
        raise sides_differ()
    if is_rounded and (unit := amount_of(last).unit) and not amount_of(exact[-1]).unit:
        exact[-1] = f"({exact[-1]}) ⁅{unit}⁆"
    is_estimate = chain.is_rough and gaps[-1] is None and _DECIMAL.fullmatch(amount_of(last).number)
    return (exact, last) if is_rounded or is_estimate else (chain.sides, "")


def rounds_to(exact: str, rough: str, scope: Scope, budget: Budget) -> bool:
    precision = _precision(rough, is_said_to_round=False)
    gap = _gap(exact, rough, scope, budget) if precision else None
    return bool(gap and 2 * gap * precision <= 1)


def _is_within(gap: Fraction, precision: int) -> bool:
    """Rounded, or with two figures or more, cut short."""
    return bool(precision) and (
        2 * gap * precision <= 1 or (precision >= 10 and gap * precision < 1)
    )


def _precision(text: str, is_said_to_round: bool) -> int:
    """How many of its last place a numeral is: 618 for 0.618. 0 for what is exact."""
    found = _DECIMAL.fullmatch(amount_of(text).number)
    digits = re.sub(r"\D", "", found[1]) if found else ""
    has_decimals = bool(found and re.search(r"\.|,(?!\}?[0-9]{3}\b)", found[1]))
    shown = int((digits if has_decimals else digits.rstrip("0")) or 0)
    return shown if shown and (is_said_to_round or (has_decimals and shown >= 10)) else 0


def sides_differ() -> InputError:
    return InputError("The two sides of the equals sign differ. Give the value alone.")


def _ends_one_statement(side: str) -> bool:
    """And begins another, as `2, y` does in `x = 2, y = 3`. Only a formula stands between signs."""
    if lists.cut(side, f"{lists.OR}|{lists.AND}|,(?![0-9])|[;:<>≤≥≠→↔⇒]|\\. ")[1:]:
        return True
    if re.search(r"\\(?:implies|iff|therefore|[A-Za-z]*arrow)", side):
        return True
    amount = amount_of(side)
    is_unpunctuated = re.fullmatch(r"[-+0-9.,/ ]+ [^\W\deiπ](?:_\S+)?", side) and not amount.unit
    return bool(words_in(amount.number) or is_unpunctuated)


def _ends_in_a_sibling(side: str, label: str) -> bool:
    """As `1 - x y_2` does, in `y_1 = 1 - x y_2 = 4x`."""
    stem = label_key(label).partition("_")[0]
    is_sibling = label_key(side.rpartition(" ")[2]).startswith(f"{stem}_")
    return " " in side and "_" in label and is_sibling


def _gap(a: str, b: str, scope: Scope, budget: Budget) -> Fraction | None:
    """As a share of the second, or None unless both are numbers. A unit may be left out."""
    first, second = amount_of(a), amount_of(b)
    scope = Scope(language=scope.language, takes_decimal_comma=scope.takes_decimal_comma)
    try:
        is_alike = first.unit and second.unit
        if is_alike and not unit_of(first.unit).converts_to(unit_of(second.unit)):
            return Fraction(1)
        value = converted(first.number, first.unit if is_alike else "", second.unit, scope, budget)
        ways = {second.number, second.number.rstrip("%°")}
        others = [converted(way, "", "", scope, budget) for way in ways]
    except InputError:
        with suppress(InputError):  # complex numbers
            one, other = (number_fingerprint(formula_of(it, scope), budget) for it in (a, b))
            return Fraction(one != other)
        return None
    gap = min(abs(value - it) / (abs(it) or 1) for it in others)
    return gap if gap * 10**28 > 1 else Fraction(0)
