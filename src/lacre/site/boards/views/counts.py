"""Counts, corrections and voids that are typed in."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from lacre.pages.translation import _
from lacre.site.boards import results, typed_counts
from lacre.site.boards.forms import counts as forms
from lacre.site.models import Exam, User
from lacre.site.web.responses import Form, for_operators, form_page, posted


@for_operators
def type_in(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: forms.TypedCountForm, seen: str | None) -> bool:
        return typed_counts.type_count(exam, **form.sitting(), actor=actor, seen=seen)

    form = forms.TypedCountForm(*posted(request), exam=exam)
    news, items = _("The count is published."), results.items_in_play(exam)
    return _page(request, exam, "type_count", form, act, news, items, items=items)


@for_operators
def give(request: HttpRequest, exam: Exam, sitting_id: str, actor: User) -> HttpResponse:
    sitting = get_object_or_404(exam.sittings, pk=sitting_id)

    def act(form: forms.FirstCountForm, seen: str | None) -> bool:
        return typed_counts.give_count(sitting, **form.cleaned_data, actor=actor, seen=seen)

    form = forms.FirstCountForm(*posted(request))
    news, items = _("The count is published."), results.items_in_play(exam)
    name = results.label(sitting)
    return _page(request, exam, "give_count", form, act, news, items, items=items, name=name)


@for_operators
def correct(request: HttpRequest, exam: Exam, sitting_id: str, actor: User) -> HttpResponse:
    sitting = get_object_or_404(exam.sittings, pk=sitting_id)
    count = results.latest_count(sitting)
    if count is None and request.method != "POST":
        return redirect("give-count", exam.pk, sitting.pk)

    def act(form: forms.CorrectionForm, seen: str | None) -> bool:
        return typed_counts.correct_count(sitting, **form.cleaned_data, actor=actor, seen=seen)

    form = forms.CorrectionForm(*posted(request))
    news, name = _("The correction is published."), results.label(sitting)
    shown = count.pk if count else ""
    return _page(request, exam, "correct", form, act, news, shown, name=name, count=count)


@for_operators
def void_sitting(request: HttpRequest, exam: Exam, sitting_id: str, actor: User) -> HttpResponse:
    sitting = get_object_or_404(exam.sittings, pk=sitting_id)

    def act(form: forms.VoidSittingForm, seen: str | None) -> bool:
        return typed_counts.void_sitting(sitting, **form.cleaned_data, actor=actor)

    form = forms.VoidSittingForm(*posted(request))
    news, name = _("The sitting is void."), results.label(sitting)
    return _page(request, exam, "void_sitting", form, act, news, "", name=name)


@for_operators
def void_item(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: forms.VoidItemForm, seen: str | None) -> bool:
        return typed_counts.void_item(
            exam,
            number=form.cleaned_data["number"],
            reason=form.cleaned_data["reason"],
            corrected=form.corrected(),
            actor=actor,
            seen=seen,
        )

    revision = results.revision(exam)
    form = forms.VoidItemForm(*posted(request), sittings=typed_counts.counted_sittings(exam))
    return _page(
        request, exam, "void_item", form, act, _("The item is void for everyone."), revision
    )


def _page(
    request: HttpRequest,
    exam: Exam,
    template: str,
    form: Form,
    act: Callable[[Form, str | None], bool],
    news: str,
    shown: object,
    **context: object,
) -> HttpResponse:
    """`shown` stands for what the page shows of the board, and comes back as `seen`."""
    seen = request.POST.get("seen")

    def answer(form: Form) -> HttpResponse:
        if act(form, seen):
            messages.success(request, news)
        else:
            messages.info(request, _("That is on the board already, and was not added again."))
        return redirect("test", exam.pk)

    # A slip in one field must not hide that the board has changed: only `act` tells of that.
    carried = seen if seen is not None and not form.is_valid() else shown
    page = f"boards/{template}.html"
    return form_page(request, page, form, answer, exam=exam, seen=carried, **context)
