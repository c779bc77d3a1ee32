"""Building and running a test in a browser, with double clicks, Back and a second tab."""

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from lacre.formats.records import new_id
from lacre.items import item as formats
from lacre.site.exams.assembly import choose_items
from lacre.site.intake.keys import current_keys
from lacre.site.models import Exam, Item, LogEntry, Review, VoidedItem
from lacre.site.stored_items import items_of
from tests import axe
from tests.browsing import follow
from tests.site.cast import PASSWORD, make_user, seal_item, sign_in, write_item
from tests.site.exams.tabs import new_keys, scan

pytestmark = pytest.mark.browser


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def double(control):
    with control.page.expect_navigation():
        control.dblclick()


@pytest.fixture
def choosing(site, page, operator, empty_draft):
    sign_in(page, site, operator)

    def visit():
        page.goto(site + reverse("choose-items", args=[empty_draft.pk]))
        return lambda item: page.locator(f"li:has([name='{item.pk}'])")

    return visit


def test_pressing_a_scanned_item_does_not_delete_it(page, choosing, empty_draft):
    items = scan(empty_draft, 3)

    choosing()(items[0]).locator(".pick").click()
    follow(button(page, "Save"))

    assert list(items_of(empty_draft)) == items


def test_items_are_ordered_by_pressing_keys_typing_and_dragging(
    page, choosing, operator, empty_draft
):
    a, b, c, d = scan(empty_draft, 4)
    e, f = write_item(operator), write_item(operator)
    card = choosing()

    def assert_order(*items):
        named = page.locator("#order input").evaluate_all(
            "all => all.map(it => [it.name, it.value])"
        )
        assert named == [[item.pk, str(place)] for place, item in enumerate(items, 1)]

    card(a).locator(".pick").click()
    axe.check(page)
    card(c).locator(".pick").click()
    assert_order(b, c, a, d)
    button(card(d), "Move earlier").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
    assert_order(b, d, c, a)
    card(b).get_by_label("Place").fill("3.5")
    page.keyboard.press("Enter")
    assert_order(d, c, b, a)
    card(a).locator(".pick").drag_to(card(d))
    assert_order(a, d, c, b)
    card(f).locator(".pick").dblclick()
    assert_order(a, d, c, b, f)

    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        link(page, "Español").click(no_wait_after=True)
    button(page, "Add all the rest").click()
    double(button(page, "Save"))
    assert list(items_of(empty_draft)) == [a, d, c, b, f, e]


def test_leaving_a_scanned_item_out_asks_by_name_and_minds_another_tab(page, choosing, empty_draft):
    a, b, c = scan(empty_draft, 3)
    card = choosing()
    button(card(b), "Leave out").dblclick()
    d = scan(empty_draft, 1)[-1]

    double(button(page, "Save"))

    expect(card(d).get_by_text("Added meanwhile")).to_be_visible()
    follow(button(page, "Save"))
    assert Item.objects.count() == 4
    page.get_by_label("Delete item 2 for good").check()
    button(card(b), "Put back").click()
    expect(page.get_by_label("Delete item 2 for good")).to_have_count(0)
    button(card(b), "Leave out").click()
    follow(button(page, "Save"))
    axe.check(page)
    page.get_by_label("Delete item 2 for good, with its seal.").check()
    double(button(page, "Save"))
    assert list(items_of(empty_draft)) == [a, c, d]


def test_a_test_is_built_run_and_discarded_by_someone_who_clicks_twice(site, page, operator):
    sign_in(page, site, operator)
    before = LogEntry.objects.count()

    def create(title):
        page.goto(site + reverse("new-test"))
        page.get_by_label("Title").fill(title)
        double(button(page, "Create the draft"))
        scan(Exam.objects.get(title=title), 2)
        page.reload()

    create("Kept")
    follow(link(page, "Edit"))
    page.get_by_label("Time limit, in minutes").fill("9")
    follow(link(page, "Español"))
    double(button(page, "Guardar"))
    follow(link(page, "English"))
    follow(link(page, "Open the test"))
    axe.check(page)
    double(button(page, "Open and freeze"))
    page.go_back()
    expect(page.get_by_text("The test is open and frozen.")).to_be_visible()
    with page.expect_download():
        button(page, "Download the booklet").dblclick()
    follow(link(page, "Extend the budget"))
    page.get_by_label("Budget of showings").fill("120")
    page.get_by_label("Reason").fill("A new model.")
    axe.check(page)
    double(button(page, "Extend the budget"))
    follow(link(page, "Retire the test"))
    double(button(page, "Retire the test"))

    create("Dropped")
    follow(link(page, "Discard"))
    axe.check(page)
    page.get_by_label("Delete items 1 and 2 for good, with their seals.").check()
    double(button(page, "Delete the draft"))
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("The draft has been discarded.")

    assert list(Exam.objects.values_list("time_limit", "budget", "state")) == [
        (540, 120, "retired")
    ]
    assert [entry.action for entry in LogEntry.objects.order_by("id")[before:]] == [
        *("created_test", "sealed_items", "edited_test", "opened_test", "exported_booklet"),
        *("extended_budget", "retired_test", "created_test", "sealed_items", "deleted_draft"),
    ]


def test_an_older_tab_shows_a_newer_edit_or_newer_keys_before_replacing_them(
    site, page, operator, empty_draft
):
    sign_in(page, site, operator)
    newer = page.context.new_page()
    for tab, title in ((page, "Older"), (newer, "Newer")):
        tab.goto(site + reverse("edit-draft", args=[empty_draft.pk]))
        tab.get_by_label("Title").fill(title)
    follow(button(newer, "Save"))

    double(button(page, "Save"))

    expect(page.locator("#saved")).to_contain_text("Newer")
    assert (Exam.objects.get().title, page.get_by_label("Title").input_value()) == (
        "Newer",
        "Older",
    )
    axe.check(page)
    follow(button(page, "Save"))
    assert Exam.objects.get().title == "Older"

    for tab in (page, newer):
        tab.goto(site + reverse("keys"))
        tab.fill("[name=keys]", keys := new_keys()["keys"])
        tab.fill("[name=password]", PASSWORD)
    for tab in (newer, page):
        double(tab.locator("main button.primary"))
    expect(page.get_by_role("alert")).to_contain_text("Other keys were saved")
    axe.check(page)
    assert current_keys().sheets in keys


def test_a_draft_with_disputed_items_names_them_and_offers_no_opening(
    site, page, operator, empty_draft
):
    author, reviewer = make_user("author"), make_user("reviewer")
    items = [write_item(author) for _ in range(3)]
    choose_items(empty_draft, [item.pk for item in items], actor=operator)
    for item in items[::2]:
        Review.objects.create(item=item, version=1, reviewer=reviewer, agreed=False)
    sign_in(page, site, operator)

    for route in ("test", "open"):
        page.goto(site + reverse(route, args=[empty_draft.pk]))
        axe.check(page)
        shown = page.inner_text("main")
        assert "Disputed in review: items 1 and 3." in shown
        assert ("Open the test" in shown, "Open and freeze" in shown) == (False, False)


def test_the_overview_does_not_count_voided_items(site, page, operator, exam):
    VoidedItem.objects.create(exam=exam, number=3, reason="Two fit.", at=timezone.now())
    sign_in(page, site, operator)

    page.goto(site + reverse("operator"))

    axe.check(page)
    assert "19 items (not counting 1 voided item)" in page.inner_text("main")


def test_items_are_shown_by_their_words_and_formulas(site, page, operator, empty_draft):
    text = "Some **words** first. " * 6 + r"Find $\frac{\sqrt{a+b}}{\sqrt{a-b}} + \frac{1}{2}$. "
    options = [formats.Option(text=word) for word in ("oak", "elm")]
    written = [
        formats.Item(id=new_id(), origin="written", text=before + text, options=options)
        for before in ("", "More **words**. " * 10)
    ]
    items = [seal_item(item, 0, operator) for item in written]
    choose_items(empty_draft, [item.pk for item in items], actor=operator)
    sign_in(page, site, operator)

    addresses = [reverse(route, args=[empty_draft.pk]) for route in ("test", "choose-items")]
    for address in (*addresses, reverse("log")):
        page.goto(site + address)
        axe.check(page)
        shown = page.inner_text("main")
        assert ("Some words" in shown, "\\" in shown, "**" in shown) == (True, False, False)
