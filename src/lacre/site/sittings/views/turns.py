"""A sitting under way, and what follows it. Every route here is for that turn's own player."""

import threading
from functools import lru_cache

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.pages.translation import current_language, explain
from lacre.site.models import Exam, Item, Turn
from lacre.site.sittings import practice, saving, turns
from lacre.site.sittings.forms import read_answers
from lacre.site.sittings.views.visitors import player_of
from lacre.site.stored_items import as_record, form_of, items_of, without_images
from lacre.site.web.responses import plate_response, reading_response
from lacre.terms import Language, Pool

_GONE = 410
_STAGGER_MS, _LARGEST_HALL = 120, 500
"""After the deadline a page waits up to this long for each sitter before it asks for the next one.
Otherwise those pages would queue ahead of the last answers of people who started a little later."""
_ANY_TURN = new_id()
_DRAWING = threading.Lock()


@never_cache
@require_safe
def show(request: HttpRequest, turn_id: str) -> HttpResponse:
    turn = _own(request, turn_id)
    if not _is_running(turn):
        turns.close_overdue()
        turn.refresh_from_db()
        return _ended(request, turn)
    numbers = tuple(turns.standing_items(turn.exam_id).values_list("number", flat=True))
    with _DRAWING:
        problems = _problems(turn.exam, numbers, current_language())
    context = {"turn": turn, "exam": turn.exam, "numbers": numbers}
    return render(
        request, "sittings/paper.html", context | {"problems": problems.replace(_ANY_TURN, turn.pk)}
    )


@never_cache
@require_safe
def state(request: HttpRequest, turn_id: str) -> HttpResponse:
    """The clock and which items are answered. The site could not say with what."""
    turn = _own(request, turn_id)
    if not _is_running(turn):
        return JsonResponse({}, status=_GONE)
    numbers = dict(turns.standing_items(turn.exam_id).values_list("item_id", "number"))
    hall = Turn.objects.filter(exam=turn.exam_id, finished_at=None, deadline__gt=timezone.now())
    saved = turn.answers.annotate(filled=Q(envelope__isnull=False))
    answers = [
        {"number": numbers[item_id], "sequence": sequence, "answered": filled}
        for item_id, sequence, filled in saved.values_list("item_id", "sequence", "filled")
        if item_id in numbers
    ]
    return JsonResponse(
        {
            "now": round(timezone.now().timestamp() * 1000),
            "deadline": round(turn.deadline.timestamp() * 1000),
            "stagger": _STAGGER_MS * min(hall.count(), _LARGEST_HALL),
            "key": turns.memory_key(turn),
            "csrf": get_token(request),
            "items": list(numbers.values()),
            "answers": answers,
        }
    )


@never_cache
@require_POST
def save(request: HttpRequest, turn_id: str) -> HttpResponse:
    try:
        saving.save_answers(turn_id, read_answers(request.body), player=player_of(request))
    except saving.TurnOverError as error:
        return JsonResponse({"error": explain(error)}, status=_GONE)
    except InputError as error:
        _own(request, turn_id)  # to anyone else, the turn does not exist
        return JsonResponse({"error": explain(error)}, status=400)
    return HttpResponse(status=204)


@never_cache
@require_POST
def finish(request: HttpRequest, turn_id: str) -> HttpResponse:
    turns.finish(_own(request, turn_id))
    return HttpResponse(status=204)


@never_cache
@require_safe
def plate(request: HttpRequest, turn_id: str, item: int, number: int) -> HttpResponse:
    return plate_response(_in_play(request, turn_id, item), number)


@sensitive_post_parameters()
@never_cache
@require_POST
def reading(request: HttpRequest, turn_id: str, item: int) -> HttpResponse:
    return reading_response(request, form_of(_in_play(request, turn_id, item)))


@lru_cache(maxsize=16)
def _problems(exam: Exam, numbers: tuple[int, ...], language: Language) -> Markup:
    """Drawn once for a whole hall, whose clocks are running. An open test never changes."""
    items = list(without_images(items_of(exam)))
    shown = [(number, as_record(items[number - 1])) for number in numbers]
    context = {"exam": exam, "shown": shown, "turn_id": _ANY_TURN}
    return Markup(render_to_string("sittings/problems.html", context))  # noqa: S704 - autoescaped


def _in_play(request: HttpRequest, turn_id: str, number: int) -> Item:
    turn = get_object_or_404(turns.running(), player_of(request).owns, pk=turn_id)
    placed = turns.standing_items(turn.exam_id).select_related("item")
    return get_object_or_404(placed, number=number).item


def _own(request: HttpRequest, turn_id: str) -> Turn:
    return get_object_or_404(Turn, player_of(request).owns, pk=turn_id)


def _is_running(turn: Turn) -> bool:
    return turns.running().filter(pk=turn.pk).exists()


def _ended(request: HttpRequest, turn: Turn) -> HttpResponse:
    if turn.pool == Pool.BENCHMARK:
        return redirect("sit", turn.exam_id)
    table = practice.standings(turn.exam)
    context = {
        "turn": turn,
        "exam": turn.exam,
        "result": practice.result_of(turn),
        "standing": next((row for row in table if row.turn_id == turn.pk), None),
        "players": len(table),
        "table": table[: practice.TABLE_ROWS],
    }
    return render(request, "sittings/result.html", context)
