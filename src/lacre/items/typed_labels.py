"""Labels that an author typed into the options, as in "A) red", and marks that only look so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from lacre.items.item import Item, Option, option_labels
from lacre.items.references import Reach, are_labels, references
from lacre.terms import Labels

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_SERIES = (tuple(ascii_lowercase), option_labels(Labels.NUMBERS, 26), _ROMAN)
_MARK = re.compile(
    r"""(?P<bold>\*\*)?
    (?P<called>(?:option|opci[oó]n)\ )?
    [(\[]?(?P<sign>[a-z]|[0-9]{1,2}|[ivx]{2,4})
    (?: (?P<bracket>\.?\)\.?|\]) | \.-? | : | (?<![0-9])\ [-–—] | [-–—](?=\s) )
    (?(bold)\*\*)
    (?: \s+(?=\S) | (?=[^\W\d](?!\.)) | (?(bracket)(?=[0-9$¿])|(?!)) )""",
    re.IGNORECASE | re.VERBOSE,
)
# With other punctuation or none, as in "a-red" or "A red", it takes every option in order to
# suggest a label.
_BARE_MARK = re.compile(
    r"""(?P<called>)(?P<bracket>)(?P<sign>[A-Za-z]|[0-9]{1,2})
    (?: (?<![0-9])\s+(?=\w)(?!and\ |n?or\ |[yo]\ ) | \ ?[^\w\s(]{1,2}\ ?(?=[^\W\d]{2}) )""",
    re.VERBOSE,
)
# "(a) and (b)" and "(1) only" begin with a name, not with a label.
_GOES_ON = re.compile(
    r"(?:(?:and|or|y|e|o|&)\s+\(?\w{1,3}\)|\(\w{1,3}\)(?:,| and| y|$)|(?:only|alone|solo)\.?$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TypedLabels:
    places: tuple[int, ...]
    """Of the options that have one."""
    without: tuple[Option, ...] | None
    """All the options, less their labels. None if that would change what one of them names."""
    are_sure: bool
    """On every option, and neither part of its words nor needed by other words."""


def typed_labels(item: Item) -> TypedLabels | None:
    texts = [option.text for option in item.options]
    if _are_captions(item):
        places = tuple(n for n, text in enumerate(texts) if text)
        bare = tuple(Option(plate=option.plate) for option in item.options)
        return TypedLabels(places, bare, are_sure=not references(item.text, [""] * len(texts)))
    fitting, signs = _likeliest_series(texts)
    is_in_order = all(signs.index(mark["sign"].lower()) == n for n, mark in fitting.items())
    is_lone = len({mark["sign"].lower() for mark in fitting.values()}) < 2
    # "E. coli" is asked about only in the fifth place.
    if not fitting or (is_lone and not is_in_order and not any(map(_is_sure, fitting.values()))):
        return None
    rest = [text[fitting[n].end() :] if n in fitting else text for n, text in enumerate(texts)]
    without = tuple(
        Option(text=text, plate=option.plate)
        for text, option in zip(rest, item.options, strict=True)
    )
    is_named = any(it.reach in (Reach.NAMED, Reach.PLACED) for it in references(item.text, rest))
    # The site's own letters take the place of typed letters, but not of typed numbers.
    is_needed = _is_cited(fitting, item.text) or (
        signs[0] != "a" and (is_named or _is_numeral_cited(signs, rest))
    )
    if is_named and not is_in_order:
        return TypedLabels(tuple(fitting), None, are_sure=False)
    is_whole = len(fitting) == len(texts) and has_typed_labels(texts)
    are_sure = is_whole and all(map(_is_sure, fitting.values())) and not is_needed
    return TypedLabels(tuple(fitting), without, are_sure)


def has_typed_labels(texts: Sequence[str]) -> bool:
    """Whether most options begin with what may be a label, each with another."""
    marks, _ = _likeliest_series(texts)
    return 2 * len({mark["sign"].lower() for mark in marks.values()}) > len(texts)


def _likeliest_series(texts: Sequence[str]) -> tuple[dict[int, re.Match[str]], Sequence[str]]:
    """Of a b c, 1 2 3 and i ii iii, the one that most options begin with, and their marks."""
    found = {n: mark for n, text in enumerate(texts) if (mark := _MARK.match(text))}
    bare = {n: mark for n, text in enumerate(texts) if (mark := _BARE_MARK.match(text))}
    bare_signs = tuple(mark["sign"].lower() for mark in bare.values())
    if len(found) < len(texts) and bare_signs in (series[: len(texts)] for series in _SERIES):
        found = bare
    marks = {n: mark for n, mark in found.items() if not _GOES_ON.match(texts[n], mark.end())}

    def among(signs: Sequence[str]) -> dict[int, re.Match[str]]:
        return {n: mark for n, mark in marks.items() if mark["sign"].lower() in signs}

    signs = max(_SERIES, key=lambda series: len(among(series[: len(texts)])))
    fitting = among(signs[: len(texts)])
    # Once an option is deleted, the last label lies beyond the count: "A) B) D)".
    return (among(signs) if 2 * len(fitting) >= len(texts) else fitting), signs


def _is_sure(mark: re.Match[str]) -> bool:
    """No name begins "A) ", as one may begin "A. "; and "[A] rises" is a concentration."""
    return bool(mark["called"]) or ")" in (mark["bracket"] or "")


def _is_cited(marks: dict[int, re.Match[str]], question: str) -> bool:
    cited = {sign.lower() for sign in re.findall(r"(?:^|\s)\(?(\w{1,4})\)", question)}
    return len(cited & {mark["sign"].lower() for mark in marks.values()}) > 1


def _is_numeral_cited(signs: Sequence[str], texts: Sequence[str]) -> bool:
    """As in "i and iii", which nothing but the typed labels explains."""
    return signs[0] == "i" and any({*re.findall(r"\w+", it.lower())} & {*signs} for it in texts)


def _are_captions(item: Item) -> bool:
    texts = [option.text for option in item.options]
    are_own = are_labels(texts) or tuple(texts) == option_labels(Labels.NUMBERS, len(texts))
    return any(texts) and are_own and all(option.plate for option in item.options)
