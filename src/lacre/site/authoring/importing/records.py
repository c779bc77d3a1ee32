"""A file's rows as cells by heading, whether it is a spreadsheet, Parquet or JSON."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from lacre.errors import InputError
from lacre.notes import Note
from lacre.pages.translation import _
from lacre.site.authoring.importing.headings import read_headings
from lacre.tables.jsonl import read_jsonl
from lacre.tables.limits import Limits
from lacre.tables.pictures import sheet_pictures
from lacre.tables.read import read_table
from lacre.tables.source import Source
from lacre.tables.table import Table, cell_text, listed
from lacre.tables.text import MIB, open_binary, open_text

MOST_ROWS = 2000
MOST_SHEETS = 12
MOST_TEXT = 32 * MIB
LIMITS = Limits(size=400 * MIB, unpacked=400 * MIB, cells=500_000, columns=200)

_NO_TABLE = "{file} holds no table. It needs a header row and data."
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')


@dataclass(frozen=True)
class Record:
    place: str
    """Such as "Row 4", in the reader's language."""
    names: tuple[str, ...]
    cells: dict[str, Any] = field(repr=False)
    pictures: dict[str, list[bytes]] = field(default_factory=dict, repr=False)
    """Those that a workbook holds in this row, by heading; under "" if there is none."""


def read_records(source: Source, notes: list[Note]) -> list[Record]:
    """What the reader has to remark is added to `notes`."""
    records = list(islice(_records(source, notes), MOST_ROWS + 1))
    _check_rows(source, len(records))
    if not records:
        raise InputError(_NO_TABLE, file=source)
    if not any(read_headings(record.names).hold_items for record in records):
        # The headings are not quoted: where they are missing, a row with its answer stands in.
        raise InputError(
            "{file} needs a column “answer”, and the options in columns A, B, C… or in a column "
            "“options”. The template shows how.",
            file=source,
        )
    shapes = dict.fromkeys(record.names for record in records)
    unused = (name for names in shapes for name in names if name not in read_headings(names).used)
    if discarded := listed(dict.fromkeys(filter(None, unused))):
        notes.append(Note("These columns were discarded: {columns}.", columns=discarded))
    return records


def _records(source: Source, notes: list[Note]) -> Iterator[Record]:
    with open_binary(source, limit=LIMITS.size) as stream:
        data = stream.read()
    source = Source(source.name, data)
    if data.startswith(b"PAR1"):
        return _parquet(source, data)
    if data.startswith(_WORKBOOKS):
        return _workbook(source, data, notes)
    with open_text(source, limit=MOST_TEXT) as text:
        is_json = _JSON.match(text.read(4096))
    if is_json or source.name.lower().endswith((".jsonl", ".ndjson")):
        return (
            Record(_("Line {number}", number=line), tuple(cells), cells)
            for line, cells in read_jsonl(source, limit=MOST_TEXT)
        )
    return iter(_table(source, read_table(source, limits=LIMITS), notes).values())


def _table(source: Source, table: Table, notes: list[Note], sheet: str = "") -> dict[int, Record]:
    _check_rows(source, len(table))
    if table.notes:  # reworded, since the table's own note quotes what may be a list of answers
        notes.append(Note("Lone cells under the table were taken for footnotes, and left out."))
    names = tuple(table.names)
    rows = zip(*(column.cells() for column in table.columns), strict=True)
    return {
        number: Record(_row(number, sheet), names, dict(zip(names, row, strict=True)))
        for number, row in zip(table.rows.tolist(), rows, strict=True)
    }


def _workbook(source: Source, data: bytes, notes: list[Note]) -> Iterator[Record]:
    """Every visible sheet that has items' headings, so that a cover or a note is passed over."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):  # opening a workbook already unpacks its texts
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                LIMITS.check_unpacked(source, sum(it.file_size for it in archive.infolist()))
                texts = [it for it in archive.infolist() if it.filename.endswith((".xml", ".bin"))]
                _check_text(source, sum(it.file_size for it in texts))
                if archive.testzip():
                    raise zipfile.BadZipFile
                if "content.xml" in archive.namelist():
                    # An ods is laid out whole as it opens, so its shape is checked first.
                    with _unless_empty():
                        read_table(source, limits=LIMITS)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError(
            "{file} is not a spreadsheet that can be read: it may be damaged, or have a password. "
            "Save it again as xlsx or CSV.",
            file=source,
        ) from None
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    sheets = [it.name for it in book.sheets_metadata if (it.typ, it.visible) == shown]
    if len(sheets) > MOST_SHEETS:
        raise InputError(
            "{file} has more than {most} tabs, which is the limit. Split it.",
            file=source,
            most=MOST_SHEETS,
        )
    tables = {}
    for sheet in sheets:
        with _unless_empty():
            tables[sheet] = read_table(source, sheet=sheet, limits=LIMITS)
    chosen = [it for it in tables if read_headings(tuple(tables[it].names)).hold_items]
    if chosen and (passed := [it for it in tables if it not in chosen]):
        notes.append(
            Note("These tabs hold no items, and were left out: {tabs}.", tabs=listed(passed))
        )
    for sheet in chosen or list(tables)[:1]:
        label = sheet if len(chosen) > 1 else ""
        records = _table(source, tables[sheet], notes, label)
        if chosen and (pictures := sheet_pictures(source.name, data, sheet)):
            above = book.get_sheet_by_name(sheet).to_python(
                skip_empty_area=False, nrows=min(records) - 1
            )
            _place_pictures(records, pictures, above, label)
        yield from (records[number] for number in sorted(records))


@contextmanager
def _unless_empty() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.wording != _NO_TABLE:
            raise


def _place_pictures(
    records: dict[int, Record],
    pictures: dict[tuple[int, int], list[bytes]],
    above: list[list[Any]],
    sheet: str,
) -> None:
    """A picture in a row without text makes a row of its own, which is then reported."""
    names = records[min(records)].names
    rows = [[" ".join(_composed(cell).split()) for cell in row] for row in above]
    header = max(range(len(rows)), key=lambda row: len(set(rows[row]) & set(names) - {""}))
    headings = dict(enumerate(rows[header], 1))
    for (row, column), held in sorted(pictures.items()):
        if row > header:  # higher up, it is a logo
            record = records.setdefault(row, Record(_row(row, sheet), names, {}))
            record.pictures.setdefault(headings.get(column, ""), []).extend(held)


def _composed(cell: object) -> str:
    return unicodedata.normalize("NFC", cell_text(cell))


def _parquet(source: Source, data: bytes) -> Iterator[Record]:
    """Not `datasets.parquet`, which opens a path and may spill to a temporary file."""
    import pyarrow as pa
    from pyarrow import parquet

    try:
        stored = parquet.ParquetFile(pa.BufferReader(data))
        about = stored.metadata
        _check_rows(source, about.num_rows)
        LIMITS.check_shape(source, about.num_row_groups, about.num_columns)
        chunks = [
            about.row_group(group).column(column)
            for group in range(about.num_row_groups)
            for column in range(about.num_columns)
        ]
        LIMITS.check_shape(source, sum(chunk.num_values for chunk in chunks), 1)
        LIMITS.check_unpacked(source, sum(chunk.total_uncompressed_size for chunk in chunks))
        # A value that is stored once may be repeated in every row, so it is counted as it comes.
        leaves = [stored.schema.column(index).path for index in range(about.num_columns)]
        in_lists = [leaf for leaf in leaves if ".list." in leaf]
        stored = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=in_lists)
        size = 0
        for number, batch in enumerate(stored.iter_batches(1, use_threads=False), 1):
            size += sum(map(_size, batch.columns))
            LIMITS.check_unpacked(source, size)
            yield Record(_row(number), tuple(batch.schema.names), batch.to_pylist()[0])
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise InputError(
            "{file} is a damaged or incomplete Parquet file. Copy or export it again.", file=source
        ) from None


def _size(cells: Any) -> int:
    """In bytes, once every repeat is written out."""
    import pyarrow as pa

    if pa.types.is_dictionary(cells.type):
        used = Counter(cells.indices.drop_null().to_pylist())
        return sum(n * int(cells.dictionary.slice(index, 1).nbytes) for index, n in used.items())
    if pa.types.is_struct(cells.type):
        return sum(map(_size, cells.flatten()))
    return _size(cells.flatten()) if hasattr(cells, "value_lengths") else int(cells.nbytes)


def _row(number: int, sheet: str = "") -> str:
    row = _("Row {number}", number=number)
    return f"{sheet} · {row}" if sheet else row


def _check_text(source: Source, size: int) -> None:
    if size > MOST_TEXT:
        raise InputError(
            "{file} holds more than {limit} MiB of text, which is the limit. Split it.",
            file=source,
            limit=MOST_TEXT // MIB,
        )


def _check_rows(source: Source, rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            "{file} has more than {most} items, which is the limit. Split it.",
            file=source,
            most=MOST_ROWS,
        )
