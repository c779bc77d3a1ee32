"""Telling a table's format by its content, and handing it to that format's reader."""

import re
from dataclasses import replace
from pathlib import Path

from lacre.tables.delimited import SAMPLE, read_delimited
from lacre.tables.json_tables import read_json
from lacre.tables.layout import table_from_rows
from lacre.tables.limits import LOCAL, Limits
from lacre.tables.markdown import is_markdown, markdown_rows
from lacre.tables.numbers import DecimalMark
from lacre.tables.source import Source
from lacre.tables.table import Table
from lacre.tables.text import open_binary, open_text, rereadable

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(\{\s*["}\']|\[\s*[\[\]{"])')


def read_table(
    file: Source | Path,
    *,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    limits: Limits = LOCAL,
) -> Table:
    """The table in a CSV, TSV, spreadsheet, JSON, JSON Lines, Parquet or Markdown file."""
    table = _read(rereadable(file, limit=limits.size), sheet, limits)
    return replace(table, given_decimal=decimal)


def _read(source: Source, sheet: str | None, limits: Limits) -> Table:
    with open_binary(source, limit=limits.size) as data:
        magic = data.read(5)
        data.seek(0)
        if magic.startswith(b"PAR1") and not magic[4:].decode("latin-1").isprintable():
            from lacre.tables.arrow import read_parquet

            return read_parquet(source, data, limits)
        if magic.startswith(_WORKBOOKS):
            from lacre.tables.workbooks import read_workbook

            return read_workbook(source.name, data.read(), sheet, limits)
    with open_text(source, limit=limits.size) as text:
        sample = text.read(SAMPLE)
        if len(sample) < SAMPLE and (fenced := _unfenced(sample)):
            return _read(Source(source.name, fenced.encode()), sheet, limits)
        if _JSON.match(sample):
            return read_json(source, sample, limits)
        if is_markdown(sample):
            return table_from_rows(source.name, markdown_rows(sample + text.read()), limits)
        return read_delimited(source, text, sample, limits)


def _unfenced(text: str) -> str | None:
    """What is in a code block copied from a chat, unless the block is itself inside a table."""
    before, *rest = f"\n{text}".split("\n```")
    if len(rest) != 2 or len(before.strip().splitlines()) > 1 or '"' in before:
        return None
    return "\n" * (before.count("\n") + 1) + rest[0].partition("\n")[2]
