"""The different answers that sheets give to an item. Equal values count as one; no seal is used."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup, escape

from lacre.answers.forms import MAX_FIGURES, Form
from lacre.answers.kinds import Answer, Choice, Written, forms_of
from lacre.errors import InputError
from lacre.items.item import Item
from lacre.pages.written import written_html
from lacre.terms import Language


@dataclass(frozen=True)
class Variants:
    """`given` has, for each sheet, a place among the options or in `writings`, or None."""

    item: Item
    given: list[int | None] = field(repr=False)
    writings: list[str] = field(repr=False)
    language: Language

    @property
    def count(self) -> int:
        return len(self.item.options or self.writings)

    def fault(self, place: int) -> InputError | None:
        """Why a writing cannot be read at all."""
        try:
            forms_of(Written(text=self.writings[place]), self.item.form, self.language)
        except InputError as error:
            return error
        return None

    def shown(self, place: int) -> Markup:
        if self.item.form:
            return written_html(self.writings[place], self.item.form, self.language)
        return escape(self.item.option_labels()[place])


def variants_of(item: Item, answers: Sequence[Answer | None], language: Language) -> Variants:
    """Writings are in alphabetical order, which says nothing of who gave them."""
    texts = sorted({answer.text for answer in answers if isinstance(answer, Written)})
    places: dict[Hashable, int] = {}
    place_of: dict[str, int] = {}
    writings: list[str] = []
    for text in texts:
        place_of[text] = places.setdefault(_value(text, item.form, language), len(places))
        if len(writings) < len(places):
            writings.append(text)
    given = [
        answer.index if isinstance(answer, Choice) else place_of[answer.text] if answer else None
        for answer in answers
    ]
    return Variants(item, given, writings, language)


def _value(text: str, form: Form | None, language: Language) -> Hashable:
    """What equal answers share. One that is not read for certain equals only its own text."""
    answer = Written(text=text)
    try:
        readings = [forms_of(answer, form, language)]
        if form and form.tolerance:
            # One bucket may hold values on both sides of the edge that the marker has in mind.
            figures = MAX_FIGURES if form.unit else None
            exact = form.model_copy(update={"tolerance": "", "figures": figures})
            readings.append(forms_of(answer, exact, language))
    except InputError:
        return text
    return tuple(it.sealed for it in readings) if all(it.is_sure for it in readings) else text
