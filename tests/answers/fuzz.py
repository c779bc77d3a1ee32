"""Made-up and mangled answers, in every kind of form. Anything but an InputError is a crash."""

from random import Random

from lacre.answers.exact.comparing import answers_key, form_of_key, same_answer
from lacre.answers.exact.understanding import understand
from lacre.answers.exact.vocabulary import FUNCTIONS, OF_TWO
from lacre.answers.forms import Form
from lacre.errors import InputError
from tests.answers.marking import labelled, over, real, whole
from tests.forms import NUMBER, TEXT, expression, quantity, set_of, tuple_of

XY = expression("x", "y", "theta_1")
FORMS = [
    *[NUMBER] * 4,
    *[XY] * 2,
    TEXT,
    quantity("m/s", 3),
    quantity("°C", 15),
    tuple_of(NUMBER, XY),
    set_of(tuple_of(NUMBER, TEXT)),
    over(real("x", "0 < x < y"), real("y"), whole("theta_1")),
    over(real("x"), real("y"), real("theta_1"), kind="equation"),
    over(real("y"), kind="interval"),
    over(real("x"), kind="matrix"),
    Form(kind="ratio"),
    Form(kind="number", tolerance="2%"),
    Form(kind="quantity", unit="C", tolerance="0.5"),
    labelled(x=NUMBER, y=Form(kind="interval")),
    *[None] * 3,
]
LAYOUTS = {
    "equation": ["{} = y", "x + 1 < {}"],
    "interval": ["[0, {})", "x > {} or x = 1"],
    "matrix": ["[[1, {}], [0, 2]]", r"2\begin{{pmatrix}} {} \\ 1 \end{{pmatrix}}"],
    "ratio": ["1 : {}"],
}
_VALUES = "0 0 1 2 3 9 99 0.5 1,5 99999 1e300 1e-300 10^999 9^99999 pi e i -1 ½ 1/3 90°"
_PIECES = (
    r"\frac \left \right \text{ \overline{3} \binom \pm \, \\ \begin{pmatrix} \end{pmatrix} "
    "∪ ≤ ≈ ∈ : & or \\hat \\Delta d \\sum_ km/h K degF dB m^-2 μs per and log_ x y ** e5 {,} oo"
)
VALUES = _VALUES.split()
PIECES = [*"()[]{}|+-*/^_!%°,;.=$\\ ±∞²₁⌊⌋√\0\u200b\ud800٣", *_PIECES.split(), *VALUES]
SHAPES = ["({}+{})", "({}-{})", "{}*{}", "({})/({})", "({})^({})", r"\frac{{{}}}{{{}}}", "({})!"]
SHAPES += ["({})!!", "|{}|", r"\log_{{{}}}({})", r"\sqrt[{}]{{{}}}"]


def formula(rng, leaves, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(leaves)
    a, b = (formula(rng, leaves, depth - 1) for _ in range(2))
    if rng.random() < 0.6:
        return rng.choice(SHAPES).format(a, b)
    name = rng.choice(sorted(set(FUNCTIONS.values())))
    return f"{name}({a}, {b})" if name in OF_TWO else f"{name}({a})"


def made_up(rng, form):
    text = formula(rng, VALUES + ["x", "y", "θ_1"] * 5 * (form in (XY, None)), rng.randint(0, 4))
    if form is None or form.parts:
        text = rng.choice(["{}", "({}, 2)", "{{({}, a), (1, b)}}"]).format(text)
    elif form.kind in LAYOUTS:
        text = rng.choice(LAYOUTS[form.kind]).format(text)
    elif form.unit:
        text += " " + rng.choice(["km/h", "K", "m s^-1", "°F", "(ft/min)^1"])
    for _ in range(rng.choice([0, 0, 1, 1, 2, 8])):
        place = rng.randint(0, len(text))
        piece = rng.choice(PIECES) * rng.choice([1] * 20 + [50, 5000])
        text = text[:place] + piece + text[place + rng.randint(0, 2) :]
    return text


def is_read(text, other, form, language=None):
    """With no form, the two are compared in each way that they can be."""
    try:
        if form:
            return bool(understand(text, form, language).forms)
        answers_key(text, other, language)
        form_of_key(text)
        same_answer(text, other)
    except InputError:
        return False
    return True


def count_read(seed, inputs):
    rng = Random(seed)
    forms = (rng.choice(FORMS) for _ in range(inputs))
    return sum(is_read(made_up(rng, form), made_up(rng, form), form) for form in forms)
