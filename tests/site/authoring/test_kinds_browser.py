"""Each kind of written answer in a browser: the editor, its trial, and a sitting."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.site.models import Item, OnlineSitting
from tests import axe
from tests.browsing import Line, follow, remembering
from tests.forms import NUMBER
from tests.site import cast
from tests.site.authoring.kinds import CASES, Case
from tests.site.cast import make_open_test, make_user, sign_in

pytestmark = pytest.mark.browser


@pytest.fixture
def author(operator):
    return make_user("author")


def described(page):
    """What is filled in and in sight, by part."""
    return [
        {
            field.get_attribute("data-part"): field.input_value()
            for field in row.locator("input:visible").all()
            if field.input_value()
        }
        for row in page.locator("#parts li").all()
    ]


def write(page, case):
    page.fill("#text", f"What is this {case.kind}, beside {case.wrong}?")
    page.select_option("#kind", case.kind)
    for place, part in enumerate(case.parts):
        for name, value in part.items():
            page.locator("#parts li").nth(place).locator(f"[data-part={name}]").fill(value)
    for field in ("#first-written", "#second-written"):
        page.fill(field, case.key)
    if case.spellings:
        page.fill("#spellings", case.spellings)
    page.check("#practice")
    page.check("#warranted")


@pytest.mark.parametrize(("language", "start"), [("en", 0), ("es", 1)])
def test_every_kind_is_written_and_played_in_a_browser(
    site, page, operator, author, language, start
):
    cases = list(CASES.values())[start::2]
    sign_in(page, site, author)
    for case in cases:
        page.goto(f"{site}{reverse('new-item')}?lang={language}")
        write(page, case)
        page.click("#trying summary")
        for text, expected in ((case.wrong, "wrong"), (case.right, "right")):
            page.fill("#trial", text)
            page.press("#trial", "Enter")
            expect(page.locator(".tried")).to_have_attribute("data-verdict", expected)
        axe.check(page)
        follow(page.locator("#seal"))
        follow(page.locator("#edit"))
        assert [set(part) for part in described(page)] == [set(part) for part in case.parts]
        expect(page.locator("#spellings")).to_have_value("")

    exam = make_open_test(operator, list(Item.objects.order_by("warranted_at")), language=language)
    page.context.clear_cookies()
    page.goto(f"{site}{reverse('play', args=[exam.pk])}?lang={language}")
    page.click("#start")
    for number, case in enumerate(cases, 1):
        page.fill(f"#written-{number}", case.right)
        expect(page.locator(f"#written-{number}-reading")).to_have_attribute("data-state", "read")
        axe.check(page)
        page.click("#next")
    follow(page.locator("#submit"))

    assert OnlineSitting.objects.get().correct == len(cases)


def test_the_editor_shows_and_sends_only_what_the_kind_needs(site, page, author):
    sign_in(page, site, author)
    page.goto(site + reverse("new-item"))
    write(page, Case("expression", [{"variables": "x"}], "x", "", ""))
    write(page, CASES["amount"])
    write(page, CASES["spellings"])
    assert page.locator("#parts input:visible").count() == 0

    write(page, Case("tuple", [{}, {}], "(1, 2)", "", ""))
    axe.check(page)
    assert page.locator("#parts input:visible, #spellings:visible").count() == 2
    follow(page.locator("#seal"))

    assert Item.objects.get().form == {"kind": "tuple", "parts": [{"kind": "number"}] * 2}


def test_a_verdict_follows_the_answer_and_a_refusal_forgets_both(site, page, author):
    sign_in(page, site, author)
    page.goto(site + reverse("new-item"))
    write(page, CASES["spellings"])
    page.click("#trying summary")
    page.fill("#trial", "Mumbay")
    expect(page.locator(".tried")).to_have_attribute("data-verdict", "wrong")
    page.fill("#spellings", "Mumbay")
    expect(page.locator(".tried")).to_have_attribute("data-verdict", "right")

    page.fill("#second-written", "Pune")
    page.click("#seal")

    expect(page.locator("#seal-fault")).to_contain_text("differ")
    assert [page.input_value(it) for it in ("#spellings", "#trial")] == ["", ""]
    assert "umbay" not in page.content()


def test_a_sitter_hears_of_every_unreadable_answer_before_finishing(site, page, operator, author):
    items = [cast.write_problem(author, NUMBER, "7", "practice") for _ in range(3)]
    readings = Line(page, "**/reading/**")
    page.goto(site + reverse("play", args=[make_open_test(operator, items).pk]))
    page.click("#start")
    expect(page.locator("#written-1")).to_be_focused()
    with remembering(page):
        page.keyboard.type("7 +\n7\n")
    expect(page.locator("#saving")).to_have_attribute("data-now", "saved")
    page.reload()
    expect(page.locator("#strip .unread")).to_have_text(["1"])
    expect(page.locator("#written-2-reading")).to_have_attribute("data-state", "read")

    with readings.held():
        page.fill("#written-3", "(7")
        page.click("#finish")
        expect(page.locator("#unread")).to_contain_text("item 1.")
        page.click("#submit")
    expect(page.locator("#unread")).to_contain_text("items 1, 3.")
    axe.check(page)
    assert OnlineSitting.objects.get().correct is None
    follow(page.locator("#submit"))

    assert OnlineSitting.objects.get().correct == 1
