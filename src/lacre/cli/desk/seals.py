"""What the commands that use the seals key share. `lacre desk mark` must never import this."""

from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.desk.options import agreed, passphrase
from lacre.cli.output import warn
from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk, unlock_key_file
from lacre.desk.store.grids import Grids
from lacre.desk.unsealed.opening import check_ready, check_seals_key, grids_by_seals
from lacre.errors import InputError
from lacre.secrecy.envelopes import PrivateKey

OpenSealsFlag = Annotated[
    bool, typer.Option("--open-seals", help="Learn what was right from the seals. It is logged.")
]


def unlock_seals(desk: Desk, file: Path | None, passphrase_file: Path | None) -> PrivateKey:
    file = file or desk.seals_key_file
    seals_key = unlock_key_file(file, passphrase("seals", passphrase_file))
    check_seals_key(desk, seals_key, file)
    return seals_key


def agree_to_open(desk: Desk, exam: Exam, file: Path | None, yes: bool) -> None:
    check_ready(desk, exam, file or desk.seals_key_file)
    warn(
        f"This opens the seals of “{exam.title}”. While it runs, this machine could work out every "
        "answer. The use is logged, and no count changes."
    )
    if not agreed("Open the key?", yes):
        raise InputError("The key was not opened. To agree without being asked, add --yes.")


def opened_grids(
    desk: Desk,
    key: PrivateKey,
    exam: Exam,
    file: Path | None,
    passphrase_file: Path | None,
    purpose: str,
) -> Grids:
    return grids_by_seals(desk, key, unlock_seals(desk, file, passphrase_file), exam, purpose)
