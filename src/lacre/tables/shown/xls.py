"""How an xls's cells are dressed, through xlrd."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import xlrd

from lacre.tables.pictures import Place
from lacre.tables.shown.cells import Fault, Font, Look, Looks, Run

_LOCALES = {1: "en-US", 34: "es-ES", 44: "en-GB", 52: "es-MX"}
"""By the telephone code that stands for the computer's regional settings."""


def xls_looks(data: bytes, names: Sequence[str]) -> Looks:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # Calamine has read it.
        logfile=io.StringIO(),  # Its warnings may quote a cell.
    )
    sheets = {name: dict(_looks(book, book.sheet_by_name(name))) for name in names}
    return Looks(sheets, _LOCALES.get(book.countries[1]))


def _looks(book: Any, tab: Any) -> Iterator[tuple[Place, Look]]:
    for row in range(tab.nrows):
        for column, cell in enumerate(tab.row(row)):
            if cell.value != "":
                look = _look(book, cell, tab.rich_text_runlist_map.get((row, column)))
                lines = (tab.rowinfo_map.get(row), tab.colinfo_map.get(column))
                is_hidden = any(it and it.hidden for it in lines)
                yield (row + 1, column + 1), replace(look, is_hidden=is_hidden)


def _look(book: Any, cell: Any, changes: list[tuple[int, int]] | None) -> Look:
    """`changes` are the places in the text where another font begins."""
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return Look(fault=Fault.ERROR)
    style = book.xf_list[cell.xf_index]
    code, font = book.format_map[style.format_key].format_str, _font(book, style.font_index)
    if not changes:
        return Look(code or "", font)
    units = cell.value.encode("utf-16-le")  # The places count these.
    runs = (
        Run(units[2 * start : 2 * end].decode("utf-16-le"), _font(book, index))
        for (start, index), (end, _) in pairwise([(0, style.font_index), *changes, (len(units), 0)])
    )
    return Look(code or "", font, tuple(runs))


def _font(book: Any, index: int) -> Font:
    font = book.font_list[index]
    emphasis = (font.weight > 500, bool(font.italic), bool(font.underline_type))
    return Font({1: 1, 2: -1}.get(font.escapement, 0), bool(font.struck_out), font.name, emphasis)
