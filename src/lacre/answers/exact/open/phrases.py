"""Keys in open sets are often words with values among them: "concave up on (0, ∞)"."""

import re

from lacre.answers.exact import lists
from lacre.answers.exact.names import words_in
from lacre.answers.exact.notation import unmarked
from lacre.answers.exact.texts import folded

_LEAD_IN = re.compile(r"(?:the )?(?:final )?(?:solutions?|answers?)(?: is| are)? ?: ?", re.I)
_PUNCTUATION = " ,;:."


def without_lead_in(text: str) -> str:
    found = _LEAD_IN.match(re.sub("[⁅⁆]", "", text[:40]))
    if found and (rest := text.partition(":")[2].strip()):
        return rest
    return text


def cut_up(text: str) -> tuple[list[str], list[str]]:
    """Its words, with a blank wherever a value stands, and those values."""
    said: list[str] = []
    values: list[str] = []
    place = 0
    for start, end in [*(word.span() for word in words_in(text)), (len(text), len(text))]:
        for piece in re.split(r"\. |: (?=[^0-9])", text[place:start]):
            if value := _balanced(piece):
                said.append("")
                values.append(value)
        said += [folded(unmarked(text[start:end]))] * (start < end)
        place = end
    return said, values


def _balanced(piece: str) -> str:
    """Without punctuation, or a bracket whose partner is beyond a word."""
    piece = piece.strip(_PUNCTUATION)
    if lists.masked(piece) is None:
        piece = re.sub(r"^\)|\)$", "", piece, count=1)
    elif (lists.masked(piece + " ") or "").endswith("#"):
        piece = re.sub(r"\($|^\(", "", piece, count=1)
    return piece.strip(_PUNCTUATION)
