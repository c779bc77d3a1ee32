"""Answers are read outside the web process and outside any transaction, and an item exists once."""

import gc
import json
from functools import lru_cache
from importlib import import_module
from random import Random

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.urls import reverse

from lacre.answers.exact import understanding
from lacre.answers.kinds import load_answer
from lacre.isolation import OverCapError
from lacre.matrices import generate
from lacre.site.intake import apart
from lacre.site.intake.entrants import read_answers
from lacre.site.models import Item
from lacre.site.review.reviewing import take_next
from lacre.site.sittings import online
from tests.forms import NUMBER, quantity
from tests.site.authoring.importing.files import as_csv, drawn, preview, upload
from tests.site.cast import client_of, make_open_test, make_user, text_of, write_item, write_problem
from tests.site.sittings import steps

SPEED = {"kind": "quantity", "part-kind": "quantity", "part-unit": "m/s", "part-figures": "3"}
SPEED |= {"part-variables": "", "part-positive": ""}
SEALING = {"pool": "benchmark", "warranted": "on"}
SUMS = as_csv(
    ["question", "kind", "answer"], *([f"Sum {n}?", "number", f"{n}/7"] for n in range(3))
)


@pytest.fixture
def ana(operator):
    return client_of(make_user("author", "ana"))


@pytest.fixture
def ben(operator):
    return client_of(make_user("author", "ben"))


@pytest.fixture
def readings(monkeypatch):
    """For each written answer that this process works out, how many transactions it was in."""
    depths, understand = [], understanding.understand

    def noted(*arguments):
        depths.append(len(connection.atomic_blocks))
        return understand(*arguments)

    monkeypatch.setattr(understanding, "understand", noted)
    return depths


def cache_misses():
    caches = (it for it in gc.get_objects() if type(it) is type(lru_cache(print)))
    return {
        f"{it.__module__}.{it.__name__}": it.cache_info().misses
        for it in caches
        if it.__module__.startswith("lacre.")
    }


@pytest.mark.slow
def test_a_previewed_answer_leaves_nothing_in_any_cache(ana):
    def reading(text):
        return text_of(ana.post(reverse("answer-reading"), SPEED | {"text": text}))

    reading("1 m/s")
    before = cache_misses()

    assert "25.5 m/s" in reading("91.8 km/h")
    assert cache_misses() == before


@pytest.mark.slow
def test_the_json_parser_remembers_no_saved_answer():
    answer = {"kind": "written", "text": "918273/2"}
    body = json.dumps({"answers": [{"number": 1, "sequence": 1, "answer": answer}]})

    assert read_answers(body)[0].answer.text is not read_answers(body)[0].answer.text
    assert load_answer(json.dumps(answer)).text is not load_answer(json.dumps(answer)).text


def test_the_web_process_works_out_no_answer(ana, operator, readings):
    typed = {"text": "How fast?", "first": "36 km/h", "second": "10 m/s"}
    reviewer = make_user("reviewer")

    assert "10.0 m/s" in text_of(ana.post(reverse("answer-reading"), SPEED | {"text": "36 km/h"}))
    write_problem(operator, quantity("m/s", 3), "10 m/s", pool="practice")
    review = take_next(actor=reviewer)
    client_of(reviewer).post(reverse("review", args=[review.pk]), {"written": "36 km/h"})
    ana.post(reverse("new-item"), SPEED | SEALING | typed)
    assert "2/7" in drawn(ana, preview(ana, SUMS))
    upload(ana, SUMS)

    review.refresh_from_db()
    assert (review.agreed, Item.objects.count()) == (True, 5)
    assert readings == []


def test_an_import_works_out_each_answer_once_and_holds_no_lock_meanwhile(
    ana, readings, in_process
):
    outside = len(connection.atomic_blocks)

    upload(ana, SUMS)

    assert (Item.objects.count(), readings) == (3, [outside] * 3)


def test_an_answer_is_never_taken_in_inside_a_transaction(ana):
    with pytest.raises(RuntimeError, match="cannot be nested"), transaction.atomic():
        upload(ana, SUMS)

    assert not Item.objects.exists()


def test_practice_is_marked_once_and_outside_the_lock(client, operator, in_process, readings):
    exam = make_open_test(operator, [write_problem(operator, NUMBER, "1/2", "practice")])
    readings.clear()

    assert steps.play(client, exam, "0.5").correct == 1
    assert readings == [len(connection.atomic_blocks)]


def test_an_answer_saved_while_practice_is_being_marked_counts(client, operator, monkeypatch):
    exam = make_open_test(operator, [write_item(operator, "practice", answer=2)])
    sitting, are_right = steps.start(client, exam), online.are_right
    steps.answer(client, sitting, 1, 0)

    def overtaken(answers, language):
        steps.answer(client, sitting, 1, 2, sequence=2)
        return are_right(answers, language)

    monkeypatch.setattr(online, "are_right", overtaken)
    steps.finish(client, sitting)

    assert sitting.correct == 1


def test_past_the_cap_the_author_is_told_and_nothing_is_kept(ana, monkeypatch):
    def run_out(job, cap, preloaded):
        raise OverCapError

    monkeypatch.setattr(apart, "run_isolated", run_out)
    replies = [upload(ana, SUMS), ana.post(reverse("answer-reading"), SPEED | {"text": "1 m/s"})]

    assert all("too much time or memory" in text_of(reply) for reply in replies)
    assert not Item.objects.exists()


def written(client, options, **changes):
    fields = {"text": "Which tree?", "option": options, "first": 0, "second": 0}
    return client.post(reverse("new-item"), SEALING | fields | changes)


TREES = ["oak", "elm", "yew", "ash", "fir", "box", "bay", "fig"]


@pytest.mark.parametrize("last", ["lime", "All of the above", "None of the above"])
def test_two_authors_cannot_seal_one_item_in_two_pools(ana, ben, last):
    assert written(ana, [*TREES, last]).status_code == 200

    again = written(ben, [*reversed(TREES), last], pool="practice", text="Which  tree?")

    assert again.json() == {"error": "The site already holds this item."}
    assert Item.objects.count() == 1


def test_an_imported_item_cannot_be_typed_again_nor_a_typed_one_imported(ana, ben):
    rows = [["question", *"ABCDEFGH", "answer"], ["Which tree?", *TREES, "A"]]
    upload(ana, as_csv(*rows))
    written(ana, TREES, text="Which other tree?")
    rows[1][0] = "Which other tree?"

    assert written(ben, TREES, pool="practice").status_code == 400
    assert "already holds this item" in text_of(upload(ben, as_csv(*rows), pool="practice"))
    assert Item.objects.count() == 2


def test_a_composed_matrix_is_sealed_once_though_every_shuffle_draws_another_plate(ana, ben):
    spec = generate(Random(3), 2, options=8).matrix.model_dump(mode="json")

    def compose(client, **changes):
        fields = {"spec": json.dumps(spec), "labels": "letters", "first": 0, "second": 0}
        return client.post(reverse("compose"), SEALING | fields | changes).json()

    compose(ana)
    spec["options"].reverse()

    again, page = compose(ana), reverse("item", args=[Item.objects.get().pk])
    assert (again["fault"], again["link"]) == ("You have already sealed this item.", page)
    assert compose(ben, pool="practice", labels="numbers") == {
        "fault": "The site already holds this item."
    }


def test_one_question_with_other_options_is_another_item(ana):
    assert [written(ana, it).status_code for it in (TREES[:4], TREES[1:5])] == [200, 200]


def test_an_upgrade_keeps_items_that_repeat_and_lets_no_third_in(ana, ben):
    written(ana, TREES)
    Item.objects.update(identity=None, content_hash="as it was shuffled then")
    written(ben, TREES, pool="practice")
    Item.objects.update(identity=None)

    import_module("lacre.site.migrations.0004_item_identity").fill(apps, None)

    assert [bool(row.identity) for row in Item.objects.order_by("warranted_at")] == [True, False]
    assert written(ben, TREES).status_code == 400
