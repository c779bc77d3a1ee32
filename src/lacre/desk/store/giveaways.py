"""Sheets whose count would say too much about the key.

The count of a sheet that says A throughout is how often A is right. The count of a sheet with
one answer is whether that answer is right.
"""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from lacre.answers.kinds import Answer
from lacre.pages.translation import N_

MOST_FOR_EMPTY = 0.25  # share of the items that are answered
LEAST_FOR_UNIFORM = 0.8  # share of the answers that are one and the same


class Giveaway(StrEnum):
    EMPTY = "empty"
    UNIFORM = "uniform"

    @property
    def wording(self) -> str:
        return N_("nearly empty") if self is Giveaway.EMPTY else N_("nearly uniform")


def find_giveaway(
    answers: Sequence[Answer | None], families: Sequence[Sequence[int]] = ()
) -> Giveaway | None:
    """Families, as item numbers, have counts of their own, and so has what lies outside them."""
    outside = set(range(1, len(answers) + 1)).difference(*families)
    parts = [[answers[number - 1] for number in numbers] for numbers in (*families, outside)]
    found = map(_giveaway, [answers, *(part for part in parts if any(part))])
    return next(filter(None, found), None)


def _giveaway(answers: Sequence[Answer | None]) -> Giveaway | None:
    given = Counter(answer for answer in answers if answer is not None)
    if given.total() <= MOST_FOR_EMPTY * len(answers):
        return Giveaway.EMPTY
    if max(given.values()) >= LEAST_FOR_UNIFORM * given.total():
        return Giveaway.UNIFORM
    return None
