"""Numbered answers in a table, as Markdown or as the tabs that copying a drawn table gives."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lacre.replies.numbering import ITEM, Pair, label_opening, read_pairs

Row = list[str]

_NUMBER = re.compile(rf"(?:{ITEM})?(\d{{1,4}})[.):]?", re.IGNORECASE)
_ITEM_TITLE = re.compile(rf"(?:{ITEM}|n|n[uú]m(?:ber|ero)?\.?)s?(?: number)?:?|", re.IGNORECASE)
# In order of preference: a table may have both "Options ruled out" and "Answer".
_ANSWER_TITLES = [
    re.compile(r"\b(?:answers?|ans|respuestas?|resp|soluci[oó]n|solution)\b", re.IGNORECASE),
    re.compile(r"\b(?:option|choice|opci[oó]n|elecci[oó]n|letter|letra)\b", re.IGNORECASE),
]
# What a table of working starts with. Its numbers are rows or options, never items.
_OTHER_TITLE = re.compile(
    r"(?:row|column|step|option|cell|fila|columna|paso|opci[oó]n|celda)(?:e?s)?", re.IGNORECASE
)


def is_row(line: str) -> bool:
    return "|" in line or "\t" in line.strip()


def read_table(lines: Sequence[str]) -> list[Pair]:
    rows = [_cells(line) for line in lines if line.strip("|:- \t")]
    if not rows or _OTHER_TITLE.fullmatch(rows[0][0]):
        return []
    return _read_across(rows) or _read_down(rows)


def _cells(line: str) -> Row:
    inner = line.strip(" ").removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in inner.split("|" if "|" in line else "\t")]


def _number(cell: str) -> int | None:
    found = _NUMBER.fullmatch(cell)
    return int(found[1]) if found else None


def _read_across(rows: Sequence[Row]) -> list[Pair]:
    """A row of item numbers above a row of labels, perhaps several times over."""
    pairs: list[Pair] = []
    numbers: list[int] = []
    for row in rows:
        has_title = _number(row[0]) is None and label_opening(row[0]) is None
        cells = row[1:] if has_title else row
        if not numbers:
            numbers = _run_of_numbers(cells, is_certain=has_title or len(rows) == 2)
            if not numbers and not pairs:
                return []
        elif not has_title or not row[0] or any(it.search(row[0]) for it in _ANSWER_TITLES):
            if any(cells[len(numbers) :]) or len(cells) < len(numbers):
                return []
            pairs += [(n, label_opening(it) or "") for n, it in zip(numbers, cells, strict=False)]
            numbers = []
    return pairs


def _run_of_numbers(cells: Row, *, is_certain: bool) -> list[int]:
    numbers = [_number(cell) or 0 for cell in cells if cell]
    # "1 | 2 | 3 | 4" could also be two items and their numbered options.
    is_long = len(numbers) >= (3 if is_certain else 5)
    is_run = all(numbers) and all(b == a + 1 for a, b in pairwise(numbers))
    return numbers if is_run and (is_long or (is_certain and len(cells) != 2)) else []


def _read_down(rows: Sequence[Row]) -> list[Pair]:
    pairs: list[Pair] = []
    columns: dict[int, int] = {}
    for row in rows:
        if titled := _columns(row):
            columns = titled
            continue
        if not columns:
            pairs += _read_untitled(row)
        for item, answer in columns.items():
            if answer >= len(row):
                break
            if (number := _number(row[item])) is not None:
                pairs.append((number, label_opening(row[answer]) or ""))
    return pairs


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


def _read_untitled(row: Row) -> list[Pair]:
    cells = [cell for cell in row if cell]
    if cells and all(within := [read_pairs(cell) for cell in cells]):
        return [pair for pairs in within for pair in pairs]
    numbers = [_number(cell) for cell in row[::2]]
    labels = [label_opening(cell) for cell in row[1::2]]
    if len(numbers) == len(labels) and None not in numbers and None not in labels:
        return [(number or 0, label or "") for number, label in zip(numbers, labels, strict=True)]
    found = [label for cell in row[1:] if (label := label_opening(cell)) is not None]
    has_other_numbers = any(_number(cell) is not None for cell in row[2:]) and len(row) > 3
    is_clear = len(found) == 1 and not has_other_numbers
    return [(numbers[0], found[0])] if numbers[0] is not None and is_clear else []
