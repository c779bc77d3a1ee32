"""`lacre backup`"""

from pathlib import Path
from typing import Annotated

import typer

from lacre.backup import back_up, source_at
from lacre.cli.output import JsonFlag, note, print_json, say, warn
from lacre.cli.passphrases import new_passphrase
from lacre.cli.restore import PassphraseFileOption, described
from lacre.cli.site_options import HomeOption
from lacre.errors import InputError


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
    source = source_at(home, desk_folder)
    if source.lacks_seals_key:
        warn("The seals key is not in the desk, so it will not be in this backup.")
    held = back_up(source, file, new_passphrase("the backup", passphrase_file), note)
    if as_json:
        print_json({"file": str(file), "kind": source.kind, "bytes": file.stat().st_size, **held})
    else:
        say(f"Backed up the {source.kind} to {file}, and a trial restore held {described(held)}.")
        note("Keep it on another machine. Without its passphrase it cannot be opened.")
