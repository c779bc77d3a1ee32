"""Counts, corrections and voids that the operator types in."""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from lacre.errors import InputError
from lacre.formats import counts as formats
from lacre.formats.records import new_id
from lacre.site.boards import results
from lacre.site.exams.budget import retire_if_spent
from lacre.site.exams.lifecycle import lock_benchmark
from lacre.site.log import Action, record
from lacre.site.models import Exam, Showing, Sitting, User
from lacre.site.rules import require_operator
from lacre.terms import Marking, Method, Mode, Presentation


@transaction.atomic
def type_count(
    exam: Exam,
    *,
    entrant: formats.Entrant,
    provider: str,
    shown_before: bool,
    mode: Mode,
    presentation: Presentation,
    method: Method,
    started: datetime,
    seconds: float,
    correct: int,
    marking: Marking,
    actor: User,
) -> Sitting:
    """`shown_before` adds to what the site's own log of showings says; it cannot deny it."""
    require_operator(actor)
    lock_benchmark(exam)
    count = _new_count(exam, correct, marking)
    earlier = exam.showings.filter(at__date__lte=started.date()).values_list("to", flat=True)
    reported = formats.Sitting(
        id=new_id(),
        entrant=entrant,
        provider=provider,
        shown_before=shown_before or formats.name_key(provider) in map(formats.name_key, earlier),
        mode=mode,
        presentation=presentation,
        method=method,
        started=started,
        seconds=seconds,
    )
    sitting = results.add_sitting(exam, reported, typed=True)
    results.add_count(sitting, count, typed=True)
    Showing.objects.create(exam=exam, sitting=sitting, to=provider, at=started, typed=True)
    retire_if_spent(exam)
    record(Action.TYPED_COUNT, actor=actor, exam=exam, detail=entrant.name)
    return sitting


@transaction.atomic
def correct_count(sitting: Sitting, *, correct: int, reason: str, actor: User) -> None:
    """Add a correction. The count that it corrects stays on the board."""
    _lock_standing(sitting, actor)
    latest = results.latest_count(sitting)
    if latest is None:
        raise InputError("This sitting has no count to correct yet.")
    if latest.correct == correct:
        raise InputError("That is the published count already.")
    correction = _new_count(sitting.exam, correct, Marking(latest.marking), reason)
    results.add_count(sitting, correction, typed=True)
    record(Action.CORRECTED_COUNT, actor=actor, exam=sitting.exam, detail=sitting.entrant_name)


@transaction.atomic
def void_sitting(sitting: Sitting, *, reason: str, actor: User) -> None:
    _lock_standing(sitting, actor)
    sitting.void_reason, sitting.voided_at = reason, timezone.now()
    sitting.save()
    record(Action.VOIDED_SITTING, actor=actor, exam=sitting.exam, detail=sitting.entrant_name)


def counted_sittings(exam: Exam) -> list[Sitting]:
    standing = exam.sittings.filter(voided_at=None, counts__sequence=0)
    return list(standing.order_by("entrant_key", "mode").prefetch_related("counts"))


@transaction.atomic
def void_item(
    exam: Exam, *, number: int, reason: str, corrected: Mapping[str, int], actor: User
) -> None:
    """Void an item for everyone at once. `corrected` is each sitting's new count, by its id."""
    require_operator(actor)
    lock_benchmark(exam)
    voided = formats.VoidedItem(number=number, reason=reason, at=timezone.now())
    results.add_voided_item(exam, voided)
    for sitting in counted_sittings(exam):
        *_, latest = sitting.counts.all()
        correct = corrected.get(sitting.pk)
        if correct is None or latest.correct - correct not in (0, 1):
            raise InputError(
                "Without one item, the count of {name} is either the same or one less.",
                name=sitting.entrant_name,
            )
        correction = _new_count(exam, correct, Marking(latest.marking), reason, number)
        results.add_count(sitting, correction, typed=True)
    record(Action.VOIDED_ITEM, actor=actor, exam=exam, detail=number)


def _lock_standing(sitting: Sitting, actor: User) -> None:
    require_operator(actor)
    lock_benchmark(sitting.exam)
    sitting.refresh_from_db()
    if sitting.voided_at:
        raise InputError("This sitting is already void.")


def _new_count(
    exam: Exam,
    correct: int,
    marking: Marking,
    reason: str | None = None,
    voided_item: int | None = None,
) -> formats.Count:
    items = results.items_in_play(exam)
    if correct > items:
        raise InputError(
            "A count of {correct} is above the test's {items} items.", correct=correct, items=items
        )
    return formats.Count(
        id=new_id(),
        at=timezone.now(),
        correct=correct,
        items=items,
        marking=marking,
        reason=reason,
        voided_item=voided_item,
    )
