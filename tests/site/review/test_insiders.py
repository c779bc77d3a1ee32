"""Whoever wrote or reviewed an item is not ranked on it, whatever becomes of the item meanwhile."""

from random import Random

import pytest
from django.urls import reverse

from lacre.formats.records import new_id
from lacre.items.item import Item, Option, Plate
from lacre.matrices import draw_plate, generate_test
from lacre.site.accounts import seats
from lacre.site.authoring.own_items import delete_item
from lacre.site.authoring.storing import add_to_draft
from lacre.site.exams import assembly, lifecycle
from lacre.site.models import Grant, Seat
from lacre.site.review.reviewing import take_next
from lacre.site.stored_items import items_of
from tests.booklets import make_plate
from tests.site.cast import client_of, make_open_test, make_user, seal_item, sealed, text_of
from tests.site.review.lookalikes import all_three
from tests.site.sittings.steps import start

QUESTION = (
    "A ferry crosses the estuary twice daily, carrying cattle and timber. Which tide suits it?"
)
OTHER = "Three gardeners prune hedges around a monastery cloister. Whose ladder is tallest?"
WARNING = "your count will not be ranked"


@pytest.fixture(scope="module")
def pages():
    return [draw_plate(one.matrix) for one in generate_test(Random(1), 2)]


@pytest.fixture
def reviewer(operator):
    return make_user("reviewer")


def upload(operator, page, media_type="image/png", pool="benchmark"):
    exam = lifecycle.create_exam(
        title="Scanned", language="en", time_limit=600, pool=pool, actor=operator
    )
    plates = [Plate(media_type=media_type, data=page)]
    item = Item(id=new_id(), origin="scanned", plates=plates, options=[Option()] * 6)
    add_to_draft(exam, sealed([item], [0], operator, pool))
    return exam


def opened(exam):
    lifecycle.open_exam(exam, actor=exam.creator)
    return exam


def upload_recut(operator, page, **fields):
    return opened(upload(operator, all_three(page, Random(2)), "image/jpeg", **fields))


def write(author, text, replacing=None, **fields):
    options = [Option(text=word) for word in ("morning", "evening", "neither")]
    item = Item(id=new_id(), origin="written", text=text, options=options, **fields)
    return seal_item(item, 0, author, replacing=replacing)


def is_ranked(user, exam):
    Seat.objects.create(exam=exam, user=user)
    return start(client_of(user), exam).ranked


ROADS = {
    "draft discarded": lambda exam: client_of(exam.creator).post(
        reverse("discard", args=[exam.pk])
    ),
    "items removed": lambda exam: lifecycle.remove_items(exam, actor=exam.creator),
    "item left out": lambda exam: assembly.choose_items(exam, [], actor=exam.creator),
    "draft left lying": lambda exam: None,
}


@pytest.mark.parametrize("road", ROADS)
def test_a_reviewer_is_not_ranked_on_a_scan_that_was_cut_again(operator, reviewer, pages, road):
    first = upload(operator, pages[0])
    take_next(actor=reviewer)
    ROADS[road](first)

    assert items_of(first).exists() == (road == "draft left lying")
    assert is_ranked(reviewer, opened(upload(operator, pages[1])))
    assert not is_ranked(reviewer, upload_recut(operator, pages[0]))


def test_the_very_same_scan_is_sealed_again_and_both_pages_say_who_saw_it(operator, reviewer):
    blank = make_plate("").data  # it resembles nothing, and is known by its identity
    first = upload(operator, blank)
    take_next(actor=reviewer)
    lifecycle.delete_draft(first, actor=operator)
    exam, sitter = opened(upload(operator, blank)), make_user("sitter")
    seats.seat(exam, [reviewer, sitter], actor=operator)

    knowing = {one.user for one in seats.candidates(exam, actor=operator) if one.knows_items}
    told = [text_of(client_of(it).get(reverse("sit", args=[exam.pk]))) for it in (reviewer, sitter)]

    assert knowing == {operator, reviewer}
    assert [WARNING in page for page in told] == [True, False]


def test_whoever_uploaded_a_scan_is_not_ranked_once_no_longer_an_operator(operator, pages):
    former = make_user("operator", "former")
    lifecycle.delete_draft(upload(former, pages[0]), actor=former)
    Grant.objects.filter(user=former).update(role="sitter")

    assert not is_ranked(former, upload_recut(operator, pages[0]))


def test_practice_does_not_rank_them_either(operator, reviewer, pages):
    first = upload(operator, pages[0], pool="practice")
    take_next(actor=reviewer)
    lifecycle.delete_draft(first, actor=operator)
    exam = upload_recut(operator, pages[0], pool="practice")

    assert [start(client_of(it), exam).ranked for it in (reviewer, make_user("sitter"))] == [
        False,
        True,
    ]


def test_the_author_of_a_deleted_item_is_not_ranked_and_cannot_probe_for_it(operator):
    author = make_user("author")
    for ending in ("", " Choose.", " Decide."):
        delete_item(write(author, QUESTION + ending), actor=author)
    exam = make_open_test(operator, [write(operator, f"Think. {QUESTION}")])
    Seat.objects.create(exam=exam, user=author)

    assert WARNING not in text_of(client_of(author).get(reverse("sit", args=[exam.pk])))
    assert not start(client_of(author), exam).ranked
    assert is_ranked(author, make_open_test(operator, [write(operator, OTHER)]))


@pytest.mark.parametrize("pictured", [False, True])
def test_a_version_that_was_rewritten_stays_seen(operator, reviewer, pages, pictured):
    author = make_user("author")
    text, plates = (
        ("", [Plate(media_type="image/png", data=pages[0])]) if pictured else (QUESTION, [])
    )
    item = write(author, text, plates=plates)
    take_next(actor=reviewer)
    write(author, OTHER, replacing=item)

    exam = make_open_test(operator, [write(operator, f"Think. {text}", plates=plates)])

    assert [is_ranked(one, exam) for one in (author, reviewer)] == [False, False]
