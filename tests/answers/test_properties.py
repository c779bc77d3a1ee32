"""Equal values seal alike, and different ones do not."""

from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lacre.answers.exact.understanding import understand
from lacre.answers.forms import Form
from lacre.errors import InputError
from tests.answers.fuzz import count_read
from tests.answers.marking import labelled, marked, over, real, whole
from tests.forms import NUMBER, expression, quantity, set_of

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
XY = expression("x", "y")
fractions = st.fractions(-(10**30), 10**30, max_denominator=10**30)
polynomials = st.lists(st.integers(-50, 50), min_size=1, max_size=4)
spans = st.builds(
    lambda left, low, width, right: (left, low, low + width, right),
    *(st.sampled_from("(["), st.integers(0, 3), st.integers(1, 2), st.sampled_from(")]")),
)


def formulas(*leaves):
    def combined(inner):
        return st.one_of(
            st.builds("({} + {})".format, inner, inner),
            st.builds("({} * {})".format, inner, inner),
            st.builds("({} / (2 + |{}|))".format, inner, inner),
            st.builds("{}({})".format, st.sampled_from(["sin", "atan", "sqrt", "cbrt"]), inner),
        )

    return st.recursive(st.sampled_from(["2", "3", "(-5)", "pi", *leaves]), combined, max_leaves=4)


IDENTITIES = [
    ("({a} + {b})^2", "{a}^2 + 2*{a}*{b} + {b}^2"),
    ("({a} + {b}) - {b}", "{a}"),
    ("sin({a} + {b})", "sin({a})cos({b}) + cos({a})sin({b})"),
    ("exp({a}) exp({b})", "e^({a} + {b})"),
    ("sqrt({a})^2 + {b}", "{b} + {a}"),
    (r"\frac{{{a}}}{{1 + |{b}|}}", "(1 + abs({b}))^-1 * {a}"),
]


def sealed(text, form=NUMBER):
    return understand(text, form).canonical


def written(coefficients):
    return " + ".join(f"({c})*x^{power}" for power, c in enumerate(coefficients))


@seeded
@given(fractions, st.integers(2, 999))
def test_a_rational_seals_alike_however_it_is_reached(value, k):
    top, bottom = value.as_integer_ratio()
    ways = [
        f"{top}/{bottom}",
        rf"\frac{{{top * k}}}{{{bottom * k}}}",
        f"({top}) sqrt({k}) / sqrt({k * bottom**2})",
        f"({top}/{bottom} + pi) - 4 atan(1)",
    ]

    assert len({sealed(way) for way in ways}) == 1


@seeded
@given(fractions, st.integers(1, 150), st.sampled_from(["0", "sqrt(2)", "pi", "i"]))
def test_the_smallest_difference_seals_differently(value, places, offset):
    assert sealed(f"{offset} + {value}") != sealed(f"{offset} + {value} + 10^-{places}")


@seeded
@given(formulas(), formulas(), st.sampled_from(IDENTITIES))
def test_an_identity_holds_between_closed_forms(a, b, identity):
    left, right = (side.format(a=a, b=b) for side in identity)

    assert sealed(left) == sealed(right) != sealed(f"{right} + 10^-20")


@settings(seeded, max_examples=30)
@given(formulas("x", "y"), formulas("x", "y"), st.sampled_from(IDENTITIES))
def test_an_identity_holds_between_expressions(a, b, identity):
    left, right = (side.format(a=a, b=b) for side in identity)

    assert sealed(left, XY) == sealed(right, XY) != sealed(f"{right} + x/10^20", XY)


@settings(seeded, max_examples=30)
@given(polynomials, polynomials)
def test_polynomials_seal_alike_only_if_their_coefficients_agree(p, q):
    product = [
        sum(a * b for i, a in enumerate(p) for j, b in enumerate(q) if i + j == power)
        for power in range(len(p) + len(q) - 1)
    ]
    factored = sealed(f"({written(p)})({written(q)})", XY)

    assert factored == sealed(written(product), XY)
    assert factored != sealed(written([*product[:-1], product[-1] + 1]), XY)


@seeded
@given(formulas("x", "y"))
def test_what_is_shown_is_what_is_sealed(text):
    try:
        understood = understand(text, XY)
    except InputError:
        assume(False)

    assert sealed(understood.plain, XY) == sealed(understood.latex, XY) == understood.canonical


@seeded
@given(st.lists(fractions, max_size=5), st.randoms(use_true_random=False))
def test_a_set_ignores_order_and_repeats(members, rng):
    def as_set(values):
        return sealed("{" + ", ".join(map(str, values)) + "}", set_of(NUMBER))

    other = rng.sample(members * 2, len(members) * 2)

    assert as_set(members) == as_set(other) != as_set([*members, 10**31])


@seeded
@given(st.integers(1, 10**9), st.integers(1, 15))
def test_a_quantity_seals_alike_in_any_unit(hundredths, figures):
    speed, form = Fraction(hundredths, 100), quantity("m/s", figures)

    assert sealed(f"{speed} m/s", form) == sealed(f"{speed * Fraction(18, 5)} km/h", form)
    assert sealed(f"{speed} m/s", form) != sealed(f"{speed * 3} m/s", form)


@seeded
@given(st.lists(spans, min_size=1, max_size=3), st.lists(spans, min_size=1, max_size=3))
def test_unions_seal_alike_only_if_they_hold_the_same_points(these, those):
    def points(union):
        halves = (
            range(2 * a + (left == "("), 2 * b + (right == "]")) for left, a, b, right in union
        )
        return set().union(*halves)

    def in_brackets(union):
        return " ∪ ".join(f"{left}{a}, {b}{right}" for left, a, b, right in union)

    signs = {"(": "<", "[": "<=", ")": "<", "]": "<="}
    inequalities = " or ".join(f"{a} {signs[s]} x {signs[t]} {b}" for s, a, b, t in these[::-1])
    form = Form(kind="interval")

    assert marked(inequalities, in_brackets(these), form)
    assert marked(in_brackets(those), in_brackets(these), form) == (points(these) == points(those))


@settings(seeded, max_examples=30)
@given(polynomials, st.integers(-99, 99).filter(bool))
def test_an_equation_may_be_scaled_and_an_inequality_only_by_what_is_positive(p, factor):
    form, side = over(real("x"), real("y"), kind="equation"), written(p)

    assert marked(f"({factor})({side} - y) = 0", f"y = {side}", form)
    assert not marked(f"({factor})({side} - y) = 1", f"y = {side}", form)
    assert marked(f"({factor})({side} - y) < 0", f"y > {side}", form) == (factor > 0)


@seeded
@given(st.lists(st.lists(st.integers(-3, 3), min_size=2, max_size=2), min_size=1, max_size=3))
def test_a_matrix_keeps_its_shape(rows):
    form, columns = Form(kind="matrix"), [list(column) for column in zip(*rows, strict=True)]
    doubled = r" \\ ".join(" & ".join(str(2 * entry) for entry in row) for row in rows)

    assert marked(rf"\frac12 \begin{{bmatrix}} {doubled} \end{{bmatrix}}", str(rows), form)
    assert marked(str(columns), str(rows), form) == (columns == rows)


@seeded
@given(*[st.lists(st.integers(1, 4), min_size=2, max_size=2)] * 2, st.integers(1, 99))
def test_ratios_are_alike_when_they_are_in_proportion(a, b, factor):
    verdict = marked(f"{a[0] * factor}:{a[1] * factor}", f"{b[0]}:{b[1]}", Form(kind="ratio"))

    assert verdict == (a[0] * b[1] == a[1] * b[0])


@seeded
@given(st.lists(st.integers(0, 3), min_size=3, max_size=3), st.permutations("pqr"))
def test_labelled_parts_go_by_their_labels(values, order):
    form, key = labelled(p=NUMBER, q=NUMBER, r=NUMBER), dict(zip("pqr", values, strict=True))
    given = dict(zip(order, values, strict=True))
    answer = ", ".join(f"{label} = {value}" for label, value in given.items())

    assert marked(answer, str(tuple(values)), form) == (given == key)


@seeded
@given(
    fractions.filter(bool), st.sampled_from(["0.01%", "2%", "50%", "7"]), st.integers(-2000, 2000)
)
def test_a_tolerance_is_sharp_to_a_thousandth_of_itself(key, tolerance, steps):
    size = Fraction(tolerance[:-1]) / 100 * abs(key) if "%" in tolerance else Fraction(tolerance)
    assume(abs(key) < 10**20)
    form = Form(kind="number", tolerance=tolerance)

    for share, verdict in ((Fraction(steps, 2000), True), (1, True), (-1, True)):
        assert marked(str(key + share * size), str(key), form) is verdict
    for share in (Fraction(10011, 10000), Fraction(-10011, 10000)):
        assert marked(str(key + share * size), str(key), form) is False


@settings(seeded, max_examples=30)
@given(st.integers(-(10**8), 10**8), st.booleans())
def test_a_corner_is_seen_however_far_out_it_lies(corner, is_whole):
    form = over(whole("x") if is_whole else real("x"))

    assert marked(f"sqrt((x - ({corner}))^2)", f"|x - ({corner})|", form)
    assert marked(f"x - ({corner})", f"|x - ({corner})|", form) is False
    assert marked(f"|x - ({corner})|", f"({corner}) - x", form) is False


@pytest.mark.slow
def test_a_short_fuzz_finds_no_crash():
    assert count_read(seed=1, inputs=400) > 50
