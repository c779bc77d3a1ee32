"""From a grid to a leaderboard, with notes on every choice that was made on the way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lacre.audit.sources.choosing import agrees, choose, fitted_weights, misses, rounding
from lacre.audit.sources.grid import ScoreGrid, Scores
from lacre.audit.sources.names import excluded, kept_apart, matching
from lacre.audit.sources.shapes import Leaderboard, Reading
from lacre.audit.sources.vocabulary import COUNT, MODE_NAMES, key
from lacre.errors import InputError
from lacre.notes import Note
from lacre.tables.table import listed


def leaderboard(grid: ScoreGrid, reading: Reading) -> Leaderboard:
    if grid.groups and not (reading.families or reading.columns):
        reading = replace(reading, families=grid.groups)
    models = kept_apart(grid.models)
    left_out = excluded(reading.exclude, models, grid.file)
    rows = np.array([row for row in range(len(models)) if row not in left_out], np.intp)
    if not len(rows):
        raise InputError("{file} has no scores left to compare.", file=grid.file)
    renamed = [models[row] for row in rows if models[row] != grid.models[row]]
    kept = [column.take(rows) for column in grid.columns]
    grid = replace(grid, models=[models[row] for row in rows], columns=kept)
    columns, total = choose(grid, reading)
    _check_columns(grid, columns)
    _note_columns(grid, columns)
    families = _grouped(grid, columns, reading)
    complete = _complete_rows(grid, columns)
    if renamed:
        grid.notes.append(
            Note("Repeated names were kept apart with a number: {models}.", models=listed(renamed))
        )
    items = _items(grid, [family.take(complete) for family in families], complete)
    weights = _weights(grid, families, items, total)
    if total is not None:
        grid.notes.append(_against_total(grid, total, families, weights))
    return Leaderboard(
        models=tuple(grid.models[row] for row in complete),
        families=tuple(kept_apart(family.name for family in families)),
        scores=np.column_stack([family.values[complete] for family in families]),
        weights=weights,
        items=items,
        rounding=rounding(columns),
        binary=True if all(family.counted for family in families) else None,
        notes=tuple(grid.notes),
    )


def _check_columns(grid: ScoreGrid, columns: Sequence[Scores]) -> None:
    names = {key(column.name) for column in columns}
    if names in MODE_NAMES:
        raise InputError(
            "The columns of {file} are modes ({columns}), which are never averaged. "
            "Choose one with --columns.",
            file=grid.file,
            columns=listed(column.name for column in columns),
        )
    for column in columns:
        if (outside := np.abs(column.values) > 100 + 1e-9).any():
            raise InputError(
                "{file}: {model} has {value} points in “{column}”, which is outside 0 to 100. "
                "Correct it, check --scale and --decimal, or leave the column out with --ignore.",
                file=grid.file,
                model=grid.models[outside.argmax()],
                value=format(column.values[outside.argmax()], "g"),
                column=column.name,
            )


def _note_columns(grid: ScoreGrid, columns: Sequence[Scores]) -> None:
    used = dict.fromkeys(column.name for column in columns)
    grid.notes.insert(0, Note("Used as scores: {columns}.", columns=listed(used)))
    names = dict.fromkeys([column.name for column in grid.columns] + grid.unused)
    if unused := [name for name in names if name and name not in used]:
        grid.notes.insert(1, Note("Not used as scores: {columns}.", columns=listed(unused)))


def _grouped(grid: ScoreGrid, columns: list[Scores], reading: Reading) -> list[Scores]:
    if not reading.families:
        return columns
    names = [column.name for column in columns]
    ignored = {name.strip().casefold() for name in reading.ignore}
    families = []
    for family, wanted in reading.families.items():
        kept = [name for name in wanted if name.strip().casefold() not in ignored]
        members = [columns[place] for place in matching(kept, names, grid.file, "--families")]
        if len(members) == 1:
            families.append(replace(members[0], name=family))
        elif members:
            counts = [member.out_of for member in members if member.out_of is not None]
            families.append(
                Scores(
                    family,
                    np.mean([member.values for member in members], axis=0),
                    np.max([member.decimals for member in members], axis=0),
                    out_of=np.sum(counts, axis=0) if len(counts) == len(members) else None,
                )
            )
    return families


def _complete_rows(grid: ScoreGrid, columns: Sequence[Scores]) -> np.ndarray:
    missing = np.isnan([column.values for column in columns])
    complete = np.flatnonzero(~missing.any(axis=0))
    dropped = [grid.models[row] for row in np.flatnonzero(missing.any(axis=0))]
    if not dropped:
        return complete
    sparsest = columns[int(missing.sum(axis=1).argmax())].name
    if len(complete) < 2 and (len(columns) > 1 or not len(complete)):
        raise InputError(
            "Fewer than two models in {file} have every score. Most gaps are in “{column}”: "
            "fill them, or leave it out with --ignore.",
            file=grid.file,
            column=sparsest,
        )
    grid.notes.append(
        Note(
            "Models left out for a missing score ({count}): {models}. Most gaps are in “{column}”.",
            count=len(dropped),
            models=listed(dropped, 10),
            column=sparsest,
        )
    )
    return complete


def _items(grid: ScoreGrid, families: Sequence[Scores], rows: np.ndarray) -> tuple[int, ...] | None:
    counts = [family.out_of for family in families]
    if len(families) == 1 and counts[0] is None:
        counts = [c.values[rows] for c in grid.columns if key(c.name) in COUNT][:1] or counts
    known = [count for count in counts if count is not None and (count >= 1).all()]
    if len(known) < len(families):
        return None
    if any(np.ptp(count) > 0 for count in known):
        grid.notes.append(
            Note("Models were scored on different numbers of items, so no item count was taken.")
        )
        return None
    return tuple(round(count[0]) for count in known)


def _weights(
    grid: ScoreGrid, families: Sequence[Scores], items: tuple[int, ...] | None, total: Scores | None
) -> tuple[float, ...] | None:
    if any(family.weight is not None for family in families):
        if bad := [family.name for family in families if not (family.weight or 0) > 0]:
            raise InputError(
                "{file} gives weights, but none above zero for: {columns}. "
                "Add them, or leave those columns out with --ignore.",
                file=grid.file,
                columns=listed(bad),
            )
        grid.notes.append(Note("Families are weighted as the file says."))
        return tuple(family.weight or 0 for family in families)
    if items is None or len(set(items)) == 1 or (total is not None and agrees(total, families)):
        return None
    grid.notes.append(Note("Families are weighted by their numbers of items."))
    return tuple(map(float, items))


def _against_total(
    grid: ScoreGrid, total: Scores, families: Sequence[Scores], weights: Sequence[float] | None
) -> Note:
    gaps = misses(total, families, weights)
    if not np.isfinite(gaps).any():
        return Note("No model has both a “{total}” and every score to check it.", total=total.name)
    if not (gaps > 0).any():
        return Note(
            "The mean of the families matches the published “{total}”, within rounding.",
            total=total.name,
        )
    fitted = None if agrees(total, families, weights) else fitted_weights(total, families)
    if (
        fitted is not None
        and fitted.min() > 0
        and abs(fitted.sum() - 1) < 0.01
        and agrees(total, families, fitted.tolist())
    ):
        return Note(
            "The published “{total}” weighs the families differently from this audit. "
            "To audit that ranking, give --weights {weights}.",
            total=total.name,
            weights=",".join(f"{weight:.3f}" for weight in fitted),
        )
    summed = replace(total, values=total.values / len(families))
    if len(families) > 1 and agrees(summed, families):
        return Note(
            "The published “{total}” is the sum of the columns, which were read as percentages. "
            "If they are counts, write each as right/items, such as 9/12.",
            total=total.name,
        )
    return Note(
        "The mean of the families differs from the published “{total}” for {count} of {models} "
        "models, by up to {gap} points ({model}). Check the columns and the weights.",
        total=total.name,
        count=int((gaps > 0).sum()),
        models=int(np.isfinite(gaps).sum()),
        gap=round(float(np.nanmax(gaps)), 3),
        model=grid.models[int(np.nanargmax(gaps))],
    )
