"""Solving a matrix from its spec alone. It shares no rule code with the generator.

Each option is tried in the gap, one attribute at a time. A pattern counts when it holds in both
complete rows, or both complete columns. Where several patterns count, an option may follow any
of them, so an ambiguous matrix comes back with more than one option.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from lacre.matrices.spec import Cell, Layout, Matrix, Size

Feature = tuple[Layout, str]
Pattern = Callable[[Feature, Any, Any, Any], set[Hashable]]
"""The ways in which three values in a line can be described. Lines agree when they share one."""

_LINES = (((0, 1, 2), (3, 4, 5), (6, 7)), ((0, 3, 6), (1, 4, 7), (2, 5)))


def features(cell: Cell) -> dict[Feature, Any]:
    """Everything that can be seen in a cell, by layer and attribute."""
    seen: dict[Feature, Any] = {}
    for layer in cell.layers:
        seen[layer.layout, "shape"] = layer.shape
        seen[layer.layout, "fill"] = layer.fill
        seen[layer.layout, "size"] = list(Size).index(layer.size)
        seen[layer.layout, "rotation"] = layer.rotation
        seen[layer.layout, "count"] = len(layer.positions) or layer.count
        if layer.positions:
            seen[layer.layout, "positions"] = frozenset(layer.positions)
    return seen


def all_alike(feature: Feature, a: Any, b: Any, c: Any) -> set[Hashable]:
    return {"alike"} if a == b == c else set()


def one_of_each(feature: Feature, a: Any, b: Any, c: Any) -> set[Hashable]:
    return {frozenset((a, b, c))} if len({a, b, c}) == 3 else set()


def equal_steps(feature: Feature, a: Any, b: Any, c: Any) -> set[Hashable]:
    if None in (a, b, c) or a == b:
        return set()
    return _steps(feature, a, b) & _steps(feature, b, c)


def sum_or_difference(feature: Feature, a: Any, b: Any, c: Any) -> set[Hashable]:
    if feature[1] != "count":
        return set()
    a, b, c = a or 0, b or 0, c or 0
    results = {"a + b": a + b, "a - b": a - b, "b - a": b - a}
    return {name for name, result in results.items() if result == c}


def superposition(feature: Feature, a: Any, b: Any, c: Any) -> set[Hashable]:
    if feature[1] != "positions":
        return set()
    a, b, c = (positions or frozenset() for positions in (a, b, c))
    results = {"either": a | b, "both": a & b, "just one": a ^ b, "a only": a - b, "b only": b - a}
    return {name for name, result in results.items() if result == c}


PATTERNS: tuple[Pattern, ...] = (
    all_alike,
    one_of_each,
    equal_steps,
    sum_or_difference,
    superposition,
)


def solve(matrix: Matrix, patterns: Sequence[Pattern] = PATTERNS) -> list[int]:
    """The indices of the options that ``patterns`` cannot rule out. A sound item leaves one."""
    grid = [features(cell) for cell in matrix.cells]
    options = [features(cell) for cell in matrix.options]
    fitting: dict[Feature, set[int]] = {}
    for feature in {feature for cell in grid + options for feature in cell}:
        given = [cell.get(feature) for cell in grid]
        offered = [cell.get(feature) for cell in options]
        if readings := list(_readings(feature, given, offered, patterns)):
            fitting[feature] = set.union(*readings)
    for layout in Layout:
        # Once the positions are explained, their number follows and is no rule of its own.
        if (layout, "positions") in fitting:
            fitting.pop((layout, "count"), None)
    return sorted(set(range(len(options))).intersection(*fitting.values()))


def _readings(
    feature: Feature, given: list[Any], offered: list[Any], patterns: Sequence[Pattern]
) -> Iterator[set[int]]:
    """For each pattern and direction that explains the grid, the options that continue it."""
    for lines in _LINES:
        first, second, (a, b) = ([given[index] for index in line] for line in lines)
        for pattern in patterns:
            if shared := pattern(feature, *first) & pattern(feature, *second):
                yield {at for at, c in enumerate(offered) if shared & pattern(feature, a, b, c)}


def _steps(feature: Feature, before: Any, after: Any) -> set[Hashable]:
    layout, attribute = feature
    if attribute in ("count", "size"):
        return {after - before}
    if attribute == "rotation":
        return {(after - before) % 360}
    if attribute == "positions":
        lap = 4 if layout is Layout.QUAD else 8
        return {
            turn
            for turn in range(lap)
            if {(at + turn) % lap if at < lap else at for at in before} == after
        }
    return set()


@dataclass(frozen=True)
class Baseline:
    """An entrant that needs no model: it rules out what it can, and guesses among the rest."""

    name: str
    patterns: tuple[Pattern, ...]

    def choose(self, matrix: Matrix, rng: Random) -> int:
        """The index of an option, counted from 0."""
        return rng.choice(solve(matrix, self.patterns) or range(len(matrix.options)))


BASELINES: tuple[Baseline, ...] = (
    Baseline("Guesser", ()),
    Baseline("One rule", (all_alike,)),
    Baseline("Two rules", (all_alike, one_of_each)),
    Baseline("Three rules", (all_alike, one_of_each, equal_steps)),
)
