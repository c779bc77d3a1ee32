"""Uploads that belong together: one file of items, and the images that it names.

Everything is held in memory. A name is only ever looked up among the uploads, never on disk.
"""

import io
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lacre.errors import InputError
from lacre.tables.source import Source
from lacre.tables.table import listed
from lacre.tables.text import MIB

MOST_UNPACKED = 400 * MIB
MOST_FILES = 25_000

IMAGE_NAME = re.compile(r"(?i)[^\n]{1,500}\.(png|jpe?g|webp|svg|gif|bmp|tiff?|heic|avif)")
_TABLE_NAME = re.compile(r"(?i).*\.(csv|tsv|xls[xmb]?|ods|jsonl?|ndjson|parquet)(\.gz|\.zst)?")
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_LITTER = (".", "~$", "__MACOSX")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_Path = tuple[str, ...]


@dataclass(frozen=True)
class Bundle:
    table: Source
    images: dict[str, list[tuple[_Path, bytes]]] = field(repr=False)  # by their last name

    def find(self, name: str) -> list[bytes]:
        """The distinct images that fit a name best. Folders count only to tell namesakes apart."""
        wanted = _path(name)
        namesakes = self.images.get(wanted[-1], []) if wanted else []
        for depth in range(min(len(wanted), 20), 0, -1):
            if found := [data for path, data in namesakes if path[-depth:] == wanted[-depth:]]:
                return list(dict.fromkeys(found))
        return []


def open_bundle(uploads: Iterable[tuple[str, bytes]]) -> Bundle:
    """From each upload's name and bytes. A zip stands for the files in it."""
    images = defaultdict(list)
    others = []
    for name, data in _unpacked(uploads):
        if IMAGE_NAME.fullmatch(name):
            images[_path(name)[-1]].append((_path(name), data))
        else:
            others.append(Source(name, data))
    tables = [one for one in others if _TABLE_NAME.fullmatch(one.name)] or others
    if not tables:
        raise InputError("There are only images here. Add the spreadsheet that names them.")
    if len(tables) > 1:
        raise InputError(
            "Several files could hold the items: {files}. Import one at a time.",
            files=listed((one.name for one in tables), 5),
        )
    return Bundle(tables[0], dict(images))


def _unpacked(uploads: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    size = files = 0
    for name, data in uploads:
        is_workbook = _TABLE_NAME.fullmatch(name)
        if is_workbook or not (data.startswith(b"PK") or name.lower().endswith(".zip")):
            yield name, data
            continue
        # Counted by their signature first, because merely listing millions of files is slow.
        files += data.count(b"PK\x01\x02")
        _check_size(name, size, files)
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if _WORKBOOK_PARTS & set(archive.namelist()):
                    yield name, data
                    continue
                size += sum(member.file_size for member in archive.infolist())
                _check_size(name, size, files)
                yield from _members(archive)
        except InputError:
            raise
        except _DAMAGE:
            raise InputError(
                "{file} cannot be unpacked: it may be damaged, or have a password. "
                "Make an ordinary zip of it again.",
                file=name,
            ) from None


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    for member in archive.infolist():
        name = _name_of(member)
        parts = [part for part in name.split("/") if part.strip(".")]
        if member.is_dir() or any(part.startswith(_LITTER) for part in parts):
            continue
        # Python bounds what it unpacks in one step only for deflate.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        with archive.open(member) as stream:
            yield name, stream.read(member.file_size)


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _check_size(file: str, size: int, files: int) -> None:
    if size > MOST_UNPACKED or files > MOST_FILES:
        raise InputError(
            "{file} unpacks to more than {limit} MiB or {files} files, which is the limit. "
            "Split it.",
            file=file,
            limit=MOST_UNPACKED // MIB,
            files=MOST_FILES,
        )


def _path(name: str) -> _Path:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name).casefold())
    return tuple(part.strip() for part in parts if part.strip(". "))
