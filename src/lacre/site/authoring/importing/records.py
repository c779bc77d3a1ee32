"""A file's rows as cells by heading, whether it is a spreadsheet, Parquet or JSON."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from lacre.doubts import Doubt, Replies
from lacre.errors import InputError
from lacre.items.described.headings import read_headings
from lacre.notes import Note
from lacre.pages.translation import _
from lacre.site.authoring.importing.unsure import Unsure, marks_of, typed_doubts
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
class Record:
    place: str
    """Such as "Row 4", in the reader's language."""
    names: tuple[str, ...]
    cells: dict[str, Any] = field(repr=False)
    pictures: dict[str, list[bytes]] = field(default_factory=dict, repr=False)
    """Those that a workbook holds in this row, by heading; under "" if there is none."""
    unsure: tuple[Unsure, ...] = field(default=(), repr=False)
    refused: InputError | None = None
    twin: int | None = field(default=None, repr=False)
    """The place of the one option that holds what the answer's cell holds, however they show it."""

    def doubts(self) -> tuple[Doubt, ...]:
        """They may quote the answer, so they are for its author alone."""
        return tuple(it.doubt for it in self.unsure)

    def settled(self, replies: Replies) -> "Record":
        """With its cells as chosen. An `InputError` from here never repeats the answer."""
        if self.refused:
            raise self.refused
        cells = dict(self.cells)
        for unsure in self.unsure:
            cells |= unsure.changes(replies)
        return replace(self, cells=cells, unsure=())

    def as_keyed(self, options: list[str], answer: str) -> list[str]:
        """The options as the answer may spell them: 12.5 names $12.50, and H2O names H₂O."""
        return [answer if place == self.twin else it for place, it in enumerate(options)]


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
    table = read_table(source, limits=LIMITS)
    headings = read_headings(tuple(table.names))
    marks = marks_of(table, headings, table.likely_decimal)
    records = _table(source, table, notes).values()
    return (replace(it, unsure=typed_doubts(it.cells, headings, marks)) for it in records)


def _table(source: Source, table: Table, notes: list[Note], sheet: str = "") -> dict[int, Record]:
    _check_rows(source, len(table))
    if table.notes:  # reworded, since the table's own note quotes what may be a list of answers
        notes.append(Note("Lone cells under the table were taken for footnotes, and left out."))
    columns = [it for it in table.columns if it.name]
    if len(columns) < len(table.columns):
        notes.append(Note("A column that has no heading was discarded. To keep it, give it one."))
    names = tuple(it.name for it in columns)
    rows = zip(*(column.cells() for column in columns), strict=True)
    named = (dict(zip(names, row, strict=True)) for row in rows)
    return {
        number: Record(_row(number, sheet), names, cells, twin=_twin(cells, names))
        for number, cells in zip(table.rows.tolist(), named, strict=True)
    }


def _twin(cells: dict[str, str], names: tuple[str, ...]) -> int | None:
    headings = read_headings(names)
    key = cells[headings.answer].casefold() if headings.answer else None
    twins = [place for place, name in enumerate(headings.options) if cells[name].casefold() == key]
    return twins[0] if len(twins) == 1 else None


def _workbook(source: Source, notes: list[Note]) -> Iterator[Record]:
    """Every visible sheet that has items' headings, so that a cover or a note is passed over."""
    from lacre.site.authoring.importing.tabs import Tab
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
    if not chosen:
        yield from (Record("", tuple(it.names), {}) for it in list(tables.values())[:1])
        return
    looks = workbook.looks(chosen)
    for sheet in chosen:
        label = sheet if len(chosen) > 1 else ""
        tab = Tab(workbook, sheet, tables[sheet], looks)
        records = _table(source, tables[sheet], notes, label)
        for row, record in records.items():
            try:
                cells, unsure = tab.shown(row, record.cells)
                records[row] = replace(record, cells=cells, unsure=unsure)
            except InputError as error:
                records[row] = replace(record, refused=error)
        for row, heading, held in tab.pictures():
            # A picture in a row without text makes a row of its own, which is then reported.
            blank = Record(_row(row, label), tuple(tables[sheet].names), {})
            records.setdefault(row, blank).pictures.setdefault(heading, []).extend(held)
        notes += tab.notes()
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
