"""The names that a formula may use: Greek letters, constants and functions."""

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_UPPER = "Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega"
GREEK = {
    **dict(zip(_LOWER.split(), "αβγδεζηθικλμνξπρστυφχψω", strict=True)),
    **dict(zip(_UPPER.split(), "ΓΔΘΛΞΣΦΨΩ", strict=True)),
    "hbar": "ħ",
}
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}

CONSTANTS = {"π": "pi", "pi": "pi", "Pi": "pi", "PI": "pi", "e": "e", "i": "i"}
EULER = ("γ", "gamma", "EulerGamma")
"""Euler's constant, where an item has no variable of that name."""
NUMBER_WORDS = {
    word: str(number)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    )
    for number, word in enumerate(words.split())
} | dict.fromkeys(("half", "one half", "one-half", "a half", "un medio", "la mitad"), "1/2")

INVERTIBLE = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")
_SPELLINGS = {
    "sqrt": "raiz raíz √",
    "cbrt": "∛",
    "exp": "",
    "ln": "",
    "log": "",
    "log10": "lg",
    "log2": "",
    "sin": "sen",
    "cos": "",
    "tan": "tg",
    "cot": "cotg ctg",
    "sec": "",
    "csc": "cosec",
    "asin": "arcsin arcsen asen",
    "acos": "arccos",
    "atan": "arctan arctg",
    "acot": "arccot",
    "asec": "arcsec",
    "acsc": "arccsc",
    "sinh": "senh",
    "cosh": "",
    "tanh": "tgh",
    "coth": "",
    "sech": "",
    "csch": "",
    "asinh": "arsinh arcsinh",
    "acosh": "arcosh arccosh",
    "atanh": "artanh arctanh",
    "abs": "",
    "sign": "sgn",
    "floor": "",
    "ceil": "ceiling",
    "factorial": "",
    "gamma": "Γ",
    "zeta": "ζ",
    "binomial": "binom choose",
    "root": "",
    "max": "",
    "min": "",
    "gcd": "mcd",
    "lcm": "mcm",
}
FUNCTIONS = {
    written: function
    for function, others in _SPELLINGS.items()
    for spelling in (function, *others.split())
    for written in (spelling, *((spelling.title(), spelling.upper()) if spelling.isascii() else ()))
}
OF_SEVERAL = ("max", "min", "gcd", "lcm")
OF_TWO = ("binomial", "root", *OF_SEVERAL)
NEED_BRACKETS = (*OF_TWO, "gamma", "zeta", "sign")
"""Without a bracket after it, `max` is a product of three variables and `gamma` is a letter."""
