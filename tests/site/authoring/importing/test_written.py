"""The columns that describe a written answer, and what the answer itself adds to them."""

import re
from datetime import time

import pytest

from lacre.answers.forms import Form, Variable
from lacre.items.identity import identity
from lacre.pages.translation import explain
from lacre.site.authoring.importing.reading import Upload, read_rows
from lacre.site.models import Item
from lacre.site.stored_items import as_record
from tests.site.authoring.importing.files import as_csv, drawn, preview, upload
from tests.site.authoring.importing.save_workbooks import UP, rich
from tests.site.authoring.importing.test_cells import notes_of, only, seals, xlsx
from tests.site.cast import client_of, make_user


def sheet(kind, answer, cells=None, *, question="Q", save=as_csv):
    cells = cells or {}
    return save(["question", "kind", "answer", *cells], [question, kind, answer, *cells.values()])


def form(row):
    return row.draft.item.form


@pytest.fixture
def author(operator):
    return client_of(make_user("author"))


@pytest.mark.parametrize("save", [as_csv, xlsx])
@pytest.mark.parametrize(
    ("kind", "answer", "cells", "right", "wrong"),
    [
        ("expression", "ceil(n/2)", {"integer variables": "n"}, "floor((n+1)/2)", "n/2"),
        ("expresión", "|n|", {"variables enteras": "n", "rangos": "n >= 1"}, "n", "-n"),
        ("expression", "|v - c|", {"variables": "v, c", "ranges": "0 < v < c"}, "c - v", "v - c"),
        ("number", "200", {"tolerance": "2%"}, "203.9", "204.1"),
        ("cantidad", "2", {"unidad": "m", "tolerancia": "0,05"}, "204 cm", "2.06"),
        ("tuple", "(3, 2)", {"part labels": "v, a"}, "a = 2, v = 3", "a = 3, v = 2"),
        ("tupla", "v = 3, a = 2", {}, "a = 2, v = 3", "(2, 3)"),
        ("intervalo", "[2,100)", {"incógnita": "t"}, "2 <= t < 100", "[2, 100]"),
        ("inequality", "x > 5", {"variables": "x"}, "(5, inf)", "x >= 5"),
        ("interval", "(a, 2a]", {"positive variables": "a"}, "(a, a + a]", "(a, 3a]"),
        ("equation", "y = 2x + 1", {"variables": "x, y"}, "4x - 2y + 2 = 0", "y = 2x"),
        ("inecuación", "y > 2x", {"variables": "x, y"}, "2x < y", "y < 2x"),
        ("matriz", "[[1,200],[3,4]]", {"dimensiones": "2x2"}, "[[1, 200],[3,4]]", "[[1,2],[3,4]]"),
        ("vector", "(1, 2, 3)", {}, r"\begin{pmatrix}1\\2\\3\end{pmatrix}", "(3, 2, 1)"),
        ("razón", "3:4", {}, "6:8", "4:3"),
        ("set of ratios", "{1:2, 3:4}", {}, "{6:8, 2:4}", "{1:2}"),
        ("number", "€12.50", {}, "25/2", "12"),
        ("text", "aluminium", {"also accepted": "aluminum | Al"}, "AL", "alum"),
        ("texto", "cinc", {"también se acepta": "zinc\nZn"}, "zinc", "zinc Zn"),
    ],
)  # fmt: skip
def test_each_column_changes_what_is_right(save, kind, answer, cells, right, wrong):
    data = sheet(kind, answer, cells, save=save)

    row = only(data)

    assert (row.fault, notes_of(data)) == ("", "")
    assert seals(row, right)
    assert not seals(row, wrong)


def test_an_answer_lends_its_form_a_length_and_names_but_no_shape_or_variables():
    pair = form(only(sheet("tuple", "v = 3, a = 2")))

    assert [part.label for part in pair.parts] == ["v", "a"]
    assert form(only(sheet("vector", "(1, 2, 3)"))) == Form(kind="matrix", rows=3, columns=1)
    assert form(only(sheet("vector", "(1, 2)"))) == Form(kind="matrix", rows=2, columns=1)
    assert form(only(sheet("matrix", "[[1, 2], [3, 4]]"))) == Form(kind="matrix")
    assert "variables" in only(sheet("equation", "y = 2x")).fault


@pytest.mark.parametrize(
    ("kind", "answer", "cells", "count"),
    [
        ("tuple of texts", "New York, Lima, La Paz", {}, 3),
        ("tuple of expressions", "(mass, 2 mass, 0)", {"variables": "mass"}, 3),
        ("tuple of quantities", "1 m, 2 m, 3 km, 4", {"unit": "m", "cifras": "2"}, 4),
        ("tuple", "(x, y, z) = (1, 2, 3)", {}, 3),
        ("tuple", "(1, 2)", {}, 2),
        ("tuple", "1,5; 2", {}, 2),
        ("tuple", r"(\pi, \sqrt 2, 0)", {}, 3),
        ("tuple of texts", "salt and pepper, oil", {}, 2),
        ("tuple of equations", "x = 1, y = 2x", {"variables": "x, y"}, 2),
    ],
)
def test_a_tuple_is_as_long_as_its_answer(kind, answer, cells, count):
    row = only(sheet(kind, answer, cells))

    assert (row.fault, len(form(row).parts)) == ("", count)


def test_labels_that_the_question_does_not_mention_are_asked_about():
    files = [("items.csv", sheet("tuple", "p = 3, q = 5", question="Which two, and how many?"))]
    (asked,), _ = read_rows(Upload(files))
    (refused,), _ = read_rows(Upload(files, replies={asked.name: {"labels": "secret"}}))

    assert ["p, q" in explain(doubt.question) for doubt in asked.doubts] == [True]
    assert (asked.fault, refused.keyed) == ("", None)
    assert "would give a part of it away" in refused.fault
    assert only(sheet("tuple", "p = 3, q = 5", question="Find $p$ and $q$.")).doubts == []


@pytest.mark.parametrize(
    ("cell", "tolerance"),
    [((0.02, "0%"), "2%"), ((0.025, "0%"), "2.5%"), ((0.07, "0.0%"), "7%"), (0.02, "0.02"),
     ((0.004, "0.00"), "0.004"), ((2e-21, "0.0E+00"), "2e-21")],
)  # fmt: skip
def test_a_tolerance_is_relative_if_its_cell_shows_a_percentage(cell, tolerance):
    assert form(only(sheet("number", 5, {"tolerance": cell}, save=xlsx))).tolerance == tolerance


def test_a_tolerance_whose_percent_sign_is_only_its_formats_is_refused():
    fault = only(sheet("number", 5, {"tolerance": (2, '0"%"')}, save=xlsx)).fault

    assert "Sheet!D2 shows cannot be told" in fault


def test_a_power_in_a_range_is_kept():
    cells = {"variables": "x", "ranges": rich("0 < x < 10", ("2", UP))}

    row = only(sheet("expression", "|x - 100|", cells, save=xlsx))

    assert seals(row, "100 - x")
    assert form(row).variables[0].bounds == "0 < x < 10^{2}"


@pytest.mark.parametrize(
    ("data", "ratio"),
    [
        (sheet("ratio", (time(3, 4), "h:mm"), save=xlsx), "3:4"),
        (sheet("ratio", (time(1, 2, 3), "h:mm:ss"), save=xlsx), "1:2:3"),
        (sheet("ratio", "125:08:00"), "125:8"),
    ],
    ids=range(3),
)
def test_a_ratio_that_became_a_time_is_asked_about(data, ratio):
    assert only(data).is_waiting
    assert seals(only(data, answer="ratio"), ratio)


@pytest.mark.parametrize(
    ("kind", "answer", "thousands", "decimals"),
    [
        ("number", "367{,}707", "367707", "367.707"),
        ("tuple", "(1{,}500, 2)", "(1500, 2)", "(1.5, 2)"),
        ("interval", "x > 1,500", "(1500, inf)", "(1.5, inf)"),
        ("matrix", r"\begin{pmatrix}1,500&2\end{pmatrix}", "[[1500, 2]]", "[[1.5, 2]]"),
        ("ratio", "1,500:7", "1500:7", "3:14"),
    ],
)
def test_a_comma_that_parts_no_list_is_asked_about(kind, answer, thousands, decimals):
    data = sheet(kind, answer)

    assert only(data).is_waiting
    assert seals(only(data, answer="thousands"), thousands)
    assert seals(only(data, answer="decimals"), decimals)


def test_a_tolerance_that_may_be_thousands_is_asked_about():
    data = b"pregunta;tipo;respuesta;tolerancia\nQ;numero;90000;1.500"

    assert only(data).is_waiting
    assert form(only(data, tolerancia="thousands")).tolerance == "1500"


@pytest.mark.parametrize(
    ("kind", "answer", "cells", "why"),
    [
        ("ratio", "7319:2", {"tolerance": "2%"}, "Only a number or a quantity has a tolerance"),
        ("number", "7319", {"also accepted": "quokkas"}, "Only a text has other"),
        ("text", "oak", {"also accepted": "|".join(f"quokkas {n}" for n in range(12))}, "12 spel"),
        ("tuple", "(7319, 2)", {"part labels": "x, y, z"}, "once for each part"),
        ("tuple", "quokkas = 7319, y = 2", {"part labels": "x, y"}, "cannot be read"),
        ("matrix", "[[7319, 2]]", {"shape": "2x2"}, "cannot be read"),
        ("matrix", "[[7319, quokkas]]", {}, "cannot be read"),
        ("interval", "x > a", {"variables": "x, a"}, "column “unknown”"),
        ("interval", "[7319, 2]", {}, "cannot be read"),
        ("equation", "7319 x", {"variables": "x"}, "cannot be read"),
        ("ratio", "7319:quokkas", {}, "cannot be read"),
    ],
)
def test_a_faulty_row_says_why_without_its_answer(kind, answer, cells, why):
    fault = only(sheet(kind, answer, cells)).fault

    assert why in fault
    assert not re.search("quokkas|7319", fault)


def test_questions_that_all_have_a_colon_are_not_taken_for_yaml():
    data = as_csv(
        ["question", "kind", "answer"], *([f"Solve: x = {n}", "number", n] for n in range(9))
    )

    rows, _ = read_rows(Upload([("items.csv", data)]))

    assert [seals(row, str(n)) for n, row in enumerate(rows)] == [True] * 9


def test_the_preview_names_the_unit_and_shows_every_spelling(author):
    head = ["question", "kind", "answer", "unit", "tolerance", "also accepted"]
    rows = ["P", "quantity", "3", "mN", "1%", ""], ["Q", "text", "oak", "", "", "quercus"]

    cards = drawn(author, preview(author, as_csv(head, *rows)))

    assert all(it in cards for it in ("millinewton", "to within 1%", "Also accepted", "quercus"))


NUMBER = Form(kind="number")
LETTERS = (Variable(name="x"), Variable(name="m", positive=True))


@pytest.mark.parametrize(
    ("kind", "answer", "cells", "released"),
    [
        (
            "expression",
            "m x",
            {"variables": "x", "positive variables": "m", "ranges": "x > 1"},
            Form(kind="expression", variables=LETTERS),
        ),
        ("tuple", "v = 3, a = 2", {}, Form(kind="tuple", parts=(NUMBER, NUMBER))),
        ("number", "3", {"tolerance": "2%"}, NUMBER),
    ],
)
def test_a_file_that_the_first_release_imported_is_known_again(
    author, kind, answer, cells, released
):
    upload(author, sheet("number", "0"))
    older = as_record(Item.objects.get()).model_copy(update={"form": released})
    Item.objects.update(form=released.stored(), identity=identity(older))

    again = upload(author, sheet(kind, answer, cells))

    assert (again.status_code, Item.objects.count()) == (200, 1)
