"""Lines that could head an item, and the style of each. Whether one does is for `outline`."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from lacre.replies.cues import phrases
from lacre.replies.labels import NOUN
from lacre.replies.numbering import (
    BULLET,
    IS,
    ITEM,
    MARK,
    MARKUP,
    NUMBER,
    ONLY_AN_ITEM,
    opens_with_a_label,
)

_HEADING = phrases(
    rf"(?P<lead>{BULLET})(?:(?P<word>{ITEM})|(?P<other>[^\W\d_]{{1,15}} ?(?:#|n[o°º]\.? ?)?))?"
    rf"{NUMBER}(?! ?[-–.] ?\d{{1,4}} ?:)(?: (?:of|de) \d{{1,4}}\b)?"
    rf"(?P<mark>{MARK}(?!\d)| \|(?= )|(?(word):|\t))?(?:[*_`]{{1,3}}(?= |$))?"
    rf"(?: {IS}(?= (?:la )?(?:{NOUN} )?{MARKUP}\(?(?-i:[A-Z\d])))?"
)
_IN_BRACKETS = re.compile(r"\([^()]{1,40}\)[*_]{0,3}(?::|$)")


class Word(Enum):
    """What the word before a number says of it."""

    ITEM = auto()
    """As "Question" does: it numbers nothing else."""
    LIKELY = auto()
    """As "Q" or "Matrix", which working may hold too."""
    NONE = auto()
    OTHER = auto()
    """As "Row" or "Task". Only the rest of the reply can show that it numbers items."""


@dataclass(frozen=True)
class Style:
    """All that the headings of one run have in common."""

    indent: int = 0
    decoration: str = ""
    word: str = ""
    mark: str = ""
    runs_on: bool = False
    """Whether a sentence goes straight on from the number: "Item 6 grew by"."""


@dataclass(frozen=True)
class Heading:
    """The start of a line such as "Item 3: ..." or "3) ...", and the rest of that line."""

    number: int
    word: Word = Word.NONE
    style: Style = Style()
    place: int = -1
    """Which line of the reply it is. An entry of a table or of a sentence has none."""
    line: str = ""
    rest: str = ""

    @property
    def is_bare(self) -> bool:
        return self.word == Word.NONE

    @property
    def is_set_off(self) -> bool:
        return not self.style.runs_on and self.style.mark != "="

    @property
    def is_firm(self) -> bool:
        """Whether it would pass for a heading with no other like it."""
        return self.word == Word.ITEM and self.is_set_off


def read_heading(place: int, line: str) -> Heading | None:
    if not (found := _HEADING.match(line.strip())):
        return None
    rest = found.string[found.end() :].replace("**", "", found[0].count("**") % 2).strip()
    rest = rest.removesuffix(" |")
    word, style = _word(found), _style(found, line, rest)
    if word == Word.NONE and not (style.mark or "#" in style.decoration):
        return None
    heading = Heading(int(found["number"]), word, style, place, line.strip(), rest)
    if word == Word.OTHER:
        is_an_option = opens_with_a_label(line) and not opens_with_a_label(rest)
        return heading if heading.is_set_off and not is_an_option else None
    return heading


def _word(found: re.Match[str]) -> Word:
    if found["word"]:
        return Word.ITEM if re.match(ONLY_AN_ITEM, found["word"].lower()) else Word.LIKELY
    return Word.OTHER if found["other"] else Word.NONE


def _style(found: re.Match[str], line: str, rest: str) -> Style:
    # A model may pick another emoji for each heading.
    decoration = re.sub(r"[^ -~•]+ ?", "", found["lead"])
    mark = (found["mark"] or "").strip(" ")
    if mark == "-" and re.match(r"\d-[^\W\d_]{2}", found.string[found.end("number") - 1 :]):
        mark = ""  # a hyphen, as in "3-by-3"
    is_closed = found[0].endswith(("*", "_", "`", "]")) or _IN_BRACKETS.match(rest)
    is_title = "#" in decoration or (decoration.endswith("**") and found.string.endswith("**"))
    return Style(
        indent=len(line) - len(line.lstrip()),
        decoration=decoration,
        word=(found["word"] or found["other"] or "").lower().strip().replace("í", "i"),
        mark=mark,
        runs_on=bool(rest) and not (mark or is_closed or is_title),
    )
