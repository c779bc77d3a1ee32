"""What lies on disk: who may read it, and whether a key or a sheet is where it must not be."""

import os
import shutil
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from lacre.desk.store.folder import LEDGER, default_folder
from lacre.desk.store.ledger import Ledger
from lacre.doctor.findings import Finding, Status, finding
from lacre.errors import LacreError
from lacre.files import work_tree_of
from lacre.site.environment import DATABASE_FILE, Deployment

MOST_FILES = 200_000
_LEAST_FREE_BYTES = 2**30
_SKIPPED = (".git", "node_modules", "site-packages", "__pycache__")
_KEY_MARKS = (b"age-encryption.org/v1\n-> scrypt ", b"AGE-SECRET-KEY-1")
_SHEET_ENDINGS = (
    ".sheets.age",
    ".booklet.age",
    ".seals.age",
    ".reviews.age",
    LEDGER,
    DATABASE_FILE,
)


def site_folder_findings(site: Deployment) -> Iterator[Finding]:
    if site.home.is_dir():
        yield from _private(site.home, "site")
    keys = [file for file in _files(site.home) if _is_key(file)]
    desk = Path(os.environ.get("LACRE_DESK") or default_folder())
    if site.address:  # on a laptop that serves nobody else, both may live together
        keys += [file for file in desk.glob("*.key") if _is_key(file)]
    fault = keys and f"{_some(keys)}: a desk's key must not be where the site runs. Move it away."
    yield finding("desk key on the site", fault, "None was found.")


def desk_findings(folder: Path) -> Iterator[Finding]:
    yield from _private(folder, "desk")
    try:
        Ledger(folder / LEDGER).check()
        fault = ""
    except LacreError as error:
        fault = str(error)
    yield finding("ledger", fault, "It is sound.")
    missing = not (folder / "sheets.key").is_file() and "It is missing. Restore it from a backup."
    yield finding("sheets key", missing, "It is in place.")


def repository_finding(folders: Iterable[Path]) -> Finding:
    """Looks through the work trees that hold these folders, and the current one."""
    trees = {tree for folder in (*folders, Path.cwd()) if (tree := work_tree_of(folder))}
    found = [file for tree in trees for file in _files(tree) if file.name.endswith(_SHEET_ENDINGS)]
    fault = (
        found and f"{_some(found)}: one commit could publish this. Move it out of the work tree."
    )
    return finding("sheets in a repository", fault, "None was found.")


def _private(folder: Path, whose: str) -> Iterator[Finding]:
    if os.name == "posix":
        paths = [folder, *(file for file in folder.iterdir() if file.is_file())]
        exposed = [path for path in paths if path.stat().st_mode & 0o077]
        fault = exposed and f"Others may open {_some(exposed)}. Run: chmod -R go= {folder}"
        yield finding(f"{whose} permissions", fault, f"Only its owner can read {folder}.")
    free = shutil.disk_usage(folder).free
    detail = f"{free / 2**30:.1f} GiB is free."
    yield finding(f"{whose} disk", free < _LEAST_FREE_BYTES and detail, detail, Status.WARNING)


def _files(folder: Path) -> Iterator[Path]:
    def walk() -> Iterator[Path]:
        for place, folders, names in os.walk(folder):
            folders[:] = sorted(name for name in folders if name not in _SKIPPED)
            yield from (Path(place, name) for name in sorted(names))

    return islice(walk(), MOST_FILES)


def _is_key(file: Path) -> bool:
    """By its contents, since a copy may have any name."""
    try:
        is_small = file.is_file() and file.stat().st_size < 2048
        return is_small and any(mark in file.read_bytes() for mark in _KEY_MARKS)
    except OSError:
        return False


def _some(paths: list[Path]) -> str:
    rest = f" and {len(paths) - 3} more" if paths[3:] else ""
    return ", ".join(map(str, paths[:3])) + rest
