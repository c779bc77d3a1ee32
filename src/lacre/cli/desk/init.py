"""`lacre desk init`."""

from lacre.cli.desk.keys import report_keys
from lacre.cli.desk.options import (
    DeskOption,
    PassphraseFileOption,
    SealsPassphraseFileOption,
    passphrase,
)
from lacre.cli.output import JsonFlag, note
from lacre.desk.store.folder import check_new_folder, create_desk, default_folder
from lacre.desk.store.keys import Passphrases
from lacre.secrecy.envelopes import PrivateKey


def command(
    folder: DeskOption = None,
    passphrase_file: PassphraseFileOption = None,
    seals_passphrase_file: SealsPassphraseFileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Make the private folder and its two keys, each under its own passphrase.

    The sheets key opens booklets and sheets. The seals key is needed only for digest marking.
    """
    place = check_new_folder(folder or default_folder())
    passphrases = Passphrases(
        sheets=passphrase("sheets", passphrase_file, new=True),
        seals=passphrase("seals", seals_passphrase_file, new=True),
    )
    note("Locking the keys, which takes a few seconds...")
    desk = create_desk(place, PrivateKey.generate(), PrivateKey.generate(), passphrases)
    note(f"Made the desk at {desk.folder}. A lost key or passphrase cannot be recovered.")
    note(f"Hand marking never needs {desk.seals_key_file.name}, so you may keep it elsewhere.\n")
    report_keys(desk, folder, as_json)
