"""The files of the desk's two keys, each under a passphrase of its own."""

from dataclasses import dataclass, field
from pathlib import Path

from lacre.errors import InputError
from lacre.files import read_file, write_whole
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import lock_key, unlock_key

_MAX_KEY_BYTES = 2**16
_ONE_EACH = "The two keys need different passphrases, so that marking never unlocks the seals."


@dataclass(frozen=True)
class Passphrases:
    sheets: str = field(repr=False)
    seals: str = field(repr=False)

    def __post_init__(self) -> None:
        if not (self.sheets and self.seals):
            raise InputError("A passphrase cannot be empty.")
        if self.sheets == self.seals:
            raise InputError(_ONE_EACH)


def unlock_key_file(file: Path, passphrase: str) -> PrivateKey:
    return unlock_key(read_file(file, _MAX_KEY_BYTES), passphrase, file)


def write_key_file(file: Path, key: PrivateKey, passphrase: str) -> None:
    write_whole(file, lock_key(key, passphrase))


def change_passphrase(file: Path, key: PrivateKey, passphrase: str, *, other: Path) -> None:
    """`other` is the desk's other key, which need not be there."""
    try:
        unlock_key_file(other, passphrase)
    except InputError:
        write_key_file(file.resolve(), key, passphrase)
    else:
        raise InputError(_ONE_EACH)
