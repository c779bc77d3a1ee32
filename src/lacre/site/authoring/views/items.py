"""An author's items. To anyone but their author and the operators, they do not exist."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lacre.drawing.vision import seed_for
from lacre.pages.translation import _
from lacre.site.authoring import own_items, previews
from lacre.site.exams.desk_keys import resealable
from lacre.site.models import User
from lacre.site.review.reviewing import FLAG_WORDING
from lacre.site.stored_items import as_record, disputed, without_images
from lacre.site.web.responses import for_authors, for_roles, plate_response, reporting

_PAGE = 60


@for_authors
def mine(request: HttpRequest, actor: User) -> HttpResponse:
    items = own_items.own_items(actor)
    returned = disputed(items)
    listed = without_images(items).prefetch_related("placements__exam")
    former = listed.filter(pk__in=resealable()).exclude(pk__in=returned)
    rest = listed.exclude(pk__in=returned).exclude(pk__in=resealable())
    page = Paginator(rest, _PAGE).get_page(request.GET.get("page"))
    context = {"returned": listed.filter(pk__in=returned), "former": former, "page": page}
    return render(request, "authoring/mine.html", context)


@for_roles()
def show(request: HttpRequest, actor: User, item_id: str) -> HttpResponse:
    row = get_object_or_404(own_items.visible_items(actor), pk=item_id)
    item = as_record(row)
    flags = {flag for review in row.reviews.filter(version=row.version) for flag in review.flags}
    context = {
        "row": row,
        "item": item,
        "is_own": own_items.own_items(actor).filter(pk=row.pk).exists(),
        "is_frozen": own_items.is_frozen(row),
        "is_deletable": own_items.is_deletable(row),
        "is_returned": bool(disputed([row])),
        "has_former_seal": resealable().filter(pk=row.pk).exists(),
        "flags": [_(wording) for flag, wording in FLAG_WORDING.items() if flag in flags],
        "faults": previews.drawing_faults(item),
        "vision": previews.vision_url(item, seed_for(row.content_hash)),
    }
    return render(request, "authoring/item.html", context)


@for_roles()
def plate(request: HttpRequest, actor: User, item_id: str, number: int) -> HttpResponse:
    return plate_response(get_object_or_404(own_items.visible_items(actor), pk=item_id), number)


@for_roles()
def delete(request: HttpRequest, actor: User, item_id: str) -> HttpResponse:
    row = get_object_or_404(own_items.own_items(actor), pk=item_id)
    if request.method != "POST":
        return render(request, "authoring/delete.html", {"row": row})
    with reporting(request, _("The item was deleted.")):
        own_items.delete_item(row, actor=actor)
        return redirect("my-items")
    return redirect("item", item_id)
