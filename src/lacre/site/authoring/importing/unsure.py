"""Cells that can be read in several ways, and the typed texts that make one so."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from lacre.answers.forms import Kind
from lacre.doubts import Doubt, Replies
from lacre.errors import InputError
from lacre.items.described.headings import Headings, plain
from lacre.items.described.kinds import kinds_named
from lacre.notes import Note
from lacre.site.authoring.importing.written import without_currency
from lacre.tables.numbers import DecimalMark
from lacre.tables.table import Table
from lacre.terms import Language

CORRECT = "correct"
"""The choice of an author who finds no reading right."""

_DECIMAL = re.compile(
    r"(?<![\d.,(\[{])(?:0([.,])\d+|\d{1,9}(?:[.,]\d{3}){0,5}([.,])(?:\d{1,2}|\d{4,20}))"
    r"(?![\d)\]}]|[.,]\d)"
)
LIKE_THOUSANDS = {
    ".": re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}\.\d{3}(?![.,]?\d|[eE][+-]?\d)"),
    ",": re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2},\d{3}(?![.,]?\d)"),
}
_SCIENTIFIC = re.compile(r"-?[1-9][.,]\d{1,14}E\+\d{2,3}")
_MONTHS = (
    "jan ene", "feb", "mar", "apr abr", "may", "jun", "jul", "aug ago", "sep sept set", "oct",
    "nov", "dec dic",
)  # fmt: skip
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_NAMED_DATE = re.compile(r"(?:(\d\d?)-)?([a-z]{3,4})\.?(?:-(\d\d|\d{4}))?", re.IGNORECASE)
_NUMBERED_DATE = re.compile(
    r"(?:(\d\d?)/(\d\d?)/(?:\d\d){1,2}|\d{4}-(\d\d)-(\d\d))(?: 0?0:00(?::00)?)?"
)
_IN_BRACKETS = re.compile(r"\(\d[\d.,]*\)")
_PAIR = re.compile(r"\{?[-−]?\d{1,20},\d{1,20}\}?")
_CLOCK = re.compile(r"(\d{1,4}):(\d\d):(\d\d)(?: AM)?")
_LISTS = (Kind.TUPLE, Kind.SET, Kind.INTERVAL, Kind.MATRIX)
_WITHOUT_COMMAS = re.compile(r"\\begin|^[^][]*(?:[<>≤≥]|\\[lg][et])[^][]*$")
_BRACED_COMMA = re.compile(r"(?<![\d.])(?<!\{,\})[1-9]\d{0,2}\{,\}\d{3}(?![.,]?\d|\{,\})")
"""LaTeX's 1{,}500, which is one numeral even in a list."""


class Reading(NamedTuple):
    label: Note
    text: str


@dataclass(frozen=True)
class Unsure:
    doubt: Doubt
    column: str
    texts: Mapping[str, Mapping[str, str]] = field(repr=False)
    """For each of the doubt's choices, the cells that it decides."""

    def changes(self, replies: Replies) -> Mapping[str, str]:
        choice = self.doubt.chosen(replies)
        if choice is None:
            raise InputError(
                "The cell under “{column}” can be read in more than one way. Choose one in the "
                "preview, or correct the cell.",
                column=self.column[:80],
            )
        if choice == CORRECT:
            raise InputError(
                "Format the cell under “{column}” as text, and type it again.",
                column=self.column[:80],
            )
        return self.texts[choice]


def unsure_cell(
    column: str, question: Note, readings: Mapping[str, Reading], default: str | None = None
) -> Unsure:
    choices = {name: it.label for name, it in readings.items()}
    choices[CORRECT] = Note("Something else: I will correct the file")
    doubt = Doubt("cell-" + plain(column).replace(" ", "-"), question, choices, default)
    return Unsure(doubt, column, {name: {column: it.text} for name, it in readings.items()})


def _as_it_stands(text: str) -> Reading:
    return Reading(Note("{text}, as it stands", text=text), text)


def marks_in(texts: Iterable[str]) -> set[str]:
    """The decimal marks of those numerals that leave no doubt."""
    return {it[1] or it[2] for text in texts for it in _DECIMAL.finditer(text)}


def marks_of(table: Table, headings: Headings, likely: DecimalMark | None) -> set[str]:
    """Every decimal mark that the file gives a sign of."""
    used = (it for it in table.columns if it.name in headings.used)
    marks = marks_in(text for column in used for text in column.values)
    bare = (it for it in table.columns if it.name in (headings.answer, *headings.options))
    # A point in a question may be that of "section 2.5", and does not outweigh semicolons.
    if likely and not marks_in(text for column in bare for text in column.values):
        marks.add(likely)
    return marks or ({","} if headings.language == Language.SPANISH else set())


def written_kinds(cells: Mapping[str, str], headings: Headings) -> list[Kind]:
    """Empty for a row with options."""
    if any(cells.get(name or "") for name in (*headings.options, headings.option_list) if name):
        return []
    return kinds_named(cells[headings.asking["kind"]]) if headings.asking else []


def typed_doubts(
    cells: Mapping[str, str], headings: Headings, marks: set[str]
) -> tuple[Unsure, ...]:
    """For a row of a CSV, which is all that is left of the spreadsheet that it was saved from."""
    kinds = written_kinds(cells, headings)
    found = [
        _typed_date(name, cells[name], kinds) or typed_number(name, cells[name], kinds, marks)
        for name in (headings.keys if kinds else headings.options)
    ]
    found += [typed_limit(name, cells[name], marks) for name in headings.limits if kinds]
    return tuple(filter(None, found))


def typed_limit(column: str, text: str, marks: set[str]) -> Unsure | None:
    """A tolerance or a range, whose numerals matter as a key's do."""
    return typed_number(column, text, [Kind.EXPRESSION], marks)


def typed_number(column: str, text: str, kinds: list[Kind], marks: set[str]) -> Unsure | None:
    """`kinds` are those of a written key. An option has none, and may keep its author's marks."""
    if _SCIENTIFIC.fullmatch(text):
        return lost_digits(column, text, Decimal(text.replace(",", ".")))
    if kinds in ([Kind.NUMBER], [Kind.QUANTITY]) and _IN_BRACKETS.fullmatch(without_currency(text)):
        return _bracketed(column, text)
    if kinds and set(kinds) <= {Kind.TEXT, Kind.TUPLE, Kind.SET} and Kind.TEXT in kinds:
        return None
    if kinds in ([Kind.SET], [Kind.SET, Kind.NUMBER]) and "," in marks and _PAIR.fullmatch(text):
        return _one_or_two(column, text)
    if kinds and (found := _BRACED_COMMA.search(text)):
        return _marked(column, text, found, "{,}", is_key=True)
    has_list = bool(kinds) and kinds[0] in _LISTS
    # An inequality and a LaTeX matrix part their values with other signs than commas.
    is_list = "(" in text or (has_list and not _WITHOUT_COMMAS.search(text))
    suspects = ["."] if "," in marks else []
    if (";" in text or not is_list) if kinds else "." in marks:
        suspects.append(",")
    for mark in suspects:
        pattern = LIKE_THOUSANDS[mark]
        found = pattern.search(text) if kinds else pattern.fullmatch(without_currency(text))
        if found:
            return _marked(column, text, found, mark, is_key=bool(kinds))
    return None


def lost_digits(column: str, text: str, exact: Decimal) -> Unsure | None:
    """A spreadsheet keeps 15 digits. From 12 it shows, and saves to CSV, only the first six."""
    digits, power = len(exact.normalize().as_tuple().digits), exact.adjusted()
    if not ((power >= 15 and digits >= 14) or (power >= 11 and digits in (5, 6))):
        return None
    question = Note(
        "The cell under “{column}” has {text}. A spreadsheet writes a long number so, and drops "
        "its last digits. Is it what you meant?",
        column=column[:80],
        text=text,
    )
    kept = Reading(Note("Yes, exactly {text}", text=format(exact, "f")), text)
    # One as large as 6.02214E+23 was hardly typed in full.
    return unsure_cell(
        column, question, {"kept": kept}, "kept" if power >= 20 and digits <= 6 else None
    )


def became_date(
    column: str, text: str, pair: tuple[int, int], kinds: list[Kind], *, is_whole: bool
) -> Unsure:
    """`pair` is what may have been typed. A date that `is_whole` was probably meant."""
    question = Note(
        "The cell under “{column}” is the date {text}. A spreadsheet makes a date of 1/2 or 3-4. "
        "What did you mean?",
        column=column[:80],
        text=text,
    )
    kept = Reading(Note("A date, written {text}", text=text), text)
    readings = {"kept": kept} if _takes_words(kinds) else {}
    default = "kept" if is_whole and readings else None
    for sign in "/-" if _takes_words(kinds) else "/":
        for one, other in (sorted(pair), sorted(pair, reverse=True)):
            typed = f"{one}{sign}{other}"
            readings[typed] = Reading(Note("I typed {text}", text=typed), typed)
    return unsure_cell(column, question, readings, default)


def became_time(column: str, text: str, clock: tuple[int, int, int], kinds: list[Kind]) -> Unsure:
    question = Note(
        "The cell under “{column}” is the time {text}. A spreadsheet makes a time of 3:4. What "
        "did you mean?",
        column=column[:80],
        text=text,
    )
    hours, minutes, seconds = clock
    ratio = f"{hours}:{minutes}" if _takes_words(kinds) else f"{hours}/{minutes}"
    if kinds == [Kind.RATIO]:
        ratio = f"{hours}:{minutes}:{seconds}".removesuffix(":0")
    readings = {"kept": _as_it_stands(text)} if _takes_words(kinds) else {}
    default = "kept" if readings and minutes not in range(1, 10) else None
    readings["ratio"] = Reading(Note("The ratio {text}", text=ratio), ratio)
    return unsure_cell(column, question, readings, default)


def _takes_words(kinds: list[Kind]) -> bool:
    return kinds in ([], [Kind.TEXT])


def _bracketed(column: str, text: str) -> Unsure:
    question = Note(
        "The answer is {text}. In accounts, brackets mark a negative number. Which is it?",
        text=text,
    )
    size = without_currency(text).strip("()")
    readings = {
        "negative": Reading(Note("The number {text}", text="-" + size), "-" + size),
        "positive": Reading(Note("The number {text}", text=size), size),
    }
    return unsure_cell(column, question, readings)


def _one_or_two(column: str, text: str) -> Unsure:
    question = Note("The set is {text}. Does the comma part two members?", text=text)
    readings = {
        "two": Reading(Note("Yes, there are two"), text),
        "one": Reading(Note("No, it is a decimal comma"), text.replace(",", ".")),
    }
    return unsure_cell(column, question, readings, "two")


def _typed_date(column: str, text: str, kinds: list[Kind]) -> Unsure | None:
    has_year = bool(re.search(r"\d{4}", text))
    if found := _NUMBERED_DATE.fullmatch(text):
        one, other = (int(it) for it in found.groups() if it)
        if 1 <= min(one, other) <= 12 and max(one, other) <= 31:
            return became_date(column, text, (one, other), kinds, is_whole=has_year)
    elif (found := _NAMED_DATE.fullmatch(text)) and (number := found[1] or found[3]):
        if month := _MONTH_NUMBERS.get(found[2].lower()):
            return became_date(column, text, (month, int(number)), kinds, is_whole=has_year)
    elif (found := _CLOCK.fullmatch(text)) and (found[3] == "00" or kinds == [Kind.RATIO]):
        hours, minutes, seconds = map(int, found.groups())
        # 12:15:20 is a ratio as it stands, and 3:04:00 is not what anyone typed.
        if found[3] == "00" or "AM" in text:
            return became_time(column, text, (hours, minutes, seconds), kinds)
    return None


def _marked(column: str, text: str, found: re.Match[str], mark: str, *, is_key: bool) -> Unsure:
    """The choice holds for every such numeral in the cell."""
    pattern, numeral = found.re, found[0]
    question = Note(
        "The cell under “{column}” has {text}, which may be thousands or decimals. Which is it?",
        column=column[:80],
        text=numeral,
    )
    whole, decimals = numeral.split(mark)
    point = "." if is_key else {".": ",", ",": "."}[mark]
    readings = {} if is_key else {"kept": _as_it_stands(text)}
    readings["thousands"] = Reading(
        Note("Thousands: {text}", text=whole + decimals),
        pattern.sub(lambda it: it[0].replace(mark, ""), text),
    )
    readings["decimals"] = Reading(
        Note("Decimals: {whole} and {decimals} thousandths", whole=whole, decimals=int(decimals)),
        pattern.sub(lambda it: it[0].replace(mark, point), text),
    )
    return unsure_cell(column, question, readings, None if is_key else "kept")
