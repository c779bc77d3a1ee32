"""Reading results from any mix of files that hold the same kind."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lacre.audit.sources.arrangements import interpret, varying_modes
from lacre.audit.sources.families import read_families
from lacre.audit.sources.grid import Grid, joined
from lacre.audit.sources.harness.logs import read_harness
from lacre.audit.sources.items import ItemRows, item_results
from lacre.audit.sources.leaderboard import leaderboard
from lacre.audit.sources.names import name_from_file
from lacre.audit.sources.shapes import Reading, Results
from lacre.errors import InputError
from lacre.tables.limits import LOCAL, Limits
from lacre.tables.read import read_table
from lacre.tables.source import Source
from lacre.tables.text import rereadable

__all__ = ["read_families", "read_results"]

_UNGUIDED = Reading()


def read_results(
    sources: Sequence[Source | Path], reading: Reading = _UNGUIDED, *, limits: Limits = LOCAL
) -> Results:
    """A leaderboard or per-item results, with notes on how the files were understood."""
    given = [Source.of(source, reading.encoding) for source in sources]
    files = [rereadable(replace(file, limit=file.within(limits.size))) for file in given]
    if not files:
        raise InputError("Give at least one file of results.")
    if (logged := read_harness(files, reading)) is not None:
        return logged
    names = [file.name for file in files]
    tables = [
        read_table(file, sheet=reading.sheet, decimal=reading.decimal, limits=limits)
        for file in files
    ]
    modes = varying_modes(tables)
    parts = [
        interpret(table, name_from_file(table.file, names), modes, reading, limits)
        for table in tables
    ]
    grids = [part for part in parts if isinstance(part, Grid)]
    items = [part for part in parts if isinstance(part, ItemRows)]
    if grids and items:
        raise InputError(
            "{items} holds per-item results and {totals} holds totals. Audit them separately.",
            items=items[0].file,
            totals=grids[0].file,
        )
    if items:
        return item_results(items, reading, limits)
    return leaderboard(joined(grids, limits), reading)
