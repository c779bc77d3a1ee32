"""The different answers that sheets give to an item. Equal values count as one; no seal is used."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from markupsafe import Markup, escape

from lacre.answers.kinds import Answer, Choice, Written, canonical
from lacre.errors import InputError
from lacre.items.item import Item
from lacre.pages.written import written_html


@dataclass(frozen=True)
class Variants:
    """`given` has, for each sheet, a place among the options or in `writings`, or None."""

    item: Item
    given: list[int | None] = field(repr=False)
    writings: list[str] = field(repr=False)

    @property
    def count(self) -> int:
        return len(self.item.options or self.writings)

    def shown(self, place: int) -> Markup:
        if self.item.form:
            return written_html(self.writings[place], self.item.form)
        return escape(self.item.option_labels()[place])


def variants_of(item: Item, answers: Sequence[Answer | None]) -> Variants:
    """Writings are in alphabetical order, which says nothing of who gave them."""
    texts = sorted({answer.text for answer in answers if isinstance(answer, Written)})
    places: dict[bytes, int] = {}
    place_of: dict[str, int] = {}
    writings: list[str] = []
    for text in texts:
        place_of[text] = places.setdefault(_value(text, item), len(places))
        if len(writings) < len(places):
            writings.append(text)
    given = [
        answer.index if isinstance(answer, Choice) else place_of[answer.text] if answer else None
        for answer in answers
    ]
    return Variants(item, given, writings)


def _value(text: str, item: Item) -> bytes:
    try:
        return canonical(Written(text=text), item.form)
    except InputError:
        return f"?{text}".encode()
