from datetime import timedelta

import pyrage
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from lacre.secrecy.envelopes import PrivateKey
from lacre.site.accounts.members import invite_first_operator
from lacre.site.intake.keys import current_keys
from lacre.site.models import Invitation, User
from tests.site.cast import PASSWORD, SHEETS_KEY, text_of


def join(token, name="first", password=PASSWORD, again=PASSWORD):
    form = {"username": name, "password": password, "again": again}
    return Client().post(reverse("join", args=[token]), form)


def test_the_first_link_makes_one_operator_and_is_then_spent(db):
    token = invite_first_operator()

    assert join(token).url == reverse("keys")
    assert join(token, "second").status_code == 410
    assert [(user.username, user.roles) for user in User.objects.all()] == [("first", {"operator"})]
    assert invite_first_operator() is None


def test_a_replaced_or_expired_link_does_not_work(db):
    replaced, expired = invite_first_operator(), invite_first_operator()
    assert join(replaced).status_code == 410

    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert join(expired).status_code == 410


def test_a_bad_password_does_not_spend_the_link(db):
    token = invite_first_operator()

    assert "too short" in text_of(join(token, password="brief", again="brief"))
    assert "The two passwords differ" in text_of(join(token, again="something else"))
    assert join(token).status_code == 302


def test_guessing_passwords_locks_that_name_only(client, operator):
    def sign_in(name, password):
        return client.post(reverse("sign-in"), {"username": name, "password": password})

    assert [sign_in("other", "guess").status_code for _ in range(8)][-2:] == [200, 429]
    assert sign_in("operator", PASSWORD).url == reverse("operator")


def test_replacing_the_keys_needs_the_password(signed_in):
    sheets, seals = PrivateKey.generate().public, PrivateKey.generate().public
    form = {"keys": f"$ lacre desk keys\r\nSeals key:  {seals}\r\nSheets key: {sheets} "}

    refusal = signed_in.post(reverse("keys"), form | {"password": "wrong"})
    assert "not your password" in text_of(refusal)
    assert current_keys().sheets == SHEETS_KEY.public

    signed_in.post(reverse("keys"), form | {"password": PASSWORD})
    assert (current_keys().sheets, current_keys().seals) == (sheets, seals)


def test_a_pasted_private_key_is_refused_and_not_shown_again(signed_in):
    private = str(pyrage.x25519.Identity.generate())

    page = text_of(signed_in.post(reverse("keys"), {"keys": f"Sheets key: {private}"}))

    assert "Paste the two lines" in page
    assert private not in page


def test_keys_without_their_labels_are_refused_since_they_could_be_swapped(signed_in):
    bare = f"{PrivateKey.generate().public}\n{PrivateKey.generate().public}"

    signed_in.post(reverse("keys"), {"keys": bare, "password": PASSWORD})

    assert current_keys().sheets == SHEETS_KEY.public
