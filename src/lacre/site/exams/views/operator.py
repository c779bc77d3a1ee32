"""The operator's overview, the desk's keys, the log and the practice sets."""

from collections.abc import Iterable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lacre.pages.translation import _, current_language
from lacre.site import log
from lacre.site.accounts.forms.own import KeysForm
from lacre.site.exams import snapshots
from lacre.site.exams.desk_keys import are_current, replace_keys
from lacre.site.exams.forms import PracticeSetsForm
from lacre.site.exams.overview import tests_of
from lacre.site.exams.practice_sets import RECIPES, generate_practice_sets, missing_sets
from lacre.site.exams.views.older_tabs import showing, shown_in
from lacre.site.intake.keys import current_keys
from lacre.site.models import Item, LogEntry, User
from lacre.site.review.exchange import waiting_reviews
from lacre.site.review.near_duplicates import near_duplicates
from lacre.site.sittings.online import close_overdue
from lacre.site.web.responses import for_operators, form_page, posted
from lacre.terms import Language, Pool

_LOG_PAGE = 100


@for_operators
def overview(request: HttpRequest, actor: User) -> HttpResponse:
    close_overdue()
    alike = near_duplicates(list(Item.objects.filter(pool=Pool.PRACTICE)))
    context = {"exams": tests_of(actor), "keys": current_keys(), "alike": len(alike)}
    context["can_generate"] = bool(missing_sets())
    return render(request, "exams/overview.html", context)


@for_operators
def keys(request: HttpRequest, actor: User) -> HttpResponse:
    def act(form: KeysForm) -> HttpResponse:
        replace_keys(**form.cleaned_data["keys"], actor=actor, shown=shown_in(request))
        messages.success(request, _("The desk's keys are saved."))
        return redirect("operator")

    current = current_keys()
    form = KeysForm(*posted(request), user=actor, replacing=current is not None)
    # The first keys' form has no password, and would be asked for one on arriving again.
    if form.errors and "keys" in form.cleaned_data and are_current(**form.cleaned_data["keys"]):
        return act(form)
    close_overdue()
    at_stake = {
        "exams": tests_of(actor).filter(pool=Pool.BENCHMARK).exclude(placements=None),
        "unplaced": Item.objects.filter(pool=Pool.BENCHMARK, placements=None).count(),
        "reviews": waiting_reviews().count(),
    }
    present = snapshots.keys(current)
    return showing(request, "exams/keys.html", form, act, present, keys=current, **at_stake)


@for_operators
def log_page(request: HttpRequest, actor: User) -> HttpResponse:
    page = Paginator(log.entries(actor=actor), _LOG_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "wording": dict(log.Action.choices), "items": _items_named(page)}
    return render(request, "exams/log.html", context)


def _items_named(entries: Iterable[LogEntry]) -> dict[str, Item]:
    """By subject. The log holds only a reference, since it outlives the item, and a version."""
    subjects = {entry.subject for entry in entries if entry.action == log.Action.SEALED_ITEM}
    items = Item.objects.annotate(ref=Left("pk", 8)).filter(ref__in={it[:8] for it in subjects})
    by_ref = {item.ref: item for item in items}
    return {subject: by_ref[subject[:8]] for subject in subjects if subject[:8] in by_ref}


@for_operators
def generate_practice(request: HttpRequest, actor: User) -> HttpResponse:
    def act(form: PracticeSetsForm) -> HttpResponse:
        generate_practice_sets(actor=actor, language=Language(form.cleaned_data["language"]))
        messages.success(request, _("The three practice sets are open."))
        return redirect("operator")

    form = PracticeSetsForm(*posted(request), initial={"language": current_language()})
    template = "exams/practice_sets.html"
    return form_page(request, template, form, act, recipes=RECIPES, missing=missing_sets())
