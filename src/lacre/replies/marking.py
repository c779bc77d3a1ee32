"""A whole reply against an open written key."""

import re
from typing import NamedTuple

from lacre.answers.exact.comparing import answers_key, form_of_key
from lacre.errors import InputError
from lacre.replies.written import find_written
from lacre.terms import Language


class Marked(NamedTuple):
    answer: str | None
    """As the reply wrote it, or None if it gives none."""
    is_right: bool | None
    """None if there is no answer, or if it or the key cannot be read."""


def mark_reply(reply: str, key: str) -> bool | None:
    r"""Whether the final answer of `reply` is the value of `key`.

    >>> mark_reply(r"Half of them, so $\boxed{0.5}$.", r"\frac{1}{2}")
    True

    None means unread: the reply commits to no one answer, or its answer or the key is not
    understood. Neither is ever called wrong.
    """
    return find_and_mark(reply, key).is_right


def find_and_mark(reply: str, key: str) -> Marked:
    try:
        form = form_of_key(key)
    except InputError:
        return Marked(None, None)
    if (answer := find_written(reply, form).answer) is None:
        return Marked(None, None)
    language = Language.SPANISH if re.search(r"(?i)\brespuesta\b", reply) else None
    return Marked(answer, answers_key(answer, key, language))
