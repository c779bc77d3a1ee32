"""Spreadsheets (xlsx, xls, ods), through calamine.

Calamine allocates a sheet's whole rectangle and reports no formats. So an xlsx is first scanned
for its farthest cell and its percent cells, and an ods for its repeats.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lacre.errors import InputError
from lacre.notes import Note
from lacre.tables.layout import table_from_rows
from lacre.tables.limits import Limits
from lacre.tables.table import Table, cell_text, listed

MOST_CELLS = 20_000_000

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError)
_REFERENCE = re.compile(r"([A-Z]+)(\d+)")
_LITERAL = re.compile(r'"[^"]*"|\\.')
_BUILT_IN_PERCENT = {"9", "10"}


def read_workbook(file: str, data: bytes, sheet: str | None, limits: Limits) -> Table:
    limits = replace(limits, cells=min(limits.cells, MOST_CELLS))
    try:
        percent = _scan(file, data, limits) if data.startswith(b"PK") else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _candidates(file, book, sheet)
        # A cover or a sheet of notes may come first, so the first with a grid of numbers is taken.
        name = next((name for name in names if _has_numbers(book, name)), names[0])
        cells = book.get_sheet_by_name(name)
        bottom, right = cells.end or (0, 0)
        limits.check_shape(file, bottom + 1, right + 1)
        rows = _rows(cells.to_python(skip_empty_area=False), percent.get(name, set()))
    except InputError:
        raise
    except (*_DAMAGE, LookupError, ValueError) as error:
        raise InputError(
            "{file} is not a spreadsheet that can be read: it may be damaged, or have a password. "
            "Save it again as xlsx or CSV.",
            file=file,
        ) from error
    table = table_from_rows(file, rows, limits)
    if len(names) == 1:
        return table
    note = Note(
        "Read the sheet “{sheet}” of {file}. Choose another with --sheet: {others}.",
        sheet=name,
        file=file,
        others=listed(other for other in names if other != name),
    )
    return replace(table, notes=(note, *table.notes))


def _candidates(file: str, book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        return [
            sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible
        ] or names
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return [name]
    raise InputError(
        "{file} has no sheet “{sheet}”. Its sheets are: {sheets}.",
        file=file,
        sheet=wanted,
        sheets=listed(names),
    )


def _has_numbers(book: CalamineWorkbook, name: str) -> bool:
    rows = book.get_sheet_by_name(name).to_python(nrows=50)
    grid = [row for row in rows if sum(cell != "" for cell in row) > 1]
    return len(grid) > 1 and any(cell_text(cell)[:1].isdigit() for row in grid for cell in row)


def _rows(rows: list[list[Any]], percent: set[tuple[int, int]]) -> Iterator[list[str]]:
    for down, row in enumerate(rows, 1):
        yield [
            f"{cell * 100:.13g}%"
            if (down, across) in percent and isinstance(cell, int | float)
            else cell_text(cell)
            for across, cell in enumerate(row, 1)
        ]


def _scan(file: str, data: bytes, limits: Limits) -> dict[str, set[tuple[int, int]]]:
    """Refuses what is too large, and gives each sheet's percent cells by row and column."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked(file, sum(part.file_size for part in archive.infolist()))
        if archive.testzip():  # A part that lies about its size fails its checksum.
            raise zipfile.BadZipFile
        parts = set(archive.namelist())
        if "content.xml" in parts:
            _check_repeats(file, _elements(archive, "content.xml"), limits)
            return {}
        styles = set[str]()
        if "xl/styles.xml" in parts:
            styles = _percent_styles(_elements(archive, "xl/styles.xml"))
        links = _elements(archive, "xl/_rels/workbook.xml.rels")
        targets = {link["Id"]: link["Target"] for tag, link in links if tag == "Relationship"}
        sheets = {
            sheet["name"]: "xl/" + targets[sheet["id"]].removeprefix("/").removeprefix("xl/")
            for tag, sheet in _elements(archive, "xl/workbook.xml")
            if tag == "sheet"
        }
        limits.check_unpacked(file, sum(archive.getinfo(p).file_size for p in sheets.values()))
        return {
            name: _percent_cells(file, _elements(archive, part), styles, limits)
            for name, part in sheets.items()
        }


_Elements = Iterator[tuple[str, dict[str, str]]]


def _elements(archive: zipfile.ZipFile, part: str) -> _Elements:
    """Each opening tag and its attributes, without namespace prefixes."""
    opened: list[tuple[str, dict[str, str]]] = []

    def refuse_entities(*_: object) -> None:
        raise expat.ExpatError

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: opened.append((tag, attributes))
    parser.EntityDeclHandler = refuse_entities
    with archive.open(part) as stream:
        while block := stream.read(1 << 18):
            parser.Parse(block)
            for tag, attributes in opened:
                plain = {key.rpartition(":")[2]: value for key, value in attributes.items()}
                yield tag.rpartition(":")[2], plain
            opened.clear()


def _percent_styles(elements: _Elements) -> set[str]:
    formats = set(_BUILT_IN_PERCENT)
    styles: list[str | None] = []
    for tag, attributes in elements:
        if tag == "numFmt" and "%" in _LITERAL.sub("", attributes.get("formatCode", "")):
            formats.add(attributes["numFmtId"])
        elif tag == "cellXfs":  # The named styles before it are numbered apart.
            styles.clear()
        elif tag == "xf":
            styles.append(attributes.get("numFmtId"))
    return {str(index) for index, style in enumerate(styles) if style in formats}


def _percent_cells(
    file: str, elements: _Elements, styles: set[str], limits: Limits
) -> set[tuple[int, int]]:
    found = set()
    down = across = bottom = right = 0
    for tag, attributes in elements:
        if tag == "row":
            down, across = int(attributes.get("r", down + 1)), 0
        elif tag == "c":
            across += 1
            if reference := _REFERENCE.fullmatch(attributes.get("r", "").upper()):
                down, across = int(reference[2]), 0
                for letter in reference[1][:8]:
                    across = 26 * across + ord(letter) - ord("A") + 1
            if attributes.get("s") in styles:
                found.add((down, across))
        elif tag in {"v", "is"}:
            bottom, right = max(bottom, down), max(right, across)
            limits.check_shape(file, bottom, right)
    return found


def _check_repeats(file: str, elements: _Elements, limits: Limits) -> None:
    down = across = right = 0
    for tag, attributes in elements:
        if tag == "table":
            down = right = 0
        elif tag == "table-row":
            down, across = down + int(attributes.get("number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            across += int(attributes.get("number-columns-repeated", 1))
            if any(key.endswith(("value", "value-type")) for key in attributes):
                right = max(right, across)
                limits.check_shape(file, down, right)
