"""What the readers of xlsx, xls and ods have in common. Calamine gives the values."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from lacre.tables.pictures import Place

GENERAL = "General"


class Fault(Enum):
    """Why what a cell shows cannot be had."""

    ERROR = auto()
    UNCALCULATED = auto()
    FORMAT = auto()
    STRUCK = auto()
    SYMBOLS = auto()
    SCRIPT = auto()


class Font(NamedTuple):
    rise: int = 0
    """1 for a superscript, and -1 for a subscript."""
    struck: bool = False
    name: str = ""
    emphasis: tuple[bool, ...] = (False, False, False)
    """Bold, italic and underlined."""


class Run(NamedTuple):
    text: str
    font: Font


@dataclass(frozen=True, repr=False)
class Look:
    """How a cell is dressed."""

    code: str | None = GENERAL
    """Its number format. None where that has been applied to `runs`."""
    font: Font = Font()  # noqa: RUF009 - a tuple
    runs: tuple[Run, ...] = ()
    """Its text, where the file gives that in pieces."""
    fault: Fault | None = None
    is_hidden: bool = False
    """Its row or its column is, by hand or by a filter."""


class Looks(NamedTuple):
    sheets: dict[str, dict[Place, Look]]
    locale: str | None
    """The workbook's, such as es-ES, if it says."""
