"""Numerals, as English and Spanish write them. What could be either is refused."""

import re
from decimal import Decimal
from fractions import Fraction

from lacre.answers.exact import tree
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tree import Node, Numeral, Power
from lacre.errors import InputError
from lacre.terms import Language

THOUSANDS = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?"
IN_A_BASE = re.compile(
    r"\((?P<enclosed>[0-9A-F]{1,400})\)_\{?(?P<small>[0-9]{1,2})\}?(?![0-9])"
    r"|(?P<digits>[0-9][0-9A-F]{0,400}(?:\.[0-9A-F]{1,400})?|[A-F][0-9A-F]{1,400}(?=_\{?16))"
    r"(?:_(?:\{(?P<braced>\(?[0-9]{1,2}\)?)\}|(?P<bare>[0-9]{1,2})(?![0-9]))"
    r"| (?:in |en )?base (?P<named>[0-9]{1,2})(?![0-9]))"
    r"|(?P<prefixed>0x[0-9A-Fa-f]{1,400}|0b[01]{1,400})(?![\w.])"
)

_SPACED = r"[1-9][0-9]{0,2}(?: [0-9]{3}(?![0-9]))+"
_TAIL = r"(?:(?P<mark>%s)?\\bar ?\{(?P<period>[0-9]+)\}|[eE](?P<power>[+-]?[0-9]+)|\.(?=[/*+)]))?"


def _pattern(mark: str, spaced: str = _SPACED) -> re.Pattern[str]:
    digits = rf"(?:{spaced}|[0-9]+|(?=\.[0-9]))(?:(?:{mark})[0-9]+)*"
    return re.compile(rf"(?P<digits>{digits}){_TAIL % mark}")


NUMERAL = _pattern(r"[.,]|\{,\}")
NUMERAL_IN_LIST = _pattern(r"\.|\{,\}")
"""Where a comma separates arguments."""
EXPONENT = _pattern(r"[.,]|\{,\}", "(?!)")
"""A space ends it: 2^3 100 is no power of 3,100."""


def read_numeral(found: re.Match[str], scope: Scope) -> Node:
    written = found["digits"].replace("{,}", ",")
    if found["period"]:
        return _repeating(written.replace(" ", "").replace(",", "."), found)
    # Braces say that the comma is within a numeral, and so does a zero before it.
    may_be_list = "{" not in found["digits"] and not written.startswith("0,")
    number = _number(_with_point(written, scope, may_be_list))
    if not found["power"]:
        return number
    size = _number(found["power"].lstrip("+-"))
    exponent = tree.negated(size) if "-" in found["power"] else size
    return tree.times(number, Power(tree.whole(10), exponent))


def digits_and_base(found: re.Match[str]) -> tuple[str, int]:
    if prefixed := found["prefixed"]:
        return prefixed[2:], 16 if prefixed[1] == "x" else 2
    base = found["small"] or found["braced"] or found["bare"] or found["named"]
    return found["enclosed"] or found["digits"], int(base.strip("()"))


def read_in_base(found: re.Match[str]) -> Node:
    digits, base = digits_and_base(found)
    whole, _, fraction = digits.partition(".")
    if not 2 <= base <= 36 or any(int(digit, 36) >= base for digit in whole + fraction):
        raise _not_a_numeral(found[0])
    value = tree.whole(int(whole + fraction, base))
    return tree.over(value, tree.whole(base ** len(fraction))) if fraction else value


def _number(digits: str) -> Numeral:
    # Decimal, because int() refuses more than 4,300 digits.
    return Numeral(Fraction(Decimal(digits)), "0" * digits.startswith(".") + digits)


def _with_point(written: str, scope: Scope, may_be_list: bool) -> str:
    # Spanish groups thousands with a point in some countries, and with a comma in others.
    marks = "[.,]" if scope.is_open else "[.]"
    if scope.language == Language.SPANISH and re.fullmatch(
        rf"[1-9]\d{{0,2}}{marks}\d{{3}}", written
    ):
        scope.noticed.is_doubtful = True
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", written):
        if scope.language:
            return written.replace(",", "" if scope.language == Language.ENGLISH else ".")
        raise InputError(
            "“{written}” is ambiguous. Write {whole} or {decimal}.",
            written=written,
            whole=written.replace(",", ""),
            decimal=written.replace(",", ".").rstrip("0").rstrip("."),
        )
    digits = written.replace(" ", "")
    if len(re.findall("[.,]", digits)) <= 1:
        if "," in digits and may_be_list and not scope.takes_decimal_comma:
            raise InputError("A comma separates two numbers here. Mark decimals with a point.")
        return digits.replace(",", ".")
    for group, mark in (",.", ".,"):
        if re.fullmatch(rf"[1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+([{mark}][0-9]+)?", digits):
            return digits.replace(group, "").replace(mark, ".")
    raise _not_a_numeral(written)


def _repeating(digits: str, found: re.Match[str]) -> Node:
    """0.1\\overline{6} is (16 - 1)/90."""
    digits += "." if found["mark"] else ""
    if digits.count(".") != 1:
        raise _not_a_numeral(found[0])
    units, decimals = digits.split(".")
    once, before = _number(units + decimals + found["period"]), _number(f"0{units}{decimals}")
    top = str(Decimal(int(once.value - before.value)))
    return tree.over(_number(top), _number("9" * len(found["period"]) + "0" * len(decimals)))


def _not_a_numeral(written: str) -> InputError:
    return InputError("“{written}” is not a number.", written=written[:40])
