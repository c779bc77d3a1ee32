"""Results and assumptions, joined into the one form that every signal reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lacre.audit.assumptions import MAX_ITEMS, Assumptions, by_family
from lacre.audit.sources.shapes import ItemResults, Leaderboard, Results
from lacre.errors import InputError
from lacre.notes import Note
from lacre.stats.composition import Array


@dataclass(frozen=True)
class Standings:
    """Scores are in percentage points, and models are best first."""

    models: list[str]
    source_rows: list[int]
    totals: Array
    families: tuple[str, ...]
    scores: Array  # by model and family; NaN only where per-item results lack a whole family
    weights: Array  # summing to one
    sizes: Array | None  # items in each family
    rounding: float
    binary: bool | None
    ragged: bool  # some model lacks some item
    notes: list[Note]

    @property
    def items(self) -> int | None:
        return None if self.sizes is None else round(self.sizes.sum())

    @cached_property
    def items_weigh_alike(self) -> bool:
        return self.sizes is None or np.allclose(self.weights, self.sizes / self.sizes.sum())


def stand(results: Results, assumptions: Assumptions) -> Standings:
    notes = list(results.notes)
    board = results if isinstance(results, Leaderboard) else _by_family(results)
    if isinstance(results, ItemResults) and assumptions.items is not None:
        notes.append(Note("The given item count is not used: these results list their items."))
        given = None
    else:
        given = assumptions.items

    if given is not None and board.items is not None:
        notes.append(Note("The given item count replaces the file's own, {n}.", n=sum(board.items)))
    sizes = None if board.items is None else np.array(board.items, dtype=float)
    if isinstance(given, Sequence | Mapping):
        sizes = _checked_sizes(by_family(given, board.families, "--items"))
    weights = _weights(board, assumptions, sizes)
    if not isinstance(given, Sequence | Mapping | None):
        sizes = _checked_sizes(np.array([given], dtype=float)) * weights

    if isinstance(results, ItemResults) and assumptions.weights in (None, "items"):
        totals = 100 * np.nanmean(results.scores, axis=1)
    else:
        totals = _weighted_totals(board, weights)
    order = np.argsort(-totals.round(9), kind="stable").tolist()
    return Standings(
        models=[board.models[row] for row in order],
        source_rows=order,
        totals=totals[order],
        families=board.families,
        scores=board.scores[order],
        weights=weights,
        sizes=sizes,
        rounding=board.rounding,
        binary=board.binary,
        ragged=isinstance(results, ItemResults) and bool(np.isnan(results.scores).any()),
        notes=notes,
    )


def _by_family(results: ItemResults) -> Leaderboard:
    answered = ~np.isnan(results.scores)
    scores = np.where(answered, results.scores, 0)
    family_of = np.zeros(scores.shape[1], int) if results.family_of is None else results.family_of
    sizes = np.bincount(family_of)
    used = np.flatnonzero(sizes)
    sums, counts = (
        np.array([np.bincount(family_of, row) for row in table])[:, used]
        for table in (scores, answered)
    )
    return Leaderboard(
        models=results.models,
        families=tuple(results.families[n] for n in used) if results.families else ("",),
        scores=100 * np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0),
        weights=tuple(sizes[used].tolist()),
        items=tuple(sizes[used].tolist()),
        binary=not results.repeated and bool(((scores == 0) | (scores == 1)).all()),
    )


def _checked_sizes(sizes: Array) -> Array:
    if not ((sizes >= 1) & (sizes <= MAX_ITEMS) & (sizes == sizes.round())).all():
        raise InputError("--items needs whole numbers from 1 to {most}.", most=MAX_ITEMS)
    return sizes


def _weights(board: Leaderboard, assumptions: Assumptions, sizes: Array | None) -> Array:
    chosen = board.weights if assumptions.weights is None else assumptions.weights
    if chosen == "items":
        if sizes is None:
            raise InputError("--weights items needs each family's size. Give them with --items.")
        weights = sizes
    elif chosen is None or chosen == "equal":
        weights = np.ones(len(board.families))
    else:
        weights = by_family(chosen, board.families, "--weights")
    return np.asarray(weights / weights.sum())


def _weighted_totals(board: Leaderboard, weights: Array) -> Array:
    counted = weights > 0
    totals = board.scores[:, counted] @ weights[counted]
    if np.isnan(totals).any():
        raise InputError(
            "{model} has no item in one of the families, so it has no weighted score. Leave it "
            "out with --exclude.",
            model=board.models[int(np.isnan(totals).argmax())],
        )
    return np.asarray(totals)
