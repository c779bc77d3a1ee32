"""Two encodings of the Parquet format: Thrift's compact structs, and runs of small numbers."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any, BinaryIO

from lacre.open_sets.images import LARGEST_IMAGE

_TRUE, _FALSE, _I16, _I32, _I64, _BINARY, _STRUCT = 1, 2, 4, 5, 6, 8, 12
_DEEPEST = 8


def take(stream: BinaryIO, size: int) -> bytes:
    if not 0 <= size <= 4 * LARGEST_IMAGE or len(data := stream.read(size)) < size:
        raise EOFError("a length runs past the data")
    return data


def take_prefixed(stream: BinaryIO) -> bytes:
    return take(stream, int.from_bytes(take(stream, 4), "little"))


def varint(stream: BinaryIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        (byte,) = take(stream, 1)
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("a number is too long")


def thrift_struct(stream: BinaryIO, depth: int = 0) -> dict[int, Any]:
    """Fields by their number. It knows the types that a page's header uses."""
    fields: dict[int, Any] = {}
    number = 0
    while head := take(stream, 1)[0]:
        number = number + (head >> 4) if head >> 4 else _signed(stream)
        kind = head & 0x0F
        if kind in (_TRUE, _FALSE):
            fields[number] = kind == _TRUE
        elif kind in (_I16, _I32, _I64):
            fields[number] = _signed(stream)
        elif kind == _BINARY:
            take(stream, varint(stream))  # statistics, which nothing here needs
        elif kind == _STRUCT and depth < _DEEPEST:
            fields[number] = thrift_struct(stream, depth + 1)
        else:
            raise ValueError("a page's header is damaged")
    return fields


def runs(stream: BinaryIO, width: int) -> Iterator[int]:
    """The hybrid of run lengths and bit packing. It has no end: take as many as the page has."""
    while True:
        count, is_packed = divmod(varint(stream), 2)
        if not is_packed:
            yield from repeat(int.from_bytes(take(stream, (width + 7) // 8), "little"), count)
            continue
        for _ in range(count):
            eight = int.from_bytes(stream.read(width), "little")  # some writers cut the last short
            yield from ((eight >> width * place) & ((1 << width) - 1) for place in range(8))


def _signed(stream: BinaryIO) -> int:
    number = varint(stream)
    return (number >> 1) ^ -(number & 1)
