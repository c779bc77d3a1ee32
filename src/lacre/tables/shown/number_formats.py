"""A value under its number format, for the formats that every spreadsheet shows alike.

Those are one number, which Babel writes, or one fraction, with fixed text on either side. For any
other format the answer is None.
"""

import re
from datetime import date
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

from babel.dates import format_date
from babel.numbers import format_decimal

from lacre.tables.numbers import DecimalMark
from lacre.tables.shown.amounts import held, with_mark

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)(?:-[0-9a-f]{1,4}|-[a-z-]+)?\]'
    r"|[_*].|\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]"
    r"|(?P<code>(?:[#0][#0,]*\\? )?[?#]+/(?:[?#]+|[1-9]\d*)|general|[#0?.][#0?,.]*(?:E\+0+)?|[%@;])"
    r"|(?P<bare>[-+()$:^'{}<>=!&~ ]|[^\x00-\x7f])|(?P<unknown>.)",
    re.IGNORECASE | re.DOTALL,
)
_DECIMAL = re.compile(r"(?:[#,]*(?:0[0,]*)?(?<!,))(?:\.0*#*)?|0(?:\.0+)?E\+0+")
_FRACTION = re.compile(r"(?:(?P<whole>#|#,###)\\? )?[?#]+/(?P<bottom>.+)")
_DAY = re.compile(r"(?:(?:dd?|mm?|yy|yyyy)(?:[-/. ]|$)){3}")
_LONGEST = 255

Section = list[tuple[bool, str]]
"""Its pieces, each with whether it is a code and not fixed text."""


def in_full(value: float) -> str:
    """As General shows it, given room."""
    number = held(value)
    return f"{number + 0:f}" if -10 < number.adjusted() < 15 else f"{value:.15G}"


def leaves_text(code: str) -> bool:
    """Whether a text shows as it is under this format."""
    sections = _sections(code)
    if len(sections) < 4 and (True, "@") not in sections[-1]:
        return True
    return [text.lower() for _, text in sections[-1] if text.strip()] in (["@"], ["general"])


def shown_number(value: float, code: str, mark: DecimalMark) -> str | None:
    sections = _sections(code)
    if len(code) > _LONGEST or any(it == (True, "[") for part in sections for it in part):
        return None  # A condition chooses among the sections.
    sections = [it for it in sections[:3] if (True, "@") not in it] or [[(True, "General")]]
    place = 1 if value < 0 and sections[1:] else 2 if value == 0 and sections[2:] else 0
    section = sections[place]
    codes = [text for is_code, text in section if is_code and text != "%"]
    percents = section.count((True, "%"))
    if len(codes) > 1 or percents > 1:
        return None
    numeral = _numeral(abs(held(value)) * 100**percents, codes[0]) if codes else ""
    if numeral is None:
        return None
    pieces = (with_mark(numeral, mark) if it[0] and it[1] != "%" else it[1] for it in section)
    text = " ".join("".join(pieces).split())
    if value < 0 and re.search("[1-9]", numeral):
        if place == 0:
            return f"-{text}"
        if not re.search("[-−(]", text.replace("E-", "")):
            return None  # Only its colour says that it is negative.
    return text or None


def shown_day(day: date, code: str) -> str | None:
    """Only in figures. Months' names, and the built-in formats, follow the reader's computer."""
    code = re.sub(r"^\[\$-\w+\]|\\|;@$", "", code).lower()
    if not _DAY.fullmatch(code) or code in ("mm-dd-yy", "m/d/yy"):
        return None
    return format_date(day, code.replace("m", "M"), locale="en")


def _sections(code: str) -> list[Section]:
    sections: list[Section] = [[]]
    for token in _TOKEN.finditer(code[: _LONGEST + 1]):
        if token[0] == ";":
            sections.append([])
        elif token.lastgroup:
            sections[-1].append((token.lastgroup in ("code", "unknown"), token[token.lastgroup]))
    return sections


def _numeral(size: Decimal, code: str) -> str | None:
    if code.lower() == "general":
        return in_full(float(size))
    if not size and not code.strip("?"):  # the blanks beside the dash of accounts
        return ""
    if found := _FRACTION.fullmatch(code):
        return _fraction(Fraction(size), found["bottom"], is_mixed=bool(found["whole"]))
    whole = code.partition(".")[0]
    if not _DECIMAL.fullmatch(code) or not re.fullmatch(r"[^,]*(?:,[#0]{3})*", whole):
        return None
    # Spreadsheets round halves up. Unless it is rounded first, Babel writes 9.999 as 10.00E+00.
    figures = code.partition("E")[0].count("0") if "E" in code else 600
    with localcontext(rounding=ROUND_HALF_UP, prec=figures):
        size = +size
    with localcontext(rounding=ROUND_HALF_UP, prec=600):
        text = format_decimal(size, code, locale="en")
    return text if "0" in whole else text.removeprefix("0")


def _fraction(size: Fraction, bottom: str, *, is_mixed: bool) -> str | None:
    if bottom.isdigit():
        parts = int(bottom)
        top = int(size * parts + Fraction(1, 2))
    else:
        top, parts = size.limit_denominator(10 ** len(bottom) - 1).as_integer_ratio()
        if abs(size * parts - top) * 2 * parts >= 1:
            return None  # Excel takes a convergent, and only a nearer one is sure to be that.
    if not is_mixed:
        return f"{top}/{parts}"
    whole, top = divmod(top, parts)
    if whole > 999:  # The format may group its thousands.
        return None
    return f"{whole or ''} {top}/{parts}".strip() if top else str(whole)
