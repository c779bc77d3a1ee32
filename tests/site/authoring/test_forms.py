"""From what an author types about an answer to its form, and back."""

import pytest

from lacre.answers.forms import Form, Variable
from lacre.errors import InputError
from lacre.items.described.parts import Part, form_of, parts_of
from tests.forms import expression

DESCRIBED = [
    ("number", [Part(tolerance="2%")]),
    ("quantity", [Part(unit="m/s", tolerance="0.05")]),
    ("expression", [Part(variables="v", positive="c", integers="n", bounds="0 < v < c; n >= 1")]),
    ("expression", [Part(variables="n, m, x", positive="m, n", integers="n")]),
    ("interval", [Part(label="t", positive="a")]),
    ("equation", [Part(variables="x, y")]),
    ("matrix", [Part(shape="2x3", variables="theta")]),
    ("matrix", [Part()]),
    ("ratio", [Part()]),
    ("tuple", [Part(label="x"), Part("quantity", unit="s", figures="2", label="t")]),
    ("set", [Part(label="x"), Part(label="y")]),
]


@pytest.mark.parametrize(("kind", "parts"), DESCRIBED)
def test_a_form_comes_back_from_its_parts(kind, parts):
    form = form_of(kind, parts)

    assert (form.kind, form_of(kind, parts_of(form))) == (kind, form)


def test_a_variable_of_the_first_release_gains_a_domain_and_nothing_else():
    again = form_of("expression", parts_of(expression("m", "k", positive=True)))

    assert again.variables == tuple(Variable(name=it, positive=True, domain="real") for it in "mk")


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ("0 < v_0 < c, c > 1", ["0 < v_0 < c", "c > 1"]),
        (r"0,5 \le v_{0} \leq c", [r"0,5 \le v_{0} \leq c", ""]),
        ("1 ≤ c; v_0 < c;", ["v_0 < c", "1 ≤ c"]),
    ],
)
def test_each_range_goes_to_its_variable(bounds, expected):
    form = form_of("expression", [Part(variables="v_0, c", bounds=bounds)])

    assert [variable.bounds for variable in form.variables] == expected


@pytest.mark.parametrize(
    ("typed", "stored"), [("2 %", "2%"), ("±0,05", "0.05"), (".5", "0.5"), ("1E-3", "1e-3")]
)
def test_a_tolerance_is_read_as_people_write_it(typed, stored):
    assert form_of("number", [Part(tolerance=typed)]).tolerance == stored


@pytest.mark.parametrize(("typed", "shape"), [("2 × 3", (2, 3)), ("3", (3, 1)), ("1x4", (1, 4))])
def test_a_shape_is_rows_by_columns_or_a_length(typed, shape):
    form = form_of("matrix", [Part(shape=typed)])

    assert (form.rows, form.columns) == shape


def test_what_a_kind_has_no_use_for_is_ignored():
    part = Part(variables="x", unit="m", bounds="?", tolerance="?", label="x", shape="?")

    assert form_of("text", [part]) == Form(kind="text")


@pytest.mark.parametrize(
    ("kind", "parts", "reason"),
    [
        *(
            ("number", [Part(tolerance=it)], "Write the tolerance")
            for it in ("0", "-1", "51%", "1,500", "2 m", "%", "±")
        ),
        ("quantity", [Part(unit="m", figures="2", tolerance="1%")], "not both"),
        ("quantity", [Part(tolerance="1%")], "quantity's unit"),
        ("tuple", [Part(tolerance="1%"), Part()], "no tolerance"),
        ("tuple", [Part(label="x"), Part()], "label of its own"),
        ("tuple", [Part(label="x"), Part(label="x")], "label of its own"),
        ("interval", [Part(label="x" * 25)], "short name"),
        ("equation", [Part()], "variables"),
        ("expression", [Part(variables="x", bounds="0 < y < 1")], "not a range"),
        ("expression", [Part(variables="x", bounds="x")], "not a range"),
        ("expression", [Part(variables="x", bounds="x > 0, x < 1")], "two ranges"),
        ("expression", [Part(variables="x", bounds="x > " + "1" * 99)], "too long"),
        *(("matrix", [Part(shape=it)], "Write the shape") for it in ("0x2", "13", "2x", "big")),
    ],
)
def test_a_description_that_cannot_be_met_names_its_cure(kind, parts, reason):
    with pytest.raises(InputError, match=reason):
        form_of(kind, parts)
