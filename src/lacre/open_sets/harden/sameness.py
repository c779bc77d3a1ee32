"""Whether two options say the same thing: the judge of `answers`, with allowances.

Doubt counts as sameness: a good distractor refused costs little, and a second right answer ruins
the item. Synonyms are beyond these rules, and are left to the screener and the person.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.chains import without_label
from lacre.answers.exact.names import words_in
from lacre.answers.exact.notation import unified, unmarked
from lacre.answers.exact.open.comparison import Comparison
from lacre.answers.exact.quantities import converted, split_quantity, to_figures
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.units import Unit, read_unit
from lacre.answers.exact.vocabulary import NUMBER_WORDS
from lacre.errors import InputError

_LONGEST_VALUE = 120
_WORK = 300_000
_FIGURES = 28
_MOST_CASINGS = 32
_NO_UNIT = Unit((), Fraction(0), frozenset(), has_angle=False, counts_cycles=False)

_SIGNS = {
    "≈": "=", r"\\circ": "°", r"\\?sqrt": "√", r"[`\"“”«»$]": "",
    r"\{,\}": ",", r"(?i)\bsec\b": "sec", r"(?i)\bmin\b": "min",
}  # fmt: skip
_LOOSE_UNITS = {
    r"\b(?:usd|d[oó]ll?are?s?)\b": "", r"€|\beuros?\b": "eur", r"\b(?:pct|por ?cientos?)\b": "%",
    r"\bper ?cent\b": "%", r" ?\b(?:per|por)\b ?": "/", r"segs?\b": "s", "gramme": "gram",
    "mili": "milli",
    r"\bpies?\b": "ft", r"\bpulgadas?\b": "in", r"\blibras?\b": "lb", r"(?<=[^\W\d])-(?=\D)": " ",
    r"(?:° ?|deg\w* ?|grados? ?)(?:c|celsius)\b|(?:° ?|deg\w* |grados? )?cent[ií]grad\w+": "degC",
    r"(?:° ?|deg\w* ?|grados? ?)(?:f|fahrenheit)\b": "degF",
    r"\b(?:square|sq) (\w+)": r"\1^2", r" (?:squared|al cuadrado|cuadrados?)\b": "^2",
    r"\bcubic (\w+)": r"\1^3", r" (?:cubed|al cubo|c[uú]bicos?)\b": "^3",
}  # fmt: skip
_FACTOR = re.compile(r"([ /*]*)([^\W\d_]+|[%°])( ?\^ ?[({]?-?\d[)}]?|-?\d(?![\d.,%]))?")
_HEDGE = re.compile(r"^(?:about|app?rox\w*\.?) ", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:[Tt]he|THE|[Aa]n?|[Ee]l|[Ll][ao]s?|[Uu]na?) (?=\w{3})(?!and |or )")
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})[.,](\d{3})(?![.,]?\d)")
_RANGE = re.compile(r"\d[%°]? ?- ?\d")
_NO_COEFFICIENT = re.compile(r"[\dπ)}] ?[-+]|\b(?!frac|pi)[A-Za-z]{2}")
"""Cut before its x, 1 + 2x would be 3x, and sin πx would be 0x."""


@dataclass(frozen=True)
class _Amount:
    value: Fraction
    unit: Unit
    rest: str
    """What follows the unit, as in 5 kg of salt."""
    slack: Fraction
    """Half of a decimal's last place, when it has the digits to be a rounded fraction."""
    is_fraction: bool


def same_option(one: str, other: str) -> bool:
    (label, formula, these), (other_label, other_formula, those) = _read(one), _read(other)
    agree = (formula and other_formula and _are_equal(formula, other_formula)) or any(
        _agrees(a, b) or _agrees(b, a) for a, b in product(these, those)
    )
    if agree and len({label, other_label} - {""}) < 2:
        return True
    return not (these and those) and _wording(one) == _wording(other)


def is_blank(option: str) -> bool:
    return not _wording(option)


def _agrees(one: _Amount, other: _Amount) -> bool:
    # A bare number is read in the other's unit, but 2 is not 2x.
    is_bare = one.unit is _NO_UNIT and not one.rest
    if is_bare and one.value == other.value and re.fullmatch(r"(?:[ /]*[^\W\d]{3,}+)*", other.rest):
        return True
    if not one.unit.converts_to(other.unit) or _wording(one.rest) != _wording(other.rest):
        return False
    gap = abs(other.unit.converted(other.value, one.unit) - one.value)
    return gap <= max(one.slack * other.is_fraction, abs(one.value) / 10 ** (_FIGURES - 2))


def _plain(option: str) -> str:
    with suppress(InputError):  # too long to be more than words
        option = unmarked(unified(re.sub(r"(?<![\w)])\*\*|\*\*(?![\w(])", "", option)))
    for written, sign in _SIGNS.items():
        option = re.sub(written, sign, option)
    return " ".join(option.split()).rstrip(".; ")


def _as_division(fraction: re.Match[str]) -> str:
    return "/".join(f"({it})" if re.search(r"..[-+]", it) else it for it in fraction.groups())


@lru_cache(maxsize=256)
def _wording(option: str) -> str:
    text = re.sub(r"\\frac ?(\{[^{}]*\}|\w) ?(\{[^{}]*\}|\w)", _as_division, _plain(option))
    text = re.sub(r"(?<=[√^])\((-?\w+)\)", r"\1", _ARTICLE.sub("", text))
    # Accents go, but not the tilde of "año" or the stroke of "≠".
    letters = unicodedata.normalize("NFD", text.casefold())
    text = re.sub(r"[\u0301\u0308]|(?<=[a-z]{2})-(?=[a-z]{2})|(?<=[^\W\d]{2}),", "", letters)
    # Spaces go too, but "i, ii" must not become "iii".
    text = re.sub(r"\b([ivx]+),? (?=[ivx]+\b)", r"\1,", text)
    return re.sub(r"[\s_{}]", "", text.replace("’", "'").replace("&", "and"))


@lru_cache(maxsize=256)
def _read(option: str) -> tuple[str, str, list[_Amount]]:
    """What it names, as in x = 2; itself, if a formula; every way to read it as an amount."""
    whole = _HEDGE.sub("", _plain(option))
    if len(whole) > _LONGEST_VALUE:
        return "", "", []
    text = without_label(whole)
    label, text = whole.removesuffix(text), NUMBER_WORDS.get(text.casefold(), text)
    text = re.sub(r"^,(?=\d)", ".", text)
    amounts: list[_Amount] = []
    # 1,500 and 1.500 may each be 1500 or 1.5.
    for reading in {_THOUSANDS.sub(mark, text) for mark in (r"\1\2", r"\1.\2")}:
        with suppress(InputError):
            amounts += _amounts(reading)
    return _wording(label.strip("= ")), _formula(text), amounts


def _formula(text: str) -> str:
    """Only what is plainly one. As products, IV would be VI, and "A to B" would be "B to A"."""
    is_other = words_in(re.sub(r"[\W\d_]", " ", text)) or re.search(r"[A-Z]{2}|:", text)
    is_range = _RANGE.search(text) and not re.search(r"(?<![a-z\\])[a-df-hj-z](?![a-z])", text)
    return text if re.search(r"[+*/^√\\,]|\d[a-z(]", text) and not (is_other or is_range) else ""


def _are_equal(formula: str, other: str) -> bool:
    try:
        return Comparison(None, guides=False, budget=Budget(_WORK)).alike(formula, other)
    except InputError:
        return False


def _amounts(text: str) -> Iterator[_Amount]:
    number, rest = split_quantity(text.replace("€", " eur"))
    if _RANGE.search(number) or (rest and _NO_COEFFICIENT.search(number)):
        return
    value = Fraction(to_figures(converted(number, "", "", Scope(), Budget(_WORK)), _FIGURES))
    decimal = re.match(r"[-+ ]*(\d*)[.,](\d+)(?![.,]?\d|/)", number)
    digits = int(decimal[1] + decimal[2]) if decimal and len(decimal[2]) < _FIGURES else 0
    slack = abs(value) / (2 * digits) if digits >= 10 else Fraction(0)
    for written, short in _LOOSE_UNITS.items():
        rest = re.sub(written, short, rest, flags=re.IGNORECASE)
    rest, factors = re.sub(r"^1(?=/)", "", rest).strip(), []
    while (factor := _FACTOR.match(rest)) and (casings := _casings(factor[2])):
        factors.append([f"{factor[1]}{it}{factor[3] or ''}" for it in casings])
        rest = rest[factor.end() :]
    rest = re.sub(r"(?<=\w)s\b", "", rest.casefold())
    for unit in map("".join, islice(product(*factors), _MOST_CASINGS)):
        is_fraction = bool(re.search("/|frac", number))
        yield _Amount(value, read_unit(unit) if unit else _NO_UNIT, rest, slack, is_fraction)


def _casings(word: str) -> list[str]:
    """The units that it may be in any case, but that milli is not mega and 2r is algebra."""
    first, others = word[0], word[1:]
    if not others and first.lower() not in "acfghjklmnsvwω%°":
        return []
    endings = (others, others.lower(), others.title(), others[:-1].lower() + others[-1:].upper())
    ways = product((first, first.swapcase()), endings)
    known = []
    for way in dict.fromkeys(map("".join, ways)):
        with suppress(InputError):
            known += [way] if read_unit(way) else []
    is_sized = word in known and others and first in "mM"
    return [way for way in known if not (is_sized and way == first.swapcase() + others)]
