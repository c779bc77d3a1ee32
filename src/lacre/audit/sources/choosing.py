"""Settling which columns are scores, on what scale, and which a published total is the mean of."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from lacre.audit.sources import vocabulary as words
from lacre.audit.sources.grid import ScoreGrid, Scores, asked_for, chosen
from lacre.audit.sources.shapes import Reading
from lacre.audit.sources.vocabulary import is_descriptive, is_total, key, mentions_total
from lacre.errors import InputError
from lacre.notes import Note
from lacre.tables.table import listed

_AGREEMENT = 0.9  # Published tables have the odd typo.
_MOST_ROWS = 200
_MOST_TRIES = 2_000
_MOST_COLUMNS = 100
_LONGEST_GROUP = 12
_LUCK = 0.02


def choose(grid: ScoreGrid, reading: Reading) -> tuple[list[Scores], Scores | None]:
    """The columns of scores and the published total, all in points. Adds to the grid's notes."""
    ignored = chosen(grid, reading.ignore, "--ignore")
    given = [c for c in grid.columns if c not in ignored and np.isfinite(c.values).any()]
    totals = [column for column in given if is_total(column.name) and _could_be_scores(column)]
    if asked := asked_for(reading):
        flag = "--families" if reading.families else "--columns"
        columns = [column for column in chosen(grid, asked, flag) if column not in ignored]
        totals = [total for total in totals if total not in columns]
        doubtful = None
    else:
        columns, doubtful = _likely(grid, [column for column in given if column not in totals])
        if not totals and (total := _unnamed_total(columns)):
            columns.remove(total)
            totals = [total]
        columns = _one_level(grid, columns, totals)
        if totals and len(columns) < 2:  # One column is not a breakdown of the total.
            columns, totals = totals[:1], []
    if not columns:
        raise InputError(
            "{file} has no column of scores from 0 to 100 or from 0 to 1. Ratings such as Elo "
            "cannot be audited. Name the scores with --columns. Its columns are: {columns}.",
            file=grid.file,
            columns=listed([column.name for column in grid.columns] + grid.unused),
        )
    totals = [_in_points(total, reading.scale) for total in totals]
    for total in totals if doubtful is not None else ():
        for scaled in _scalings(columns, reading.scale):
            extras = [c for c in doubtful or () if _is_fraction(c) == _is_fraction(columns[0])]
            extras = [_in_points(column, reading.scale) for column in extras]
            if behind := _columns_behind(total, scaled, extras):
                order = {column.name: place for place, column in enumerate(grid.columns)}
                behind.sort(key=lambda column: order[column.name])
                _note_choice(grid, total, columns, behind)
                return behind, total
    return _on_one_scale(grid, columns, reading), totals[0] if totals else None


def _likely(grid: ScoreGrid, columns: Sequence[Scores]) -> tuple[list[Scores], list[Scores]]:
    """Those that look like scores, and those that only a total could show to be."""
    names = {key(column.name) for column in columns}
    # Beside "en" and "fr", "de" and "id" are languages.
    languages = sum(len(name) == 2 for name in names) > 3
    likely: list[Scores] = []
    doubtful: list[Scores] = []
    for column in filter(_could_be_scores, columns):
        raw_twin = key(column.name).endswith(" raw") and key(column.name)[:-4] in names
        if not raw_twin and not _is_row_number(column):
            language = languages and len(column.name) == 2 and column.name.islower()
            (doubtful if is_descriptive(column.name) and not language else likely).append(column)
    if lookalikes := [c for c in doubtful if words.may_be_a_skill(c.name) and _is_among(c, likely)]:
        # A count or a position that describes a model would not look like its scores; a size may.
        skills = [column for column in lookalikes if key(column.name) in ("count", "position")]
        likely = [column for column in columns if column in likely or column in skills]
        doubtful = [column for column in doubtful if column not in skills]
        if left := [column.name for column in lookalikes if column not in skills]:
            grid.notes.append(
                Note(
                    "These look like scores, and were set aside only for their names: {columns}. "
                    "If they are tasks, list every score with --columns.",
                    columns=listed(left),
                )
            )
    return likely, doubtful


def _is_among(column: Scores, scores: Sequence[Scores]) -> bool:
    """Whether its values vary, and are of the same order as the scores."""
    low, high = np.nanmin(column.values), np.nanmax(column.values)
    others = np.concatenate([one.values for one in scores]) if len(scores) > 1 else None
    if others is None or low == high:
        return False
    return bool(np.nanmin(others) / 2 <= low and high <= 2 * np.nanmax(others))


def _one_level(grid: ScoreGrid, columns: list[Scores], totals: Sequence[Scores]) -> list[Scores]:
    """Subtotals or their parts, but not both, which would count each task twice."""
    groups = _subtotals(columns) or _subtotals(columns[::-1])
    parts = [part for members in groups.values() for part in members]
    coarse = [column for column in columns if column not in parts]
    fine = [column for column in columns if column not in groups]
    if not groups or len(coarse) == 1:
        return fine
    grid.notes.append(
        Note(
            "These columns are the means of others, and nothing was counted twice: {columns}.",
            columns=listed(column.name for column in groups),
        )
    )
    return fine if any(agrees(t, fine) and not agrees(t, coarse) for t in totals) else coarse


def _unnamed_total(columns: Sequence[Scores]) -> Scores | None:
    named = [column for column in columns if mentions_total(column.name)]
    return named[0] if len(named) == 1 < len(columns) else _column_that_is_the_mean(columns)


def _could_be_scores(column: Scores) -> bool:
    values = column.values[np.isfinite(column.values)]
    return bool(2 * (np.abs(values) > 100).sum() <= len(values))


def _is_row_number(column: Scores) -> bool:
    values = column.values
    return len(values) > 3 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_fraction(column: Scores) -> bool:
    return not column.in_points and bool(np.nanmax(np.abs(column.values), initial=0) <= 1)


def _in_points(column: Scores, scale: int | None) -> Scores:
    return column.times_100() if scale != 100 and _is_fraction(column) else column


def _scalings(columns: Sequence[Scores], scale: int | None) -> Iterator[list[Scores]]:
    fractions = [column for column in columns if _is_fraction(column)]
    if (scale != 1 and len(fractions) < len(columns)) or scale == 100:
        yield list(columns)
    if fractions and scale != 100:
        if len(fractions) < len(columns):
            yield [column.times_100() for column in fractions]
        if scale is None or len(fractions) == len(columns):
            yield [_in_points(column, scale) for column in columns]


def _note_choice(
    grid: ScoreGrid, total: Scores, likely: list[Scores], behind: list[Scores]
) -> None:
    kept = {column.name for column in behind}
    if left := [column.name for column in likely if column.name not in kept]:
        grid.notes.append(
            Note(
                "The published “{total}” does not count these columns, so neither does the audit: "
                "{columns}. Overrule that with --columns.",
                total=total.name,
                columns=listed(left),
            )
        )


def _on_one_scale(grid: ScoreGrid, columns: list[Scores], reading: Reading) -> list[Scores]:
    if reading.scale == 100:
        return columns
    fractions = [column for column in columns if _is_fraction(column)]
    if reading.scale == 1 or len(fractions) == len(columns):
        if reading.scale is None:
            grid.notes.append(
                Note("Scores run from 0 to 1, so 1 was read as 100%. If not, give --scale 100.")
            )
        return [column if column.in_points else column.times_100() for column in columns]
    if odd := [column.name for column in fractions if np.nanmax(column.values, initial=0) > 0]:
        raise InputError(
            "In {file}, some columns go above 1 and these do not: {columns}. If all are "
            "percentages, give --scale 100. Otherwise leave one kind out with --ignore.",
            file=grid.file,
            columns=listed(odd),
        )
    if not any(column.in_points or np.nanmax(column.values, initial=0) > 10 for column in columns):
        grid.notes.append(
            Note("No score is above 10, yet all were read as out of 100. Rescale any that are not.")
        )
    elif small := [c.name for c in columns if not c.in_points and np.nanmax(c.values) <= 10]:
        grid.notes.append(
            Note(
                "No score is above 10 in these, yet they were read as out of 100: {columns}.",
                columns=listed(small),
            )
        )
    return columns


def rounding(columns: Sequence[Scores]) -> float:
    """Half the last printed place. Trailing zeros get dropped, so the longer cells decide it."""
    decimals = np.concatenate([column.decimals for column in columns])
    decimals = np.sort(decimals[~np.isnan(decimals)])
    places = decimals[len(decimals) * 3 // 4] if len(decimals) else np.inf
    return 0.0 if places > 8 else float(0.5 * 10.0**-places)


def misses(
    total: Scores, columns: Sequence[Scores], weights: Sequence[float] | None = None
) -> NDArray[np.float64]:
    """How far each model's mean is from its total: 0 within rounding, NaN if either is missing."""
    means = np.average([column.values for column in columns], axis=0, weights=weights)
    gaps = np.abs(means - total.values)
    return np.where(gaps <= rounding([total]) + rounding(columns) + 1e-4, 0, gaps)


def agrees(
    total: Scores, columns: Sequence[Scores], weights: Sequence[float] | None = None
) -> bool:
    gaps = misses(total, columns, weights)
    known = int(np.isfinite(gaps).sum())
    return known > 0 and int((gaps == 0).sum()) >= min(known, max(4, int(_AGREEMENT * known)))


def _columns_behind(
    total: Scores, columns: Sequence[Scores], doubtful: Sequence[Scores]
) -> list[Scores] | None:
    """The columns whose mean is the total, if enough rows agree that luck cannot explain it."""
    if agrees(total, columns):
        return list(columns)
    if len(columns) > _MOST_COLUMNS:
        return None
    rows = np.flatnonzero(np.isfinite(total.values))
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    sample = [column.take(rows) for column in (*columns, *doubtful)]
    target = total.take(rows)
    for tries, places in enumerate(islice(_choices(target, sample, len(columns)), _MOST_TRIES), 1):
        subset = [sample[place] for place in places]
        if len(subset) > 1 and agrees(target, subset) and tries * _luck(target, subset) < _LUCK:
            return [(*columns, *doubtful)[place] for place in places]
    return None


def _column_that_is_the_mean(columns: Sequence[Scores]) -> Scores | None:
    """A total under a name of its own, such as the benchmark's. It stands first or last."""
    for total in (columns[0], columns[-1]) if len(columns) > 2 else ():
        others = [column for column in columns if column is not total]
        if agrees(total, others) and _luck(total, others) < _LUCK / 20:
            return total
    return None


def _subtotals(columns: Sequence[Scores]) -> dict[Scores, Sequence[Scores]]:
    """Each column that is the mean of those straight after it, and those."""
    groups: dict[Scores, Sequence[Scores]] = {}
    place = 0
    while place < len(columns) <= _MOST_COLUMNS:
        head = columns[place]
        place += 1
        for length in range(2, min(_LONGEST_GROUP, len(columns) - place) + 1):
            parts = columns[place : place + length]
            if agrees(head, parts) and _luck(head, parts) < _LUCK / _MOST_TRIES:
                groups[head] = parts
                place += length
                break
    return groups


def fitted_weights(total: Scores, columns: Sequence[Scores]) -> NDArray[np.float64] | None:
    """By least squares, where there are rows to spare."""
    scores = np.array([column.values for column in (*columns, total)]).T
    scores = scores[np.isfinite(scores).all(axis=1)]
    if len(scores) < len(columns) + 3 or len(columns) > _MOST_COLUMNS:
        return None
    return np.asarray(np.linalg.lstsq(scores[:, :-1], scores[:, -1])[0], np.float64)


def _choices(total: Scores, columns: Sequence[Scores], likely: int) -> Iterator[list[int]]:
    """Likelier choices first. Columns from `likely` on have names that speak against them."""
    every = list(range(likely))
    yield from ([*every, extra] for extra in range(likely, len(columns)))
    for trait in (
        [mentions_total(column.name) for column in columns],
        [bool(np.nanmax(column.values, initial=0) > 1) for column in columns],
    ):
        if len(set(trait[:likely])) > 1:
            yield [place for place in every if trait[place]]
            yield [place for place in every if not trait[place]]
    for pool in (columns[:likely], columns):
        if (weights := fitted_weights(total, pool)) is not None:
            yield np.flatnonzero(weights > weights.max() / 2).tolist()
    yield from (every[:place] + every[place + 1 :] for place in reversed(every))
    for length in range(likely - 2, 1, -1):
        yield from (every[start : start + length] for start in range(likely - length + 1))
    for fewer in (2, 3):
        yield from map(list, combinations(every, max(0, likely - fewer)))


def _luck(total: Scores, columns: Sequence[Scores]) -> float:
    """Roughly, the chance that a wrong choice of columns would agree on as many rows."""
    agreeing = misses(total, columns) == 0
    spread = np.std([column.values[agreeing] for column in columns], axis=0) / len(columns)
    slack = rounding([total]) + rounding(columns) + 1e-4
    return float(np.prod(np.minimum(0.7, slack / np.maximum(spread, 1e-9))))
