"""The common units, by symbol and by their English and Spanish names."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

_PREFIXES = {
    "G giga": 9, "M mega": 6, "k kilo": 3, "c centi": -2, "m milli mili": -3, "μ u micro": -6,
    "n nano": -9, "p pico": -12,
}  # fmt: skip
_METRIC = (
    "m meter metre metro", "g gram gramme gramo", "s sec seg second segundo", "N newton",
    "J joule julio", "W watt vatio", "V volt voltio", "A amp ampere amperio", "Ω ohm ohmio",
    "Hz hertz hercio", "Pa pascal", "L l liter litre litro", "mol mole", "K kelvin",
    "F farad faradio", "C coulomb culombio", "rad radian", "eV electronvolt", "cal calorie caloria",
)  # fmt: skip
_OTHERS: dict[str, tuple[Fraction | int, str]] = {
    "% percent pct porciento": (Fraction(1, 100), ""),
    "min minute minuto": (60, "s"),
    "h hr hour hora": (3600, "s"),
    "° deg degree grado": (1, "°"),
    "°C celsius centigrade centigrado": (1, "°C"),
    "°F fahrenheit": (1, "°F"),
    "ft foot feet pie": (Fraction("0.3048"), "m"),
    "in inch pulgada": (Fraction("0.0254"), "m"),
    "lb pound libra": (1, "lb"),
    "usd dollar dolar": (1, ""),
    "€ eur euro": (1, "€"),
    "yr year año": (1, "yr"),
    "day dia": (1, "day"),
}
_PHRASES = (
    (r"per ?cent\b|por ciento", "%"),
    (r"(?:°|degrees?|grados?) ?(?:c|celsius|centigrade|centigrados?)\b", "°C"),
    (r"(?:°|degrees?|grados?) ?(?:f|fahrenheit)\b", "°F"),
    (r"\b(?:per|por)\b", "/"),
    (r" (?:squared|al cuadrado|cuadrados?)\b", "^2"),
    (r" (?:cubed|al cubo|cubicos?)\b", "^3"),
    (r"\b(?:square|sq) (\w+)", r"\1^2"),
    (r"\bcubic (\w+)", r"\1^3"),
    (r"\bkph\b", "km/h"),
)
_FACTOR = re.compile(r" ?([/*-]?) ?(°?[^\W\d_]+|[%°€])(?: ?\^ ?(-?\d)|(-?\d))?")


@dataclass(frozen=True)
class Unit:
    size: Fraction = Fraction(1)
    powers: frozenset[tuple[str, int]] = frozenset()

    @property
    def is_algebra(self) -> bool:
        """Whether it has a symbol that is no unit's, such as x or π."""
        return any(len(base) < 3 and base not in _UNITS for base, _ in self.powers)


def read_unit(text: str) -> Unit | None:
    """None unless the text is words joined as in a unit. An unknown word is a unit of its own."""
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace("\u0301", ""))
    for phrase, short in _PHRASES:
        text = re.sub(phrase, short, text, flags=re.IGNORECASE)
    size, sign, place = Fraction(1), 1, 0
    powers: Counter[str] = Counter()
    while place < len(text):
        if not (factor := _FACTOR.match(text, place)):
            return None
        sign = -1 if factor[1] == "/" else sign
        power = sign * int(factor[3] or factor[4] or 1)
        scale, base = _look_up(factor[2])
        size *= scale**power
        powers[base] += power
        place = factor.end()
    return Unit(size, frozenset((base, power) for base, power in powers.items() if base and power))


def _table() -> dict[str, tuple[Fraction, str]]:
    table: dict[str, tuple[Fraction, str]] = {}
    for names in map(str.split, _METRIC):
        for prefixes, power in _PREFIXES.items():
            spellings = (prefix + name for prefix in prefixes.split() for name in names)
            table |= dict.fromkeys(spellings, (Fraction(10) ** power, names[0]))
        table |= dict.fromkeys(names, (Fraction(1), names[0]))
    for others, (size, base) in _OTHERS.items():
        table |= dict.fromkeys(others.split(), (Fraction(size), base))
    return table


_UNITS = _table()
_IN_ANY_CASE = {name.casefold(): unit for name, unit in _UNITS.items()}


def _look_up(word: str) -> tuple[Fraction, str]:
    """Case is tried first, since a milliwatt is not a megawatt."""
    folded = word.casefold()
    singulars = (folded, folded.removesuffix("s"), folded.removesuffix("es"))
    known = (_IN_ANY_CASE[name] for name in singulars if name in _IN_ANY_CASE)
    return _UNITS.get(word) or next(known, (Fraction(1), folded.removesuffix("s")))
