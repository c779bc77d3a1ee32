"""A whole upload as shuffled items with their answers, or every reason why not."""

from collections.abc import Iterable

from lacre.answers.kinds import Choice, canonical
from lacre.errors import InputError
from lacre.items.identity import identity
from lacre.items.item import Item
from lacre.items.shuffle import fixed_options, shuffled
from lacre.notes import Note
from lacre.pages.translation import N_, _, explain
from lacre.site.authoring.importing.answers import Notation, settle, shared_notations
from lacre.site.authoring.importing.records import read_records
from lacre.site.authoring.importing.rows import Draft, Plates, TooManyPlatesError, read_row
from lacre.site.intake.sealing import NewItem, Submission
from lacre.tables.bundle import open_bundle


class FaultyRowsError(InputError):
    """`faults` lists the rows that have each fault, in the reader's language."""

    def __init__(self, faults: Iterable[tuple[str, str]]) -> None:
        super().__init__(N_("Nothing was imported. Correct these rows, then upload it all again."))
        self.faults: dict[str, list[str]] = {}
        for place, fault in faults:
            self.faults.setdefault(fault, []).append(place)


def read_file(uploads: Iterable[tuple[str, bytes]], notation: Notation | None) -> Submission:
    """For `take_in`."""
    notes: list[Note] = []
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
    keyed, seen = [], dict[str, int]()
    for index, draft in drafts.items():
        try:
            item, key = _shuffled(draft, shared)
        except InputError as error:
            faults[index] = explain(error)
            continue
        place, is_fixed = records[index].place, bool(fixed_options(draft.item))
        keyed.append((NewItem(item, "", place, is_fixed, draft.images_left_out), key))
        if (first := seen.setdefault(identity(item), index)) != index:
            faults[index] = _(
                "It repeats an item ({place}). Remove one.", place=records[first].place
            )
    if faults:
        raise FaultyRowsError((records[index].place, faults[index]) for index in sorted(faults))
    return Submission(keyed, notes)


def _shuffled(draft: Draft, shared: set[Notation]) -> tuple[Item, bytes]:
    if isinstance(draft.answer, bytes):
        return draft.item, draft.answer
    item, answer = shuffled(draft.item, Choice(index=settle(draft.answer, shared)))
    return item, canonical(answer, None)
