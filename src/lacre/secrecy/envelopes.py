"""Envelopes: bytes encrypted to a public key. They open with the ordinary `age` tool."""

import hmac
from collections.abc import Iterable
from typing import Self

import pyrage
from pyrage import x25519

from lacre.answers.kinds import Answer, Written
from lacre.errors import InputError
from lacre.formats.records import damaged
from lacre.secrecy import locking

ANSWER_BYTES = 1024
WRITTEN_ROOM = 5
"""A written answer is padded to the length of this many choices."""
_MAGIC = b"age-encryption.org/v1\n"


def check_public_key(text: str) -> str:
    """The key in its standard spelling. The text is never echoed: it might be a private key."""
    try:
        return str(x25519.Recipient.from_str(text.strip()))
    except pyrage.RecipientError:
        raise InputError(
            "This is not a public key. One starts with age1 and has 62 characters."
        ) from None


def enclose(data: bytes, public_key: str) -> bytes:
    return bytes(pyrage.encrypt(data, [x25519.Recipient.from_str(public_key)]))


def padded(document: bytes, *, answers: int = 1) -> bytes:
    """JSON filled out with spaces, so that its length depends only on how many items it covers."""
    size = ANSWER_BYTES * answers
    if len(document) > size:
        raise InputError("An answer is longer than {size} bytes.", size=ANSWER_BYTES)
    return document.ljust(size)


def enclose_answer(answer: Answer, public_key: str) -> bytes:
    """All the answers that one item can take go in at one length."""
    room = WRITTEN_ROOM if isinstance(answer, Written) else 1
    return enclose(padded(answer.model_dump_json().encode(), answers=room), public_key)


def is_envelope(data: bytes) -> bool:
    return data.startswith(_MAGIC)


class PrivateKey:
    """An unlocked age identity. It lives in memory only and does not print."""

    def __init__(self, identity: x25519.Identity, *others: x25519.Identity) -> None:
        self._identity, self._others = identity, others
        self.public = str(identity.to_public())

    @classmethod
    def generate(cls) -> Self:
        return cls(x25519.Identity.generate())

    @classmethod
    def together(cls, keys: Iterable[Self]) -> Self:
        """Opens whatever any of them opens. In all else it is the first."""
        return cls(*(key._identity for key in keys))

    @classmethod
    def unlock(cls, locked: bytes, passphrase: str, file: object) -> Self:
        """Costs about 2 s and 500 MB, by design: do it once per command."""
        try:
            return cls.revealed(locking.unlock(locked, passphrase, file).decode().strip())
        except InputError:
            raise
        except (ValueError, pyrage.IdentityError):
            raise InputError(
                "{file} is damaged, or holds no locked key. Restore it from a copy.", file=file
            ) from None

    @classmethod
    def revealed(cls, identity: str) -> Self:
        return cls(x25519.Identity.from_str(identity))

    def reveal(self) -> str:
        """For a key with no passphrase: the practice key, or one handed to a child process."""
        return str(self._identity)

    def locked(self, passphrase: str) -> bytes:
        """An identity file that `age --decrypt --identity` accepts."""
        return locking.lock(f"{self._identity}\n".encode(), passphrase)

    def tag(self, data: bytes) -> str:
        """A name for `data` that only the holder of this key can work out or check."""
        return hmac.digest(self.reveal().encode(), b"lacre.tag.1\0" + data, "sha256").hex()

    def fits(self, envelope: bytes) -> bool:
        try:
            self.open(envelope, "An envelope")
        except InputError:
            return False
        return True

    def open(self, envelope: bytes, file: object) -> bytes:
        """The contents of an envelope, naming `file` in any error."""
        if not is_envelope(envelope):
            raise InputError("{file} is not one of Lacre's encrypted files.", file=file)
        try:
            return bytes(pyrage.decrypt(envelope, [self._identity, *self._others]))
        except pyrage.DecryptError as error:
            if str(error) == "No matching keys found":
                raise InputError(
                    "{file} was made for another desk. Use the desk whose public keys the site "
                    "holds.",
                    file=file,
                ) from None
            raise damaged(file) from None
