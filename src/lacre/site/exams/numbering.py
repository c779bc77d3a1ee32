"""Naming a test's items by their places."""

from collections.abc import Collection
from itertools import groupby

from lacre.pages.translation import _, ngettext


def runs(numbers: Collection[int]) -> list[list[int]]:
    """In order, with consecutive numbers together."""
    grouped = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [[number for _place, number in run] for _offset, run in grouped]


def items_numbered(numbers: Collection[int]) -> str:
    """Like “item 2” or “items 1, 3 and 5–9”, in the reader's language. Empty for none."""
    parts: list[str] = []
    for run in runs(numbers):
        parts += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else map(str, run)
    if not parts:
        return ""
    *others, last = parts
    listed = _("{others} and {last}", others=", ".join(others), last=last) if others else last
    return ngettext("item {numbers}", "items {numbers}", len(numbers), numbers=listed)
