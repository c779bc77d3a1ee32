"""Marking against the seals, after which the test's board says "key opened"."""

from lacre.desk.marking.voiding import affected, void_item
from lacre.desk.store.counts import MarkingStage, Standing, add_count, checked_score, standings
from lacre.desk.store.exams import Exam, find_exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import keep_grid
from lacre.desk.store.ledger import now
from lacre.desk.store.sheets import open_sheet
from lacre.desk.store.sittings import Sitting, public_reason
from lacre.desk.unsealed.opening import OpenedSeals
from lacre.errors import InputError
from lacre.secrecy.envelopes import PrivateKey
from lacre.terms import Marking


def waiting(desk: Desk, exam: Exam) -> list[Sitting]:
    return [entry.sitting for entry in standings(desk, exam) if entry.stage == MarkingStage.WAITING]


def mark_by_digest(
    desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, *, keep_grids: bool = False
) -> dict[str, int]:
    """Give every waiting sheet its count. Return, by sitting, how many answers could not be read.

    From here on the test's board says "key opened": ask the operator first.
    """
    seals = _open_seals(desk, key, seals_key, exam, "digest marking")
    unread = {}
    with desk.ledger.atomic():
        exam = find_exam(desk, exam.id)
        sittings, numbers, families = waiting(desk, exam), exam.numbers, exam.counted_families
        for sitting in sittings:
            answers = open_sheet(desk, key, sitting).answers
            marks = {number: seals.is_right(number, answers) for number in numbers}
            right = {number for number, mark in marks.items() if mark}
            parts = {name: len(right.intersection(items)) for name, items in families.items()}
            add_count(desk, sitting, checked_score(exam, len(right), parts), Marking.DIGEST)
            desk.ledger.log("marked by digest", exam.id, sitting.label)
            if keep_grids:
                keep_grid(desk, sitting, {number: number in right for number in numbers})
            unread[sitting.id] = list(marks.values()).count(None)
    return unread


def digest_counts(desk: Desk, exam: Exam, number: int) -> list[Standing]:
    """The counts that voiding the item would correct, provided that the seals gave them all."""
    counted = affected(desk, exam, number)
    if not counted or any(entry.counts[-1].marking != Marking.DIGEST for entry in counted):
        raise InputError(
            "The seals can void an item only when they gave every count of “{title}”. Void it on "
            "the page of `lacre desk mark`.",
            title=exam.title,
        )
    return counted


def void_by_digest(
    desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, number: int, reason: str
) -> None:
    """Only the seal knows what a digest count took as right, above all if the key was wrong."""
    reason = public_reason(reason)
    digest_counts(desk, exam, number)
    seals = _open_seals(desk, key, seals_key, exam, f"voiding item {number}")
    with desk.ledger.atomic():
        corrected = {
            entry.sitting.id: entry.counts[-1].correct
            - bool(seals.is_right(number, open_sheet(desk, key, entry.sitting).answers))
            for entry in digest_counts(desk, exam, number)
        }
        void_item(desk, exam, number, reason, corrected)


def _open_seals(
    desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, purpose: str
) -> OpenedSeals:
    opened = OpenedSeals(desk, key, seals_key, exam, purpose)
    # Before any comparison, and not for seals that were made for another key.
    with desk.ledger.atomic():
        if not find_exam(desk, exam.id).key_opened:
            desk.ledger.add("key_openings", exam=exam.id, at=now())
    return opened
