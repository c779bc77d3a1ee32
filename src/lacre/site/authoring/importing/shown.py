"""One cell of a workbook as the text of a question, an option or a key."""

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

from lacre.answers.forms import Kind
from lacre.notes import Note
from lacre.site.authoring.importing import scripts
from lacre.site.authoring.importing.unsure import (
    Reading,
    Unsure,
    became_date,
    became_time,
    lost_digits,
    unsure_cell,
)
from lacre.site.authoring.importing.written import without_currency
from lacre.tables.numbers import DecimalMark
from lacre.tables.shown import number_formats as formats
from lacre.tables.shown.amounts import Amount, amount_shown, held
from lacre.tables.shown.cells import Fault, Look, Run
from lacre.terms import Language

_TRUTHS = {Language.ENGLISH: ("FALSE", "TRUE"), Language.SPANISH: ("FALSO", "VERDADERO")}
_SYMBOL_FONTS = ("symbol", "wingdings", "webdings", "mt extra")
_MARKUP = re.compile(r"[$*_`]")
_LARGEST_DENOMINATOR = 1000


class UnshownError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@dataclass(frozen=True, repr=False)
class Cell:
    """Its methods raise `UnshownError`."""

    value: str | float | date | time | timedelta
    look: Look
    mark: DecimalMark
    language: Language

    def runs(self) -> tuple[Run, ...]:
        if self.look.fault:
            raise UnshownError(self.look.fault)
        runs = self.look.runs
        if isinstance(self.value, str) and not formats.leaves_text(self.look.code or ""):
            raise UnshownError(Fault.FORMAT)
        if not runs:
            if (text := self._formatted(self.look.code or "")) is None:
                raise UnshownError(Fault.FORMAT)
            runs = (Run(text, self.look.font),)
        fonts = [run.font for run in runs if run.text.strip()]
        if any(font.struck for font in fonts):
            raise UnshownError(Fault.STRUCK)
        if any(font.name.lower().startswith(_SYMBOL_FONTS) for font in fonts):
            raise UnshownError(Fault.SYMBOLS)
        return runs

    def prose(self) -> str:
        """A text is Markdown already. What a format writes around a number is not."""
        if (text := scripts.as_prose(self.runs())) is None:
            raise UnshownError(Fault.SCRIPT)
        if isinstance(self.value, str):
            return text
        text = " ".join(text.split())
        return _MARKUP.sub(r"\\\g<0>", text) if len(_MARKUP.findall(text)) > 1 else text

    def doubt(self, column: str, text: str, kinds: list[Kind]) -> Unsure | None:
        """For a date or a number that is to stand as `text`."""
        value = self.value
        if isinstance(value, time | timedelta):
            return became_time(column, text, _clock(value), kinds)
        if isinstance(value, date):
            # Excel takes 2/35 for February 1935, and then shows no day.
            is_month = value.day == 1 and "d" not in (self.look.code or "d").lower()
            pair = value.month, value.year % 100 if is_month else value.day
            is_drawn = self.look.code is None or bool(formats.shown_day(value, self.look.code))
            is_whole = is_drawn and str(value.year) in text
            return became_date(column, text, pair, kinds, is_whole=is_whole)
        if isinstance(value, str | bool):
            return None
        amount = amount_shown(text, number := held(value))
        if not (amount and amount.equals(number)):
            return None
        if "/" in text or not _is_endless(number):
            return lost_digits(column, text, number)
        question = Note(
            "The cell under “{column}” holds {held}, of which a spreadsheet shows only a part. "
            "Which did you mean?",
            column=column[:80],
            held=text,
        )
        return unsure_cell(column, question, {"held": _as_held(text)} | _fraction(number))

    def written_key(self, column: str, kinds: list[Kind]) -> tuple[str, Unsure | None]:
        """A number is written afresh, so that no mark or currency in its format can change it."""
        write = scripts.as_words if kinds[0] == Kind.TEXT else scripts.as_formula
        text = write(self.runs())
        if kinds[0] == Kind.TEXT or isinstance(self.value, str | bool | date | time | timedelta):
            return text, self.doubt(column, text, kinds)
        text, value, whole = " ".join(text.split()), held(self.value), formats.in_full(self.value)
        if lost := lost_digits(column, whole, value):
            return whole, lost
        readings = _key_readings(text, value, whole, kinds[0])
        if isinstance(readings, str):
            return readings, None
        question = Note(
            "The answer shows {shown} and holds {held}. Which is to be sealed?",
            shown=text,
            held=whole,
        )
        return whole, unsure_cell(column, question, readings)

    def tolerance(self) -> str:
        """In full, since a format may round it. A cell that shows 2% holds 0.02."""
        shown = scripts.as_formula(self.runs())
        if isinstance(self.value, bool) or not isinstance(self.value, int | float):
            return shown
        scale, sign = (100, "%") if "%" in shown else (1, "")
        if (amount := amount_shown(shown, held(self.value))) is None or _unit(amount):
            return shown
        if not amount.rounds(held(self.value)):
            raise UnshownError(Fault.FORMAT)
        return formats.in_full(self.value * scale).lower() + sign

    def _formatted(self, code: str) -> str | None:
        """A date that cannot be drawn as it was shown is written in full, and `doubt` asks."""
        value = self.value
        if isinstance(value, str):
            return value
        if isinstance(value, bool) and code.count('"') < 6:  # LibreOffice saves its own words.
            return _TRUTHS[self.language][value]
        if isinstance(value, int | float):
            return formats.shown_number(value, code, self.mark) if math.isfinite(value) else None
        if isinstance(value, time | timedelta):
            return "{}:{:02}:{:02}".format(*_clock(value)).removesuffix(":00")
        return formats.shown_day(value, code) or str(value)


def _key_readings(text: str, value: Decimal, whole: str, kind: Kind) -> str | dict[str, Reading]:
    """The key itself, if it shows what it holds. `whole` is `value` as a numeral."""
    if (
        kind in (Kind.TUPLE, Kind.SET, Kind.MATRIX) and "," in text
    ):  # It may be two parts, typed 1,2.
        return {"shown": _as_shown(text, text), "held": _as_held(whole)}
    if (amount := amount_shown(text, value)) is None:
        return {"held": _as_held(whole)} if value else whole
    unit = _unit(amount)
    shown = f"{'-' if value < 0 else ''}{amount.numeral} {unit}".strip()
    if kind == Kind.QUANTITY:  # It is rounded to its figures, so endless decimals do no harm.
        if amount.equals(value):
            return shown
        in_unit = f"{whole} {unit}".strip() if amount.rounds(value) else whole
        return {"shown": _as_shown(text, shown), "held": _as_held(in_unit)}
    # Words beside a number, such as ° or "million", may be a part of it.
    if amount.equals(value) and not unit and ("/" in shown or not _is_endless(value)):
        return shown
    readings = {"shown": _as_shown(text, shown)} if shown != whole else {}
    return readings | {"held": _as_held(whole)} | _fraction(value)


def _unit(amount: Amount) -> str:
    """What the format writes around the number, other than its sign and a currency."""
    words = re.sub(r"\b[A-Z]{1,3}(?=\$)", "", f"{amount.before} {amount.after}")  # US$, R$
    return without_currency(words).strip(" ()+-−%")


def _clock(value: time | timedelta) -> tuple[int, int, int]:
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min  # noqa: DTZ901
    minutes, seconds = divmod(round(value.total_seconds()), 60)
    return *divmod(minutes, 60), seconds


def _is_endless(value: Decimal) -> bool:
    """Whether its decimals fill the 15 digits that a spreadsheet keeps, but for a last zero."""
    return len(value.normalize().as_tuple().digits) >= 14 and value != int(value)


def _as_held(text: str) -> Reading:
    return Reading(Note("What it holds: {text}", text=text), text)


def _as_shown(shown: str, text: str) -> Reading:
    return Reading(Note("What it shows: {text}", text=shown), text)


def _fraction(value: Decimal) -> dict[str, Reading]:
    """The one that a number with endless decimals stands for, if it is a simple one."""
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    if held(float(fraction)) != value or fraction == Fraction(value):
        return {}
    return {"fraction": Reading(Note("The fraction {text}", text=str(fraction)), str(fraction))}
