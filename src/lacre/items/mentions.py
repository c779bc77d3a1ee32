"""How an item's text mentions its plates."""

import re
from collections.abc import Iterable, Mapping

MENTION = re.compile(r"<image[ _]?(?P<image>[1-9][0-9]{0,3})>")
"""In an item's text or an option's, `<image N>` stands for `item.plates[N - 1]`."""


def mentions(texts: Iterable[str]) -> list[int]:
    """The images' numbers in order of appearance, repeats included."""
    return [int(number) for text in texts for number in MENTION.findall(text)]


def renumbered(text: str, numbers: Mapping[int, int]) -> str:
    return MENTION.sub(lambda it: f"<image {numbers.get(int(it[1]), it[1])}>", text)
