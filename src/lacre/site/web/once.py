"""Knowing a form that arrives again, after a double click or a reload, without storing anything.

A form holds a random ticket (`{{ ticket_input() }}`, which form_page.html has already). `outcome`
is the same whenever that form comes back with the same fields, and unguessable otherwise. Make it
the id of what the form creates: if that exists, the form was sent before, so answer as then.
"""

import json
import secrets

from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from markupsafe import Markup

TICKET = "ticket"


def ticket_input() -> Markup:
    return Markup('<input type="hidden" name="{}" value="{}">').format(TICKET, _new_ticket())


def outcome(request: HttpRequest) -> str:
    """64 hex digits. Not for a form that holds an answer, since this is a digest of its fields."""
    sent = json.dumps([request.user.pk, request.path, sorted(sent_fields(request))])
    return salted_hmac("lacre.once", sent, algorithm="sha256").hexdigest()


def sent_fields(request: HttpRequest) -> list[tuple[str, str]]:
    """A program sends no ticket, so each of its requests is a new one."""
    if not request.POST.get(TICKET):
        request.POST = request.POST.copy()  # type: ignore[assignment]
        request.POST[TICKET] = _new_ticket()  # type: ignore[misc]
    fields = ((name, value) for name in request.POST for value in request.POST.getlist(name))
    return [(name, value) for name, value in fields if name != "csrfmiddlewaretoken"]


def _new_ticket() -> str:
    return secrets.token_urlsafe(32)
