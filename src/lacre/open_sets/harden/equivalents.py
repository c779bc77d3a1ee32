"""Whether two options say the same thing in different spellings.

Doubt counts as sameness: a good distractor refused costs little, and a second right answer ruins
the item. Synonyms and algebra are beyond these rules, and are left to the screener and the person.
"""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from lacre.open_sets.harden.units import Unit, read_unit

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_SIGNS = str.maketrans({"−": "-", "–": "-", "⁄": "/", "÷": "/", "×": "*", "·": "*", "⋅": "*"})
_COMMANDS = {
    "times": "*", "cdot": "*", "div": "/", "circ": "°", "degree": "°", "mu": "μ", "pi": "π",
    "Omega": "Ω", "omega": "ω", "alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ",
    "lambda": "λ", "Delta": "Δ", "sigma": "σ", "sqrt": "√", "infty": "∞", "pm": "±", "le": "≤",
    "leq": "≤", "ge": "≥", "geq": "≥", "approx": "≈", "quad": " ", "dfrac": r"\frac",
    "tfrac": r"\frac",
    **dict.fromkeys(("text", "textrm", "textbf", "textit", "mathrm", "mathbf", "mathit", "rm"), ""),
    **dict.fromkeys(("boxed", "left", "right", "displaystyle", "operatorname", "mbox"), ""),
}  # fmt: skip
_NUMBER_WORDS = {
    word: str(number)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    )
    for number, word in enumerate(words.split())
} | dict.fromkeys(("half", "one half", "one-half", "a half", "un medio", "la mitad"), "1/2")

_DIGITS = r"(?:\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|[.,]?\d+(?:[.,]\d+)*)"
_QUANTITY = re.compile(
    r"(?:(?P<name>[^\W\d]\w{0,5}) ?[=≈] ?)?"
    rf"(?P<sign>[-+]?) ?(?:(?P<whole>\d+) (?=\d+ ?/ ?\d))?(?P<top>{_DIGITS})"
    rf"(?: ?/ ?(?P<bottom>{_DIGITS}))?"
    r"(?:(?:[eE]| ?[*x] ?10 ?\^ ?)(?P<power>[-+]?\d{1,3})(?!\d))? ?(?P<unit>.*)"
)
_HEDGE = re.compile(r"^(?:[≈~=]|about |approx\w*\.? |aprox\w*\.? ) ?", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:[Tt]he|THE|[Aa]n?|[Ee]l|[Ll][ao]s?|[Uu]na?) (?=\w{3})(?!and |or )")
_LONGEST_QUANTITY = 100


@dataclass(frozen=True)
class _Quantity:
    name: str | None
    value: Fraction
    unit: Unit
    slack: Fraction
    """Half of a decimal's last place, when it has the digits to be a rounded fraction."""
    is_fraction: bool


def are_equivalent(one: str, other: str) -> bool:
    these, those = _quantities(one), _quantities(other)
    if these and those:
        return any(_agree(this, that) for this in these for that in those)
    return _wording(one) == _wording(other)


def is_blank(option: str) -> bool:
    return not _wording(option)


def _agree(one: _Quantity, other: _Quantity) -> bool:
    if one.name and other.name and one.name.casefold() != other.name.casefold():
        return False
    # A bare number is read in the other's unit, but 2 is not 2x.
    units = one.unit, other.unit
    if one.value == other.value and Unit() in units and not any(it.is_algebra for it in units):
        return True
    if one.unit.powers != other.unit.powers:
        return False
    gap = abs(one.value * one.unit.size - other.value * other.unit.size)
    slack = one.slack * one.unit.size * other.is_fraction
    return gap <= max(slack, other.slack * other.unit.size * one.is_fraction)


def _plain(option: str) -> str:
    """Without LaTeX, Markdown, look-alike signs or a closing full stop."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+", lambda run: "^" + run[0].translate(_RAISED), option.strip())
    text = re.sub("(?=[¼-¾⅐-⅞])", " ", text).replace("º", "°")
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = re.sub(r"\\([A-Za-z]+)", lambda name: _COMMANDS.get(name[1], name[0]), text)
    text = re.sub(r"\\[,;:! ]|(?<=.)~", " ", text)
    text = re.sub(r"\\[()\[\]]|\\?\$|\\(?=%)|\*\*|[`\"“”«»]", "", text)
    text = re.sub(r"\\frac ?(?:\{([^{}]*)\}|(\w)) ?(?:\{([^{}]*)\}|(\w))", _as_division, text)
    text = re.sub(r"[{}]", "", text).replace("^°", "°")
    text = re.sub(r"(?<=[√^])\((-?\w+)\)", r"\1", text)
    return " ".join(text.split()).rstrip(".; ")


def _as_division(fraction: re.Match[str]) -> str:
    sides = (side.strip() for side in fraction.groups() if side is not None)
    return " " + "/".join(f"({side})" if re.search(r".[-+]", side) else side for side in sides)


@lru_cache(maxsize=256)
def _wording(option: str) -> str:
    # Accents go, but not the tilde of "año" or the stroke of "≠".
    letters = unicodedata.normalize("NFD", _ARTICLE.sub("", _plain(option)).casefold())
    text = re.sub(r"[\u0301\u0308]|(?<=[a-z]{2})-(?=[a-z]{2})|(?<=[^\W\d]{2}),", "", letters)
    # Spaces go too, but "i, ii" must not become "iii".
    text = re.sub(r"\b([ivx]+),? (?=[ivx]+\b)", r"\1,", text)
    return re.sub(r"[\s_]", "", text.replace("’", "'").replace("&", "and"))


@lru_cache(maxsize=256)
def _quantities(option: str) -> tuple[_Quantity, ...]:
    """Every way to read the option as a number with a unit."""
    text = _HEDGE.sub("", _plain(option))
    text = re.sub(r"^(-?)10 ?\^", r"\g<1>1*10^", _NUMBER_WORDS.get(text.casefold(), text))
    found = _QUANTITY.fullmatch(text) if len(text) <= _LONGEST_QUANTITY else None
    if not found or (unit := read_unit(found["unit"])) is None:
        return ()
    scale = Fraction(10) ** int(found["power"] or 0)
    sign, whole = -1 if found["sign"] == "-" else 1, int(found["whole"] or 0)
    return tuple(
        _Quantity(
            found["name"],
            sign * (whole + Fraction(top) / Fraction(bottom)) * scale,
            unit,
            0 * scale if found["bottom"] else _slack(top) * scale,
            is_fraction=bool(found["bottom"]),
        )
        for top in _readings(found["top"])
        for bottom in _readings(found["bottom"] or "1")
        if Fraction(bottom)
    )


def _readings(digits: str) -> set[str]:
    """With a decimal point and with a decimal comma: "1,500" is 1500 or 1.5."""
    readings = set()
    for point, group in (".,", ",."):
        whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group} ]\d{{3}})+"
        if re.fullmatch(rf"(?:{whole})(?:[{point}]\d+)?", digits):
            readings.add(digits.replace(group, "").replace(" ", "").replace(point, "."))
    return readings


def _slack(decimal: str) -> Fraction:
    places = len(decimal.partition(".")[2])
    significant = len(decimal.replace(".", "").lstrip("0"))
    return Fraction(1, 2 * 10**places) if places and significant >= 2 else Fraction(0)
