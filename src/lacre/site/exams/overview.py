"""Every test's state at a glance, in one query however many there are."""

from typing import Any

from django.db.models import Count, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from lacre.site.models import (
    Exam,
    OnlineSitting,
    Placement,
    Role,
    Showing,
    Sitting,
    User,
    VoidedItem,
)
from lacre.site.rules import is_operator, require
from lacre.terms import Method


def tests_of(actor: User) -> QuerySet[Exam]:
    """All of them for an operator; for an author, those that they made."""
    require(actor, Role.AUTHOR, Role.OPERATOR)
    exams = Exam.objects.all() if is_operator(actor) else Exam.objects.filter(creator=actor)
    counted: QuerySet[Exam] = exams.annotate(
        item_count=_per_test(Placement.objects.all()) - _per_test(VoidedItem.objects.all()),
        voided_count=_per_test(VoidedItem.objects.all()),
        showing_count=_per_test(Showing.objects.all()),
        play_count=_per_test(OnlineSitting.objects.exclude(correct=None)),
        sheets_waiting=_per_test(waiting_sheets()),
    )
    return counted.select_related("creator").order_by("-created_at")


def waiting_sheets() -> QuerySet[Sitting]:
    """People's finished sittings whose counts have not come back from the desk."""
    finished = Sitting.objects.filter(method=Method.SITE, voided_at=None, seconds__isnull=False)
    return finished.filter(counts=None)


def _per_test(rows: QuerySet[Any]) -> Coalesce:
    counts = rows.filter(exam=OuterRef("pk")).order_by().values("exam").annotate(n=Count("pk"))
    return Coalesce(Subquery(counts.values("n")), 0, output_field=IntegerField())
