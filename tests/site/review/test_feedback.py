"""What an author and the operator read about an item: its title, and how its review went."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.formats.records import new_id
from lacre.items.item import Item, Option
from lacre.site.models import Review
from tests import axe
from tests.browsing import follow
from tests.site.cast import (
    client_of,
    make_draft,
    make_open_test,
    make_user,
    seal_item,
    sign_in,
    text_of,
    write_item,
)


@pytest.fixture
def author(operator):
    return make_user("author")


def reviewed(item, name="planted-reviewer", **outcome):
    reviewer = make_user("reviewer", name)
    return Review.objects.create(item=item, version=item.version, reviewer=reviewer, **outcome)


def pages(author, item):
    client = client_of(author)
    return [
        text_of(client.get(it)) for it in (reverse("my-items"), reverse("item", args=[item.pk]))
    ]


def words(html):
    return re.sub(r"<[^>]*>", "", html)


@pytest.mark.browser
def test_items_are_named_by_their_words_and_told_apart(site, page, author, operator):
    text = "Read **this** with care. " * 8 + r"Is $\frac{1}{2}$ more?"
    for own in (["yes", "no"], ["always", "never"]):
        options = [Option(text=it) for it in own]
        seal_item(Item(id=new_id(), origin="written", text=text, options=options), 0, author)

    def is_plain():
        expect(page.locator("main .maths").first).to_be_visible()
        assert not re.search(r"\*\*|frac", page.inner_text("main") + page.title())
        axe.check(page)

    sign_in(page, site, author)
    page.goto(site + reverse("my-items"))
    is_plain()
    expect(page.locator(".own-items a")).to_contain_text(["always · never", "yes · no"])
    follow(page.locator(".own-items a").first)
    is_plain()
    assert page.title().startswith("Read this") and page.inner_text("h1").startswith("Read this")
    follow(page.locator("#delete"))
    is_plain()
    sign_in(page, site, operator)
    page.goto(site + reverse("reviews"))
    is_plain()
    expect(page.locator(".review-items a")).to_contain_text(["always · never", "yes · no"])


def test_an_item_without_words_is_told_apart_by_its_place(operator, signed_in):
    draft = make_draft(operator, text="")

    listed = words(text_of(signed_in.get(reverse("reviews"))))

    assert "Winter matrices, item 17" in listed
    assert not any(placed.item_id[:8] in listed for placed in draft.placements.all())


@pytest.mark.browser
def test_an_author_is_told_of_a_flag_and_why_an_item_came_back(site, page, author):
    reviewed(write_item(author), flags=["unclear_plate"])
    reviewed(write_item(author), "planted-second", agreed=False)
    sign_in(page, site, author)
    page.goto(site + reverse("my-items"))

    expect(page.locator("#flagged")).to_contain_text("Unclear plate")
    expect(page.locator("#returned")).to_contain_text("answer differed from yours")
    axe.check(page)
    for section, advice in [("#flagged", "larger or sharper"), ("#returned", "press Edit")]:
        assert "planted" not in page.content()
        follow(page.locator(f"{section} a"))
        expect(page.locator("main header")).to_contain_text(advice)
        assert "planted" not in page.content()
        axe.check(page)
        page.go_back()
    sign_in(page, site, make_user("author", "other"))
    page.reload()
    expect(page.locator("main")).not_to_contain_text("Unclear")


def test_nobody_is_told_to_edit_an_item_in_an_open_test(author, operator):
    item = write_item(author)
    make_open_test(operator, [item])
    reviewed(item, agreed=False, flags=["ambiguous"])

    listed, own = pages(author, item)

    assert "Answered differently" in listed and 'id="returned"' not in listed
    assert "can void the item" in own and "press Edit" not in own and "Reword" not in own


def test_an_answer_that_agreed_reads_as_one_not_yet_compared(author):
    item = write_item(author)

    def seen():
        return [words(page) for page in pages(author, item)]

    unreviewed = seen()
    reviewed(item, envelope=b"sealed")
    waiting = seen()
    Review.objects.update(envelope=None, agreed=True)
    reviewed(item, "second", agreed=True)

    assert unreviewed != waiting == seen()
