"""Django's sessions and its user lookup, in plain SQL.

Every request makes both, and the ORM takes longer to build them than a saved answer takes.
"""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from lacre.site.models import User

_SESSION = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"
_USER = """
    SELECT site_user.*, EXISTS (
        SELECT 1 FROM site_twosteprule JOIN site_grant USING (role) WHERE user_id = site_user.id
    ) AS needs_two_steps
    FROM site_user WHERE id = %s
"""


class SessionStore(db.SessionStore):
    def _validate_session_key(self, key: str | None) -> bool:
        """A cookie can hold a NUL, which PostgreSQL cannot be asked about."""
        return key is not None and key.isascii() and key.isalnum() and len(key) >= 8

    def load(self) -> dict[str, Any]:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(_SESSION, [self.session_key, now])
            found = cursor.fetchone()
        return self.decode(found[0]) if found else super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(iter(User.objects.raw(_USER, [user_id])), None)


def name_tried(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """For the lock-out, which counts every case of a name as one, as signing in does."""
    return ((credentials or request.POST).get("username") or "").casefold()
