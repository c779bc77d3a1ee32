"""What a test's pages do when it has changed, opened or gone since they were loaded."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from lacre.pages.translation import _
from lacre.site.exams.snapshots import is_outdated
from lacre.site.log import Action
from lacre.site.models import Exam, LogEntry, User
from lacre.site.rules import require_builder
from lacre.site.web.errors import problem
from lacre.site.web.responses import Form, View, form_page


def shown_in(request: HttpRequest) -> str | None:
    return request.POST.get("shown")


def showing(
    request: HttpRequest,
    template: str,
    form: Form,
    act: Callable[[Form], HttpResponse],
    present: str,
    **context: object,
) -> HttpResponse:
    """`form_page` with a snapshot. It is renewed only once `act` has been able to object to it."""
    shown = request.POST.get("shown", present) if form.errors else present
    outdated = is_outdated(shown_in(request), present)
    return form_page(request, template, form, act, shown=shown, outdated=outdated, **context)


def until_opened(view: View) -> View:
    """Inside the role's guard, for a form that an open test has no use for."""

    @wraps(view)
    def checked(request: HttpRequest, exam: Exam, actor: User) -> HttpResponseBase:
        require_builder(actor, exam)
        if exam.is_draft or request.method == "POST":
            return view(request, exam=exam, actor=actor)
        messages.info(request, _("The test is open and frozen."))
        return redirect("test", exam.pk)

    return checked


def unless_discarded(view: View) -> View:
    """Outside the role's guard, which is what finds that there is no such test."""

    @wraps(view)
    def checked(request: HttpRequest, exam_id: str, **parts: Any) -> HttpResponseBase:
        try:
            return view(request, exam_id=exam_id, **parts)
        except (Http404, Exam.DoesNotExist):
            if not LogEntry.objects.filter(action=Action.DELETED_DRAFT, exam=exam_id).exists():
                raise
        if request.method == "POST":
            messages.info(request, _("The draft has been discarded."))
            return redirect("my-drafts")
        advice = _("Its written items are still with their authors.")
        return problem(request, 404, _("The draft has been discarded."), advice)

    return checked
