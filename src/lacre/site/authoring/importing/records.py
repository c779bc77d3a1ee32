"""A file's rows as cells by heading, whether it is a spreadsheet, Parquet or JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from lacre.doubts import Doubt, Replies
from lacre.errors import InputError
from lacre.notes import Note
from lacre.pages.translation import _
from lacre.site.authoring.importing.headings import read_headings
from lacre.tables.formats import is_jsonl, is_parquet, is_workbook
from lacre.tables.jsonl import read_jsonl
from lacre.tables.layout import no_table
from lacre.tables.limits import Limits
from lacre.tables.read import read_table
from lacre.tables.source import Source
from lacre.tables.table import Table, listed
from lacre.tables.text import MIB, open_binary

MOST_ROWS = 2000
MOST_SHEETS = 12
MOST_TEXT = 32 * MIB
LIMITS = Limits(size=400 * MIB, unpacked=400 * MIB, cells=500_000, columns=200)


@dataclass(frozen=True)
class Unsure:
    """A cell that can be read in several ways."""

    doubt: Doubt
    texts: Mapping[str, str]
    """By the doubt's choices."""


@dataclass(frozen=True)
class Record:
    place: str
    """Such as "Row 4", in the reader's language."""
    names: tuple[str, ...]
    cells: dict[str, Any] = field(repr=False)
    pictures: dict[str, list[bytes]] = field(default_factory=dict, repr=False)
    """Those that a workbook holds in this row, by heading; under "" if there is none."""
    unsure: dict[str, Unsure] = field(default_factory=dict, repr=False)
    refused: tuple[InputError, ...] = ()

    def doubts(self) -> tuple[Doubt, ...]:
        """They may quote the answer, so they are for its author alone."""
        return () if self.refused else tuple(cell.doubt for cell in self.unsure.values())

    def settled(self, replies: Replies) -> "Record":
        """With its cells as chosen. An `InputError` from here never repeats the answer."""
        if self.refused:
            raise self.refused[0]
        cells = dict(self.cells)
        for name, cell in self.unsure.items():
            if (choice := cell.doubt.chosen(replies)) is None:
                raise InputError(
                    "The cell under “{column}” can be read in more than one way. Choose one in "
                    "the preview, or correct the cell.",
                    column=name[:80],
                )
            cells[name] = cell.texts[choice]
        return replace(self, cells=cells, unsure={})


def read_records(source: Source, notes: list[Note]) -> list[Record]:
    """What the reader has to remark is added to `notes`."""
    records = list(islice(_records(source, notes), MOST_ROWS + 1))
    _check_rows(source, len(records))
    if not records:
        raise no_table(source.name)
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
    with open_binary(source, limit=LIMITS.size) as stream:  # Seeking inside gzip is slow.
        source = replace(source, content=stream.read())
    if is_parquet(source):
        from lacre.tables.parquet import parquet_records

        rows = enumerate(parquet_records(source, LIMITS), 1)
        return (Record(_row(number), tuple(cells), cells) for number, cells in rows)
    if is_workbook(source):
        return _workbook(source, notes)
    source = replace(source, limit=MOST_TEXT)
    if is_jsonl(source):
        lines = read_jsonl(source)
        return (Record(_("Line {number}", number=at), tuple(cells), cells) for at, cells in lines)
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


def _workbook(source: Source, notes: list[Note]) -> Iterator[Record]:
    """Every visible sheet that has items' headings, so that a cover or a note is passed over."""
    from lacre.tables.workbooks import Workbook

    workbook = Workbook(source, LIMITS, MOST_TEXT)
    if len(workbook.sheets()) > MOST_SHEETS:
        raise InputError(
            "{file} has more than {most} tabs, which is the limit. Split it.",
            file=source,
            most=MOST_SHEETS,
        )
    tables = dict(workbook.tables())
    chosen = [it for it in tables if read_headings(tuple(tables[it].names)).hold_items]
    if chosen and (passed := [it for it in tables if it not in chosen]):
        notes.append(
            Note("These tabs hold no items, and were left out: {tabs}.", tabs=listed(passed))
        )
    for sheet in chosen or list(tables)[:1]:
        label = sheet if len(chosen) > 1 else ""
        records = _table(source, tables[sheet], notes, label)
        for row, heading, held in workbook.pictures(sheet) if chosen else ():
            # A picture in a row without text makes a row of its own, which is then reported.
            blank = Record(_row(row, label), tuple(tables[sheet].names), {})
            records.setdefault(row, blank).pictures.setdefault(heading, []).extend(held)
        yield from (records[number] for number in sorted(records))


def _row(number: int, sheet: str = "") -> str:
    row = _("Row {number}", number=number)
    return f"{sheet} · {row}" if sheet else row


def _check_rows(source: Source, rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            "{file} has more than {most} items, which is the limit. Split it.",
            file=source,
            most=MOST_ROWS,
        )
