"""Building a test, which its author or an operator may do."""

from django.contrib import messages
from django.db.models import Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lacre.errors import InputError
from lacre.pages.translation import current_language, explain, ngettext
from lacre.site.exams import assembly, lifecycle, snapshots
from lacre.site.exams.desk_keys import former_seals
from lacre.site.exams.forms import ChoiceForm, DiscardForm, DraftForm, NewExamForm, families_text
from lacre.site.exams.numbering import items_numbered
from lacre.site.exams.overview import tests_of
from lacre.site.exams.views.older_tabs import showing, shown_in, unless_discarded, until_opened
from lacre.site.models import Exam, Item, User
from lacre.site.review.near_duplicates import sign
from lacre.site.review.states import ReviewStage, ReviewState, review_states
from lacre.site.rules import is_operator
from lacre.site.stored_items import items_of
from lacre.site.web.once import outcome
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
        exam = lifecycle.create_exam(**form.settings(), actor=actor, exam_id=outcome(request)[:32])
        return redirect("test", exam.pk)

    form = NewExamForm(*posted(request), initial={"minutes": 45, "language": current_language()})
    return form_page(request, "exams/new_test.html", form, act)


def draft_page(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    shown = snapshots.contents(exam)
    items = list(_with_first_plate(items_of(exam)))
    obstacle = lifecycle.obstacle(exam) if is_operator(actor) else None
    context = {
        "exam": exam,
        "items": items,
        "states": _states_for(actor, items),
        "former": former_seals(exam),
        "obstacle": obstacle and explain(obstacle),
        "shown": shown,
    }
    return render(request, "exams/draft.html", context)


@unless_discarded
@for_authors
@until_opened
def edit(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: DraftForm) -> HttpResponse:
        lifecycle.edit_draft(exam, **form.settings(), actor=actor, shown=shown_in(request))
        return redirect("test", exam.pk)

    saved = {
        "title": exam.title,
        "language": exam.language,
        "minutes": exam.time_limit // 60,
        "families": families_text(exam.families),
    }
    form = DraftForm(*posted(request), initial=saved)
    present = snapshots.settings(exam)
    return showing(request, "exams/edit_draft.html", form, act, present, exam=exam)


@unless_discarded
@for_authors
@until_opened
def choose(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    shown, placed = shown_in(request), snapshots.order(exam).split()
    free = _with_first_plate(assembly.candidates(exam, actor=actor).select_related("author"))
    items = {item.pk: item for item in free}
    numbers = {item: number for number, item in enumerate(placed, 1)}
    form = ChoiceForm(*posted(request), items=list(items), numbers=numbers)
    if form.is_valid():
        _sign_ahead(items_of(exam).exclude(pk__in=form.chosen()))
        deleting = request.POST.get("delete", "").split()
        try:
            assembly.choose_items(exam, form.chosen(), shown=shown, deleting=deleting, actor=actor)
        except InputError as error:
            form.add_error(None, explain(error))
        else:
            if shown is not None and (lost := form.lost()):
                messages.warning(request, _lost(lost))
            return redirect("test", exam.pk)

    chosen = form.chosen() if form.is_bound else placed
    added = [] if shown is None else [it for it in placed if it not in {*shown.split(), *chosen}]
    order = [items.pop(item) for item in (*chosen, *added) if item in items]
    doomed = {it: place for it, place in lifecycle.perishable(exam).items() if it in items}
    context = {
        "exam": exam,
        "form": form,
        "shown": " ".join(placed),
        "numbers": numbers,
        "order": order,
        "added": added,
        "spare": sorted(items.values(), key=lambda item: item.pk not in doomed),
        "doomed": doomed,
        "doomed_names": items_numbered(doomed.values()),
        "states": _states_for(actor, [*order, *items.values()]),
    }
    return render(request, "exams/choose.html", context, status=400 if form.errors else 200)


def _lost(count: int) -> str:
    return ngettext(
        "Left out: {n} item that was deleted, or taken by another test, while you chose.",
        "Left out: {n} items that were deleted, or taken by another test, while you chose.",
        count,
    )


@unless_discarded
@for_authors
@until_opened
def discard(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    def act(form: DiscardForm) -> HttpResponse:
        _sign_ahead(items_of(exam))
        if "items_only" in request.POST:
            lifecycle.remove_items(exam, actor=actor, shown=shown_in(request))
            return redirect("test", exam.pk)
        lifecycle.delete_draft(exam, actor=actor, shown=shown_in(request))
        return redirect("my-drafts")

    present, doomed = snapshots.order(exam), lifecycle.perishable(exam)
    form = DiscardForm(*posted(request), asking=bool(doomed) and shown_in(request) == present)
    context = {
        "exam": exam,
        "doomed_names": items_numbered(doomed.values()),
        "doomed": doomed,
        "items": _with_first_plate(items_of(exam).filter(pk__in=doomed)),
    }
    return showing(request, "exams/discard.html", form, act, present, **context)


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
