"""Units, read with a small grammar of our own. pint only knows their names and sizes."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

from lacre.answers.exact.unit_facts import (
    DEFINITIONS,
    FACTORS,
    FOREIGN_NAMES,
    LATER_UNITS,
    PREFIXES,
)
from lacre.errors import InputError

MAX_LENGTH = 100
MAX_POWER = 24

_TOKEN = re.compile(r"°[CF]\b|[°%]|[^\W\d_]+|\^[({]?[+-]?[0-9]{1,2}[)}]?|-?[0-9]{1,2}|\S")
_PHRASES = (
    (r"\\frac ?\{(.*?)\} ?\{(.*)\}", r"(\1)/(\2)"),
    (r"(?:°|\bdeg(?:rees?)?|\bgrados?) ?(?:C|[cC]elsius|cent[ií]grados?)\b", "°C"),
    (r"(?:°|\bdeg(?:rees?)?|\bgrados?) ?(?:F|[fF]ahrenheit)\b", "°F"),
    (r"\bpor ciento\b|\bper cent\b", "%"),
    (r" (?:per|por) ", "/"),
    (r" (?:squared|al cuadrado|cuadrados?)\b", "^2"),
    (r" (?:cubed|al cubo|c[uú]bicos?)\b", "^3"),
    (r"μ ", "μ"),
    (r" ?\^ ?", "^"),
    (r"\{\}", ""),
)
_SPANISH = {
    "metro": "meter", "gramo": "gram", "segundo": "second", "minuto": "minute", "hora": "hour",
    "dia": "day", "ano": "year", "litro": "liter", "julio": "joule", "vatio": "watt",
    "voltio": "volt", "amperio": "ampere", "ohmio": "ohm", "hercio": "hertz", "faradio": "farad",
    "culombio": "coulomb", "henrio": "henry", "caloria": "calorie", "grado": "degree",
    "radiane": "radian", "pascale": "pascal", "tonelada": "tonne", "atmosfera": "atmosphere",
    "pulgada": "inch", "pie": "foot", "milla": "mile", "libra": "pound", "semana": "week",
}  # fmt: skip
_SPANISH_NAME = re.compile(rf"(.*?)({'|'.join(_SPANISH)})s?")
_SIGNS = {"°": "degree", "°C": "degC", "°F": "degF", "%": "percent"}
_PART_OF_THE_NUMBER = ("pi", "π", "e", "E", "i")
_PREFIXES = {"": (Fraction(1), "")} | {
    spelling: (size, spellings.split()[0])
    for spellings, size in PREFIXES.items()
    for spelling in spellings.split()
}


@dataclass(frozen=True)
class Unit:
    """A value in it is `value * size + offset` in base units."""

    factors: tuple[Fraction | float, ...]
    offset: Fraction
    dimensions: frozenset[tuple[str, Fraction]]
    has_angle: bool
    counts_cycles: bool
    names: tuple[tuple[str, str, int], ...] = ()
    """What it is made of: each unit's prefix, name and power."""

    @property
    def size(self) -> Fraction:
        size = math.prod(self.factors)
        return Fraction(str(size) if isinstance(size, float) else size)

    def times(self, size: Fraction, prefix: str) -> "Unit":
        names = tuple((prefix + before, name, power) for before, name, power in self.names)
        return replace(self, factors=(size, *self.factors), names=names)

    def converts_to(self, other: "Unit") -> bool:
        """pint takes a radian for 1, and would make 1 Hz into 1 rad/s."""
        confuses_turns = (self.has_angle and other.counts_cycles) or (
            other.has_angle and self.counts_cycles
        )
        return self.dimensions == other.dimensions and not confuses_turns

    def converted(self, value: Fraction, other: "Unit") -> Fraction:
        return (value * self.size + self.offset - other.offset) / other.size


def read_unit(text: str) -> Unit:
    """`text` is in the unified notation. All that follows a stroke divides: J/kg K is J/(kg K)."""
    unknown = InputError("“{unit}” is not a known unit.", unit=text[:MAX_LENGTH])
    if len(text) > MAX_LENGTH:
        raise unknown
    for phrase, symbol in _PHRASES:
        text = re.sub(phrase, symbol, text)
    tokens = _TOKEN.findall(text)[::-1]
    try:
        powers = _powers(tokens)
        if tokens or not powers:
            raise unknown
        return _unit(powers)
    except LookupError:
        raise unknown from None


def _powers(tokens: list[str]) -> Counter[str]:
    """Takes tokens from the end of the list, up to a closing bracket."""
    powers: Counter[str] = Counter()
    sign = 1
    while tokens and tokens[-1] not in ")}":
        piece = tokens.pop()
        if piece == "/" and tokens:
            sign = -1
        elif piece not in ("*", ".", "1"):
            factor = _powers(tokens) if piece in "({" else Counter([piece])
            if piece in "({":
                tokens.pop()
            power = _exponent(tokens)
            powers.update({name: sign * power * times for name, times in factor.items()})
    return powers


def _exponent(tokens: list[str]) -> int:
    found = re.fullmatch(r"\^?([({]?)([+-]?[0-9]+)([)}]?)", tokens[-1]) if tokens else None
    if not found:
        return 1
    tokens.pop()
    if found[3] and not found[1]:  # it closes the group that the power is in
        tokens.append(found[3])
    return int(found[2])


def _unit(powers: Counter[str]) -> Unit:
    units = [(_named(written), power) for written, power in powers.items()]
    dimensions: dict[str, Fraction] = {}
    for unit, power in units:
        if abs(power) > MAX_POWER:
            raise LookupError(power)
        for dimension, times in unit.dimensions:
            dimensions[dimension] = dimensions.get(dimension, 0) + times * power
    is_single = list(powers.values()) == [1]  # within a compound unit, a degree is a difference
    return Unit(
        factors=tuple(unit.size**power for unit, power in units),
        offset=units[0][0].offset if is_single else Fraction(0),
        dimensions=frozenset((name, times) for name, times in dimensions.items() if times),
        has_angle=any(unit.has_angle for unit, _ in units),
        counts_cycles=any(unit.counts_cycles for unit, _ in units),
        names=tuple((*name[:2], power) for unit, power in units for name in unit.names),
    )


def _named(written: str) -> Unit:
    if written in _PART_OF_THE_NUMBER or not (written.isalpha() or written in _SIGNS):
        raise LookupError(written)
    bare = unicodedata.normalize("NFD", written.lower()).encode("ascii", "ignore").decode()
    tried = [_SIGNS.get(written, written), *([written.lower()] if len(written) > 3 else [])]
    if spanish := _SPANISH_NAME.fullmatch(bare):
        tried.insert(0, spanish[1].replace("mili", "milli") + _SPANISH[spanish[2]])
    known = load()
    for name, plural, (prefix, scale) in product(tried, ("", "s"), _PREFIXES.items()):
        stem = name.removeprefix(prefix).removesuffix(plural)
        if prefix + stem + plural == name and stem in known and not (plural and len(stem) == 1):
            unit = known[stem]
            if unit is None or (prefix and unit.offset):
                break
            return unit.times(*scale)
    if written in LATER_UNITS:
        name, size, base = LATER_UNITS[written]
        return replace(read_unit(base).times(Fraction(size), ""), names=(("", name, 1),))
    raise LookupError(written)


@cache
def load() -> dict[str, Unit | None]:
    """Every name, with None for a scale that is not linear, such as decibels. It takes a second.

    pint remembers the names that it is asked for, so it is asked for all, and then let go.
    """
    import pint  # slow, and most answers have no unit

    registry: Any = pint.UnitRegistry(None, non_int_type=Fraction, on_redefinition="ignore")
    registry.load_definitions(files(pint) / "default_en.txt")
    registry.load_definitions(DEFINITIONS.splitlines())
    spelt = (it for it in registry if it.isalpha() and it not in FOREIGN_NAMES)
    names = {it: registry.get_name(it) for it in spelt}
    units = {name: _measured(registry, name) for name in set(names.values())}
    prefixed = {  # these take another prefix, as in micromicrofarad
        prefix.split()[0] + name: unit.times(size, prefix.split()[0])
        for (prefix, size), (name, unit) in product(PREFIXES.items(), units.items())
        if name in names and unit and not unit.offset
    }
    return prefixed | {spelling: units[name] for spelling, name in names.items()}


def _measured(registry: Any, name: str) -> Unit | None:
    try:
        zero, one = (registry.Quantity(Fraction(n), name).to_root_units() for n in range(2))
    except TypeError:  # a logarithmic scale, as is one that comes back as a float
        return None
    if isinstance(zero.magnitude, float):
        return None
    return Unit(
        factors=FACTORS.get(name, (one.magnitude - zero.magnitude,)),
        offset=zero.magnitude,
        dimensions=frozenset((it, Fraction(times)) for it, times in one.dimensionality.items()),
        has_angle="radian" in dict(one.unit_items()),
        counts_cycles=name == "hertz",
        names=(("", name, 1),),
    )
