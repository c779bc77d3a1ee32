"""An author tries a spelling against their own answer, before it is sealed.

Both come in one request, and no seal is within reach, so nobody learns what they did not type.
"""

from collections.abc import Sequence

from markupsafe import Markup

from lacre.answers.canonical import Canonical
from lacre.answers.forms import Form
from lacre.answers.kinds import forms_of, written
from lacre.errors import InputError
from lacre.pages.translation import _, explain
from lacre.pages.written import understood_html
from lacre.site.intake.sealing import typed_key
from lacre.terms import Language

_VERDICT = Markup('<div class="tried" data-verdict="{}"><span class="badge {}">{}</span>{}</div>')


def tried_html(
    text: str, answer: str, spellings: Sequence[str], form: Form, language: Language | None
) -> Markup:
    """How `text` would be marked if `answer` and its further `spellings` were sealed."""
    if not (own := written(answer)):
        raise InputError("Write the answer first.")
    try:
        key = Canonical(typed_key(own, spellings, form, language), tried=())
    except InputError as error:
        raise InputError("Correct your own answer first. {reason}", reason=explain(error)) from None
    try:
        given = written(text)
        is_right = forms_of(given, form, language).answers(key) if given else None
    except InputError:
        is_right = None
    verdict = {
        True: ("right", "success", _("Counts as right")),
        False: ("wrong", "error", _("Counts as wrong")),
        None: ("unread", "warning", _("Cannot be read")),
    }[is_right]
    return _VERDICT.format(*verdict, understood_html(text, form, language))
