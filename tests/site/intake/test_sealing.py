"""Uploading a scan and sealing its answers: promises 1 and 2."""

import json
import logging
import tempfile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse
from PIL import Image

from lacre.answers.kinds import Choice
from lacre.formats.booklet import Booklet
from lacre.formats.seals import SealsFile
from lacre.secrecy.opening import open_envelope
from lacre.secrecy.seals import OpenedSeal
from lacre.site.models import Item, Plate
from tests.isolated import crash
from tests.scans import as_file, as_pdf, colour_at, encrypted_pdf, opened, solid
from tests.site.cast import SEALS_KEY, SHEETS_KEY

RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
SCAN = as_pdf([solid(RED), solid(LIME), solid(BLUE)], title="planted-title")


def seal(client, exam, first=(4, 1), second=None, pages=(2, 0), scan=SCAN, **changes):
    plan = {
        "labels": "numbers",
        "items": [{"cut": {"page": page}, "options": 6} for page in pages],
        "first": [{"kind": "choice", "index": index} for index in first],
        "second": [{"kind": "choice", "index": index} for index in second or first],
        "warranted": True,
    }
    form = {"plan": json.dumps(plan | changes), "files": SimpleUploadedFile("planted.pdf", scan)}
    return client.post(reverse("scan-seal", args=[exam.pk]), form)


def everything_stored():
    return {model.__name__: list(model.objects.values()) for model in apps.get_models()}


def test_the_answers_can_be_compared_only_at_the_desk(signed_in, empty_draft):
    seal(signed_in, empty_draft)
    signed_in.post(reverse("open", args=[empty_draft.pk]), {"budget": 9})

    def fetch(route, kind):
        envelope = signed_in.post(reverse(route, args=[empty_draft.pk])).content
        return kind.load(open_envelope(SHEETS_KEY, envelope, route), route)

    booklet, seals = fetch("booklet", Booklet), fetch("seals", SealsFile).seals
    found = [
        index
        for item in booklet.items
        for index in range(6)
        if OpenedSeal(seals[item.id], item.content_hash(), SEALS_KEY).matches(Choice(index=index))
    ]
    assert found == [4, 1]
    assert [colour_at(opened(item.plates[0].data)) for item in booklet.items] == [BLUE, RED]
    assert not any(sealed.digest.encode() in booklet.dump() for sealed in seals.values())


def test_dropped_pages_and_the_source_file_are_not_stored(signed_in, empty_draft):
    assert "planted-title".encode("utf-16-be") in SCAN

    seal(signed_in, empty_draft)

    assert {colour_at(opened(plate.data)) for plate in Plate.objects.all()} == {RED, BLUE}
    stored = repr(everything_stored())
    assert not any(trace in stored for trace in ("planted", "%PDF", r"p\x00l\x00a\x00n"))


def test_a_large_upload_is_never_spooled_to_disk(signed_in, empty_draft, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    large = as_file(Image.effect_noise((2200, 2200), 90), "BMP")
    assert len(large) > 4 * 2**20

    assert seal(signed_in, empty_draft, first=[0], pages=[0], scan=large).status_code == 200


def test_random_bytes_aside_the_site_stores_the_same_whichever_option_is_right(
    signed_in, empty_draft
):
    random_or_clock = {"id", "item_id", "seal_digest", "seal_secret", "warranted_at", "at"}

    def stored_after(answers):
        start = transaction.savepoint()
        response = seal(signed_in, empty_draft, answers)
        assert Item.objects.count() == 2
        rows = [
            sorted((name, repr(row[name])) for name in row.keys() - random_or_clock)
            for table in everything_stored().values()
            for row in table
        ]
        transaction.savepoint_rollback(start)
        return sorted(rows), response.content

    assert stored_after([0, 0]) == stored_after([5, 3])


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"second": (4, 2)}, "The two passes differ at these items: 2. Nothing was sealed."),
        ({"first": (4,)}, "Give the correct option of every item, twice."),
        ({"first": (4, 6)}, "Item 2 does not have the option given for it."),
        ({"first": (4, 987654)}, "The page sent a plan that is not valid at “first.1.index”."),
        ({"warranted": False}, "Confirm that the items are original before sealing them."),
        ({"pages": (0, 0)}, "Items 1 and 2 are the same. Drop one of them."),
        ({"pages": (0, 3)}, "The scan has no page 4."),
        (
            {"scan": SCAN[:900]},
            "planted.pdf is a broken or unfinished PDF. Scan or export it again.",
        ),
    ],
)
def test_a_refusal_names_no_answer_and_writes_nothing(signed_in, empty_draft, fault, message):
    before = everything_stored()

    response = seal(signed_in, empty_draft, **fault)

    assert (response.status_code, response.json()) == (400, {"error": message})
    assert everything_stored() == before


def test_a_crash_while_sealing_shows_and_logs_no_answer(
    signed_in, empty_draft, monkeypatch, caplog
):
    monkeypatch.setattr("lacre.site.authoring.views.scans.scanned", crash)
    monkeypatch.setattr(logging.getLogger("django"), "propagate", True)
    signed_in.raise_request_exception = False

    response = seal(signed_in, empty_draft)

    assert response.status_code == 500
    assert "ValueError in isolated work" in caplog.text
    assert not any(it in caplog.text + response.content.decode() for it in ("index", "planted"))
    assert not Item.objects.exists()


def test_an_item_is_used_in_one_benchmark_at_most(signed_in, empty_draft, draft):
    seal(signed_in, empty_draft)

    assert "already in “Empty”" in seal(signed_in, draft).json()["error"]


def test_previews_come_a_page_at_a_time_and_nothing_is_stored(signed_in, empty_draft):
    address = reverse("scan-pages", args=[empty_draft.pk])
    before = everything_stored()

    response = signed_in.post(address, {"files": SimpleUploadedFile("scan.pdf", SCAN)})
    refusal = signed_in.post(address, {"files": SimpleUploadedFile("a.pdf", encrypted_pdf())})

    assert [json.loads(line)["total"] for line in response.streaming_content] == [3, 3, 3]
    assert "no-store" in response.headers["Cache-Control"]
    assert refusal.json()["error"].startswith("a.pdf is encrypted.")
    assert everything_stored() == before
