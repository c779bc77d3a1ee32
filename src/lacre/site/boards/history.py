"""Placing a desk's counts of one sitting in the board's history of it. No clock is read.

A desk never hears from the site. So its new counts follow the board's only if the first of them
names the board's present count, or if both sides have come to the same figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lacre.errors import InputError
from lacre.formats import counts as formats
from lacre.site.models import Count, Sitting


@dataclass(frozen=True)
class Voids:
    """The items that were void on the site before the upload, and those that the file voids."""

    items: int
    site: frozenset[int]
    desk: Sequence[formats.VoidedItem]  # oldest first

    @property
    def new(self) -> list[formats.VoidedItem]:
        return [voided for voided in self.desk if voided.number not in self.site]

    @property
    def missed(self) -> list[int]:
        return sorted(self.site - {voided.number for voided in self.desk})

    @property
    def in_play(self) -> int:
        return self.items - len(self.site) - len(self.new)

    @property
    def began_alike(self) -> bool:
        """Otherwise two counts out of as many items are not out of the same ones."""
        return self.site == {voided.number for voided in self.desk[: len(self.site)]}


@dataclass(frozen=True)
class Step:
    """What to do with a file's new counts. `same` is one of them, and the row that it equals."""

    publish: Sequence[formats.Count] = ()
    same: tuple[str, Count] | None = None


@dataclass(frozen=True)
class Fork:
    """Only the operator can say which count stands. `offered` is empty if the file has none."""

    sitting: Sitting
    published: Sequence[Count]
    offered: Sequence[formats.Count]
    new: Sequence[formats.Count]
    voids: Voids

    @property
    def keepable(self) -> list[int]:
        """What the board's count may be, once the file's voided items are taken out of it."""
        correct = self.published[-1].correct
        lowest = max(0, correct - len(self.voids.new))
        return list(range(min(correct, self.voids.in_play), lowest - 1, -1))

    @property
    def lost_at_the_desk(self) -> int | None:
        """The points that those items cost this sheet, if the desk marked each of them."""
        numbers = {voided.number for voided in self.voids.new}
        lost = [
            before.correct - count.correct
            for before, count in pairwise(self.offered)
            if count.voided_item in numbers
        ]
        return sum(lost) if len(lost) == len(numbers) else None


def on_the_board(sitting: Sitting) -> dict[str, Count | None]:
    """Every desk's count that the site has dealt with, and the row that stands for it, if any."""
    rows = {count.pk: count for count in sitting.counts.all()}
    others = {one.pk: rows.get(one.same_as_id or 0) for one in sitting.unpublished.all()}
    return others | {count.desk_id: count for count in rows.values() if count.desk_id}


def unseen(sitting: Sitting, offered: Sequence[formats.Count]) -> Sequence[formats.Count]:
    known = on_the_board(sitting)
    return offered[max((n for n, one in enumerate(offered, 1) if one.id in known), default=0) :]


def place(sitting: Sitting, offered: Sequence[formats.Count], voids: Voids) -> Step | Fork:
    published, new = list(sitting.counts.all()), unseen(sitting, offered)
    stands = sitting.voided_at is None
    if not (new or (stands and published and voids.new)):
        return Step()
    if stands and new and voids.missed:
        return _behind_on_voids(published, new[-1], voids)
    if not published or (new and on_the_board(sitting).get(new[0].replaces or "") == published[-1]):
        return Step(new)
    if not stands:  # it has no rank, so there is nothing to choose
        return Step()
    if offered and not new and offered[-1].items != voids.items - len(voids.desk):
        return Step()  # the file contradicts itself, and the check of denominators says so
    if new and voids.began_alike:
        for position, count in reversed(list(enumerate(offered, 1))):
            if agree(count, published[-1]):
                rest = [one for one in offered[position:] if one in new]
                return Step(rest, (count.id, published[-1]))
            if count.voided_item is None:
                break
    return Fork(sitting, published, offered if new else (), new, voids)


def agree(offered: formats.Count, row: Count) -> bool:
    """A typed count has no families, and so disputes none."""
    families = {name: tally.model_dump() for name, tally in offered.families.items()}
    same_total = (offered.correct, offered.items) == (row.correct, row.items)
    return same_total and row.families in ({}, families)


def _behind_on_voids(published: Sequence[Count], last: formats.Count, voids: Voids) -> Step:
    """Such a file can only repeat the count from which the site voided its items."""
    for row in () if voids.new else reversed(published):
        if agree(last, row):
            return Step(same=(last.id, row))
        if row.voided_item is None:
            break
    raise InputError(
        "The file still counts items that are void on the site: {numbers}. Void them at the desk "
        "too, and export again. Nothing was changed.",
        numbers=", ".join(map(str, voids.missed)),
    )
