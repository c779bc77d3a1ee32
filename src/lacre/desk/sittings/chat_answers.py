"""An answer while its batch is open: what was read, what was set by hand, and its doubts."""

from dataclasses import dataclass, field
from typing import TypeAlias

from lacre.items.item import Item
from lacre.notes import Note

Given: TypeAlias = int | str
"""An option's index, or a written text."""


@dataclass(repr=False)
class Doubts:
    """They are only ever added to, so `checked` counts them from the first."""

    notes: list[Note] = field(default_factory=list)
    checked: int = 0

    @property
    def are_open(self) -> bool:
        return self.checked < len(self.notes)


@dataclass(repr=False)
class OpenAnswer:
    """None is a blank."""

    item: Item
    read: Given | None = None
    given: Given | None = None
    is_by_hand: bool = False
    doubts: Doubts = field(default_factory=Doubts)

    def takes(self, given: Given | None) -> bool:
        if isinstance(given, int):
            return 0 <= given < len(self.item.options)
        return given is None or bool(self.item.form)

    def label(self, given: Given | None) -> str:
        return self.item.option_labels()[given] if isinstance(given, int) else given or "–"

    def take_reading(self, read: Given) -> None:
        """It replaces an earlier reading, and never a hand fix."""
        both = {"old": self.label(self.given), "new": self.label(read)}
        notes = self.doubts.notes
        if self.is_by_hand and read not in (self.given, self.read):
            notes.append(Note("You set “{old}” by hand. A later paste says “{new}”.", **both))
        elif not self.is_by_hand and self.given not in (None, read):
            notes.append(Note("One paste says “{old}”, and a later one “{new}”.", **both))
        self.read = read
        if not self.is_by_hand:
            self.given = read

    def take_fix(self, given: Given | None) -> None:
        self.given, self.is_by_hand = given, given != self.read
