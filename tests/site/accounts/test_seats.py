from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from lacre.errors import InputError
from lacre.site.accounts import members, seats
from lacre.site.models import Exam, OnlineSitting, Review, Seat, Sitting, User
from lacre.site.review.insiders import knows_items
from tests.site.accounts.steps import join, token_in
from tests.site.cast import (
    attempt,
    client_of,
    make_open_test,
    make_user,
    publish,
    text_of,
    write_item,
)


def seated():
    return sorted(Seat.objects.values_list("user__username", flat=True))


def test_seating_grants_the_role_and_twice_changes_nothing(exam, signed_in):
    author = make_user("author")

    for _ in range(2):
        signed_in.post(reverse("give-seats", args=[exam.pk]), {"people": author.pk})

    assert (seated(), User.objects.get(pk=author.pk).roles) == (["author"], {"author", "sitter"})


def test_a_link_gives_the_role_and_the_seat(exam, signed_in):
    new, known = (
        token_in(signed_in.post(reverse("seats", args=[exam.pk]), {"lasts": 7})) for _ in "12"
    )

    assert join(new).url == reverse("my-tests")
    client_of(make_user("sitter")).post(reverse("join", args=[known]))

    assert (seated(), User.objects.get(username="ana").roles) == (["ana", "sitter"], {"sitter"})


def test_only_an_unused_seat_is_withdrawn(exam, operator, signed_in):
    sat, waiting = make_user("sitter", "sat"), make_user("sitter", "waiting")
    seats.seat(exam, [sat, waiting], actor=operator)
    publish(exam, attempt())
    over = timezone.now() - timedelta(seconds=1)
    fields = {"pool": exam.pool, "first": True, "ranked": True, "deadline": over}
    OnlineSitting.objects.create(exam=exam, user=sat, board_row=Sitting.objects.get(), **fields)

    for user in (sat, waiting):
        signed_in.post(reverse("withdraw-seat", args=[exam.pk, user.pk]))

    assert seated() == ["sat"]

    seats.seat(exam, [waiting], actor=operator)
    for user in (sat, waiting):
        members.set_roles(user, [], actor=operator)

    assert seated() == ["sat"]
    assert "Sat it on" in text_of(signed_in.get(reverse("seats", args=[exam.pk])))


def test_the_page_says_who_will_not_be_ranked(operator, signed_in):
    item = write_item(make_user("author"))
    Review.objects.create(item=item, version=1, reviewer=make_user("reviewer"))
    write_item(make_user("author", "of-another-item"))
    exam = make_open_test(operator, [item])

    everyone = seats.candidates(exam, actor=operator)

    assert [one.user.username for one in everyone if one.knows_items] == [
        "author",
        "operator",
        "reviewer",
    ]
    assert all(one.knows_items == knows_items(one.user, exam) for one in everyone)
    assert text_of(signed_in.get(reverse("seats", args=[exam.pk]))).count("not be ranked") == 3


def test_practice_and_retired_tests_have_no_new_seats(exam, operator):
    Exam.objects.update(state="retired")
    exam.refresh_from_db()

    for closed in (exam, make_open_test(operator, [write_item(operator, "practice")])):
        with pytest.raises(InputError, match="takes new sitters"):
            seats.seat(closed, [operator], actor=operator)
        with pytest.raises(InputError, match="takes new sitters"):
            members.invite([], exam=closed, actor=operator)
