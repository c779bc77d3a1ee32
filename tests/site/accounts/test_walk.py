"""From an operator's invitation to a sitter who signs in with two steps."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.site.models import User
from tests import axe
from tests.browsing import follow
from tests.site.accounts.steps import NEW_PASSWORD, code_for
from tests.site.cast import PASSWORD, sign_in


def submit(page, **typed):
    axe.check(page)
    for name, value in typed.items():
        page.fill(f"#id_{name}", value)
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.mark.browser
@pytest.mark.parametrize("language", ["en", "es"])
def test_from_invitation_to_two_steps(page, site, operator, exam, language):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    sign_in(page, site, operator)
    page.goto(f"{site}{reverse('people')}?lang={language}")
    page.check("#role-reviewer")
    submit(page, note="Ana, from the puzzle club")
    page.click("#copy")
    page.wait_for_selector("#copied:not(:empty)")
    axe.check(page)
    link = page.evaluate("navigator.clipboard.readText()")

    page.context.clear_cookies(name="lacre_session")
    page.goto(link)
    submit(page, username="ana", password=PASSWORD, again=PASSWORD)
    assert page.url == site + reverse("review-queue")
    page.goto(site + reverse("account"))
    page.check("#id_consent")
    submit(page, alias="Ñandú")
    follow(page.locator("#enrol"))
    key = page.inner_text("#key")
    submit(page, code=code_for(key))
    axe.check(page)
    assert len(page.inner_text("#codes").split()) == 10

    sign_in(page, site, operator)
    page.goto(site + reverse("seats", args=[exam.pk]))
    page.get_by_label("ana", exact=True).check()
    follow(page.locator("#seat"))
    axe.check(page)
    page.goto(site + reverse("people"))
    follow(page.get_by_role("link", name="ana", exact=True))
    expect(page.locator("#clear")).to_be_visible()
    axe.check(page)
    follow(page.locator("#reset"))
    page.goto(page.inner_text("#link"))
    submit(page, password=NEW_PASSWORD, again=NEW_PASSWORD)
    submit(page, username="ana", password=NEW_PASSWORD)
    submit(page, code=code_for(key, 1))

    assert page.url == site + reverse("review-queue")
    assert page.get_attribute("html", "lang") == language
    ana = User.objects.get(seats__exam=exam)
    assert (ana.alias, ana.roles) == ("Ñandú", {"reviewer", "sitter"})
