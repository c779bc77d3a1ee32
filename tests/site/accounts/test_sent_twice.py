"""A double tap, a reload, an old tab or the language link loses nothing and repeats nothing."""

import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from lacre.site.accounts import confirmation, links, members, two_step
from lacre.site.models import Invitation, LogEntry, User
from tests import axe
from tests.browsing import follow
from tests.site.accounts.steps import code_for, enrol, give_password, is_in, join, token_in
from tests.site.accounts.steps import whole_database as database
from tests.site.cast import PASSWORD, client_of, make_user, sign_in, text_of

INVITATION = {"roles": ["author"], "lasts": 7, "ticket": "from the page"}


def codes_in(response):
    return re.search(r'id="codes"[^>]*>([^<]+)', text_of(response))[1].split()


def hidden_in(response):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', text_of(response)))


def with_cookie_of(client):
    copy = Client()
    copy.cookies[settings.SESSION_COOKIE_NAME] = client.session.session_key
    return copy


def enrolment_form(client):
    page = client.get(reverse("enrol"))
    return hidden_in(page) | {"code": code_for(re.search(r'id="key">([^<]+)', text_of(page))[1])}


def test_a_second_tap_shows_the_codes_although_the_first_answer_never_arrived(operator):
    first = client_of(operator)
    form, second = enrolment_form(first), with_cookie_of(first)

    codes = codes_in(first.post(reverse("enrol"), form))

    assert codes_in(second.post(reverse("enrol"), form)) == codes
    assert is_in(second)
    assert not any(secret in database() for secret in [form["ticket"], *codes])
    two_step.verify(operator, codes[0])
    assert codes_in(second.post(reverse("enrol"), form)) == codes[1:]


@pytest.mark.parametrize("late", [False, True])
def test_the_old_cookie_is_worth_nothing_without_that_form_or_later(operator, late):
    owner = client_of(operator)
    form, copy = enrolment_form(owner), with_cookie_of(owner)
    owner.post(reverse("enrol"), form)
    if late:
        soon = Session.objects.filter(expire_date__lt=timezone.now() + timedelta(minutes=3))
        soon.update(expire_date=timezone.now())

    answer = copy.post(reverse("enrol"), form if late else form | {"ticket": "another"})

    assert answer.url.startswith(reverse("sign-in"))
    assert not is_in(copy)


def test_an_old_tab_neither_replaces_newer_codes_nor_brings_its_own_back(operator):
    client = client_of(operator)
    enrol(operator, client)
    old_tab = hidden_in(client.get(reverse("account")))
    old = codes_in(client.post(reverse("renew-codes"), old_tab))
    assert codes_in(client.post(reverse("renew-codes"), old_tab)) == old
    new = codes_in(client.post(reverse("renew-codes"), hidden_in(client.get(reverse("account")))))

    answer = client.post(reverse("renew-codes"), old_tab, follow=True)

    assert "left as they are" in text_of(answer)
    assert not set(old) & set(new)
    two_step.verify(operator, new[0])


def test_a_link_that_is_asked_for_again_is_the_same_link(signed_in, operator, exam):
    for address in ("people",), ("seats", exam.pk), ("reset-link", operator.pk):
        path = reverse(address[0], args=address[1:])
        links_before, logged = Invitation.objects.count(), LogEntry.objects.count()

        tokens = {token_in(signed_in.post(path, INVITATION)) for _ in range(2)}

        assert len(tokens) == 1
        assert Invitation.objects.count() == links_before + 1
        assert LogEntry.objects.count() == logged + 1


def test_a_program_that_sends_no_ticket_gets_a_new_link_each_time(signed_in):
    form = {"roles": ["author"], "lasts": 7}

    assert len({token_in(signed_in.post(reverse("people"), form)) for _ in range(2)}) == 2


def test_reloading_does_not_bring_back_a_withdrawn_link(signed_in):
    token = token_in(signed_in.post(reverse("people"), INVITATION))
    withdraw = reverse("withdraw-link", args=[links.find(token).pk])
    signed_in.post(withdraw, follow=True)
    assert "no longer works" in text_of(signed_in.post(withdraw, follow=True))

    answer = signed_in.post(reverse("people"), INVITATION, follow=True)

    assert "No new one was made" in text_of(answer)
    assert not links.live().exists()


def test_an_old_tab_changes_only_the_roles_that_were_changed_in_it(signed_in):
    ana = make_user("author", "ana")
    members.grant(ana, ["reviewer"])
    address = reverse("person", args=[ana.pk])
    old_tab = hidden_in(signed_in.get(address))
    members.grant(ana, ["sitter"])

    signed_in.post(address, old_tab | {"roles": ["author"]})

    assert User.objects.get(pk=ana.pk).roles == {"author", "sitter"}


def test_a_change_that_waits_for_the_password_says_that_it_was_not_made(signed_in, monkeypatch):
    ana = make_user("author", "ana")
    monkeypatch.setattr(confirmation, "seconds_since", lambda request: 10**6)

    page = signed_in.post(reverse("person", args=[ana.pk]), {"roles": []}, follow=True)

    assert "Nothing was changed. Confirm" in text_of(page)
    assert User.objects.get(pk=ana.pk).roles == {"author"}


def test_a_name_signs_in_and_is_locked_out_in_any_case(db):
    make_user("author", "Íñigo")
    client = Client()
    give_password(client, "íÑIGO")
    assert is_in(client)

    for attempt in range(settings.AXES_FAILURE_LIMIT):
        give_password(Client(), ["ÍÑIGO", "íñigo"][attempt % 2], "a wrong guess")

    assert give_password(Client(), "Íñigo").status_code == 429


def test_a_bad_name_is_explained_in_good_spanish(operator):
    token = members.invite(["author"], actor=operator)
    form = {"username": "ana maría", "password": PASSWORD, "again": PASSWORD}

    page = text_of(Client().post(f"{reverse('join', args=[token])}?lang=es", form))

    assert "Un nombre solo lleva letras" in page
    assert "Introduza" not in page
    assert join(token).status_code == 302


@pytest.mark.browser
def test_codes_and_links_outlast_a_double_tap_a_reload_and_the_language_link(page, site, operator):
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.check("#role-author")
    follow(page.locator("#invite"))
    link = page.inner_text("#link")
    page.reload()
    assert page.inner_text("#link") == link
    follow(page.get_by_text("Español"))
    expect(page.locator("h1")).to_have_text("Envía este enlace")
    assert page.inner_text("#link") == link
    assert links.live().count() == 1
    axe.check(page)

    page.goto(site + reverse("enrol"))
    page.fill("#id_code", code_for(page.inner_text("#key")))
    with page.expect_navigation():
        page.dblclick("main button.primary", delay=30)
    codes = page.inner_text("#codes")
    follow(page.get_by_text("English"))
    assert page.inner_text("#codes") == codes
    axe.check(page)

    page.goto(site + reverse("account"))
    follow(page.get_by_text("Replace the recovery codes"))
    codes = page.inner_text("#codes")
    follow(page.get_by_text("Español"))
    assert page.inner_text("#codes") == codes
    two_step.verify(operator, codes.split()[0])


@pytest.mark.browser
def test_a_link_that_is_shown_once_is_not_left_by_a_stray_click(page, site, operator):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.check("#role-author")
    follow(page.locator("#invite"))
    follow(page.get_by_text("Español"))

    with page.expect_event("dialog"):
        page.click("a.brand", no_wait_after=True)
    follow(page.locator("#onward"))

    assert (asked, page.url) == (["beforeunload"], site + reverse("people"))


@pytest.mark.browser
def test_the_language_link_keeps_where_signing_in_leads(page, site, operator):
    page.goto(site + reverse("log"))
    assert "next=" in page.get_attribute("a[hreflang]", "href")
    follow(page.get_by_text("Español"))
    page.fill("#id_username", operator.username.upper())
    page.fill("#id_password", PASSWORD)

    follow(page.locator("main button"))

    assert page.url == site + reverse("log")
