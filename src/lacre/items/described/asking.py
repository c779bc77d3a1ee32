"""What a row asks for: the form that its columns describe, with what its answer adds.

A form is shown to entrants. So an answer lends it only a tuple's or a vector's length and the names
of a tuple's parts, and never its variables, a matrix's shape or a set's size.
"""

import re
from collections.abc import Mapping

from lacre.answers.exact.comparing import form_of_key
from lacre.answers.forms import MAX_PARTS, MAX_SIDE, TAKE_VARIABLES, Form, Kind
from lacre.answers.kinds import Written, forms_of
from lacre.errors import InputError
from lacre.items.described.kinds import (
    names_a_vector,
    names_an_inequality,
    whole_and_parts,
)
from lacre.items.described.parts import SIMPLE_KINDS, Part, form_of

# What a spreadsheet makes of 1/2. Read as arithmetic, it would seal a wrong number.
DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[/.-]\d\d?[/.-](?:\d\d){1,2}|\d\d?-[A-Za-z]{3}")
_MEASURED = (Kind.NUMBER, Kind.QUANTITY)
# Each column that describes a part: the kinds that use it, and what divides it among the parts.
_DESCRIBING = {
    "variables": (TAKE_VARIABLES, r"\|"),
    "positive": (TAKE_VARIABLES, r"\|"),
    "integers": (TAKE_VARIABLES, r"\|"),
    "bounds": (TAKE_VARIABLES, r"\|"),
    "unit": ((Kind.QUANTITY,), "[|;,]"),
    "figures": ((Kind.QUANTITY,), "[|;,]"),
    "tolerance": (_MEASURED, r"\|"),
    "label": (SIMPLE_KINDS, "[|;,]"),
    "shape": ((Kind.MATRIX,), "[|;]"),
}


def form_asked(cells: Mapping[str, str], answer: Written) -> tuple[Form, list[str]]:
    """`cells` are by `Headings.asking`. With the form come the labels taken from the answer."""
    kind, inner, is_uncounted = whole_and_parts(cells["kind"])
    if cells.get("tolerance") and not set(inner) & set(_MEASURED):
        raise InputError("Only a number or a quantity has a tolerance. Empty that cell.")
    if names_an_inequality(cells["kind"]):
        kind, inner = Kind.INTERVAL, [Kind.INTERVAL]
    lent = _labels(answer, kind) if is_uncounted or inner[1:] else []
    if is_uncounted:
        inner *= len(lent) or _count(answer, kind)
    is_named = kind == Kind.INTERVAL or kind not in SIMPLE_KINDS
    label = (cells.get("label") or cells.get("unknown", "")) if is_named else ""
    parts = _parts(inner, {**cells, "label": label})

    if label or len(lent) != len(parts) or Kind.EQUATION in inner:  # y = 2x has no label
        lent = []
    elif lent:
        parts = [part._replace(label=it) for part, it in zip(parts, lent, strict=True)]
    if kind == Kind.INTERVAL and not label:
        return _inequality(parts[0], answer, names_an_inequality(cells["kind"])), []
    if names_a_vector(cells["kind"]) and not parts[0].shape:
        return _vector(parts[0], answer), []
    return form_of(kind, list(map(_without_its_unknown, parts))), lent


def _labels(answer: Written, kind: Kind) -> list[str]:
    """Of a tuple's parts, or a member's."""
    try:
        form = form_of_key(answer.text)
    except InputError:
        return []
    # Members without braces round them look like a tuple's parts.
    if kind == Kind.SET and (form.kind == kind or any(it.parts for it in form.parts)):
        form = form.parts[0]
    return [part.label for part in form.parts if part.label]


def _count(answer: Written, kind: Kind) -> int:
    """As texts, any parts can be read. Closed up, "salt and pepper, oil" has no third."""
    closed = Written(text=re.sub("([,;]) ", r"\1", answer.text))
    counts = range(MAX_PARTS, 2, -1)
    return next((n for n in counts if _reads(form_of(kind, [Part(Kind.TEXT)] * n), closed)), 2)


def _inequality(part: Part, answer: Written, may_be_a_region: bool) -> Form:
    """The variables of `x > a` may be those of its ends alone, or have its unknown among them."""
    form = form_of(Kind.INTERVAL, [part])
    if not form.variables or _reads(form, answer):
        return form
    if form.variables[1:] and may_be_a_region:
        return form_of(Kind.EQUATION, [part])
    each = (_without_its_unknown(part._replace(label=it.name)) for it in form.variables)
    fitting = [it for it in (form_of(Kind.INTERVAL, [one]) for one in each) if _reads(it, answer)]
    if fitting[1:]:
        raise InputError("Say which variable the interval is of, in a column “unknown”.")
    return fitting[0] if fitting else form


def _vector(part: Part, answer: Written) -> Form:
    shapes = (it for n in range(2, MAX_SIDE + 1) for it in (f"{n}x1", f"1x{n}"))
    forms = (form_of(Kind.MATRIX, [part._replace(shape=shape)]) for shape in shapes)
    return next((form for form in forms if _reads(form, answer)), form_of(Kind.MATRIX, [part]))


def _reads(form: Form, answer: Written) -> bool:
    try:
        forms_of(answer, form)
    except InputError:
        return False
    return True


def _parts(kinds: list[Kind], cells: Mapping[str, str]) -> list[Part]:
    """A describing cell holds one entry for all the parts that use it, or one for each."""
    described: list[dict[str, str]] = [{"kind": kind} for kind in kinds]
    for name, (users, divider) in _DESCRIBING.items():
        needing = [part for part in described if part["kind"] in users]
        entries = re.split(divider, cells.get(name, ""))
        if len(entries) == 1:
            entries *= len(needing)
        elif len(entries) == len(described):
            needing = described
        elif needing and len(entries) != len(needing):
            raise InputError(
                "Fill each column that describes the answer once for all its parts, or once for "
                "each part with | between them."
            )
        for part, entry in zip(needing, entries, strict=False):
            part[name] = entry.strip()
    return [Part(**part) for part in described]


def _without_its_unknown(part: Part) -> Part:
    """An author who lists the x of `x > a` among its variables does not mean an end to use it."""
    if part.kind != Kind.INTERVAL:
        return part
    names = re.findall(r"[^\s,;]+", part.variables)
    return part._replace(variables=", ".join(name for name in names if name != part.label))
