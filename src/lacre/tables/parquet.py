"""Parquet, through Arrow: whole as a table, or as records, a few at a time."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from lacre.errors import InputError
from lacre.tables.arrow import text_column
from lacre.tables.layout import tidied
from lacre.tables.limits import Limits
from lacre.tables.source import Source
from lacre.tables.table import Table
from lacre.tables.text import open_binary

ROWS_WITH_IMAGES = 8
ROWS_OF_TEXT = 256


def parquet_table(source: Source, limits: Limits) -> Table:
    with _opened(source, limits, coded=lambda leaf: True) as stored:
        body = stored.read(use_threads=False)
        while any(pa.types.is_struct(field.type) for field in body.schema):
            body = body.flatten()
        columns = [
            text_column("" if field.name.startswith("__index_level_") else field.name.strip(), it)
            for field, it in zip(body.schema, body.columns, strict=True)
            if body.num_rows and not pa.types.is_nested(field.type)
        ]
    # A stored dictionary may hold values that no row uses.
    return tidied(source.name, [column.take(slice(None)) for column in columns], first_row=1)


def parquet_records(
    source: Source, limits: Limits | None = None, *, images: bool = True
) -> Iterator[dict[str, Any]]:
    """Without `images`, one that is embedded as the `datasets` library does is empty bytes.

    Arrow holds a whole page, which can be all the images of a row group.
    """
    step = 1 if limits else ROWS_WITH_IMAGES if images else ROWS_OF_TEXT
    size = 0
    with _opened(source, limits, coded=lambda leaf: bool(limits) and ".list." in leaf) as stored:
        for group in range(stored.num_row_groups):
            unread = set() if images else _embedded_images(stored, group)
            # A struct's `path` tells whether the struct is there, without its `bytes` being read.
            wanted = [f"{it}.path" if it in unread else it for it in stored.schema_arrow.names]
            for batch in stored.iter_batches(step, [group], wanted, use_threads=False):
                if limits:  # A value stored once may be in every row, so it is counted as it comes.
                    size += sum(map(_size, batch.columns))
                    limits.check_unpacked(source, size)
                for row in batch.to_pylist():
                    yield row | {name: b"" for name in unread if row[name] is not None}


@contextmanager
def _opened(source: Source, limits: Limits | None, coded: Callable[[str], bool]) -> Iterator[Any]:
    """`coded` picks by path the columns to read as dictionaries, which hold a repeat once."""
    with open_binary(source, limit=limits.size if limits else sys.maxsize) as data:
        # With a buffer, Arrow reads a page at a time instead of a row group's whole column.
        opened = partial(parquet.ParquetFile, data, buffer_size=1 << 16, pre_buffer=False)
        try:
            about = opened().metadata
            if limits:
                limits.check_shape(source, about.num_rows, about.num_columns)
                limits.check_shape(source, about.num_row_groups, about.num_columns)
                chunks = [
                    it for n in range(about.num_row_groups) for it in _chunks(about.row_group(n))
                ]
                limits.check_shape(source, sum(it.num_values for it in chunks), 1)
                limits.check_unpacked(source, sum(it.total_uncompressed_size for it in chunks))
            yield opened(read_dictionary=[leaf.path for leaf in about.schema if coded(leaf.path)])
        except (InputError, MemoryError):
            raise
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(
                "{file} is a damaged or incomplete Parquet file. Copy or export it again.",
                file=source,
            ) from error


def _chunks(group: Any) -> Iterator[Any]:
    return map(group.column, range(group.num_columns))


def _embedded_images(stored: Any, group: int) -> set[str]:
    """The columns of `bytes` and `path` that hold some bytes, and not only paths to files."""
    filled = {
        it.path_in_schema: not (it.is_stats_set and it.statistics.null_count == it.num_values)
        for it in _chunks(stored.metadata.row_group(group))
    }
    names = stored.schema_arrow.names
    return {name for name in names if filled.get(f"{name}.bytes") and f"{name}.path" in filled}


def _size(cells: Any) -> int:
    """In bytes, once every repeat is written out."""
    if pa.types.is_dictionary(cells.type):
        used = Counter(cells.indices.drop_null().to_pylist())
        return sum(n * int(cells.dictionary.slice(index, 1).nbytes) for index, n in used.items())
    if pa.types.is_struct(cells.type):
        return sum(map(_size, cells.flatten()))
    return _size(cells.flatten()) if hasattr(cells, "value_lengths") else int(cells.nbytes)
