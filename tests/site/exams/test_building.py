"""Authors and operators building tests, and a benchmark's budget of showings."""

import pytest
from django.urls import reverse
from django.utils import timezone

from lacre.formats.records import new_id
from lacre.site.exams import assembly
from lacre.site.models import Exam, Item, Review
from lacre.site.review.insiders import knows_items
from lacre.site.stored_items import items_of
from tests.site.cast import (
    attempt,
    client_of,
    count,
    make_open_test,
    make_user,
    publish,
    text_of,
    write_item,
)


@pytest.fixture
def author(operator):
    return make_user("author")


def build(user, items, pool="benchmark"):
    client = client_of(user)
    client.post(
        reverse("new-test"), {"title": "Mine", "pool": pool, "language": "en", "minutes": 7}
    )
    exam = Exam.objects.latest("created_at")
    places = {item.pk: place for place, item in enumerate(items, 1)}
    client.post(reverse("choose-items", args=[exam.pk]), places)
    return exam


def open_it(client, exam, budget=9):
    return client.post(reverse("open", args=[exam.pk]), {"budget": budget})


def showings(n):
    return [{"id": new_id(), "to": "example.org", "at": timezone.now()} for _ in range(n)]


@pytest.mark.parametrize("pool", ["benchmark", "practice"])
def test_an_author_builds_a_test_and_only_an_operator_opens_it(signed_in, author, pool):
    first, second = write_item(author, pool), write_item(author, pool)
    exam = build(author, [second, first], pool)

    assert open_it(client_of(author), exam).status_code == 403
    open_it(signed_in, exam)

    exam.refresh_from_db()
    assert (exam.state, exam.time_limit, list(items_of(exam))) == ("open", 420, [second, first])


def test_an_author_neither_sees_nor_takes_anothers_item(operator, author):
    own, foreign = write_item(author), write_item(make_user("author", "other"))
    exam = build(author, [own, foreign])
    assert list(items_of(exam)) == [own]

    address = reverse("choose-items", args=[exam.pk])
    client_of(operator).post(address, {own.pk: 1, foreign.pk: 2})

    client = client_of(author)
    pages = text_of(client.get(reverse("test", args=[exam.pk]))) + text_of(client.get(address))
    assert (own.text[-7:] in pages, foreign.text[-7:] in pages) == (True, False)
    assert "only an operator can change" in text_of(client.post(address, {own.pk: 1}))
    assert list(items_of(exam)) == [own, foreign]


def test_an_item_joins_one_benchmark_and_no_test_of_the_other_pool(author):
    item = write_item(author)

    built = [build(author, [item]), build(author, [item]), build(author, [item], "practice")]

    assert [exam.placements.count() for exam in built] == [1, 0, 0]


def test_discarding_a_draft_gives_written_items_back(author):
    item = write_item(author)

    client_of(author).post(reverse("discard", args=[build(author, [item]).pk]))

    assert (Exam.objects.count(), list(Item.objects.all())) == (0, [item])


def test_a_disputed_item_stops_its_test_from_opening(signed_in, author):
    items = [write_item(author), write_item(author)]
    Review.objects.create(item=items[1], version=1, reviewer=make_user("reviewer"), agreed=False)

    exam = build(author, items)

    assert "Not reviewed yet</a>: Item 1" in text_of(signed_in.get(reverse("open", args=[exam.pk])))
    assert "Disputed in review" in text_of(client_of(author).get(reverse("test", args=[exam.pk])))
    assert "Disputed in review: item 2." in text_of(open_it(signed_in, exam))


def test_practice_never_goes_to_the_desk(signed_in, operator):
    exam = make_open_test(operator, [write_item(operator, "practice")])

    response = signed_in.post(reverse("booklet", args=[exam.pk]), follow=True)

    assert "Content-Disposition" not in response.headers


def test_a_spent_budget_retires_a_test_and_an_extension_shows_on_its_board(
    signed_in, client, draft
):
    open_it(signed_in, draft, budget=2)
    draft.refresh_from_db()
    publish(draft, attempt("a", count(9)), showings=showings(2))
    assert "Showings: 2 of 2" in text_of(signed_in.get(reverse("operator")))
    assert "is retired" in text_of(signed_in.post(reverse("booklet", args=[draft.pk]), follow=True))

    address = reverse("extend", args=[draft.pk])
    assert "must be above 2" in text_of(signed_in.post(address, {"budget": 2, "reason": "More."}))
    signed_in.post(address, {"budget": 5, "reason": "A new model came out."})

    board = text_of(client.get(reverse("board", args=[draft.pk])))
    assert "Extended from 2 to 5.</strong> A new model came out." in board
    assert Exam.objects.get(pk=draft.pk).state == "open"


def test_an_operator_may_see_any_item_and_so_is_never_ranked(operator, author):
    exam = make_open_test(operator, [write_item(author)])

    assert [knows_items(one, exam) for one in (operator, make_user("sitter"))] == [True, False]


def test_families_keep_their_items_through_a_new_order(signed_in, operator, draft):
    Exam.objects.update(families={"Series": list(range(1, 11))})
    first, *rest = (item.pk for item in items_of(draft))

    assembly.choose_items(draft, [*rest, first], actor=operator)
    assert Exam.objects.get().families == {"Series": [*range(1, 10), 20]}

    assembly.choose_items(draft, rest, actor=operator)
    assert "“Series” is too small" in text_of(signed_in.get(reverse("test", args=[draft.pk])))
