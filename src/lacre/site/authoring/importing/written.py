"""A row that asks for a written answer, and has no options."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from lacre.answers.forms import Form, Kind
from lacre.answers.kinds import written
from lacre.doubts import Doubt
from lacre.errors import InputError
from lacre.items.described.asking import DATE, form_asked
from lacre.items.described.kinds import kinds_named
from lacre.notes import Note
from lacre.pages.translation import _
from lacre.site.intake.submissions import key_forms

_OF_THE_FORM = ("columns", "count", "most", "rows", "variables", "wanted")
"""The values in the grammar's errors that come from the form. Any other may be the answer's."""
_POWER = re.compile("[0-9][⁰¹²³⁴-⁻ⁿ]")


@dataclass(frozen=True)
class WrittenKey:
    form: Form
    spellings: tuple[str, ...] = field(repr=False)
    """The answer, and then a text's other spellings."""
    sealed: tuple[bytes, ...] = field(repr=False)
    lent_labels: tuple[str, ...] = field(repr=False)
    """Those that the form has from the answer, and from no column."""

    def doubts(self, question: str) -> list[Doubt]:
        """The names in `Fe = 56, Cu = 64` may be half the answer, unless the question has them."""
        words = set(re.findall(r"[^\W_]+", question))
        if all(words.issuperset(re.findall(r"[^\W_]+", it)) for it in self.lent_labels):
            return []
        asked = Note(
            "Entrants will be told the names in this answer: {names}. Do they give anything away?",
            names=", ".join(self.lent_labels),
        )
        choices = {"told": Note("No, tell them"), "secret": Note("Yes: I will correct the file")}
        return [Doubt("labels", asked, choices, "told")]


def read_written_cells(cells: Mapping[str, str], answer: str) -> WrittenKey:
    """`cells` are by `Headings.asking`. An imported item is in no test, so it has no language."""
    kinds = kinds_named(cells["kind"])
    if (given := written(answer)) is None:
        raise InputError("The answer is missing.")
    form, lent = form_asked(cells, given)
    others = list(filter(None, map(written, re.split(r"[|\n]", cells.get("spellings", "")))))
    if others and form.kind != Kind.TEXT:
        raise InputError(
            "Only a text has other accepted spellings. Any other answer is accepted however its "
            "value is written. Empty that cell."
        )
    if form.kind != Kind.TEXT and DATE.fullmatch(answer):
        raise InputError("The answer has turned into a date. Format its column as text.")
    spellings = tuple(it.text for it in (given, *others))
    if set(kinds) - {Kind.TUPLE, Kind.SET} == {Kind.TEXT} and any(map(_POWER.search, spellings)):
        raise InputError(
            "In a text, a raised figure counts as an ordinary one: 10² would be sealed as 102. "
            "Make its kind a number or an expression, or write the power with ^."
        )
    try:
        return WrittenKey(form, spellings, key_forms([given, *others], form), tuple(lent))
    except InputError as error:
        raise _unreadable(error) from None


def without_currency(text: str) -> str:
    return "".join(it for it in text if unicodedata.category(it) != "Sc").strip()


def _unreadable(error: InputError) -> InputError:
    if "decimal" in error.values:  # All of this one's advice is made of the answer.
        reason = _("A comma in it could mark decimals or thousands.")
    else:
        values = {name: it if name in _OF_THE_FORM else "…" for name, it in error.values.items()}
        reason = _(error.wording, **values)
        if "…" in reason:
            reason += " " + _("The dots stand for a part of the answer.")
    return InputError("The answer cannot be read as its kind. {reason}", reason=reason)
