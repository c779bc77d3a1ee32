import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lacre.answers.exact.understanding import check_form, understand
from lacre.answers.forms import MAX_SEALED, Form
from lacre.drawing.maths import typeset
from lacre.errors import InputError
from tests.forms import NUMBER, TEXT, expression, quantity, set_of, tuple_of

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text(encoding="utf-8"))
LATER = json.loads((Path(__file__).parent / "later_vectors.json").read_text(encoding="utf-8"))


def sealed(text, form):
    return understand(text, form).canonical


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["text"])
def test_the_canonical_form_never_changes(vector):
    form = Form.model_validate(vector["form"])

    assert sealed(vector["text"], form).decode() == vector["canonical"]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["text"])
def test_what_was_understood_can_be_drawn_and_read_again(vector):
    form = Form.model_validate(vector["form"])
    understood = understand(vector["text"], form)

    assert typeset(understood.latex).shapes
    assert sealed(understood.plain, form) == understood.canonical


@pytest.mark.parametrize("vector", LATER, ids=lambda vector: vector["text"])
def test_nor_do_the_forms_of_domains_tolerances_and_the_later_kinds(vector):
    forms = understand(vector["text"], Form.model_validate(vector["form"])).forms

    assert [form.decode() for form in forms.sealed] == vector["sealed"]
    assert len(forms.sealed) <= MAX_SEALED


def test_threads_get_the_same_forms():
    def canonical(vector):
        return sealed(vector["text"], Form.model_validate(vector["form"])).decode()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(canonical, VECTORS * 2)) == [v["canonical"] for v in VECTORS * 2]


@pytest.mark.parametrize(
    ("text", "plain"),
    [("1/2x", "1/2*x"), ("e^2x", "e^2*x"), ("log x", "ln(x)"), ("sin x^2", "sin(x^2)")],
)
def test_a_convention_shows_in_how_it_was_understood(text, plain):
    assert understand(text, expression("x")).plain == plain


def test_a_positive_variable_is_never_tried_below_zero():
    real, positive = expression("x"), expression("x", positive=True)

    assert sealed("sqrt(x^2)", positive) == sealed("x", positive)
    assert sealed("sqrt(x^2)", real) != sealed("x", real)


def test_a_declared_variable_hides_a_constant_or_function():
    form = expression("e", "gamma", "mass")

    assert sealed("e", form) != sealed("exp(1)", form)
    assert sealed(r"\gamma(e + mass)", form) == sealed("gamma*mass + γe", form)


def test_an_undeclared_variable_is_named_with_the_declared_ones():
    with pytest.raises(InputError, match=r"“y” is not known. The variables are: t, x"):
        understand("x + y", expression("x", "t"))


@pytest.mark.parametrize(
    ("text", "unit", "figures", "plain"),
    [
        ("36 km/h", "m/s", 3, "10.0 m/s"),
        ("9,8051", "m/s^2", 3, "9.81 m/s^2"),
        (r"981\,\mathrm{cm\,s^{-2}}", "m/s²", 3, "9.81 m/s^{2}"),
        (r"\frac{1}{4}\ \frac{\text{km}}{\text{min}}", "km/h", 2, "15 km/h"),
        ("v = 3 x 10^8 m/s", "km/s", 2, "3.0e5 km/s"),
        ("2.5", "kg", 1, "3 kg"),
        ("-2.5", "kg", 1, "-3 kg"),
        ("9.996 N", "N", 3, "10.0 N"),
        ("pi/8 rad", "°", 2, "23 °"),
        (r"25\,^\circ\text{C}", "K", 5, "298.15 K"),
        ("212 °F", "°C", 3, "100 °C"),
        ("4.18 J/g °C", "J/(kg K)", 3, "4.18e3 J/(kg K)"),
        ("2 min", "s", 3, "120 s"),
        ("3 kilómetros por hora", "m/h", 1, "3e3 m/h"),
        (r"4.7\,\mathrm{k}\Omega", "ohm", 2, "4.7e3 ohm"),
        (r"5\ \mu\text{m}", "nm", 4, "5000 nm"),
        ("1.6e-19 J", "eV", 2, "1.0 eV"),
        ("60 rpm", "rad/s", 3, "6.28 rad/s"),
        ("50 /s", "Hz", 2, "50 Hz"),
        ("0 km", "m", 2, "0 m"),
    ],
)
def test_a_quantity_is_converted_and_rounded(text, unit, figures, plain):
    assert understand(text, quantity(unit, figures)).plain == plain


def test_quantities_differ_within_their_figures_only():
    form = quantity("m", 3)

    assert sealed("1.234 km", form) == sealed("1230", form) != sealed("1240", form)


@pytest.mark.parametrize(
    ("text", "form", "reason"),
    [
        ("3 kg", quantity("m", 2), "“kg” does not convert to m"),
        ("3 Hz", quantity("rad/s", 2), "does not convert"),
        ("3 blorps", quantity("m", 2), "not a known unit"),
        ("3 m^99", quantity("m", 2), "not a known unit"),
        ("3 dB", quantity("%", 2), "not a known unit"),
        ("sqrt(-1) m", quantity("m", 2), "real number"),
        ("(1, 2, 3)", tuple_of(NUMBER, NUMBER), "2 parts"),
        ("(1, )", tuple_of(NUMBER, NUMBER), "empty"),
        ("{0,5, 2}", set_of(NUMBER), "semicolons"),
        ("word " * 100, TEXT, "too long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_answer_that_misses_its_form_says_how(text, form, reason):
    with pytest.raises(InputError, match=reason):
        understand(text, form)


def test_the_form_tells_a_decimal_comma_from_a_separator():
    pair = tuple_of(NUMBER, NUMBER)

    assert sealed("(1,500)", pair) == sealed("x = 1, y = 500", pair)
    assert sealed("(0,5, 1,5)", pair) == sealed("(1/2; 3/2)", pair)
    assert sealed("x = 2 or x = -2", set_of(NUMBER)) == sealed("±2", set_of(NUMBER))


@pytest.mark.parametrize(
    "form",
    [
        expression("sin"),
        expression("pi"),
        expression("2x"),
        expression("theta", "θ"),
        set_of(quantity("blorp", 2)),
    ],
)
def test_a_form_that_no_answer_could_meet_is_refused(form):
    with pytest.raises(InputError):
        check_form(form)
