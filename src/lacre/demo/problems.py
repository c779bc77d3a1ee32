"""Generated problems in mathematics and physics, with every kind of written answer among them.

The numbers are drawn afresh for every demo, so this file holds no test's key.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb, sqrt
from random import Random

from lacre.answers.forms import Domain, Form, Kind, Variable

_NUMBER = Form(kind=Kind.NUMBER)


@dataclass(frozen=True)
class Working:
    reasoning: str
    answer: str


@dataclass(frozen=True)
class Problem:
    """`slip` is a wrong rule that is easy to follow, for the scripted entrants to fall for."""

    text: str
    form: Form
    sound: Working = field(repr=False)
    slip: Working = field(repr=False)


def _positive(*names: str) -> Form:
    variables = tuple(Variable(name=name, positive=True, domain=Domain.REAL) for name in names)
    return Form(kind=Kind.EXPRESSION, variables=variables)


def _wax_sticks(rng: Random) -> Problem:
    red, green = rng.randint(3, 7), rng.randint(4, 9)
    total = red + green
    return Problem(
        f"A drawer holds {red} red and {green} green sticks of sealing wax. A clerk takes two "
        "without looking. What is the probability that both are red?",
        _NUMBER,
        Working(
            f"There are {comb(total, 2)} pairs, all as likely, and {comb(red, 2)} are all red.",
            rf"\frac{{{comb(red, 2)}}}{{{comb(total, 2)}}}",
        ),
        Working(
            f"Each stick is red with probability ${red}/{total}$, independently of the other.",
            str(Fraction(red, total) ** 2),
        ),
    )


def _ribbon(rng: Random) -> Problem:
    long, short = rng.choice([(2, 1), (3, 1), (3, 2), (4, 1), (5, 2)])
    return Problem(
        f"A ribbon runs along both diagonals of an envelope that measures {long} by {short} "
        "units. Exactly how long is it?",
        _NUMBER,
        Working(
            rf"By Pythagoras one diagonal is $\sqrt{{{long}^2 + {short}^2}}$, and there are two.",
            rf"\sqrt{{{4 * (long**2 + short**2)}}}",
        ),
        Working(
            rf"One diagonal is $\sqrt{{{long}^2 + {short}^2}} = {long} + {short}$. Double it.",
            str(2 * (long + short)),
        ),
    )


def _border(rng: Random) -> Problem:
    width = rng.randint(2, 6)
    return Problem(
        f"A square card of side $x$ gets a border {width} units wide all round. What is the area "
        "of the border alone?",
        _positive("x"),
        Working(
            f"The side grows by {width} at each end. Take the card from the larger square.",
            f"(x+{2 * width})^2 - x^2",
        ),
        Working(f"The border is four strips, each $x$ by {width}.", f"{4 * width}x"),
    )


def _courier(rng: Random) -> Problem:
    out, back = rng.choice([9, 12, 15]), rng.choice([21, 24, 27])
    return Problem(
        f"A courier cycles up to a tower at {out} km/h, and straight back down at {back} km/h. "
        "What is the average speed over the whole trip?",
        Form(kind=Kind.QUANTITY, unit="m/s", figures=3),
        Working(
            "The two legs have one length, not one duration, so the mean is harmonic.",
            rf"\frac{{{2 * out * back}}}{{{out + back}}}\ \mathrm{{km/h}}",
        ),
        Working("The average of two speeds is half their sum.", f"{(out + back) / 2} km/h"),
    )


def _falling_seal(rng: Random) -> Problem:
    height = rng.randint(11, 40)
    return Problem(
        f"A brass seal falls from rest off a sill {height} m above the street. With "
        r"$g = 9.81\ \mathrm{m/s^2}$ and no air, how long does it fall?",
        Form(kind=Kind.QUANTITY, unit="s", tolerance="1%"),
        Working(r"From $h = gt^2/2$, $t = \sqrt{2h/g}$.", f"{sqrt(2 * height / 9.81):.6f} s"),
        Working(r"From $h = gt^2$, $t = \sqrt{h/g}$.", f"{sqrt(height / 9.81):.6f} s"),
    )


def _stamps(rng: Random) -> Problem:
    cheap, dear = rng.sample(range(3, 15), 2)
    count, cost = cheap + dear, 2 * cheap + 5 * dear
    return Problem(
        f"A parcel carries {count} stamps, each worth 2 or 5 coins, and {cost} coins in all. How "
        "many are worth 2, and how many 5?",
        Form(kind=Kind.TUPLE, parts=(_NUMBER, _NUMBER)),
        Working(
            f"If all were worth 2, {cost - 2 * count} coins would be missing. Each 5 adds 3.",
            f"({cheap}, {dear})",
        ),
        Working(
            f"Dividing the missing {cost - 2 * count} coins by 3 counts the stamps worth 2.",
            f"({dear}, {cheap})",
        ),
    )


def _roots(rng: Random) -> Problem:
    root = rng.randint(4, 13)
    return Problem(
        f"Which real numbers $x$ satisfy $x^3 = {root**2}x$?",
        Form(kind=Kind.SET, parts=(_NUMBER,)),
        Working(f"It factors as $x(x - {root})(x + {root}) = 0$.", rf"\{{0, {root}, -{root}\}}"),
        Working(f"Divide both sides by $x$, so $x^2 = {root**2}$.", rf"\{{{root}, -{root}\}}"),
    )


def _weekday(rng: Random) -> Problem:
    week = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    start, days = rng.randrange(7), rng.randint(100, 400)
    return Problem(
        f"A letter is sealed on a {week[start]}, and opened {days} days later. On which day of "
        "the week is it opened?",
        Form(kind=Kind.TEXT),
        Working(f"{days} days are whole weeks and {days % 7} more.", week[(start + days) % 7]),
        Working(f"Count {days} days, the day of sealing first.", week[(start + days - 1) % 7]),
    )


def _springs(rng: Random) -> Problem:
    count = rng.randint(2, 5)
    return Problem(
        f"A weight of mass $m$ hangs from {count} springs joined end to end, each of stiffness "
        "$k$. What is the period of its bouncing?",
        _positive("m", "k"),
        Working(
            f"In series the stretches add, so the stiffness is $k/{count}$.",
            rf"2\pi\sqrt{{{count}m/k}}",
        ),
        Working(f"Stiffnesses add, to ${count}k$.", rf"2\pi\sqrt{{m/({count}k)}}"),
    )


def _letters(rng: Random) -> Problem:
    friends = rng.randint(9, 30)
    return Problem(
        f"Each of {friends} friends posts one letter to each of the others. How many letters are "
        "posted?",
        _NUMBER,
        Working(f"Each of them posts {friends - 1}.", str(friends * (friends - 1))),
        Working("There is one letter for each pair.", str(comb(friends, 2))),
    )


def _candle(rng: Random) -> Problem:
    watts, minutes = rng.randint(31, 79), rng.randint(3, 19)
    return Problem(
        f"A candle gives off {watts} W while it melts wax for {minutes} minutes. How much energy "
        "is that?",
        Form(kind=Kind.QUANTITY, unit="kJ", figures=3),
        Working("Energy is power times time, in seconds.", f"{watts * minutes * 60} J"),
        Working("Energy is power times time.", f"{watts * minutes} J"),
    )


def _between_roots(rng: Random) -> Problem:
    low, high = rng.randint(2, 6), rng.randint(7, 15)
    return Problem(
        f"For which real numbers $x$ is $x^2 + {low * high} < {low + high}x$?",
        Form(kind=Kind.INTERVAL, label="x"),
        Working(f"$(x - {low})(x - {high})$ is negative between its roots.", f"{low} < x < {high}"),
        Working(f"The roots are {low} and {high}, and they count too.", f"[{low}, {high}]"),
    )


def _fold(rng: Random) -> Problem:
    across, up = rng.sample(range(1, 8), 2)
    variables = tuple(Variable(name=name, domain=Domain.REAL) for name in "xy")
    return Problem(
        f"A sheet is folded so that the point $(0, 0)$ lands on $({2 * across}, {2 * up})$. Along "
        "which line does the crease run?",
        Form(kind=Kind.EQUATION, variables=variables),
        Working(
            f"It passes through $({across}, {up})$, at right angles to the move.",
            f"{across}x + {up}y = {across**2 + up**2}",
        ),
        Working("It joins the two points.", f"{up}x = {across}y"),
    )


def _shears(rng: Random) -> Problem:
    first, second = rng.sample(range(2, 9), 2)
    return Problem(
        f"A stamp is sheared by $(x, y) \\to (x + {first}y, y)$, and then by "
        f"$(x, y) \\to (x, y + {second}x)$. Which matrix does both to a column vector?",
        Form(kind=Kind.MATRIX, rows=2, columns=2),
        Working(
            "The second shear's matrix stands on the left.",
            f"[[1, {first}], [{second}, {first * second + 1}]]",
        ),
        Working(
            "Multiply the matrices in the order given.",
            f"[[{first * second + 1}, {first}], [{second}, 1]]",
        ),
    )


def _two_seals(rng: Random) -> Problem:
    small, large = rng.randint(10, 19), rng.randint(20, 35)
    return Problem(
        f"Two round seals are {small} mm and {large} mm across. What is the ratio of their areas, "
        "the smaller first?",
        Form(kind=Kind.RATIO),
        Working("Area goes as the square of the width.", f"{small**2}:{large**2}"),
        Working("Area goes as the width.", f"{small}:{large}"),
    )


Maker = Callable[[Random], Problem]

BENCHMARK: tuple[Maker, ...] = (_wax_sticks, _border, _stamps, _roots, _courier, _springs, _weekday)
PRACTICE: tuple[Maker, ...] = (
    _letters,
    _ribbon,
    _candle,
    _falling_seal,
    _between_roots,
    _fold,
    _shears,
    _two_seals,
)
