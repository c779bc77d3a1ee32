"""A problem of each newer kind, with its key, and answers that are right and wrong."""

from typing import NamedTuple

from lacre.answers.forms import Form, Variable


class Problem(NamedTuple):
    text: str
    form: Form
    key: list[str]
    right: list[str]
    wrong: list[str]


def _real(name, **more):
    return Variable(name=name, domain="real", **more)


PROBLEMS = {
    "relative tolerance": Problem(
        r"Estimate the number of beans in the jar.",
        Form(kind="number", tolerance="2%"),
        ["350"],
        ["357", "343", "350", "3.5e2"],
        ["357.02", "342.98", "-350"],
    ),
    "absolute tolerance": Problem(
        "How fast does a stone fall after one second?",
        Form(kind="quantity", unit="m/s", tolerance="0.05"),
        ["9.8 m/s"],
        ["985 cm/s", "9.75", "35.3 km/h"],
        ["9.8502 m/s", "9.7498", "9.8 km/h"],
    ),
    "spellings": Problem(
        "Whose inequality bounds a tail by the variance?",
        Form(kind="text"),
        ["Chebyshev", "Tchebychev", "Chebyshov"],
        ["tchebychev", "Chebyshev", "CHEBYSHOV"],
        ["Markov"],
    ),
    "whole numbers": Problem(
        "How many odd numbers are there from 1 to $n$?",
        Form(kind="expression", variables=[Variable(name="n", domain="integer", positive=True)]),
        [r"\lceil n/2 \rceil"],
        [r"\lfloor (n+1)/2 \rfloor", r"n - \lfloor n/2 \rfloor"],
        [r"\lfloor n/2 \rfloor", "(n+1)/2"],
    ),
    "bounds": Problem(
        "By what factor does a moving clock run slow?",
        Form(
            kind="expression", variables=[_real("v", bounds="0 < v < c"), _real("c", positive=True)]
        ),
        [r"1/\sqrt{1-v^2/c^2}"],
        [r"\sqrt{c^2/(c^2-v^2)}", r"\frac{c}{\sqrt{c-v}\sqrt{c+v}}"],
        [r"\sqrt{1-v^2/c^2}"],
    ),
    "interval": Problem(
        r"Where is $\sqrt{x-2}/\sqrt{7-x}$ real?",
        Form(kind="interval", label="x"),
        ["[2, 7)"],
        [r"2 \le x < 7", "[2, 3] U (3, 7)"],
        ["(2, 7)", "[2, 7]"],
    ),
    "equation": Problem(
        "Which line passes through $(0, 1)$ and $(1, 3)$?",
        Form(kind="equation", variables=[_real("x"), _real("y")]),
        ["y = 2x + 1"],
        ["4x - 2y + 2 = 0"],
        ["y = 2x - 1"],
    ),
    "matrix": Problem(
        "Which matrix turns the plane a quarter turn anticlockwise?",
        Form(kind="matrix", rows=2, columns=2),
        ["[[0, -1], [1, 0]]"],
        [r"\begin{pmatrix} 0 & -1 \\ 1 & 0 \end{pmatrix}"],
        ["[[0, 1], [-1, 0]]"],
    ),
    "labelled tuple": Problem(
        "Solve $x + y = 13$ and $y - x = 5$.",
        Form(kind="tuple", parts=[Form(kind="number", label=name) for name in "xy"]),
        ["x = 4, y = 9"],
        ["y = 9, x = 4", "(4, 9)"],
        ["y = 4, x = 9"],
    ),
    "ratio": Problem(
        "How do the legs of a right triangle with sides 6, 8 and 10 compare?",
        Form(kind="ratio"),
        ["3:4"],
        ["6:8"],
        ["4:3"],
    ),
}
