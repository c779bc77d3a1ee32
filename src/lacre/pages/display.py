"""Numbers, times and fixed terms, as the current reader writes them."""

from datetime import date

from babel.dates import format_date
from babel.numbers import format_decimal

from lacre.pages.translation import N_, _, current_language
from lacre.terms import EntrantKind, Language, Marking, Method, Mode, Origin, Pool, Presentation

_LOCALES = {Language.ENGLISH: "en_GB", Language.SPANISH: "es"}

_TERMS: dict[str, str] = {
    Pool.BENCHMARK: N_("benchmark"),
    Pool.PRACTICE: N_("practice"),
    Language.ENGLISH: N_("English"),
    Language.SPANISH: N_("Spanish"),
    Origin.SCANNED: N_("scanned items"),
    Origin.WRITTEN: N_("written items"),
    Origin.GENERATED: N_("generated items"),
    EntrantKind.MODEL: N_("model"),
    EntrantKind.PERSON: N_("person"),
    EntrantKind.BASELINE: N_("baseline"),
    Mode.ANSWERS: N_("answers"),
    Mode.REASONING: N_("reasoning"),
    Presentation.STANDARD: N_("standard"),
    Presentation.VISION: N_("vision"),
    Method.API: N_("by API"),
    Method.CHAT: N_("in a chat"),
    Method.LOCAL: N_("at the desk"),
    Method.SITE: N_("on the site"),
    Marking.HAND: N_("by hand"),
    Marking.DIGEST: N_("by digest"),
    Marking.MIXED: N_("by digest and by hand"),
}


def term(value: str) -> str:
    return _(_TERMS[value])


def number(value: float, places: int = 0) -> str:
    pattern = "#,##0." + "0" * places if places else "#,##0"
    return format_decimal(value, pattern, locale=_LOCALES[current_language()])


def percent(points: float, places: int = 1) -> str:
    return _("{number}%", number=number(points, places))


def day(when: date) -> str:
    return format_date(when, "d MMM y", locale=_LOCALES[current_language()])


def clock(seconds: float) -> str:
    """Like 4:05 or 1:04:05."""
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def duration(seconds: int) -> str:
    """Like 40 min, where 40:00 could be taken for hours. The units are the same in Spanish."""
    parts = ((seconds // 3600, "h"), (seconds // 60 % 60, "min"), (seconds % 60, "s"))
    return " ".join(f"{amount}\N{NO-BREAK SPACE}{unit}" for amount, unit in parts if amount)
