"""Finishing a count that the seals began, with a person's decisions on the unread answers."""

from collections.abc import Sequence

from pydantic import Field

from lacre.desk.store.counts import add_count, checked_score
from lacre.desk.store.exams import Exam, find_exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import keep_grid
from lacre.desk.store.ledger import now
from lacre.desk.store.part_counts import open_part_count
from lacre.desk.store.sittings import Sitting, list_sittings
from lacre.errors import InputError
from lacre.fields import Record
from lacre.formats.sheet import PartCount
from lacre.secrecy.envelopes import PrivateKey
from lacre.terms import Marking


class Decided(Record):
    """How many of a sheet's unread answers are right, once every one has been decided."""

    code: str
    numbers: list[int] = Field(description="the items that were decided")
    accepted: int
    families: dict[str, int]
    right: list[int] | None = Field(default=None, repr=False, description="only for a grid")


def save_decisions(
    desk: Desk, key: PrivateKey, exam: Exam, sheets: Sequence[Decided], submission: str
) -> list[bool]:
    """Whether each sheet got its count. One that has changed meanwhile is passed over.

    A bad count saves none. The same `submission` again changes nothing.
    """
    with desk.ledger.atomic():
        exam = find_exam(desk, exam.id)
        sittings = {sitting.code: sitting for sitting in list_sittings(desk, exam)}
        if any(sheet.code not in sittings for sheet in sheets):
            raise InputError("This test has no such sheet.")
        return [_save(desk, key, exam, sittings[it.code], it, submission) for it in sheets]


def _save(
    desk: Desk, key: PrivateKey, exam: Exam, sitting: Sitting, decided: Decided, submission: str
) -> bool:
    query = "SELECT 1 FROM markings WHERE sitting = ? AND submission = ?"
    if desk.ledger.rows(query, sitting.id, submission):
        return True
    part = open_part_count(desk, key, sitting)
    if part is None or list(part.unread) != decided.numbers:
        return False
    if (part.right is None) != (decided.right is None):
        return False
    if not _is_possible(exam, part, decided):
        raise InputError("The desk could not read this request. Reload the page.")
    families = {name: count + decided.families[name] for name, count in part.families.items()}
    score = checked_score(exam, part.correct + decided.accepted, families)
    row = {"sitting": sitting.id, "submission": submission, **score.columns(), "at": now()}
    desk.ledger.add("markings", **row)
    add_count(desk, sitting, score, Marking.MIXED)
    desk.ledger.log("unread answers decided by hand", exam.id, f"sheet {sitting.code}")
    if part.right is not None:
        right = {*part.right, *(decided.right or ())}
        keep_grid(desk, sitting, {number: number in right for number in exam.numbers})
    return True


def _is_possible(exam: Exam, part: PartCount, decided: Decided) -> bool:
    """Whether some decisions on just the unread answers would add up so."""
    unread, families = set(part.unread), exam.counted_families
    if decided.right is not None:
        right = unread.intersection(decided.right)
        by_family = {name: len(right.intersection(its)) for name, its in families.items()}
        return (
            len(right) == len(decided.right) == decided.accepted and by_family == decided.families
        )
    room = {name: len(unread.intersection(its)) for name, its in families.items()}
    outside = decided.accepted - sum(decided.families.values())
    return (
        set(decided.families) == set(room)
        and all(0 <= decided.families[name] <= size for name, size in room.items())
        and 0 <= outside <= len(unread) - sum(room.values())
    )
