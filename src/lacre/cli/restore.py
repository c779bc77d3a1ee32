"""`lacre restore`"""

from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.output import JsonFlag, note, print_json, say
from lacre.cli.passphrases import read_passphrase
from lacre.desk.store.backup import restore_desk
from lacre.desk.store.folder import default_folder
from lacre.errors import InputError
from lacre.files import check_unused
from lacre.secrecy.backups import Backup, locked_key
from lacre.site.backup import restore_site
from lacre.site.environment import deployment

PassphraseFileOption = Annotated[
    Path | None,
    typer.Option(
        "--passphrase-file", metavar="FILE", help="Read the backup's passphrase from a file."
    ),
]


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")],
    home: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A new or empty folder for a site, unless $DATABASE_URL is set."
        ),
    ] = None,
    desk_folder: Annotated[
        Path | None, typer.Option("--desk", metavar="DIR", help="A new or empty folder for a desk.")
    ] = None,
    passphrase_file: PassphraseFileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Restore a site or a desk from a backup, whole or not at all. Nothing is overwritten."""
    locked_key(file)
    for named in filter(None, (home, desk_folder)):
        check_unused(named)
    backup = Backup.unlock(file, read_passphrase("the backup", passphrase_file))
    kind, made = backup.contents.kind, backup.contents.made
    if home if kind == "desk" else desk_folder:
        flag = "--desk" if kind == "desk" else "--home"
        raise InputError(
            "{file} holds a {kind}. Name its folder with {flag}.", file=file, kind=kind, flag=flag
        )
    place = str(desk_folder or default_folder()) if kind == "desk" else deployment(home).place
    note(f"Restoring the {kind} as it was on {made:%Y-%m-%d at %H:%M} UTC...")
    held = restore(backup, home or desk_folder)
    if as_json:
        print_json({"kind": kind, "made": made.isoformat(), "restored_to": place, **held})
    else:
        say(f"Restored {described(held)} to {place}.")


def restore(backup: Backup, folder: Path | None) -> dict[str, int]:
    if backup.contents.kind == "desk":
        return restore_desk(backup, folder or default_folder())
    return restore_site(backup, folder)


def described(held: dict[str, int]) -> str:
    return ", ".join(
        f"{n:,} {name.removesuffix('s') if n == 1 else name}" for name, n in held.items()
    )
