"""A sitting that was typed in, when a file brings it: voids, who had seen the test, and details."""

from collections import Counter
from random import Random

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse

from lacre.formats.counts import Sitting as Reported
from lacre.formats.records import new_id
from lacre.site.boards import held_files, results, typed_counts
from lacre.site.boards.board import build_board
from lacre.site.log import Action
from lacre.site.models import HeldFile, LogEntry
from tests.site.boards import desks
from tests.site.boards.test_counts import type_in
from tests.site.cast import attempt, count, counts_file, text_of, void

STAYS_VOID = "model-a (answers, vision) stays void (“Browsing was on.”)"
COMPLETE = "The board already has everything"


def sat(correct=None, **fields):
    """With the details that `type_in` gives."""
    counts = [] if correct is None else [count(correct)]
    return attempt("model-a", *counts, **{"method": "chat", "showing": new_id()} | fields)


def file_of(exam, *sittings):
    showings = [
        {"id": one["showing"], "to": one["provider"], "at": one["started"], "sitting": one["id"]}
        for one in sittings
    ]
    bare = [{key: one[key] for key in one.keys() - {"showing"}} for one in sittings]
    return counts_file(exam, *bare, showings=showings)


def upload(client, exam, *sittings):
    return text_of(desks.upload(client, exam, file_of(exam, *sittings)))


def void_on_site(client, exam):
    address = reverse("void-sitting", args=[exam.pk, exam.sittings.get(voided_at=None).pk])
    client.post(address, {"reason": "Browsing was on."})


def board(exam):
    """Each row's rank, count and whether it had seen the test."""
    return [
        (row.rank, row.count.correct if row.counts else None, row.shown_before)
        for row in build_board(exam).rows
    ]


def logged(action):
    return list(LogEntry.objects.filter(action=action).values_list("subject", flat=True))


@pytest.mark.parametrize("at_the_desk", [None, 8, 9])
def test_a_void_on_the_site_outlasts_the_file_whatever_its_count(signed_in, exam, at_the_desk):
    type_in(signed_in, exam)
    void_on_site(signed_in, exam)
    sitting = sat(at_the_desk)

    for _ in range(2):
        page = upload(signed_in, exam, sitting)
        assert STAYS_VOID in page
        assert COMPLETE not in page

    assert board(exam) == [(None, 9, False)]
    assert [STAYS_VOID in one for one in logged(Action.NOTED_DIFFERENCE)] == [True]
    assert "stays void" not in upload(signed_in, exam, sitting | {"void": void()})


def test_a_repeat_that_was_voided_on_the_site_stays_void_too(signed_in, exam):
    first = sat(void=void())
    upload(signed_in, exam, first)
    type_in(signed_in, exam)
    void_on_site(signed_in, exam)

    assert STAYS_VOID in upload(signed_in, exam, first, sat(8, shown_before=True))
    assert [rank for rank, _, _ in board(exam)] == [None, None]


@pytest.mark.parametrize("first", [None, 8, 9])
def test_a_repeat_is_ranked_when_both_sides_voided_the_first_try(signed_in, exam, first):
    type_in(signed_in, exam)
    void_on_site(signed_in, exam)

    page = upload(signed_in, exam, sat(first, void=void()), sat(9, shown_before=True))

    assert board(exam) == [(1, 9, True), (None, 9, False)]
    assert ("Check that the right sitting is void" in page) == (first != 9)


def test_a_slip_that_was_voided_and_typed_again_voids_no_later_repeat(signed_in, exam):
    type_in(signed_in, exam, correct=3)
    void_on_site(signed_in, exam)
    type_in(signed_in, exam)
    first = sat(9)
    upload(signed_in, exam, first)

    upload(signed_in, exam, first | {"void": void()}, sat(3, shown_before=True))

    assert board(exam)[0] == (1, 3, True)


@pytest.mark.parametrize("uploaded_between", [False, True])
def test_the_repeat_had_seen_the_test_and_the_first_try_had_not(signed_in, exam, uploaded_between):
    type_in(signed_in, exam)
    first = sat(seconds=None, void=void())
    if uploaded_between:
        upload(signed_in, exam, first)

    upload(signed_in, exam, first, sat(9, shown_before=True))

    assert [(rank, seen) for rank, _, seen in board(exam)] == [(1, True), (None, False)]


def test_the_desks_word_that_the_provider_had_seen_the_test_is_taken_for_good(signed_in, exam):
    type_in(signed_in, exam)

    page = upload(signed_in, exam, sat(9, shown_before=True))

    assert "Now marked as having seen the test, as at the desk: model-a" in page
    assert (board(exam), len(logged(Action.FLAGGED_SITTING))) == ([(1, 9, True)], 1)
    with pytest.raises(IntegrityError), transaction.atomic():
        exam.sittings.update(shown_before=False)


def test_a_typed_repeat_outlasts_the_first_trys_void_and_the_operator_is_told(signed_in, exam):
    type_in(signed_in, exam, shown_before=True, seconds="2:30")

    assert "taken to be a repeat" in upload(signed_in, exam, sat(2, void=void()))
    assert board(exam) == [(1, 9, True), (None, 2, False)]


def test_details_that_differ_are_told_at_each_upload_until_they_are_put_right(signed_in, exam):
    type_in(signed_in, exam, provider="Mistral", method="api", seconds="9:30", correct=5)
    sitting = sat(9, provider="ChatGPT", seconds=29.4)
    told = "keeps Mistral · by API · 9:30, and the file has ChatGPT · in a chat · 0:29."

    asked = desks.upload(signed_in, exam, file_of(exam, sitting))
    assert told in text_of(desks.choose(signed_in, exam, asked, **{"model-a": "file"}))
    again = upload(signed_in, exam, sitting)
    assert (told in again, COMPLETE in again) == (True, False)
    assert [told in one for one in logged(Action.NOTED_DIFFERENCE)] == [True]
    assert {one.to for one in exam.showings.all()} == {"Mistral", "ChatGPT"}

    void_on_site(signed_in, exam)
    type_in(signed_in, exam, provider="OpenAI", seconds="0:29")
    assert COMPLETE in upload(signed_in, exam, sitting)

    corrected = sitting | {"counts": [*sitting["counts"], count(10, reason="Miscounted.")]}
    assert "again with 9/20, and the file has 10/20" in upload(signed_in, exam, corrected)


@pytest.mark.parametrize(
    ("at_the_desk", "told"),
    [
        ({"started": "2020-01-02T10:00:00Z"}, "the file has 2 Jan 2020."),
        ({"counts": [count(9, marking="digest")]}, "the file has marked by digest."),
    ],
)
def test_another_day_or_way_of_marking_is_told(signed_in, exam, at_the_desk, told):
    type_in(signed_in, exam)

    assert told in upload(signed_in, exam, sat(9) | at_the_desk)


def test_an_upload_that_voids_a_ranked_sitting_says_so_and_logs_it(signed_in, exam):
    sitting = sat(9)
    upload(signed_in, exam, sitting)

    page = upload(signed_in, exam, sitting | {"void": void("Memory was on.")})

    assert "Now void, as at the desk: model-a (answers, vision)." in page
    assert logged(Action.VOIDED_SITTING)[0].endswith("(answers, vision) · Memory was on.")


class Tries:
    """One model's tries. A typed copy has the true time, but maybe a wrong count and no tick."""

    def __init__(self, exam, random, met):
        self.exam, self.actor, self.random, self.met = exam, exam.creator, random, met
        self.tries, self.voided_on_site = [], set()

    @property
    def standing(self):
        return next((one for one in self.tries if "void" not in one), None)

    @property
    def row(self):
        return self.exam.sittings.filter(voided_at=None).first()

    def sit(self):
        if not self.standing:
            earlier = len(self.tries)
            correct = self.random.choice([8, 9])
            self.tries.append(sat(correct, seconds=60 + earlier, shown_before=earlier > 0))

    def void_at_the_desk(self):
        if self.standing:
            self.standing["void"] = void()

    def type_in(self):
        if self.standing and not self.row and self.standing["seconds"] not in self.voided_on_site:
            one = Reported(**{k: v for k, v in self.standing.items() if k != "showing"})
            copied = ("entrant", "provider", "mode", "presentation", "method", "started", "seconds")
            typed_counts.type_count(
                self.exam,
                **{name: getattr(one, name) for name in copied},
                shown_before=False,
                correct=self.random.choice([8, 9]),
                marking="hand",
                actor=self.actor,
            )

    def void_on_site(self):
        if row := self.row:
            self.voided_on_site.add(row.seconds)
            typed_counts.void_sitting(row, reason="Browsing was on.", actor=self.actor)

    def upload(self):
        file = file_of(self.exam, *self.tries)
        outcome = held_files.upload(self.exam, file, "c.json", actor=self.actor)
        if isinstance(outcome, HeldFile):
            forks = held_files.preview(outcome, actor=self.actor).forks
            choices, seen = {one.sitting.pk: "file" for one in forks}, results.revision(self.exam)
            held_files.publish(outcome, choices, seen=seen, actor=self.actor)
        again = held_files.upload(self.exam, file, "c.json", actor=self.actor)
        assert (again.counts, again.other_changes) == (0, 0)

        kept_void = bool(self.standing) and self.standing["seconds"] in self.voided_on_site
        self.met[kept_void] += 1
        assert ["stays void" in one for one in again.remarks] == [True] * kept_void
        rows = sorted(build_board(self.exam).rows, key=lambda row: row.sitting.seconds)
        assert [(row.sitting.seconds, row.shown_before, bool(row.rank)) for row in rows] == [
            (one["seconds"], one["shown_before"], one is self.standing and not kept_void)
            for one in self.tries
        ]


@pytest.mark.slow
def test_each_try_ends_as_one_row_that_is_void_if_either_side_voided_it(exam):
    met, deeds = Counter(), ["sit", "type_in", "void_at_the_desk", "void_on_site"] * 3 + ["upload"]
    for seed in range(60):
        with transaction.atomic():
            tries = Tries(exam, random := Random(seed), met)
            for deed in [*random.choices(deeds, k=20), "upload"]:
                getattr(tries, deed)()
            transaction.set_rollback(True)

    assert min(met[True], met[False]) >= 5, met
