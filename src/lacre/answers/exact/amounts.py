"""A value, and what is written beside it: a currency, a unit, or the noun that it counts."""

import re
from dataclasses import dataclass, replace

from lacre.answers.exact import lists, nouns, vocabulary
from lacre.answers.exact.names import words_in
from lacre.answers.exact.notation import unmarked
from lacre.answers.exact.numerals import THOUSANDS
from lacre.answers.exact.quantities import parted_at, split_quantity, unit_of
from lacre.errors import InputError

_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupee", "¢": "cent"}
_SIGN = "[$¢-¥֏؋৲৳฿៛₠-₿﷼]"
_CURRENCY = re.compile(rf"^([+-]?) ?(?:US)?({_SIGN}) ?(?=\S)|(?<=[0-9]) ?({_SIGN})$")
_IN_WORDS = (
    (re.compile(r" ?⁅?\b(?:degrees?|deg|grados?)⁆?$"), "°"),
    (re.compile(r" ?⁅?\b(?:per⁆? ?⁅?cent|por⁆? ⁅?ciento)⁆?$"), "%"),
)
# pint has a unit for nearly every letter or two. These are the ones that people write.
_COMMON = re.compile(
    r"[kMGTmμunpcdfh]?(?:m|g|s|A|K|mol|N|J|W|Pa|V|C|F|T|H|Hz|Ω|L|l|eV|Wb|Wh|cal|bar|ohms?|pc)"
    r"|[kM]?Nm|h|hrs?|ft|in|yd|mi|mph|lbs?|oz|gal|atm|rad|rpm|au|AU|ly|Å|erg|psi|day"
    r"|mins?|secs?|yrs?|kgs|per|por|sq|°[CF]?"
)
_RATE = re.compile("[mJNVWC]/[smKC]")


@dataclass(frozen=True)
class Amount:
    number: str
    unit: str = ""
    noun: str = ""
    is_surely_unit: bool = False
    """Otherwise the unit may as well be variables, as in `2 m g`."""


def amount_of(text: str) -> Amount:
    """`number` is the whole text, if nothing is beside it."""
    text, currency = without_currency(text)
    for words, sign in _IN_WORDS:
        text = words.sub(sign, text)
    text = vocabulary.NUMBER_WORDS.get(unmarked(text).casefold(), text)
    amount = _with_unit(text) or _with_noun(text) or Amount(text)
    if currency and amount.unit:  # as in $6 K
        return Amount(f"$ {text}")
    return replace(amount, noun=currency or amount.noun)


def without_currency(text: str) -> tuple[str, str]:
    found = _CURRENCY.search(text)
    if not found:
        return text, ""
    number = _CURRENCY.sub(r"\1", text, count=1)
    if re.fullmatch(f"-?{THOUSANDS}", grouped := number.replace("{,}", ",")):
        number = grouped.replace(",", "")  # no price has three decimals
    return number, _CURRENCIES.get(sign := found[2] or found[3], sign)


def counted(text: str) -> str:
    """The number alone, where the item asks for one: `$48`, `14 students` and `12 days`."""
    amount = amount_of(text)
    is_spelt_out = all(len(run) > 3 or run == "per" for run in re.findall(r"\w+", amount.unit))
    is_number = amount.unit == "rad" or (is_spelt_out and not re.search("[°%]", amount.unit))
    return amount.number if is_number else text


def _with_unit(text: str) -> Amount | None:
    if not re.search(r"[^\W\d_]", text):
        return None
    for start in _upright_starts(text):
        number, unit = parted_at(text, start)
        unit = unmarked(unit)
        if number and number[-1] not in "+-^_" and not words_in(number) and _is_unit(unit):
            return Amount(number, unit, is_surely_unit=True)
    plain = unmarked(text)
    number, unit = split_quantity(plain)
    runs = re.findall(r"°[CF]|[^\W\d_]+", unit)
    is_spaced = plain[len(number) :].startswith(" ") or unit.startswith("°")
    is_usual = all(_COMMON.fullmatch(run) or (run[2:] and words_in(run)) for run in runs)
    is_beside = runs and is_spaced and number[-1:] not in "+-^_"
    if is_beside and (is_usual or "☉" in unit) and _is_unit(unit):
        is_sure = any(len(run) > 1 or run in "ÅΩ" for run in runs) or bool(_RATE.match(unit))
        return Amount(number, unit, is_surely_unit=is_sure)
    return None


def _upright_starts(text: str) -> list[int]:
    outside = lists.masked(text) or ""
    starts = re.finditer(r"(?:° ?|μ ?|[kMm] ?(?=⁅Ω))?⁅(?![eid]⁆)|\\frac(?=##)", outside)
    return [
        found.start()
        for found in list(starts)[:6]
        if found[0] != r"\frac" or re.match(r" ?\{ ?⁅", text[found.end() :][:4])
    ]


def _is_unit(text: str) -> bool:
    """With a prefix and a plural, many a noun spells one: "cats" is c, at and s.

    So does many a number word, as "mil" and "fifths" do.
    """
    has_number = re.search(r"[a-z] [0-9]", text)  # 6 feet 2 inches
    if has_number or text == "kilos" or any(map(nouns.SCALE.fullmatch, re.findall(r"\w+", text))):
        return False
    try:
        prefixes = [prefix for prefix, _, _ in unit_of(text).names if prefix]
    except InputError:
        return False
    is_noun = re.fullmatch(r"(?:square |cubic )?(?:[a-z]{3,}s|unit)(?:\^.+)?", text)
    return not (is_noun and any(prefix[:3] not in text for prefix in prefixes))


def _with_noun(text: str) -> Amount | None:
    words = words_in(text)
    if not words or not words[0].start():
        return None
    number, noun = text[: words[0].start()].rstrip(), unmarked(text[words[0].start() :])
    names = re.sub(r"(?<=units)\^\{?[23]\}?$", "", noun).casefold().split()
    if not (re.search(r"[0-9)}π!]$", number) and nouns.are_counted(names, number)):
        return None
    return Amount(number, noun=" ".join(name.removesuffix("s") for name in names))
