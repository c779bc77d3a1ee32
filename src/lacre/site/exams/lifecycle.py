"""A test's life: drafted, filled, and frozen on opening."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone

from lacre.errors import InputError
from lacre.formats.booklet import fingerprint
from lacre.formats.families import check_families
from lacre.site.exams.desk_keys import former_seals
from lacre.site.log import Action, record
from lacre.site.models import Exam, Role, State, User
from lacre.site.rules import require, require_builder, require_operator
from lacre.site.stored_items import disputed, items_of
from lacre.terms import Language, Origin, Pool, Presentation

DEFAULT_BUDGET = 100


def lock(exam: Exam) -> None:
    """Refresh `exam` and hold it until the transaction ends, so two changes cannot cross."""
    exam.refresh_from_db(from_queryset=Exam.objects.select_for_update())


def lock_draft(exam: Exam) -> None:
    lock(exam)
    if not exam.is_draft:
        raise InputError("This test is open, so its items and its time limit cannot change.")


def lock_open(exam: Exam) -> None:
    lock(exam)
    if exam.is_draft:
        raise InputError("Open the test first.")


def presentations(exam: Exam) -> tuple[Presentation, ...]:
    """An item that is one image and no text can only be shown as that image."""
    if not exam.placements.filter(item__pictured=False).exists():
        return (Presentation.VISION,)
    return tuple(Presentation)


def lock_benchmark(exam: Exam) -> None:
    """For whatever passes between the site and the desk."""
    lock_open(exam)
    if exam.pool != Pool.BENCHMARK:
        raise InputError("The site marks practice by itself, so nothing goes to the desk.")


@transaction.atomic
def create_exam(
    *, title: str, language: Language, time_limit: int, actor: User, pool: Pool = Pool.BENCHMARK
) -> Exam:
    require(actor, Role.AUTHOR, Role.OPERATOR)
    exam = Exam.objects.create(
        title=title, pool=pool, language=language, time_limit=time_limit, creator=actor
    )
    record(Action.CREATED_TEST, actor=actor, exam=exam)
    return exam


@transaction.atomic
def edit_draft(
    exam: Exam,
    *,
    title: str,
    language: Language,
    time_limit: int,
    families: Mapping[str, Sequence[int]],
    actor: User,
) -> None:
    require_builder(actor, exam)
    lock_draft(exam)
    check_families(families, exam.placements.count())
    exam.title, exam.language, exam.time_limit = title, language, time_limit
    exam.families = families
    exam.save()
    record(Action.EDITED_TEST, actor=actor, exam=exam)


def unplace_items(exam: Exam, keeping: Sequence[str] = ()) -> None:
    """Written items go back to their authors. Others exist only for their test, and are deleted."""
    items_of(exam).exclude(origin=Origin.WRITTEN).exclude(pk__in=keeping).delete()
    exam.placements.all().delete()
    exam.families = {}  # they name items by their place
    exam.save()


def _lock_own_draft(exam: Exam, actor: User) -> None:
    require_builder(actor, exam)
    lock_draft(exam)
    if items_of(exam).exclude(author=actor).exists():
        require_operator(actor)


@transaction.atomic
def remove_items(exam: Exam, *, actor: User) -> None:
    _lock_own_draft(exam, actor)
    unplace_items(exam)
    record(Action.REMOVED_ITEMS, actor=actor, exam=exam)


@transaction.atomic
def delete_draft(exam: Exam, *, actor: User) -> None:
    _lock_own_draft(exam, actor)
    record(Action.DELETED_DRAFT, actor=actor, exam=exam)
    unplace_items(exam)
    exam.delete()


@transaction.atomic
def open_exam(
    exam: Exam, *, actor: User, budget: int = DEFAULT_BUDGET, despite_former_seals: bool = False
) -> None:
    """Freeze the test and publish its fingerprint. Only a benchmark has a budget of showings."""
    require_operator(actor)
    lock_draft(exam)
    items = list(items_of(exam))
    sent_back = disputed(items)
    if numbers := [str(n) for n, item in enumerate(items, 1) if item.pk in sent_back]:
        raise InputError(
            "Disputed in review: item {numbers}. Have it sealed again, or leave it out.",
            numbers=", ".join(numbers),
        )
    if not despite_former_seals and (former := former_seals(exam)):
        raise InputError(
            "Sealed to a former seals key: item {numbers}. Have it sealed again, or tick the box.",
            numbers=former,
        )
    hashes = [item.content_hash for item in items]
    if not hashes:
        raise InputError("A test needs items before it can open.")
    check_families(exam.families, len(hashes))
    exam.fingerprint = fingerprint(
        salt=exam.salt, language=exam.language, time_limit=exam.time_limit, item_hashes=hashes
    )
    exam.budget = budget if exam.pool == Pool.BENCHMARK else None
    exam.state, exam.opened_at = State.OPEN, timezone.now()
    exam.save()
    record(Action.OPENED_TEST, actor=actor, exam=exam, detail=exam.fingerprint)
