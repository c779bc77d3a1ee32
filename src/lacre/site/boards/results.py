"""The checks and writes that every count goes through, whether typed in or from a file."""

from django.db import IntegrityError, transaction

from lacre.errors import InputError
from lacre.formats import counts as formats
from lacre.site.exams.lifecycle import presentations
from lacre.site.models import Count, Exam, Sitting, VoidedItem


def items_in_play(exam: Exam) -> int:
    return exam.placements.count() - exam.voided_items.count()


def latest_count(sitting: Sitting) -> Count | None:
    counts = list(sitting.counts.all())
    return counts[-1] if counts else None


def add_sitting(exam: Exam, reported: formats.Sitting, *, typed: bool) -> Sitting:
    """Store a sitting, without its counts."""
    name = reported.entrant.name
    if reported.presentation not in presentations(exam):
        raise InputError(
            "The sitting of {name} has a presentation that this test lacks.", name=name
        )
    check_clock(exam, reported)
    try:
        with transaction.atomic():
            return Sitting.objects.create(
                desk_id=None if typed else reported.id,
                exam=exam,
                entrant_kind=reported.entrant.kind,
                entrant_name=name,
                entrant_key=formats.name_key(name),
                provider=reported.provider or "",
                shown_before=reported.shown_before,
                mode=reported.mode,
                presentation=reported.presentation,
                method=reported.method,
                started=reported.started,
                seconds=reported.seconds,
                void_reason=reported.void.reason if reported.void else "",
                voided_at=reported.void.at if reported.void else None,
            )
    except IntegrityError:
        raise InputError(
            "{name} has already sat this test. Correct that count, or void that sitting first.",
            name=name,
        ) from None


def check_clock(exam: Exam, reported: formats.Sitting) -> None:
    if (reported.seconds or 0) > exam.time_limit:
        raise InputError(
            "The time of {name} is over the test's limit. What comes after the limit is blank.",
            name=reported.entrant.name,
        )


def add_count(sitting: Sitting, count: formats.Count, *, typed: bool) -> None:
    if not count.families.keys() <= sitting.exam.families.keys():
        raise InputError(
            "The count of {name} names a family that this test does not count apart.",
            name=sitting.entrant_name,
        )
    Count.objects.create(
        desk_id=None if typed else count.id,
        sitting=sitting,
        sequence=Count.objects.filter(sitting=sitting).count(),
        correct=count.correct,
        items=count.items,
        families={name: tally.model_dump() for name, tally in count.families.items()},
        marking=count.marking,
        markings=count.markings,
        reason=count.reason or "",
        voided_item=count.voided_item,
        at=count.at,
    )


def add_voided_item(exam: Exam, voided: formats.VoidedItem) -> None:
    if not exam.placements.filter(number=voided.number).exists():
        raise InputError("The test has no item {number}.", number=voided.number)
    if exam.voided_items.filter(number=voided.number).exists():
        raise InputError("Item {number} is already voided.", number=voided.number)
    if items_in_play(exam) == 1:
        raise InputError("A test's last item cannot be voided.")
    VoidedItem.objects.create(exam=exam, number=voided.number, reason=voided.reason, at=voided.at)


def check_same_items(exam: Exam) -> None:
    """An item is voided for everyone at once, so every standing count has one denominator."""
    items = items_in_play(exam)
    for sitting in exam.sittings.filter(voided_at=None).prefetch_related("counts"):
        count = latest_count(sitting)
        if count and count.items != items and sitting.desk_id is None:
            raise InputError(
                "The count of {name} was typed in, and the desk's file does not correct it for a "
                "voided item. Void that sitting, or void the item on the site first.",
                name=sitting.entrant_name,
            )
        if count and count.items != items:
            raise InputError(
                "The count of {name} would be out of {found} items, and the test has {items} in "
                "play. Void the same items on the site and at the desk. Nothing was changed.",
                name=sitting.entrant_name,
                found=count.items,
                items=items,
            )
