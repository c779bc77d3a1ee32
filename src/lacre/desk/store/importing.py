"""Bringing in the site's files, whatever kind each one is."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lacre.desk.store.booklets import Imported, import_file
from lacre.desk.store.folder import Desk
from lacre.desk.store.site_sheets import ImportedSheets, import_sheets
from lacre.files import read_file
from lacre.formats.booklet import MAX_BOOKLET_BYTES
from lacre.formats.sheet import SheetsFile
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import open_envelope


def import_files(
    desk: Desk, key: PrivateKey, files: Iterable[Path], tell: Callable[[str], None]
) -> Iterator[Imported | ImportedSheets]:
    # Seals and sheets need their booklet, whichever was named first.
    for file in sorted(files, key=lambda file: ".seals" in file.name or ".sheets" in file.name):
        envelope = read_file(file, MAX_BOOKLET_BYTES)
        if SheetsFile.is_format_of(contents := open_envelope(key, envelope, file)):
            sheets = SheetsFile.load(contents, file)
            tell(f"Sheets in {file}: {len(sheets.sheets):,}. Opening those that are new…")
            yield import_sheets(desk, key, sheets, file)
        else:
            del contents  # a booklet may be large, and is about to be opened again
            yield import_file(desk, key, envelope, file)
