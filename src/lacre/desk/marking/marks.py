"""Saving what a person counted. Judgements of single items come this far only on request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from lacre.desk.store.counts import (
    MarkingStage,
    Score,
    Standing,
    add_count,
    checked_score,
    standing,
)
from lacre.desk.store.exams import Exam, find_exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import keep_grid
from lacre.desk.store.ledger import now
from lacre.desk.store.sittings import find_sitting, public_reason
from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.pages.translation import N_, _, speaking
from lacre.terms import Marking

MARKABLE = (MarkingStage.WAITING, MarkingStage.MARKED_ONCE, MarkingStage.DISPUTED)


class Outcome(Enum):
    SAVED = N_("Count saved. A second marking would confirm it.")
    AGREED = N_("Two markings agree. The count is settled.")
    DISPUTED = N_("The markings disagree. Mark this sheet once more to settle it.")
    STALE = N_("Not saved: this sheet was marked or voided elsewhere in the meantime.")


class ItemVoidedError(InputError):
    """The counts were made over items that are no longer the test's."""


@dataclass(frozen=True)
class HandCount:
    """`revision` is the sitting's `Standing.revision` when the marking began."""

    sitting: str
    revision: int
    correct: int
    families: Mapping[str, int] = field(default_factory=dict)
    right: Sequence[int] | None = field(default=None, repr=False)


def save_markings(
    desk: Desk,
    exam: Exam,
    counts: Sequence[HandCount],
    *,
    items: int,
    submission: str | None = None,
) -> list[Outcome]:
    """Save one marking of each sheet, made out of `items`.

    A bad count saves none; a stale sheet is passed over, so that the others' work is kept. The
    same `submission` again changes nothing, or a double click would pass for a second marking.
    """
    submission = submission or new_id()
    with desk.ledger.atomic():
        exam = find_exam(desk, exam.id)
        return [_save(desk, exam, count, items, submission) for count in counts]


def correct_count(desk: Desk, exam: Exam, count: HandCount, reason: str, *, items: int) -> None:
    """Add a correction. The count that it corrects stays, and the board shows both."""
    reason = public_reason(reason)
    with desk.ledger.atomic():
        exam = find_exam(desk, exam.id)
        entry = _standing(desk, exam, count.sitting)
        if entry.stage not in (MarkingStage.MARKED_ONCE, MarkingStage.SETTLED):
            raise InputError("This sitting has no count to correct, or its markings disagree.")
        score, latest = _score(exam, count, items), entry.counts[-1]
        unchanged = score == Score.of(latest)
        if count.revision != entry.revision:
            if unchanged and latest.reason == reason:  # the same form, posted twice
                return
            raise InputError("The counts have changed meanwhile. Check them, and save again.")
        if unchanged:
            raise InputError("That is already the count.")
        add_count(desk, entry.sitting, score, Marking.HAND, reason=reason)
        desk.ledger.log("count corrected", exam.id, f"{entry.sitting.label}: {reason}")


def _save(desk: Desk, exam: Exam, count: HandCount, items: int, submission: str) -> Outcome:
    entry = _standing(desk, exam, count.sitting)
    query = "SELECT correct FROM markings WHERE sitting = ? AND submission = ?"
    if saved := desk.ledger.rows(query, entry.sitting.id, submission):
        return _outcome(entry) if saved[0]["correct"] == count.correct else Outcome.STALE
    score = _score(exam, count, items)
    if count.revision != entry.revision or entry.stage not in MARKABLE:
        return Outcome.STALE
    desk.ledger.add(
        "markings",
        sitting=entry.sitting.id,
        submission=submission,
        checks=entry.counts[-1].id if entry.counts else None,
        **score.columns(),
        at=now(),
    )
    if count.right is not None:
        keep_grid(desk, entry.sitting, _grid(exam, count.right, count.correct))
    if not entry.counts:
        add_count(desk, entry.sitting, score, Marking.HAND)
    elif score in entry.dissent:
        _overrule(desk, exam, entry, score)
    # By code, so that reading the log does not tell a later marker whose sheet it is.
    desk.ledger.log("marked by hand", exam.id, f"sheet {entry.sitting.code}")
    return _outcome(standing(desk, entry.sitting))


def _grid(exam: Exam, right: Sequence[int], correct: int) -> dict[int, bool]:
    ticked = set(right)
    grid = {number: number in ticked for number in exam.numbers}
    if not sum(grid.values()) == len(right) == correct:
        raise InputError("The desk could not read this request. Reload the page.")
    return grid


def _overrule(desk: Desk, exam: Exam, entry: Standing, score: Score) -> None:
    """Two markings agree against the count. If it never left the desk, it needs no correction."""
    if len(entry.counts) == 1 and not entry.released:
        add_count(desk, entry.sitting, score, Marking.HAND, markings=2, outvotes=entry.counts[0].id)
        return
    with speaking(exam.language):
        reason = _("A miscount: two later markings agree on this count.")
    add_count(desk, entry.sitting, score, Marking.HAND, markings=2, reason=reason)


def _outcome(entry: Standing) -> Outcome:
    by_stage = {MarkingStage.DISPUTED: Outcome.DISPUTED, MarkingStage.SETTLED: Outcome.AGREED}
    return by_stage.get(entry.stage, Outcome.SAVED)


def _standing(desk: Desk, exam: Exam, sitting_id: str) -> Standing:
    sitting = find_sitting(desk, sitting_id)
    if sitting.exam != exam.id:
        raise InputError("This test has no such sheet.")
    return standing(desk, sitting)


def _score(exam: Exam, count: HandCount, items: int) -> Score:
    if items != len(exam.numbers):
        raise ItemVoidedError(
            N_(
                "An item was voided in the meantime, so nothing was saved. Check the count "
                "without it, and save again."
            )
        )
    return checked_score(exam, count.correct, count.families)
