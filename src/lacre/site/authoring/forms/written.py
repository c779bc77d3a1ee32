"""What an item without options asks for, as its author describes it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import ValidationError

from lacre.answers.exact.understanding import check_form
from lacre.answers.forms import MAX_FIGURES, MAX_PARTS, MAX_VARIABLES, Form, Kind, Variable
from lacre.errors import InputError

SIMPLE_KINDS = (Kind.NUMBER, Kind.EXPRESSION, Kind.QUANTITY, Kind.TEXT)


class Part(NamedTuple):
    """As typed. Whatever its kind has no use for is ignored."""

    kind: str = Kind.NUMBER
    variables: str = ""
    positive: str = ""
    unit: str = ""
    figures: str = ""


def form_of(kind: str, parts: Sequence[Part]) -> Form:
    """A set with several parts is a set of tuples."""
    if kind not in list(Kind) or not parts:
        raise InputError("Choose the kind of answer.")
    if kind in SIMPLE_KINDS:
        return _simple(parts[0]._replace(kind=kind))
    if len(parts) > MAX_PARTS or (kind == Kind.TUPLE and len(parts) < 2):
        raise InputError("A tuple has from 2 to {most} parts.", most=MAX_PARTS)
    forms = tuple(map(_simple, parts))
    whole = Form(kind=Kind.TUPLE, parts=forms) if forms[1:] else forms[0]
    return Form(kind=Kind.SET, parts=(whole,)) if kind == Kind.SET else whole


def parts_of(form: Form) -> list[Part]:
    if form.parts:
        return [part for inner in form.parts for part in parts_of(inner)]
    real, positive = (
        ", ".join(variable.name for variable in form.variables if variable.positive == sign)
        for sign in (False, True)
    )
    return [Part(form.kind, real, positive, form.unit, str(form.figures or ""))]


def _simple(part: Part) -> Form:
    if part.kind == Kind.EXPRESSION:
        form = _expression(part)
    elif part.kind == Kind.QUANTITY:
        form = _quantity(part)
    elif part.kind in SIMPLE_KINDS:
        form = Form(kind=Kind(part.kind))
    else:
        raise InputError("Choose the kind of answer.")
    check_form(form)
    return form


def _expression(part: Part) -> Form:
    real, positive = (re.findall(r"[^\s,;]+", names) for names in (part.variables, part.positive))
    try:
        variables = tuple(
            Variable(name=name, positive=name in positive)
            for name in dict.fromkeys([*real, *positive])
        )
        return Form(kind=Kind.EXPRESSION, variables=variables)
    except ValidationError:
        raise InputError(
            "Name from 1 to {most} variables, separated by commas.", most=MAX_VARIABLES
        ) from None


def _quantity(part: Part) -> Form:
    try:
        return Form(kind=Kind.QUANTITY, unit=part.unit.strip(), figures=int(part.figures))
    except ValueError:
        raise InputError(
            "Give the quantity's unit, and from 1 to {most} significant figures.", most=MAX_FIGURES
        ) from None
