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
from lacre.site.intake.submissions import typed_key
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
    name, style, wording = _verdict(text, key, form, language)
    return _VERDICT.format(name, style, wording, understood_html(text, form, language))


def _verdict(
    text: str, key: Canonical, form: Form, language: Language | None
) -> tuple[str, str, str]:
    try:
        given = written(text)
        forms = forms_of(given, form, language) if given else None
    except InputError:
        forms = None
    if forms is None:
        return "unread", "warning", _("Cannot be read")
    return {
        True: ("right", "success", _("Counts as right")),
        False: ("wrong", "error", _("Counts as wrong")),
        None: ("unsure", "warning", _("Left to the marker; wrong in practice")),
    }[forms.answers(key)]
