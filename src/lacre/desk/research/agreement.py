"""Whether two models give the same answers, and fail in the same way, more than chance would.

Chance is an even pick among an item's options, or among its wrong ones. It is a floor: a tempting
distractor draws unrelated models too. A written answer has no such chance, and is counted apart.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from lacre.desk.marking.variants import Variants
from lacre.desk.research.collection import Archive
from lacre.desk.store.sittings import Sitting
from lacre.stats.intervals import wilson_points


@dataclass(frozen=True)
class Share:
    """`same` of `items`, which is never 0. The other figures are in percentage points."""

    same: int
    items: int
    chance: float | None

    @property
    def percent(self) -> float:
        return 100 * self.same / self.items

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_points(self.same, self.items)

    @property
    def is_above_chance(self) -> bool:
        return self.chance is not None and self.interval[0] > self.chance


@dataclass(frozen=True)
class Pair:
    """Each list has a share for items with options, and one for written answers, if any."""

    a: Sitting
    b: Sitting
    same_answer: list[Share]
    same_mistake: list[Share] | None
    """None unless both have a grid."""


def pairs(archive: Archive) -> Iterator[Pair]:
    """Within one mode only. An item that is void, or that either left blank, is left out."""
    for (one, a), (other, b) in combinations(enumerate(archive.sittings), 2):
        if a.mode != b.mode:
            continue
        both = {
            number: said
            for number, said in archive.items.items()
            if None not in (said.given[one], said.given[other]) and not archive.void_reason(number)
        }
        wrong = [
            said
            for number, said in both.items()
            if archive.is_right(one, number) is False and archive.is_right(other, number) is False
        ]
        has_grids = a.id in archive.grids and b.id in archive.grids
        mistakes = _shares(wrong, one, other, right_options=1) if has_grids else None
        yield Pair(a, b, _shares(both.values(), one, other, right_options=0), mistakes)


def _shares(items: Iterable[Variants], one: int, other: int, *, right_options: int) -> list[Share]:
    chosen, written, chances = [], [], []
    for said in items:
        is_same = said.given[one] == said.given[other]
        if said.item.form:
            written.append(is_same)
        else:
            chosen.append(is_same)
            chances.append(100 / (len(said.item.options) - right_options))
    shares = [Share(sum(chosen), len(chosen), sum(chances) / len(chosen))] if chosen else []
    return shares + ([Share(sum(written), len(written), None)] if written else [])
