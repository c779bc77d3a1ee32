"""Where versions of pint disagree, a unit is what it is in pint 0.25.3, mistakes included.

All of this is part of the stored format: changing it would orphan seals. It covers the names that
an answer can spell, which have letters alone.
"""

from fractions import Fraction

_DECIMAL = (
    "quecto q, ronto r, yocto y, zepto z, atto a, femto f, pico p, nano n, micro µ μ u mu mc, "
    "milli m, centi c, deci d, deca da deka, hecto h, kilo k, mega M, giga G, tera T, peta P, "
    "exa E, zetta Z, yotta Y, ronna R, quetta Q"
)
_POWERS = (*range(-30, 0, 3), -2, -1, 1, 2, *range(3, 31, 3))
_BINARY = "kibi Ki, mebi Mi, gibi Gi, tebi Ti, pebi Pi, exbi Ei, zebi Zi, yobi Yi"
PREFIXES = {
    **{names: Fraction(10) ** n for names, n in zip(_DECIMAL.split(", "), _POWERS, strict=True)},
    **{names: Fraction(1024) ** n for n, names in enumerate(_BINARY.split(", "), 1)},
    "semi demi": Fraction(1, 2),
    "sesqui": Fraction(3, 2),
}
"""Each one's name, then its other spellings. Where two would fit a word, the earlier wins."""

DEFINITIONS = """
rydberg_constant = 10973731.568157 / meter
atomic_mass_constant = 1.66053906892e-27 kilogram
electron_mass = 9.1093837139e-31 kilogram
degree_Reaumur = 1.25 kelvin; offset: 273.15
mil = pi / 32000 * radian
pond = force_gram
drachm = 60 grain
quarter = 28 pound
fathom = 6 survey_foot
rod = 16.5 survey_foot
chain = 4 rod
link = chain / 100
furlong = 10 chain
league = 3 survey_mile
acre = chain * furlong
section = 640 acre
Nm = meter / gram
ρHg = 13.5951 kilogram / liter
mHg = meter * ρHg * standard_gravity
inHg = inch * ρHg * standard_gravity = inchesHg
ftHg = 12 inHg = feetHg
LMH = millimeter / hour
strain = 1 = ε = ϵ
AU = []
@alias grade = gradian
@alias knot = kn
@alias electron_volt = electronvolt
"""
"""In pint's notation, and read after its own. The three constants are CODATA's of 2022."""

LATER_UNITS = {
    "Msun": ("solar_mass", "1.98841e30", "kg"),
    "Lsun": ("solar_luminosity", "3.828e26", "W"),
    "Rsun": ("solar_radius", "6.957e8", "m"),
    "elementarycharge": ("elementary_charge", "1.602176634e-19", "C"),
}
"""Not pint's. The Sun's are the IAU's nominal values of 2015, its mass with CODATA's G of 2022."""

FOREIGN_NAMES = {"Hg", "mercury", "water", "karat", "mmHg", "cmHg"}
FOREIGN_NAMES |= {"bpm", "ch", "sch", "sfur", "sli", "srd"}
"""Only other versions define these. Some are still read, as a prefix and a unit."""

_ROOT_H, _OVER_PI = 2.574115411165552e-17, 0.3183098861837907
_OVER_ROOTS = (1047744770573178.9, 5.7755008025118654e-05)  # of the electron's mass, and of c
FACTORS: dict[str, tuple[Fraction | float, ...]] = {
    **dict.fromkeys(("franklin", "statampere", "maxwell"), (0.001,)),
    **dict.fromkeys(("statvolt", "statweber"), (0.1,)),
    **dict.fromkeys(("gauss", "oersted"), (10.0,)),
    **dict.fromkeys(("statfarad", "statmho"), (Fraction(1, 100),)),
    "stathenry": (Fraction(100),),
    "statohm": (100.0,),
    "stattesla": (1000.0,),
    "fine_structure_constant": (1.4142135623730951, _ROOT_H, 3312.662308198196, *_OVER_ROOTS),
    "bohr": (0.5, _ROOT_H, _OVER_PI, 0.7071067811865475, 0.0003018720011168039, *_OVER_ROOTS),
}
"""Sizes that pint takes through a square root, and so through floats, in an order that varies
with its version. They are multiplied in this order after any prefix: the last bit decides ties."""
