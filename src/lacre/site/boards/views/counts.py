"""Counts coming back from the desk, as a file or typed in."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from lacre.pages.translation import _, ngettext
from lacre.site.boards import typed_counts
from lacre.site.boards.counts_file import import_counts
from lacre.site.boards.forms import counts as forms
from lacre.site.boards.results import latest_count
from lacre.site.models import Exam, User
from lacre.site.web.responses import for_operators, form_page, posted


@for_operators
def import_file(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: forms.CountsFileForm) -> HttpResponse:
        file = form.cleaned_data["file"]
        imported = import_counts(exam, file.read(), file.name, actor=actor)
        if imported.counts:
            news = ngettext("{n} count is published.", "{n} counts are published.", imported.counts)
        elif imported.other_changes:
            news = _("The board is updated. The file holds no new count.")
        else:
            news = _("The board already has everything in this file.")
        return _back(request, exam, news)

    form = forms.CountsFileForm(*posted(request))
    return form_page(request, "boards/import_counts.html", form, act, exam=exam)


@for_operators
def type_in(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: forms.TypedCountForm) -> HttpResponse:
        typed_counts.type_count(exam, **form.sitting(), actor=actor)
        return _back(request, exam, _("The count is published."))

    form = forms.TypedCountForm(*posted(request), exam=exam)
    return form_page(request, "boards/type_count.html", form, act, exam=exam)


@for_operators
def correct(request: HttpRequest, exam: Exam, sitting_id: str, actor: User) -> HttpResponse:
    sitting = get_object_or_404(exam.sittings, pk=sitting_id)

    def act(form: forms.CorrectionForm) -> HttpResponse:
        typed_counts.correct_count(sitting, **form.cleaned_data, actor=actor)
        return _back(request, exam, _("The correction is published."))

    form = forms.CorrectionForm(*posted(request))
    context = {"exam": exam, "sitting": sitting, "count": latest_count(sitting)}
    return form_page(request, "boards/correct.html", form, act, **context)


@for_operators
def void_sitting(request: HttpRequest, exam: Exam, sitting_id: str, actor: User) -> HttpResponse:
    sitting = get_object_or_404(exam.sittings, pk=sitting_id)

    def act(form: forms.VoidSittingForm) -> HttpResponse:
        typed_counts.void_sitting(sitting, **form.cleaned_data, actor=actor)
        return _back(request, exam, _("The sitting is void."))

    form = forms.VoidSittingForm(*posted(request))
    return form_page(request, "boards/void_sitting.html", form, act, exam=exam, sitting=sitting)


@for_operators
def void_item(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: forms.VoidItemForm) -> HttpResponse:
        typed_counts.void_item(
            exam,
            number=form.cleaned_data["number"],
            reason=form.cleaned_data["reason"],
            corrected=form.corrected(),
            actor=actor,
        )
        return _back(request, exam, _("The item is void for everyone."))

    form = forms.VoidItemForm(*posted(request), sittings=typed_counts.counted_sittings(exam))
    return form_page(request, "boards/void_item.html", form, act, exam=exam)


def _back(request: HttpRequest, exam: Exam, news: str) -> HttpResponse:
    messages.success(request, news)
    return redirect("test", exam.pk)
