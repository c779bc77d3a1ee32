"""Where a person stands with each benchmark that they were invited to."""

from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import Q, QuerySet

from lacre.site.models import Count, Exam, Seat, State, Turn, User
from lacre.terms import Pool


class Stage(StrEnum):
    NOT_STARTED = auto()
    CLOSED = auto()
    RUNNING = auto()
    WAITING = auto()
    COUNTED = auto()
    VOIDED = auto()


@dataclass(frozen=True)
class Attendance:
    exam: Exam
    turn: Turn | None  # the latest
    count: Count | None
    stage: Stage
    may_start: bool

    @property
    def answered(self) -> int:
        return self.turn.answers.exclude(envelope=None).count() if self.turn else 0


def benchmarks_of(user: User) -> QuerySet[Exam]:
    """Those they have a seat at or have sat. A draft is not theirs to know of yet."""
    seated = Seat.objects.filter(user=user).values("exam")
    sat = Turn.objects.filter(user=user).values("exam")
    theirs = Exam.objects.filter(Q(pk__in=seated) | Q(pk__in=sat), pool=Pool.BENCHMARK)
    return theirs.exclude(state=State.DRAFT).order_by("-opened_at")


def attendance(exam: Exam, user: User) -> Attendance:
    """Call `close_overdue` first."""
    turn = exam.turns.filter(user=user).select_related("sitting").order_by("started").last()
    invited = exam.state == State.OPEN and exam.seats.filter(user=user).exists()
    if turn is None or turn.sitting is None:
        return Attendance(exam, None, None, Stage.NOT_STARTED if invited else Stage.CLOSED, invited)
    if turn.sitting.voided_at:
        return Attendance(exam, turn, None, Stage.VOIDED, invited)
    if turn.finished_at is None:
        return Attendance(exam, turn, None, Stage.RUNNING, may_start=False)
    count = turn.sitting.counts.last()
    return Attendance(exam, turn, count, Stage.COUNTED if count else Stage.WAITING, may_start=False)
