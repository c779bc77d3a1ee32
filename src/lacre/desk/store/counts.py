"""Counts, and how hand markings settle into them.

A first marking gives a count. A second confirms or disputes it, and a dispute lasts until two
markings agree. Nothing is ever rewritten: every change is a new row.
"""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.ledger import now
from lacre.desk.store.sittings import Sitting, list_sittings
from lacre.errors import InputError
from lacre.formats.counts import Count, Tally
from lacre.formats.records import new_id
from lacre.pages.translation import N_
from lacre.terms import Marking


class MarkingStage(StrEnum):
    UNFINISHED = "unfinished"
    WAITING = "waiting"
    MARKED_ONCE = "marked once"
    DISPUTED = "disputed"
    SETTLED = "settled"
    VOID = "void"


@dataclass(frozen=True)
class Score:
    """The whole result of marking a sheet."""

    total: Tally
    families: dict[str, Tally]

    @classmethod
    def of(cls, count: Count) -> "Score":
        return cls(Tally(correct=count.correct, items=count.items), count.families)

    def columns(self) -> dict[str, object]:
        families = {name: tally.model_dump() for name, tally in self.families.items()}
        return {**self.total.model_dump(), "families": json.dumps(families)}


@dataclass(frozen=True)
class Standing:
    """Where a sitting is on its way to the board."""

    sitting: Sitting
    counts: tuple[Count, ...]  # oldest first
    dissent: tuple[Score, ...]  # markings that differ from the latest count
    revision: int  # rises with each marking or correction, so that a stale page can be told
    released: bool
    unread: int  # answers that the seals left for a person to decide, before there is a count

    @property
    def disputed(self) -> bool:
        return bool(self.dissent) and self.counts[-1].markings < 2

    @property
    def stage(self) -> MarkingStage:
        if self.sitting.void:
            return MarkingStage.VOID
        if not self.counts:
            return MarkingStage.WAITING if self.sitting.finished else MarkingStage.UNFINISHED
        if self.disputed:
            return MarkingStage.DISPUTED
        latest = self.counts[-1]
        once = latest.marking == Marking.HAND and latest.markings < 2
        return MarkingStage.MARKED_ONCE if once else MarkingStage.SETTLED


def standings(desk: Desk, exam: Exam) -> list[Standing]:
    with desk.ledger.atomic(write=False):
        return [standing(desk, sitting) for sitting in list_sittings(desk, exam)]


def standing(desk: Desk, sitting: Sitting) -> Standing:
    rows = desk.ledger.rows("SELECT * FROM counts WHERE sitting = ? ORDER BY rowid", sitting.id)
    markings = desk.ledger.rows("SELECT * FROM markings WHERE sitting = ?", sitting.id)
    parts = desk.ledger.rows("SELECT unread FROM part_counts WHERE sitting = ?", sitting.id)
    outvoted = {row["replaces"] for row in rows}
    kept = [row for row in rows if row["id"] not in outvoted]
    # One ledger's history cannot fork, so each count replaces the one that was added before it.
    before = [None, *(row["id"] for row in kept)]
    counts = tuple(_count(row, it, markings) for row, it in zip(kept, before, strict=False))
    checks = [_score(row) for row in markings if counts and row["checks"] == counts[-1].id]
    return Standing(
        sitting=sitting,
        counts=counts,
        dissent=tuple(score for score in checks if score != Score.of(counts[-1])),
        revision=len(markings) + sum(row["voided_item"] is None for row in rows),
        released=bool(desk.ledger.rows("SELECT 1 FROM releases WHERE sitting = ?", sitting.id)),
        unread=parts[0]["unread"] if parts else 0,
    )


def checked_score(exam: Exam, correct: int, families: Mapping[str, int]) -> Score:
    """Refuse what no sheet of this test could have scored."""
    items, sizes = len(exam.numbers), {k: len(v) for k, v in exam.counted_families.items()}
    if not 0 <= correct <= items:
        raise InputError(
            N_("A count of {correct} is impossible: it must be from 0 to {items}."),
            correct=correct,
            items=items,
        )
    if (
        set(families) != set(sizes)
        or any(not 0 <= families[name] <= size for name, size in sizes.items())
        or not 0 <= correct - sum(families.values()) <= items - sum(sizes.values())
    ):
        raise InputError(N_("The families' counts do not fit their sizes and the total."))
    tallies = {name: Tally(correct=families[name], items=size) for name, size in sizes.items()}
    return Score(Tally(correct=correct, items=items), tallies)


def add_count(
    desk: Desk,
    sitting: Sitting,
    score: Score,
    marking: Marking,
    *,
    markings: int = 1,
    reason: str | None = None,
    voided_item: int | None = None,
    outvotes: str | None = None,
) -> None:
    """`outvotes` is a first count that never left the desk, and so drops out of the history."""
    desk.ledger.add(
        "counts",
        id=new_id(),
        sitting=sitting.id,
        **score.columns(),
        marking=marking,
        markings=markings,
        reason=reason,
        voided_item=voided_item,
        replaces=outvotes,
        at=now(),
    )


def _score(row: sqlite3.Row) -> Score:
    families = {name: Tally(**tally) for name, tally in json.loads(row["families"]).items()}
    return Score(Tally(correct=row["correct"], items=row["items"]), families)


def _count(row: sqlite3.Row, replaces: str | None, markings: list[sqlite3.Row]) -> Count:
    score = _score(row)
    agreeing = sum(check["checks"] == row["id"] and _score(check) == score for check in markings)
    return Count(
        id=row["id"],
        replaces=replaces,
        at=row["at"],
        correct=row["correct"],
        items=row["items"],
        families=score.families,
        marking=row["marking"],
        markings=row["markings"] + agreeing,
        reason=row["reason"],
        voided_item=row["voided_item"],
    )
