"""An author's walk, from an invitation to a sealed item."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.pages.translation import _, speaking
from lacre.site.accounts import members
from lacre.site.models import Item
from tests import axe
from tests.browsing import follow
from tests.scans import as_file, solid
from tests.site.authoring.test_authoring import right_place
from tests.site.cast import PASSWORD

pytestmark = pytest.mark.browser

FIGURE = b'<svg viewBox="0 0 300 100"><circle cx="150" cy="50" r="40" fill="teal"/></svg>'


@pytest.fixture
def file(tmp_path):
    def save(data, name="planted.png"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def answer(page, first, second):
    page.select_option("#first", str(first))
    page.select_option("#second", str(second))


def expect_no_answer(page):
    for name in ("#first", "#second"):
        expect(page.locator(name)).to_have_value("")


@pytest.mark.parametrize("language", ["en", "es"])
def test_from_invitation_to_sealed_item(page, site, operator, file, language):
    token = members.invite(["author"], actor=operator)
    page.goto(f"{site}{reverse('join', args=[token])}?lang={language}")
    for name, value in {"username": "ada", "password": PASSWORD, "again": PASSWORD}.items():
        page.fill(f"#id_{name}", value)
    page.press("#id_again", "Enter")
    follow(page.locator("#new-item"))

    answer(page, 1, 1)
    page.goto(site)
    page.go_back()
    expect_no_answer(page)

    page.fill("#text", r"The radius is $\sqrt{2}$. What is the area? ")
    heavy = file(b"0" * (20 * 2**20 + 1), "heavy.png")
    page.set_input_files(
        "#plate-files", [file(b"no", "bad.png"), heavy, file(FIGURE, "planted.svg")]
    )
    expect(page.locator("#plate-fault")).to_contain_text("bad.png")
    expect(page.locator("#plate-fault")).to_contain_text("heavy.png")
    page.click("#plates .mention")
    for place, text in enumerate(["two pi", "four", "pi"]):
        page.locator("#options textarea").nth(place).fill(text)
    page.locator("#options input").last.set_input_files(file(as_file(solid("red", (60, 40)))))
    expect(page.locator("#preview img[src^='data:image']")).to_have_count(2)
    expect(page.locator("#preview svg.maths")).to_be_visible()
    page.click("#show-vision")
    expect(page.locator("#preview > img")).to_be_visible()

    page.check("#benchmark")
    page.check("#warranted")
    answer(page, 0, 1)
    page.click("#seal")
    with speaking(language):
        refusal = _("The two answers differ. Nothing was sealed.")
    expect(page.locator("#seal-fault")).to_have_text(refusal)
    expect_no_answer(page)
    axe.check(page)
    answer(page, 0, 0)
    follow(page.locator("#seal"))

    expect(page.locator("#vision img")).to_be_visible()
    row = Item.objects.get(author__username="ada")
    assert (row.options[right_place(row)], row.plates.count()) == ("two pi", 2)
    assert row.text.endswith("area? <image 1>")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    axe.check(page)

    follow(page.locator("#edit"))
    expect(page.locator("#preview img[src^='data:image']")).to_have_count(2)
    expect_no_answer(page)
    page.click("#plates .remove")
    page.check("#warranted")
    answer(page, 2, 2)
    follow(page.locator("#seal"))
    expect(page.locator("#vision img")).to_be_visible()
    row.refresh_from_db()
    assert (row.version, row.plates.count(), row.text[-5:]) == (2, 1, "area?")

    page.goto(site + reverse("my-items"))
    expect(page.locator(".own-items li")).to_have_count(1)
    axe.check(page)
