"""The kinds that are made of formulas alone: a formula, an equation, a ratio."""

import re

from lacre.answers.exact import lists, matrices, tree
from lacre.answers.exact.fingerprints import Prints, Reading, Space, everywhere, joined
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.printing import as_latex, as_plain
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tree import Node
from lacre.errors import InputError

INFINITY = re.compile(r"([+-]?) ?⁅?(?:∞|oo|inf|infinity|infinito)⁆?", re.IGNORECASE)

_RELATIONS = {"=": "=", "≠": r"\ne", "<": "<", "≤": r"\le", ">": ">", "≥": r"\ge", "∝": r"\propto"}
_REVERSED = {">": "<", "≥": "≤"}


def read_formula(text: str, scope: Scope) -> Reading:
    if infinite := INFINITY.fullmatch(text):
        sign = infinite[1].strip("+")
        return Reading(rf"{sign}\infty", f"{sign}∞", lambda _: everywhere(f"{sign}inf"))
    node = formula_of(text, scope)
    return Reading(as_latex(node), as_plain(node), lambda space: space.prints(node))


def formula_of(text: str, scope: Scope) -> Node:
    """A determinant or a dot product is a formula too."""
    if not text:
        raise InputError("An answer, or a part of it, is empty.")
    node = parse(text, scope)
    return matrices.worked_out(node) if "⟬" in text else node


def read_equation(text: str, scope: Scope) -> Reading:
    """Up to a constant factor, which for an inequality is positive."""
    sides, signs = lists.cut_at(text, f"[{''.join(_RELATIONS)}]")
    if len(sides) != 2:
        raise InputError("An equation has two sides, with one sign between them.")
    left, right = (formula_of(side, scope) for side in sides)
    sign = _REVERSED.get(signs[0], signs[0])
    difference = tree.minus(right, left) if signs[0] in _REVERSED else tree.minus(left, right)
    formulas = [left, right] if sign == "∝" else [difference]

    def prints(space: Space) -> Prints:
        parts = [space.prints_up_to_factor(it, keeps_sign=sign in "<≤") for it in formulas]
        return joined(parts, lambda each: sign + ",".join(sorted(each)))

    latex = f"{as_latex(left)} {_RELATIONS[signs[0]]} {as_latex(right)}"
    return Reading(latex, f"{as_plain(left)} {signs[0]} {as_plain(right)}", prints)


def read_ratio(text: str, scope: Scope) -> Reading:
    """`3:4`, `3 to 4` or `3/4`, up to a common factor."""
    terms = [formula_of(term, scope) for term in lists.cut(text, ":| ⁅?to⁆? ")]
    match terms:
        case [tree.Product(((False, top), (True, bottom)))]:
            terms = [top, bottom]
        case [_]:
            raise InputError("A ratio has two terms or more, as in 3:4.")

    def prints(space: Space) -> Prints:
        first = next((term for term in terms if not space.is_zero(term)), terms[0])
        return joined([space.prints(tree.over(term, first)) for term in terms], ";".join)

    return Reading(" : ".join(map(as_latex, terms)), " : ".join(map(as_plain, terms)), prints)
