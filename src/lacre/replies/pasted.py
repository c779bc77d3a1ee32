"""Numbered answers in a reply pasted from a chat: lists, tables and a block per item.

What is said later replaces what was said before. An answer that is hedged, or whose item is in
doubt, is left unread.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from string import ascii_uppercase

from lacre.replies.choice import Ground, read_choice
from lacre.replies.numbered_tables import is_row, read_table
from lacre.replies.numbering import (
    CORRECTION,
    DECLARATION,
    ELSEWHERE,
    HEADING,
    RUN_ON,
    SUMMARY,
    Pair,
    label_closing,
    label_opening,
    read_mentions,
    read_pairs,
    without_markup,
)


def read_pasted(reply: str, labels: Mapping[int, Sequence[str]]) -> dict[int, int]:
    """The option chosen, from 0, for each item that was read. `labels` is by item number.

    >>> read_pasted("1. B\\n2) maybe C\\nItem 3: **A**", dict.fromkeys([1, 2, 3], "ABC"))
    {1: 1, 3: 0}
    """
    reader = _Reader(labels)
    for are_rows, lines in groupby(_lines(reply), key=is_row):
        if not are_rows:
            for line in lines:
                reader.read_line(line)
        elif pairs := read_table(rows := list(lines)):
            reader.take_list(pairs)
        else:
            for row in rows:
                reader.read_line(row.replace("|", " ").replace("\t", " ").strip())
    reader.end_block()
    return dict(sorted(reader.choices.items()))


def _lines(reply: str) -> Iterator[str]:
    text = unicodedata.normalize("NFKC", reply).rpartition("</think>")[2]
    for line in text.partition("<think>")[0].splitlines():
        yield from RUN_ON.sub("\\g<0>\n", without_markup(line)).split("\n")


def _turns_away(text: str) -> bool:
    return bool(CORRECTION.fullmatch(text) or ELSEWHERE.search(text))


@dataclass
class _Block:
    """What is said about one item. `number` is None where it is unclear which."""

    number: int | None = None
    is_named: bool = False
    """Headed "Item 3", which a numbered step of the reasoning never is."""
    label: str | None = None
    is_answered: bool = False
    lines: list[str] = field(default_factory=list)
    inner: list[Pair] = field(default_factory=list)
    """Pairs met inside: mere working if the block goes on to declare its own answer."""

    @property
    def is_open(self) -> bool:
        return self.number is not None and not self.is_answered


class _Reader:
    def __init__(self, labels: Mapping[int, Sequence[str]]) -> None:
        self.labels = labels
        self.choices: dict[int, int] = {}
        self.given: dict[int, str] = {}
        self.block = _Block()
        self.seen: set[int] = set()
        self.step = 0

    def read_line(self, line: str) -> None:
        text = line.strip()
        heading = HEADING.match(text)
        if not text:
            if self.block.is_answered and not self.block.is_named:
                self.end_block()
        elif len(pairs := read_pairs(text)) > 1:
            self.take_list(pairs)
        elif heading and heading["word"]:
            self._read_named(int(heading["number"]), text[heading.end() :], bool(heading["mark"]))
        elif pairs:
            self._read_numbered(*pairs[0], rest="", is_indented=line.startswith("  "))
        elif heading and heading["mark"]:
            rest = text[heading.end() :]
            number = int(heading["number"])
            self._read_numbered(number, label_opening(rest), rest, line.startswith("  "))
        else:
            self._read_prose(text)

    def take_list(self, pairs: Sequence[Pair]) -> None:
        if self.block.is_open or self.block.is_named:
            self.block.inner += pairs
            return
        self.end_block()
        for number, label in pairs:
            self._choose(number, label)

    def end_block(self) -> None:
        block, self.block = self.block, _Block()
        if block.number is not None and (label := self._label_of(block)) is not None:
            self._choose(block.number, label)
        for number, label in block.inner:
            # "2 → 3" may be working as well as an answer, so it cannot overrule one.
            if label.isdigit() and self.given.get(number, label) != label:
                self.choices.pop(number, None)
            else:
                self._choose(number, label)

    def _label_of(self, block: _Block) -> str | None:
        """An empty label withdraws an earlier answer; None leaves it."""
        labels = self.labels.get(block.number or 0)
        if labels and (text := "\n".join(block.lines).strip()):
            reading = read_choice(text, [""] * len(labels), numbered=labels[0].isdigit())
            if reading.ground == Ground.DECLARED or (
                reading.ground == Ground.ENDORSED and not block.label
            ):
                return labels[ascii_uppercase.index(reading.letter)] if reading.letter else ""
        return block.label

    def _begin(self, number: int, label: str | None, rest: str, *, is_named: bool) -> None:
        self.end_block()
        self.seen.add(number)
        self.step = 0
        self.block = _Block(number, is_named, label, is_answered=label is not None)
        if label is None:
            self.block.label = label_closing(rest)
        self._read_prose(rest)

    def _read_named(self, number: int, rest: str, is_marked: bool) -> None:
        label = label_opening(rest)
        if label is None and not is_marked and number in self.seen and self.block.is_open:
            self.block.lines.append(rest)  # "Item 2 had the same rule", said of another item
        else:
            self._begin(number, label, rest, is_named=True)

    def _read_numbered(self, number: int, label: str | None, rest: str, is_indented: bool) -> None:
        """A line such as "2. ...": an item, or else a step in the reasoning about one."""
        block = self.block
        in_steps = (number == 1 and bool(self.seen)) or 0 < self.step == number - 1
        in_block = block.is_named or (block.is_open and (in_steps or is_indented))
        if label is not None and in_block and (block.is_open or not rest):
            self.step = number
            block.inner.append((number, label))
        elif label is not None or not (in_steps or number in self.choices):
            self._begin(number, label, rest, is_named=False)
        else:
            self.step = number
            if not (is_indented or (block.is_named and block.is_open)):
                self.end_block()
            self._read_prose(rest)

    def _read_prose(self, text: str) -> None:
        block = self.block
        if mentions := [pair for pair in read_mentions(text) if pair[0] in self.labels]:
            self.end_block()
            self.take_list(mentions)
        elif SUMMARY.match(text) or (block.is_answered and _turns_away(text)):
            self.end_block()
        elif text:
            is_bare = len(text) <= len("Option (10).") and label_opening(text) is not None
            if is_bare and block.is_open and not block.lines:
                block.label, block.is_answered = label_opening(text), True
            block.lines.append(text)
            if DECLARATION.search(text):
                block.is_answered, block.inner, self.step = True, [], 0

    def _choose(self, number: int, label: str) -> None:
        self.seen.add(number)
        self.given[number] = label
        labels = list(self.labels.get(number, ()))
        if label.upper() in labels:
            self.choices[number] = labels.index(label.upper())
        else:
            self.choices.pop(number, None)
