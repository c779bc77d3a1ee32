"""Practice results: a player's own, and each test's small public table. Counts only."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from lacre.site.models import Exam, OnlineSitting, State
from lacre.site.sittings.online import standing_items
from lacre.site.sittings.players import Player
from lacre.terms import Pool

TABLE_ROWS = 20
RESULTS_LISTED = 50


class Standing(NamedTuple):
    rank: int
    alias: str  # empty for a player who has not agreed to one
    correct: int
    at: datetime
    sitting_id: str


@dataclass(frozen=True)
class Result:
    sitting: OnlineSitting
    correct: int
    items: int

    @property
    def seconds(self) -> float:
        return (
            (self.sitting.finished_at or self.sitting.deadline) - self.sitting.started
        ).total_seconds()


def practice_exams() -> QuerySet[Exam]:
    """Retired ones too, whose tables stay. Oldest first, as sets are made from easy to hard."""
    opened = Exam.objects.filter(pool=Pool.PRACTICE).exclude(state=State.DRAFT)
    return opened.order_by("opened_at", "title")


def result_of(sitting: OnlineSitting) -> Result:
    """Of a finished practice sitting."""
    counted = _counted(sitting.exam_id)
    return Result(sitting, _correct(sitting.grid, counted), len(counted))


def results_of(player: Player, exam: Exam | None = None) -> list[Result]:
    """Newest first."""
    finished = OnlineSitting.objects.filter(
        player.owns, pool=Pool.PRACTICE, finished_at__isnull=False
    )
    if exam:
        finished = finished.filter(exam=exam)
    sittings = list(finished.select_related("exam").order_by("-started")[:RESULTS_LISTED])
    counted = {exam_id: _counted(exam_id) for exam_id in {sitting.exam_id for sitting in sittings}}
    return [
        Result(
            sitting, _correct(sitting.grid, counted[sitting.exam_id]), len(counted[sitting.exam_id])
        )
        for sitting in sittings
    ]


def standings(exam: Exam) -> list[Standing]:
    """Every ranked sitting. Equal counts share a rank: speed earns nothing."""
    counted = _counted(exam.pk)
    ranked = exam.online_sittings.filter(ranked=True, finished_at__isnull=False)
    rows = [
        Standing(0, alias, _correct(grid, counted), started, sitting_id)
        for sitting_id, alias, grid, started in ranked.values_list(
            "pk", "user__alias", "grid", "started"
        )
    ]
    rows.sort(key=lambda row: (-row.correct, row.at))
    ranks: dict[int, int] = {}
    return [
        row._replace(rank=ranks.setdefault(row.correct, place)) for place, row in enumerate(rows, 1)
    ]


def _counted(exam_id: str) -> set[str]:
    return set(standing_items(exam_id).values_list("item_id", flat=True))


def _correct(grid: dict[str, bool] | None, counted: set[str]) -> int:
    """From the grid, so that an item voided later leaves everyone's count at once."""
    return sum(right for item_id, right in (grid or {}).items() if item_id in counted)
