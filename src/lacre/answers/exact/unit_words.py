"""A unit in words, so that its writer sees which one was understood."""

from contextlib import suppress

from babel.units import UnknownUnitError, format_unit

from lacre.answers.exact.notation import unified, unmarked
from lacre.answers.exact.quantities import unit_of
from lacre.terms import Language

_WORDING = {  # per, and then the powers: any, the first, the second, the third
    Language.ENGLISH: ("per", "{} to the power {}", "{}", "{} squared", "{} cubed"),
    Language.SPANISH: ("por", "{} elevado a {}", "{}", "{} al cuadrado", "{} al cubo"),
}
_NAMED_OTHERWISE = {
    "mil": ("artillery mil, an angle", "milésima de artillería, un ángulo"),
    "degree_Celsius": ("degree Celsius", "grado Celsius"),
    "degree_Fahrenheit": ("degree Fahrenheit", "grado Fahrenheit"),
    "electron_volt": ("electronvolt", "electronvoltio"),
    "coulomb": ("coulomb", "culombio"),
    "farad": ("farad", "faradio"),
    "elementary_charge": ("elementary charge", "carga elemental"),
    "speed_of_light": ("speed of light", "velocidad de la luz"),
    "percent": ("percent", "por ciento"),
}


def unit_in_words(unit: str, language: Language | None = None) -> str:
    """In Spanish, a unit that has no known translation keeps its English name."""
    language = language or Language.ENGLISH
    per, *powers = _WORDING[language]
    above: list[str] = []
    below: list[str] = []
    for prefix, name, power in unit_of(unmarked(unified(unit))).names:
        pattern = powers[abs(power) if abs(power) < len(powers) else 0]
        if power:
            (above if power > 0 else below).append(
                pattern.format(_name(prefix, name, language), abs(power))
            )
    return " ".join([*above, *(f"{per} {name}" for name in below)])


def _name(prefix: str, name: str, language: Language) -> str:
    is_spanish = language == Language.SPANISH
    spelt = prefix.replace("milli", "mili") if is_spanish else prefix
    if name in _NAMED_OTHERWISE:
        return spelt + _NAMED_OTHERWISE[name][is_spanish]
    for before, known in (("", prefix + name), (spelt, name)) if is_spanish else ():
        with suppress(UnknownUnitError):
            one = format_unit(1, f"-{known.replace('_', '-')}", "long", locale="es")
            return before + one.removeprefix("1").strip()
    return spelt + name.replace("_", " ")
