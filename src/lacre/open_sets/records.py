"""The records of a dataset or a file of replies, in whatever format it was saved."""

import csv
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from lacre.errors import InputError
from lacre.open_sets.columns import Naming, names_a_key
from lacre.tables.formats import is_jsonl, is_parquet, is_workbook
from lacre.tables.jsonl import read_jsonl
from lacre.tables.limits import LOCAL
from lacre.tables.source import Source
from lacre.tables.text import open_text

_HEADLESS = ("question", "A", "B", "C", "D", "answer")


class Place(NamedTuple):
    file: Path
    unit: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.number}"

    def fault(self, wording: str, **values: object) -> InputError:
        return InputError("{place}: " + wording, place=self, **values)


Records = Iterator[tuple[Place, Mapping[str, Any]]]


def read_records(source: Source, naming: Naming, *, images: bool = False) -> Records:
    """Parquet and JSON are streamed. Without `images`, an embedded one is empty bytes."""
    file = Path(source.name)
    if is_parquet(source) or file.suffix.lower() == ".parquet":
        from lacre.tables.parquet import parquet_records  # Arrow is slow to load

        rows = enumerate(parquet_records(source, images=images), start=1)
        return ((Place(file, "row", at), row) for at, row in rows)
    if is_workbook(source):  # What a cell holds is not what it shows: 50% is 0.5, and 1/2 a date.
        raise InputError("{file} is a workbook or an archive. Save the items as CSV.", file=file)
    if is_jsonl(source) or ".json" in map(str.lower, file.suffixes[-2:]):
        return _from_json(source, naming)
    return _from_headless(source) if _is_headless(source) else _from_table(source)


def _from_json(source: Source, naming: Naming) -> Records:
    file, objects = Path(source.name), read_jsonl(source)
    head = list(islice(objects, 2))
    if len(head) == 1 and (inner := _within(head[0][1], naming, file)):
        return ((Place(file, "record", at), row) for at, row in enumerate(inner, start=1))
    return ((Place(file, "line", at), row) for at, row in chain(head, objects))


def _within(document: dict[str, Any], naming: Naming, file: Path) -> list[dict[str, Any]]:
    """The records that a file's only object holds. None, if it is itself a record."""
    values = list(document.values())
    if names_a_key(document, naming):
        if all(isinstance(it, dict) for it in values):  # pandas' default: column, then row
            return [{name: it.get(row) for name, it in document.items()} for row in values[0]]
        if all(isinstance(it, list) and len(it) == len(values[0]) for it in values):
            return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
        return []
    if all(isinstance(it, dict) for it in values):
        return [{"id": name, **record} for name, record in document.items()]
    lists = [
        name
        for name, it in document.items()
        if isinstance(it, list) and it and all(isinstance(one, dict) for one in it)
        if names_a_key(it[0], naming)
    ]
    if lists[1:]:
        raise InputError(
            "{file} holds several lists of items: {lists}. Give each a file of its own.",
            file=file,
            lists=", ".join(lists[:10]),
        )
    return document[lists[0]] if lists else []


def _is_headless(source: Source) -> bool:
    """As MMLU's authors published it: six columns, the last a letter, and no headings."""
    with open_text(source) as text:
        first = next(csv.reader(text.read(1 << 16).splitlines(keepends=True)), [])
    return len(first) == len(_HEADLESS) and first[-1] in _HEADLESS[1:-1] != tuple(first[-4:])


def _from_headless(source: Source) -> Records:
    file = Path(source.name)
    subject = file.name.partition(".")[0].removesuffix("_test")
    with open_text(source) as text:
        try:
            rows = list(csv.reader(text, strict=True))
        except csv.Error as error:
            raise InputError("{file} is not valid CSV ({why}).", file=file, why=error) from error
    for at, cells in enumerate(rows, start=1):
        place = Place(file, "row", at)
        if len(cells) == len(_HEADLESS):
            yield place, dict(zip(_HEADLESS, cells, strict=True), subject=subject)
        elif any(cells):
            raise place.fault("a file without headings needs a question, four options and a key.")


def _from_table(source: Source) -> Records:
    """Only CSV is tried: questions may hold what looks like YAML, HTML or a Markdown table."""
    from lacre.tables.delimited import SAMPLE, read_delimited  # numpy is slow to load

    with open_text(source) as text:
        file, table = Path(source.name), read_delimited(source, text, text.read(SAMPLE), LOCAL)
    if table.notes:  # A question whose key is blank looks like a footnote, and must not vanish.
        raise InputError("{note} Complete or remove them.", note=table.notes[0])
    if twice := [name for name in table.names if name and table.names.count(name) > 1]:
        raise InputError("{file} has two columns “{name}”. Rename one.", file=file, name=twice[0])
    rows = zip(*(column.cells() for column in table.columns), strict=True)
    for at, cells in zip(table.rows.tolist(), rows, strict=True):
        yield Place(file, "row", at), dict(zip(table.names, cells, strict=True))
