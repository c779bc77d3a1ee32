"""Which option an answer's cell means. A doubt is never settled by a guess: a seal is for good."""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from string import ascii_lowercase

from lacre.errors import InputError

_LABEL = re.compile(
    r"(?:(?:option|opci[oó]n|choice|inciso) ?)?\(?(?P<label>[a-z]|[0-9]{1,2})"
    r"(?:[.,]0+|[.)]?|[.):] (?P<text>.+))"
)


class Notation(StrEnum):
    LETTER = "letter"
    NUMBER = "number"
    FROM_ZERO = "from-zero"
    TEXT = "text"


Readings = dict[Notation, int]


def readings(
    cell: str, options: Sequence[str], notation: Notation | None, *, by_program: bool
) -> Readings:
    """The option under each notation that fits. Only a program is suspected of counting from 0."""
    if not cell:
        raise InputError("The answer is missing.")
    found: Readings = {}
    folded = [_folded(option) for option in options]
    if cell in options:
        found[Notation.TEXT] = options.index(cell)
    elif folded.count(_folded(cell)) == 1:
        found[Notation.TEXT] = folded.index(_folded(cell))
    if match := _LABEL.fullmatch(_folded(cell)):
        label, text = match["label"], match["text"]
        if label.isdigit():
            places = {Notation.NUMBER: int(label) - 1}
            if by_program or notation is Notation.FROM_ZERO:
                places[Notation.FROM_ZERO] = int(label)
        else:
            places = {Notation.LETTER: ascii_lowercase.index(label)}
        for kind, place in places.items():
            if 0 <= place < len(options) and text in (None, folded[place]):
                found[kind] = place
    found = {kind: place for kind, place in found.items() if notation in (None, kind)}
    if not found:
        raise InputError(
            "The answer matches no option. Give the option's letter, its number or its exact text."
        )
    return found


def shared_notations(rows: Sequence[Readings]) -> set[Notation]:
    return set(Notation).intersection(*rows)


def settle(row: Readings, shared: set[Notation]) -> int:
    """Where a row's readings differ, the notation that fits the whole file decides."""
    places = set(row.values())
    if len(places) > 1:
        places = {row[notation] for notation in shared}
    if len(places) != 1:
        raise InputError(
            "The answer can be read in two ways. Say below how the answers are written."
        )
    return places.pop()


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
