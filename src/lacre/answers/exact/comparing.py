"""Two answers compared without an item, so their kind is told from how they are written."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from lacre.answers.exact import lists, vocabulary
from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.notation import unified
from lacre.answers.exact.quantities import split_quantity
from lacre.answers.exact.understanding import understand
from lacre.answers.exact.units import read_unit
from lacre.answers.forms import MAX_FIGURES, MAX_PARTS, MAX_VARIABLES, Form, Kind, Variable
from lacre.errors import InputError
from lacre.terms import Language

_MAX_NESTING = 4
_KNOWN = [*vocabulary.FUNCTIONS, "pi", "Pi", "PI", "frac", "overline", "infinity", "inf", "oo"]
_BRACKETED = [n for n in _KNOWN if vocabulary.FUNCTIONS.get(n) in vocabulary.NEED_BRACKETS]


def _any_of(names: Iterable[str]) -> str:
    return "(?:{})".format("|".join(sorted(names, key=len, reverse=True)))


_NAMES = re.compile(
    rf"{_any_of(_BRACKETED)}(?= ?[(\[{{])|{_any_of(set(_KNOWN) - set(_BRACKETED))}|\\[a-zA-Z]+"
    r"|(?<=[0-9])[eE][+-]?[0-9]"
    rf"|(?P<variable>(?:{_any_of(vocabulary.GREEK)}|[^\W\d_])(?:_?[0-9]+|_[^\W\d_]+)?)"
)
_COMMA_IN_NUMERAL = re.compile(r"\d+(?:(?:\.\d{3})*,\d+|(?:,\d{3})+(?:\.\d+)?)")
_SHORT_WORDS = ("no", "si", "on", "in", "is", "it", "of", "to", "up", "el", "la", "un", "yo")


def same_answer(a: str, b: str) -> bool:
    """Whether two exact answers, in plain text or LaTeX, seal alike.

    >>> same_answer("(x+1)^2", "x^2+2x+1"), same_answer("pi", "3.14159")
    (True, False)

    Letters are real variables, but for e and i. Raises InputError for an answer that is ambiguous
    ("1,500"), undefined, too large or not understood.
    """
    if _is_words(unified(a)) == _is_words(unified(b)):
        return _seal_alike(a, b)
    _check_each(a, b)
    with suppress(InputError):  # a word may still be a product, as "mass" is beside "m*a*s^2"
        return _seal_alike(a, b)
    return False


def read_alone(text: str, budget: Budget) -> tuple[Form, bytes]:
    """The form that its own writing suggests, and its canonical bytes in that form."""
    form = _form_of([unified(text)]) or Form(kind=Kind.NUMBER)
    return form, understand(text, form, None, budget).canonical


def _seal_alike(a: str, b: str) -> bool:
    if form := _form_of([unified(a), unified(b)]):
        return understand(a, form).canonical == understand(b, form).canonical
    _check_each(a, b)
    return False


def _check_each(*texts: str) -> None:
    """They are unlike in kind, but each must still be an answer."""
    for text in texts:
        read_alone(text, Budget())


def _form_of(texts: list[str], depth: int = 0) -> Form | None:
    """One form that reads them all, or None if they differ in shape."""
    if depth > _MAX_NESTING:
        raise InputError("This is nested too deeply.")
    if texts and all(map(_is_words, texts)):
        return Form(kind=Kind.TEXT)
    kinds = {_list_kind(text) for text in texts}
    if Kind.SET in kinds and (None not in kinds and not any(map(_is_bracketed_tuple, texts))):
        members = [
            member
            for text in texts
            for member in lists.set_members(text, of_tuples=True, of_words=False)
        ]
        member = _form_of(members, depth + 1)
        return member and Form(kind=Kind.SET, parts=(member,))
    if kinds == {Kind.TUPLE}:
        return _tuple_form(texts, depth)
    if kinds - {None}:
        return None
    texts = [lists.without_label(text) for text in texts]
    return _quantity_form(texts) or _formula_form(texts)


def _list_kind(text: str) -> Kind | None:
    opener = lists.brackets_around(text)
    if opener == "{" or text == "∅" or "±" in text:
        return Kind.SET
    if opener:
        return Kind.TUPLE if lists.separated(text[1:-1])[1:] else None
    without_numerals = re.sub(
        "[0-9]+(?:[.,][0-9]+)*",
        lambda run: "0" if _COMMA_IN_NUMERAL.fullmatch(run[0]) else run[0],
        text,
    )
    return Kind.TUPLE if lists.separated(without_numerals)[1:] else None


def _is_bracketed_tuple(text: str) -> bool:
    return lists.brackets_around(text) in ("(", "[")


def _tuple_form(texts: list[str], depth: int) -> Form | None:
    rows = [lists.separated(text[1:-1] if _is_bracketed_tuple(text) else text) for text in texts]
    if len({len(row) for row in rows}) > 1:
        return None
    if len(rows[0]) > MAX_PARTS:
        raise InputError("This is too long for an answer.")
    parts = [_form_of(list(column), depth + 1) for column in zip(*rows, strict=True)]
    found = tuple(part for part in parts if part)
    return Form(kind=Kind.TUPLE, parts=found) if len(found) == len(parts) > 1 else None


def _quantity_form(texts: list[str]) -> Form | None:
    """Only if all are a number, a space and units that convert. `2m` is twice m."""
    written = [split_quantity(text) for text in texts]
    spaced = [text.endswith(f" {unit}") for text, (_, unit) in zip(texts, written, strict=True)]
    if not texts or not all(spaced):
        return None
    try:
        for number, _ in written:
            parse(number)
        units = [read_unit(unit) for _, unit in written]
        form = Form(kind=Kind.QUANTITY, unit=min(unit for _, unit in written), figures=MAX_FIGURES)
    except ValueError:
        return None
    return form if all(a.converts_to(b) for a, b in pairwise(units)) else None


def _formula_form(texts: list[str]) -> Form:
    written = {found["variable"] for text in texts for found in _NAMES.finditer(text)}
    names = {name for name in written - {None, "e", "i"} if not name.startswith("π")}
    keys = sorted({vocabulary.variable_key(name) for name in names})
    if len(keys) > MAX_VARIABLES or any(len(key) > 24 for key in keys):
        raise InputError("This is too long for an answer.")
    variables = tuple(Variable(name=key) for key in keys)
    return Form(kind=Kind.EXPRESSION if keys else Kind.NUMBER, variables=variables)


def _is_words(text: str) -> bool:
    """As a product, "listen" would equal "silent". `xy`, `mgh` and `abc` are products."""
    if re.search(r"[+*/^=\\(){}\[\]|_]", text) or (text[:1].isdigit() and _quantity_form([text])):
        return False
    return has_words(text)


def has_words(text: str) -> bool:
    return any(map(_is_word, re.findall(r"[^\W\d_]+", text)))


def _is_word(run: str) -> bool:
    if run in _KNOWN or run in vocabulary.GREEK or re.fullmatch("(?:sin|cos|tan|ln|pi)[a-z]?", run):
        return False
    letters = [letter for letter in run.lower() if letter not in vocabulary.GREEK_NAMES]
    if run.lower() in _SHORT_WORDS or not "".join(letters).isascii():
        return True
    in_a_row = all(ord(b) - ord(a) == 1 for a, b in pairwise(sorted(letters)))
    return len(letters) > 2 and not in_a_row and any(letter in "aeiouy" for letter in letters)


def answers_key(answer: str, key: str, language: Language | None = None) -> bool | None:
    """Whether it is the open key's value. None if either cannot be read."""
    try:
        return same_answer(answer, key)
    except InputError:
        return None


def form_of_key(key: str, language: Language | None = None) -> Form:
    """The form that an open key's writing suggests. InputError if it cannot be read."""
    return read_alone(key, Budget())[0]
