"""What every form gets."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests import axe
from tests.browsing import Line, follow, typed_after
from tests.site.cast import PASSWORD, sign_in

pytestmark = pytest.mark.browser


@pytest.fixture
def questions(page):
    """Each time that the browser asks before leaving. The answer is to stay."""
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    return asked


def test_a_form_is_sent_once_however_often_it_is_pressed(page, site, operator):
    line, sent = Line(page, "**/people/"), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.check("#role-author")
    press_thrice = """async (button) => {
        for (const _ of [1, 2, 3]) {
            button.click();
            await new Promise((go) => setTimeout(go, 50));
        }
    }"""

    with line.held():
        page.locator("#invite").evaluate(press_thrice)

    expect(page.locator("#link")).to_be_visible()
    assert len(sent) == 1


def test_a_form_on_its_way_takes_no_more_typing(page, site, operator):
    line = Line(page, "**/people/")
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.check("#role-author")

    with line.held():
        assert typed_after(page.locator("#invite"), "#id_note") == ""

    expect(page.locator("#link")).to_be_visible()


def test_a_form_is_usable_again_for_whoever_stays(page, site, operator, questions):
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.fill("#id_note", "From the puzzle club")
    rule = page.locator(f"form[action='{reverse('two-step-rule')}']")

    with page.expect_event("dialog"):
        rule.locator("button").click(no_wait_after=True)

    assert not rule.evaluate("(it) => new Promise((go) => setTimeout(() => go(it.inert), 50))")


def test_what_is_typed_while_the_other_language_loads_follows_too(page, site, operator):
    line = Line(page, "**/people/?lang=es")
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.fill("#id_note", "Club ")

    with line.held():
        typed_after(page.locator("a[hreflang]"), "#id_note")

    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.locator("#id_note")).to_have_value("Club 7")


def test_typed_work_follows_the_language_link_and_is_not_left_unasked(
    page, site, operator, questions
):
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.fill("#id_note", "From the puzzle club")
    page.select_option("#id_lasts", "30")
    follow(page.locator("#invite"))
    expect(page.get_by_role("alert")).to_have_text("Choose at least one role.")
    page.check("#role-reviewer")

    follow(page.get_by_text("Español"))

    expect(page.locator("#id_note")).to_have_value("From the puzzle club")
    expect(page.locator("#id_lasts")).to_have_value("30")
    expect(page.locator("#role-reviewer")).to_be_checked()
    assert (questions, page.evaluate("sessionStorage.length")) == ([], 0)

    page.click("#id_note")
    with page.expect_event("dialog"):
        page.click("a.brand", no_wait_after=True)
    expect(page.locator("#id_note")).to_have_value("From the puzzle club")
    follow(page.locator("#invite"))
    assert questions == ["beforeunload"]


def test_a_form_outlasts_being_signed_out_and_is_sent_after_signing_in_again(page, site, operator):
    sign_in(page, site, operator)
    page.goto(site + reverse("people"))
    page.check("#role-author")
    page.context.clear_cookies(name="lacre_session")

    page.locator("#invite").evaluate("(button) => button.click()")

    expect(page.locator("#not-sent")).to_be_visible()
    expect(page.locator("#role-author")).to_be_checked()
    axe.check(page)
    with page.expect_popup() as opened:
        page.click("#not-sent a")
    other = opened.value
    other.fill("#id_username", operator.username)
    other.fill("#id_password", PASSWORD)
    follow(other.locator("main button"))

    follow(page.locator("#invite"))

    expect(page.locator("#link")).to_be_visible()


def test_a_form_with_a_field_called_method_is_looked_after_too(page, site, operator, exam):
    sign_in(page, site, operator)
    page.goto(site + reverse("type-count", args=[exam.pk]))
    page.select_option("#id_method", "chat")
    page.fill("#id_provider", "Acme")

    follow(page.get_by_text("Español"))

    expect(page.locator("#id_method")).to_have_value("chat")
    expect(page.locator("#id_provider")).to_have_value("Acme")


def test_an_address_that_only_takes_a_form_says_so(page, site, operator):
    sign_in(page, site, operator)

    answer = page.goto(f"{site}{reverse('renew-codes')}?lang=es")

    assert answer.status == 405
    expect(page.locator("h1")).to_have_text("Esta dirección no tiene página")
    axe.check(page)
