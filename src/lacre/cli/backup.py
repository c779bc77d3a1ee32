"""`lacre backup`"""

import multiprocessing
import os
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.output import JsonFlag, note, print_json, say, warn
from lacre.cli.passphrases import new_passphrase
from lacre.cli.restore import PassphraseFileOption, described, restore
from lacre.cli.site_options import HomeOption
from lacre.desk.store.backup import desk_parts
from lacre.desk.store.folder import open_desk
from lacre.errors import InputError, LacreError
from lacre.files import DRAFT_PREFIX
from lacre.secrecy.backups import Backup, Kind, writing
from lacre.secrecy.envelopes import PrivateKey
from lacre.site.backup import site_parts
from lacre.site.environment import DATABASE_VARIABLE, deployment
from lacre.site.home import open_site

_TELL_EVERY_BYTES = 100 * 2**20


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to make.")],
    home: HomeOption = None,
    desk_folder: Annotated[
        Path | None,
        typer.Option("--desk", metavar="DIR", help="Back up this desk, in place of the site."),
    ] = None,
    passphrase_file: PassphraseFileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Make an encrypted backup of the site or a desk, and prove it by restoring it.

    The site may go on serving meanwhile.
    """
    if home and desk_folder:
        raise InputError("A backup holds a site or a desk. Give --home or --desk, not both.")
    if file.exists():
        raise InputError(
            "{file} exists, and a backup replaces nothing. Choose a new name.", file=file
        )
    kind: Kind = "desk" if desk_folder else "site"
    scratch: Path | None
    if desk_folder:
        desk = open_desk(desk_folder)
        parts, scratch = desk_parts(desk), desk.folder
        if not desk.seals_key_file.exists():
            warn("The seals key is not in the desk, so it will not be in this backup.")
    else:
        open_site(site := deployment(home))
        parts, scratch = site_parts(site), None if site.database_url else site.home
    with writing(file, kind, _told(parts), new_passphrase("the backup", passphrase_file)) as backup:
        note("Restoring it into an empty folder, to be sure...")
        held = _tried(backup, scratch)
    if as_json:
        print_json({"file": str(file), "kind": kind, "bytes": file.stat().st_size, **held})
    else:
        say(f"Backed up the {kind} to {file}, and a trial restore held {described(held)}.")
        note("Keep it on another machine. Without its passphrase it cannot be opened.")


def _told(parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    done = 0
    for name, data in parts:
        yield name, data
        if (done + len(data)) // _TELL_EVERY_BYTES > done // _TELL_EVERY_BYTES:
            note(f"{(done + len(data)) // 2**20:,} MiB so far")
        done += len(data)


def _tried(backup: Backup, scratch: Path | None) -> dict[str, int]:
    """Inside the private folder, and in a process of its own, since Django takes one database."""
    with (
        tempfile.TemporaryDirectory(dir=scratch, prefix=DRAFT_PREFIX) as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        trial = pool.submit(
            _trial, backup.file, backup.key.reveal(), Path(folder, "trial")
        ).result()
    if isinstance(trial, str):
        raise LacreError("The trial restore failed, so no backup was kept. {reason}", reason=trial)
    return trial


def _trial(file: Path, identity: str, folder: Path) -> dict[str, int] | str:
    os.environ.pop(DATABASE_VARIABLE, None)
    try:
        return restore(Backup(file, PrivateKey.revealed(identity)), folder)
    except LacreError as error:
        return str(error)
