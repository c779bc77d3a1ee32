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
_ASKING = {
    Language.ENGLISH: [
        "kind", "variables", "positive variables", "integer variables", "ranges", "unit",
        "significant figures", "tolerance", "part labels", "unknown", "shape", "also accepted",
    ],
    Language.SPANISH: [
        "tipo", "variables", "variables positivas", "variables enteras", "rangos", "unidad",
        "cifras significativas", "tolerancia", "nombres de las partes", "incógnita", "dimensiones",
        "también se acepta",
    ],
}  # fmt: skip
# The question, the answer, and the other cells under their English headings. No answer begins
# with a sign, or is one that a spreadsheet would turn into a date or a time.
_WRITTEN = {
    Language.ENGLISH: [
        ("Example: add the first $n$ odd numbers.", "n^2",
         {"kind": "expression", "integer variables": "n", "ranges": "n >= 1"}),
        ("Example: how fast is 100 m in 8 s?", "45 km/h",
         {"kind": "quantity", "unit": "m/s", "tolerance": "2%"}),
        ("Example: solve $x + y = 5$, $x - y = 1$.", "(3, 2)",
         {"kind": "tuple", "part labels": "x | y"}),
        ("Example: solve $x^2 < 4$.", "(-2, 2)", {"kind": "interval", "unknown": "x"}),
        ("Example: which matrix swaps the axes of the plane?", "[[0, 1], [1, 0]]",
         {"kind": "matrix", "shape": "2x2"}),
        ("Example: which element has 13 protons?", "aluminium",
         {"kind": "text", "also accepted": "aluminum | Al"}),
    ],
    Language.SPANISH: [
        ("Ejemplo: suma los primeros $n$ impares.", "n^2",
         {"kind": "expresión", "integer variables": "n", "ranges": "n >= 1"}),
        ("Ejemplo: ¿qué rapidez es 100 m en 8 s?", "45 km/h",
         {"kind": "cantidad", "unit": "m/s", "tolerance": "2%"}),
        ("Ejemplo: resuelve $x + y = 5$, $x - y = 1$.", "(3, 2)",
         {"kind": "tupla", "part labels": "x | y"}),
        ("Ejemplo: resuelve $x^2 < 4$.", "(-2, 2)", {"kind": "intervalo", "unknown": "x"}),
        ("Ejemplo: ¿qué matriz intercambia los ejes del plano?", "[[0, 1], [1, 0]]",
         {"kind": "matriz", "shape": "2x2"}),
        ("Ejemplo: ¿qué elemento tiene 30 protones?", "cinc",
         {"kind": "texto", "also accepted": "zinc | Zn"}),
    ],
}  # fmt: skip


def template_csv() -> bytes:
    """With the byte order mark and the separator that Excel expects in that language."""
    language, text = current_language(), io.StringIO()
    (head, *choices), asking = _ROWS[language], _ASKING[language]
    rows = [[*head, *asking], *([*row, *[""] * len(asking)] for row in choices)]
    for question, answer, cells in _WRITTEN[language]:
        described = (cells.get(name, "") for name in _ASKING[Language.ENGLISH])
        rows.append([question, *[""] * (len(head) - 2), answer, *described])
    csv.writer(text, delimiter=";" if language == Language.SPANISH else ",").writerows(rows)
    return text.getvalue().encode("utf-8-sig")
