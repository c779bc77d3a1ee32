import json

import pytest

from lacre.errors import InputError
from lacre.measure.responses import read_responses
from lacre.tables.source import Source
from tests import axe
from tests.simulated import simulate


@pytest.fixture
def file(tmp_path):
    scores = simulate(320, [-1.5, -1, 0, 0.3, 1, 2], [1, 2, 0.7, 1.5, 1, 1], missing=0.05)
    rows = [
        ",".join([f"p{n}", *(f"{x:.0f}".replace("nan", "") for x in row)])
        for n, row in enumerate(scores)
    ]
    (tmp_path / "people.csv").write_text("\n".join(["who,q1,q2,q3,q4,q5,<b>q6", *rows]))
    return tmp_path / "people.csv"


def test_the_json_has_each_item_and_names_its_scale(lacre, file):
    report = json.loads(lacre("calibrate", file, "--model", "rasch", "--json").stdout)

    assert [item["item"] for item in report["items"]] == ["q1", "q2", "q3", "q4", "q5", "<b>q6"]
    assert {item["discrimination"] for item in report["items"]} == {1}
    assert report["items"][0]["difficulty"] < 0 < report["items"][-1]["difficulty"]
    assert "logits" in report["scale"]
    assert "not items: who" in report["notes"][0]


@pytest.mark.browser
def test_the_page_draws_each_curve_and_the_map(lacre, file, page):
    result = lacre("calibrate", file, "--html", file.with_suffix(".html"))
    page.goto(file.with_suffix(".html").as_uri())

    assert "320 people, 6 items" in result.stdout
    assert page.locator(".curves figcaption").all_inner_texts()[-1] == "<b>q6"
    assert page.locator(".map .badge").all_inner_texts()[0] == "<b>q6"
    assert sum(map(int, page.locator(".map text").all_text_contents())) == 320
    axe.check(page)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,0\n0,\n",
        "name,a,b\nAna,1,0\nLuis,0,\nTotal,1,0\n",
        "\ufeffID;a;b;Total\r\n1;VERDADERO;FALSO;1\r\n2;FALSO;NA;0\r\n",
        '"","a","b"\n"1",1,0\n"2",0,NA\n',
        ",a,b\n0,1.0,0.0\n1,0.0,\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(text):
    responses = read_responses(Source("r.csv", text.encode()))

    assert (responses.items, str(responses.scores.tolist())) == (
        ("a", "b"),
        "[[1.0, 0.0], [0.0, nan]]",
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a,b\n1,0\n0,1\n1,2\n", "row 4, column “b”: “2” is not a response"),
        ("1,0,1\n0,1,1\n", "no header"),
        ("a,b\nA,C\nB,D\n", "no column of responses"),
        ("a,a\n1,0\n0,1\n", "more than one column"),
    ],
)
def test_bad_input_names_its_place(text, reason):
    with pytest.raises(InputError, match=reason):
        read_responses(Source("r.csv", text.encode()))
