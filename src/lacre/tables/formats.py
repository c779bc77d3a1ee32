"""Telling a file's format by its content."""

import re

from lacre.tables.source import Source
from lacre.tables.text import open_text, read_head

_RECORDS = re.compile(r'\s*(\[\s*)?\{\s*"')


def is_parquet(source: Source) -> bool:
    """A table of text may start with the same four letters."""
    head = read_head(source, 5)
    is_text = head[4:].decode("latin-1").isprintable() and not source.name.endswith(".parquet")
    return head.startswith(b"PAR1") and not is_text


def is_workbook(source: Source) -> bool:
    return read_head(source, 4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_jsonl(source: Source) -> bool:
    """Whether it is for `read_jsonl`: JSON objects, alone or in one array."""
    with open_text(source) as text:
        is_json = _RECORDS.match(text.read(4096))
    return bool(is_json) or source.name.lower().endswith((".jsonl", ".ndjson"))
