"""How an xlsx's cells are dressed, through openpyxl."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from lacre.tables.pictures import Place, elements_of
from lacre.tables.shown.cells import GENERAL, Fault, Font, Look, Looks, Run

_MOST_SPANNED = 1_100_000
"""openpyxl makes a cell for every place that is merged or linked. A whole column is allowed."""


def xlsx_looks(data: bytes, names: Sequence[str]) -> Looks:
    spanned, no_result = 0, list[object]([None, ""])
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = (it for it in archive.namelist() if it.startswith("xl/") and it.endswith(".xml"))
        for tag, attributes in (it for part in parts for it in elements_of(archive, part)):
            if tag in ("mergeCell", "hyperlink") and "ref" in attributes:
                size = CellRange(attributes["ref"]).size
                spanned += size["rows"] * size["columns"]
            elif tag == "calcPr" and attributes.get("fullCalcOnLoad") in ("1", "true"):
                no_result.append(0)  # XlsxWriter puts 0 for every result, and asks for this.
    if spanned > _MOST_SPANNED:
        raise ValueError
    with warnings.catch_warnings(action="ignore"):  # They may quote a cell.
        # Its read-only mode would lose the fonts inside a text that a script wrote.
        book = load_workbook(io.BytesIO(data), data_only=True, rich_text=True, keep_links=False)
        formulas = load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
        sheets = {name: dict(_looks(book[name], formulas[name], no_result)) for name in names}
    return Looks(sheets, book.properties.language)


def _looks(tab: Any, formulas: Any, no_result: Sequence[object]) -> Iterator[tuple[Place, Look]]:
    conditional = [
        it.sqref
        for it in tab.conditional_formatting
        if any(rule.dxf and rule.dxf.numFmt for rule in it.rules)
    ]
    folded = [range(it.min, it.max + 1) for it in tab.column_dimensions.values() if it.hidden]
    formulas.reset_dimensions()  # A file may understate them.
    for given in (it for row in formulas.rows for it in row if it.value is not None):
        cell, fault = tab.cell(given.row, given.column), None
        if cell.data_type == "e":
            fault = Fault.ERROR
        elif cell.data_type == "n" and given.data_type == "f" and cell.value in no_result:
            fault = Fault.UNCALCULATED
        elif cell.data_type == "n" and any(cell.coordinate in area for area in conditional):
            fault = Fault.FORMAT
        font = _font(cell.font, cell.font.name)
        runs = (
            Run(unescape(str(it)), font if isinstance(it, str) else _font(it.font, it.font.rFont))
            for it in (cell.value if isinstance(cell.value, CellRichText) else ())
        )
        is_hidden = tab.row_dimensions[cell.row].hidden or any(cell.column in it for it in folded)
        look = Look(cell.number_format or GENERAL, font, tuple(runs), fault, is_hidden)
        yield (cell.row, cell.column), look


def _font(font: Any, name: str | None) -> Font:
    rise = {"superscript": 1, "subscript": -1}.get(font.vertAlign, 0)
    return Font(rise, bool(font.strike), name or "", (bool(font.b), bool(font.i), bool(font.u)))
