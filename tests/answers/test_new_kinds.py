"""What an item's form lets an answer say: domains, tolerances, labels, and the later kinds."""

import pytest

from lacre.answers.exact.understanding import check_form, understand, unit_in_words
from lacre.answers.forms import Form
from lacre.drawing.maths import typeset
from lacre.errors import InputError
from lacre.terms import Language
from tests.answers.marking import labelled, marked, over, real, whole
from tests.forms import NUMBER, expression, quantity, set_of, tuple_of

INTERVAL, MATRIX, RATIO = (Form(kind=kind) for kind in ("interval", "matrix", "ratio"))
X, N = over(real("x")), over(whole("n", "n >= 1"))
XY = over(real("x"), real("y"), kind="equation")
SPEEDS = over(real("v", "0 < v < c"), real("c"))
POINT, PAIR = labelled(x=NUMBER, y=NUMBER), tuple_of(NUMBER, NUMBER)
COLUMN = Form(kind="matrix", rows=3, columns=1)
NAMED = over(*map(real, [r"v_{\max}", "v'", r"\dot{x}", r"\hat{z}", r"\Delta t", "v", r"M_\odot"]))

# A form, a key, answers that are right, and answers that are read and wrong.
CASES = [
    (N, "⌈n/2⌉", ["⌊(n+1)/2⌋", "n - floor(n/2)"], ["⌊n/2⌋", "n/2"]),
    (N, "(2n-1)!!", ["(2n)!/(2^n n!)", r"\frac{(2n)!}{2^n \cdot n!}"], ["(2n+1)!!"]),
    (N, "(-1)^n", [r"\cos(n\pi)", r"1 - 2(n \bmod 2)"], ["(-1)^(n+1)", "1"]),
    (N, "n 2^{n-1}", ["n2^{n-1}", "2^n n/2", "a_n = n*2^(n-1)"], ["n 2^n"]),
    (N, "min(n, 100)", ["100 - max(100 - n, 0)"], ["n", "min(n, 101)"]),
    (over(whole("n", "n ≥ 0"), whole("k", "0 ≤ k ≤ n")), r"\binom{n}{k}", ["n!/(k!(n-k)!)"], ["n"]),
    (SPEEDS, "1/√(1−v²/c²)", ["√(c²/(c²−v²))", r"\gamma = c/\sqrt{c^2-v^2}"], ["1/√(1+v²/c²)"]),
    (X, "|x-100|", ["|100-x|", "sqrt((x-100)^2)"], ["100-x", "x-100"]),
    (X, "100-x", ["-(x-100)"], ["|x-100|"]),
    (X, "10^6-x", [], ["|x-10^6|"]),
    (X, "1", ["cosh(x)^2 - sinh(x)^2", "x/x"], ["sign(x + 50)"]),
    (X, "cosh(x)^2 - sinh(x)^2", ["1"], ["2"]),
    (X, "x(x-1)/2", ["x!/(2 (x-2)!)"], ["x(x+1)/2"]),
    (over(real("p"), real("m")), r"\frac{p^2}{2m}", ["p^2/2m", "1/2 p^2/m"], ["p^2 m/2"]),
    (NAMED, r"v_{\max} v'", ["v' v_max", r"v^\prime v_{\text{max}}"], ["v_max v", "v'^2"]),
    (NAMED, r"\dot{x} \Delta t", ["Δt ẋ", r"\dot x\,\Delta t"], [r"\hat{z} \Delta t"]),
    (NAMED, r"2M_\odot \hat{z}", [r"\hat{\mathbf{z}} \cdot 2 M_{\odot}"], ["2 M_☉"]),
    (NUMBER, "32", ["2^5 = 32", "n = 2^5", "$32", "₡32", "32 ways", "32 days", "40_8"], ["33"]),
    (NUMBER, "(√5-1)/2", [r"\frac{\sqrt5-1}{2} \approx 0.618"], ["0.618"]),
    (NUMBER, "0.618", [r"\frac{\sqrt5-1}{2} \approx 0.618"], ["(√5-1)/2"]),
    (NUMBER, "Gamma(1/4)^2", [r"\Gamma^2(1/4)"], ["Gamma(1/16)"]),
    (NUMBER, "1 - γ", [r"1-\gamma", "1 - EulerGamma"], ["0.4227843351"]),
    (INTERVAL, "[2, 7)", ["2 ≤ x < 7", r"x \in [2,7)", "7 > t >= 2", "[2;7["], ["[2,7]", "(2,7)"]),
    (INTERVAL, "x ≠ 3", ["(-∞,3) U (3,∞)", r"\mathbb{R}\setminus\{3\}", "x<3 or x>3"], ["ℝ"]),
    (INTERVAL, "|x - 1| < 2", ["(-1, 3)"], ["|x + 1| < 2", "|x - 1| > 2"]),
    (INTERVAL, "|x| ≥ 2", ["(-∞, -2] ∪ [2, ∞)"], ["|x| > 2"]),
    (MATRIX, "[[1, -1], [-1, 2]]", [r"\begin{pmatrix}2&1\\1&1\end{pmatrix}^{-1}"], []),
    (INTERVAL, "[0, 2]", ["[1,2] ∪ [0,1)", "x ≥ 0 and x ≤ 2", "[0,5] ∩ [-1,2]"], ["[0,1) ∪ (1,2]"]),
    (INTERVAL, "{-1} ∪ (0,5; ∞)", ["x > 1/2 or x = -1"], ["x > 1/2"]),
    (over(real("a"), kind="interval"), "(-a, 2a]", ["-a < x ≤ a + a"], ["(-a, 2a)", "(a, 2a]"]),
    (XY, "y = 3x + 1", ["6x - 2y + 2 = 0", "x = (y-1)/3"], ["y = 3x", "y > 3x + 1"]),
    (XY, "x + y > 1", ["2 - 2y < 2x"], ["x + y < 1", "x + y ≥ 1"]),
    (MATRIX, "[[1, 2], [3, 4]]", [r"\frac12\begin{bmatrix}2&4\\6&8\end{bmatrix}", "[1, 2; 3, 4]"],
     ["[[1, 3], [2, 4]]", "(1, 2, 3, 4)"]),
    (MATRIX, r"\begin{pmatrix}1\\2\end{pmatrix}", ["(1, 2)", "(1,2)^T"], ["[[1, 2]]"]),
    (COLUMN, "(1/3, 2/3, 2/3)", [r"\frac{1}{3}(1,2,2)", "v = <1/3, 2/3, 2/3>"], ["(1, 2, 2)"]),
    (COLUMN, "(-3, 6, 0)", [r"3(2\hat j - \hat i)", r"-3\mathbf{i} + 6\mathbf{j}"], [r"6\hat{z}"]),
    (MATRIX, "[[1, -2], [3, -4]]", ["[1 -2; 3 -4]"], ["(-1, -1)"]),
    (MATRIX, "(1/2, 3/2)", ["(0,5, 1,5)"], ["(0, 5, 1, 5)"]),
    (RATIO, "3:4", ["6 : 8", "3/4", "3 to 4", "AB:BC = 1:4/3"], ["4:3", "3:4:1"]),
    (POINT, "x=4, y=9", ["y=9, x=4", "(4, 9)", "(y, x) = (9, 4)", "x = 4 and y = 9"], ["y=4, x=9"]),
    (tuple_of(X, INTERVAL), "(|x-100|, [0, 1))", ["|100-x|; 0 ≤ t < 1"], ["(100-x, [0, 1))"]),
    (set_of(NUMBER), "{2, -5}", ["x = 2 or x = -5", r"x=-5 \text{ o } x=2", "x = 2, -5"], ["2"]),
    (set_of(POINT), "{(1, 2), (3, 4)}", ["x=3, y=4 or y=2, x=1"], ["x=1, y=2"]),
    (set_of(XY), "y = x, y = -x", ["x + y = 0 or x = y", "y = ±x"], ["y = x"]),
    (quantity("C", 3), "3.20e-19", ["2e", "2 e", "e*2"], ["5.44"]),
    (quantity("Nm", 2), "3 J", ["3 N m", "3 Nm", "0.003 kNm"], ["3 mN m"]),
    (quantity("km", 4), "1.496e8", ["1 AU", "1 au"], ["2 AU"]),
    (quantity("kg", 3), "3.98e30", [r"2\,M_\odot", "2 solar masses"], [r"3 M_{\odot}"]),
    (quantity("nm", 2), "0.30", [r"\lambda = \frac{hc}{E} \approx 3\,\text{\AA}"], [r"30 \AA"]),
    (quantity("m/s", 2), "10", ["36 km/h = 10 m/s", "v = 108/3 ≈ 36 km/h"], ["100/3 ≈ 33 km/h"]),
]  # fmt: skip


@pytest.mark.parametrize(("form", "key", "right", "wrong"), CASES, ids=[it[1] for it in CASES])
def test_a_key_accepts_its_value_and_no_other(form, key, right, wrong):
    check_form(form)

    assert {it: marked(it, key, form) for it in [key, *right, *wrong]} == {
        it: it not in wrong for it in [key, *right, *wrong]
    }


@pytest.mark.parametrize(("form", "key"), [it[:2] for it in CASES], ids=[it[1] for it in CASES])
def test_what_is_shown_can_be_drawn_and_is_what_is_sealed(form, key):
    shown = understand(key, form)

    assert typeset(shown.latex).shapes
    assert marked(shown.plain, key, form)
    assert marked(shown.latex, key, form)


@pytest.mark.parametrize(
    ("text", "form", "reason"),
    [
        (r"x \in [3,5]", NUMBER, "pair or an interval"),
        ("(3,5)", NUMBER, "pair or an interval"),
        ("x = 2 or x = -5", NUMBER, "several values"),
        ("x = 4, y = 9", NUMBER, "several values"),
        ("x = 4 y = 9", NUMBER, "several values"),
        (r"x = 4 \Rightarrow y = 9", NUMBER, "several values"),
        ("x = 3 = 5", NUMBER, "sides"),
        ("z = 1 + i = 1 - i", NUMBER, "sides"),
        ("1/2 ≈ 7", NUMBER, "sides"),
        ("2x = 6", NUMBER, "not a known"),
        ("x(x+1) = 6", NUMBER, "not a known"),
        ("sin(x) = 1/2", NUMBER, "not a known"),
        ("2 thirds", NUMBER, "not a known"),
        ("5 or more", NUMBER, "not a known"),
        ("5 km", NUMBER, "not a known"),
        ("19_8", NUMBER, "not a number"),
        ("x^2 = 4", X, "sides"),
        (r"\frac{dy}{dx}", expression("d", "x", "y"), "derivative"),
        ("y = 4, x = 9", PAIR, "does not name its parts"),
        ("a = 4, b = 9", POINT, "asks for x, y"),
        ("x = 4, y = 9", set_of(NUMBER), "different things"),
        ("{1,000}", set_of(NUMBER), "ambiguous"),
        ("[7, 2]", INTERVAL, "below its second"),
        ("x^2 < 4", INTERVAL, "An interval is needed"),
        ("x > 1 or y < 0", INTERVAL, "The unknown is x"),
        ("y > 1", Form(kind="interval", label="x"), "The unknown is x"),
        ("x < 1 and x > 3", INTERVAL, "unclear how"),
        ("50 centésimas", NUMBER, "not a known"),
        ("60 ≈ 50", NUMBER, "sides"),
        ("(0, 5), (2, 7)", INTERVAL, "unclear how"),
        ("x + y = y + x", XY, "are the same"),
        ("3x + 1", XY, "two sides"),
        ("(1, 2)", COLUMN, "3 by 1"),
        ("[[1, 2], [3]]", MATRIX, "one length"),
        ("3", RATIO, "two terms"),
        ("3 mN", quantity("N m", 2), "does not convert"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_not_understood_is_refused(text, form, reason):
    with pytest.raises(InputError, match=reason):
        understand(text, form)


@pytest.mark.parametrize(
    ("answer", "key", "form"),
    [("48°", "48", NUMBER), ("25%", "25", NUMBER), ("n!/(2 (n-2)!)", "n(n-1)/2", N),
     ("E/kT", "E/(k T)", expression("E", "k", "T"))],
)  # fmt: skip
def test_an_answer_that_may_yet_be_right_is_left_to_a_person(answer, key, form):
    assert marked(answer, key, form) is None


@pytest.mark.parametrize(
    ("language", "plain"), [(Language.ENGLISH, "367707"), (Language.SPANISH, "367.707")]
)
def test_the_tests_language_settles_a_comma(language, plain):
    assert understand("367{,}707", NUMBER, language).plain == plain


def test_in_spanish_one_comma_in_a_set_may_be_a_decimal_mark():
    key = understand("{2.5}", set_of(NUMBER)).forms

    assert understand("x = 2,5", set_of(NUMBER), Language.SPANISH).forms.answers(key) is None
    assert understand("x = 2,5", set_of(NUMBER), Language.ENGLISH).forms.answers(key) is False


def test_in_english_a_comma_between_numbers_is_no_decimal_mark():
    assert understand("3,5", NUMBER, Language.SPANISH).plain == "3.5"
    with pytest.raises(InputError, match="separates two numbers"):
        understand("3,5", NUMBER, Language.ENGLISH)


@pytest.mark.parametrize(
    ("form", "key", "right", "wrong"),
    [
        (Form(kind="number", tolerance="2%"), "50", ["49", "51"], ["48.998", "51.002", "-50"]),
        (Form(kind="number", tolerance="2%"), "0", ["0"], ["1e-30"]),
        (Form(kind="number", tolerance="0.01"), "pi", ["3.14", "22/7"], ["3.13", "3.152"]),
        (Form(kind="number", tolerance="0.5"), "0.2", ["-0.3", "0.7"], ["0.701"]),
        (Form(kind="quantity", unit="m/s", tolerance="1%"), "10", ["36.36 km/h"], ["36.37 km/h"]),
    ],
)
def test_a_tolerance_includes_its_edge_and_little_more(form, key, right, wrong):
    assert len(understand(key, form).forms.sealed) == 1
    assert [marked(it, key, form) for it in right + wrong] == [it in right for it in right + wrong]


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        (over(real("x", "x > y"), real("y", "y < x")), "name each other"),
        (over(real("x", "0 < y < 1")), "is no range for x"),
        (over(real("x", "x < z")), "is no range for x"),
        (over(whole("n", "0.2 < n < 0.8")), "No values"),
        (over(real("x"), kind="interval").model_copy(update={"label": "x"}), "unknown"),
        (labelled(**{"x+1": NUMBER, "y": NUMBER}), "cannot name a value"),
        (labelled(theta=NUMBER, θ=NUMBER), "same name"),
    ],
)
def test_a_form_that_no_answer_could_meet_is_refused(form, reason):
    with pytest.raises(InputError, match=reason):
        check_form(form)


@pytest.mark.parametrize(
    ("unit", "english", "spanish"),
    [
        ("mN", "millinewton", "milinewton"),
        ("Nm", "newton meter", "newton metro"),
        ("AU", "astronomical unit", "unidad astronómica"),
        ("km/s²", "kilometer per second squared", "kilómetro por segundo al cuadrado"),
        ("mil", "artillery mil, an angle", "milésima de artillería, un ángulo"),
    ],
)
def test_a_unit_is_named_in_words(unit, english, spanish):
    assert [unit_in_words(unit, it) for it in ("en", "es")] == [english, spanish]
