"""A formula written out again, so that its author sees how it was read.

The plain form reads back as the same value.
"""

import re
import unicodedata
from decimal import Decimal
from functools import reduce

from lacre.answers.exact.commands import ACCENTS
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
from lacre.answers.exact.vocabulary import GREEK_NAMES

_LATEX_CALLS = {
    "sqrt": r"\sqrt{{{0}}}",
    "root": r"\sqrt[{1}]{{{0}}}",
    "abs": r"\left|{0}\right|",
    "floor": r"\left\lfloor {0}\right\rfloor",
    "ceil": r"\left\lceil {0}\right\rceil",
    "binomial": r"\binom{{{0}}}{{{1}}}",
    "log": r"\log_{{{1}}}\left({0}\right)",
    "mod": r"\left(\left({0}\right) \bmod \left({1}\right)\right)",
    "gamma": r"\Gamma\left({0}\right)",
    "zeta": r"\zeta\left({0}\right)",
}
_ACCENTED = {mark: command for command, mark in ACCENTS.items()}
_FACTORIALS = {"factorial": "!", "factorial2": "!!"}


def as_plain(node: Node) -> str:
    match node:
        case Constant("euler"):
            return "EulerGamma"
        case Numeral(digits=text) | Constant(name=text) | Symbol(name=text):
            return text
        case Sum(terms):
            return _signed([(minus, _plain_part(term, Sum)) for minus, term in terms])
        case Product(factors):
            return "".join(
                ("/" if divides else "*" if place else "") + _plain_part(factor, Sum, Product)
                for place, (divides, factor) in enumerate(factors)
            )
        case Power(base, exponent):
            return f"{_plain_part(base)}^{_plain_part(exponent)}"
        case Call("mod", (value, modulus)):
            return f"(({as_plain(value)}) mod ({as_plain(modulus)}))"
        case Applied(name, arguments):
            return f"{name}[{', '.join(map(as_plain, arguments))}]"
        case Grid(rows):
            return "[{}]".format(", ".join(f"[{', '.join(map(as_plain, row))}]" for row in rows))
        case Call("log", (argument, base)):
            return f"log_({as_plain(base)})({as_plain(argument)})"
        case Call(function, (argument,)) if function in _FACTORIALS:
            return _plain_part(argument) + _FACTORIALS[function]
        case Call(function, arguments):
            name = "Gamma" if function == "gamma" else function
            return f"{name}({', '.join(map(as_plain, arguments))})"


def as_latex(node: Node) -> str:
    match node:
        case Numeral(digits=text):
            return text
        case Constant(name):
            return {"pi": r"\pi", "euler": r"\gamma"}.get(name, rf"\mathrm{{{name}}}")
        case Symbol(name):
            return _latex_symbol(name)
        case Sum(terms):
            return _signed([(minus, _latex_part(term, Sum)) for minus, term in terms])
        case Product(factors):
            above = _latex_row([factor for divides, factor in factors if not divides])
            below = [factor for divides, factor in factors if divides]
            return rf"\frac{{{above}}}{{{_latex_row(below)}}}" if below else above
        case Power(base, exponent):
            return f"{_latex_part(base)}^{{{as_latex(exponent)}}}"
        case Call(function, (argument,)) if function in _FACTORIALS:
            return _latex_part(argument) + _FACTORIALS[function]
        case Applied(name, arguments):
            return rf"{name}\left({', '.join(map(as_latex, arguments))}\right)"
        case Grid(rows):
            body = r" \\ ".join(" & ".join(map(as_latex, row)) for row in rows)
            return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
        case Call(function, arguments):
            shown = [as_latex(argument) for argument in arguments]
            if function in _LATEX_CALLS:
                return _LATEX_CALLS[function].format(*shown)
            name = f"arc{function[1:]}" if function.startswith("a") else function
            return rf"\mathrm{{{name}}}\left({', '.join(shown)}\right)"


def quantity_as_written(value: Decimal, unit: str, *, keeps_zeros: bool) -> tuple[str, str]:
    """In LaTeX, and plain."""
    if not keeps_zeros:
        value = Decimal(f"{value.normalize():f}") if value.adjusted() < 6 else value.normalize()
    plain = latex = f"{value:f}" if value else "0"
    if value and not -4 <= value.adjusted() < len(value.as_tuple().digits):
        mantissa, power = f"{value:e}".split("e")
        plain, latex = f"{mantissa}e{int(power)}", rf"{mantissa} \times 10^{{{int(power)}}}"
    upright = re.sub(r"\^\(?(-?[0-9]+)\)?", r"^{\1}", unit).replace("*", r"\cdot ")
    upright = upright.replace(" ", r"\,").replace("☉", r"\odot").replace("%", r"\%")
    return rf"{latex}\ \mathrm{{{upright}}}", f"{plain} {unit}"


def _signed(terms: list[tuple[bool, str]]) -> str:
    first, *rest = terms
    tail = "".join(f" {'-' if minus else '+'} {term}" for minus, term in rest)
    return f"{'-' if first[0] else ''}{first[1]}{tail}"


def _needs_brackets(node: Node, kinds: tuple[type, ...]) -> bool:
    """If it is one of `kinds`. With none given, unless it can be a base or an exponent as it is."""
    is_factorial = isinstance(node, Call) and node.function in _FACTORIALS
    return isinstance(node, kinds or (Sum, Product, Power)) or (is_factorial and not kinds)


def _plain_part(node: Node, *bracketed: type) -> str:
    return f"({as_plain(node)})" if _needs_brackets(node, bracketed) else as_plain(node)


def _latex_part(node: Node, *bracketed: type) -> str:
    latex = as_latex(node)
    return rf"\left({latex}\right)" if _needs_brackets(node, bracketed) else latex


def _latex_row(factors: list[Node]) -> str:
    if len(factors) == 1:
        return as_latex(factors[0])
    first, *rest = (_latex_part(factor, Sum) for factor in factors)
    needs_dot = (*"0123456789", r"\frac")
    return first + "".join((r" \cdot " if f.startswith(needs_dot) else r"\,") + f for f in rest)


def _latex_symbol(name: str) -> str:
    stem = name.rstrip("'")
    base, _, subscript = stem.partition("_")
    if base.startswith("Δ") and base[1:]:
        return rf"\Delta {_latex_symbol(name[1:])}"
    letter, *marks = list(unicodedata.normalize("NFD", base or " "))
    if marks and all(mark in _ACCENTED for mark in marks):
        base = reduce(lambda it, mark: rf"\{_ACCENTED[mark]}{{{it}}}", marks, _latex_symbol(letter))
    elif base in GREEK_NAMES:
        base = f"\\{GREEK_NAMES[base]}"
    elif len(base) > 1:
        base = rf"\mathit{{{base}}}"
    subscript = {"☉": r"\odot", "⊕": r"\oplus"}.get(subscript, subscript)
    return (f"{base}_{{{subscript}}}" if subscript else base) + name[len(stem) :]
