"""Answers compared without an item: strictly, and with a key to guide the reading."""

import gzip
import json

import pytest

import lacre
from lacre.answers.exact.comparing import answers_key, form_of_key
from lacre.errors import InputError
from lacre.terms import Language

SAME = [
    ("10 a.m.", "10:00 AM"),
    (r"y_1 = 1 - x \quad y_2 = 4x", "y_2 = 4x, y_1 = 1 - x"),
    (r"x = 1 \quad \text{or} \quad x = 2", "{1, 2}"),
    ("+-2", "{2, -2}"),
    ("30^o", "30°"),
    ("9.8 ms^-2", "9.8 m/s^2"),
    ("12 pulgadas", "1 ft"),
    ("N2^{-N}", "N / 2^N"),
    (r"12^{\mathrm{th}}", "12"),
    ("(2n-1)!!", "(2n)!/(2^n n!)"),
    (r"3\hat{i} - \hat{j}", "(3, -1, 0)"),
    (r"\vec a \times \vec b", r"-\vec b \times \vec a"),
    ("(1, 2), (3, -4)", "(3,-4) and (1,2)"),
    ("no solution", r"\varnothing"),
    ("254_7", r"254 \text{ (base 7)}"),
    (r"\$18{,}900", "18900"),
    ("9E_0^2", "(3 E_0)^2"),
    (r"\\frac{5}{9}", "5/9"),
    (r"\frac{\sqrt5-1}{2} \approx 0.618", r"(\sqrt{5}-1)/2"),
    (r"\Gamma^2(1/4)", "Gamma(1/4)^2"),
    (r"v_{\max} t", r"t v_{\text{max}}"),
    (r"v_{\max}^2", "v_max^2"),
    (r"\frac{dy}{dx} + y = 0", r"y = -\frac{dy}{dx}"),
    (r"\frac{d}{dx} y", r"\frac{dy}{dx}"),
    ("a(b+c)", "ab+ac"),
    (r"\vec a \cdot \vec b", r"\mathbf{b} \cdot \mathbf{a}"),
    (r"\langle 1, 2 \rangle", "(1,2)"),
    ("e^{-E/kT}", r"\exp(-\frac{E}{kT})"),
    ("p^2/2m", r"\frac{p^2}{2m}"),
    ("1/2 m v^2", r"\frac{mv^2}{2}"),
    (r"\sqrt{3}/2 i", r"i\frac{\sqrt3}{2}"),
    ("x > 5", r"(5, \infty)"),
    ("5 < x", "x > 5"),
    ("2x > 10", "x > 5"),
    (r"x < 1 \text{ or } x \ge 3", r"(-\infty,1)\cup[3,\infty)"),
    (r"x \neq 3", r"(-\infty,3) U (3,\infty)"),
    (r"\mathbb{R} \setminus \{3\}", r"x \ne 3"),
    (r"\{x \mid x \geq 1\}", r"[1,\infty)"),
    (r"\{x \in \mathbb{R} : 0 < x < 1\}", "]0,1["),
    (r"[0,1] \cup [1,2]", "[0,2]"),
    ("x > 0 and x < 3", "0 < x < 3"),
    ("all real numbers", r"(-\infty,\infty)"),
    (r"\mathbb{R}", r"(-\infty,\infty)"),
    ("a < x < b", "b > x > a"),
    (r"-1 \le x \le 1", "[-1,1]"),
    ("[[1,2],[3,4]]", r"\begin{pmatrix}1&2\\3&4\end{pmatrix}"),
    (r"\begin{vmatrix}1&2\\3&4\end{vmatrix}", "-2"),
    ("(1,2,3)^T", r"\begin{pmatrix}1\\2\\3\end{pmatrix}"),
    (r"\frac{1}{3}(1,2,2)", "(1/3,2/3,2/3)"),
    (r"A = \begin{pmatrix}1&2\\3&4\end{pmatrix}", r"\begin{bmatrix}1&2\\3&4\end{bmatrix}"),
    ("6:8", "3:4"),
    (r"4:30 \text{ p.m.}", "4:30 PM"),
    ("1011_2", "11"),
    ("FF_{16}", "255"),
    ("5 million", "5000000"),
    ("5 cats", "5"),
    ("45 degrees", r"\pi/4"),
    (r"2 M_\odot", r"2 \text{ solar masses}"),
    ("3 Nm", "3 N m"),
    ("1 AU", "149597870700 m"),
    ("2 mg", "2*m*g"),
    ("(x,y) = (1,2)", "y = 2, x = 1"),
    ("x = y = 1", "(1,1)"),
    ("x=1, y=2 or x=3, y=4", r"\{(3,4),(1,2)\}"),
    (r"x = \pm 2", r"x = 2 \text{ or } x = -2"),
    (r"x = \frac{1 \pm \sqrt5}{2}", r"\frac{1+\sqrt5}{2}, \frac{1-\sqrt5}{2}"),
    (r"63^\circ 45'", r"63.75^\circ"),
    (r"{5 \choose 2}", "10"),
    (r"\sin\theta e^{i\phi}", r"e^{i\phi}\sin\theta"),
    (r"\hat{x}\cos\theta", r"\cos\theta \hat{\mathbf{x}}"),
    (r"\mathcal{E}/R", r"\frac{\mathcal{E}}{R}"),
    ("k_BT", "T k_B"),
    ("m_ec^2", "c^2 m_{e}"),
    ("f(x) = x^2", "y = x^2"),
    ("y = 2x+1", "x = (y-1)/2"),
    ("x^2+y^2=1", "1 - y^2 = x^2"),
    ("x + y > 1", "1 - y < x"),
    (r"\max(1,2,3)", "3"),
    ("2^3 3^2", "72"),
    ("n2^{n-1}", r"n \cdot 2^{n-1}"),
    (r"7 \bmod 3", "1"),
    ("x = 2 o x = -5", r"\{2,-5\}"),
    ("2 y 3", "2, 3"),
    (r"\sum_{n=0}^\infty x^n/n!", r"\sum_{n=0}^{\infty} \frac{x^n}{n!}"),
    ("5 = x", "5"),
    (r"\pi \approx 3.14", r"\pi"),
    (r"\frac{x}{y} = 3", "3"),
    ("36 km/h = 10 m/s", "10 m/s"),
    (r"\lceil n/2 \rceil", r"\operatorname{ceil}(n/2)"),
    (r"\ln|x| + C", r"C + \ln(|x|)"),
    (r"\cosh^2 x - \sinh^2 x", "1"),
    (r"1.5 \times 10^{3} \, \text{kg/m}^3", "1.5 g/cm^3"),
    (r"5\,\mu\text{C}", r"5 \times 10^{-6} C"),
    (r"100\,\text{N}\cdot\text{m}", "100 J"),
    (r"\emptyset", r"\{\}"),
]
DIFFERENT = [
    ("x = 4 or y = 9", "x = 4, y = 9"),
    ("x = 1, x = 2", "(1, 2)"),
    *(
        (f"6 {word}", "6")
        for word in ("décimas", "octavos", "centenas", "grand", "tens", "doubled")
    ),
    ("x < 1 and x > 3", "x < 1 or x > 3"),
    ("HHT", "HTH"),
    ("IV", "VI"),
    ("10-20", "30–40"),
    ("f(x+1) = 2x", "f(x) = 2x"),
    ("E[X]^2", "E[X^2]"),
    (r"|\vec a + \vec b|^2", "(a + b)^2"),
    ("⌊(n+1)/2⌋", "⌈n/2⌉"),
    (r"\frac{\sqrt5-1}{2} \approx 0.618", "0.618"),
    ("2x = 6", "6"),
    ("x^2 = 4", "4"),
    (r"\sin x = 1/2", "1/2"),
    ("x = 5", "y = 5"),
    (r"v_{\max}", r"v_{\min}"),
    (r"\frac{\Delta V}{V}", r"\frac{\Delta T}{T}"),
    ("ΔV/V", "ΔT/T"),
    ("dV/V", "dT/T"),
    ("dy/dx", "y/x"),
    (r"\frac{\partial U}{\partial V}", "U/V"),
    (r"\frac{d^2y}{dx^2}", r"\frac{d y}{x^2}"),
    (r"\frac{\mathrm{d}y}{\mathrm{d}x}", "y/x"),
    ("f(x)/f(y)", "x/y"),
    ("f(2)", "2f"),
    (r"\vec a \times \vec b", r"\vec b \times \vec a"),
    (r"\langle x^2 \rangle - \langle x \rangle^2", "0"),
    ("|x-100|", "100-x"),
    ("|x-2025|", "2025-x"),
    ("|x-10^6|", "10^6-x"),
    ("|x-1|+|x-2|", "|2x-3|"),
    ("-2x > -10", "x > 5"),
    ("x > 5", "y > 5"),
    (r"(0,1) \cup (1,2)", "(0,2)"),
    (r"-1 \le x \le 1", "(-1,1)"),
    (r"\begin{pmatrix}1&2\end{pmatrix}", r"\begin{pmatrix}1\\2\end{pmatrix}"),
    (r"\begin{vmatrix}1&2\\3&4\end{vmatrix}", r"\begin{pmatrix}1&2\\3&4\end{pmatrix}"),
    ("4:30", "2:15"),
    ("5 million", "5"),
    ("5 or more", "5"),
    ("2 thirds", "2"),
    (r"5 \text{ m}", "5"),
    (r"25\%", "25"),
    (r"48^\circ", "48"),
    (r"\$5", "€5"),
    ("50 cents", r"\$50"),
    ("3 mN", "3 Nm"),
    ("(x,y) = (1,2)", "(y,x) = (1,2)"),
    ("x=4, y=9", r"\{4,9\}"),
    ("y=4, x=9", "(4,9)"),
    (r"\hat{x}", "x"),
    (r"\dot{x}", r"\ddot{x}"),
    ("x'", "x"),
    (r"\bar{x}", "x"),
    (r"\mathcal{E}/E", "1"),
    ("x^2 = 4y", "4y"),
    ("x^2+y^2=1", "x^2+y^2<1"),
    ("1 < x < 2", "1 < y < 2"),
    ("3-5", "3, 5"),
    (r"10 \text{ m} \text{ to the left}", r"10 \text{ m}"),
    ("not 5", "5"),
    (r"5 \text{ is wrong}", "5"),
    (r"3 \text{ or } 5", "5"),
    (r"\pi \approx 3.14", "3.14"),
    (r"\text{2 }\frac12", "1"),
    (r"0.5^{\circ}C", "0.5"),
    (r"\sqrt{x^2}", "x"),
]
REFUSED = [
    ("y_1 = 1 - x y_2 = 4x", "4x"),
    ("inf/inf", "1"),
    (r"\infty - \infty", "0"),
    ("3d^5 4s^1", "4d^5 3s^1"),
    ("6 ≈ 5", "5"),
    (r"\frac{d}{dx} x^3", "3x^2"),
    ("x = 3 = 5", "5"),
    (r"\frac12(1,2)", "0.6"),
    (r"\sum_{n=0}^\infty x^n", r"\sum_{n=1}^\infty x^n"),
    (r"1/2 \approx 7", "1/2"),
    ("1 + i = 1 - i", "1 - i"),
]
RIGHT = [
    ("√(c²/(c²−v²))", "1/√(1−v²/c²)"),
    ("5", "5 m/s"),
    ("1.47 miles/s", "≈ 1.47 miles/s"),
    ("-221", "-221_3"),
    ("B) a square", "B"),
    ("B", "(b)"),
    ("Yes, it is stable", "True"),
    ("⌊(n+1)/2⌋", "⌈n/2⌉"),
    ("25", r"25\%"),
    ("48", r"48^\circ"),
    (r"48^\circ", "48"),
    ("0.25", r"25\%"),
    (r"25\%", "25"),
    ("48 degrees", r"48^\circ"),
    ("204", "204_5"),
    ("58500", "58,500"),
    ("10000", "10{,}000"),
    ("10,000", "10000"),
    ("-2, 1", "1,-2"),
    ("5, 3", "3,5"),
    ("2,5", "2.5"),
    ("1, 2", "(1,2)"),
    ("5", r"5 \text{ cm}"),
    ("5 cm", "5"),
    (r"\frac34", "3:4"),
    ("1/2", r"\cos\theta = \frac12"),
    ("261 GeV", r"E = \frac{m^2}{\varepsilon} = 261 \text{ GeV}"),
    (r"\sqrt{L}/\sqrt{g}", r"\sqrt{L/g}"),
    (r"1/3 \approx 0.333", "0.333"),
    (r"\text{East}", r"\text{east}"),
    ("B", r"\text{(B)}"),
    (r"\{5\}", "5"),
    ("5.4", r"5.4 \text{ cents}"),
    ("864", r"864 \mbox{ inches}^2"),
    ("32348", r"\$32,\!348"),
    ("[-6,-2]", r"$-6 \leqslant x \leqslant-2:[-6,-2]$"),
    ("x_1 = 2, x_2 = 1", "1, 2"),
    ("a = 1, b = 2", "1, 2"),
    ("2x+3", "y = 2x+3"),
    ("y = 2x+3", "2x+3"),
    ("two", "2"),
    ("x = 2,5", "2.5"),
    ("3; 5", "5, 3"),
    (r"\text{Yes}", "Yes"),
    (r"1\frac{4}{5}", "1.8"),
    (r"(3, \frac{\pi}{2})", r"\left( 3, \frac{\pi}{2} \right)"),
    (r"15 \text{ cm}^2", r"15\mbox{ cm}^2"),
    (r"7 \text{ points}", "7"),
    ("[1,2,3]", "(1,2,3)"),
]
WRONG = [
    ("-√(1-x²)", "√(1-x²)"),
    ("√(x²-1)", "√(1-x²)"),
    ("(a)", "(b)"),
    ("0.596", "0.59"),
    ("1.5708", "pi/2"),
    ("⌊n/2⌋", "⌈n/2⌉"),
    ("x", "|x|"),
    ("54", "204_5"),
    ("3.5", "3,5"),
    ("-1, 1, 1", "-1,-1,1"),
    ("(2,1)", "(1,2)"),
    ("5 m", r"5 \text{ cm}"),
    ("5x", "5"),
    ("y = 3", "x = 3"),
    ("No", "Yes"),
]
FOR_A_PERSON = [
    ("6 feet 2 inches", "6"),
    ("Yes, if x > 0", "Yes"),
    ("1/2x", "1/(2x)"),
    ("log 100", "2"),
    ("12 meses", "12 days"),
    ("$25", "25%"),
    ("6 fifths", "6"),
    ("$6 K", "6"),
    ("5 kilos", "5 kg"),
    ("0x11", "11"),
    ("C(5,2)", "10"),
    ("θ = 1/2", "cos θ = 1/2"),
    ("(B) is incorrect", "B"),
    ("5", "5 m"),
    ("4", "4ft"),
    ("1/3", "0.333"),
    ("1 - T_C/T_H", "1 - T_2/T_1"),
    ("31", "C"),
    ("(a) true, (b) false", "(a)"),
    ("x^2 - 2 = 0", "x^2 - 2"),
    (r"c\sqrt{k}", r"\sqrt{c^2 k}"),
    ("3 and 5", "(3, 5)"),
    ("x^2 ≤ 9", "[-3, 3]"),
    ("75 cents", "$0.75"),
    ("0.5%", "0.5"),
    ("u = 3", "v = 3"),
    (r"\cos\theta = 1/2", "1/2"),
    ("e^x", r"\sum_{n=0}^\infty x^n/n!"),
    ("it curves upwards for x > 0", "concave up when x > 0"),
    ("converges absolutely", "converges"),
    (r"\oint", "1"),
]


@pytest.mark.parametrize(("a", "b"), SAME)
def test_one_value_is_the_same_in_either_order(a, b):
    assert lacre.same_answer(a, b)
    assert lacre.same_answer(b, a)


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_a_near_miss_is_different_in_either_order(a, b):
    assert not lacre.same_answer(a, b)
    assert not lacre.same_answer(b, a)


@pytest.mark.parametrize(("a", "b"), REFUSED)
def test_what_contradicts_itself_or_cannot_be_decided_is_refused(a, b):
    with pytest.raises(InputError):
        lacre.same_answer(a, b)


@pytest.mark.parametrize(
    ("answer", "key", "verdict"),
    [
        (*pair, verdict)
        for pairs, verdict in ((RIGHT, True), (WRONG, False), (FOR_A_PERSON, None))
        for pair in pairs
    ],
)
def test_a_key_guides_the_reading(answer, key, verdict):
    assert answers_key(answer, key) is verdict


def test_words_with_values_among_them_are_compared_by_those_values():
    key = r"concave up on $(-\infty, \frac{1}{2})$"

    assert answers_key("Concave up on (-∞, 0.5)", key)
    assert not answers_key("concave up on (-∞, 2)", key)
    assert not answers_key("concave down on (-∞, 0.5)", key)


def test_an_answers_language_settles_its_commas_and_not_the_keys():
    assert answers_key("1,500", "1.5", Language.SPANISH)
    assert answers_key("1.250", "1250", Language.SPANISH) is None
    assert answers_key("1500", "1,500", Language.SPANISH)
    assert answers_key("3,5", "3.5", Language.ENGLISH) is False


def test_every_reference_pair_is_judged_rightly(shared_data):
    lines = (shared_data / "written" / "pairs.jsonl").read_text(encoding="utf-8").splitlines()
    pairs = [json.loads(line) for line in lines]

    assert [it for it in pairs if lacre.same_answer(it["a"], it["b"]) != it["same"]] == []


@pytest.mark.slow
def test_real_keys_are_read(shared_data):
    with gzip.open(shared_data / "written" / "keys.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]

    for name, least in {"MATH-500": 0.99, "CollegeMath": 0.9, "PHYSICS": 0.8}.items():
        keys = [row["key"] for row in rows if row["set"] == name]
        assert sum(map(is_read, keys)) >= least * len(keys), name


def is_read(key):
    """A sentence, which could only be matched word for word, is not."""
    try:
        return form_of_key(key).kind != "text" or len(key.split()) <= 3
    except InputError:
        return False
