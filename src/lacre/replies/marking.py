"""A whole reply against an open written key."""

from typing import NamedTuple

from lacre.answers.exact.comparing import answers_key, form_of_key
from lacre.answers.forms import Form, Kind
from lacre.errors import InputError
from lacre.replies.written import find_written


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
        # Its bare text may still be matched, but to differ from that proves nothing.
        answer, is_right = _marked(reply, key, Form(kind=Kind.NUMBER))
        return Marked(answer, is_right or None)
    return _marked(reply, key, form)


def _marked(reply: str, key: str, form: Form) -> Marked:
    found = find_written(reply, form)
    if found.answer is None:
        return Marked(None, None)
    is_right = answers_key(found.answer, key, found.language)
    # A sentence in which no value was found is unread, even if the grammar takes it for a text.
    return Marked(found.answer, is_right or None if found.is_prose else is_right)
