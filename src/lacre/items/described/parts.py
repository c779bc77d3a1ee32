"""What an item without options asks for, as its author describes it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import ValidationError

from lacre.answers.exact.names import variable_key
from lacre.answers.exact.understanding import check_form
from lacre.answers.forms import (
    MAX_FIGURES,
    MAX_PARTS,
    MAX_PERCENT,
    MAX_SIDE,
    MAX_VARIABLES,
    NEED_VARIABLES,
    TAKE_VARIABLES,
    Domain,
    Form,
    Kind,
    Variable,
)
from lacre.errors import InputError

SIMPLE_KINDS = tuple(kind for kind in Kind if kind not in (Kind.TUPLE, Kind.SET))
"""Those without parts."""

_RELATION = re.compile(r"[<>]=?|[≤≥⩽⩾]|\\[lg](?:t|eq?(?:slant)?)(?![A-Za-z])")
_BETWEEN_RANGES = re.compile(r";|(?:(?<!\d),|,(?!\d))(?![^()]*\))")  # not 0,5 or max(a, b)
_SHAPE = re.compile(r"([0-9]{1,9})(?:\s*(?:[x×*,]|by|por)\s*([0-9]{1,9}))?", re.IGNORECASE)
_LIKE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}%?")


class Part(NamedTuple):
    """As typed. Whatever its kind has no use for is ignored.

    `variables`, `positive` and `integers` list names, and a name may be in several.
    """

    kind: str = Kind.NUMBER
    variables: str = ""
    positive: str = ""
    unit: str = ""
    figures: str = ""
    integers: str = ""
    bounds: str = ""  # 0 < v < c; n >= 1
    tolerance: str = ""  # 2%, or 0.05
    label: str = ""  # of a tuple's part, or an interval's unknown
    shape: str = ""  # 2x3, or 3 for a vector


def form_of(kind: str, parts: Sequence[Part]) -> Form:
    """A set with several parts is a set of tuples."""
    if kind not in list(Kind) or not parts:
        raise InputError("Choose the kind of answer.")
    if kind in SIMPLE_KINDS:
        form = _simple(parts[0]._replace(kind=kind), is_in_tuple=False)
    else:
        form = _listed(Kind(kind), parts)
    check_form(form)
    return form


def parts_of(form: Form) -> list[Part]:
    """`form_of` makes the same form of them, but gives a domain to a variable that had none."""
    if form.parts:
        return [part for inner in form.parts for part in parts_of(inner)]
    names = [variable.name for variable in form.variables]
    positive = [it.name for it in form.variables if it.positive]
    integers = [it.name for it in form.variables if it.domain == Domain.INTEGER]
    real = [name for name in names if name not in positive + integers]
    keeps_order = list(dict.fromkeys(real + positive + integers)) == names
    part = Part(
        kind=form.kind,
        variables=", ".join(real if keeps_order else names),
        positive=", ".join(positive),
        unit=form.unit,
        figures=str(form.figures or ""),
        integers=", ".join(integers),
        bounds="; ".join(it.bounds for it in form.variables if it.bounds),
        tolerance=form.tolerance,
        label=form.label,
        shape=f"{form.rows}×{form.columns}" if form.rows else "",
    )
    return [part]


def _listed(kind: Kind, parts: Sequence[Part]) -> Form:
    if len(parts) > MAX_PARTS or (kind == Kind.TUPLE and len(parts) < 2):
        raise InputError("A tuple has from 2 to {most} parts.", most=MAX_PARTS)
    forms = tuple(_simple(part, is_in_tuple=len(parts) > 1) for part in parts)
    if any(form.tolerance for form in forms):
        raise InputError(
            "A part of a tuple or a set has no tolerance. Make it a quantity with significant "
            "figures, or ask for it in an item of its own."
        )
    try:
        whole = Form(kind=Kind.TUPLE, parts=forms) if forms[1:] else forms[0]
    except ValidationError:
        raise InputError("Give each part a label of its own, or leave them all without.") from None
    return Form(kind=Kind.SET, parts=(whole,)) if kind == Kind.SET else whole


def _simple(part: Part, *, is_in_tuple: bool) -> Form:
    if part.kind not in SIMPLE_KINDS:
        raise InputError("Choose the kind of answer.")
    kind = Kind(part.kind)
    tolerance = _tolerance(part.tolerance) if kind in (Kind.NUMBER, Kind.QUANTITY) else ""
    if kind == Kind.QUANTITY:
        form = _quantity(part, tolerance)
    else:
        variables = _variables(part) if kind in TAKE_VARIABLES else ()
        form = Form(kind=kind, variables=variables, tolerance=tolerance)
    if kind == Kind.MATRIX and part.shape.strip():
        form = _shaped(form, part.shape)
    try:
        label = part.label.strip() if is_in_tuple or kind == Kind.INTERVAL else ""
        return Form.model_validate(dict(form, label=label))
    except ValidationError:
        raise InputError("A label is one short name, such as x or v_0.") from None


def _variables(part: Part) -> tuple[Variable, ...]:
    real, positive, integers = (
        re.findall(r"[^\s,;]+", names) for names in (part.variables, part.positive, part.integers)
    )
    names = list(dict.fromkeys([*real, *positive, *integers]))
    misnamed = InputError(
        "Name from 1 to {most} variables, separated by commas.", most=MAX_VARIABLES
    )
    if len(names) > MAX_VARIABLES or (part.kind in NEED_VARIABLES and not names):
        raise misnamed
    bounds = _bounds(part.bounds, names)
    try:
        return tuple(
            Variable(
                name=name,
                positive=name in positive,
                domain=Domain.INTEGER if name in integers else Domain.REAL,
                bounds=bounds.get(name, ""),
            )
            for name in names
        )
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("bounds",):
            raise InputError("A range is too long. Write it like 0 < v < c.") from None
        raise misnamed from None


def _bounds(text: str, names: Sequence[str]) -> dict[str, str]:
    """By variable: the one in the middle of three terms, or else the first that stands alone."""
    by_spelling = {_bare(name): name for name in names}
    bounds: dict[str, str] = {}
    for one in filter(None, map(str.strip, _BETWEEN_RANGES.split(text[:2000]))):
        terms = list(map(_bare, _RELATION.split(one)))
        places = {2: terms, 3: terms[1:2]}.get(len(terms), [])
        name = next((by_spelling[term] for term in places if term and term in by_spelling), None)
        if name is None:
            raise InputError(
                "“{range}” is not a range for one of the variables. List the variable, spell it "
                "the same way here, and write its range like 0 < v < c or n >= 1.",
                range=one[:100],
            )
        if bounds.setdefault(name, one) != one:
            raise InputError("{name} has two ranges. Join them in one, like 0 < v < c.", name=name)
    return bounds


def _bare(name: str) -> str:
    """One spelling for `theta` and `θ`. Empty for a term that is no name."""
    try:
        return variable_key(name)
    except InputError:
        return ""


def _tolerance(text: str) -> str:
    text = re.sub(r"^(?:±|\+/?-)(?=.)", "", "".join(text.split())).lower()
    if not _LIKE_THOUSANDS.fullmatch(text):
        text = re.sub(r"^\.", "0.", text.replace(",", "."))
    try:
        return Form(kind=Kind.NUMBER, tolerance=text).tolerance
    except ValidationError:
        raise InputError(
            "Write the tolerance as a number over 0 with no unit, like 0.05, or as a percentage "
            "up to {most}%, like 2%.",
            most=MAX_PERCENT,
        ) from None


def _quantity(part: Part, tolerance: str) -> Form:
    if tolerance and part.figures.strip():
        raise InputError("Give significant figures or a tolerance, not both.")
    if tolerance and not part.unit.strip():
        raise InputError("Give the quantity's unit.")
    try:
        figures = None if tolerance else int(part.figures)
        return Form(
            kind=Kind.QUANTITY, unit=part.unit.strip(), figures=figures, tolerance=tolerance
        )
    except ValueError:
        raise InputError(
            "Give the quantity's unit, and from 1 to {most} significant figures.", most=MAX_FIGURES
        ) from None


def _shaped(form: Form, shape: str) -> Form:
    found = _SHAPE.fullmatch(shape.strip())
    rows, columns = map(int, found.groups("1")) if found else (0, 0)
    try:
        return Form.model_validate(dict(form, rows=rows, columns=columns))
    except ValidationError:
        raise InputError(
            "Write the shape as rows by columns, like 2x3, or as a vector's length. Each is from 1 "
            "to {most}.",
            most=MAX_SIDE,
        ) from None
