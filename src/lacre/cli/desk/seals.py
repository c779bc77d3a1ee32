"""What the commands that use the seals key share. `lacre desk mark` must never import this."""

from itertools import zip_longest
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from lacre.cli.desk.options import agreed, passphrase, unlock
from lacre.cli.output import warn
from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import Grids, kept_grids
from lacre.desk.store.keys import unlock_key_file
from lacre.desk.unsealed.opening import grids_by_seals
from lacre.desk.unsealed.readiness import check_ready
from lacre.errors import InputError
from lacre.secrecy.envelopes import PrivateKey

OpenSealsFlag = Annotated[
    bool, typer.Option("--open-seals", help="Learn what was right from the seals. It is logged.")
]
SealsKeysOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--seals-key", metavar="FILE", help="The seals key, if it was moved. Repeat it for several."
    ),
]
SealsPassphraseFilesOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--seals-passphrase-file", metavar="FILE", help="Read each one's passphrase from a file."
    ),
]


def unlock_seals(desk: Desk, file: Path, passphrase_file: Path | None) -> PrivateKey:
    return desk.unlock_seals_key(file, passphrase("seals", passphrase_file))


class KeyFlags(NamedTuple):
    passphrase_file: Path | None
    seals_key_files: list[Path] | None
    seals_passphrase_files: list[Path] | None
    yes: bool

    def unlock_both(
        self, desk: Desk, exam: Exam, effect: str, question: str
    ) -> tuple[PrivateKey, PrivateKey]:
        """The sheets key and the seals keys together, if the operator agrees to open the seals."""
        files = self.seals_key_files or [desk.seals_key_file]
        saved = self.seals_passphrase_files or []
        if saved and len(saved) != len(files):
            raise InputError("Give a --seals-passphrase-file for each --seals-key, in their order.")
        for file in files:
            check_ready(desk, exam, file)
        warn(
            f"This opens the seals of “{exam.title}”. While it runs, this machine could work out "
            f"every answer. The use is logged, and {effect}"
        )
        if not agreed(question, self.yes):
            raise InputError("The key was not opened. To agree without being asked, add --yes.")
        return unlock(desk, self.passphrase_file), PrivateKey.together(
            unlock_key_file(file, passphrase(f"{file} seals" if files[1:] else "seals", words))
            for file, words in zip_longest(files, saved)
        )

    def grids(
        self, desk: Desk, exam: Exam, purpose: str, *, open_seals: bool, kept: bool = True
    ) -> tuple[PrivateKey, Grids]:
        """The sheets key, and what was right: by the seals, else by any grids kept at marking."""
        if open_seals:
            key, seals_key = self.unlock_both(desk, exam, "no count changes.", "Open the key?")
            return key, grids_by_seals(desk, key, seals_key, exam, purpose)
        key = unlock(desk, self.passphrase_file)
        return key, kept_grids(desk, key, exam, purpose) if kept else {}
