"""A spreadsheet to start from, in the reader's language."""

import csv
import io

from lacre.pages.translation import current_language
from lacre.terms import Language

_ROWS = {
    Language.ENGLISH: [
        ["question", "image", "A", "B", "C", "D", "answer"],
        ["Example: what follows 3, 6, 12?", "", "15", "18", "24", "36", "C"],
        ["Example: which equals $x^2 / x$?", "", "$1$", "$x$", "$2x$", "", "B"],
    ],
    Language.SPANISH: [
        ["pregunta", "imagen", "A", "B", "C", "D", "respuesta"],
        ["Ejemplo: ¿qué sigue a 3, 6, 12?", "", "15", "18", "24", "36", "C"],
        ["Ejemplo: ¿cuál equivale a $x^2 / x$?", "", "$1$", "$x$", "$2x$", "", "B"],
    ],
}


def template_csv() -> bytes:
    """With the byte order mark and the separator that Excel expects in that language."""
    language, text = current_language(), io.StringIO()
    csv.writer(text, delimiter=";" if language == Language.SPANISH else ",").writerows(
        _ROWS[language]
    )
    return text.getvalue().encode("utf-8-sig")
