"""The file that groups a table's columns into task families."""

import json
from pathlib import Path

from lacre.errors import InputError
from lacre.tables.json_tables import invalid_json
from lacre.tables.source import Source
from lacre.tables.text import MIB, read_text


def read_families(file: Source | Path) -> dict[str, list[str]]:
    """JSON of the form ``{family: [columns]}``."""
    try:
        # Objects are read as pairs, so that a family given twice is not silently lost.
        pairs = json.loads(read_text(file, limit=16 * MIB), object_pairs_hook=tuple, parse_int=str)
    except (json.JSONDecodeError, RecursionError) as error:
        raise invalid_json(file, getattr(error, "lineno", 1)) from error
    families: dict[str, list[str]] = {}
    for family, value in pairs if isinstance(pairs, tuple) and pairs else [("", None)]:
        columns = [value] if isinstance(value, str) else value
        if not (isinstance(columns, list) and columns and all(isinstance(c, str) for c in columns)):
            raise InputError(
                "{file} must give each family a list of columns, like {example}.",
                file=file,
                example='{"A": ["a1", "a2"], "B": ["b1"]}',
            )
        families.setdefault(family, []).extend(columns)
    return families
