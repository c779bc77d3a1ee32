"""Promises 5, 7 and 8, for a person sitting a benchmark."""

from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from lacre.secrecy.envelopes import ANSWER_BYTES
from lacre.secrecy.opening import open_envelope
from lacre.site.boards.typed_counts import void_sitting
from lacre.site.models import Count, Exam, OnlineSitting, Seat, Showing, Sitting, VoidedItem
from lacre.site.sittings import online
from tests.site.cast import SHEETS_KEY, client_of, make_user, text_of
from tests.site.on_disk import database_bytes
from tests.site.sittings.steps import answer, finish, get, play, press_start, sheet, start


@pytest.fixture
def client(sitter):
    return client_of(sitter)


def words_of(exam, number=1):
    return exam.placements.get(number=number).item.text[-7:-1]


def test_starting_makes_the_row_on_the_board_and_logs_one_showing(client, benchmark, sitter):
    sitting = start(client, benchmark)

    assert start(client_of(sitter), benchmark) == sitting
    row, name = Sitting.objects.get(), f"P-{sitting.pk[:6].upper()}"
    assert (row.pk, row.desk_id, row.entrant_name) == (sitting.pk, sitting.pk, name)
    assert (row.entrant_kind, row.entrant_key) == ("person", f"user:{sitter.pk}")
    assert (row.method, row.mode, row.presentation) == ("site", "answers", "standard")
    assert (row.ranked, row.shown_before) == (True, False)
    assert list(Showing.objects.values_list("to", "sitting")) == [(name, sitting.pk)]


def test_a_scanned_test_is_shown_as_its_plates(client, exam, sitter):
    Seat.objects.create(exam=exam, user=sitter)
    sitting = start(client, exam)

    assert sitting.board_row.presentation == "vision"
    assert get(client, "sitting-plate", sitting, 2, 1).content == bytes(
        exam.placements.get(number=2).item.plates.get().data
    )


def test_an_author_of_an_item_is_not_ranked(benchmark, author):
    Seat.objects.create(exam=benchmark, user=author)

    assert start(client_of(author), benchmark).board_row.ranked is False


def test_items_plates_and_the_key_are_served_only_while_the_clock_runs(client, benchmark, advance):
    rules = text_of(client.get(reverse("sit", args=[benchmark.pk])))
    assert "10 min" in rules
    assert words_of(benchmark) not in rules
    assert not OnlineSitting.objects.exists()

    sitting = start(client, benchmark)
    during = [get(client, "sitting", sitting), get(client, "sitting-state", sitting)]
    during += [get(client, "sitting-plate", sitting, 1, plate) for plate in (1, 103)]
    assert words_of(benchmark) in text_of(during[0])
    assert during[1].json()["key"] == online.memory_key(sitting)
    assert all(one.status_code == 200 and "no-store" in one["Cache-Control"] for one in during)

    advance(600)
    assert get(client, "sitting-plate", sitting, 1, 1).status_code == 404
    assert get(client, "sitting-state", sitting).json() == {}
    after = text_of(client.get(reverse("sitting", args=[sitting.pk]), follow=True))
    assert "Your sheet is in" in after
    assert words_of(benchmark) not in after


def test_another_sitter_cannot_reach_the_sitting(client, benchmark):
    sitting, other = start(client, benchmark), make_user("sitter", "other")
    Seat.objects.create(exam=benchmark, user=other)
    start(client_of(other), benchmark)

    for outsider in (client_of(other), Client()):
        assert get(outsider, "sitting-plate", sitting, 1, 1).status_code == 404
        assert answer(outsider, sitting, 1, 0).status_code == 404


def test_the_deadline_refuses_answers_and_submits_what_was_saved(client, benchmark, advance):
    sitting = start(client, benchmark, data={"time_limit": 9000})
    advance(599.999)
    assert answer(client, sitting, 1, 3).status_code == 204
    advance(0.001)
    assert answer(client, sitting, 2, 3).status_code == 410

    advance(5000)
    online.close_overdue()

    sitting.refresh_from_db()
    assert (sitting.finished_at, Sitting.objects.get().seconds) == (sitting.deadline, 600)
    assert sheet(sitting) == {1: 3}


def test_the_database_refuses_to_move_a_clock(client, benchmark):
    sitting = start(client, benchmark)

    with pytest.raises(IntegrityError, match="a clock never moves"), transaction.atomic():
        OnlineSitting.objects.update(deadline=sitting.deadline + timedelta(seconds=1))


def test_finishing_early_is_final(client, benchmark, advance):
    sitting = start(client, benchmark)
    advance(75)
    finish(client, sitting)
    advance(10)
    finish(client, sitting)

    assert Sitting.objects.get().seconds == 75
    assert answer(client, sitting, 1, 0).status_code == 410


def test_a_late_retry_never_undoes_a_newer_answer(client, benchmark):
    sitting = start(client, benchmark)

    for number, index, sequence in [(1, 2, 20), (1, 0, 10), (2, 1, 5), (2, None, 7), (2, 1, 5)]:
        assert answer(client, sitting, number, index, sequence).status_code == 204

    assert sheet(sitting) == {1: 2}
    assert sorted(
        get(client, "sitting-state", sitting).json()["answers"], key=lambda a: a["number"]
    ) == [
        {"number": 1, "sequence": 20, "answered": True},
        {"number": 2, "sequence": 7, "answered": False},
    ]


@pytest.mark.parametrize(
    ("number", "index", "sequence"),
    [(4, 0, 1), (1, 4, 1), (1, -1, 1), (1, "B", 1), (10**30, 0, 1), (1, 0, 10**30), (1, 0, None)],
)
def test_an_impossible_answer_is_refused(client, benchmark, number, index, sequence):
    sitting = start(client, benchmark)

    assert answer(client, sitting, number, index, sequence).status_code == 400
    assert not sitting.answers.exists()


def test_saving_takes_few_queries(client, benchmark, django_assert_max_num_queries):
    sitting = start(client, benchmark)

    with django_assert_max_num_queries(5):
        assert answer(client, sitting, 1, 0).status_code == 204


def test_no_response_tells_a_right_sheet_from_a_wrong_one(benchmark, advance):
    def responses(name, indexes):
        user = make_user("sitter", name)
        Seat.objects.create(exam=benchmark, user=user)
        client = client_of(user)
        sitting = start(client, benchmark)
        seen = [answer(client, sitting, n, index).content for n, index in enumerate(indexes, 1)]
        seen.append(get(client, "sitting-state", sitting).json()["answers"])
        finish(client, sitting)
        page = text_of(client.get(reverse("sit", args=[benchmark.pk])))
        assert (sitting.correct, sitting.grid) == (None, None)
        return [
            *seen,
            page[page.index("<main") :].replace(sitting.pk, "").replace(sitting.pk[:6].upper(), ""),
        ]

    assert responses("right", [1, 2, 3]) == responses("wrong", [0, 0, 0])


def test_a_person_sits_once_unless_the_sitting_is_voided(client, benchmark, operator):
    first = play(client, benchmark, 0)
    refused = press_start(client, benchmark)
    assert refused.status_code == 409
    assert "already sat" in text_of(refused)

    void_sitting(first.board_row, reason="A power cut.", actor=operator)
    second = start(client, benchmark)

    assert (second.board_row.shown_before, sheet(second)) == (True, {})
    assert (Sitting.objects.count(), Showing.objects.count()) == (2, 2)


def test_voiding_ends_a_running_sitting(client, benchmark, operator):
    sitting = start(client, benchmark)

    void_sitting(sitting.board_row, reason="Someone else was at the keyboard.", actor=operator)

    assert answer(client, sitting, 1, 0).status_code == 410
    assert get(client, "sitting-plate", sitting, 1, 1).status_code == 404


def test_the_last_showing_retires_the_test_without_interrupting_it(client, benchmark):
    Exam.objects.update(budget=1)
    late = make_user("sitter", "late")
    Seat.objects.create(exam=benchmark, user=late)

    sitting = start(client, benchmark)

    assert Exam.objects.get().state == "retired"
    assert press_start(client_of(late), benchmark).status_code == 409
    assert start(client, benchmark) == sitting
    assert answer(client, sitting, 1, 0).status_code == 204


def test_a_voided_item_is_not_shown(client, benchmark):
    VoidedItem.objects.create(exam=benchmark, number=2, reason="Ambiguous", at=timezone.now())
    sitting = start(client, benchmark)

    page = text_of(get(client, "sitting", sitting))
    assert [words_of(benchmark, number) in page for number in (1, 2, 3)] == [True, False, True]
    assert get(client, "sitting-plate", sitting, 2, 1).status_code == 404


def test_my_tests_follows_a_seat_to_its_count(client, benchmark, advance):
    def listed():
        return text_of(client.get(reverse("my-tests")))

    assert "not started" in listed()
    sitting = start(client, benchmark)
    assert "clock running" in listed()
    advance(600)
    assert "waiting for marking" in listed()
    Count.objects.create(
        sitting=sitting.board_row,
        sequence=0,
        correct=2,
        items=3,
        marking="hand",
        markings=1,
        at=timezone.now(),
    )
    assert "<strong>2</strong> / 3" in listed()


def test_choices_and_the_browsers_key_are_nowhere_in_the_database(committed, client, benchmark):
    sitting = start(client, benchmark)
    key = get(client, "sitting-state", sitting).json()["key"]
    answer(client, sitting, 1, 3)
    envelope = bytes(sitting.answers.get().envelope)
    planted = open_envelope(SHEETS_KEY, envelope, "sheet")
    assert (len(planted), planted.strip()) == (ANSWER_BYTES, b'{"kind":"choice","index":3}')

    stored = database_bytes()

    assert envelope[:100] in stored
    for secret in (b'"index"', b"choice:3", key.encode(), bytes.fromhex(key)):
        assert secret not in stored
