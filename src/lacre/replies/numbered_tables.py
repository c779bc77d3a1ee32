"""Numbered answers in a table, as Markdown or as the tabs that copying a drawn table gives."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lacre.replies.cues import phrases
from lacre.replies.numbering import ITEM, Entry, is_terse, opens_with_a_label, read_entries

Row = list[str]

_NUMBER = phrases(rf"(?:{ITEM})?(\d{{1,4}})[.):]?")
_ITEM_TITLE = phrases(rf"(?:{ITEM}|n|n[uú]m(?:ber|ero)?\.?)s?(?: number)?:?|")
# In order of preference: a table may have both "Options ruled out" and "Answer".
_ANSWER_TITLES = [
    phrases(r"\b(?:answers?|ans|respuestas?|resp|soluci[oó]n|solution)\b"),
    phrases(r"\b(?:option|choice|opci[oó]n|elecci[oó]n|letter|letra)\b"),
]
# What a table of working starts with. Its numbers are rows or options, never items.
_OTHER_TITLE = phrases(r"(?:row|column|step|option|cell|fila|columna|paso|opci[oó]n|celda)(?:e?s)?")


def is_row(line: str) -> bool:
    """The bars of an absolute value make no row, and nor does the tab after a list's "3."."""
    return bool(re.search(r"^\|[^|]*\|.*\|$| \| |^[\w:-]+\||(?<!\d[.)])\t", line.strip()))


def read_table(lines: Sequence[str]) -> list[Entry] | None:
    """Nothing for a table of working, and None if the lines had better be read one by one."""
    rows = [_cells(line) for line in lines if line.strip("|:- \t")]
    if not rows or _OTHER_TITLE.fullmatch(rows[0][0]):
        return []
    entries = _read_down(_turned(rows)) or _read_down(rows)
    is_about_items = _ITEM_TITLE.fullmatch(rows[0][0]) or re.search(r"\d", rows[0][0])
    if entries and not (is_about_items or any(map(_columns, rows))):
        return []
    return entries or None


def _cells(line: str) -> Row:
    inner = line.strip(" ").removeprefix("|").removesuffix("|")
    return [cell.strip().strip("*_`") for cell in inner.split("|" if "|" in line else "\t")]


def _number(cell: str) -> int | None:
    found = _NUMBER.fullmatch(cell)
    return int(found[1]) if found else None


def _turned(rows: Sequence[Row]) -> list[Row]:
    """The columns of a table whose item numbers run along a row, perhaps several times over."""
    first = _run_of_numbers(rows[0])
    # "1 | 2 | 3 | 4" could also be two items and their numbered options.
    has_title = _number(rows[0][0]) is None
    if not first or (len(first) < 5 and not has_title and (len(rows) != 2 or len(first) == 2)):
        return []
    starts = (n for n, row in enumerate(rows) if n > 1 and first[-1] + 1 in _run_of_numbers(row))
    height = next(starts, len(rows))
    bands = [rows[top : top + height] for top in range(0, len(rows), height)]
    even = [band for band in bands if len({len(row) for row in band}) == 1]
    return [list(column) for band in even for column in zip(*band, strict=True)]


def _run_of_numbers(row: Row) -> list[int]:
    numbers = [_number(cell) or 0 for cell in row[_number(row[0]) is None :] if cell]
    return numbers if all(numbers) and all(b == a + 1 for a, b in pairwise(numbers)) else []


def _read_down(rows: Sequence[Row]) -> list[Entry]:
    entries: list[Entry] = []
    columns: dict[int, int] = {}
    for row in rows:
        if titled := _columns(row):
            columns = titled
            continue
        if not columns:
            entries += _read_untitled(row)
        for item, answer in columns.items():
            if answer >= len(row):
                break
            if (number := _number(row[item])) is not None:
                entries.append((number, row[answer]))
    return entries


def _columns(header: Row) -> dict[int, int]:
    """Each column of item numbers, with the last column of answers before the next."""
    if any(_number(cell) is not None for cell in header):
        return {}
    for title in _ANSWER_TITLES:
        columns, item = {}, 0
        for place, cell in enumerate(header):
            if title.search(cell) and place > item:
                columns[item] = place
            elif cell and _ITEM_TITLE.fullmatch(cell):
                item = place
        if columns:
            return columns
    return {}


def _read_untitled(row: Row) -> list[Entry]:
    if all(within := [read_entries(cell) for cell in row if cell]):
        return [entry for entries in within for entry in entries]
    numbers = [_number(cell) or 0 for cell in row[::2]]
    if len(row) % 2 == 0 and all(numbers) and all(map(is_terse, row[1::2])):
        return list(zip(numbers, row[1::2], strict=True))
    found = [cell for cell in row[1:] if opens_with_a_label(cell)]
    has_other_numbers = any(_number(cell) is not None for cell in row[2:]) and len(row) > 3
    is_clear = len(found) == 1 and not has_other_numbers
    return [(numbers[0], found[0])] if numbers[0] and is_clear else []
