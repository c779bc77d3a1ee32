"""A whole upload as shuffled items with their answers, or every reason why not."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.views.decorators.debug import sensitive_variables

from lacre.answers.kinds import Answer, Choice
from lacre.errors import InputError
from lacre.items.item import Item
from lacre.items.shuffle import fixed_options, shuffled
from lacre.notes import Note
from lacre.pages.translation import N_, _, explain
from lacre.site.authoring.importing.answers import Notation, settle, shared_notations
from lacre.site.authoring.importing.records import read_records
from lacre.site.authoring.importing.rows import Draft, Plates, TooManyPlatesError, read_row
from lacre.site.authoring.importing.sameness import likeness
from lacre.tables.bundle import open_bundle


class FaultyRowsError(InputError):
    """`faults` lists the rows that have each fault, in the reader's language."""

    def __init__(self, faults: Iterable[tuple[str, str]]) -> None:
        super().__init__(N_("Nothing was imported. Correct these rows, then upload it all again."))
        self.faults: dict[str, list[str]] = {}
        for place, fault in faults:
            self.faults.setdefault(fault, []).append(place)


@dataclass(frozen=True)
class Entry:
    place: str
    item: Item
    answer: Answer = field(repr=False)
    likeness: str
    has_fixed_options: bool
    images_left_out: int


@sensitive_variables()
def read_entries(
    uploads: Iterable[tuple[str, bytes]], notation: Notation | None, notes: list[Note]
) -> list[Entry]:
    bundle = open_bundle(uploads)
    records, plates = read_records(bundle.table, notes), Plates(bundle)
    drafts: dict[int, Draft] = {}
    faults: dict[int, str] = {}
    for index, record in enumerate(records):
        try:
            drafts[index] = read_row(record, plates, notation)
        except TooManyPlatesError:
            raise
        except InputError as error:
            faults[index] = explain(error)

    shared = shared_notations([it.answer for it in drafts.values() if isinstance(it.answer, dict)])
    entries: dict[str, Entry] = {}
    for index, draft in drafts.items():
        try:
            given = draft.answer
            item, answer = shuffled(
                draft.item,
                Choice(index=settle(given, shared)) if isinstance(given, dict) else given,
            )
        except InputError as error:
            faults[index] = explain(error)
            continue
        is_fixed, left_out = bool(fixed_options(draft.item)), draft.images_left_out
        entry = Entry(records[index].place, item, answer, likeness(item), is_fixed, left_out)
        if (first := entries.setdefault(entry.likeness, entry)) is not entry:
            faults[index] = _("It repeats an item ({place}). Remove one.", place=first.place)
    if faults:
        raise FaultyRowsError((records[index].place, faults[index]) for index in sorted(faults))
    return list(entries.values())
