import base64
import io
import json
import re
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from lacre.drawing.uploads import data_url
from lacre.site.authoring.importing import preview as previewing
from lacre.site.models import Item, LogEntry
from tests.site.authoring.importing.files import (
    HEAD,
    as_csv,
    drawn,
    held,
    key,
    plate,
    png,
    preview,
    upload,
)
from tests.site.cast import client_of, make_user, text_of

PLAIN = ["Which tree?", "oak", "elm", "ash", "B"]
NAMES = ["Who?", "A. Einstein", "B. Russell", "C. Darwin", "B"]
TWO_WAYS = ["How many?", "2", "1", "3", "2"]


@pytest.fixture
def author(operator):
    return client_of(make_user("author"))


def cards(previewed):
    return list(map(json.loads, previewed["cards"]))


def reply_to(card, choice):
    return json.dumps({card["row"]: {card["questions"][0]["name"]: choice}})


def test_a_preview_shows_each_item_its_answer_and_every_note_and_writes_nothing(author):
    upload(author, as_csv(HEAD, PLAIN))
    data = as_csv(
        [*HEAD, "image 1", "image 2", "kind", "source"],
        [*PLAIN, "", "", "", "mine"],
        ["Is $x^2$ <b>in</b> <image 2>?", "no", "a.png", "yes", "C", "a.png", "b.png", "", ""],
        ["Half of three?", "", "", "", "3 ÷ 2", "", "", "number", ""],
    )

    with CaptureQueriesContext(connection) as queries:
        seen = preview(author, data, images={"a.png": png("a"), "b.png": png("b")})
        html = drawn(author, seen)

    assert {query["sql"].split()[0] for query in queries} - {"SAVEPOINT", "RELEASE"} == {"SELECT"}
    assert (seen["canBeSealed"], seen["held"]) == (True, ["Row 2"])
    for note in ("2 new items", "are shuffled", "1 image will be", "discarded: source."):
        assert note in seen["summary"]
    assert reverse("item", args=[Item.objects.get().pk]) in seen["summary"]
    assert re.findall(r'<li class="right">.*?<p>(.*?)</p>', html, re.DOTALL) == ["elm", "yes"]
    assert re.search("Understood as.*<code>3/2</code>", html)
    assert 'aria-label="x^2"' in html
    assert "<b>" not in html
    shown = [seen["plates"][name] for name in re.findall(r'src="data:,(\d+)"', html)]
    assert shown == [data_url(plate("b")), data_url(plate("a"))]


def test_a_written_answer_is_shown_as_it_is_sealed_or_is_a_fault(author):
    head = ["question", "kind", "answer"]
    prices = preview(author, as_csv(head, ["Half?", "number", "50¢"], ["All?", "number", "₹500"]))
    power = preview(author, as_csv(head, ["How large?", "text", "10²"]))

    assert re.findall("<code>(.*?)</code>", drawn(author, prices)) == ["50", "500"]
    assert (prices["canBeSealed"], power["canBeSealed"]) == (True, False)
    assert "a raised figure" in power["summary"]


def test_a_table_in_a_question_does_not_make_the_file_markdown(author):
    question = 'Read "this".\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nChoose.'

    seen = preview(author, as_csv(HEAD, PLAIN, [question, "x", "y", "z", "A"]))

    assert [card["item"]["text"] for card in cards(seen)] == [PLAIN[0], question]


def test_faults_are_named_and_doubts_come_first(author):
    seen = preview(author, as_csv(HEAD, PLAIN, NAMES, ["Bad", *"xyz", "ZEBRA"], TWO_WAYS))

    assert [card["place"] for card in cards(seen)] == ["Row 5", "Row 3", "Row 2"]
    assert "<strong>Row 4.</strong> The answer matches no option" in seen["summary"]
    assert "1 row needs your reply" in seen["summary"]
    assert not seen["canBeSealed"]
    assert "ZEBRA" not in json.dumps(seen)


def test_a_reply_follows_its_row_but_not_into_a_changed_one(author):
    replies = reply_to(cards(preview(author, as_csv(HEAD, TWO_WAYS)))[0], "number")
    changed = as_csv(HEAD, [*TWO_WAYS[:-1], "1"])
    moved = as_csv(HEAD, PLAIN, TWO_WAYS)

    assert not preview(author, changed, replies=replies)["canBeSealed"]
    assert cards(preview(author, moved, replies=replies))[0]["right"] == 1
    upload(author, moved, replies=replies)

    assert key() == {"Which tree?": "elm", "How many?": "1"}


def test_a_reply_about_a_reference_is_offered_only_for_the_same_words(author):
    lasts = ["All of the above", "All of the above", "None of the above"]
    rows = ([f"Q{n}", "oak", "elm", last, "A"] for n, last in enumerate(lasts))

    one, same, other = (it["questions"][0] for it in cards(preview(author, as_csv(HEAD, *rows))))

    assert one["choices"] == other["choices"]
    assert one["group"] == same["group"] != other["group"]


def test_initials_are_kept_unasked_and_the_result_says_so(author):
    response = upload(author, as_csv(HEAD, NAMES, PLAIN))

    assert held()["Who?"][0].options[1].text == key()["Who?"] == "B. Russell"
    assert re.search(r"the default was taken.*<strong>Row 2\.", text_of(response), re.DOTALL)


def test_labels_go_when_the_author_says_so(author):
    data = as_csv(HEAD, NAMES)
    replies = reply_to(cards(preview(author, data))[0], "remove")

    assert "<p>Russell</p>" in drawn(author, preview(author, data, replies=replies))
    response = upload(author, data, replies=replies)

    assert key() == {"Who?": "Russell"}
    assert "the default was taken" not in text_of(response)


def test_labelled_options_are_still_found_by_their_text_and_their_images_by_name(author):
    rows = (
        ["Text", "a) oak", "b) elm", "c) ash", "elm"],
        ["Pictures", "a) 1.png", "b) 2.png", "", "B"],
    )

    upload(author, as_csv(HEAD, *rows), images={"1.png": png("1"), "2.png": png("2")})

    item, index = held()["Pictures"]
    assert (key()["Text"], item.options[index].plate) == ("elm", plate("2"))


def test_a_request_that_arrives_twice_seals_once_and_tells_the_same(author):
    attempt = author.get(reverse("import-items")).text.partition('name="attempt" value="')[2][:32]
    rekeyed = as_csv(HEAD, [*PLAIN[:-1], "C"])

    twice = [text_of(upload(author, as_csv(HEAD, PLAIN), attempt=attempt)) for _ in range(2)]
    other = text_of(upload(author, rekeyed, attempt=attempt))

    assert ["1 item imported and sealed" in page for page in twice] == [True, True]
    assert "1 item was already yours" in other
    assert (key(), LogEntry.objects.filter(action="imported_items").count()) == (
        {"Which tree?": "elm"},
        1,
    )


def test_a_request_that_arrives_again_after_an_edit_leaves_the_edit_alone(author):
    upload(author, as_csv(HEAD, PLAIN), attempt="a" * 32)
    Item.objects.update(text="Edited", identity="0" * 64)

    assert upload(author, as_csv(HEAD, PLAIN), attempt="a" * 32).status_code == 200
    assert Item.objects.get().text == "Edited"


@pytest.mark.parametrize(("choice", "right"), [("typed", "elm"), ("letter", "oak")])
def test_a_key_that_may_name_a_typed_label_out_of_its_place_is_asked_about(author, choice, right):
    data = as_csv(HEAD, ["Which?", "B) oak", "A) elm", "C) ash", "A"])

    assert "or the label typed in another option" in text_of(upload(author, data))
    (card,) = cards(preview(author, data))
    upload(author, data, replies=json.dumps({card["row"]: {"notation": choice}}))

    assert key()["Which?"].endswith(right)


def test_options_that_differ_only_in_their_labels_are_shown_with_their_fault(author):
    seen = preview(author, as_csv(HEAD, ["Which?", "A) oak", "B) oak", "C) ash", "C"]))

    assert "Two options are the same" in seen["summary"]
    assert "Keep them" in drawn(author, seen)


def test_a_faulty_row_that_can_be_drawn_is_shown_with_its_fault(author):
    html = drawn(author, preview(author, as_csv(HEAD, ["Which?", "3.00", "1.50", "3.00", "B"])))

    assert ("Two options are the same" in html, html.count("<p>3.00</p>")) == (True, 2)


def test_posted_straight_a_cell_takes_its_default_or_stops_its_row(author):
    head = [*HEAD, "kind"]
    dated = ["When?", "15/03/2024", "Monday", "Friday", "A", ""]
    thousands = ["Half of 0,5 km, six times, in m?", "", "", "", "1.500", "number"]

    refused = text_of(upload(author, as_csv(head, dated, thousands, delimiter=";")))
    assert re.search(r"Row 3\.</strong> The cell under “answer” can be read in more", refused)
    assert ("1.500" in refused, Item.objects.exists()) == (False, False)

    assert "was taken as it is shown" in text_of(upload(author, as_csv(head, dated)))
    assert key() == {"When?": "15/03/2024"}


def test_a_refused_duplicate_leads_to_the_authors_own_twin_and_to_nobody_elses(author):
    data = as_csv(HEAD, PLAIN)
    upload(author, data)
    address, other = reverse("item", args=[Item.objects.get().pk]), make_user("author", "ben")

    own = upload(author, data, pool="practice").text
    foreign = upload(client_of(other), data).text + preview(client_of(other), data)["summary"]

    assert (address in own, "other pool (benchmark)" in own) == (True, True)
    assert (address in foreign, foreign.count("from another author")) == (False, 2)


def test_many_heavy_images_are_previewed_smaller_and_sealed_whole(author, monkeypatch, in_process):
    monkeypatch.setattr(previewing, "PLATE_BUDGET", 20_000)
    noise = io.BytesIO()
    Image.frombytes("L", (800, 400), Random(1).randbytes(320_000)).save(noise, "PNG")
    data, images = as_csv([*HEAD, "image"], [*PLAIN, "n.png"]), {"n.png": noise.getvalue()}

    seen = preview(author, data, images=images)
    upload(author, data, images=images)

    shown = base64.b64decode(seen["plates"]["0"].partition(",")[2])
    sealed = held()["Which tree?"][0].plates[0].data
    assert [Image.open(io.BytesIO(it)).width for it in (shown, sealed)] == [400, 800]
    assert "smaller copies" in seen["summary"]


@pytest.mark.parametrize(
    ("data", "fields", "words"),
    [(b"", {}, "holds no table"), (as_csv(HEAD, PLAIN), {"replies": "[1]"}, "not understood")],
)
def test_a_preview_that_cannot_be_made_says_why(author, data, fields, words):
    assert words in preview(author, data, **fields)["error"]
