"""A person's time at a test: starting and finishing, all by the server's clock.

Nothing runs at the deadline. A turn is over once it has passed, whatever its row says, and
`close_overdue` brings the rows up to date for whoever is about to read results.
"""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from lacre.answers.kinds import load_answer
from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.site.exams.budget import log_showing
from lacre.site.exams.lifecycle import lock, presentations
from lacre.site.intake.keys import practice_key, required_keys
from lacre.site.intake.sealing import is_practice_key
from lacre.site.models import (
    Exam,
    Placement,
    Seat,
    Sitting,
    State,
    Turn,
    User,
    VoidedItem,
)
from lacre.site.sittings.players import Player, check_rate, keyed_digest
from lacre.site.stored_items import knows_items
from lacre.terms import EntrantKind, Method, Mode, Pool


def running() -> QuerySet[Turn]:
    return Turn.objects.filter(
        finished_at=None, deadline__gt=timezone.now(), sitting__voided_at=None
    )


def standing_items(exam_id: str) -> QuerySet[Placement]:
    """The test's items in order, without the voided ones."""
    voided = VoidedItem.objects.filter(exam=exam_id).values("number")
    return Placement.objects.filter(exam=exam_id).exclude(number__in=voided)


def memory_key(turn: Turn) -> str:
    """256 bits in hex, under which a browser remembers its choices. It is stored nowhere."""
    return keyed_digest("memory", turn.pk)


@transaction.atomic
def start_benchmark(exam: Exam, *, actor: User) -> Turn:
    """Start the clock, or return the turn that is already running."""
    lock(exam)
    if exam.pool != Pool.BENCHMARK or not Seat.objects.filter(exam=exam, user=actor).exists():
        raise PermissionDenied
    if current := running().filter(exam=exam, user=actor).first():
        return current
    entrant_key = f"user:{actor.pk}"
    earlier = exam.sittings.filter(entrant_kind=EntrantKind.PERSON, entrant_key=entrant_key)
    if earlier.filter(voided_at=None).exists():
        raise InputError("You have already sat this test. A benchmark is sat once.")
    _require_open(exam)
    required_keys()
    first, insider = not earlier.exists(), knows_items(actor, exam)
    turn = _new_turn(exam, actor, first=first, ranked=not insider)
    turn.sitting = Sitting.objects.create(
        id=turn.pk,
        desk_id=turn.pk,
        exam=exam,
        entrant_kind=EntrantKind.PERSON,
        entrant_key=entrant_key,
        entrant_name=f"P-{turn.pk[:6].upper()}",
        shown_before=insider or not first,
        mode=Mode.ANSWERS,
        presentation=turn.presentation,
        method=Method.SITE,
        ranked=turn.ranked,
        started=turn.started,
    )
    turn.save(force_insert=True)
    log_showing(exam, to=turn.sitting.entrant_name, sitting=turn.sitting)
    return turn


@transaction.atomic
def start_practice(exam: Exam, *, player: Player) -> Turn:
    """Start the clock, or return the turn that is already running."""
    lock(exam)
    if exam.pool != Pool.PRACTICE or not player.visitor:
        raise PermissionDenied
    if current := running().filter(player.owns, exam=exam).first():
        return current
    _require_open(exam)
    check_rate(exam, player, timezone.now())
    first = not exam.turns.filter(player.owns).exists()
    turn = _new_turn(exam, player.user, first=first, ranked=would_rank(exam, player))
    turn.visitor, turn.address = player.visitor, "" if player.user else player.address
    turn.save(force_insert=True)
    return turn


def would_rank(exam: Exam, player: Player) -> bool:
    """Only a signed-in player's first sight of a practice test ranks."""
    if player.user is None or knows_items(player.user, exam):
        return False
    return not exam.turns.filter(player.owns).exists()


def finish(turn: Turn) -> None:
    """Submit what was saved. Finishing again changes nothing."""
    marks: dict[bytes, bool] = {}
    if turn.pool == Pool.PRACTICE:
        _mark_practice(turn, marks)  # a written answer can take seconds: not under the lock
    with transaction.atomic():
        turn.refresh_from_db(from_queryset=Turn.objects.select_for_update())
        if turn.finished_at:
            return
        turn.finished_at = min(timezone.now(), turn.deadline)
        if turn.pool == Pool.PRACTICE:
            turn.grid = _mark_practice(turn, marks)
            turn.correct = sum(turn.grid.values())
            turn.answered = turn.answers.exclude(envelope=None).count()
            turn.answers.all().delete()
        else:
            seconds = max(0.0, (turn.finished_at - turn.started).total_seconds())
            Sitting.objects.filter(pk=turn.pk, seconds=None).update(seconds=seconds)
        turn.save(update_fields=["finished_at", "correct", "grid", "answered"])


def close_overdue() -> None:
    """Finish every turn whose time ran out or whose sitting was voided. Cheap if there is none."""
    now = timezone.now()
    unfinished = Turn.objects.filter(finished_at=None)
    over = unfinished.filter(Q(deadline__lte=now) | Q(sitting__voided_at__isnull=False))
    if not over.exists():
        return
    # A whole hall reaches a benchmark's deadline at once, and there is nothing to mark.
    out_of_time = unfinished.filter(pool=Pool.BENCHMARK, deadline__lte=now)
    with transaction.atomic():
        limit = Exam.objects.filter(pk=OuterRef("exam")).values("time_limit")
        sittings = Sitting.objects.filter(pk__in=out_of_time.values("sitting"), seconds=None)
        sittings.update(seconds=Subquery(limit))
        out_of_time.update(finished_at=F("deadline"))
    for turn in over:
        finish(turn)


def _require_open(exam: Exam) -> None:
    if exam.state != State.OPEN:
        raise InputError("This test is not open for new sittings.")


def _new_turn(exam: Exam, user: User | None, *, first: bool, ranked: bool) -> Turn:
    now = timezone.now()
    return Turn(
        id=new_id(),
        exam=exam,
        pool=exam.pool,
        user=user,
        first=first,
        ranked=ranked,
        presentation=presentations(exam)[0],
        started=now,
        deadline=now + timedelta(seconds=exam.time_limit),
    )


@sensitive_variables()
def _mark_practice(turn: Turn, marks: dict[bytes, bool]) -> dict[str, bool]:
    """`marks` remembers the envelopes already marked."""
    key = practice_key()
    envelopes = dict(turn.answers.values_list("item_id", "envelope"))
    grid = {}
    for placement in standing_items(turn.exam_id).select_related("item"):
        item, envelope = placement.item, bytes(envelopes.get(placement.item_id) or b"")
        if envelope and envelope not in marks:
            answer = load_answer(key.open(envelope, "An answer"))
            marks[envelope] = is_practice_key(item, answer, key)
        grid[item.pk] = marks.get(envelope, False)
    return grid
