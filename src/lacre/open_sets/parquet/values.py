"""The values of one flat binary column in one row group, without ever holding a whole page.

The numbers of the fields are those of `PageHeader` in the format's parquet.thrift.
"""

import io
import tempfile
from collections.abc import Iterator
from itertools import islice, repeat
from pathlib import Path
from typing import Any, BinaryIO, cast

import pyarrow as pa

from lacre.open_sets.parquet.encodings import runs, take, take_prefixed, thrift_struct
from lacre.open_sets.parquet.snappy import SnappyStream

_CODECS = {"UNCOMPRESSED", "SNAPPY", "ZSTD", "GZIP", "BROTLI"}
_ENCODINGS = {"PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED"}
_PLAIN = 0
_PAGE_SIZE, _DATA, _DICTIONARY, _DATA_V2 = 3, 5, 7, 8
_COUNT = 1
_ENCODING = 2
_V2_ENCODING, _V2_LEVELS_SIZE, _V2_REPETITIONS_SIZE, _V2_IS_COMPRESSED = 4, 5, 6, 7


def can_stream(chunk: Any) -> bool:
    is_binary = chunk.physical_type == "BYTE_ARRAY"
    return is_binary and chunk.compression in _CODECS and set(chunk.encodings) <= _ENCODINGS


def stream_values(path: Path, chunk: Any, depth: int) -> Iterator[bytes | None]:
    """A value for each row. `depth` is the column's greatest definition level."""
    start = chunk.dictionary_page_offset or chunk.data_page_offset
    end = start + chunk.total_compressed_size
    with path.open("rb") as file, pa.OSFile(str(path)) as source, tempfile.TemporaryFile() as spool:
        column = _Column(chunk.compression, depth, spool)
        while start < end:
            file.seek(start)
            header = thrift_struct(file)
            yield from column.page(header, source.get_stream(file.tell(), header[_PAGE_SIZE]))
            start = file.tell() + header[_PAGE_SIZE]


class _Column:
    """The dictionary can be as large as any page and is read in any order, so it waits on disk."""

    def __init__(self, codec: str, depth: int, spool: BinaryIO) -> None:
        self._codec = codec
        self._depth = depth
        self._spool = spool
        self._places: list[tuple[int, int]] = []

    def page(self, header: dict[int, Any], stored: BinaryIO) -> Iterator[bytes | None]:
        if about := header.get(_DICTIONARY):
            body = self._decompressed(stored)
            for _ in range(about[_COUNT]):
                self._places.append((self._spool.tell(), self._spool.write(take_prefixed(body))))
        elif about := header.get(_DATA):
            body = self._decompressed(stored)
            levels = take_prefixed(body) if self._depth else b""
            yield from self._rows(about[_COUNT], levels, self._values(about[_ENCODING], body))
        elif about := header.get(_DATA_V2):
            take(stored, about[_V2_REPETITIONS_SIZE])
            levels = take(stored, about[_V2_LEVELS_SIZE])
            body = self._decompressed(stored) if about.get(_V2_IS_COMPRESSED, True) else stored
            yield from self._rows(about[_COUNT], levels, self._values(about[_V2_ENCODING], body))

    def _rows(self, count: int, levels: bytes, values: Iterator[bytes]) -> Iterator[bytes | None]:
        defined = runs(io.BytesIO(levels), self._depth.bit_length()) if self._depth else repeat(0)
        for level in islice(defined, count):
            yield next(values) if level == self._depth else None

    def _values(self, encoding: int, body: BinaryIO) -> Iterator[bytes]:
        while encoding == _PLAIN:
            yield take_prefixed(body)
        for index in runs(body, width=take(body, 1)[0]):
            start, size = self._places[index]
            self._spool.seek(start)
            yield self._spool.read(size)

    def _decompressed(self, stored: BinaryIO) -> BinaryIO:
        if self._codec == "UNCOMPRESSED":
            return stored
        if self._codec == "SNAPPY":
            return io.BufferedReader(SnappyStream(stored))
        return cast(BinaryIO, pa.CompressedInputStream(stored, self._codec.lower()))
