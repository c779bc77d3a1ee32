"""An item's options in one cell, as MMMU-Pro stores them: a list, or its spelling as text."""

import ast
import json
import re
import warnings
from dataclasses import dataclass
from string import ascii_uppercase

LONGEST_OPTIONS = 100_000
"""In characters. Python's parser needs hundreds of times a literal's length in memory."""

_PLAIN_LIST = re.compile(r"\['[^'\\\n\r\0]*+(?:', '[^'\\\n\r\0]*+)*+'\]")


@dataclass(frozen=True)
class OptionList:
    texts: tuple[str, ...]
    nested: bool = False
    """Stored as a list inside a list, which the official script takes for a single option."""

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(ascii_uppercase[: len(self.texts)])


def parse_options(stored: object) -> OptionList:
    """Options from a list or from a list's literal, which is never run as code.

    Raises `ValueError` with the fault, worded to follow "the options".
    """
    value = _literal(stored) if isinstance(stored, str) else stored
    nested = False
    if isinstance(value, list | tuple) and len(value) == 1 and isinstance(value[0], list | tuple):
        value, nested = value[0], True
    if not isinstance(value, list | tuple) or not all(
        isinstance(option, str | int | float) for option in value
    ):
        raise ValueError("are not a list of texts")
    if not 1 <= len(value) <= len(ascii_uppercase):
        raise ValueError(f"number {len(value)}, not 1 to {len(ascii_uppercase)}")
    return OptionList(tuple(map(str, value)), nested)


def _literal(text: str) -> object:
    if len(text) > LONGEST_OPTIONS:
        raise ValueError(f"are longer than {LONGEST_OPTIONS:,} characters")
    if _PLAIN_LIST.fullmatch(text):  # the usual case, for which Python's parser is slow
        return text[2:-2].split("', '")
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):  # LaTeX looks like bad escapes
                return parse(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None
