"""The scan editor loses no cut and no answer, and seals what its cards show."""

import json
import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.site.exams.lifecycle import delete_draft
from lacre.site.stored_items import items_of
from tests import axe
from tests.browsing import follow
from tests.scans import as_file, colour_at, opened, solid
from tests.site.cast import sign_in

pytestmark = pytest.mark.browser

RED, LIME, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
SEALING = "**/scan/seal/"


class Editor:
    def __init__(self, page):
        self.page, self.plans = page, []
        self.loses_reply = False
        page.route(SEALING, self._seal)

    def _seal(self, route):
        body = route.request.post_data_buffer.decode("latin-1")
        self.plans.append(json.loads(re.search(r'^\{"labels".*\}', body, re.MULTILINE)[0]))
        if self.loses_reply:
            route.fetch()
            route.abort()
        else:
            route.fallback()

    def upload(self, field="#files", **colours):
        cards = self.page.locator(".page").count() + len(colours)
        files = [
            {"name": f"{name}.png", "mimeType": "image/png", "buffer": as_file(speckled(colour))}
            for name, colour in colours.items()
        ]
        self.page.set_input_files(field, files)
        expect(self.page.locator(".page")).to_have_count(cards)

    def button(self, name, card=None):
        within = self.page if card is None else self.page.locator(".page").nth(card)
        return within.get_by_role("button", name=name, exact=card is None)

    def crop(self, card, button="Apply", **fields):
        self.button("Crop or split", card).click()
        for name, value in fields.items():
            self.page.fill(f"#crop [name={name}]", str(value))
        self.button(button).click()

    def answer(self, keys):
        self.button("Give the answers").click()
        self.page.keyboard.type(keys * 2)

    def seal(self):
        self.page.get_by_label("I warrant").check()
        follow(self.button("Seal the items"))

    def boxes(self):
        cuts = [item["cut"] for item in self.plans[-1]["items"]]
        return [(cut["page"], *(round(100 * side) for side in cut["box"])) for cut in cuts]

    def key(self):
        return "".join("abcdef"[choice["index"]] for choice in self.plans[-1]["first"])


def speckled(colour):
    """No two parts of it are the same item."""
    image = solid(colour)
    for y in range(0, image.height, 3):
        image.putpixel((y * y % image.width, y), (0, 0, 0))
    return image


@pytest.fixture
def editor(site, page, operator, empty_draft):
    sign_in(page, site, operator)
    made = Editor(page)
    page.goto(site + reverse("scan", args=[empty_draft.pk]))
    return made


def test_applying_to_every_item_widens_no_crop_and_undoes_no_split(editor, page):
    editor.upload(a=RED, b=LIME, c=BLUE, d=YELLOW)
    editor.crop(3, bottom=48)
    editor.crop(1, bottom=20)
    editor.crop(0, columns=2)

    editor.crop(3, "Apply to every item", left=10, rows=2)

    assert page.locator(".page").count() == 7
    expect(page.locator("#spared")).to_contain_text("left as they were cut: 2, 7.")
    axe.check(page)
    editor.answer("a" * 7)
    editor.seal()
    assert editor.boxes() == [
        *[(0, 10, 0, 50, 100), (0, 50, 0, 100, 100)],
        *[(1, 10, 0, 100, 50), (1, 10, 50, 100, 80)],
        *[(2, 10, 0, 100, 50), (2, 10, 50, 100, 100)],
        (3, 0, 0, 100, 52),
    ]


def test_a_restored_page_has_lost_what_was_cropped_off_every_item(editor):
    editor.upload(a=RED, b=LIME)
    editor.button("Drop", 1).click()
    editor.crop(0, "Apply to every item", bottom=20, columns=2)

    editor.button("Restore", 2).click()

    editor.answer("aaa")
    editor.seal()
    assert editor.boxes() == [(0, 0, 0, 50, 80), (0, 50, 0, 100, 80), (1, 0, 0, 100, 80)]


def test_a_trim_of_one_part_takes_the_same_share_of_every_item(editor):
    editor.upload(a=RED, b=LIME)
    editor.crop(0, rows=2)

    editor.crop(0, "Apply to every item", bottom=60)

    editor.answer("aaa")
    editor.seal()
    assert editor.boxes() == [(0, 0, 0, 100, 40), (0, 0, 50, 100, 90), (1, 0, 0, 100, 80)]


def test_answers_follow_their_items_until_those_show_something_else(editor, page):
    editor.upload(a=RED, b=LIME, c=BLUE, d=YELLOW)
    editor.answer("abcd")
    page.go_back()

    editor.button("Rotate", 0).click()
    editor.button("Move later", 0).click()
    editor.button("Drop", 2).click()
    editor.button("Restore", 2).click()
    editor.crop(0, "Apply to every item", top=5)
    editor.crop(0, rows=2)
    editor.button("Undo").click()
    editor.button("Give the answers").click()
    assert page.locator("#confirm").is_visible()

    editor.button("Back to the pages").click()
    editor.button("Redo").click()
    editor.button("Change its answer", 4).click()
    axe.check(page)
    editor.answer("efb")
    editor.seal()
    assert (editor.key(), [box[0] for box in editor.boxes()]) == ("efacb", [1, 1, 0, 2, 3])


def test_a_double_click_answers_one_item_and_all_options_spare_an_items_own(editor, page):
    editor.upload(a=RED, b=LIME)
    counts = page.locator(".page select")
    counts.first.select_option("4")
    page.select_option("#all-options", "5")
    page.select_option("#all-options", "8")
    editor.button("Undo").click()
    shown = [one.input_value() for one in (*counts.all(), page.locator("#all-options"))]

    editor.button("Give the answers").click()
    editor.button("B").dblclick()

    assert page.inner_text("#asking") == "First pass: item 2 of 2"
    assert shown == ["4", "5", "5"]


def test_the_second_half_of_a_double_click_presses_nothing_under_the_dialog(editor, page):
    editor.upload(a=RED, b=LIME)
    editor.button("Rotate", 0).dblclick()
    editor.crop(0, top=10)

    editor.button("Rotate", 1).hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    editor.answer("aa")
    editor.seal()
    assert [item["cut"]["turn"] for item in editor.plans[-1]["items"]] == [180, 0]


def test_files_are_added_at_the_end_and_a_lost_reply_seals_nothing_twice(editor, page, empty_draft):
    editor.upload(z=RED, y=LIME)
    editor.answer("ab")
    editor.button("Back to the pages").click()
    page.set_input_files("#more-files", {"name": "x.png", "mimeType": "image/png", "buffer": b"no"})
    expect(page.locator("#fault")).to_contain_text("x.png is not a PDF or an image")
    editor.upload("#more-files", b=BLUE, **{"10": YELLOW})
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Español").click(no_wait_after=True)
    editor.answer("cd")

    editor.loses_reply = True
    page.get_by_label("I warrant").check()
    editor.button("Seal the items").click()
    expect(page.locator("#fault")).to_contain_text("did not answer")
    editor.loses_reply = False
    editor.seal()

    expect(page.get_by_text("4 items are sealed.")).to_be_visible()
    plates = [opened(bytes(item.plates.get().data)) for item in items_of(empty_draft)]
    assert [colour_at(plate) for plate in plates] == [LIME, RED, YELLOW, BLUE]
    assert editor.key() == "abcd"


def test_sealing_into_a_discarded_draft_says_so(editor, page, empty_draft):
    editor.upload(a=RED)
    editor.answer("a")
    delete_draft(empty_draft, actor=empty_draft.creator)

    page.get_by_label("I warrant").check()
    editor.button("Seal the items").click()

    page.locator("#fault").wait_for()
    assert page.inner_text("#fault") == "The draft has been discarded."
