import hmac
import shutil
import subprocess

import pyrage
import pytest

from lacre.answers.kinds import Choice
from lacre.errors import InputError
from lacre.secrecy.envelopes import PrivateKey, check_public_key, enclose, padded
from lacre.secrecy.opening import open_envelope
from lacre.secrecy.seals import OpenedSeal
from tests.booklets import seal

KEY = PrivateKey.generate()
HASH = "a" * 64


def test_a_seal_matches_its_answer_and_no_other():
    opened = OpenedSeal(seal(Choice(index=3), HASH, KEY.public), HASH, KEY)

    assert [index for index in range(26) if opened.matches(Choice(index=index))] == [3]


def test_a_seal_does_not_carry_over_to_an_edited_item():
    sealed = seal(Choice(index=3), HASH, KEY.public)

    assert not OpenedSeal(sealed, "b" * 64, KEY).matches(Choice(index=3))


def test_one_answer_never_seals_the_same_way_twice():
    assert len({seal(Choice(index=0), HASH, KEY.public).digest for _ in range(20)}) == 20


def test_the_seals_construction_is_pinned():
    sealed = seal(Choice(index=3), HASH, KEY.public)
    secret = open_envelope(KEY, sealed.secret, "seal")

    assert len(secret) == 32
    assert (
        sealed.digest
        == hmac.digest(secret, b"lacre.seal.1\0%s\0choice:3" % HASH.encode(), "sha256").hex()
    )


def test_answers_are_padded_to_one_length():
    assert len(padded(b"1")) == len(padded(b"1" * 900))
    with pytest.raises(InputError, match="longer than"):
        padded(b"1" * 2000)


def test_an_envelope_opens_with_the_age_tool(tmp_path):
    if not shutil.which("age"):
        pytest.skip("the age tool is not installed")
    identity = pyrage.x25519.Identity.generate()
    (tmp_path / "key").write_text(str(identity))
    envelope = enclose(b"contents", PrivateKey(identity).public)

    command = ["age", "--decrypt", "--identity", tmp_path / "key"]
    assert subprocess.run(command, input=envelope, capture_output=True).stdout == b"contents"


@pytest.mark.parametrize(
    ("envelope", "message"),
    [
        (enclose(b"x", PrivateKey.generate().public), "made for another desk"),
        (enclose(b"x" * 99, KEY.public)[:-9], "damaged or cut short"),
        (b"%PDF", "not one of Lacre's encrypted files"),
    ],
    ids=["another", "cut", "plain"],
)
def test_an_envelope_that_does_not_open_says_why(envelope, message):
    with pytest.raises(InputError, match=message):
        open_envelope(KEY, envelope, "file")


def test_a_private_key_given_as_a_public_one_is_not_echoed():
    private = str(pyrage.x25519.Identity.generate())

    with pytest.raises(InputError) as refusal:
        check_public_key(private)

    assert private not in str(refusal.value)
