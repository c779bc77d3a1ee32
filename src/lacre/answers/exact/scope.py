"""What a text is read with, and what was noticed while reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lacre.terms import Language


@dataclass
class Noticed:
    symbols: set[str] = field(default_factory=set)
    under_roots: set[str] = field(default_factory=set)
    """Variables that are factors under a square root, as g and L are in √(L/g)."""
    whole: set[str] = field(default_factory=set)
    """Variables within a function that takes whole numbers only."""
    unworked: str = ""
    """A sum, an integral or the like, which may equal a value that is written otherwise."""
    has_loose_stroke: bool = False
    """As in `E/kT`, which has two readings."""
    is_doubtful: bool = False
    """It was read by a convention that its writer may not share: `1/2x`, `log 100`, `1.250`."""
    has_euler: bool = False


@dataclass(frozen=True)
class Scope:
    names: Mapping[str, str] = field(default_factory=dict)
    """Each spelling of a variable, and its key."""
    language: Language | None = None
    """Settles `1,500`."""
    takes_decimal_comma: bool = True
    is_open: bool = False
    """There is no item to name the variables, so any letter is one."""
    divides_by_all: bool = False
    """Whether `E/kT` is E/(kT). Keys that the first release sealed were read as (E/k)·T."""
    noticed: Noticed = field(default_factory=Noticed)
