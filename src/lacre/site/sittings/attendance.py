"""Where a person stands with each benchmark that they were invited to."""

from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import Q, QuerySet

from lacre.site.models import Count, Exam, OnlineSitting, Seat, State, User
from lacre.terms import Pool


class AttendanceStage(StrEnum):
    NOT_STARTED = auto()
    CLOSED = auto()
    RUNNING = auto()
    WAITING = auto()
    COUNTED = auto()
    VOIDED = auto()


@dataclass(frozen=True)
class Attendance:
    exam: Exam
    sitting: OnlineSitting | None  # the latest
    count: Count | None
    stage: AttendanceStage
    may_start: bool

    @property
    def answered(self) -> int:
        return self.sitting.answers.exclude(envelope=None).count() if self.sitting else 0


def benchmarks_of(user: User) -> QuerySet[Exam]:
    """Those they have a seat at or have sat. A draft is not theirs to know of yet."""
    seated = Seat.objects.filter(user=user).values("exam")
    sat = OnlineSitting.objects.filter(user=user).values("exam")
    theirs = Exam.objects.filter(Q(pk__in=seated) | Q(pk__in=sat), pool=Pool.BENCHMARK)
    return theirs.exclude(state=State.DRAFT).order_by("-opened_at")


def attendance(exam: Exam, user: User) -> Attendance:
    """Call `close_overdue` first."""
    theirs = exam.online_sittings.filter(user=user).select_related("board_row")
    sitting = theirs.order_by("started").last()
    invited = exam.state == State.OPEN and exam.seats.filter(user=user).exists()
    if sitting is None or sitting.board_row is None:
        stage = AttendanceStage.NOT_STARTED if invited else AttendanceStage.CLOSED
        return Attendance(exam, None, None, stage, invited)
    if sitting.board_row.voided_at:
        return Attendance(exam, sitting, None, AttendanceStage.VOIDED, invited)
    if sitting.finished_at is None:
        return Attendance(exam, sitting, None, AttendanceStage.RUNNING, may_start=False)
    count = sitting.board_row.counts.last()
    stage = AttendanceStage.COUNTED if count else AttendanceStage.WAITING
    return Attendance(exam, sitting, count, stage, may_start=False)
