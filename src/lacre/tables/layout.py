"""Finding the table among a sheet's rows: below its titles and above its footnotes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, zip_longest
from unicodedata import normalize

import numpy as np

from lacre.errors import InputError
from lacre.notes import Note
from lacre.tables.limits import Limits
from lacre.tables.numbers import parse_number
from lacre.tables.table import Column, Table, listed

HEAD = 200
"""The header is looked for in this many rows."""

_BATCH_CELLS = 200_000


def no_table(file: str) -> InputError:
    return InputError("{file} holds no table. It needs a header row and data.", file=file)


def table_from_rows(file: str, rows: Iterable[Sequence[str]], limits: Limits) -> Table:
    rest = iter(rows)
    head = list(islice(rest, HEAD))
    place, names = find_header(file, head, limits)
    columns = _columns(file, names, chain(head[place + 1 :], rest), place + 2, limits)
    return tidied(file, columns, first_row=place + 2)


def find_header(file: str, head: Sequence[Sequence[str]], limits: Limits) -> tuple[int, list[str]]:
    """The header's place among the first rows, and its names."""
    limits.check_shape(file, len(head), max(map(len, head), default=0))
    filled = {
        place: cells
        for place, row in enumerate(head)
        if (cells := {index for index, cell in enumerate(row) if cell.strip()})
    }
    if not filled:
        raise no_table(file)
    places = list(filled)
    widest = max(map(len, filled.values()))
    left = min(min(cells) for cells in filled.values())
    # The corner above the rows' names is often blank, so it counts as filled.
    wide = [place for place in places if 2 * len(filled[place] | {left}) > widest]
    wide = [place for place in wide if filled[place] != {left} or widest == 1] or places
    header = wide[0]
    for place in wide[1:]:
        apart = place - 1 not in filled
        below = any(_has_number(head[later]) for later in wide if later > place)
        fuller = len(filled[place] - {left}) > len(filled[header] - {left})
        if not fuller or _has_number(head[place]) or not (apart or below):
            break
        header = place
    names = [" ".join(normalize("NFC", c).replace("\ufeff", "").split()) for c in head[header]]
    if len(filled.get(header - 1, ())) > 1:  # A heading merged over two rows is in the upper one.
        above = [cell.strip() for cell in chain(head[header - 1], [""] * len(names))]
        groups: Iterator[str] = accumulate(above, lambda group, cell: cell or group)
        uses = Counter(names)
        names = [
            f"{group} {name}".strip() if name and uses[name] > 1 else name or upper
            for name, upper, group in zip(names, above, groups, strict=False)
        ]
    return header, names


def tidied(file: str, columns: Sequence[Column], *, first_row: int) -> Table:
    """Without blank rows and columns, repeated headers and footnotes."""
    kept = tuple(column for column in columns if column.name or any(column.values))
    length = len(kept[0].codes) if kept else 0
    table = Table(file, kept, np.arange(first_row, first_row + length, dtype=np.int32))
    filled = np.full(length, len(kept), np.int32)
    for column in kept:
        if "" in column.values:
            filled -= column.equals("")
    keep = filled > 0
    named = [column for column in kept if column.name]
    repeated = all(column.name in column.values for column in named)
    if repeated and not all(parse_number(column.name) for column in named):
        keep &= ~np.logical_and.reduce([column.equals(column.name) for column in named])
    if not keep.any():
        raise no_table(file)
    end = length - int((keep & (filled > 1))[::-1].argmax())
    footnotes = [
        row
        for row in (end + np.flatnonzero(keep[end:][:HEAD])).tolist()
        if (text := kept[0].cell(row)) and (" " in text or not keep[end:row].all())
    ]
    if footnotes:
        keep[footnotes] = False
        note = Note(
            "Took the last rows of {file} for footnotes, and left them out: {rows}.",
            file=file,
            rows=listed((kept[0].cell(row).rstrip(".") for row in footnotes), 3),
        )
        table = replace(table, notes=(note,))
    return table if keep.all() else table.take(keep)


def _has_number(row: Sequence[str]) -> bool:
    return any(parse_number(cell) is not None for cell in row if cell.strip().casefold() != "n")


def _columns(
    file: str, names: list[str], rows: Iterator[Sequence[str]], first_row: int, limits: Limits
) -> list[Column]:
    width = len(names)
    parts: list[list[Column]] = [[Column.of(name, [])] for name in names]
    done = 0
    while batch := list(islice(rows, max(HEAD, _BATCH_CELLS // width))):
        limits.check_shape(file, done + len(batch), width)
        for number, row in enumerate(batch, first_row + done):
            if len(row) > width and "".join(row[width:]).strip():
                raise InputError(
                    "{file}, row {row} has {cells} cells, but the header has {width}. "
                    "Put quotes around cells that hold the separator, such as decimal commas.",
                    file=file,
                    row=number,
                    cells=len(row),
                    width=width,
                )
        cells = zip_longest(names, *(row[:width] for row in batch), fillvalue="")
        for part, (name, *column) in zip(parts, cells, strict=True):
            part.append(Column.of(name, column))
        done += len(batch)
    return [Column.stacked(part) for part in parts]
