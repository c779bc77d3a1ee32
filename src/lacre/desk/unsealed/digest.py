"""Marking against the seals, after which the test's board says "key opened"."""

from collections.abc import Callable, Mapping

from lacre.answers.kinds import Answer
from lacre.desk.marking.voiding import affected, void_item
from lacre.desk.store.counts import MarkingStage, Standing, add_count, checked_score, standings
from lacre.desk.store.exams import Exam, find_exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import keep_grid
from lacre.desk.store.ledger import now
from lacre.desk.store.part_counts import keep_part_count
from lacre.desk.store.sheets import open_sheet
from lacre.desk.store.sittings import Sitting, public_reason
from lacre.desk.unsealed.opening import OpenedSeals
from lacre.errors import InputError
from lacre.formats.counts import Count
from lacre.formats.sheet import PartCount
from lacre.secrecy.envelopes import PrivateKey
from lacre.terms import Marking


def waiting(desk: Desk, exam: Exam) -> list[Sitting]:
    return [entry.sitting for entry in standings(desk, exam) if entry.stage == MarkingStage.WAITING]


def mark_by_digest(
    desk: Desk,
    key: PrivateKey,
    seals_key: PrivateKey,
    exam: Exam,
    *,
    keep_grids: bool = False,
    unread_are_wrong: bool = False,
    report: Callable[[int, int], None] = lambda *_: None,
) -> dict[str, int]:
    """Mark every waiting sheet. Return, by sitting, how many answers could not be read.

    A sheet with such answers gets no count until a person has decided them, unless
    `unread_are_wrong`. From here on the test's board says "key opened": ask the operator first.
    """
    seals = _open_seals(desk, key, seals_key, exam, "digest marking")
    unread = {}
    with desk.ledger.atomic():
        exam = find_exam(desk, exam.id)
        sittings = waiting(desk, exam)
        for done, sitting in enumerate(sittings, 1):
            marks = seals.marks(open_sheet(desk, key, sitting).answers)
            part = _part_count(exam, sitting, marks, keep_grids)
            if part.unread and not unread_are_wrong:
                keep_part_count(desk, exam, sitting, part)
            else:
                _give_count(desk, exam, sitting, part)
            unread[sitting.id] = len(part.unread)
            report(done, len(sittings))
    return unread


def _part_count(
    exam: Exam, sitting: Sitting, marks: Mapping[int, bool | None], with_grid: bool
) -> PartCount:
    right = {number for number in exam.numbers if marks[number]}
    return PartCount(
        sitting=sitting.id,
        unread=tuple(number for number in exam.numbers if marks[number] is None),
        correct=len(right),
        families={name: len(right & set(its)) for name, its in exam.counted_families.items()},
        right=tuple(sorted(right)) if with_grid else None,
    )


def _give_count(desk: Desk, exam: Exam, sitting: Sitting, part: PartCount) -> None:
    add_count(desk, sitting, checked_score(exam, part.correct, part.families), Marking.DIGEST)
    desk.ledger.log("marked by digest", exam.id, sitting.label)
    if part.unread:
        detail = f"{sitting.label}: {len(part.unread)}"
        desk.ledger.log("unread answers counted wrong", exam.id, detail)
    if part.right is not None:
        right = set(part.right)
        keep_grid(desk, sitting, {number: number in right for number in exam.numbers})


def digest_counts(desk: Desk, exam: Exam, number: int) -> list[Standing]:
    """The counts that voiding the item would correct, provided that the seals had a part in all."""
    counted = affected(desk, exam, number)
    if not counted or any(entry.counts[-1].marking == Marking.HAND for entry in counted):
        raise InputError(
            "The seals can void an item only when they gave every count of “{title}”. Void it on "
            "the page of `lacre desk mark`.",
            title=exam.title,
        )
    return counted


def void_by_digest(
    desk: Desk,
    key: PrivateKey,
    seals_key: PrivateKey,
    exam: Exam,
    number: int,
    reason: str,
    was_counted: Callable[[Sitting], bool | None] = lambda _: None,
) -> None:
    """Only the seal knows what a digest count took as right, above all if the key was wrong.

    Where it does not know, `was_counted` asks whether the sheet's answer had its point.
    """
    reason = public_reason(reason)
    counted = digest_counts(desk, exam, number)
    seals = _open_seals(desk, key, seals_key, exam, f"voiding item {number}")
    corrected = {}
    for entry in counted:
        count, answers = entry.counts[-1], open_sheet(desk, key, entry.sitting).answers
        had_point = _had_point(seals, answers, count, number)
        if had_point is None and (had_point := was_counted(entry.sitting)) is None:
            raise InputError(
                "The seals cannot tell whether sheet {code} had a point for item {number}, so "
                "nothing was voided. Run this in a terminal, which asks you, or void the item on "
                "the page of `lacre desk mark`.",
                code=entry.sitting.code,
                number=number,
            )
        corrected[entry.sitting.id] = count.correct - had_point
    with desk.ledger.atomic():
        if digest_counts(desk, find_exam(desk, exam.id), number) != counted:
            raise InputError("The counts have changed meanwhile. Run the command again.")
        void_item(desk, exam, number, reason, corrected)


def _had_point(
    seals: OpenedSeals, answers: Mapping[str, Answer], count: Count, number: int
) -> bool | None:
    """A person's decisions are not kept, but the count says how many answers they accepted."""
    if not seals.is_written(number, answers):
        return seals.is_right(number, answers)
    marks = list(seals.marks(answers).values())
    accepted = count.correct - marks.count(True)
    decided = marks.count(None) if count.marking == Marking.MIXED else 0
    if not 0 <= accepted <= decided:  # an earlier Lacre gave the count, and read otherwise
        return None
    if (mark := seals.is_right(number, answers)) is not None:
        return mark
    return bool(accepted) if accepted in (0, decided) else None


def _open_seals(
    desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, purpose: str
) -> OpenedSeals:
    opened = OpenedSeals(desk, key, seals_key, exam, purpose)
    # Before any comparison, and not for seals that were made for another key.
    with desk.ledger.atomic():
        if not find_exam(desk, exam.id).key_opened:
            desk.ledger.add("key_openings", exam=exam.id, at=now())
    return opened
