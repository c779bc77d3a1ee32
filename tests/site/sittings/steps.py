"""What a sitter does, over HTTP, and what the desk would find."""

from django.urls import reverse

from lacre.answers.kinds import load_answer
from lacre.site.models import Turn
from tests.site.cast import SHEETS_KEY


def press_start(client, exam, **extra):
    return client.post(
        reverse("play" if exam.pool == "practice" else "sit", args=[exam.pk]), **extra
    )


def start(client, exam, **extra):
    return Turn.objects.get(pk=press_start(client, exam, **extra).url.split("/")[-2])


def get(client, route, turn, *parts):
    return client.get(reverse(route, args=[turn.pk, *parts]))


def answer(client, turn, number, index, sequence=1):
    """`index` may also be a text, for an item without options."""
    kinds = {int: {"kind": "choice", "index": index}, str: {"kind": "written", "text": index}}
    given = kinds.get(type(index))
    sent = {"answers": [{"number": number, "answer": given, "sequence": sequence}]}
    return client.post(reverse("turn-answers", args=[turn.pk]), sent, "application/json")


def finish(client, turn):
    client.post(reverse("turn-finish", args=[turn.pk]))
    turn.refresh_from_db()


def play(client, exam, *indexes, **extra):
    turn = start(client, exam, **extra)
    for number, index in enumerate(indexes, 1):
        answer(client, turn, number, index)
    finish(client, turn)
    return turn


def sheet(turn):
    """{item number: option}, opened with the desk's key."""
    saved = turn.answers.exclude(envelope=None).values_list("item__placements__number", "envelope")
    return {
        number: load_answer(SHEETS_KEY.open(bytes(envelope), "sheet")).index
        for number, envelope in saved
    }
