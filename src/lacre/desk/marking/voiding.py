"""Voiding a faulty item, for everyone at once."""

from collections.abc import Mapping

from lacre.desk.store.counts import Standing, add_count, checked_score, standings
from lacre.desk.store.exams import Exam, find_exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.ledger import now
from lacre.desk.store.sittings import public_reason
from lacre.errors import InputError
from lacre.pages.translation import N_


def affected(desk: Desk, exam: Exam, number: int) -> list[Standing]:
    """The sittings whose count must be corrected, if the item can be voided now."""
    if not 1 <= number <= exam.items:
        raise InputError("The test has no item {number}.", number=number)
    if number not in exam.numbers:
        raise InputError(N_("Item {number} is already void."), number=number)
    if len(exam.numbers) == 1:
        raise InputError(N_("A test must keep at least one item."))
    counted = [entry for entry in standings(desk, exam) if entry.counts and not entry.sitting.void]
    if disputed := sorted(entry.sitting.code for entry in counted if entry.disputed):
        raise InputError(
            N_("The markings of {sheets} disagree. Settle that before voiding an item."),
            sheets=", ".join(disputed),
        )
    return counted


def void_item(
    desk: Desk, exam: Exam, number: int, reason: str, corrected: Mapping[str, int]
) -> None:
    """Void the item and correct every count, or do neither.

    `corrected` has, by sitting id, each affected sheet's count without the item.
    """
    reason = public_reason(reason)
    with desk.ledger.atomic():
        counted = affected(desk, find_exam(desk, exam.id), number)
        if set(corrected) != {entry.sitting.id for entry in counted}:
            raise InputError(N_("The counts have changed meanwhile. Reload the page."))
        desk.ledger.add("voided_items", exam=exam.id, number=number, reason=reason, at=now())
        after = find_exam(desk, exam.id)
        for entry in counted:
            _correct(desk, after, entry, corrected[entry.sitting.id])
        desk.ledger.log("item voided", exam.id, f"item {number}: {reason}")


def _correct(desk: Desk, exam: Exam, entry: Standing, correct: int) -> None:
    item, latest = exam.voided[-1], entry.counts[-1]
    lost = latest.correct - correct
    misfit = InputError(
        N_("That does not fit the count of sheet {sheet}. Check how its answer was marked."),
        sheet=entry.sitting.code,
    )
    if lost not in (0, 1):
        raise misfit
    families = {
        name: latest.families[name].correct - lost * (item.number in exam.families[name])
        for name in exam.counted_families
    }
    try:
        score = checked_score(exam, correct, families)
    except InputError:
        raise misfit from None
    add_count(
        desk,
        entry.sitting,
        score,
        latest.marking,
        markings=latest.markings,
        reason=item.reason,
        voided_item=item.number,
    )
