"""Writing items on the site: promises 1 and 2 for authors."""

import base64
import logging
from random import Random

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse
from PIL import Image

from lacre.answers.kinds import Choice
from lacre.items import shuffle
from lacre.secrecy.seals import OpenedSeal, Seal
from lacre.site.intake import readers
from lacre.site.models import Item, LogEntry, Plate, Review
from tests.isolated import crash
from tests.scans import as_file, solid
from tests.site.cast import SEALS_KEY, client_of, make_open_test, make_user, text_of, write_item

TREES = ["oak", "elm", "yew", "ash"]


@pytest.fixture
def author(operator):
    return make_user("author")


@pytest.fixture
def writer(author):
    return client_of(author)


def upload(colour="red", name="planted-is-right.png"):
    return SimpleUploadedFile(name, as_file(solid(colour, (40, 40))))


def send(client, route="new-item", *parts, answer=0, **changes):
    fields = {"text": "Which tree?", "option": TREES, "pool": "benchmark", "warranted": "on"}
    fields |= {"first": answer, "second": answer}
    return client.post(reverse(route, args=parts), fields | changes)


def right_place(row):
    sealed = Seal(digest=row.seal_digest, secret=bytes(row.seal_secret))
    opened = OpenedSeal(sealed, row.content_hash, SEALS_KEY)
    (place,) = [n for n in range(len(row.options)) if opened.matches(Choice(index=n))]
    return place


def everything_stored():
    return {model.__name__: list(model.objects.values()) for model in apps.get_models()}


def test_the_option_written_first_ends_up_everywhere_and_stays_right(writer):
    places = set()
    for number in range(100):
        send(writer, text=f"Tree {number}?")
        row = Item.objects.get(text=f"Tree {number}?")
        assert row.options[right_place(row)] == "oak"
        places.add(right_place(row))
        if len(places) == len(TREES):
            break
    assert places == {0, 1, 2, 3}


def test_random_bytes_aside_the_site_stores_the_same_whichever_option_is_right(
    writer, monkeypatch, in_process
):
    monkeypatch.setattr(shuffle, "SystemRandom", lambda: Random(1))
    random_or_clock = {"id", "item_id", "seal_digest", "seal_secret", "warranted_at", "at"}

    def stored_after(answer):
        start = transaction.savepoint()
        send(writer, answer=answer, plate=upload(), **{"option-2": upload("blue")})
        name = Item.objects.get().pk[:8]
        rows = [
            sorted((key, repr(row[key]).replace(name, "")) for key in row.keys() - random_or_clock)
            for table in everything_stored().values()
            for row in table
        ]
        transaction.savepoint_rollback(start)
        return rows

    assert stored_after(0) == stored_after(2)
    assert "planted" not in repr(stored_after(1))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"second": 3}, "The two answers differ. Nothing was sealed."),
        ({"first": 987654}, "Choose the right option, twice."),
        ({"warranted": ""}, "Confirm that the items are original before sealing them."),
        ({"pool": "both"}, "Choose whether the item is for a benchmark or for practice."),
        ({"text": " "}, "Write the question, or add an image of it."),
        ({"text": "x" * 20_001}, "The question may have 20000 characters"),
        ({"text": "See <image 1>."}, "The text names image 1"),
        ({"option": ["oak"]}, "An item has from 2 to 10 options."),
        ({"option": list("abcdefghijk")}, "An item has from 2 to 10 options."),
        ({"option": ["oak", "", "elm"]}, "Option B is empty."),
        ({"option": ["red oak", "elm", " red  oak"]}, "Options A and C are the same."),
        ({"drawn": "on"}, "Add the image in which the options are drawn."),
        ({"plate": SimpleUploadedFile("a.png", b"no")}, "a.png is damaged"),
        ({"option": ["", ""], "option-0": upload(), "option-1": upload()}, "Options A and B are"),
        ({"option": ["<image 1>", "<image 2>"], "plate": [upload(), upload()]}, "Options A and B"),
    ],
)
def test_a_refusal_is_clear_and_writes_nothing(writer, fault, message):
    before = everything_stored()

    response = send(writer, **fault)

    assert (response.status_code, list(response.json())) == (400, ["error"])
    assert response.json()["error"].startswith(message)
    assert everything_stored() == before


def test_an_item_sent_twice_is_kept_once(writer):
    assert [send(writer, plate=upload()).status_code for _ in range(3)] == [200, 400, 400]


def test_a_crash_shows_and_logs_no_answer(writer, monkeypatch, caplog):
    monkeypatch.setattr(readers, "typed", crash)
    monkeypatch.setattr(logging.getLogger("django"), "propagate", True)
    writer.raise_request_exception = False

    response = send(writer, option=["planted", "elm"])

    assert response.status_code == 500 and "in crash" in caplog.text
    assert not any(
        it in caplog.text + text_of(response) for it in ("planted", "index=0", "index=1")
    )
    assert not Item.objects.exists()


@pytest.mark.parametrize("route", ["standard-preview", "vision-preview"])
def test_a_preview_stores_nothing_and_ignores_the_answer(writer, route, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 2)
    before = everything_stored()

    one, other = (send(writer, route, answer=n, plate=upload()).json()["html"] for n in (0, 3))

    assert one == other and "<img" in one
    assert everything_stored() == before


def test_the_previews_say_what_will_go_wrong(writer):
    live = send(writer, "standard-preview", text=r"$\nosuch x$ 漢 <image 2>", drawn="on").json()
    long = send(writer, "vision-preview", text="Many words here. " * 1100).json()

    for warning in (r"\nosuch", "these: 漢", "no image 2", "cannot be shuffled: A, B, C, D"):
        assert warning in live["html"]
    assert "does not fit legibly" in long["html"]


def test_a_chosen_photo_is_encoded_only_once(writer):
    photo = SimpleUploadedFile("planted.jpg", as_file(Image.effect_noise((800, 800), 60), "JPEG"))
    held = writer.post(reverse("item-image"), {"image": photo}).json()
    clean = base64.b64decode(held["url"].removeprefix("data:image/jpeg;base64,"))

    send(
        writer,
        plate=[SimpleUploadedFile(held["stamp"], clean + more) for more in (b"", b"planted")],
    )

    stamped, altered = (bytes(plate.data) for plate in Plate.objects.all())
    assert stamped == clean and b"planted" not in altered


def test_text_stays_text(writer):
    sly = '</textarea></script><b id="sly">'
    preview = send(writer, "standard-preview", text=sly, option=[sly, "elm"]).json()["html"]
    send(writer, text=sly, option=[sly, "elm"])
    parts = [Item.objects.get().pk]
    addresses = [reverse(name, args=parts) for name in ("item", "edit-item", "delete-item")]

    for html in (preview, *(writer.get(it).text for it in (*addresses, reverse("my-items")))):
        assert "&lt;b id=" in html and "<b id" not in html


def test_an_item_exists_only_for_its_author_and_operators(author, signed_in):
    row = write_item(author)
    rival = client_of(make_user("author", "rival"))
    seen = [reverse("item", args=[row.pk]), reverse("item-plate", args=[row.pk, 103])]
    changed = [reverse(name, args=[row.pk]) for name in ("edit-item", "delete-item")]

    for other in (rival, client_of(make_user("reviewer"))):
        assert [other.get(it).status_code for it in seen + changed] == [404] * 4
    assert [signed_in.get(it).status_code for it in seen + changed] == [200, 200, 404, 404]
    assert row.pk in client_of(author).get(reverse("my-items")).text
    assert row.pk not in rival.get(reverse("my-items")).text


def test_editing_makes_a_version_in_the_same_pool_until_a_test_opens(writer, author, operator):
    row = write_item(author)

    send(writer, "edit-item", row.pk, answer=2, pool="practice")

    row.refresh_from_db()
    assert (row.version, row.pool, row.options[right_place(row)]) == (2, "benchmark", "yew")
    make_open_test(operator, [row])
    assert "cannot change" in send(writer, "edit-item", row.pk, text="New?").json()["error"]
    assert "A benchmark test" in text_of(writer.get(reverse("my-items")))


def test_a_composed_item_is_edited_in_the_composer(writer, author):
    row = write_item(author)
    Item.objects.update(spec="{}")

    assert send(writer, "edit-item", row.pk).url == reverse("recompose", args=[row.pk])


def test_a_disputed_item_comes_back_without_its_reviewer(writer, author):
    row = write_item(author)
    reviewer = make_user("reviewer", "planted")
    Review.objects.create(item=row, version=1, reviewer=reviewer, agreed=False, flags=["ambiguous"])

    def pages():
        return [writer.get(it).text for it in (reverse("my-items"), reverse("item", args=[row.pk]))]

    assert all('id="returned"' in html and "planted" not in html for html in pages())
    assert 'id="flags"' in pages()[1]
    send(writer, "edit-item", row.pk)
    assert not any('id="returned"' in html or 'id="flags"' in html for html in pages())


def test_only_an_item_that_nobody_has_met_can_be_deleted(writer, author, operator):
    free, placed, shown = (write_item(author) for _ in range(3))
    make_open_test(operator, [placed])
    Review.objects.create(item=shown, version=1, reviewer=make_user("reviewer"))

    for row in (free, placed, shown):
        writer.post(reverse("delete-item", args=[row.pk]))

    assert set(Item.objects.all()) == {placed, shown}
    assert LogEntry.objects.filter(action="deleted_item").count() == 1
