"""Seals over several canonical forms."""

import hmac

import pytest

from lacre.answers.canonical import Canonical
from lacre.answers.forms import MAX_SEALED, Form, Kind
from lacre.answers.kinds import Written, canonical
from lacre.formats.seals import Seal
from lacre.secrecy import seals
from lacre.secrecy.envelopes import PrivateKey, enclose
from lacre.secrecy.opening import open_envelope
from lacre.secrecy.seals import OpenedSeal, seal

KEY = PrivateKey.generate()
HASH = "a" * 64
TEXT = Form(kind=Kind.TEXT)
WORDS = [f"word{letter}" for letter in "abcdefghijklmn"]


def spellings(count):
    return [canonical(Written(text=word), TEXT) for word in WORDS[:count]]


def digest(secret, form):
    return hmac.digest(secret, b"lacre.seal.1\0%s\0%s" % (HASH.encode(), form), "sha256")


@pytest.mark.parametrize("count", [1, 2, MAX_SEALED])
def test_each_sealed_form_matches_and_no_other(count):
    opened = OpenedSeal(seal(spellings(count), HASH, KEY.public), HASH, KEY, TEXT)

    assert [word for word in WORDS if opened.matches(Written(text=word))] == WORDS[:count]


def test_no_form_carries_over_to_an_edited_item():
    opened = OpenedSeal(seal(spellings(3), HASH, KEY.public), "b" * 64, KEY, TEXT)

    assert {opened.matches(Written(text=word)) for word in WORDS} == {False}


def test_the_layout_is_pinned():
    forms = spellings(3)
    sealed = seal(forms, HASH, KEY.public)
    contents = open_envelope(KEY, sealed.secret, "seal")

    first, second, third = (digest(contents[:32], form) for form in forms)
    assert (sealed.digest, contents[32:96]) == (first.hex(), second + third)


def test_an_opened_envelope_does_not_tell_how_many_forms_it_holds():
    one, two = spellings(2)
    for forms in (one, [one], [one, two, one, two], spellings(MAX_SEALED)):
        sealed = seal(forms, HASH, KEY.public)
        contents = open_envelope(KEY, sealed.secret, "seal")

        blocks = {contents[at : at + 32] for at in range(0, len(contents), 32)}
        assert (len(contents), len(blocks - {bytes.fromhex(sealed.digest)})) == (384, 12)


@pytest.mark.parametrize("forms", [[], spellings(MAX_SEALED + 1), [b"choice:0", b"choice:1"]])
def test_forms_that_do_not_fit_are_refused_and_not_dropped(forms):
    with pytest.raises(ValueError, match="holds from 1 to"):
        seal(forms, HASH, KEY.public)


def test_a_written_seal_whose_envelope_holds_only_its_secret_still_matches():
    secret = bytes(range(32))
    sealed = Seal(digest=digest(secret, *spellings(1)).hex(), secret=enclose(secret, KEY.public))
    opened = OpenedSeal(sealed, HASH, KEY, TEXT)

    assert [opened.matches(Written(text=word)) for word in WORDS[:2]] == [True, False]


@pytest.mark.parametrize(
    ("tried", "is_sure", "mark"),
    [(b"key", True, True), (b"key", False, True), (b"other", True, False), (b"other", False, None)],
)
def test_an_answer_is_wrong_only_if_its_reading_is_sure(monkeypatch, tried, is_sure, mark):
    reading = Canonical((b"first",), (b"first", tried), is_sure)
    monkeypatch.setattr(seals, "forms_of", lambda *_: reading)
    opened = OpenedSeal(seal(b"key", HASH, KEY.public), HASH, KEY, TEXT)

    assert opened.matches(Written(text="anything")) is mark
