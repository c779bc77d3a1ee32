"""Aggregate scores as a file prints them, before it is settled which columns are families."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from lacre.audit.sources.names import kept_apart, matching, plain_name
from lacre.audit.sources.shapes import Reading
from lacre.audit.sources.vocabulary import COUNT, WEIGHT, is_descriptive, is_summary, is_total, key
from lacre.errors import InputError
from lacre.notes import Note
from lacre.tables.limits import Limits
from lacre.tables.numbers import is_missing, parse_count
from lacre.tables.table import Column, Table, listed

_STATED_COUNT = re.compile(r"\bn ?= ?(\d[\d,.]*\d|\d)|\((\d+) (?:[ií]tems|questions|preguntas)\)")


@dataclass(frozen=True, eq=False)
class Scores:
    """One column, with a value for each model or NaN."""

    name: str
    values: NDArray[np.float64]
    decimals: NDArray[np.float64]  # infinite where the value is exact
    in_points: bool = False  # whether the file says so, with % or with counts
    counted: bool = False  # whether each value is a number of items right
    out_of: NDArray[np.float64] | None = None
    weight: float | None = None

    def take(self, rows: NDArray[np.intp]) -> "Scores":
        """Row -1 is missing."""

        def picked(values: NDArray[np.float64]) -> NDArray[np.float64]:
            return np.where(rows < 0, np.nan, values[rows])

        out_of = None if self.out_of is None else picked(self.out_of)
        return replace(
            self, values=picked(self.values), decimals=picked(self.decimals), out_of=out_of
        )

    def times_100(self) -> "Scores":
        return replace(self, values=self.values * 100, decimals=self.decimals - 2, in_points=True)


@dataclass
class ScoreGrid:
    file: str
    models: list[str]  # may repeat
    columns: list[Scores]
    unused: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)  # as a long table has them


def scores_in(table: Table, column: Column) -> Scores:
    numbers = table.parsed(column)
    given = [number for number in numbers if number is not None]
    values = np.array([np.nan if n is None else n.value for n in numbers])
    decimals = np.array([np.nan if n is None else n.decimals for n in numbers], np.float64)
    scores = Scores(plain_name(column.name), values[column.codes], decimals[column.codes])
    if given and all(number.out_of for number in given):
        out_of = np.array([np.nan if n is None else n.out_of for n in numbers])[column.codes]
        # One denominator, or one shared by several rows, makes these counts and not two metrics.
        if 2 * len({number.out_of for number in given}) <= max(2, np.isfinite(out_of).sum()):
            return from_counts(table, replace(scores, values=2 * scores.values - out_of), out_of)
    percent = np.array([number is not None and number.percent for number in numbers])
    if percent.any() and 0 < np.nanmax(values[~percent], initial=0) <= 1 < values[percent].min():
        bare = ~percent[column.codes]  # As a spreadsheet has it, 0.71 among percentages is 71%.
        scores.values[bare] *= 100
        scores.decimals[bare] -= 2
    return replace(scores, in_points=bool(percent.any()))


def counts_in(table: Table, column: Column) -> NDArray[np.float64]:
    table = replace(table, given_decimal=table.decimal or ".")
    table.parsed(column)
    counts = [None if is_missing(text) else parse_count(text) for text in column.values]
    return np.array(counts, np.float64)[column.codes]


def from_counts(table: Table, correct: Scores, out_of: NDArray[np.float64]) -> Scores:
    if (wrong := (correct.values > out_of) | (correct.values < 0)).any():
        raise InputError(
            "{file}, row {row}: {correct} right out of {items} is impossible. Correct the row.",
            file=table.file,
            row=int(table.rows[wrong.argmax()]),
            correct=format(correct.values[wrong.argmax()], "g"),
            items=format(out_of[wrong.argmax()], "g"),
        )
    values = 100 * correct.values / np.where(out_of > 0, out_of, np.nan)
    whole = not np.any(correct.values % 1 > 0)
    return Scores(correct.name, values, np.full(len(values), np.inf), True, whole, out_of)


def wide_grid(
    table: Table, models: Column, columns: Sequence[Column], reading: Reading
) -> ScoreGrid:
    """A row for each model. Other rows may give item counts, weights or an average."""
    names = models.cells()
    labels = [key(name) for name in names]
    count_row = next((row for row, label in enumerate(labels) if label in COUNT), None)
    weight_row = next((row for row, label in enumerate(labels) if label in WEIGHT), None)
    rows = [
        row
        for row, name in enumerate(names)
        if row not in (count_row, weight_row) and not is_summary(name)
    ]
    grid = ScoreGrid(table.file, [names[row] for row in rows], [])
    if summaries := [name for name in names if is_summary(name)]:
        grid.notes.append(Note("These rows are not models: {rows}.", rows=listed(summaries)))
    body = replace(table, given_decimal=table.decimal).take(np.array(rows, np.intp))
    ignored = {name.strip().casefold() for name in reading.ignore}
    asked = {name.strip().casefold() for name in asked_for(reading)}
    for whole in columns:
        column, label = whole.take(np.array(rows, np.intp)), whole.name.casefold()
        if label not in asked and (label in ignored or not column.numeric or _is_flag(column)):
            grid.unused.append(column.name)
            continue
        try:
            scores = scores_in(body, column)
        except InputError:
            aside = asked or (is_descriptive(column.name) and not is_total(column.name))
            if label in asked or not aside:
                raise
            grid.unused.append(column.name)
            continue
        stated = _STATED_COUNT.search(label)
        count = whole.cell(count_row) if count_row is not None else ""
        if items := parse_count(count or (stated[1] or stated[2] if stated else "")):
            scores = replace(scores, out_of=np.full(len(rows), items))
        if weight_row is not None:
            scores = replace(scores, weight=parse_count(whole.cell(weight_row)))
        grid.columns.append(scores)
    return grid


def long_grid(
    table: Table, models: Column, tasks: Column, scores: Scores, limits: Limits
) -> ScoreGrid:
    """A row for each model and task. A pair's second row belongs to a second entry of that name."""
    entries: dict[tuple[str, int], int] = {}
    seen: dict[tuple[str, str], int] = {}
    places = []
    for pair in zip(models.cells(), tasks.cells(), strict=True):
        seen[pair] = seen.get(pair, 0) + 1
        places.append(entries.setdefault((pair[0], seen[pair]), len(entries)))
    if max(seen.values()) > 1 and 2 * sum(n > 1 for n in seen.values()) > len(seen):
        raise InputError(
            "{file} has several rows for each model and “{column}”. If they are items, name their "
            "column with --item-column; if they are tasks, with --family-column.",
            file=table.file,
            column=tasks.name,
        )
    limits.check_shape(table.file, len(entries), len(tasks.values))
    rows = np.full((len(tasks.values), len(entries)), -1, np.intp)
    rows[tasks.codes, places] = np.arange(len(table))
    columns = [
        replace(scores.take(task_rows), name=plain_name(task))
        for task, task_rows in zip(tasks.values, rows, strict=True)
    ]
    return ScoreGrid(table.file, [name for name, _ in entries], columns)


def joined(grids: Sequence[ScoreGrid], limits: Limits) -> ScoreGrid:
    """Files may add models or columns. Where two score the same cell, the model is kept twice."""
    if len(grids) == 1:
        return grids[0]
    whole = ScoreGrid(listed(grid.file for grid in grids), [], [])
    filled: list[set[str]] = []
    rows_of: dict[str, list[int]] = {}
    parts: dict[str, list[tuple[list[int], Scores]]] = {}
    for grid in grids:
        labels = kept_apart(column.name.casefold() for column in grid.columns)
        scored = {label for label in labels if is_total(label) or not is_descriptive(label)}
        rows = []
        for model in grid.models:
            free = [row for row in rows_of.setdefault(model, []) if not filled[row] & scored]
            if not free:
                free.append(len(filled))
                rows_of[model].append(len(filled))
                whole.models.append(model)
                filled.append(set())
            filled[free[0]] |= scored
            rows.append(free[0])
        for label, column in zip(labels, grid.columns, strict=True):
            parts.setdefault(label, []).append((rows, column))
        for group, tasks in grid.groups.items():
            whole.groups[group] = list(dict.fromkeys(whole.groups.get(group, []) + tasks))
        whole.unused += grid.unused
        whole.notes += grid.notes
    limits.check_shape(whole.file, len(whole.models), len(parts))
    whole.columns = [_merged(whole, pieces) for pieces in parts.values()]
    return whole


def asked_for(reading: Reading) -> list[str]:
    grouped = [name for names in (reading.families or {}).values() for name in names]
    return grouped or list(reading.columns or ())


def chosen(grid: ScoreGrid, names: Sequence[str], flag: str) -> list[Scores]:
    places = matching(names, [c.name for c in grid.columns] + grid.unused, grid.file, flag)
    return [grid.columns[place] for place in places if place < len(grid.columns)]


def _merged(whole: ScoreGrid, pieces: list[tuple[list[int], Scores]]) -> Scores:
    first = pieces[0][1]
    fractions = [not s.in_points and 0 < np.nanmax(s.values, initial=0) <= 1 for _, s in pieces]
    mixed = any(s.in_points or np.nanmax(s.values, initial=0) > 1 for _, s in pieces)
    mixed = mixed and any(fractions) and not is_descriptive(first.name)
    if mixed:
        whole.notes.append(
            Note(
                "Some files give “{column}” from 0 to 1 and others from 0 to 100. "
                "The first were multiplied by 100.",
                column=first.name,
            )
        )
    values, decimals, out_of = np.full((3, len(whole.models)), np.nan)
    for (rows, piece), fraction in zip(pieces, fractions, strict=True):
        scores = piece.times_100() if mixed and fraction else piece
        values[rows], decimals[rows] = scores.values, scores.decimals
        out_of[rows] = np.nan if scores.out_of is None else scores.out_of
    in_points = mixed or any(scores.in_points for _, scores in pieces)
    counted = all(scores.counted for _, scores in pieces)
    return Scores(first.name, values, decimals, in_points, counted, out_of, first.weight)


def _is_flag(column: Column) -> bool:
    return not any(letter.isdigit() for value in column.values for letter in value)
