"""An author's items. To anyone but their author and the operators, they do not exist."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lacre.drawing.vision import seed_for
from lacre.pages.translation import _
from lacre.site.authoring import own_items, previews
from lacre.site.exams.desk_keys import resealable
from lacre.site.models import State, User
from lacre.site.review.feedback import feedback_on
from lacre.site.stored_items import as_record, without_images
from lacre.site.web.responses import for_authors, for_roles, plate_response, reporting

_PAGE = 60


@for_authors
def mine(request: HttpRequest, actor: User) -> HttpResponse:
    items = own_items.own_items(actor)
    feedback = feedback_on(items.only("pk"))
    listed = without_images(items).prefetch_related("placements__exam")
    # What cannot change any more asks nothing of its author, and goes with the rest.
    editable = listed.exclude(placements__exam__state__in=[State.OPEN, State.RETIRED])
    returned = editable.filter(pk__in=[pk for pk, it in feedback.items() if it.is_returned])
    flagged = editable.filter(
        pk__in=[pk for pk, it in feedback.items() if it.flags and not it.is_returned]
    )
    former = listed.filter(pk__in=resealable()).exclude(pk__in=returned | flagged)
    rest = listed.exclude(pk__in=returned | flagged).exclude(pk__in=resealable())
    context = {
        "returned": returned,
        "flagged": flagged,
        "former": former,
        "page": Paginator(rest, _PAGE).get_page(request.GET.get("page")),
        "feedback": feedback,
    }
    return render(request, "authoring/mine.html", context)


@for_roles()
def show(request: HttpRequest, actor: User, item_id: str) -> HttpResponse:
    if (row := own_items.visible_items(actor).filter(pk=item_id).first()) is None:
        return _gone(request, actor, item_id)
    item = as_record(row)
    context = {
        "row": row,
        "item": item,
        "is_own": own_items.own_items(actor).filter(pk=row.pk).exists(),
        "is_frozen": own_items.is_frozen(row),
        "is_deletable": own_items.is_deletable(row),
        "feedback": feedback_on([row])[row.pk],
        "has_former_seal": resealable().filter(pk=row.pk).exists(),
        "faults": previews.drawing_faults(item),
        "vision": previews.vision_url(item, seed_for(row.content_hash)),
    }
    return render(request, "authoring/item.html", context)


@for_roles()
def plate(request: HttpRequest, actor: User, item_id: str, number: int) -> HttpResponse:
    return plate_response(get_object_or_404(own_items.visible_items(actor), pk=item_id), number)


@for_roles()
def delete(request: HttpRequest, actor: User, item_id: str) -> HttpResponse:
    if (row := without_images(own_items.own_items(actor)).filter(pk=item_id).first()) is None:
        return _gone(request, actor, item_id)
    if request.method != "POST":
        with reporting(request):
            own_items.require_deletable(row)
            return render(request, "authoring/delete.html", {"row": row, "item": as_record(row)})
        return redirect("item", item_id)
    with reporting(request, _("The item was deleted.")):
        own_items.delete_item(row, actor=actor, version=request.POST.get("version"))
        return redirect("my-items")
    return redirect("item", item_id)


def _gone(request: HttpRequest, actor: User, item_id: str) -> HttpResponse:
    """Back, a second click and another tab all lead to an item that was just deleted."""
    if not own_items.was_deleted(item_id, actor=actor):
        raise Http404
    messages.info(request, _("You have already deleted that item."))
    return redirect("my-items")
