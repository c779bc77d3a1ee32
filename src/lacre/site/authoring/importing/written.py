"""A row that asks for a written answer, and has no options."""

import re
import unicodedata
from collections.abc import Mapping

from lacre.answers.exact import lists
from lacre.answers.exact.chains import without_label
from lacre.answers.exact.notation import unified
from lacre.answers.forms import Form, Kind
from lacre.answers.kinds import canonical, written
from lacre.errors import InputError
from lacre.pages.translation import _
from lacre.site.authoring.forms.written import SIMPLE_KINDS, Part, form_of
from lacre.site.authoring.importing.headings import plain

_KINDS = {
    "number numbers numero numeros": Kind.NUMBER,
    "expression expressions expresion expresiones": Kind.EXPRESSION,
    "quantity quantities cantidad cantidades": Kind.QUANTITY,
    "text texts texto textos": Kind.TEXT,
    "tuple tuples tupla tuplas": Kind.TUPLE,
    "set conjunto": Kind.SET,
}
_BY_WORD = {word: kind for words, kind in _KINDS.items() for word in words.split()}
_LINKS = ("of", "de", "and", "y")
# Each column that describes a part: the kind that needs it, and what divides it among the parts.
_DESCRIBING = {
    "variables": (Kind.EXPRESSION, r"\|"),
    "positive": (Kind.EXPRESSION, r"\|"),
    "unit": (Kind.QUANTITY, "[|;,]"),
    "figures": (Kind.QUANTITY, "[|;,]"),
}
_OF_THE_FORM = ("count", "variables", "wanted")
"""The values in the grammar's errors that come from the form. Any other may be the answer's."""
# What a spreadsheet makes of 1/2. Read as arithmetic, it would seal a wrong number.
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[/.-]\d\d?[/.-](?:\d\d){1,2}|\d\d?-[A-Za-z]{3}")
_POWER = re.compile("[0-9][⁰¹²³⁴-⁻ⁿ]")


def read_written_cells(cells: Mapping[str, str], answer: str) -> tuple[Form, str, bytes]:
    """The form, the text that is sealed and its canonical form. `cells` are by `Part`'s names."""
    given = written(answer)
    if given is None:
        raise InputError("The answer is missing.")
    kind, inner = _kinds(cells["kind"], answer)
    form = form_of(kind, _parts(inner, cells))
    if kind != Kind.TEXT and _DATE.fullmatch(answer):
        raise InputError("The answer has turned into a date. Format its column as text.")
    if set(inner) == {Kind.TEXT} and _POWER.search(answer):
        raise InputError(
            "In a text, a raised figure counts as an ordinary one: 10² would be sealed as 102. "
            "Make its kind a number or an expression, or write the power with ^."
        )
    if kind == Kind.NUMBER and "$" not in answer:  # The grammar passes over only that currency.
        given = written(without_currency(answer)) or given
    try:
        return form, given.text, canonical(given, form)
    except InputError as error:
        raise _unreadable(error) from None


def kinds_named(cell: str) -> list[Kind]:
    """Those of "set of texts", in order. Empty if a word is no kind."""
    words = [it for it in plain(re.sub("[()]", " ", cell)).split() if it not in _LINKS]
    if not all(word in _BY_WORD for word in words):  # What is in brackets may be a remark.
        words = [it for it in plain(cell).split() if it not in _LINKS]
    return [_BY_WORD[word] for word in words] if all(it in _BY_WORD for it in words) else []


def without_currency(text: str) -> str:
    return "".join(it for it in text if unicodedata.category(it) != "Sc").strip()


def _kinds(cell: str, answer: str) -> tuple[Kind, list[Kind]]:
    """The whole's, and each part's. Where a tuple's parts are all alike, the answer counts them."""
    if not (named := kinds_named(cell)):
        raise InputError("The kind is one of: number, expression, quantity, text, tuple or set.")
    kind, *inner = named
    of_tuples = kind == Kind.SET and inner[:1] == [Kind.TUPLE]
    inner = inner[of_tuples:]
    if not set(inner) <= set(SIMPLE_KINDS) or (inner and kind in SIMPLE_KINDS):
        raise InputError(
            "Only a tuple or a set has parts. Write its kind like “set of texts”, “tuple of "
            "number, text” or “set of tuples of number, text”."
        )
    inner = inner or [kind if kind in SIMPLE_KINDS else Kind.NUMBER]
    if (kind == Kind.TUPLE or of_tuples) and not inner[1:]:
        try:
            text = without_label(unified(answer)) if answer.count("=") == 1 else unified(answer)
            if of_tuples:
                text = next(iter(lists.set_members(text, of_tuples=True, of_words=False)), "")
        except InputError as error:
            raise _unreadable(error) from None
        count = len(lists.separated(text[1:-1] if lists.brackets_around(text) else text))
        inner *= max(count, 2)
    return kind, inner


def _parts(kinds: list[Kind], cells: Mapping[str, str]) -> list[Part]:
    """A describing cell holds one entry for all the parts that need it, or one for each."""
    described: list[dict[str, str]] = [{"kind": kind} for kind in kinds]
    for name, (kind, divider) in _DESCRIBING.items():
        needing = [part for part in described if part["kind"] == kind]
        entries = re.split(divider, cells.get(name, ""))
        if len(entries) == 1:
            entries *= len(needing)
        elif len(entries) == len(described):
            needing = described
        elif needing and len(entries) != len(needing):
            raise InputError(
                "Give the variables, the unit and the figures once for all the parts, or once for "
                "each part with | between them."
            )
        for part, entry in zip(needing, entries, strict=False):
            part[name] = entry.strip()
    return [Part(**part) for part in described]


def _unreadable(error: InputError) -> InputError:
    if "decimal" in error.values:  # All of this one's advice is made of the answer.
        reason = _("A comma in it could mark decimals or thousands.")
    else:
        values = {name: it if name in _OF_THE_FORM else "…" for name, it in error.values.items()}
        reason = _(error.wording, **values)
        if "…" in reason:
            reason += " " + _("The dots stand for a part of the answer.")
    return InputError("The answer cannot be read as its kind. {reason}", reason=reason)
