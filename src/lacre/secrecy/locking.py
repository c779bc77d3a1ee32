"""A few bytes under a passphrase, as `age --passphrase` keeps them (age-encryption.org/v1).

pyrage times the machine to choose scrypt's work, and again to decide how much it will accept, and
has no setting for either. A busy moment gives a weak lock, or refuses a sound one. So this one
case of the format, a scrypt stanza and a single chunk, is put together from its primitives.
"""

import hmac
import re
import secrets
from base64 import b64decode, b64encode

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from lacre.errors import InputError, LacreError

WORK = 19  # scrypt takes 2**WORK KiB of memory, and time in proportion
_MOST_WORK = 22  # as in the age tool
_STANZA_NONCE, _LAST_CHUNK_NONCE = bytes(12), bytes(11) + b"\1"
_ARMORED = re.compile(rb"\s*-----BEGIN AGE ENCRYPTED FILE-----([^-]*)-----END")
_LOCKED = re.compile(
    rb"(age-encryption\.org/v1\n-> scrypt ([\w+/]{22}) ([1-9]\d?)\n([\w+/]{43})\n---) "
    rb"([\w+/]{43})\n(.{16})(.+)",
    re.DOTALL,
)


def lock(data: bytes, passphrase: str) -> bytes:
    """`data` must fit in one chunk, which is 64 KiB."""
    file_key, salt, nonce = (secrets.token_bytes(16) for _ in range(3))
    wrapped = _wrapping(passphrase, salt, WORK).encrypt(_STANZA_NONCE, file_key, None)
    header = b"age-encryption.org/v1\n-> scrypt %b %d\n%b\n---" % (_b64(salt), WORK, _b64(wrapped))
    chunk = _payload(file_key, nonce).encrypt(_LAST_CHUNK_NONCE, data, None)
    return b"%b %b\n%b%b" % (header, _mac(file_key, header), nonce, chunk)


def unlock(locked: bytes, passphrase: str, file: object) -> bytes:
    """Raises a plain `ValueError` if the bytes are damaged."""
    if armored := _ARMORED.match(locked):
        locked = b64decode(armored[1])
    if not (parts := _LOCKED.fullmatch(locked)):
        raise ValueError("not an age file under a passphrase")
    header, salt, work, wrapped, mac, nonce, chunk = parts.groups()
    try:
        wrapping = _wrapping(passphrase, b64decode(salt + b"=="), int(work))
        file_key = wrapping.decrypt(_STANZA_NONCE, b64decode(wrapped + b"="), None)
    except InvalidTag:
        raise InputError("Wrong passphrase for {file}.", file=file) from None
    if not hmac.compare_digest(mac, _mac(file_key, header)):
        raise ValueError("the header was changed")
    try:
        return _payload(file_key, nonce).decrypt(_LAST_CHUNK_NONCE, chunk, None)
    except InvalidTag:
        raise ValueError("the contents were changed") from None


def _wrapping(passphrase: str, salt: bytes, work: int) -> ChaCha20Poly1305:
    try:
        if work > _MOST_WORK:
            raise MemoryError
        scrypt = Scrypt(b"age-encryption.org/v1/scrypt" + salt, length=32, n=2**work, r=8, p=1)
        return ChaCha20Poly1305(scrypt.derive(passphrase.encode(errors="surrogateescape")))
    except MemoryError:
        raise LacreError(
            "This passphrase's lock takes {size:,} MiB of memory, which is more than is free or "
            "than Lacre's limit of {most:,}. Free some, or use another machine.",
            size=2**work // 1024,
            most=2**_MOST_WORK // 1024,
        ) from None


def _payload(file_key: bytes, nonce: bytes) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(HKDF(SHA256(), 32, nonce, b"payload").derive(file_key))


def _mac(file_key: bytes, header: bytes) -> bytes:
    return _b64(hmac.digest(HKDF(SHA256(), 32, None, b"header").derive(file_key), header, "sha256"))


def _b64(data: bytes) -> bytes:
    return b64encode(data).rstrip(b"=")
