"""The item form changes and overwrites nothing unasked."""

import re

import pytest
from django.urls import reverse

from lacre.formats.records import new_id
from lacre.items import item as formats
from lacre.site.authoring.item_import import import_items
from lacre.site.authoring.storing import keep_item
from lacre.site.models import Item
from lacre.terms import Pool
from tests.site.authoring.test_authoring import right_place, send
from tests.site.cast import client_of, make_user, sealed

COUNTS = ["None", "One", "Two", "All three"]
LABELLED = ["A) red", "B) green", "C) blue", "D) grey"]


@pytest.fixture
def author(operator):
    return make_user("author")


@pytest.fixture
def writer(author):
    return client_of(author)


def stored(author, texts):
    options = [formats.Option(text=text) for text in texts]
    item = formats.Item(id=new_id(), origin="written", text="Which tree?", options=options)
    return keep_item(sealed([item], [0], author, "benchmark"))


def asked(writer, **fields):
    """The field of each question in the preview, by the doubt's name."""
    html = send(writer, "standard-preview", **fields).json()["html"]
    return {name: field for field, name in re.findall(r'name="(reply-(\w+)-\w+)"', html)}


@pytest.mark.parametrize("options", [COUNTS, ["A. Einstein", "B. Russell", "C. Darwin", "D. Hume"]])
def test_a_straight_post_keeps_words_and_places(writer, options):
    send(writer, option=options, answer=3)

    row = Item.objects.get()
    assert (row.options, right_place(row)) == (options, 3)


def test_a_straight_post_removes_what_can_only_be_labels(writer):
    twice = send(writer, option=["A) red", "B) red"])
    send(writer, option=LABELLED, answer=3)

    row = Item.objects.get()
    assert "are the same" in twice.json()["error"]
    assert sorted(row.options) == ["blue", "green", "grey", "red"]
    assert row.options[right_place(row)] == "grey"


def test_a_reply_holds_only_for_the_words_that_were_asked_about(writer):
    reply = {asked(writer, option=COUNTS)["references"]: "shuffle"}

    def is_told(options):
        html = send(writer, "standard-preview", option=options, **reply).json()["html"]
        return "stay where you wrote them: A, B, C, D" in html

    assert (is_told(COUNTS), is_told([*COUNTS[:3], "A and C"])) == (False, True)


@pytest.mark.parametrize("options", [LABELLED, LABELLED[::-1], [f"tree {n}" for n in range(10)]])
def test_an_edit_strips_and_moves_nothing_unasked(writer, author, options):
    row = stored(author, options)

    send(writer, "edit-item", row.pk, text="Which one?", option=options, answer=1)

    row.refresh_from_db()
    assert (row.version, row.options, right_place(row)) == (2, options, 1)


def test_an_edit_is_shuffled_when_asked_or_when_its_order_is_the_authors(writer, author):
    old, new = ([f"{word} {n}" for n in range(10)] for word in ("tree", "shrub"))
    row = stored(author, old)
    reply = {asked(writer, option=old, editing=row.pk)["order"]: "shuffle"}

    for options, fields in ((old, reply), ([*new[:9], old[9]], {})):
        send(writer, "edit-item", row.pk, option=options, answer=4, **fields)

        row.refresh_from_db()
        assert row.options != options  # a fair shuffle fails this once in 3.6 million runs
        assert ({*row.options}, row.options[right_place(row)]) == ({*options}, options[4])


def test_an_edit_can_put_back_an_order_that_mattered(writer, author):
    options = [f"tree {n}" for n in range(10)]
    row = stored(author, options[::-1])
    reply = {asked(writer, option=options, editing=row.pk)["order"]: "keep"}

    send(writer, "edit-item", row.pk, option=options, answer=4, **reply)

    row.refresh_from_db()
    assert (row.options, right_place(row)) == (options, 4)


def test_an_older_tab_does_not_overwrite_a_newer_version(writer, author):
    row = stored(author, ["oak", "elm"])
    send(writer, "edit-item", row.pk, text="Newer?", version=1)

    refused = send(writer, "edit-item", row.pk, text="Older?", version=1).json()
    garbled = send(writer, "edit-item", row.pk, text="Older?", version="x")

    row.refresh_from_db()
    assert (row.text, row.version, refused["version"]) == ("Newer?", 2, 2)
    assert garbled.status_code == 400


def test_a_duplicate_links_to_its_twin_only_for_the_twins_author(writer, author):
    row = stored(author, ["oak", "elm", "yew", "ash"])

    own, other = send(writer).json(), send(client_of(make_user("author", "other"))).json()

    assert (own["link"], own["wording"]) == (reverse("item", args=[row.pk]), "See “Which tree?”")
    assert other == {"error": "The site already holds this item."}


def test_an_item_that_was_stored_respelled_is_noticed_and_can_be_mended(writer, author):
    row = stored(author, ["Two", "None", "Options A, B and D", "One"])

    again = send(writer, option=COUNTS).json()
    send(writer, "edit-item", row.pk, option=COUNTS, answer=3)

    assert again["link"] == reverse("item", args=[row.pk])
    assert Item.objects.get().options == COUNTS


def test_an_old_file_imported_again_skips_what_was_stored_respelled(author):
    row = stored(author, ["Two", "None", "Options A, B and D", "One"])
    file = b"question,A,B,C,D,answer\nWhich tree?,None,One,Two,All three,D\nNew?,a1,b1,c1,d1,A\n"

    import_items([("items.csv", file)], pool=Pool.BENCHMARK, warranted=True, actor=author)

    assert [it.text for it in Item.objects.exclude(pk=row.pk)] == ["New?"]
