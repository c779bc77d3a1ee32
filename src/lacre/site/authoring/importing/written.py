"""A row that asks for a written answer, and has no options."""

import re
from collections.abc import Mapping

from lacre.answers.exact import lists
from lacre.answers.exact.notation import unified
from lacre.answers.forms import Form, Kind
from lacre.answers.kinds import canonical, written
from lacre.errors import InputError
from lacre.site.authoring.forms.written import Part, form_of
from lacre.site.authoring.importing.headings import plain

_KINDS = {
    "number numbers numero numeros": Kind.NUMBER,
    "expression expressions expresion expresiones": Kind.EXPRESSION,
    "quantity quantities cantidad cantidades": Kind.QUANTITY,
    "text texts texto textos": Kind.TEXT,
    "tuple tupla": Kind.TUPLE,
    "set conjunto": Kind.SET,
}
_BY_WORD = {word: kind for words, kind in _KINDS.items() for word in words.split()}
# What a spreadsheet makes of 1/2. Read as arithmetic, it would seal a wrong number.
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[/.-]\d\d?[/.-](?:\d\d){1,2}|\d\d?-[A-Za-z]{3}")


def read_written_cells(cells: Mapping[str, str], answer: str) -> tuple[Form, bytes]:
    """The form, and canonical answer, which no error repeats. `cells` are by `Part`'s names."""
    given = written(answer)
    if given is None:
        raise InputError("The answer is missing.")
    words = [word for word in plain(cells["kind"]).split() if word not in ("of", "de")]
    if not words or not all(word in _BY_WORD for word in words):
        raise InputError("The kind is one of: number, expression, quantity, text, tuple or set.")
    kind, *inner = (_BY_WORD[word] for word in words)
    inner = inner or [Kind.NUMBER]
    if kind == Kind.TUPLE and not inner[1:]:
        text = unified(answer)
        inner *= len(lists.separated(text[1:-1] if lists.brackets_around(text) else text))
    form = form_of(kind, [Part(**{**cells, "kind": part}) for part in inner])
    if kind != Kind.TEXT and _DATE.fullmatch(answer):
        raise InputError("The answer has turned into a date. Format its column as text.")
    try:
        return form, canonical(given, form)
    except InputError:
        raise InputError(
            "The answer cannot be read as its kind. Try it under “Write an item”, which says why."
        ) from None
