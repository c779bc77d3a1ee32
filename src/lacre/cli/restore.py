"""`lacre restore`"""

from pathlib import Path
from typing import Annotated

import typer

from lacre.backup import place_for, restore
from lacre.cli.output import JsonFlag, note, print_json, say
from lacre.cli.passphrases import read_passphrase
from lacre.files import check_unused
from lacre.secrecy.backups import Backup, locked_key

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
    place = place_for(backup, home, desk_folder)
    note(f"Restoring the {kind} as it was on {made:%Y-%m-%d at %H:%M} UTC...")
    held = restore(backup, home or desk_folder)
    if as_json:
        print_json({"kind": kind, "made": made.isoformat(), "restored_to": place, **held})
    else:
        say(f"Restored {described(held)} to {place}.")


def described(held: dict[str, int]) -> str:
    return ", ".join(
        f"{n:,} {name.removesuffix('s') if n == 1 else name}" for name, n in held.items()
    )
