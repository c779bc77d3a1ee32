"""Opening users' text files, however they were compressed, encoded and ended their lines.

A file is read twice: once in blocks, to learn its size and encoding, and then by the caller. So a
decompression bomb or a damaged archive is refused before any of it is parsed, and a stray accent
on the last line cannot change the encoding half-way. Nothing is written to disk.
"""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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

_BOMS = [  # UTF-32's little-endian mark starts with UTF-16's, so it comes first.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
_ZSTD_FRAME = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_NOT_TEXT = (b"PK\x03\x04", b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_OTHER_ALPHABETS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"]


@contextmanager
def open_text(file: Source | Path, *, limit: int = LARGEST_FILE) -> Iterator[TextIO]:
    """The file as a stream of text with "\\n" line ends, or an `InputError`."""
    source = Source.of(file)
    limit = source.within(limit)
    with ExitStack() as stack:
        with _explained(source):
            data = stack.enter_context(_decompressed(stack.enter_context(_stored(source, limit))))
            encoding = _encoding(data, source, limit)
            data.seek(0)
        try:
            yield stack.enter_context(io.TextIOWrapper(data, encoding))
        except UnicodeDecodeError as error:
            raise InputError(
                "{file} is not valid {encoding} text. Save it as UTF-8.",
                file=source,
                encoding=encoding,
            ) from error


@contextmanager
def open_binary(file: Source | Path, *, limit: int = LARGEST_FILE) -> Iterator[BinaryIO]:
    """The file as a seekable stream of decompressed bytes, known to be within the limit."""
    source = Source.of(file)
    limit = source.within(limit)
    with ExitStack() as stack:
        with _explained(source):
            stored = stack.enter_context(_stored(source, limit))
            data = stack.enter_context(_decompressed(stored))
            if data is stored:
                _check_size(data.seek(0, io.SEEK_END), source, limit)
            else:
                for _ in _blocks(data, source, limit):
                    pass
            data.seek(0)
        yield data


def read_text(file: Source | Path, *, limit: int = 64 * MIB) -> str:
    """The whole of a file that is small enough to hold in memory."""
    with open_text(file, limit=limit) as text:
        return text.read()


def rereadable(file: Source | Path, *, limit: int = LARGEST_FILE) -> Source:
    """The same source, unless it is a pipe: that can be read only once, so it is held in memory."""
    source = Source.of(file)
    if source.path is None or source.path.is_file() or source.path.is_dir():
        return source
    with _explained(source), _stored(source, source.within(limit)) as held:
        return Source(source.name, held.read(), source.limit)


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


def _stored(source: Source, limit: int) -> BinaryIO:
    file = source.stored()
    if source.path is None or (file.seekable() and source.path.is_file()):
        return file
    with file:  # A pipe cannot be read twice, so it is held in memory.
        held = io.BytesIO()
        held.writelines(_blocks(file, source, limit))
    held.seek(0)
    return held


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
        _check_size(size, source, limit)
        yield block


def _check_size(size: int, source: Source, limit: int) -> None:
    if size > limit:
        raise InputError(
            "{file} holds more than {limit} MiB of text, which is the limit. Split it.",
            file=source,
            limit=format(limit / MIB, ",g"),
        )


def _encoding(data: BinaryIO, source: Source, limit: int) -> str:
    head = data.read(4096)
    data.seek(0)
    declared = next((name for bom, name in _BOMS if head.startswith(bom)), _unmarked_utf16(head))
    if declared and declared != "utf-8-sig":
        for _ in _blocks(data, source, limit):
            pass
        return declared

    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    sample = b""
    valid = invalid = 0
    for block in _blocks(data, source, limit):
        if b"\0" in block or head.startswith(_NOT_TEXT):
            raise InputError("{file} is not a text file. Export it as UTF-8 text.", file=source)
        if block.isascii() and not decoder.getstate()[0]:
            continue
        text = decoder.decode(block)
        replaced = text.count("\ufffd")
        faults = max(0, replaced - block.count("\ufffd".encode()))
        valid += len(text) - len(text.encode("ascii", "ignore")) - faults
        invalid += faults
        sample = sample or (block if faults else b"")
    invalid += len(decoder.getstate()[0])
    # UTF-8 with a few bad bytes is damaged, and fails when read; a code page would garble it all.
    return "utf-8-sig" if declared or valid >= invalid else _code_page(sample)


def _unmarked_utf16(head: bytes) -> str | None:
    """Mostly Latin text in UTF-16 has a zero in every other byte."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) <= len(head) / 4 or min(even, odd) > len(head) / 20:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _code_page(sample: bytes) -> str:
    """Windows-1252, unless whole words are outside ASCII: detectors misjudge a few accents."""
    foreign = [line for line in sample.splitlines() if re.search(rb"[\x80-\xff]{4}", line)]
    if not foreign:
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(b"\n".join(foreign), cp_isolation=["cp1252", *_OTHER_ALPHABETS]).best()
    return best.encoding if best else "cp1252"
