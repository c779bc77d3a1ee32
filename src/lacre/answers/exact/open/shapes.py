"""What sort of answer a text is, by its writing alone."""

import re
from enum import Enum, auto
from typing import NamedTuple

from lacre.answers.exact import lists
from lacre.answers.exact.amounts import amount_of
from lacre.answers.exact.chains import Chain, chain_of
from lacre.answers.exact.cursor import MAX_DEPTH
from lacre.answers.exact.formulas import INFINITY
from lacre.answers.exact.intervals import EVERYTHING, NOTHING
from lacre.answers.exact.names import is_label, is_variable, label_key, words_in
from lacre.answers.exact.notation import REALS, unmarked
from lacre.answers.exact.numerals import THOUSANDS
from lacre.errors import InputError
from lacre.terms import Language

RELATION = "[<>≤≥≠∝→↔∼≡≪≫]"

_WITH_COMMAS = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_DECIMAL_COMMA = re.compile(r"\d+(?:\.\d{3})*,\d+")


class Sort(Enum):
    WORDS = auto()
    PHRASE = auto()
    """Words with values among them."""
    LIST = auto()
    """Values with only commas between them."""
    TUPLE = auto()
    SET = auto()
    INTERVAL = auto()
    RELATION = auto()
    STATED = auto()
    """With an equals sign."""
    RATIO = auto()
    VALUE = auto()


WORDY = (Sort.WORDS, Sort.PHRASE)
LISTS = (Sort.LIST, Sort.TUPLE, Sort.SET)


class Shape(NamedTuple):
    sort: Sort
    text: str
    parts: tuple[str, ...] = ()

    @property
    def chain(self) -> Chain:
        return chain_of(self.text)

    @property
    def labels(self) -> list[str]:
        """Each part's, if each has its own."""
        found = [chain_of(part).label for part in self.parts]
        return found if all(found) and len(set(map(label_key, found))) == len(found) > 1 else []


def shape_of(text: str, language: Language | None) -> Shape:
    if lists.depth_of(text) > MAX_DEPTH:
        raise InputError("This is nested too deeply.")
    if EVERYTHING.fullmatch(plain := unmarked(text)) or (
        NOTHING.fullmatch(plain) and words_in(text)
    ):
        return Shape(Sort.INTERVAL, text)
    if lists.is_all_words(text) and not _is_amount(text) and not _lists_values(text, language):
        return Shape(Sort.WORDS, text)
    if listed := _listed(text, language):
        return listed
    sides, signs = lists.cut_at(text, f"{RELATION}|[=≈∈]")
    if any(map(_is_prose, sides, ["", *signs], [*signs, ""])):
        return Shape(Sort.PHRASE, text)
    if signs:
        is_member = signs == ["∈"] and shape_of(sides[1], language).sort != Sort.SET
        if is_member and is_variable(sides[0]):
            return Shape(Sort.INTERVAL, text)
        return Shape(Sort.RELATION if re.search(RELATION, "".join(signs)) else Sort.STATED, text)
    return _unrelated(text, language)


def is_interval_like(shape: Shape) -> bool:
    """Whether it is surely about a stretch of the line."""
    if shape.sort in (Sort.LIST, Sort.SET):
        parts = (part for part in shape.parts if not part.startswith("{"))
        return any(is_interval_like(shape_of(part, None)) for part in parts)
    is_inequality = shape.sort == Sort.RELATION and re.search("[<>≤≥≠]", shape.text)
    return shape.sort == Sort.INTERVAL or bool(is_inequality)


def _unrelated(text: str, language: Language | None) -> Shape:
    brackets, outside = lists.brackets_around(text), lists.masked(text) or ""
    if re.search(f"[∪∩∖{REALS}]", outside) or brackets in ("[)", "(]"):
        return Shape(Sort.INTERVAL, text)
    if text == "∅" or (brackets == "{}" and not text[1:-1].strip()):
        return Shape(Sort.SET, text)
    if brackets == "{}" and re.match(r"[^,|:⟦]{1,20}[|:⟦⟧].*[<>≤≥≠=∈]", text[1:200]):
        return Shape(Sort.INTERVAL, text)
    if brackets == "{}":
        return Shape(Sort.SET, text, _signed(_members(text[1:-1].strip(), language)))
    if re.search("(?<![_^])(?<![_^]\\{)[±∓]", text):
        return Shape(Sort.SET, text, _signed([text]))
    if brackets and (parts := _members(text[1:-1].strip(), language))[1:]:
        is_unbounded = len(parts) == 2 and any(map(INFINITY.fullmatch, parts))
        return Shape(Sort.INTERVAL if is_unbounded else Sort.TUPLE, text, tuple(parts))
    if brackets and lists.cut(text[1:-1], f"{RELATION}|=")[1:]:
        return shape_of(text[1:-1].strip(), language)
    return Shape(Sort.RATIO if ":" in outside else Sort.VALUE, text)


def _listed(text: str, language: Language | None) -> Shape | None:
    """`x = 1, y = 2 or x = 3, y = 4` has two members, and `1, 2 or 3` has three."""
    groups, signs = lists.cut_at(text, f";|{lists.OR}")
    is_either = any(sign != ";" for sign in signs)
    if ";" in signs and language != Language.ENGLISH:
        language = Language.SPANISH
    inner = [Shape(Sort.LIST, it, tuple(_at_commas(it, language))) for it in groups if it]
    parts = [
        part for it in inner for part in ([it.text] if signs and it.labels else it.parts) if part
    ]
    if len(parts) < 2:
        return None
    all_differ = len(set(parts)) == len(parts)
    is_loose = "±" in text or lists.cut(text, lists.AND)[1:]
    if is_either or (is_loose and not Shape(Sort.LIST, text, tuple(parts)).labels and all_differ):
        return Shape(Sort.SET, text, _signed(parts))
    return Shape(Sort.LIST, text, tuple(parts))


def _at_commas(text: str, language: Language | None) -> list[str]:
    """But not at those within a numeral. In `1,-1,7` all are alike, and all separate."""
    is_tight = re.search(r"[0-9],[^0-9 ]|[^0-9{],[^ ]", lists.masked(text) or "")
    has_decimals = language != Language.ENGLISH and not is_tight

    def hidden(run: re.Match[str]) -> str:
        is_decimal = has_decimals and _DECIMAL_COMMA.fullmatch(run[0])
        is_numeral = is_decimal or re.fullmatch(THOUSANDS, run[0])
        return run[0].replace(",", "\0") if is_numeral else run[0]

    parts = lists.cut(_WITH_COMMAS.sub(hidden, text), f"{lists.AND}|,")
    return [part.replace("\0", ",") for part in parts]


def _members(text: str, language: Language | None) -> list[str]:
    """Within brackets a comma separates, unless something else does: (1,500) is a pair."""
    outside = lists.masked(text) or ""
    if ";" in outside:
        return lists.cut(text, ";")
    return _at_commas(text, Language.ENGLISH) if ", " in outside else lists.cut(text, ",")


def _signed(members: list[str]) -> tuple[str, ...]:
    return tuple(signed for member in members for signed in lists.both_signs(member))


def _is_amount(text: str) -> bool:
    number = amount_of(text).number
    return not words_in(number) and (number != text or bool(INFINITY.fullmatch(text)))


def _lists_values(text: str, language: Language | None) -> bool:
    """As in "4 or 7". With a figure in them, words are a phrase at least."""
    return bool(re.search(r"(?<![^\W_])[0-9]", text)) and _listed(text, language) is not None


def _is_prose(side: str, sign_before: str, sign_after: str) -> bool:
    if not words_in(side) or (sign_after in ("=", "≈") and is_label(side)) or _is_amount(side):
        return False
    is_said = sign_before and not sign_after and not re.search("[0-9]", side)
    is_enclosed = not words_in(lists.masked(side) or side) and lists.brackets_around(side)
    return not ((is_said and lists.is_all_words(side)) or is_enclosed or "∪" in side)
