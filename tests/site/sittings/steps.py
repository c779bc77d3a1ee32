"""What a sitter does, over HTTP, and what the desk would find."""

from django.urls import reverse

from lacre.answers.kinds import load_answer
from lacre.secrecy.opening import open_envelope
from lacre.site.models import OnlineSitting
from tests.site.cast import SHEETS_KEY


def press_start(client, exam, **extra):
    return client.post(
        reverse("play" if exam.pool == "practice" else "sit", args=[exam.pk]), **extra
    )


def start(client, exam, **extra):
    return OnlineSitting.objects.get(pk=press_start(client, exam, **extra).url.split("/")[-2])


def get(client, route, sitting, *parts):
    return client.get(reverse(route, args=[sitting.pk, *parts]))


def answer(client, sitting, number, index, sequence=1):
    """`index` may also be a text, for an item without options."""
    kinds = {int: {"kind": "choice", "index": index}, str: {"kind": "written", "text": index}}
    given = kinds.get(type(index))
    sent = {"answers": [{"number": number, "answer": given, "sequence": sequence}]}
    return client.post(reverse("sitting-answers", args=[sitting.pk]), sent, "application/json")


def finish(client, sitting):
    client.post(reverse("sitting-finish", args=[sitting.pk]))
    sitting.refresh_from_db()


def play(client, exam, *indexes, **extra):
    sitting = start(client, exam, **extra)
    for number, index in enumerate(indexes, 1):
        answer(client, sitting, number, index)
    finish(client, sitting)
    return sitting


def sheet(sitting):
    """{item number: option}, opened with the desk's key."""
    saved = sitting.answers.exclude(envelope=None).values_list(
        "item__placements__number", "envelope"
    )
    return {
        number: load_answer(open_envelope(SHEETS_KEY, bytes(envelope), "sheet")).index
        for number, envelope in saved
    }
