import pytest

from lacre.answers.forms import Domain, Form, Kind, Variable
from lacre.drawing.instructions import what_to_write
from lacre.drawing.markup import Maths, parse, spans_in
from lacre.terms import Language

NUMBER = Form(kind=Kind.NUMBER)
SPEED = Form(kind=Kind.QUANTITY, unit="m/s", figures=3)


def real(name, **fields):
    return Variable(name=name, domain=Domain.REAL, **fields)


def integer(name, **fields):
    return Variable(name=name, domain=Domain.INTEGER, **fields)


def expression(*variables):
    return Form(kind=Kind.EXPRESSION, variables=variables)


def labelled(form, label):
    return form.model_copy(update={"label": label})


def tuple_of(*parts):
    return Form(kind=Kind.TUPLE, parts=parts)


def set_of(member):
    return Form(kind=Kind.SET, parts=(member,))


FIRST_RELEASE = [
    (NUMBER, "Answer with an exact number.", "Responde con un número exacto."),
    (
        SPEED,
        "Answer in m/s, to 3 significant figures.",
        "Responde en m/s, con 3 cifras significativas.",
    ),
    (
        expression(Variable(name="rho_0", positive=True), Variable(name="mass")),
        r"Answer with an expression in $\rho_{0}$ and `mass`, where $\rho_{0}$ is positive.",
        r"Responde con una expresión en $\rho_{0}$ y `mass`, donde $\rho_{0}$ es positiva.",
    ),
    (
        set_of(tuple_of(NUMBER, NUMBER)),
        "Answer with a set of tuples (2 exact numbers). Write them in any order, in braces, "
        "separated by commas.",
        "Responde con un conjunto de tuplas (2 números exactos). Escribe sus elementos en "
        "cualquier orden, entre llaves y separados por comas.",
    ),
]
LATER = [
    (
        expression(integer("n", positive=True), integer("k", bounds="0 <= k <= n")),
        r"Answer with an expression in $n$ and $k$, where $n$ is a positive integer, $k$ is an "
        r"integer and $0 \leq k \leq n$.",
        r"Responde con una expresión en $n$ y $k$, donde $n$ es un entero positivo, $k$ es un "
        r"entero y $0 \leq k \leq n$.",
    ),
    (
        expression(real("theta", bounds="0<theta<pi/2")),
        r"Answer with an expression in $\theta$, where $0 < \theta < \frac{\pi}{2}$.",
        r"Responde con una expresión en $\theta$, donde $0 < \theta < \frac{\pi}{2}$.",
    ),
    (
        expression(real(r"\dot\theta"), real("x'"), real(r"\Delta E")),
        r"Answer with an expression in $\dot{\theta}$, $x'$ and $\Delta E$.",
        r"Responde con una expresión en $\dot{\theta}$, $x'$ y $\Delta E$.",
    ),
    (
        Form(kind=Kind.QUANTITY, unit=r"M_\odot", figures=1),
        r"Answer in $\mathrm{M_\odot}$, to 1 significant figure.",
        r"Responde en $\mathrm{M_\odot}$, con 1 cifra significativa.",
    ),
    (
        Form(kind=Kind.NUMBER, tolerance="2.5%"),
        "Answer with a number, to within 2.5% of its value.",
        "Responde con un número, con un margen del 2,5\N{NO-BREAK SPACE}% de su valor.",
    ),
    (
        Form(kind=Kind.QUANTITY, unit="C", tolerance="5e-21", label="q"),
        "Answer with $q$, a quantity in C, to within 5 × $10^{-21}$ C.",
        "Responde con $q$, una cantidad en C, con un margen de 5 × $10^{-21}$ C.",
    ),
    (
        tuple_of(labelled(NUMBER, "x"), labelled(NUMBER, "y")),
        "Answer with 2 exact numbers for $x$ and $y$. Write each with its name, as in $x$ = …, "
        "$y$ = …",
        "Responde con 2 números exactos para $x$ y $y$. Escribe cada parte con su nombre, como "
        "en $x$ = …, $y$ = …",
    ),
    (
        Form(kind=Kind.INTERVAL, label="x", variables=(real("a", positive=True),)),
        "Answer with the values of $x$, as an interval or a union of intervals, in terms of $a$, "
        "where $a$ is positive. Use a square bracket at an end that is included, and a round one "
        "at an end that is not.",
        "Responde con los valores de $x$, como un intervalo o una unión de intervalos, en función "
        "de $a$, donde $a$ es positiva. Usa un corchete si el extremo está incluido, y un "
        "paréntesis si no.",
    ),
    (
        set_of(Form(kind=Kind.EQUATION, variables=(real("x"), real("y")))),
        "Answer with a set of equations or inequalities in $x$ and $y$. Write them in any order, "
        "in braces, separated by commas.",
        "Responde con un conjunto de ecuaciones o inecuaciones en $x$ y $y$. Escribe sus "
        "elementos en cualquier orden, entre llaves y separados por comas.",
    ),
    (
        Form(kind=Kind.MATRIX, rows=2, columns=3),
        "Answer with a matrix of size 2 × 3. Write a matrix row by row, as in `[[…, …], […, …]]`.",
        "Responde con una matriz de 2 × 3. Escribe las matrices fila por fila, como en "
        "`[[…, …], […, …]]`.",
    ),
    (
        tuple_of(Form(kind=Kind.MATRIX, rows=3, columns=1), Form(kind=Kind.RATIO)),
        "Answer with 2 parts: a vector of 3 components; a ratio. Write them in order, in "
        "parentheses, separated by commas. Write a vector in parentheses, with commas between its "
        "components. Write a ratio with a colon between its terms.",
        "Responde con 2 partes: un vector de 3 componentes; una razón. Respeta el orden, y "
        "escribe todo entre paréntesis y separado por comas. Escribe los vectores entre "
        "paréntesis, con comas entre sus componentes. Escribe las razones con dos puntos entre "
        "sus términos.",
    ),
]


@pytest.mark.parametrize(("form", "english", "spanish"), FIRST_RELEASE + LATER)
def test_an_entrant_is_told_all_that_the_form_states(form, english, spanish):
    assert what_to_write(form, Language.ENGLISH) == english
    assert what_to_write(form, Language.SPANISH) == spanish


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("form", [form for form, *_ in LATER])
def test_each_formula_in_an_instruction_is_drawn(form, language):
    told = what_to_write(form, language)

    formulas = [span for span in spans_in(parse(told)) if isinstance(span, Maths)]

    assert 2 * len(formulas) == told.count("$")
    assert all(formula.typeset().shapes for formula in formulas)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("kind", [kind for kind in Kind if kind not in (Kind.TUPLE, Kind.SET)])
def test_every_kind_can_be_a_labelled_part_or_a_member(kind, language):
    needs = {
        Kind.EXPRESSION: {"variables": (real("t"),)},
        Kind.EQUATION: {"variables": (real("t"),)},
        Kind.QUANTITY: {"unit": "m", "figures": 2},
    }
    part = Form(kind=kind, label="p", **needs.get(kind, {}))

    for form in (part, set_of(part), tuple_of(part, labelled(SPEED, "v"))):
        assert "$p$" in what_to_write(form, language)


def test_a_name_or_a_bound_is_never_taken_for_markup():
    form = labelled(expression(real("x", bounds="<image 1> *x*")), "$`<b>")

    assert what_to_write(form, Language.ENGLISH) == (
        "Answer with `$'<b>`, an expression in $x$, where `<image 1> *x*`."
    )
