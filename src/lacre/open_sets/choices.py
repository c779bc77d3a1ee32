"""An item's options as datasets store them, and which of them its key means."""

import ast
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from lacre.items.option_lists import LONGEST_OPTIONS, OptionList, parse_options
from lacre.open_sets.columns import Notation

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# pandas prints a list that came from Parquet as numpy does: with no commas, or inside array().
_WITHOUT_COMMAS = re.compile(rf"\[(?:{_QUOTED})(?:\s+(?:{_QUOTED}))++\]")
_ARRAY = re.compile(r"array\((\[.*?\]),\s*dtype=[^()]{1,12}\)", re.DOTALL)
_LETTER = re.compile(r"(?:(?:option|opci[oó]n|choice|inciso) ?)?\(?([a-z])(?:[.)]?|[.):] (.+))")
_INDEX = re.compile(r"(?:(?:option|opci[oó]n|choice|inciso) ?)?([0-9]{1,2})(?:\.0+)?")
_NO_OPTIONS = ("", "[]", "{}", "None", "null", "nan")

Readings = dict[Notation, int]


@dataclass(frozen=True)
class Choices:
    options: OptionList
    labels: tuple[str, ...] = ()
    """The file's own, as in ARC, where some items have A to D and others 1 to 4."""

    def readings(self, key: str) -> Readings:
        """The option that the key means in each notation that fits it."""
        if key in self.labels:
            return {Notation.LETTER: self.labels.index(key)}
        texts = [_folded(text) for text in self.options.texts]
        folded, found = _folded(key), {}
        if key in self.options.texts:
            found[Notation.TEXT] = self.options.texts.index(key)
        elif texts.count(folded) == 1:
            found[Notation.TEXT] = texts.index(folded)
        if letter := _LETTER.fullmatch(folded):
            place = ord(letter[1]) - ord("a")
            if letter[2] is None or texts[place : place + 1] == [letter[2]]:
                found[Notation.LETTER] = place
        if index := _INDEX.fullmatch(folded):
            found |= {Notation.FROM_ZERO: int(index[1]), Notation.FROM_ONE: int(index[1]) - 1}
        return {notation: place for notation, place in found.items() if 0 <= place < len(texts)}


def read_choices(stored: object) -> Choices | None:
    """None for a cell that holds no options. Raises `ValueError` as `parse_options` does."""
    if isinstance(stored, str):
        if stored.strip() in _NO_OPTIONS:
            return None
        stored = _structure(stored.strip())
    if stored is None or stored != stored or stored in ([], {}):  # pandas writes a blank as NaN
        return None
    labels: Any = ()
    if isinstance(stored, dict) and stored.keys() >= {"text", "label"}:
        labels, stored = stored["label"], stored["text"]
    elif isinstance(stored, dict):  # Parquet gives every row the longest row's fields.
        filled = {name: text for name, text in sorted(stored.items()) if text is not None}
        labels, stored = list(filled), list(filled.values())
    elif isinstance(stored, list) and all(isinstance(it, dict) for it in stored):
        labels = [_field(it, "label", "key") for it in stored]
        stored = [_field(it, "text", "value") for it in stored]
    options = parse_options(stored)
    if labels and not (isinstance(labels, list) and len(labels) == len(options.texts)):
        raise ValueError("are not as many as their labels")
    return Choices(options, tuple(str(label).strip() for label in labels or ()))


def without_labels(choices: Choices) -> Choices:
    """Options stored as "(A) red" would be asked as "A. (A) red"."""
    texts = choices.options.texts
    marks = [
        re.match(rf"\s*\(?{letter}(?:\s?\)|[.:]\s)\s*(?=\S)", text, re.IGNORECASE)
        for letter, text in zip(ascii_uppercase, texts, strict=False)
    ]
    bare = tuple(mark.string[mark.end() :] for mark in marks if mark)
    return Choices(OptionList(bare), choices.labels) if len(bare) == len(texts) else choices


def _structure(text: str) -> object:
    """What `parse_options` cannot read, or would misread: Python joins texts that lack a comma."""
    if len(text) <= LONGEST_OPTIONS:
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),  # LaTeX looks like bad escapes
        ):
            if _WITHOUT_COMMAS.fullmatch(text):
                return [ast.literal_eval(it) for it in re.findall(_QUOTED, text)]
            if text.startswith(("{", "[{")):
                return ast.literal_eval(_ARRAY.sub(r"\1", text))
    return text if text.startswith(("[", "('")) else _divided(text)


def _divided(text: str) -> object:
    """Options typed into one cell: each after its letter, or with a mark between them."""
    labels: list[re.Match[str]] = []
    for letter in ascii_uppercase:
        label = re.compile(rf"(?<![^\s,;|])\(?{letter}(?: ?\)|[.:]\s)", re.IGNORECASE)
        if not (found := label.search(text, labels[-1].end() if labels else 0)):
            break
        labels.append(found)
    if labels[1:] and labels[0].start() == 0:
        ends = [*(it.start() for it in labels[1:]), len(text)]
        parts = (text[it.end() : end] for it, end in zip(labels, ends, strict=True))
        return [part.strip().rstrip(",;| ") for part in parts]
    mark = next((mark for mark in "\n|;" if mark in text), None)
    return [part.strip() for part in text.split(mark)] if mark else text


def _field(option: Mapping[str, Any], *names: str) -> object:
    return next((option[name] for name in names if name in option), None)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
