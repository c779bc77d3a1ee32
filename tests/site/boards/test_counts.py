"""Counts arriving as a file or typed in: promises 4, 8 and 11."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.site.boards.board import build_board
from lacre.site.models import Count, LogEntry, Sitting
from tests.site.cast import attempt, count, counts_file, publish, text_of, void


def history(exam):
    return [
        (row.sitting.entrant_name, row.rank, [(one.correct, one.items) for one in row.counts])
        for row in build_board(exam).rows
    ]


def type_in(client, exam, **changes):
    form = {
        "name": "model-a",
        "correct": 9,
        "seconds": "1:01",
        "date": timezone.now().date(),
        "mode": "answers",
        "presentation": "vision",
        "method": "chat",
        "marking": "hand",
        "provider": "example.org",
    }
    return client.post(reverse("type-count", args=[exam.pk]), form | changes)


def upload(client, exam, data):
    form = {"file": SimpleUploadedFile("c.json", data)}
    return text_of(client.post(reverse("import-counts", args=[exam.pk]), form, follow=True))


def test_importing_twice_or_an_older_file_changes_nothing(signed_in, exam):
    first, second = count(9), count(10, later=1, reason="Miscounted.")
    sitting = attempt("model-a", first)
    older, newer = (
        counts_file(exam, sitting),
        counts_file(exam, sitting | {"counts": [first, second]}),
    )
    assert "2 counts are published" in upload(signed_in, exam, newer)
    logged = LogEntry.objects.count()

    assert "already has everything" in upload(signed_in, exam, newer)
    assert "keeps 10/20, and the file has 9/20" in upload(signed_in, exam, older)

    assert history(exam) == [("model-a", 1, [(9, 20), (10, 20)])]
    assert LogEntry.objects.count() == logged


def test_a_second_marking_that_agrees_reaches_the_board_and_is_no_correction(exam):
    once = attempt("model-a", count(9))
    twice = once | {"counts": [once["counts"][0] | {"markings": 2}]}

    for sitting in (once, twice, once):
        publish(exam, sitting)

    assert list(Count.objects.values_list("correct", "markings")) == [(9, 2)]


def test_an_unfinished_attempt_is_on_the_board_and_is_completed_later(exam):
    sitting = attempt(seconds=None)
    publish(exam, sitting)
    assert history(exam) == [("model-a", None, [])]

    publish(exam, sitting | {"seconds": 30, "counts": [count(9)]})

    assert history(exam) == [("model-a", 1, [(9, 20)])]
    assert Sitting.objects.get().seconds == 30


def test_a_voided_sitting_stays_and_can_be_repeated(exam):
    broken = attempt("model-a", count(2))
    publish(exam, broken)

    publish(exam, attempt("model-a", count(9), shown_before=True), broken | {"void": void()})

    assert history(exam) == [("model-a", 1, [(9, 20)]), ("model-a", None, [(2, 20)])]


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (attempt(" MODEL-A ", count(9)), "already sat this test"),
        (attempt("b", count(21, 21)), "out of 21 items"),
        (attempt("b", count(9), seconds=601), "over the test's limit"),
        (attempt("b", count(9), presentation="standard"), "presentation that this test lacks"),
        (attempt("b", count(9, families={"one": {"correct": 1, "items": 1}})), "names a family"),
    ],
)
def test_one_faulty_sitting_refuses_the_whole_file(exam, faulty, message):
    with pytest.raises(InputError, match=message):
        publish(exam, attempt("model-a", count(9)), faulty)

    assert not Sitting.objects.exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"correct": 21}, "the count, 21, is above the 20 items"),
        ({"grid": [1, 0, 1]}, "not valid at sittings.0.counts.0.grid"),
    ],
)
def test_an_impossible_count_or_a_grid_is_refused(signed_in, exam, changes, message):
    document = json.loads(counts_file(exam, attempt("model-a", count(9))))
    document["sittings"][0]["counts"][0] |= changes

    assert message in upload(signed_in, exam, json.dumps(document).encode())
    assert not Sitting.objects.exists()


def test_a_file_for_another_test_is_refused(signed_in, exam):
    exam.fingerprint = "0" * 64

    assert "is for another test" in upload(signed_in, exam, counts_file(exam))


def test_an_item_is_voided_for_everyone_or_for_no_one(exam):
    a, b = attempt("a", count(9)), attempt("b", count(9))
    publish(exam, a, b)

    def corrected(sitting, correct):
        correction = count(correct, 19, later=1, reason="Two options fit.", voided_item=7)
        return sitting | {"counts": [*sitting["counts"], correction]}

    with pytest.raises(InputError, match="count of b would be out of 20"):
        publish(exam, corrected(a, 8), b, voided_items=[void(number=7)])
    assert Count.objects.count() == 2

    publish(exam, corrected(a, 8), corrected(b, 9), voided_items=[void(number=7)])
    assert history(exam) == [("b", 1, [(9, 20), (9, 19)]), ("a", 2, [(9, 20), (8, 19)])]


def test_a_typed_count_above_the_items_is_refused_and_the_form_is_kept(signed_in, exam):
    page = text_of(type_in(signed_in, exam, correct=21, name="kept-name"))

    assert "A count of 21 is above the test's 20 items." in page
    assert "kept-name" in page
    assert not Sitting.objects.exists()


def test_typed_counts_log_showings_and_notice_a_provider_seen_before(signed_in, exam):
    type_in(signed_in, exam)
    type_in(signed_in, exam, mode="reasoning", provider="Example.org")

    assert dict(Sitting.objects.values_list("mode", "shown_before")) == {
        "answers": False,
        "reasoning": True,
    }
    assert exam.showings.count() == 2


def test_the_desks_file_joins_a_count_that_was_typed_ahead_of_it(signed_in, exam):
    type_in(signed_in, exam)
    sitting = attempt("model-a", count(9))
    with pytest.raises(InputError, match="disagree about model-a"):
        publish(exam, sitting | {"counts": [count(8)]})
    showing = {"id": new_id(), "to": "example.org", "at": timezone.now(), "sitting": sitting["id"]}

    for _ in range(2):
        publish(exam, sitting, showings=[showing])

    assert history(exam) == [("model-a", 1, [(9, 20)])]
    assert exam.showings.count() == 1


def test_a_typed_correction_needs_a_reason_and_survives_the_old_file(signed_in, exam):
    sitting = attempt("model-a", count(9))
    publish(exam, sitting)
    address = reverse("correct", args=[exam.pk, Sitting.objects.get().pk])

    assert signed_in.post(address, {"correct": 11, "reason": " "}).status_code == 400
    signed_in.post(address, {"correct": 11, "reason": "Miscounted."})
    publish(exam, sitting)

    assert history(exam) == [("model-a", 1, [(9, 20), (11, 20)])]


def test_an_item_can_be_voided_by_typing_every_new_count(signed_in, exam):
    publish(exam, attempt("a", count(9)), attempt("b", count(5)))
    a, b = Sitting.objects.order_by("entrant_name")
    address = reverse("void-item", args=[exam.pk])
    form = {"number": 7, "reason": "Two options fit.", a.pk: 8}

    assert "the same or one less" in text_of(signed_in.post(address, form | {b.pk: 3}))
    signed_in.post(address, form | {b.pk: 5})

    assert history(exam) == [("a", 1, [(9, 20), (8, 19)]), ("b", 2, [(5, 20), (5, 19)])]


def test_a_sitting_voided_on_the_site_can_be_typed_in_again(signed_in, exam):
    type_in(signed_in, exam)
    assert "already sat" in text_of(type_in(signed_in, exam, correct=12))

    address = reverse("void-sitting", args=[exam.pk, Sitting.objects.get().pk])
    signed_in.post(address, {"reason": "An outage."})
    type_in(signed_in, exam, correct=12)

    assert history(exam) == [("model-a", 1, [(12, 20)]), ("model-a", None, [(9, 20)])]
