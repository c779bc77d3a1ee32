"""A written answer as HTML: how it was understood, or why it was not. Link `static/prose.css`.

Nothing here knows a seal, so nothing here can say whether an answer is right.
"""

from markupsafe import Markup

from lacre.answers.exact.notation import undressed
from lacre.answers.forms import Form, Kind
from lacre.errors import InputError
from lacre.pages.prose import answer_html
from lacre.pages.translation import explain
from lacre.pages.translation import gettext as _


def understood_html(text: str, form: Form) -> Markup:
    """For whoever is typing. What cannot be read has the class `unreadable`; a blank is empty."""
    if not text.strip():
        return Markup()
    try:
        drawn, plain = _read(text, form)
    except InputError as error:
        return unreadable_html(error)
    return Markup(
        '<div class="understood prose"><span class="hint">{}</span> {} <code>{}</code></div>'
    ).format(_("Understood as"), drawn, plain)


def unreadable_html(error: InputError) -> Markup:
    return Markup('<div class="understood unreadable">{}</div>').format(explain(error))


def written_html(text: str, form: Form) -> Markup:
    """For a marker or a researcher: the formula, if there is one, and the text as written."""
    try:
        drawn, _plain = _read(text, form)
    except InputError:
        drawn = Markup()
    text = undressed(text) if form.kind == Kind.TEXT else text
    return Markup('<span class="as-written prose">{} <code>{}</code></span>').format(drawn, text)


def _read(text: str, form: Form) -> tuple[Markup, str]:
    """The drawing is empty for words, and for a formula that cannot be drawn."""
    from lacre.answers.exact.understanding import understand  # mpmath and pint are slow to load

    understood = understand(text, form)
    is_text = form.kind == Kind.TEXT
    return Markup() if is_text else answer_html(understood.latex), understood.plain
