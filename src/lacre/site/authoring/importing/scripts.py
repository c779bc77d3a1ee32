"""A workbook's superscripts and subscripts, written so that an item or an answer keeps them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from lacre.drawing import markup
from lacre.tables.shown.cells import Run

_PLAIN = "0123456789+-−–=()"
_UNICODE = {
    1: dict(zip(f"{_PLAIN}n°º", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ°º", strict=True)),
    -1: dict(zip(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True)),
}
_SIGNS = {1: "^", -1: "_"}
_SAFE_IN_MATHS = re.compile(r"(?:[^\W_]|[ +\-−–=()/.,*'′·×])+")


def as_prose(runs: Sequence[Run]) -> str | None:
    """In Unicode where it has the characters, or else as maths. None if neither will do."""
    pieces, formulas = [], set()
    for text, rise in _levels(runs):
        if rise and not set(text) <= set(_UNICODE[rise]):
            if not _SAFE_IN_MATHS.fullmatch(text):
                return None
            body = text.replace(" ", r"\ ").replace(",", "{,}")
            pieces.append(rf"\({{}}{_SIGNS[rise]}{{\mathrm{{{body}}}}}\)")
            formulas.add(pieces[-1])
        else:
            pieces.append(_in_unicode(text, rise))
    prose = "".join(pieces)
    # One that falls inside the author's own maths or code would not be drawn.
    spans = markup.spans_in(markup.parse(prose)) if formulas else ()
    drawn = {span.written for span in spans if isinstance(span, markup.Maths)}
    return prose if formulas <= drawn else None


def as_formula(runs: Sequence[Run]) -> str:
    """For the grammar of written answers."""
    return "".join(f"{_SIGNS[rise]}{{{text}}}" if rise else text for text, rise in _levels(runs))


def as_names(runs: Sequence[Run]) -> str:
    """For a list of variables, such as v_0."""
    return "".join(_SIGNS.get(rise, "") + text for text, rise in _levels(runs))


def as_words(runs: Sequence[Run]) -> str:
    """For a unit, or a key that is a text. What Unicode cannot raise stays on the line."""
    return "".join(_in_unicode(text, rise) for text, rise in _levels(runs))


def _in_unicode(text: str, rise: int) -> str:
    return "".join(_UNICODE[rise].get(letter, letter) for letter in text) if rise else text


def _levels(runs: Sequence[Run]) -> Iterator[tuple[str, int]]:
    """Spaces at the ends of a script are put on the line."""
    for rise, alike in groupby((run for run in runs if run.text), lambda run: run.font.rise):
        text = "".join(run.text for run in alike)
        pieces = text.partition(text.strip()) if text.strip() else (text, "", "")
        yield from (it for it in zip(pieces, (0, rise, 0), strict=True) if it[0])
