"""Seals: what remains of a correct answer.

A digest under one shared secret would fall to six guesses by whoever has that secret. So each
answer gets a secret of its own, which is kept only in an envelope to the seals key.
"""

import hmac
import secrets

from lacre.answers.forms import Form
from lacre.answers.kinds import Answer, canonical
from lacre.errors import InputError
from lacre.formats.seals import Seal
from lacre.secrecy.envelopes import PrivateKey, enclose
from lacre.secrecy.opening import open_envelope

_SECRET_BYTES = 32
_PURPOSE = b"lacre.seal.1"


def seal(answer: bytes, content_hash: str, seals_public_key: str) -> Seal:
    """`answer` is in canonical form. Neither it nor the secret outlives this call."""
    secret = secrets.token_bytes(_SECRET_BYTES)
    digest = _digest(secret, content_hash, answer)
    return Seal(digest=digest, secret=enclose(secret, seals_public_key))


class OpenedSeal:
    """A seal that answers can be compared with."""

    def __init__(
        self, sealed: Seal, content_hash: str, seals_key: PrivateKey, form: Form | None = None
    ) -> None:
        self._secret = open_envelope(seals_key, sealed.secret, "A seal")
        self._digest = sealed.digest
        self._content_hash = content_hash
        self._form = form

    def matches(self, answer: Answer) -> bool | None:
        """None for an answer that cannot be read, which matches nothing."""
        try:
            given = canonical(answer, self._form)
        except InputError:
            return None
        return hmac.compare_digest(self._digest, _digest(self._secret, self._content_hash, given))


def _digest(secret: bytes, content_hash: str, answer: bytes) -> str:
    message = b"\0".join([_PURPOSE, content_hash.encode(), answer])
    return hmac.digest(secret, message, "sha256").hex()
