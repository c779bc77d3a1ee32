"""A sitting under way, and what follows it. Every route here is for that sitting's own player."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from lacre.errors import InputError
from lacre.pages.translation import explain
from lacre.site.intake.entrants import read_answers
from lacre.site.models import OnlineSitting, Placement
from lacre.site.sittings import online, paper, saving
from lacre.site.sittings.state import held_for, state_of
from lacre.site.sittings.views.playing import result_page
from lacre.site.sittings.views.visitors import player_of
from lacre.site.stored_items import form_of
from lacre.site.web.arrival import arrival_of
from lacre.site.web.responses import plate_response, reading_response
from lacre.terms import Language, Pool

_GONE = 410


@never_cache
@require_safe
def show(request: HttpRequest, sitting_id: str) -> HttpResponse:
    if sitting := _running(request, sitting_id):
        get_token(request)  # the page's script reads it from the cookie
        context = {"exam": sitting.exam, "paper": paper.html_of(sitting.exam)}
        return render(request, "sittings/under_way.html", context)
    sitting = _own(request, sitting_id)
    if sitting.pool == Pool.BENCHMARK:
        return redirect("sit", sitting.exam_id)
    online.finish(sitting)
    return result_page(request, sitting)


@never_cache
@require_safe
def state(request: HttpRequest, sitting_id: str) -> HttpResponse:
    if sitting := _running(request, sitting_id):
        return JsonResponse({"csrf": get_token(request)} | state_of(sitting, arrival_of(request)))
    _own(request, sitting_id)
    return JsonResponse({}, status=_GONE)


@never_cache
@require_safe
def held(request: HttpRequest, sitting_id: str) -> HttpResponse:
    """After the end too, so that a browser can tell which of its answers never arrived."""
    return JsonResponse(held_for(_own(request, sitting_id)))


@never_cache
@require_POST
def save(request: HttpRequest, sitting_id: str) -> HttpResponse:
    player, arrived = player_of(request), arrival_of(request)
    try:
        saving.save_answers(sitting_id, read_answers(request.body), player=player, arrived=arrived)
    except saving.SittingOverError as error:
        return JsonResponse({"error": explain(error)}, status=_GONE)
    except InputError as error:
        _own(request, sitting_id)  # to anyone else, the sitting does not exist
        return JsonResponse({"error": explain(error)}, status=400)
    return HttpResponse(status=204)


@never_cache
@require_POST
def finish(request: HttpRequest, sitting_id: str) -> HttpResponse:
    online.finish(_own(request, sitting_id), arrival_of(request))
    return HttpResponse(status=204)


@never_cache
@require_safe
def plate(request: HttpRequest, sitting_id: str, item: int, number: int) -> HttpResponse:
    return plate_response(_in_play(request, sitting_id, item).item, number)


@sensitive_post_parameters()
@never_cache
@require_POST
def reading(request: HttpRequest, sitting_id: str, item: int) -> HttpResponse:
    placed = _in_play(request, sitting_id, item)
    return reading_response(request, form_of(placed.item), Language(placed.exam.language))


def _in_play(request: HttpRequest, sitting_id: str, number: int) -> Placement:
    sitting = get_object_or_404(online.running(), player_of(request).owns, pk=sitting_id)
    placed = online.standing_items(sitting.exam_id).select_related("item", "exam")
    return get_object_or_404(placed, number=number)


def _own(request: HttpRequest, sitting_id: str) -> OnlineSitting:
    return get_object_or_404(OnlineSitting, player_of(request).owns, pk=sitting_id)


def _running(request: HttpRequest, sitting_id: str) -> OnlineSitting | None:
    return online.running().filter(player_of(request).owns, pk=sitting_id).first()
