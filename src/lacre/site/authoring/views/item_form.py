"""Writing an item. The page never reloads, so a refusal costs the author only the answer."""

import secrets
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from lacre.answers.forms import MAX_PARTS, MAX_SEALED
from lacre.drawing.uploads import MAX_IMAGE_BYTES, too_heavy
from lacre.errors import InputError
from lacre.items import item as formats
from lacre.items.described.parts import parts_of
from lacre.items.shuffle import settled
from lacre.pages.titles import item_title
from lacre.pages.translation import _, explain
from lacre.pages.written import unreadable_html
from lacre.site.authoring import limits, own_items, previews
from lacre.site.authoring.forms import item as form
from lacre.site.authoring.ordering import field_of, ordering_of
from lacre.site.authoring.storing import NewerVersionError, OwnTwinError
from lacre.site.intake.keys import current_keys
from lacre.site.intake.trying import tried_html
from lacre.site.models import Item, User
from lacre.site.stored_items import as_record, language_of
from lacre.site.web.responses import for_authors, for_roles, read_apart, reading_response
from lacre.terms import Origin, Pool

_STARTING_OPTIONS = 4


def _in_json(view: Callable[..., dict[str, str]]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def answer(*arguments: Any, **parts: Any) -> HttpResponse:
        try:
            return JsonResponse(view(*arguments, **parts))
        except InputError as error:
            return JsonResponse({"error": explain(error), **way_on(error)}, status=400)

    return answer


def way_on(error: InputError) -> dict[str, object]:
    """A link to the item that stands in the way, and the version that the author may replace."""
    if isinstance(error, NewerVersionError):
        row, wording = error.newer, _("See version {number}", number=error.newer.version)
        return {"link": reverse("item", args=[row.pk]), "wording": wording, "version": row.version}
    if isinstance(error, OwnTwinError) and error.twin.origin == Origin.WRITTEN:
        wording = _("See “{title}”", title=item_title(error.twin))
        return {"link": reverse("item", args=[error.twin.pk]), "wording": wording}
    return {}


@sensitive_post_parameters()
@for_authors
def new(request: HttpRequest, actor: User) -> HttpResponse:
    return _seal(request, actor, None) if request.method == "POST" else _page(request, None)


@sensitive_post_parameters()
@for_roles()
def edit(request: HttpRequest, actor: User, item_id: str) -> HttpResponse:
    item = get_object_or_404(own_items.own_items(actor), pk=item_id)
    if item.spec:
        return redirect("recompose", item.pk)
    if request.method == "POST":
        return _seal(request, actor, item)
    return redirect("item", item.pk) if own_items.is_frozen(item) else _page(request, item)


@for_authors
@require_POST
@_in_json
def image(request: HttpRequest, actor: User) -> dict[str, str]:
    if not (upload := request.FILES.get("image")):
        raise InputError("Choose an image first.")
    return form.held(form.read_plate(upload))


@for_authors
@require_POST
@_in_json
def standard_preview(request: HttpRequest, actor: User) -> dict[str, str]:
    item = form.read_item(request, with_images=False)
    return _preview(request, actor, item, lambda it: {"faults": previews.drawing_faults(it)})


@for_authors
@require_POST
@_in_json
def vision_preview(request: HttpRequest, actor: User) -> dict[str, str]:
    item, seed = form.read_item(request), secrets.randbits(32)
    return _preview(request, actor, item, lambda it: {"vision": previews.vision_url(it, seed)})


@sensitive_post_parameters()
@for_authors
@require_POST
def reading(request: HttpRequest, actor: User) -> HttpResponse:
    try:
        described = form.read_form(request.POST)
    except InputError as error:
        return HttpResponse(unreadable_html(error))
    return reading_response(request, described, form.read_language(request.POST))


@sensitive_post_parameters()
@for_authors
@require_POST
def trial(request: HttpRequest, actor: User) -> HttpResponse:
    """It takes no item's id: `text` is tried only against the answer that comes with it."""
    fields = request.POST
    try:
        described = form.read_form(fields)
    except InputError as error:
        return HttpResponse(unreadable_html(error))
    if described is None:
        raise Http404
    typed = fields.get("text", ""), fields.get("first", ""), form.read_spellings(fields)
    return read_apart(partial(tried_html, *typed, described, form.read_language(fields)))


def _preview(
    request: HttpRequest,
    actor: User,
    item: formats.Item,
    draw: Callable[[formats.Item], Mapping[str, object]],
) -> dict[str, str]:
    edited = own_items.own_items(actor).filter(pk=request.POST.get("editing", "")[:32]).first()
    ordering = ordering_of(item, request.POST, edited.options if edited else [])
    is_begun = "drawn" in request.POST or formats.Option() not in item.options
    shown = settled(item, ordering.replies)
    context = {
        "item": shown,
        "doubts": {field_of(doubt): doubt for doubt in ordering.doubts},
        "replies": ordering.replies,
        "caution": previews.order_caution(item, ordering) if is_begun else "",
        "explain": explain,
    }
    return {"html": render_to_string("authoring/live.html", {**context, **draw(shown)})}


@_in_json
def _seal(request: HttpRequest, actor: User, replacing: Item | None) -> dict[str, str]:
    item = form.read_finished_item(request)
    pool = Pool(replacing.pool) if replacing else form.read_pool(request.POST)
    row = own_items.write_item(
        item,
        ordering_of(item, request.POST, replacing.options if replacing else []),
        pool=pool,
        first=request.POST.get("first", ""),
        second=request.POST.get("second", ""),
        warranted=request.POST.get("warranted") == "on",
        actor=actor,
        replacing=replacing,
        version=form.read_version(request.POST),
        spellings=form.read_spellings(request.POST),
        language=form.read_language(request.POST),
    )
    messages.success(request, _("Sealed. From now on no page shows the answer, even to you."))
    return {"next": reverse("item", args=[row.pk])}


def _page(request: HttpRequest, row: Item | None) -> HttpResponse:
    item = as_record(row) if row else None
    options = item.options if item and item.options else (formats.Option(),) * _STARTING_OPTIONS
    setup = {
        "plates": [form.held(plate) for plate in item.plates] if item else [],
        "options": [
            {"text": option.text, "image": option.plate and form.held(option.plate)}
            for option in options
        ],
        "most": {
            "options": limits.MAX_OPTIONS,
            "plates": limits.MAX_PLATES,
            "bytes": MAX_IMAGE_BYTES,
            "parts": MAX_PARTS,
        },
        "parts": [part._asdict() for part in parts_of(item.form)] if item and item.form else [],
        "heavy": explain(too_heavy("{file}")),
    }
    context = {
        "row": row,
        "setup": setup,
        "is_drawn": bool(row and row.options)
        and all(option == formats.Option() for option in options),
        "kind": item.kind if item else "choice",
        "test_language": language_of(row) if row else None,
        "most_spellings": MAX_SEALED - 1,
        "has_keys": current_keys() is not None,
    }
    return render(request, "authoring/form.html", context)
