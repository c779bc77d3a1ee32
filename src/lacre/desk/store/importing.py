"""Bringing in the site's files, whatever kind each one is."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from lacre.desk.store.booklets import Imported, import_file
from lacre.desk.store.folder import Desk
from lacre.desk.store.pieces import pieces_of
from lacre.desk.store.site_sheets import ImportedSheets, import_sheets
from lacre.files import read_file
from lacre.formats.booklet import MAX_BOOKLET_BYTES
from lacre.formats.sheet import SheetsFile
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import open_envelope, open_stream


def import_files(
    desk: Desk, key: PrivateKey, files: Iterable[Path], tell: Callable[[str], None]
) -> Iterator[Imported | ImportedSheets]:
    # Seals and sheets need their booklet, whichever was named first.
    for file in sorted(files, key=lambda file: ".seals" in file.name or ".sheets" in file.name):
        yield _import_in_parts(desk, key, file, tell) or _import_whole(desk, key, file, tell)


def _import_in_parts(
    desk: Desk, key: PrivateKey, file: Path, tell: Callable[[str], None]
) -> ImportedSheets | None:
    """Only for sheets as the site writes them, and not from a pipe, which can be read once."""
    if not file.is_file():
        return None
    with closing(open_stream(key, pieces_of(file, tell), file)) as contents:
        start = next(contents, b"")
        if not SheetsFile.is_in_parts(start):
            return None
        parts = SheetsFile.load_parts(chain([start], contents), file)
        return import_sheets(desk, key, parts, file, tell)


def _import_whole(
    desk: Desk, key: PrivateKey, file: Path, tell: Callable[[str], None]
) -> Imported | ImportedSheets:
    envelope = read_file(file, MAX_BOOKLET_BYTES)
    if SheetsFile.is_format_of(contents := open_envelope(key, envelope, file)):
        return import_sheets(desk, key, [SheetsFile.load(contents, file)], file, tell)
    del contents  # a booklet may be large, and is about to be opened again
    return import_file(desk, key, envelope, file)
