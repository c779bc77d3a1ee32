"""The composer as an author uses it."""

import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.matrices import read_matrix
from lacre.matrices.spec import Cell, Layout
from lacre.pages.translation import gettext, speaking
from lacre.site.authoring.own_items import delete_item
from lacre.site.models import Exam, Item
from tests import axe
from tests.browsing import Line
from tests.site.authoring.test_composer import fields, sealed_option
from tests.site.cast import client_of, make_user, sign_in

pytestmark = pytest.mark.browser


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def layers(page, square):
    return json.loads(page.get_attribute(f"#square-{square} img", "data-cell"))["layers"]


def seal(page, first, second):
    page.select_option("#first", label=first)
    page.select_option("#second", label=second)
    page.click("#submit")


@pytest.mark.parametrize(("language", "width"), [("en", 1280), ("es", 360)])
def test_an_author_composes_seals_and_reopens_a_matrix(page, site, operator, language, width):
    sign_in(page, site, make_user("author"))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{site}{reverse('compose')}?lang={language}")
    with speaking(language):
        alike = gettext(
            "Options {one} and {other} look alike. Change or remove one.", one="A", other="B"
        )
        differ = gettext("The two answers differ. Nothing was sealed.")

    page.check("#shape-star")
    page.click("#to-all")
    page.click("#copy")
    for square in (13, 12, 11):
        page.click(f"#square-{square}")
        page.click("#remove-option")
    for square in (8, 9, 10):
        page.click(f"#square-{square}")
        page.click("#paste")
    page.check("#count-4")
    page.click("#preview")
    expect(page.locator("#fault")).to_have_text(alike)
    page.click("#square-9")
    page.check("#fill-black")
    expect(page.locator("img.waiting")).to_have_count(0)
    axe.check(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.click("#preview")
    expect(page.locator("#plate")).to_be_visible()
    axe.check(page)
    page.click("#close-proof")

    page.check("#warranted")
    seal(page, "B", "C")
    expect(page.locator("#fault")).to_have_text(differ)
    assert [page.input_value(name) for name in ("#first", "#second")] == ["", ""]
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    seal(page, "B", "B")
    page.wait_for_url(lambda url: "compose" not in url)

    item = Item.objects.get()
    assert page.url == site + reverse("item", args=[item.pk])
    assert sealed_option(item).layers[0].fill == "black"
    page.goto(site + reverse("recompose", args=[item.pk]))
    stored = read_matrix(item.spec).model_dump(mode="json")["options"]
    assert [{"layers": layers(page, square)} for square in (8, 9, 10)] == stored


def test_the_keyboard_alone_edits_and_leaving_is_questioned(page, site, operator):
    sign_in(page, site, operator)
    page.goto(site + reverse("compose"))
    page.focus("#square-0")

    press(page, "s s f 3 Control+c ArrowRight ArrowDown Control+v Enter ArrowRight Escape r")
    pasted = layers(page, 4)
    press(page, "Delete")
    cleared = layers(page, 4)
    press(page, "Control+z Control+z Control+y ArrowDown ArrowDown")

    assert [(one["shape"], one["fill"], one["count"], one["rotation"]) for one in pasted] == [
        ("triangle", "hatched", 3, 90)
    ]
    assert (cleared, layers(page, 4)) == ([], pasted)
    expect(page.locator("#options .square:focus")).to_have_count(1)
    page.click("#copy")
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert (asked.value.type, layers(page, 4)) == ("beforeunload", pasted)


def test_a_double_click_removes_one_option(page, site, operator):
    sign_in(page, site, operator)
    page.goto(site + reverse("compose"))
    options = page.locator("#options .square")
    options.first.click()
    before = options.count()

    page.dblclick("#remove-option")

    assert options.count() == before - 1


@pytest.fixture
def reopen(page, site, operator):
    """Opens a sealed matrix in `page`, and redraws its first cell."""
    client_of(operator).post(reverse("compose"), fields())

    def visit():
        sign_in(page, site, operator)
        page.goto(site + reverse("recompose", args=[Item.objects.get().pk]))
        page.click("#clear")
        page.check("#shape-star")
        page.check("#warranted")
        return Item.objects.get()

    return visit


def first_shapes():
    return [read_matrix(it.spec).cells[0].layers[0].shape for it in Item.objects.all()]


def test_an_older_tab_replaces_a_newer_version_only_when_told_to(page, operator, reopen):
    item = reopen()
    client_of(operator).post(reverse("recompose", args=[item.pk]), fields(first=1, second=1))

    seal(page, "A", "A")

    expect(page.locator("#fault")).to_contain_text("Version 2 of this item was sealed")
    expect(page.get_by_role("link", name="See version 2")).to_be_visible()
    assert (Item.objects.get().version, first_shapes() == ["star"]) == (2, False)
    axe.check(page)
    page.get_by_label("Replace that version").check()
    with page.expect_navigation():
        seal(page, "A", "A")
    assert (Item.objects.get().version, first_shapes()) == (3, ["star"])


def test_a_matrix_that_was_deleted_meanwhile_is_sealed_as_a_new_one(page, operator, reopen):
    delete_item(reopen(), actor=operator)

    seal(page, "A", "A")

    expect(page.locator("#fault")).to_contain_text("deleted meanwhile")
    with page.expect_navigation():
        seal(page, "A", "A")
    assert first_shapes() == ["star"]


def test_a_double_click_seals_once_and_nothing_can_be_drawn_meanwhile(page, reopen):
    line = Line(page, "**/compose/again/**")
    reopen()
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Español").click(no_wait_after=True)
    for name in ("#first", "#second"):
        page.select_option(name, label="A")

    with page.expect_navigation(), line.held():
        page.dblclick("#submit")
        page.locator("#clear").click(force=True)
        drawn = layers(page, 0)

    assert (len(drawn), Item.objects.get().version, first_shapes()) == (1, 2, ["star"])


def test_whatever_the_pickers_offer_is_a_valid_cell(page, site, operator):
    sign_in(page, site, operator)
    page.goto(site + reverse("compose"))

    cells = page.evaluate("""() => {
        const seen = new Set();
        for (let turn = 0, seed = 1; turn < 400; turn++) {
            const usable = document.querySelectorAll("#inspector input, #add-layer:enabled");
            seed = (seed * 48271) % 2147483647;
            usable[seed % usable.length].click();
            if (turn % 7 === 0) document.getElementById("add-layer").click();
            if (turn % 30 === 0) document.getElementById("clear").click();
            seen.add(document.querySelector("#square-0 img").dataset.cell);
        }
        return [...seen];
    }""")

    valid = [Cell.model_validate_json(cell) for cell in cells]
    assert {layer.layout for cell in valid for layer in cell.layers} == set(Layout)
    assert {len(cell.layers) for cell in valid} == {0, 1, 2, 3}


def test_the_operator_generates_the_practice_sets(page, site, operator):
    sign_in(page, site, operator)
    page.goto(f"{site}{reverse('generate-practice')}?lang=es")
    axe.check(page)

    working = page.evaluate("""() => {
        document.querySelector("#generate button").click();
        return !document.getElementById("working").hidden;
    }""")
    page.wait_for_url(site + reverse("operator"))

    assert (working, Exam.objects.filter(language="es", state="open").count()) == (True, 3)
