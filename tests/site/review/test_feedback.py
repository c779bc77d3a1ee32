"""What an author and the operator read about an item: its title, and how its review went."""

import re

import pytest
from django.urls import reverse

from lacre.formats.records import new_id
from lacre.items.item import Item, Option
from lacre.site.models import Review
from tests.site.cast import client_of, make_open_test, make_user, seal_item, text_of, write_item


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


def test_items_are_named_by_their_words_and_told_apart(author, signed_in):
    text = "Read **this** with care. " * 8 + r"Is $\frac{1}{2}$ more?"
    first, _ = (
        seal_item(
            Item(id=new_id(), origin="written", text=text, options=[Option(text=it) for it in own]),
            0,
            author,
        )
        for own in (["yes", "no"], ["always", "never"])
    )

    listed, own = pages(author, first)
    reviews = text_of(signed_in.get(reverse("reviews")))
    deleting = text_of(client_of(author).get(reverse("delete-item", args=[first.pk])))

    assert "<title>Read this" in own
    assert words(re.search("<h1.*</h1>", own)[0]).startswith("Read this with care.")
    for page in (listed, own, reviews, deleting):
        assert 'class="maths"' in page
        assert not re.search(r"\*\*|frac", words(page))
    assert all("yes · no" in page and "always · never" in page for page in (listed, reviews))


def test_an_author_is_told_of_a_flag_and_what_to_do(author):
    item = write_item(author)
    reviewed(item, flags=["unclear_plate"])

    listed, own = pages(author, item)

    assert 'id="flagged"' in listed and "Unclear plate" in listed
    assert "larger or sharper" in own
    assert "planted-reviewer" not in listed + own
    assert "Unclear" not in text_of(
        client_of(make_user("author", "other")).get(reverse("my-items"))
    )


def test_an_author_is_told_why_an_item_came_back(author):
    item = write_item(author)
    reviewed(item, agreed=False)

    listed, own = pages(author, item)

    assert "answer differed from yours" in listed
    assert "answered differently" in own and "press Edit" in own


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
