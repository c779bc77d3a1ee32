"""Opening users' text files, however they were compressed, encoded and ended their lines.

A file is read twice: once in blocks, to learn its size and encoding, and then by the caller. So a
decompression bomb or a damaged archive is refused before any of it is parsed, and a stray accent
on the last line cannot change the encoding half-way. Nothing is written to disk.
"""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from lacre.errors import InputError
from lacre.tables.source import Source

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MIB = 1 << 20
LARGEST_FILE = 1024 * MIB
"""In bytes, after decompression."""

_SAMPLE = 64 * 1024
_ZSTD_FRAME = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_LONG_ASCII = re.compile(rb"([\x01-\x7f]{20})[\x01-\x7f]+([\x01-\x7f]{20})")
_NOT_TEXT = (
    b"PK\x03\x04",
    b"%PDF-",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"\xd0\xcf\x11",
    b"\x1f\x8b",
    bytes(4),
)
_OTHER_ALPHABETS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"]


@contextmanager
def open_text(file: Source | Path, *, limit: int = LARGEST_FILE) -> Iterator[TextIO]:
    """The file as a stream of text with "\\n" line ends, or an `InputError`."""
    source = rereadable(file, limit=limit)
    limit = source.within(limit)
    with ExitStack() as stack:
        with _explained(source):
            data = stack.enter_context(_decompressed(stack.enter_context(source.stored())))
            encoding = _encoding(data, source, limit)
            data.seek(0)
        try:
            yield stack.enter_context(io.TextIOWrapper(data, encoding))
        except UnicodeError as error:
            raise InputError(
                "{file} is not valid {encoding} text. Save it as UTF-8. At the command line, "
                "--encoding can name its encoding instead.",
                file=source,
                encoding=encoding,
            ) from error


@contextmanager
def open_binary(file: Source | Path, *, limit: int = LARGEST_FILE) -> Iterator[BinaryIO]:
    """The file as a seekable stream of decompressed bytes, known to be within the limit."""
    source = rereadable(file, limit=limit)
    limit = source.within(limit)
    with ExitStack() as stack:
        with _explained(source):
            stored = stack.enter_context(source.stored())
            data = stack.enter_context(_decompressed(stored))
            if data is stored:
                check_size(data.seek(0, io.SEEK_END), source, limit)
            else:
                for _ in _blocks(data, source, limit):
                    pass
            data.seek(0)
        yield data


def read_head(source: Source, size: int) -> bytes:
    """The first bytes, decompressed. Empty for a pipe, which a look would use up."""
    if source.path and source.path.exists() and not source.path.is_file():
        return b""
    with _explained(source), source.stored() as stored:
        return _decompressed(stored).read(size)


def read_text(file: Source | Path, *, limit: int = 64 * MIB) -> str:
    """The whole of a file that is small enough to hold in memory."""
    with open_text(file, limit=limit) as text:
        return text.read()


def rereadable(file: Source | Path, *, limit: int = LARGEST_FILE) -> Source:
    """The same source, unless it is a pipe: that can be read only once, so it is held in memory."""
    source = Source.of(file)
    with _explained(source):
        if source.path is None or source.path.is_file() or source.path.is_dir():
            return source
        with source.stored() as pipe:
            held = io.BytesIO()
            held.writelines(_blocks(pipe, source, source.within(limit)))
    return replace(source, content=held.getvalue())


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error, zstd.ZstdError) as error:
        raise InputError(
            "{file} is compressed, but damaged or cut short. Copy or download it again.",
            file=source,
        ) from error
    except OSError as error:
        raise InputError(
            "Cannot read {file}: {reason}.", file=source, reason=error.strerror
        ) from error


def _decompressed(stored: BinaryIO) -> BinaryIO:
    magic = stored.read(4)
    stored.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return cast(BinaryIO, gzip.GzipFile(fileobj=stored))
    if _ZSTD_FRAME.match(magic):
        return cast(BinaryIO, zstd.ZstdFile(stored))
    return stored


def _blocks(data: BinaryIO, source: Source, limit: int) -> Iterator[bytes]:
    size = 0
    while block := data.read(MIB):
        size += len(block)
        check_size(size, source, limit)
        yield block


def check_size(size: int, source: Source, limit: int) -> None:
    if size > limit:
        raise InputError(
            "{file} holds more than {limit} MiB of text, which is the limit. Split it.",
            file=source,
            limit=format(limit / MIB, ",g"),
        )


def _encoding(data: BinaryIO, source: Source, limit: int) -> str:
    head = data.read(8)
    data.seek(0)
    sample, has_zeros = b"", False
    for block in _blocks(data, source, limit):
        has_zeros = has_zeros or b"\0" in block
        if len(sample) < _SAMPLE and (has_zeros or not block.isascii()):
            sample += _LONG_ASCII.sub(rb"\1\2", block)  # The only accent may be on the last line.
    marked = json.detect_encoding(head)  # chardet mistakes the byte order of tables in UTF-16.
    encoding = marked if marked != "utf-8" else source.encoding or _guessed(sample[:_SAMPLE])
    if head.startswith(_NOT_TEXT) or (has_zeros and b"\0" not in " ".encode(encoding)):
        raise InputError("{file} is not a text file. Export it as UTF-8 text.", file=source)
    return encoding


def _guessed(sample: bytes) -> str:
    as_utf8 = sample.decode(errors="ignore")
    accents = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    if accents >= len(sample) - len(as_utf8.encode()) and b"\0" not in sample:
        return "utf-8"  # A few bad bytes then fail when read; a code page would garble it all.
    import chardet

    # Other alphabets need whole words outside ASCII, or a few Spanish accents pass for Chinese.
    others = _OTHER_ALPHABETS if re.search(rb"[\x80-\xff]{4}", sample) else []
    candidates = ["utf-16-le", "utf-16-be", "cp1252", *others]
    found = chardet.detect(sample, include_encodings=candidates, compat_names=False)
    return found["encoding"] or "cp1252"
