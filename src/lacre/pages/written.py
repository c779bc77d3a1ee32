"""A written answer as HTML: how it was understood, or why it was not. Link `static/prose.css`.

Nothing here knows a seal, so nothing here can say whether an answer is right.
"""

import re

from markupsafe import Markup

from lacre.answers.exact.notation import undressed
from lacre.answers.forms import Form, Kind
from lacre.errors import InputError
from lacre.pages.prose import answer_html
from lacre.pages.translation import current_language, explain
from lacre.pages.translation import gettext as _
from lacre.terms import Language

_LIKE_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d|e-?\d| \\times)")


def understood_html(text: str, form: Form, language: Language | None = None) -> Markup:
    """For whoever is typing. What cannot be read has the class `unreadable`; a blank is empty.

    `language` is the test's.
    """
    if not text.strip():
        return Markup()
    try:
        drawn, plain, remark = _read(text, form, language)
    except InputError as error:
        return unreadable_html(error)
    return Markup(
        '<div class="understood prose"><span class="hint">{}</span> {} <code>{}</code>{}</div>'
    ).format(_("Understood as"), drawn, plain, remark)


def unreadable_html(error: InputError) -> Markup:
    return Markup('<div class="understood unreadable">{}</div>').format(explain(error))


def written_html(text: str, form: Form, language: Language | None = None) -> Markup:
    """For a marker or a researcher: the formula, if there is one, and the text as written."""
    try:
        drawn, _plain, _remark = _read(text, form, language)
    except InputError:
        drawn = Markup()
    text = undressed(text) if form.kind == Kind.TEXT else text
    return Markup('<span class="as-written prose">{} <code>{}</code></span>').format(drawn, text)


def _read(text: str, form: Form, language: Language | None) -> tuple[Markup, str, Markup]:
    """The drawing is empty for words, and for a formula that cannot be drawn.

    The last part remarks on a numeral such as 1.500, which Spanish would read as thousands, and
    names the units in words, since a symbol may stand for another unit than its writer meant.
    """
    from lacre.answers.exact.understanding import understand  # mpmath and pint are slow to load

    understood = understand(text, form, language)
    latex, plain, remark = understood.latex, understood.plain, Markup()
    if form.kind == Kind.TEXT:
        return Markup(), plain, remark
    if found := _LIKE_THOUSANDS.search(plain):
        if found[0] in text or _keeps_zeros(form):  # not for 1,500 that is shown as 1.5
            remark = Markup(' <span class="hint">{}</span>').format(
                _(
                    "The point in {numeral} marks decimals. For thousands, write {whole}.",
                    numeral=found[0],
                    whole=found[0].replace(".", ""),
                )
            )
        if not _keeps_zeros(form):
            latex, plain = (_LIKE_THOUSANDS.sub(_without_zeros, it) for it in (latex, plain))
    if understood.units:
        remark += Markup(' <span class="hint unit">{}</span>').format(
            _("Unit: {words}", words=understood.units_in_words(current_language()))
        )
    return answer_html(latex), plain, remark


def _keeps_zeros(form: Form) -> bool:
    return form.kind in (Kind.QUANTITY, Kind.TEXT) or any(map(_keeps_zeros, form.parts))


def _without_zeros(numeral: re.Match[str]) -> str:
    return numeral[0].rstrip("0").rstrip(".")
