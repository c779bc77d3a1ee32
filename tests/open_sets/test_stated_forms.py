import json

import pytest

from lacre.errors import InputError
from lacre.open_sets.reading import survey
from lacre.site.authoring.importing.template import template_csv
from tests.open_sets.sets import save
from tests.runner.standin import StandIn


@pytest.fixture
def row(tmp_path):
    def read(**columns):
        (entry,) = survey(save(tmp_path / "set.jsonl", [{"question": "Q", **columns}])).entries()
        return entry

    return read


@pytest.mark.parametrize(
    ("columns", "right", "wrong"),
    [
        ({"kind": "quantity", "unit": "m/s", "cifras": 2, "answer": 10}, "37 km/h", "40 km/h"),
        ({"kind": "number", "tolerance": "2%", "answer": 100}, "101.5", "103"),
        ({"tolerance": 0.05, "answer": 3.14}, "3.1", "3"),
        ({"kind": "expression", "positive": "x", "answer": "x"}, r"\sqrt{x^2}", "-x"),
        ({"kind": "text", "also accepted": "Lima | Los Reyes", "answer": "Rímac"}, "lima", "Cusco"),
        ({"tipo": "conjunto", "respuesta": "1, 2"}, "2, 1", "1, 3"),
        ({"kind": "algebra", "tolerance": 0, "answer": "2x"}, "x+x", "x"),
        ({"kind": "expression", "answer": "2x"}, "x+x", "x"),
    ],
)
def test_a_reply_is_marked_in_the_form_that_its_row_states(row, columns, right, wrong):
    key = row(**columns).key

    assert [key.mark(rf"\boxed{{{it}}}") for it in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    "columns",
    [
        {"kind": "tuple", "answer": "Fe = 56, Cu = 64"},
        {"kind": "tuple", "answer": "(1, 2, 3)"},
        {"kind": "vector", "answer": "(1, 2, 3)"},
        {"tolerance": "1%", "answer": "2"},
    ],
)
def test_what_only_the_key_says_of_a_form_is_not_told(row, columns):
    entry = row(**columns)

    assert (entry.key.stated is None, entry.item.form) == (False, None)


@pytest.mark.parametrize("key", ["x + 1", "2024-01-02"])
def test_a_key_that_is_not_of_its_kind_cannot_be_read(row, key):
    assert not row(kind="number", answer=key).key.is_read()


@pytest.mark.parametrize("kind", ["quantiy", "quantity"])
def test_a_form_that_cannot_be_made_is_refused_by_its_place(row, kind):
    with pytest.raises(InputError, match="line 1: its answer is not well described"):
        row(kind=kind, unit="florps", tolerance="1%", answer="2")


def test_the_sites_template_is_an_open_set(tmp_path):
    (path := tmp_path / "items.csv").write_bytes(template_csv())

    rows = list(survey(path).rows())

    assert rows[0].answer == "C"
    assert {row.key.is_read() for row in rows if not row.options.texts} == {True}


def test_a_stated_form_is_told_and_survives_in_the_replies(lacre, tmp_path):
    (path := tmp_path / "items.csv").write_text(
        "pregunta;A;B;respuesta;tipo;unidad;cifras significativas\n"
        "¿Cuál?;sí;no;2;;;\n¿Y?;sí;no;1;;;\n¿Rapidez?;;;9,8;cantidad;m/s;2\n",
        encoding="utf-8",
    )

    with StandIn(lambda call: r"\boxed{9.83}" if "m/s" in call.text else "Answer: B") as server:
        model = "--model", "openai-compatible/m", "--base-url", server.url
        ran = lacre("run", path, *model, "--out", tmp_path / "out", "--json")

    report = json.loads(ran.stdout)
    assert [(run["correct"], run["unread"]) for run in report["runs"]] == [(2, 0)]
    assert json.loads(lacre("score", *tmp_path.glob("out/*.jsonl"), "--json").stdout) == report
