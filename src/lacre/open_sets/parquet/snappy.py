"""One long Snappy block as a stream. Libraries decompress such a block only all at once.

The block is a series of elements, each some literal bytes or a copy of earlier output. They are
only measured here, to cut the series into pieces that Arrow then decompresses.
"""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa

from lacre.open_sets.parquet.encodings import take, varint

PIECE = 1 << 18
WINDOW = 1 << 16
"""How far back a copy reaches: Snappy compresses 64 KiB at a time."""

_LONGEST_HEAD = 5
_FOUR_BYTE_LITERAL = bytes([63 << 2])


class SnappyStream(io.RawIOBase):
    def __init__(self, compressed: BinaryIO) -> None:
        self._pieces = _pieces(compressed)
        self._piece = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._piece = self._piece or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._piece))
        buffer[:size] = self._piece[:size]
        self._piece = self._piece[size:]
        return size


def _pieces(compressed: BinaryIO) -> Iterator[bytes]:
    left = varint(compressed)
    window = held = b""
    while left > 0:
        held += compressed.read(PIECE)
        used, made = _measure(held, len(held) - _LONGEST_HEAD if len(held) >= PIECE else len(held))
        if not made:
            raise EOFError("the block is cut short")
        held += take(compressed, max(used - len(held), 0))
        # What a copy may refer to goes first, as a literal.
        earlier = _FOUR_BYTE_LITERAL + (len(window) - 1).to_bytes(4, "little") if window else b""
        size = len(window) + made
        block = b"".join([_as_varint(size), earlier, window, memoryview(held)[:used]])
        output = pa.decompress(block, size, codec="snappy", asbytes=True)
        yield output[len(window) :]
        window, held, left = output[-WINDOW:], held[used:], left - made


def _measure(data: bytes, end: int) -> tuple[int, int]:
    """The bytes that the elements starting before `end` take up, and the bytes that they make."""
    used = made = 0
    while used < end:
        size, kind = divmod(data[used], 4)
        if kind == 0:
            if size >= 60:
                extra = size - 59
                size = int.from_bytes(data[used + 1 : used + 1 + extra], "little")
                used += extra
            used += size + 2
            made += size + 1
        elif kind == 1:
            used += 2
            made += 4 + size % 8
        else:
            used += 3 if kind == 2 else 5
            made += size + 1
    return used, made


def _as_varint(number: int) -> bytes:
    groups = [number >> shift & 0x7F for shift in range(0, number.bit_length(), 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])
