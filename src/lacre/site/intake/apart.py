"""Reading an answer away from the web process, which lives long and can be timed by anyone."""

from collections.abc import Callable
from functools import partial

from django.db import connection, transaction

from lacre.errors import InputError
from lacre.isolation import Cap, OverCapError, Result, run_isolated
from lacre.pages.translation import current_language
from lacre.site.intake.submissions import in_language

ONE_ITEM = Cap(seconds=20, megabytes=1024)
A_FILE = Cap(seconds=900, megabytes=6 * 1024)


def apart(job: Callable[[], Result], cap: Cap = ONE_ITEM) -> Result:
    """The job runs in the reader's language, with no database."""
    if connection.in_atomic_block:
        # Django raises here, unless the transaction is a test's. Every writer would be waiting.
        with transaction.atomic(durable=True):
            pass
    try:
        job = partial(in_language, current_language(), job)
        return run_isolated(job, cap, preloaded="lacre.site.intake.preloaded")
    except OverCapError:
        raise InputError(
            "Reading this took too much time or memory. Make it simpler, or split the file."
        ) from None
