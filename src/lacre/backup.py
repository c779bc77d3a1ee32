"""Backing up a site or a desk, and restoring either. The two may not import each other."""

import multiprocessing
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from lacre.desk.store.backup import desk_parts, restore_desk
from lacre.desk.store.folder import default_folder, open_desk
from lacre.errors import InputError, LacreError
from lacre.files import DRAFT_PREFIX
from lacre.secrecy.backups import Backup, Kind, writing
from lacre.site.backup import restore_site, site_parts
from lacre.site.environment import DATABASE_VARIABLE, deployment
from lacre.site.home import open_site

_TELL_EVERY_BYTES = 100 * 2**20


class Source(NamedTuple):
    kind: Kind
    parts: Iterable[tuple[str, bytes]]
    private_folder: Path | None
    lacks_seals_key: bool = False


def source_at(home: Path | None, desk_folder: Path | None) -> Source:
    if desk_folder:
        desk = open_desk(desk_folder)
        return Source("desk", desk_parts(desk), desk.folder, not desk.seals_key_file.exists())
    open_site(site := deployment(home))
    return Source("site", site_parts(site), None if site.database_url else site.home)


def back_up(
    source: Source, file: Path, passphrase: str, tell: Callable[[str], None]
) -> dict[str, int]:
    """Return what a trial restore held, in a process of its own since Django takes one database."""
    with (
        writing(file, source.kind, _told(source.parts, tell), passphrase) as draft,
        tempfile.TemporaryDirectory(dir=source.private_folder, prefix=DRAFT_PREFIX) as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        tell("Restoring it into an empty folder, to be sure...")
        held = pool.submit(_trial, draft, passphrase, Path(folder, "trial")).result()
        if isinstance(held, str):
            raise LacreError("The trial restore failed, so no backup was kept. {why}", why=held)
    return held


def place_for(backup: Backup, home: Path | None, desk_folder: Path | None) -> str:
    kind = backup.contents.kind
    if home if kind == "desk" else desk_folder:
        raise InputError(
            "{file} holds a {kind}. Name its folder with {flag}.",
            file=backup.file,
            kind=kind,
            flag="--desk" if kind == "desk" else "--home",
        )
    return str(desk_folder or default_folder()) if kind == "desk" else deployment(home).place


def restore(backup: Backup, folder: Path | None) -> dict[str, int]:
    if backup.contents.kind == "desk":
        return restore_desk(backup, folder or default_folder())
    return restore_site(backup, folder)


def _told(
    parts: Iterable[tuple[str, bytes]], tell: Callable[[str], None]
) -> Iterator[tuple[str, bytes]]:
    done = 0
    for name, data in parts:
        yield name, data
        if (done + len(data)) // _TELL_EVERY_BYTES > done // _TELL_EVERY_BYTES:
            tell(f"{(done + len(data)) // 2**20:,} MiB so far")
        done += len(data)


def _trial(file: Path, passphrase: str, folder: Path) -> dict[str, int] | str:
    os.environ.pop(DATABASE_VARIABLE, None)
    try:
        return restore(Backup.unlock(file, passphrase), folder)
    except LacreError as error:
        return str(error)
