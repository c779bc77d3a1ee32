"""Importing the desk's counts. The file is cumulative, so only what is new in it is added."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from django.db import IntegrityError, transaction

from lacre.errors import InputError
from lacre.formats import counts as formats
from lacre.pages.translation import N_, _, speaking
from lacre.secrecy.envelopes import is_envelope
from lacre.site.boards import results
from lacre.site.exams.budget import retire_if_spent
from lacre.site.exams.lifecycle import lock_benchmark
from lacre.site.log import Action, record
from lacre.site.models import Count, Exam, Showing, Sitting, User
from lacre.site.rules import require_operator

_REPLACES_TYPED = N_("The desk's file differs from the count that was typed in.")


@dataclass
class Imported:
    exam: Exam
    counts: int = 0
    other_changes: int = 0


@transaction.atomic
def import_counts(exam: Exam, data: bytes, file: str, *, actor: User) -> Imported:
    """All of the file or none of it. Importing it again, or an older one, changes nothing."""
    require_operator(actor)
    if is_envelope(data):
        raise InputError("{file} is for the desk. Upload the file that ends in .json.", file=file)
    document = formats.CountsFile.load(data, file)
    if (document.exam, document.fingerprint) != (exam.pk, exam.fingerprint):
        raise InputError("{file} is for another test than “{title}”.", file=file, title=exam.title)
    lock_benchmark(exam)

    imported = Imported(exam)
    try:
        _merge(document, imported)
    except IntegrityError:
        raise InputError(
            "{file} contradicts what is already published. Export it again.", file=file
        ) from None
    results.check_same_items(exam)
    if imported.other_changes:
        retire_if_spent(exam)
    if imported.counts or imported.other_changes:
        record(Action.IMPORTED_COUNTS, actor=actor, exam=exam)
    return imported


def _merge(document: formats.CountsFile, imported: Imported) -> None:
    exam = imported.exam
    already_voided = set(exam.voided_items.values_list("number", flat=True))
    for voided in document.voided_items:
        if voided.number not in already_voided:
            results.add_voided_item(exam, voided)
            imported.other_changes += 1
    if document.key_opened and not exam.key_opened:
        exam.key_opened = True
        exam.save()
        imported.other_changes += 1

    stored = list(exam.sittings.prefetch_related("counts"))
    typed = [sitting for sitting in stored if sitting.desk_id is None]
    by_desk_id = {sitting.desk_id: sitting for sitting in stored if sitting.desk_id}
    # Voided sittings go first, since a repeat is allowed only once its forerunner is void.
    for reported in sorted(document.sittings, key=lambda reported: reported.void is None):
        known = by_desk_id.get(reported.id) or _take_typed_twin(typed, reported)
        by_desk_id[reported.id] = _merge_sitting(known, reported, imported)

    logged = set(exam.showings.values_list("id", flat=True))
    typed_in = set(exam.showings.filter(typed=True).values_list("sitting_id", flat=True))
    for showing in document.showings:
        sitting = by_desk_id.get(showing.sitting or "")
        if showing.id not in logged and not (sitting and sitting.pk in typed_in):
            Showing.objects.create(
                id=showing.id, exam=exam, sitting=sitting, to=showing.to, at=showing.at
            )
            imported.other_changes += 1


def _take_typed_twin(typed: list[Sitting], reported: formats.Sitting) -> Sitting | None:
    """The typed-in sitting that is this same one, if the operator was ahead of the file."""
    same = (formats.name_key(reported.entrant.name), reported.mode, reported.presentation)
    twins = [one for one in typed if (one.entrant_key, one.mode, one.presentation) == same]
    figures = {_figures(count) for count in reported.counts}
    agreeing = [one for one in twins if figures & set(map(_figures, one.counts.all()))]
    alike = [one for one in twins if (one.voided_at is None) == (reported.void is None)]
    twin = next(iter(agreeing + alike), None)
    if twin:
        typed.remove(twin)
    return twin


def _merge_sitting(known: Sitting | None, reported: formats.Sitting, imported: Imported) -> Sitting:
    exam = imported.exam
    if known is None:
        sitting = results.add_sitting(exam, reported, typed=False)
        imported.other_changes += 1
    else:
        sitting = known
        results.check_clock(exam, reported)
        offered: dict[str, object] = {"desk_id": reported.id, "seconds": reported.seconds}
        if reported.void and sitting.voided_at is None:
            offered |= {"voided_at": reported.void.at, "void_reason": reported.void.reason}
        news = {
            name: value
            for name, value in offered.items()
            if value is not None and getattr(sitting, name) in (None, "")
        }
        imported.other_changes += Sitting.objects.filter(pk=sitting.pk).update(**news)

    published = list(known.counts.all()) if known else []
    markings = {count.id: count.markings for count in reported.counts}
    for old in published:
        if markings.get(old.desk_id or "", 0) > old.markings:
            old.markings = markings[old.desk_id or ""]
            old.save(update_fields=["markings"])
            imported.other_changes += 1
    new = _unpublished(reported.counts, published)
    _check_starts_from_the_board(reported, new, published)
    for count in new:
        if published and count.reason is None:
            with speaking(exam.language):
                count = count.model_copy(update={"reason": _(_REPLACES_TYPED)})
        results.add_count(sitting, count, typed=False)
        imported.counts += 1
    return sitting


def _check_starts_from_the_board(
    reported: formats.Sitting, new: Sequence[formats.Count], published: Sequence[Count]
) -> None:
    """Voiding an item at the desk must not undo a correction that was typed on the site."""
    known = reported.counts[: len(reported.counts) - len(new)]
    if not (known and new and published and all(count.voided_item for count in new)):
        return
    if _figures(known[-1]) != _figures(published[-1]):
        raise InputError(
            "The board gives {name} {board}, and the desk voided an item starting from {desk}. "
            "Correct whichever is wrong, then upload the counts again.",
            name=reported.entrant.name,
            board=published[-1].correct,
            desk=known[-1].correct,
        )


def _unpublished(
    offered: Sequence[formats.Count], published: Sequence[Count]
) -> Sequence[formats.Count]:
    """The desk's counts after the last one that the board has, by id or as it was typed in."""
    ids = {count.desk_id for count in published}
    newest = max((count.at for count in published if count.desk_id), default=None)
    typed_since = set(map(_figures, takewhile(lambda c: not c.desk_id, reversed(published))))
    known = [
        position
        for position, count in enumerate(offered, 1)
        if count.id in ids or _figures(count) in typed_since or (newest and count.at < newest)
    ]
    return offered[max(known, default=0) :]


def _figures(count: Count | formats.Count) -> tuple[int, int]:
    return count.correct, count.items
