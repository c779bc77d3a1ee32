"""The number that a cell's text shows, read back from it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from lacre.tables.numbers import DecimalMark

_LONGEST = 400
_AMOUNT = re.compile(
    r"(?P<before>\D*?)(?:(?:(?P<whole>\d+) )?(?P<top>\d+) ?/ ?(?P<bottom>0*[1-9]\d*)"
    r"|(?P<digits>(?:\d+(?:(?:,|[ '’](?=\d{3}))\d+)*(?:\.\d+)?|\.\d+))"
    r"(?:E(?P<power>[+-]?\d{1,3}))?)"
    r"(?P<percent> ?%)?(?P<after>.*)",
    re.ASCII,
)
_OTHER_MARKS = str.maketrans(".,", ",.")


@dataclass(frozen=True, repr=False)
class Amount:
    before: str
    numeral: str
    """Without a sign or thousands, and with a decimal point: 1234.50, 2 3/4, 50% or 6.02E+23."""
    after: str
    size: Fraction
    step: Fraction
    """What its last digit is worth."""

    def rounds(self, value: Decimal) -> bool:
        return abs(self.size - abs(Fraction(value))) <= self.step / 2

    def equals(self, value: Decimal) -> bool:
        return held(float(self.size)) == abs(value) if self.size < 10**308 else False


def held(value: float) -> Decimal:
    """To the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is 0.3."""
    return Decimal(f"{value:.15g}")


def amount_shown(text: str, value: Decimal) -> Amount | None:
    """The first number in `text`, by whichever decimal mark brings it nearer to `value`."""
    return min(
        filter(None, (_amount(text, "."), _amount(text, ","))),
        key=lambda it: (not it.rounds(value), len(it.after), abs(it.size - abs(Fraction(value)))),
        default=None,
    )


def _amount(text: str, mark: DecimalMark) -> Amount | None:
    text = " ".join(text.split())
    found = _AMOUNT.fullmatch(with_mark(text, mark)) if len(text) <= _LONGEST else None
    if found is None:
        return None
    if found["digits"]:
        digits = re.sub(r"[^\d.]", "", found["digits"])
        numeral = f"{digits}E{found['power']}" if found["power"] else digits
        size = Fraction(numeral)
        step = Fraction(10) ** (int(found["power"] or 0) - len(digits.partition(".")[2]))
    else:
        numeral = f"{found['whole'] or ''} {found['top']}/{found['bottom']}".strip()
        step = Fraction(1, int(found["bottom"]))
        size = int(found["whole"] or 0) + int(found["top"]) * step
    if found["percent"] or "%" in found["before"]:
        numeral, size, step = f"{numeral}%", size / 100, step / 100
    return Amount(found["before"], numeral, found["after"], size, step)


def with_mark(text: str, mark: DecimalMark) -> str:
    """For a decimal comma, the points and commas in its numbers change places."""
    if mark == ".":
        return text
    return re.sub(r"(?<![^\W\d])[.,](?=\d)", lambda it: it[0].translate(_OTHER_MARKS), text)
