"""Where an option, or the question, may speak of the options.

Words alone cannot tell: "All three" may count bulbs or options. A false alarm costs a question and
a miss changes what an option means, so these rules lean towards alarm.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Reach(Enum):
    NAMED = auto()  # "A and C", "1 and 2"
    PLACED = auto()  # "the first two", "all but B"
    ALL = auto()  # "both", "all of the above"
    NONE = auto()  # "none of these", which alone stays true when wrong options are added


@dataclass(frozen=True)
class Reference:
    option: int | None
    """The place of the option that makes it. None is the question."""
    reach: Reach
    names: frozenset[int]


# The vocabulary is English and Spanish, in small letters and without accents.
_OPTION = (
    r"(?:options?|answers?|choices?|alternatives?|responses?|opcion(?:es)?|respuestas?|incisos?"
    r"|alternativas?|apartados?|literal(?:es)?)"
)
_CLAIM = (
    r"(?:statements?|items?|ones?|letters?|letras?|afirmacion(?:es)?|enunciados?|cosas"
    r"|proposicion(?:es)?)"
)
_TRUE = r"(?:correct|true|right|valid|appl(?:y|ies)|(?:correct|verdader|ciert|valid)[ao]s?)"
_FALSE = r"(?:incorrect|false|wrong|untrue|(?:incorrect|fals|errone)[ao]s?)"
_EVERY = r"(?:all|both|either|neither|any|each|every|tod[ao]s?|amb[ao]s|cualquiera|cada un[ao])"
_NO_ONE = r"(?:none|ningun[ao]?s?|(?:an)?others?|else|otr[ao]s?)"
_SPELLED = r"(?:two|three|four|five|dos|tres|cuatro|cinco)"
_COUNT = rf"(?:{_SPELLED}|\d)"
_ORDINAL = (
    r"(?:first|second|third|fourth|fifth|last|former|latter|next|\dth"
    r"|(?:primer|segund|tercer|cuart|quint|ultim)[ao]s?|primer|tercer)"
)
_YONDER = (
    r"(?:above|below|these|those|them|previous(?:ly)?|preceding|following|foregoing|listed|given"
    r"|(?:afore)?mentioned|rest|remaining|anterior(?:es|mente)?|precedentes?|arriba|abajo|demas"
    r"|siguientes?"
    r"|(?:est|es|ell)[ao]s|(?:mencionad|citad|indicad|senalad|dad|previ|expuest|dich)[ao]s?)"
)
_GLUE = (
    r"(?:and|or|nor|but|not|no|only|just|alone|of|the|is|are|as|than|more|same|with|plus|except|to"
    r"|through|also|together|something|nothing|y|e|o|u|ni|pero|solo|solamente|unicamente|de|el"
    r"|l[ao]s?|es|son|hay|tanto|como|que|mas|un[ao]|igual|con|excepto|salvo|menos|tambien|nada|cada)"
)
_EMPTY_WORD = re.compile(
    "|".join((_OPTION, _CLAIM, _TRUE, _FALSE, _EVERY, _NO_ONE, _COUNT, _ORDINAL, _YONDER, _GLUE))
)


def _rule(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


# These three are for an option that has no word of its own.
_GATHERS = _rule(_EVERY, _NO_ONE, _YONDER, _OPTION, rf"(?:the|l[ao]s) {_COUNT}$", f"no {_CLAIM}")
_DENIES = re.compile(rf"(?:(?:some|any|cualquier) )?(?:{_NO_ONE}|no|nothing|nada|something)\b")
_QUALIFIES = _rule(_FALSE, _COUNT, "not|but|except|only|pero|excepto|salvo|menos|solo", r"\w+ no")
# These are for one that has.
_BY_PLACE = _rule(
    rf"{_ORDINAL} (?:{_COUNT} )?(?:{_OPTION}|{_CLAIM})",
    rf"{_OPTION} {_ORDINAL}|{_COUNT} (?:primer|ultim)[ao]s",
    rf"the (?:former|latter|(?:first|last) {_COUNT})",
    r"(?:as|like) (?:above|before)|ditto|idem",
    rf"(?:one|un[ao]|{_SPELLED}) (?:and|y) (?:l[ao] |el )?{_SPELLED}(?: are| son)? {_TRUE}$",
)
_AS_A_GROUP = _rule(
    rf"(?:{_EVERY}|{_NO_ONE}|{_YONDER}|no) (?:\w+ ){{0,3}}(?:{_OPTION}|{_CLAIM} \w+ {_TRUE})",
    rf"{_OPTION} (?:\w+ ){{0,2}}(?:{_YONDER}|{_TRUE}|{_FALSE})",
    rf"(?:{_EVERY}|{_NO_ONE}|{_COUNT}|one|some|una|mas) (?:(?:of|the|de|l[ao]s?) ){{0,2}}{_YONDER}",
    r"(?:the|listed|mentioned|given|stated|described) above|(?:above|aforementioned|foregoing)$",
    rf"(?:the|l[ao]s) {_COUNT} {_OPTION}",
    r"aforementioned|(?:l[ao]s?|\w+s) anteriores|l[ao] anterior|anteriormente|^[an]ota$|^n a$",
    # "Both methods work" leaves its things unsaid, and "both salt and sugar" does not.
    rf"^(?:{_EVERY}|{_NO_ONE}|l[ao]s {_COUNT})(?!.* (?:and|n?or|y|ni) )(?: \w+){{0,6}}$",
    rf"^(?:{_EVERY}|{_NO_ONE}) .*(?:{_TRUE}|{_FALSE})$",
    # With a verb straight after it, the word is a pronoun, however long the sentence.
    rf"^(?:{_EVERY}|none|ningun[ao])(?: {_COUNT})? (?:is|are|was|were|can|may|ha(?:s|ve)"
    r"|es|son|estan?|pueden?|tienen?|se)",
    rf"^(?:\w+ ){{1,4}}(?:{_EVERY}|none|ningun[ao])(?: {_COUNT})?$",
)
_ASKED_BY_PLACE = _rule(rf"{_ORDINAL} (?:{_COUNT} )?{_OPTION}", rf"{_OPTION} {_ORDINAL}")

_LONE = r"(?<![\w'’°.^\\-])[A-Za-z](?![\w'’(]|\.\w)"
_JOINT = (
    r"[).]?(?:\s*[,;&/+]\s*|,?\s+(?i:and|n?or|but not|plus|[yeou]|ni|como|pero no)\s+)"
    r"(?:(?i:la|el) )?\(?"
)
_RUN = re.compile(rf"{_LONE}(?:{_JOINT}{_LONE})+")
_RANGE = re.compile(r"\b([A-Za-z])\)?(?:\s?[-–]\s?| (?:to|through|a la|hasta la) )\(?([A-Za-z])\b")
_SINGLE = re.compile(
    rf"(?:^|[,;:] |\b(?i:{_GLUE}|{_EVERY}|{_TRUE}|{_FALSE}|{_CLAIM}|in|en|see|like|if|si) )"
    rf"({_LONE})(?=[.,;:]?$|[,;] | (?i:is|are|only|alone|and|n?or|but|es|son|y|pero|solo)\b)"
    r"|(?<![\w)])\(([A-Za-z])\)|(?:^|\s)([A-Za-z])\)(?!\S)"
)
_CALLED = re.compile(
    rf"\b(?i:{_OPTION}|(?:choose|select|mark|pick|elige|elija|marca|marque)(?! \d)) [(\"“«']?"
    rf"([A-Zb-z1-9]|a(?! \w\w))\b(?![.,]\d)((?:{_JOINT}(?:{_LONE}|\d\b))*)"
)
_BARE_LABEL = re.compile(
    r"(?:(?:option|figure|fig\.?|image|opci[oó]n|figura|imagen) )?\(?([a-z])[).]?", re.IGNORECASE
)
_ORDINAL_IN_FIGURES = re.compile(r"\b(\d)\.?(?:st|nd|rd|[ªºa]|er|(?:e?r|[dt])[aoªº])\b")
_CAPITAL = re.compile(r"\b[A-Z]\b")
_ARTICLE = re.compile(r"(?:^|(?<=[.?!] ))A (?=[a-z0-9])(?!and |or |y |o )", re.MULTILINE)


def references(question: str, options: Sequence[str]) -> list[Reference]:
    texts, everything = [*map(_unmarked, options)], frozenset(range(len(options)))
    named = [_named(text, len(options)) for text in texts]
    reaches = [_reach(text, is_naming=bool(it)) for text, it in zip(texts, named, strict=True)]
    # "A and B", "B and C", "C only": where every option points, it is at something else.
    point_away = all(reaches) and all(map(_is_wordless, texts))
    own = [n for n, text in enumerate(options) if _is_own_label(text, n)]
    found = []
    for place, reach in enumerate(reaches):
        if len(own) > 1 and place in own:
            found.append(Reference(place, Reach.NAMED, frozenset({place})))
        elif reach in (Reach.ALL, Reach.NONE) or (reach == Reach.PLACED and not point_away):
            found.append(Reference(place, reach, everything))
        elif reach and not point_away and named[place] != {place}:
            found.append(Reference(place, reach, named[place]))
    if _ASKED_BY_PLACE.search(_words(question)):
        found.append(Reference(None, Reach.PLACED, everything))
    elif called := everything & {*_called(_unmarked(question))}:
        found.append(Reference(None, Reach.NAMED, called))
    return found


def are_labels(options: Sequence[str]) -> bool:
    """Whether the options are blank or their own letters, so that the picture must hold them."""
    return all(not text.strip() or _is_own_label(text, n) for n, text in enumerate(options))


def names_letters(explanation: str, options: int) -> bool:
    """Whether a text may name an option by its letter. A variable such as B is taken for one."""
    naming = r"options?|answers?|choices?|opci[oó]n(?:es)?|respuestas?|incisos?|alternativas?"
    text = re.sub(r"(?:^|(?<=\. ))A (?=is |was |es |era )", "(A) ", explanation)
    small = re.findall(rf"(?<![\w(])\(?([a-z])\)|\b(?i:{naming}|is|es):? ([a-z])\b(?! \w)", text)
    letters = [*_CAPITAL.findall(_ARTICLE.sub("", text)), *map("".join, small)]
    letters += re.findall(rf"\b(?i:{naming}) ([b-z])\b", text)
    return any(_place(letter) < options for letter in letters)


def _reach(text: str, *, is_naming: bool) -> Reach | None:
    words, is_wordless = _words(text), _is_wordless(text)
    is_ordinal = is_wordless and " " in words and re.search(rf"(?<!\d )\b{_ORDINAL}\b", words)
    if is_ordinal or _BY_PLACE.search(words):
        return Reach.PLACED
    if is_naming:
        reaches_further = re.search(rf"\b(?:all|any|tod[ao]s|{_NO_ONE}|{_YONDER})\b", words)
        return Reach.PLACED if reaches_further else Reach.NAMED
    if is_wordless and _GATHERS.search(words):
        return Reach.NONE if _DENIES.match(words) and not _QUALIFIES.search(words) else Reach.ALL
    return Reach.ALL if _AS_A_GROUP.search(words) else None


def _named(text: str, count: int) -> frozenset[int]:
    """The places that a text may name by letter or by number."""
    named = {*_called(text)}
    for run in _RUN.findall(text):
        if "+" not in run or run == text:
            named |= {*_places(run)}
    named |= {_place("".join(found)) for found in _SINGLE.findall(text) if len(text) > 1}
    if _is_wordless(text) and not re.search(r"[=<>^*%]|\d[.,/:-]\d|[-−]\s?\d", text):
        for first, last in _RANGE.findall(text):
            named |= {*range(_place(first), _place(last) + 1)}
        numbers = {int(digit) - 1 for digit in re.findall(r"[0-9]", text)}
        is_counted = re.search(rf"{_EVERY} \d$|\d (?:of|de)\b|(?:than|de) \d", _words(text))
        is_list = re.search(r"[^\W\d]|&|^\d(?:, \d)+$", text) and not re.search(
            r"\d [a-z]\W*$", text
        )
        if is_list and not is_counted and numbers <= {*range(count)}:
            named |= numbers
    return frozenset(named & {*range(count)})


def _called(text: str) -> Iterator[int]:
    for first, rest in _CALLED.findall(text):
        yield from _places(first + rest)


def _places(run: str) -> list[int]:
    return [_place(mark) for mark in re.findall(r"\b\w\b", re.sub(r"(?<!,) [yeou] ", " ", run))]


def _is_wordless(text: str) -> bool:
    """Whether it only points, counts or judges, as "Both A and C are true" does."""
    words = _words(text).split()
    return bool(words) and all(
        (len(word) == 1 and word.isascii()) or _EMPTY_WORD.fullmatch(word) for word in words
    )


def _is_own_label(text: str, place: int) -> bool:
    found = _BARE_LABEL.fullmatch(text.strip().strip("$"))
    return found is not None and _place(found[1]) == place


def _place(mark: str) -> int:
    return int(mark) - 1 if mark.isdigit() else ord(mark.upper()[0]) - ord("A")


def _unmarked(text: str) -> str:
    """On one line, without accents, emphasis, code or formulas. One of plain words stays.

    An ordinal in figures takes one ending, whatever its language: 1st and 1.ª are both 1th.
    """
    text = re.sub(
        r"`([^`]*)`", lambda it: "code" if re.search(r"[^\w\s,.&]", it[1]) else it[1], text
    )
    text = re.sub(r"\\(?:text|mathrm|textbf|mathbf)\s?\{([^{}]*)\}", r" \1 ", text)
    text = re.sub(
        r"\$([^$]*)\$", lambda it: "formula" if re.search(r"[\\=^_]", it[1]) else it[1], text
    )
    text = re.sub(r"[\u0300-\u036f*_`\"“”«»]", "", unicodedata.normalize("NFD", text))
    if not re.search(r"[+=^]|\b\da ?[-−/]", text):  # where 2a is no algebra
        text = _ORDINAL_IN_FIGURES.sub(r"\1th", text)
    return " ".join(text.split())


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", _unmarked(text).casefold()))
