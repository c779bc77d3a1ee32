"""What can be read in more than one way, so that only its author can say which is meant."""

from collections.abc import Mapping
from dataclasses import dataclass

from lacre.notes import Note

Replies = Mapping[str, str]
"""The author's choice for each doubt that they have settled, by the doubt's name."""


@dataclass(frozen=True)
class Doubt:
    name: str
    """The same each time that its item is read, and unlike that of the item's other doubts."""
    question: Note
    choices: Mapping[str, Note]
    default: str | None = None
    """A choice that changes nothing of the author's. Without one, nothing is sealed unasked."""

    def chosen(self, replies: Replies) -> str | None:
        reply = replies.get(self.name)
        return reply if reply in self.choices else self.default
