"""Which columns a published total is the mean of."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from lacre.audit.sources.grid import Scores
from lacre.audit.sources.vocabulary import mentions_total

_AGREEMENT = 0.9  # Published tables have the odd typo.
_MOST_ROWS = 200
_MOST_TRIES = 2_000
_MOST_COLUMNS = 100
_LONGEST_GROUP = 12
_LUCK = 0.02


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


def columns_behind(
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


def column_that_is_the_mean(columns: Sequence[Scores]) -> Scores | None:
    """A total under a name of its own, such as the benchmark's. It stands first or last."""
    for total in (columns[0], columns[-1]) if len(columns) > 2 else ():
        others = [column for column in columns if column is not total]
        if agrees(total, others) and _luck(total, others) < _LUCK / 20:
            return total
    return None


def subtotals(columns: Sequence[Scores]) -> dict[Scores, Sequence[Scores]]:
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
