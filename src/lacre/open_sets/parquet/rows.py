"""The rows of a Parquet file, a few at a time."""

import errno
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lacre.errors import InputError
from lacre.open_sets.parquet.values import can_stream, stream_values
from lacre.open_sets.rows import IMAGE_COLUMN, column_name

ROWS_WITH_IMAGES = 8
ROWS_OF_TEXT = 256
MOST_FOR_ARROW = 16 << 20
"""Bytes of images in a row group."""
_DAMAGE = (pa.ArrowException, OSError, EOFError, ValueError, LookupError, TypeError, OverflowError)


def read_parquet(path: Path, *, images: bool) -> Iterator[dict[str, Any]]:
    """Without `images`, an embedded image may be given as empty bytes."""
    try:
        # With a buffer, Arrow reads a page at a time instead of a row group's whole column.
        with pq.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
            leaves = {file.schema.column(index).path: index for index in range(len(file.schema))}
            embedded = _embedded(file.schema_arrow)
            for group in range(file.num_row_groups):
                yield from _RowGroup(path, file, group, leaves, embedded).rows(images=images)
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise InputError(
                "Reading {file} needs room in the temporary folder. Free some, or set TMPDIR.",
                file=path,
            ) from error
        raise InputError(
            "{file} is not a whole Parquet file. Copy or download it again.", file=path
        ) from error


def _embedded(schema: pa.Schema) -> dict[str, str]:
    """Each column that can hold images' bytes, and the path of the leaf that does."""
    found = {}
    for column in schema:
        if not IMAGE_COLUMN.fullmatch(column_name(column.name)):
            continue
        if pa.types.is_struct(column.type) and column.type.get_field_index("bytes") >= 0:
            found[column.name] = f"{column.name}.bytes"
        elif pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
            found[column.name] = column.name
    return found


class _RowGroup:
    def __init__(
        self, path: Path, file: Any, number: int, leaves: dict[str, int], embedded: dict[str, str]
    ) -> None:
        self._path, self._file, self._number, self._leaves = path, file, number, leaves
        self._embedded = embedded
        group = file.metadata.row_group(number)
        self._chunks = {name: group.column(leaves[leaf]) for name, leaf in embedded.items()}

    def rows(self, *, images: bool) -> Iterator[dict[str, Any]]:
        filled = [name for name, chunk in self._chunks.items() if not _is_all_null(chunk)]
        # A struct's `path` tells whether the struct is there, without its `bytes` being read.
        unread = [] if images else [name for name in filled if f"{name}.path" in self._leaves]
        wanted = [name for name in filled if name not in unread]
        is_large = sum(self._chunks[it].total_uncompressed_size for it in wanted) > MOST_FOR_ARROW
        streams = {
            it: self._stream(it) for it in wanted if is_large and can_stream(self._chunks[it])
        }
        batches = self._file.iter_batches(
            ROWS_WITH_IMAGES if len(streams) < len(wanted) else ROWS_OF_TEXT,
            row_groups=[self._number],
            columns=list(self._columns_without([*unread, *streams])),
            use_threads=False,
        )
        for batch in batches:
            for row in batch.to_pylist():
                held = {name: b"" for name in unread if row[name] is not None}
                for name, values in streams.items():
                    if (value := next(values)) is not None:
                        held[name] = value
                yield row | held

    def _columns_without(self, images: list[str]) -> Iterator[str]:
        for name in self._file.schema_arrow.names:
            if name not in images:
                yield name
            elif f"{name}.path" in self._leaves:
                yield f"{name}.path"

    def _stream(self, name: str) -> Iterator[bytes | None]:
        leaf = self._file.schema.column(self._leaves[self._embedded[name]])
        yield from stream_values(self._path, self._chunks[name], leaf.max_definition_level)
        raise EOFError("the column has fewer values than the row group has rows")


def _is_all_null(chunk: Any) -> bool:
    return bool(chunk.is_stats_set and chunk.statistics.null_count == chunk.num_values)
