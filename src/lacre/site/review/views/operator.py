"""The operator's page of reviews, and the files that go between it and the desk."""

from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from lacre.errors import InputError
from lacre.pages.translation import _, explain, ngettext
from lacre.site.exams.desk_keys import sealed_to_former_keys
from lacre.site.models import Item, User
from lacre.site.review import exchange
from lacre.site.review.forms import VerdictsForm
from lacre.site.review.near_duplicates import near_duplicates
from lacre.site.review.states import ReviewStage, review_states
from lacre.site.stored_items import without_images
from lacre.site.web.responses import download, for_operators, form_page, posted

_PER_PAGE = 100


@for_operators
def overview(request: HttpRequest, actor: User) -> HttpResponse:
    def act(form: VerdictsForm) -> HttpResponse:
        file = form.cleaned_data["file"]
        _announce(request, exchange.import_verdicts(file.read(), file.name, actor=actor))
        return redirect("reviews")

    items = {item.pk: item for item in Item.objects.only("pool").order_by("-warranted_at", "pk")}
    states, order = review_states(items.values()), list(ReviewStage)

    def urgency(item: Item) -> tuple[bool, bool, int]:
        state = states[item.pk]
        return state.stage != ReviewStage.DISPUTED, not state.flags, order.index(state.stage)

    pages = Paginator(sorted(items.values(), key=urgency), _PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    former = sealed_to_former_keys().filter(reviews__in=exchange.waiting_reviews()).distinct()
    alike = near_duplicates(items.values())
    named = {item.pk for item in (*page, *former)}.union(alike, *alike.values())
    rows = without_images(Item.objects.filter(pk__in=named)).select_related("author")
    return form_page(
        request,
        "review/reviews.html",
        VerdictsForm(*posted(request)),
        act,
        page=page,
        rows={row.pk: row for row in rows.prefetch_related("placements__exam")},
        states=states,
        totals=Counter(state.stage for state in states.values()),
        waiting=exchange.waiting_reviews().count(),
        former=former,
        alike=alike,
    )


@for_operators
@require_POST
def reviews_file(request: HttpRequest, actor: User) -> HttpResponse:
    try:
        envelope = exchange.export_reviews(actor=actor)
    except InputError as error:
        messages.info(request, explain(error))
        return redirect("reviews")
    return download(envelope, "application/octet-stream", f"{timezone.now():%Y-%m-%d}.reviews.age")


def _announce(request: HttpRequest, imported: exchange.Imported) -> None:
    if imported.new:
        news = ngettext("{n} verdict is imported.", "{n} verdicts are imported.", imported.new)
        messages.success(request, news)
    else:
        messages.info(request, _("This file holds no new verdict."))
    if imported.outdated:
        news = ngettext(
            "{n} verdict was ignored: its item has changed or is not on this site.",
            "{n} verdicts were ignored: their items have changed or are not on this site.",
            imported.outdated,
        )
        messages.info(request, news)
