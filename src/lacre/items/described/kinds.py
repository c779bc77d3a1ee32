"""The kind of a written answer, as a cell names it in English or Spanish."""

import re

from lacre.answers.forms import Kind
from lacre.errors import InputError
from lacre.items.described.headings import plain
from lacre.items.described.parts import SIMPLE_KINDS

_VECTOR = "vector vectors vectores"
_INEQUALITY = "inequality inequalities inecuacion inecuaciones desigualdad desigualdades"
_KINDS = {
    "number numbers numero numeros": Kind.NUMBER,
    "expression expressions expresion expresiones": Kind.EXPRESSION,
    "quantity quantities cantidad cantidades": Kind.QUANTITY,
    "text texts texto textos": Kind.TEXT,
    "tuple tuples tupla tuplas": Kind.TUPLE,
    "set conjunto": Kind.SET,
    "interval intervals intervalo intervalos": Kind.INTERVAL,
    f"equation equations ecuacion ecuaciones {_INEQUALITY}": Kind.EQUATION,
    f"matrix matrices matriz {_VECTOR}": Kind.MATRIX,
    "ratio ratios razon razones proporcion proporciones": Kind.RATIO,
}
_BY_WORD = {word: kind for words, kind in _KINDS.items() for word in words.split()}
_LINKS = ("of", "de", "and", "y")


def kinds_named(cell: str) -> list[Kind]:
    """Those of "set of texts", in order. Empty if a word is no kind."""
    return [_BY_WORD[word] for word in _words(cell)]


def names_a_vector(cell: str) -> bool:
    return " ".join(_words(cell)) in _VECTOR.split()


def names_an_inequality(cell: str) -> bool:
    return " ".join(_words(cell)) in _INEQUALITY.split()


def whole_and_parts(cell: str) -> tuple[Kind, list[Kind], bool]:
    """The last says that the parts are a tuple's, all alike, and have yet to be counted."""
    if not (named := kinds_named(cell)):
        raise InputError(
            "The kind is one of: number, expression, quantity, text, interval, equation, matrix, "
            "vector, ratio, tuple or set."
        )
    kind, *inner = named
    of_tuples = kind == Kind.SET and inner[:1] == [Kind.TUPLE]
    inner = inner[of_tuples:]
    if not set(inner) <= set(SIMPLE_KINDS) or (inner and kind in SIMPLE_KINDS):
        raise InputError(
            "Only a tuple or a set has parts. Write its kind like “set of texts”, “tuple of "
            "number, text” or “set of tuples of number, text”."
        )
    inner = inner or [kind if kind in SIMPLE_KINDS else Kind.NUMBER]
    return kind, inner, (kind == Kind.TUPLE or of_tuples) and not inner[1:]


def _words(cell: str) -> list[str]:
    for text in (re.sub("[()]", " ", cell), cell):  # What is in brackets may be a remark.
        words = [it for it in plain(text).split() if it not in _LINKS]
        if all(word in _BY_WORD for word in words):
            return words
    return []
