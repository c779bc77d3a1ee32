"""Building a test, which its author or an operator may do."""

from django import forms
from django.db.models import Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lacre.pages.translation import current_language
from lacre.site.exams import assembly, lifecycle
from lacre.site.exams.desk_keys import former_seals
from lacre.site.exams.forms import ChoiceForm, DraftForm, NewExamForm, families_text
from lacre.site.exams.overview import tests_of
from lacre.site.models import Exam, Item, User
from lacre.site.review.near_duplicates import sign
from lacre.site.review.states import ReviewStage, ReviewState, review_states
from lacre.site.rules import is_operator, require_builder
from lacre.site.stored_items import items_of
from lacre.site.web.responses import for_authors, form_page, posted
from lacre.terms import Origin


@for_authors
def mine(request: HttpRequest, actor: User) -> HttpResponse:
    if is_operator(actor):
        return redirect("operator")
    return render(request, "exams/my_drafts.html", {"exams": tests_of(actor)})


@for_authors
def create(request: HttpRequest, actor: User) -> HttpResponse:
    def act(form: NewExamForm) -> HttpResponse:
        return redirect("test", lifecycle.create_exam(**form.settings(), actor=actor).pk)

    form = NewExamForm(*posted(request), initial={"minutes": 45, "language": current_language()})
    return form_page(request, "exams/new_test.html", form, act)


def draft_page(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    items = list(_with_first_plate(items_of(exam)))
    context = {"exam": exam, "items": items, "states": _states_for(actor, items)}
    return render(request, "exams/draft.html", context | {"former": former_seals(exam)})


@for_authors
def edit(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    require_builder(actor, exam)

    def act(form: DraftForm) -> HttpResponse:
        lifecycle.edit_draft(exam, **form.settings(), actor=actor)
        return redirect("test", exam.pk)

    initial = {
        "title": exam.title,
        "language": exam.language,
        "minutes": exam.time_limit // 60,
        "families": families_text(exam.families),
    }
    form = DraftForm(*posted(request), initial=initial)
    return form_page(request, "exams/edit_draft.html", form, act, exam=exam)


@for_authors
def choose(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: ChoiceForm) -> HttpResponse:
        _sign_ahead(items_of(exam).exclude(pk__in=form.chosen()))
        assembly.choose_items(exam, form.chosen(), actor=actor)
        return redirect("test", exam.pk)

    numbers = dict(exam.placements.values_list("item", "number"))
    free = _with_first_plate(assembly.candidates(exam, actor=actor).select_related("author"))
    items = sorted(free, key=lambda item: numbers.get(item.pk, len(numbers) + 1))
    form = ChoiceForm(*posted(request), items=[item.pk for item in items], numbers=numbers)
    states = _states_for(actor, items)
    return form_page(request, "exams/choose.html", form, act, exam=exam, items=items, states=states)


@for_authors
def discard(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    require_builder(actor, exam)

    def act(form: forms.Form) -> HttpResponse:
        _sign_ahead(items_of(exam))
        if "items_only" in request.POST:
            lifecycle.remove_items(exam, actor=actor)
            return redirect("test", exam.pk)
        lifecycle.delete_draft(exam, actor=actor)
        return redirect("my-drafts")

    return form_page(request, "exams/discard.html", forms.Form(*posted(request)), act, exam=exam)


def _sign_ahead(leaving: QuerySet[Item]) -> None:
    """Deleting an item needs its signature, which is too slow to make under the write lock."""
    sign(leaving.exclude(origin=Origin.WRITTEN))


def _with_first_plate(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.annotate(first_plate=Min("plates__number"))


def _states_for(actor: User, items: list[Item]) -> dict[str, ReviewState]:
    """An author is told only that one of their own items came back."""
    if is_operator(actor):
        return review_states(items)
    own = review_states(item for item in items if item.author_id == actor.pk)
    return {item: state for item, state in own.items() if state.stage == ReviewStage.DISPUTED}
