"""Seals: what remains of a correct answer.

A digest under one shared secret would fall to six guesses by whoever has that secret. So each
answer gets a secret of its own, which is kept only in an envelope to the seals key.

A written answer may have several canonical forms. The first one's digest is the seal's `digest`.
The others' follow the secret in its envelope, filled out with random blocks to one length, so
that not even the holder of the seals key can count them. A choice's envelope holds the secret
alone, as did every envelope before `lacre.seals` reached version 3.
"""

import hmac
import secrets
from collections.abc import Sequence

from lacre.answers.forms import MAX_SEALED, Form
from lacre.answers.kinds import Answer, forms_of
from lacre.errors import InputError
from lacre.formats.seals import Seal
from lacre.secrecy.envelopes import PrivateKey, enclose
from lacre.secrecy.opening import open_envelope
from lacre.terms import Language

_BLOCK = 32
"""Bytes in a secret, and in a digest."""
_PURPOSE = b"lacre.seal.1"
_CHOICE = b"choice:"


def seal(forms: Sequence[bytes] | bytes, content_hash: str, public_key: str) -> Seal:
    """`forms` are an answer's canonical forms. Neither they nor the secret outlive this call."""
    distinct = [forms] if isinstance(forms, bytes) else list(dict.fromkeys(forms))
    room = 1 if distinct and distinct[0].startswith(_CHOICE) else MAX_SEALED
    if not 1 <= len(distinct) <= room:
        raise ValueError(f"this seal holds from 1 to {room} forms")
    secret = secrets.token_bytes(_BLOCK)
    first, *others = (_digest(secret, content_hash, form) for form in distinct)
    filling = secrets.token_bytes(_BLOCK * (room - len(distinct)))
    contents = b"".join([secret, *others, filling])
    return Seal(digest=first.hex(), secret=enclose(contents, public_key))


class OpenedSeal:
    """A seal that answers can be compared with. `language` is the test's."""

    def __init__(
        self,
        sealed: Seal,
        content_hash: str,
        key: PrivateKey,
        form: Form | None = None,
        language: Language | None = None,
    ) -> None:
        contents = open_envelope(key, sealed.secret, "A seal")
        self._secret = contents[:_BLOCK]
        others = (contents[at : at + _BLOCK] for at in range(_BLOCK, len(contents), _BLOCK))
        self._digests = {bytes.fromhex(sealed.digest), *others}
        self._content_hash = content_hash
        self._form = form
        self._language = language

    def matches(self, answer: Answer) -> bool | None:
        """None for an answer that cannot be read, or that may be right though nothing matches."""
        try:
            given = forms_of(answer, self._form, self._language)
        except InputError:
            return None
        tried = {_digest(self._secret, self._content_hash, form) for form in given.tried}
        if self._digests.isdisjoint(tried):
            return False if given.is_sure else None
        return True


def _digest(secret: bytes, content_hash: str, form: bytes) -> bytes:
    return hmac.digest(secret, b"\0".join([_PURPOSE, content_hash.encode(), form]), "sha256")
