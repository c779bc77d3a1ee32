"""The matrix composer. The page holds the work; these views draw it, and at last seal it."""

from base64 import b64encode
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from lacre.errors import InputError, LacreError
from lacre.matrices import read_matrix
from lacre.matrices.plates import draw_cell_svg
from lacre.matrices.spec import read_cells, vocabulary
from lacre.pages.translation import _, explain, gettext
from lacre.site.authoring import composing
from lacre.site.authoring.forms.composer import PlateForm, SealForm
from lacre.site.authoring.forms.item import read_version
from lacre.site.authoring.own_items import was_deleted
from lacre.site.authoring.storing import keep_item
from lacre.site.authoring.views.item_form import way_on
from lacre.site.intake import readers
from lacre.site.intake.apart import apart
from lacre.site.intake.door import take_in
from lacre.site.intake.keys import current_keys
from lacre.site.models import Item, State, User
from lacre.site.web.responses import for_authors
from lacre.terms import Labels, Pool


@sensitive_post_parameters()
@for_authors
def compose(request: HttpRequest, actor: User, item_id: str | None = None) -> HttpResponse:
    if request.method == "POST" and item_id and was_deleted(item_id, actor=actor):
        fault = _("This matrix was deleted meanwhile. Seal it again to keep it as a new item.")
        return JsonResponse({"fault": fault, "address": reverse("compose")}, status=404)
    item = get_object_or_404(actor.items.exclude(spec=""), pk=item_id) if item_id else None
    if request.method == "POST":
        return _seal(request, actor, item)
    context = {
        "item": item,
        "frozen": item and item.placements.exclude(exam__state=State.DRAFT).exists(),
        "has_keys": current_keys() is not None,
        "vocabulary": vocabulary(),
    }
    return render(request, "authoring/compose.html", context)


@for_authors
@require_POST
def cells(request: HttpRequest, actor: User) -> HttpResponse:
    """A POST, so that no figure reaches an address, and from there a proxy's log."""
    try:
        wanted = read_cells(request.POST.get("cells", ""))
    except InputError as error:
        return _refusal(error)
    return JsonResponse({"drawings": [draw_cell_svg(cell) for cell in wanted]})


@for_authors
@require_POST
def preview(request: HttpRequest, actor: User) -> HttpResponse:
    try:
        given = _read(PlateForm(request.POST))
        matrix, labels = read_matrix(given.cleaned_data["spec"]), Labels(given.data["labels"])
        drawn, advice = apart(partial(composing.preview, matrix, labels))
    except InputError as error:
        return _refusal(error)
    plate = f"data:image/png;base64,{b64encode(drawn).decode()}"
    return JsonResponse({"plate": plate, "advice": [*map(explain, advice)]})


def _seal(request: HttpRequest, actor: User, replacing: Item | None) -> HttpResponse:
    try:
        given = _read(SealForm(request.POST)).cleaned_data
        matrix, labels = read_matrix(given["spec"]), Labels(given["labels"])
        composing.check_composition(matrix, labels)
        read = partial(readers.composed, matrix, labels, given["first"], given["second"])
        pool = Pool(replacing.pool if replacing else given["pool"])
        sealed = take_in(read, pool=pool, warranted=given["warranted"], actor=actor)
        item = keep_item(sealed, replacing, read_version(request.POST))
    except InputError as error:
        return _refusal(error)
    messages.success(request, _("The matrix is sealed, with its options shuffled."))
    return JsonResponse({"next": reverse("item", args=[item.pk])})


def _read(form: PlateForm) -> PlateForm:
    if form.is_valid():
        return form
    if {"first", "second"} & set(form.errors):
        raise InputError("Choose the correct option twice.")
    raise InputError("The matrix, its pool or its labels did not arrive. Try again.")


def _refusal(error: InputError) -> HttpResponse:
    """A faulty spec's error holds another, the problem at that place, to be translated too."""
    values = {
        name: explain(value) if isinstance(value, LacreError) else value
        for name, value in error.values.items()
    }
    return JsonResponse({"fault": gettext(error.wording, **values), **way_on(error)}, status=400)
