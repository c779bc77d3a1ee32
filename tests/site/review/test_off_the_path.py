"""The forms of review and of deleting an item, under a double click, Back and a second tab."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.answers.forms import Form
from lacre.formats.reviews import VerdictsFile
from lacre.site.log import Action
from lacre.site.models import Item, LogEntry, Review
from lacre.site.review import reviewing
from lacre.site.stored_items import as_record
from tests import axe
from tests.browsing import Line, follow, typed_after
from tests.site.cast import client_of, make_user, seal_item, sign_in, write_item, write_problem


@pytest.fixture
def author(operator):
    return make_user("author")


@pytest.fixture
def reviewer(operator):
    return make_user("reviewer")


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


@pytest.mark.browser
def test_a_review_on_its_way_takes_no_more_typing(site, page, author, reviewer):
    write_problem(author, Form(kind="number"), "12", "practice")
    address = site + reverse("review", args=[reviewing.take_next(actor=reviewer).pk])
    line = Line(page, address)
    sign_in(page, site, reviewer)
    page.goto(address)
    page.fill("#written", "12")

    with page.expect_navigation(), line.held(), page.expect_request(address):
        assert typed_after(page.locator("#send"), "#written") == "12"

    assert Review.objects.get().agreed


@pytest.mark.browser
def test_a_refused_review_keeps_its_answer(site, page, author, reviewer):
    write_problem(author, Form(kind="number"), "12", "practice")
    address = site + reverse("review", args=[reviewing.take_next(actor=reviewer).pk])
    line, alert = Line(page, address), page.get_by_role("alert")
    sign_in(page, site, reviewer)
    page.goto(address)

    page.fill("#written", "918273 +")
    page.check("[value=too_easy]")
    with page.expect_response(address) as refused:
        page.click("#send")
    expect(alert).to_be_visible()
    assert page.input_value("#written") == "918273 +"
    assert "918273" not in refused.value.text()
    axe.check(page)

    page.fill("#written", "12")
    page.check("[value=none]")
    page.click("#send")
    expect(alert).to_contain_text("Write an answer, or else")
    page.uncheck("[value=none]")
    with line.cut():
        page.click("#send")
        expect(alert).to_contain_text("did not answer")
    page.context.clear_cookies(name="lacre_session")
    page.click("#send")
    expect(alert).to_contain_text("signed out")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.click(".masthead a[hreflang]", no_wait_after=True)
    assert asked.value.type == "beforeunload"

    sign_in(page, site, reviewer)
    page.dblclick("#send")
    expect(page.get_by_role("status")).to_have_text(["Thank you. Your review is in."])
    assert (Review.objects.get().agreed, Review.objects.get().flags) == (True, ["too_easy"])


@pytest.mark.browser
def test_an_old_tab_neither_takes_another_item_nor_changes_a_review(site, page, author, reviewer):
    for _ in range(2):
        write_item(author, "practice", answer=0)
    sign_in(page, site, reviewer)
    page.goto(site + reverse("review-queue"))
    old_queue = second_tab(page)
    with page.expect_navigation():
        page.dblclick("#take")
    old_item = second_tab(page)
    page.check("[name=answer][value='0']")
    follow(page.locator("#send"))

    old_item.check("[name=answer][value='1']")
    follow(old_item.locator("#send"))
    follow(old_queue.locator("#take"))
    page.go_back()

    assert [review.agreed for review in Review.objects.all()] == [True]
    expect(old_item.get_by_role("status")).to_contain_text("What you sent first stands")
    expect(old_queue.get_by_role("status")).to_contain_text("no item was taken")
    expect(page.locator("#done")).to_have_text("1")
    follow(old_queue.locator("#take"))
    assert Review.objects.count() == 2


@pytest.mark.browser
def test_verdicts_are_imported_once(site, page, operator, author, reviewer, tmp_path):
    item = write_item(author)
    taken = reviewing.take_next(actor=reviewer)
    reviewing.finish_review(taken.pk, answer=1, flags=[], actor=reviewer)
    verdicts = {taken.pk: {"content_hash": item.content_hash, "agreed": False}}
    (file := tmp_path / "v.json").write_bytes(VerdictsFile(verdicts=verdicts).dump())
    sign_in(page, site, operator)
    page.goto(site + reverse("reviews"))
    other, late = second_tab(page), second_tab(page)
    for tab in (page, other):
        tab.set_input_files("#id_file", file)

    with page.expect_navigation():
        page.dblclick("#import")
    expect(page.get_by_role("status")).to_have_text("1 verdict is imported.")
    page.reload()
    follow(other.locator("#import"))
    follow(late.locator("#download"))

    expect(other.get_by_role("status")).to_have_text("This file holds no new verdict.")
    expect(late.get_by_role("status")).to_have_text("No review is waiting for the desk.")
    assert LogEntry.objects.filter(action=Action.IMPORTED_VERDICTS).count() == 1


def test_a_review_that_loses_a_race_with_itself_is_no_error(author, reviewer, monkeypatch):
    write_item(author)
    taken, enclose = reviewing.take_next(actor=reviewer), reviewing.review_envelope

    def overtaken(*given):
        Review.objects.update(answered_at=taken.shown_at)
        return enclose(*given)

    monkeypatch.setattr(reviewing, "review_envelope", overtaken)
    response = client_of(reviewer).post(reverse("review", args=[taken.pk]), {"answer": 1})

    assert (response.status_code, response.url) == (302, reverse("review-queue"))


@pytest.mark.browser
def test_only_the_version_that_was_shown_is_deleted_and_only_once(site, page, author):
    item = write_item(author)
    address = reverse("delete-item", args=[item.pk])
    sign_in(page, site, author)
    page.goto(site + address)
    axe.check(page)
    seal_item(as_record(item).model_copy(update={"text": "Better?"}), 0, author, replacing=item)

    follow(page.locator("#delete"))
    assert Item.objects.get().text == "Better?"
    expect(page.get_by_role("status")).to_contain_text("was not deleted")
    follow(page.locator("#delete"))
    other = second_tab(page)
    follow(page.locator("#delete"))
    follow(other.locator("#delete"))
    page.go_back()

    assert not Item.objects.exists()
    for tab in (page, other):
        expect(tab.get_by_role("status")).to_have_text("You have already deleted that item.")
    assert client_of(make_user("author", "other")).get(address).status_code == 404
