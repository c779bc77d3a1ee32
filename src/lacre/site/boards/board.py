"""A test's public board."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from statistics import fmean

from django.db.models import QuerySet

from lacre.site.boards.showings import shown_before
from lacre.site.models import BudgetExtension, Count, Exam, Sitting, State, VoidedItem
from lacre.stats.intervals import wilson_points
from lacre.terms import EntrantKind, Marking, Mode, Pool, Presentation


@dataclass(frozen=True)
class Row:
    sitting: Sitting
    counts: list[Count]
    name: str  # for a person, their alias if they agreed to one
    shown_before: bool
    rank: int | None = None

    @property
    def count(self) -> Count:
        return self.counts[-1]

    @property
    def score(self) -> float:
        return 100 * self.count.correct / self.count.items

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_points(self.count.correct, self.count.items)


@dataclass(frozen=True)
class Ranking:
    """Modes and presentations ask different questions, so each pair is ranked by itself."""

    mode: Mode
    presentation: Presentation
    rows: list[Row]

    @property
    def people(self) -> Counter[int]:
        """How many people got each count."""
        sat = (row for row in self.rows if row.sitting.entrant_kind == EntrantKind.PERSON)
        return Counter(row.count.correct for row in sat)


@dataclass(frozen=True)
class Overall:
    """The mean of one entrant's two presentations in one mode, as in MMMU-Pro.

    It has no interval: both presentations are the same items, so they do not double their number.
    """

    standard: Row
    vision: Row

    @property
    def score(self) -> float:
        return (self.standard.score + self.vision.score) / 2


@dataclass(frozen=True)
class Board:
    exam: Exam
    items: int
    chance: float
    origins: list[str]
    key_opened: bool
    showings: int
    extensions: list[BudgetExtension]
    voided_items: list[VoidedItem]
    rankings: list[Ranking]
    unranked: list[Row]

    @property
    def rows(self) -> list[Row]:
        return [row for ranking in self.rankings for row in ranking.rows] + self.unranked

    @property
    def overall(self) -> list[Overall]:
        both: defaultdict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
        for ranking in self.rankings:
            for row in ranking.rows:
                both[ranking.mode, row.sitting.entrant_key][ranking.presentation] = row
        found = [Overall(**rows) for rows in both.values() if len(rows) == len(Presentation)]
        return sorted(found, key=lambda one: (one.standard.sitting.mode, -one.score))


def published_exams() -> QuerySet[Exam]:
    return (
        Exam.objects.filter(pool=Pool.BENCHMARK).exclude(state=State.DRAFT).order_by("-opened_at")
    )


def build_board(exam: Exam) -> Board:
    voided_items = list(exam.voided_items.all())
    in_play = exam.placements.exclude(number__in=[voided.number for voided in voided_items])
    items = list(in_play.values_list("item__options", "item__origin"))

    counts: defaultdict[str, list[Count]] = defaultdict(list)
    for count in Count.objects.filter(sitting__exam=exam):
        counts[count.sitting_id].append(count)
    aliases = dict(exam.online_sittings.values_list("board_row", "user__alias"))
    sittings = list(exam.sittings.order_by("started", "entrant_name"))
    showings = list(exam.showings.order_by("at", "id"))
    seen = shown_before(sittings, showings, counts)
    rows = [
        Row(one, counts[one.pk], aliases.get(one.pk) or one.entrant_name, one.pk in seen)
        for one in sittings
    ]

    groups: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
    unranked = []
    for row in rows:
        if row.counts and row.sitting.voided_at is None and row.sitting.ranked:
            groups[row.sitting.mode, row.sitting.presentation].append(row)
        else:
            unranked.append(row)

    return Board(
        exam=exam,
        items=len(items),
        chance=fmean(100 / len(options) if options else 0 for options, _ in items),
        origins=sorted({origin for _, origin in items}),
        key_opened=exam.key_opened
        or any(count.marking == Marking.DIGEST for row in rows for count in row.counts),
        showings=len(showings),
        extensions=list(exam.extensions.order_by("at")),
        voided_items=voided_items,
        rankings=[
            Ranking(Mode(mode), Presentation(presentation), _ranked(group))
            for (mode, presentation), group in sorted(groups.items())
        ],
        unranked=unranked,
    )


def _ranked(rows: list[Row]) -> list[Row]:
    """Equal counts share a rank, and the next rank skips past them. Time never breaks a tie."""
    ordered = sorted(rows, key=lambda row: (-row.count.correct, row.name.casefold()))
    ranks: dict[int, int] = {}
    return [
        replace(row, rank=ranks.setdefault(row.count.correct, position))
        for position, row in enumerate(ordered, 1)
    ]
