import json
from base64 import b64decode
from random import Random

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from lacre.answers.kinds import Choice
from lacre.formats.seals import Seal
from lacre.matrices import draw_plate, generate, read_matrix
from lacre.matrices.figures import draw_cell
from lacre.secrecy.seals import OpenedSeal
from lacre.site.authoring import composing
from lacre.site.intake import readers
from lacre.site.models import Item, LogEntry
from tests.site.cast import SEALS_KEY, client_of, make_open_test, make_user, text_of, write_item

MATRIX = generate(Random(3), 2).matrix
SPANISH = {"Accept-Language": "es"}


def figure(**layer):
    return {"layers": [{"shape": "star"} | layer]}


def spec(*options, **changes):
    return json.dumps({"cells": [figure()] * 8, "options": options} | changes)


def fields(**changes):
    given = {"spec": MATRIX.model_dump_json(), "labels": "letters", "pool": "benchmark"}
    return given | {"first": 0, "second": 0, "warranted": "on"} | changes


def sealed_option(item):
    sealed = Seal(digest=item.seal_digest, secret=bytes(item.seal_secret))
    opened = OpenedSeal(sealed, item.content_hash, SEALS_KEY)
    options = read_matrix(item.spec).options
    (right,) = (one for at, one in enumerate(options) if opened.matches(Choice(index=at)))
    return right


@pytest.fixture
def author(operator):
    return make_user("author")


@pytest.fixture
def writing(author):
    return client_of(author)


def test_the_plate_the_spec_and_the_seal_follow_one_shuffle(writing, monkeypatch, in_process):
    monkeypatch.setattr(readers.SystemRandom, "sample", lambda *_: [2, 0, 1, 5, 3, 4])

    reply = writing.post(reverse("compose"), fields(labels="numbers", first=1, second=1))

    item = Item.objects.get()
    stored = read_matrix(item.spec)
    assert reply.json() == {"next": reverse("item", args=[item.pk])}
    assert stored.options == tuple(MATRIX.options[at] for at in (2, 0, 1, 5, 3, 4))
    assert stored.cells == MATRIX.cells
    assert bytes(item.plates.get().data) == draw_plate(stored, "numbers")
    assert sealed_option(item) == MATRIX.options[1]
    assert (item.origin, item.options, item.pictured) == ("written", [""] * 6, True)


def test_the_option_made_first_lands_anywhere_and_its_order_is_never_written(
    writing, monkeypatch, in_process
):
    monkeypatch.setattr(readers, "draw_plate", lambda one, _: one.model_dump_json().encode())
    monkeypatch.setattr(composing, "look_alikes", lambda _: [])
    made = generate(Random(3), 2, options=10).matrix
    places = set()

    with CaptureQueriesContext(connection) as queries:
        for _ in range(12):
            start = transaction.savepoint()
            writing.post(reverse("compose"), fields(spec=made.model_dump_json()))
            item = Item.objects.get()
            assert sealed_option(item) == made.options[0]
            places.add(read_matrix(item.spec).options.index(made.options[0]))
            transaction.savepoint_rollback(start)  # or it would be refused as sealed already

    written = "".join(query["sql"] for query in queries)
    assert len(places) > 1
    assert item.spec in written
    assert made.model_dump_json() not in written


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"second": 1}, "The two answers differ"),
        ({"second": ""}, "Choose the correct option twice"),
        ({"first": 6, "second": 6}, "Choose the correct option twice"),
        ({"warranted": ""}, "are original"),
        ({"pool": "other"}, "did not arrive"),
        ({"spec": spec(figure(), figure())}, "options 1 and 2 are the same"),
        ({"spec": spec(figure(), {}, cells=[{}] * 8)}, "The grid is blank"),
        ({"spec": spec(figure(), {}, cells=[figure()] * 9)}, "at cells: give at most 8"),
        (
            {"spec": spec({}, figure(size="small"), figure(layout="core", size="medium"))},
            "Options B and C look alike",
        ),
    ],
)
def test_a_refusal_says_why_in_both_languages_and_keeps_nothing(writing, changes, fault):
    logged = LogEntry.objects.count()

    english, spanish = (
        writing.post(reverse("compose"), fields(**changes), headers=headers)
        for headers in ({}, SPANISH)
    )

    assert (english.status_code, list(english.json())) == (400, ["fault"])
    assert fault in english.json()["fault"]
    assert fault not in spanish.json()["fault"]
    assert (Item.objects.count(), LogEntry.objects.count()) == (0, logged)


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        ("[", "$: no es JSON"),
        (json.dumps([{}] * 201), "$: pon 200 como máximo"),
        (json.dumps([figure(count=2)]), "0.layers.0: solo la disposición «cluster» admite"),
        (json.dumps([figure(size="<b>")]), "size: elige entre 'small', 'medium', 'large'"),
    ],
    ids=["broken", "too many", "count", "size"],
)
def test_a_faulty_figure_is_explained_in_spanish(writing, cells, problem):
    reply = writing.post(reverse("compose-cells"), {"cells": cells}, headers=SPANISH)

    assert reply.status_code == 400
    assert problem in reply.json()["fault"]


def test_drawing_uses_the_generators_code_and_writes_nothing(writing, caplog):
    cell = MATRIX.cells[0]

    with CaptureQueriesContext(connection) as queries:
        drawn = writing.post(reverse("compose-cells"), {"cells": f"[{cell.model_dump_json()}]"})
        whole = writing.post(reverse("compose-preview"), fields())

    assert draw_cell(cell) in drawn.json()["drawings"][0]
    assert b64decode(whole.json()["plate"].split(",")[1]) == draw_plate(MATRIX)
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT", "SAVEPOINT", "RELEASE"}
    assert caplog.records == []
    assert all("no-store" in one["Cache-Control"] for one in (drawn, whole))


def test_the_preview_warns_of_an_option_that_the_others_were_varied_from(writing):
    varied = spec(figure(fill="grey"), figure(), figure(size="small"), figure(shape="cross"))
    even = spec(*(figure(fill=f, size=s) for f in ("grey", "black") for s in ("small", "large")))

    warned, calm = (
        writing.post(reverse("compose-preview"), fields(spec=one)).json()["advice"]
        for one in (varied, even)
    )

    assert "a guesser would pick B," in warned[0]
    assert calm == warned[1:] == ["Exactly one option fits the rules that Lacre's solver knows."]


def test_recomposing_makes_a_new_version_in_the_same_pool(writing):
    writing.post(reverse("compose"), fields())
    address = reverse("recompose", args=[Item.objects.get().pk])

    writing.post(address, fields(first=4, second=4, pool="practice"))

    item = Item.objects.get()
    assert (item.version, item.pool, item.plates.count()) == (2, "benchmark", 1)
    assert sealed_option(item) == MATRIX.options[4]


def test_only_its_author_recomposes_a_matrix_and_only_until_its_test_opens(
    writing, author, operator
):
    writing.post(reverse("compose"), fields())
    item = Item.objects.get()
    address = reverse("recompose", args=[item.pk])

    assert client_of(make_user("author", "other")).post(address, fields()).status_code == 404
    assert writing.get(reverse("recompose", args=[write_item(author).pk])).status_code == 404
    make_open_test(operator, [item])
    assert "cannot change" in text_of(writing.get(address))
    assert "cannot change" in writing.post(address, fields()).json()["fault"]
