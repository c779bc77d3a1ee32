"""A person's sitting on the site: starting and finishing, all by the server's clock.

Nothing runs at the deadline. A sitting is over once it has passed, whatever its row says, and
`close_overdue` and `mark_overdue` bring the rows up to date for whoever reads results.
"""

from datetime import datetime, timedelta
from hashlib import sha256
from time import sleep

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.site.exams.budget import retire_if_spent
from lacre.site.exams.lifecycle import presentations
from lacre.site.intake.keys import required_keys
from lacre.site.intake.practice_key import are_right
from lacre.site.locks import lock_rows
from lacre.site.models import (
    Exam,
    OnlineSitting,
    Placement,
    Seat,
    Showing,
    Sitting,
    State,
    User,
    VoidedItem,
)
from lacre.site.review.insiders import knows_items
from lacre.site.sittings.players import Player, check_rate, keyed_digest
from lacre.terms import EntrantKind, Language, Method, Mode, Pool

SETTLING = timedelta(seconds=10)
"""How long after a deadline a sheet is left alone, for answers still queued at another worker."""
_AT_ONCE = 20_000  # SQLite takes 32,766 values in a query


def running() -> QuerySet[OnlineSitting]:
    return OnlineSitting.objects.filter(
        finished_at=None, deadline__gt=timezone.now(), board_row__voided_at=None
    )


def standing_items(exam_id: str) -> QuerySet[Placement]:
    """The test's items in order, without the voided ones."""
    voided = VoidedItem.objects.filter(exam=exam_id).values("number")
    return Placement.objects.filter(exam=exam_id).exclude(number__in=voided)


def memory_key(sitting: OnlineSitting) -> str:
    """256 bits in hex, under which a browser remembers its choices. It is stored nowhere."""
    return keyed_digest("memory", sitting.pk)


def start_benchmark(exam: Exam, *, actor: User) -> OnlineSitting:
    """Start the clock, or return the sitting that is already running."""
    return _start_benchmark(exam, actor, insider=knows_items(actor, exam))


@transaction.atomic
def _start_benchmark(exam: Exam, actor: User, *, insider: bool) -> OnlineSitting:
    _lock_for_start(exam, actor)
    if exam.pool != Pool.BENCHMARK or not Seat.objects.filter(exam=exam, user=actor).exists():
        raise PermissionDenied
    theirs = OnlineSitting.objects.filter(exam=exam, user=actor)
    voids = list(theirs.values_list("board_row__voided_at", flat=True))
    if None in voids:
        if current := running().filter(exam=exam, user=actor).first():
            return current
        raise InputError("You have already sat this test. A benchmark is sat once.")
    required_keys()
    sitting = _new_sitting(exam, actor, first=not voids, ranked=not insider)
    while Sitting.objects.filter(exam=exam, entrant_name=_code(sitting)).exists():
        sitting.pk = new_id()
    sitting.board_row = Sitting.objects.create(
        id=sitting.pk,
        desk_id=sitting.pk,
        exam=exam,
        entrant_kind=EntrantKind.PERSON,
        entrant_key=f"user:{actor.pk}",
        entrant_name=_code(sitting),
        shown_before=insider or bool(voids),
        mode=Mode.ANSWERS,
        presentation=sitting.presentation,
        method=Method.SITE,
        ranked=sitting.ranked,
        started=sitting.started,
    )
    sitting.save(force_insert=True)
    # Made of the code, so that two who draw the same one at the same moment cannot both keep it.
    showing = sha256(f"{exam.pk} {_code(sitting)}".encode()).hexdigest()[:32]
    Showing.objects.create(
        id=showing, exam=exam, sitting_id=sitting.pk, to=_code(sitting), at=sitting.started
    )
    # Last, since the budget is the one thing for which a hall's starts must take turns.
    _take_turn(exam)
    _require_open(exam)
    retire_if_spent(exam)
    return sitting


def start_practice(exam: Exam, *, player: Player, to_rank: bool = False) -> OnlineSitting:
    """Start the clock, or return the sitting that is already running.

    `to_rank` is for a player who was told that it would, and who has only one first sight.
    """
    return _start_practice(exam, player, may_rank=would_rank(exam, player), to_rank=to_rank)


@transaction.atomic
def _start_practice(exam: Exam, player: Player, *, may_rank: bool, to_rank: bool) -> OnlineSitting:
    _lock_for_start(exam, player.user)
    _take_turn(exam)
    if exam.pool != Pool.PRACTICE or not player.visitor:
        raise PermissionDenied
    if current := running().filter(player.has_played, exam=exam).first():
        return current
    _require_open(exam)
    check_rate(exam, player, timezone.now())
    first = not exam.online_sittings.filter(player.has_played).exists()
    if to_rank and not (first and may_rank):
        raise InputError(
            "The clock has not started. That page was out of date: this sitting would not rank."
        )
    sitting = _new_sitting(exam, player.user, first=first, ranked=first and may_rank)
    sitting.visitor, sitting.address = player.visitor, "" if player.user else player.address
    sitting.save(force_insert=True)
    return sitting


def would_rank(exam: Exam, player: Player) -> bool:
    """Only a signed-in player's first sight of a practice test ranks."""
    if player.user is None or exam.online_sittings.filter(player.has_played).exists():
        return False
    return not knows_items(player.user, exam)


def finish(sitting: OnlineSitting, arrived: datetime | None = None) -> None:
    """Submit what was saved by the time that this was asked. Finishing again changes nothing."""
    is_practice = sitting.pool == Pool.PRACTICE
    while not sitting.finished_at:
        # A written answer can take seconds to mark, so that is done before the lock is taken.
        marked = _saved(sitting) if is_practice else {}
        grid = _grid(sitting, marked) if is_practice else {}
        with transaction.atomic():
            sitting.refresh_from_db(
                from_queryset=OnlineSitting.objects.select_for_update(no_key=True)
            )
            if sitting.finished_at or (is_practice and _saved(sitting) != marked):
                continue
            sitting.finished_at = min(arrived or timezone.now(), sitting.deadline)
            if is_practice:
                sitting.grid, sitting.answered = grid, len(marked)
                sitting.correct, sitting.collected = sum(grid.values()), True
                sitting.answers.update(envelope=None)  # their sequences say what arrived
            else:
                seconds = max(0.0, (sitting.finished_at - sitting.started).total_seconds())
                Sitting.objects.filter(pk=sitting.pk, seconds=None).update(seconds=seconds)
            sitting.save(update_fields=["finished_at", "correct", "grid", "answered", "collected"])


def close_overdue() -> None:
    """Finish the sittings of benchmarks that ran out of time or were voided. Cheap if none did."""
    now = timezone.now()
    unfinished = OnlineSitting.objects.filter(finished_at=None, pool=Pool.BENCHMARK)
    over = unfinished.filter(Q(deadline__lte=now) | Q(board_row__voided_at__isnull=False))
    if not over.exists():
        return
    # A whole hall reaches its deadline at once, and there is nothing to mark.
    with transaction.atomic():
        ours = lock_rows(unfinished.filter(deadline__lte=now))[:_AT_ONCE]
        limit = Exam.objects.filter(pk=OuterRef("exam")).values("time_limit")
        Sitting.objects.filter(pk__in=ours, seconds=None).update(seconds=Subquery(limit))
        OnlineSitting.objects.filter(pk__in=ours).update(finished_at=F("deadline"))
    for sitting in over:
        finish(sitting)


def mark_overdue(player: Player, *, and_others: bool = True) -> None:
    """Finish practice that ran out of time: the player's own at once, others' after `SETTLING`."""
    now = timezone.now()
    over = OnlineSitting.objects.filter(finished_at=None, pool=Pool.PRACTICE, deadline__lte=now)
    settled = Q(deadline__lte=now - SETTLING) if and_others else Q()
    for sitting in over.filter(player.owns | settled):
        finish(sitting)


def collect(exam: Exam) -> None:
    """Call before reading a benchmark's sheets. Those marked `collected` take no more answers."""
    close_overdue()
    asked = timezone.now()
    ended = OnlineSitting.objects.filter(exam=exam, finished_at__lte=asked, collected=False)
    if last := ended.filter(finished_at=F("deadline")).aggregate(last=Max("deadline"))["last"]:
        sleep(max(0, (last + SETTLING - asked).total_seconds()))
    with transaction.atomic():
        lock_rows(ended)
        ended.update(collected=True)


def _lock_for_start(exam: Exam, user: User | None) -> None:
    """Keeps out this person's other starts and any change to the test, but not others' starts."""
    if connection.features.has_select_for_update:
        with connection.cursor() as cursor:
            if user:
                cursor.execute("SELECT FROM site_user WHERE id = %s FOR NO KEY UPDATE", [user.pk])
            cursor.execute("SELECT FROM site_exam WHERE id = %s FOR KEY SHARE", [exam.pk])


def _take_turn(exam: Exam) -> None:
    """Among starts. Two that held the test and then took `lifecycle.lock` would deadlock."""
    exam.refresh_from_db(
        fields=["state", "budget"], from_queryset=Exam.objects.select_for_update(no_key=True)
    )


def _code(sitting: OnlineSitting) -> str:
    return f"P-{sitting.pk[:6].upper()}"


def _require_open(exam: Exam) -> None:
    if exam.state != State.OPEN:
        raise InputError("This test is not open for new sittings.")


def _new_sitting(exam: Exam, user: User | None, *, first: bool, ranked: bool) -> OnlineSitting:
    now = timezone.now()
    return OnlineSitting(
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


def _saved(sitting: OnlineSitting) -> dict[str, bytes]:
    envelopes = sitting.answers.values_list("item_id", "envelope")
    return {item: bytes(envelope) for item, envelope in envelopes if envelope}


def _grid(sitting: OnlineSitting, saved: dict[str, bytes]) -> dict[str, bool]:
    items = [placed.item for placed in standing_items(sitting.exam_id).select_related("item")]
    answers = ((item, saved[item.pk]) for item in items if item.pk in saved)
    right = are_right(answers, Language(sitting.exam.language))
    return {item.pk: right.get(item.pk, False) for item in items}
