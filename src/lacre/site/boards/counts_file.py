"""Importing the desk's counts. The file is cumulative, so only what is new in it is added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import IntegrityError, transaction

from lacre.errors import InputError
from lacre.formats import counts as formats
from lacre.pages.translation import N_
from lacre.secrecy.envelopes import is_envelope
from lacre.site.boards import history, results
from lacre.site.boards.choices import options, settle
from lacre.site.boards.history import Fork, Voids
from lacre.site.exams.budget import retire_if_spent
from lacre.site.exams.lifecycle import lock_benchmark
from lacre.site.log import Action, record
from lacre.site.models import Count, Exam, Showing, Sitting, UnpublishedCount, User
from lacre.site.rules import require_operator

_CONTRADICTS = N_("{file} contradicts what is already published. Export it again.")


@dataclass
class Imported:
    """While there are `forks`, nothing of the file is published."""

    exam: Exam
    counts: int = 0
    other_changes: int = 0
    forks: list[Fork] = field(default_factory=list)
    # The board's count and the file's, where the board's replaced it or was chosen over it.
    overruled: list[tuple[Count, formats.Count]] = field(default_factory=list)


def import_counts(
    exam: Exam, data: bytes, file: str, *, actor: User, choices: Mapping[str, str] | None = None
) -> Imported:
    """All of the file or none of it. Importing it again, or an older one, changes nothing."""
    imported = try_counts(exam, data, file, actor=actor, choices=choices)
    if imported.forks:
        raise disagreement(imported.forks, file)
    return imported


def disagreement(forks: Sequence[Fork], file: str) -> InputError:
    return InputError(
        "Nothing was published: {file} and the board disagree about {names}. An operator must "
        "choose on the site which counts stand.",
        file=file,
        names=", ".join(results.label(fork.sitting) for fork in forks),
    )


@transaction.atomic
def try_counts(
    exam: Exam, data: bytes, file: str, *, actor: User, choices: Mapping[str, str] | None = None
) -> Imported:
    """Import the file, unless it has forks that `choices`, by sitting, leave open."""
    require_operator(actor)
    if is_envelope(data):
        raise InputError("{file} is for the desk. Upload the file that ends in .json.", file=file)
    document = formats.CountsFile.load(data, file)
    if (document.exam, document.fingerprint) != (exam.pk, exam.fingerprint):
        raise InputError("{file} is for another test than “{title}”.", file=file, title=exam.title)
    lock_benchmark(exam)

    imported = Imported(exam)
    try:
        voids = _merge_voids(document, imported, actor)
        offered = _merge_sittings(document, imported)
        for sitting in _with_counts(exam):
            counts = offered.get(sitting.pk, ())
            _merge_markings(sitting, counts, imported, file)
            _merge_counts(sitting, counts, voids, (choices or {}).get(sitting.pk), imported, actor)
    except IntegrityError:
        raise InputError(_CONTRADICTS, file=file) from None
    if imported.forks:
        transaction.set_rollback(True)
        return imported
    results.check_same_items(exam)
    for sitting in _with_counts(exam):
        board, counts = results.latest_count(sitting), offered.get(sitting.pk, ())
        if board and counts and not (sitting.voided_at or history.agree(counts[-1], board)):
            imported.overruled.append((board, counts[-1]))
    if imported.other_changes:
        retire_if_spent(exam)
    if imported.counts or imported.other_changes:
        record(Action.IMPORTED_COUNTS, actor=actor, exam=exam)
    return imported


def _with_counts(exam: Exam) -> list[Sitting]:
    sittings = exam.sittings.order_by("entrant_name", "mode", "presentation")
    return list(sittings.prefetch_related("counts", "unpublished"))


def _merge_voids(document: formats.CountsFile, imported: Imported, actor: User) -> Voids:
    exam = imported.exam
    on_the_site = frozenset(exam.voided_items.values_list("number", flat=True))
    voids = Voids(exam.placements.count(), on_the_site, document.voided_items)
    for voided in voids.new:
        results.add_voided_item(exam, voided, actor=actor)
        imported.other_changes += 1
    return voids


def _merge_sittings(
    document: formats.CountsFile, imported: Imported
) -> dict[str, Sequence[formats.Count]]:
    """All but the counts, which are returned by the site's id of their sitting."""
    exam = imported.exam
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
    return {by_desk_id[reported.id].pk: reported.counts for reported in document.sittings}


def _take_typed_twin(typed: list[Sitting], reported: formats.Sitting) -> Sitting | None:
    """The typed-in sitting that is this same one, if the operator was ahead of the file."""
    same = (formats.name_key(reported.entrant.name), reported.mode, reported.presentation)
    twins = [one for one in typed if (one.entrant_key, one.mode, one.presentation) == same]
    figures = {results.figures(count) for count in reported.counts}
    agreeing = [one for one in twins if figures & set(map(results.figures, one.counts.all()))]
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
    return sitting


def _merge_markings(
    sitting: Sitting, offered: Sequence[formats.Count], imported: Imported, file: str
) -> None:
    """A later marking that agrees is no new count."""
    rows = {row.desk_id: row for row in sitting.counts.all()}
    for count in offered:
        if row := rows.get(count.id):
            if not history.agree(count, row):
                raise InputError(_CONTRADICTS, file=file)
            if count.markings > row.markings:
                row.markings = count.markings
                row.save(update_fields=["markings"])
                imported.other_changes += 1


def _merge_counts(
    sitting: Sitting,
    offered: Sequence[formats.Count],
    voids: Voids,
    choice: str | None,
    imported: Imported,
    actor: User,
) -> None:
    new, step = history.unseen(sitting, offered), history.place(sitting, offered, voids)
    same: dict[str, Count] = {}
    if isinstance(step, Fork):
        if choice is None or choice not in options(step):
            imported.forks.append(step)
            return
        imported.counts += settle(step, choice, actor=actor)
    else:
        same = dict([step.same] if step.same else [])
        for count in step.publish:
            results.add_count(sitting, count, typed=False, actor=actor)
        imported.counts += len(step.publish)
    if new:
        published = set(Count.objects.filter(sitting=sitting).values_list("desk_id", flat=True))
        UnpublishedCount.objects.bulk_create(
            UnpublishedCount(id=count.id, sitting=sitting, same_as=same.get(count.id))
            for count in new
            if count.id not in published
        )
