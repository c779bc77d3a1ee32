"""`lacre desk passphrase`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.desk.options import DeskOption, SealsKeyOption
from lacre.cli.output import note, say
from lacre.cli.passphrases import new_passphrase, read_passphrase
from lacre.desk.store.folder import open_desk
from lacre.desk.store.keys import change_passphrase


class Key(StrEnum):
    SHEETS = "sheets"
    SEALS = "seals"


def command(
    which: Annotated[Key, typer.Argument(metavar="KEY", help="sheets or seals.")],
    folder: DeskOption = None,
    seals_key_file: SealsKeyOption = None,
    passphrase_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the present passphrase from a file.")
    ] = None,
    new_passphrase_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the new one from a file.")
    ] = None,
) -> None:
    """Change a key's passphrase. The key stays the same, so nothing else has to change."""
    desk, what = open_desk(folder), f"the {which} key"
    file, other = desk.sheets_key_file, seals_key_file or desk.seals_key_file
    present = read_passphrase(what, passphrase_file)
    if which == Key.SHEETS:
        key = desk.unlock_sheets_key(present)
    else:
        file, other = other, file
        key = desk.unlock_seals_key(file, present)
    new = new_passphrase(what, new_passphrase_file, "--new-passphrase-file")
    change_passphrase(file, key, new, other=other)
    desk.ledger.log("passphrase changed", detail=what)
    say(f"The {which} key has its new passphrase.")
    note("Earlier copies and backups of the key still open with the old one.")
