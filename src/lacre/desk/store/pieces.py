"""A large file, read in pieces and with word of its progress."""

from collections.abc import Callable, Iterator
from pathlib import Path

from lacre.errors import InputError

_PIECE_BYTES = 2**20


def pieces_of(file: Path, tell: Callable[[str], None]) -> Iterator[bytes]:
    try:
        size, told = file.stat().st_size, 0
        with file.open("rb") as stream:
            while piece := stream.read(_PIECE_BYTES):
                yield piece
                if told < (tenths := 10 * stream.tell() // size) < 10:
                    tell(f"Opening {file}: {10 * tenths}%")
                    told = tenths
    except OSError as error:
        raise InputError(
            "Cannot read {file}: {reason}.", file=file, reason=error.strerror
        ) from None
