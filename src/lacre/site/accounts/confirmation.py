"""When a session's owner last gave their password."""

import time

from django.http import HttpRequest

_KEY = "confirmed_at"


def note(request: HttpRequest, **_: object) -> None:
    """Also the receiver of `user_logged_in`."""
    request.session[_KEY] = time.time()


def seconds_since(request: HttpRequest) -> float:
    return time.time() - float(request.session.get(_KEY, 0))
