"""CSV and its kin. Long, regular files go through Arrow, and all others through `csv`."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TextIO

from lacre.errors import InputError
from lacre.tables.layout import HEAD, find_header, table_from_rows, tidied
from lacre.tables.limits import Limits
from lacre.tables.source import Source
from lacre.tables.table import Table
from lacre.tables.text import MIB

SAMPLE = MIB // 4
"""In characters. A file shorter than this is read sooner than Arrow is imported."""

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_PADDING = re.compile(r'" +(?=[,;|\t\r\n]|$)')
_ALIGNED = re.compile(r"\s{2,}")


def read_delimited(source: Source, text: TextIO, sample: str, limits: Limits) -> Table:
    """`sample` is the start of `text`."""
    csv.field_size_limit(max(csv.field_size_limit(), 64 * MIB))
    declared = _DECLARED.match(sample)
    delimiter = declared[1] if declared else _delimiter(sample)

    def rows() -> Iterator[list[str]]:
        text.seek(0)
        if declared:
            text.readline()
            yield []
        if delimiter:
            yield from _rows(source.name, text, delimiter)
        else:
            yield from (_ALIGNED.split(line.strip()) for line in text)

    table = None
    if delimiter and len(sample) >= SAMPLE:
        from lacre.tables.arrow import csv_columns

        head = list(islice(rows(), HEAD))
        place, names = find_header(source.name, head, limits)
        if not any("\n" in cell for row in head[: place + 1] for cell in row):
            columns = csv_columns(source, text, delimiter, names, place + 1, limits)
            table = tidied(source.name, columns, first_row=place + 2) if columns else None
    if table is None:
        table = table_from_rows(source.name, rows(), limits)
    return replace(table, likely_decimal="," if delimiter == ";" else None)


def _delimiter(sample: str) -> str | None:
    """The one that splits most rows alike. Commas lose ties, since numbers and names hold them."""
    lines = list(islice(io.StringIO(sample), HEAD))

    def regular_rows(rows: Iterable[list[str]]) -> int:
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    counts = {mark: regular_rows(csv.reader(lines, delimiter=mark)) for mark in "\t;,|"}
    best = max(counts, key=counts.__getitem__)
    aligned = regular_rows(_ALIGNED.split(line.strip()) for line in lines)
    return None if aligned > counts[best] else best


def _rows(file: str, text: TextIO, delimiter: str) -> Iterator[list[str]]:
    ended = False
    spanned: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal ended
        for line in iter(text.readline, ""):
            spanned.append(line)
            yield line
        ended = True

    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=delimiter != " ")
    number = 0
    try:
        for row in read(lines()):
            if ended:  # The reader looks past the last line only from inside quotes.
                raise csv.Error
            if len(spanned) > 1:  # A quote left open ends at a later one, in the middle of a cell.
                list(read((_PADDING.sub('"', line) for line in spanned), strict=True))
            spanned.clear()
            number += 1
            yield row
    except csv.Error as error:
        raise InputError(
            "{file}, row {row}: a quotation mark is never closed. Close or remove it.",
            file=file,
            row=number + 1,
        ) from error
