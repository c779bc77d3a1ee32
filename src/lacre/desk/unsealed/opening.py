"""Opening a test's seals. Every use is logged before any seal opens."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lacre.answers.kinds import Answer, Choice, Written
from lacre.desk.store.booklets import open_booklet, stored_seals
from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import Grids
from lacre.desk.store.sheets import open_sheet
from lacre.desk.store.sittings import list_sittings
from lacre.desk.unsealed.readiness import check_ready
from lacre.errors import InputError
from lacre.formats.seals import Seal
from lacre.items.item import Item
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import fits
from lacre.secrecy.seals import OpenedSeal

_UNNAMED = "a key that these seals do not name (download and import them again, to see which)"


def seals_that_open(
    desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, items: Sequence[Item]
) -> dict[int, Seal]:
    """By number, for each item that counts. They are still shut, but `seals_key` fits them all."""
    stored, wanting = stored_seals(desk, key, exam), defaultdict(list)
    seals = {number: stored.seals[items[number - 1].id] for number in exam.numbers}
    for number, seal in seals.items():
        if not fits(seals_key, seal.secret):
            wanting[stored.sealed_to.get(items[number - 1].id, _UNNAMED)].append(str(number))
    if wanting:
        raise InputError(
            "Seals of “{title}” need a key that was not given.\n{needs}\nName every key, each with "
            "a --seals-key FILE of its own. This desk's is {public}.",
            title=exam.title,
            needs="\n".join(f"  items {', '.join(its)}: {name}" for name, its in wanting.items()),
            public=desk.seals_public_key,
        )
    return seals


class OpenedSeals:
    """`seals_key` may be several keys together, if the desk's changed while a test was written."""

    def __init__(
        self, desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, purpose: str
    ) -> None:
        check_ready(desk, exam)
        self._items = open_booklet(desk, key, exam).items
        # Committed first, so that the record stands whatever happens next.
        desk.ledger.log("seals key used", exam.id, purpose)
        self._seals = {}
        self._marks: dict[tuple[int, Answer], bool | None] = {}
        for number, seal in seals_that_open(desk, key, seals_key, exam, self._items).items():
            item = self._items[number - 1]
            self._seals[number] = OpenedSeal(
                seal, item.content_hash(), seals_key, item.form, exam.language
            )

    def is_right(self, number: int, answers: Mapping[str, Answer]) -> bool | None:
        """None if the answer cannot be read for certain. A blank is False."""
        answer = answers.get(self._items[number - 1].id)
        if answer is None:
            return False
        if (number, answer) not in self._marks:  # many sheets write alike, and reading is slow
            self._marks[number, answer] = self._seals[number].matches(answer)
        return self._marks[number, answer]

    def marks(self, answers: Mapping[str, Answer]) -> dict[int, bool | None]:
        """For each item that counts."""
        return {number: self.is_right(number, answers) for number in self._seals}

    def is_written(self, number: int, answers: Mapping[str, Answer]) -> bool:
        return isinstance(answers.get(self._items[number - 1].id), Written)

    def is_option(self, number: int, index: int) -> bool:
        return bool(self._seals[number].matches(Choice(index=index)))


def grids_by_seals(
    desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, purpose: str
) -> Grids:
    """For research: the grid of every finished sitting, in memory only. No count changes."""
    seals, grids = OpenedSeals(desk, key, seals_key, exam, purpose), {}
    for sitting in list_sittings(desk, exam):
        if sitting.finished and not sitting.void:
            marks = seals.marks(open_sheet(desk, key, sitting).answers)
            grids[sitting.id] = {n: mark for n, mark in marks.items() if mark is not None}
    return grids
