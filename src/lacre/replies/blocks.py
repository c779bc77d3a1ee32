"""Cutting a reply about several items into blocks, each about one.

The cut goes by the reply's shape alone. It knows nothing of the items, and reads no answer.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from lacre.replies import numbering
from lacre.replies.numbered_tables import is_row, read_table
from lacre.replies.numbering import Entry, Heading, declares, is_terse, opens_with_a_label


@dataclass
class Block:
    heading: Heading
    lines: list[str] = field(default_factory=list)
    is_answered: bool = False
    is_complete: bool = False
    """An entry such as "3. B", which the next blank line ends."""
    inner: list[Entry] = field(default_factory=list)
    """Entries met inside: mere working if the block goes on to declare its own answer."""
    may_be_working: bool = False
    """As "2 → 3" may be, when it stood inside another item's block."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()

    def add(self, line: str) -> None:
        words = len(line.split())
        if words and declares(line):
            self.is_answered, self.inner = True, []
        elif (words == 1 or (words and not any(self.lines[-2:]))) and opens_with_a_label(line):
            self.is_answered, self.is_complete = True, not self.heading.word
        self.lines.append(line)


def cut(reply: str) -> list[Block]:
    """In the reply's order. An item may have several blocks, or none."""
    cutter, placed = _Cutter(), enumerate(numbering.lines_of(reply))
    for are_rows, group in groupby(placed, key=lambda it: is_row(it[1])):
        lines = dict(group)
        if are_rows and (entries := read_table(list(lines.values()))) is not None:
            cutter.take_list(entries, "\n".join(lines.values()))
        else:
            for place, line in lines.items():
                cutter.take_line(place, line)
    cutter.close()
    return cutter.blocks


def item_blocks(reply: str, numbers: Collection[int] = range(10_000)) -> dict[int, list[str]]:
    """All that stands under each heading such as "Item 3", by that number."""
    lines, texts = numbering.lines_of(reply), defaultdict(list)
    headings = [block.heading for block in cut(reply) if block.heading.word]
    for heading, after in zip_longest(headings, headings[1:]):
        under = lines[heading.place + 1 : after.place if after else None]
        texts[heading.number].append("\n".join([heading.rest, *under]))
    return {number: own for number, own in texts.items() if number in numbers}


class _Cutter:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.block: Block | None = None
        self.seen: set[int] = set()
        self.step = 0
        self.is_summing_up = False

    def take_line(self, place: int, line: str) -> None:
        heading, entries = numbering.read_heading(place, line), numbering.read_entries(line)
        is_in_a_list = not self.block or self.block.is_complete
        if len(entries) > 1 or (entries and not heading):
            self.take_list(entries, line)
        elif heading and heading.word and self._heads_an_item(heading):
            self._open(heading, heading.rest)
        elif heading and not heading.word and (heading.mark or (entries and is_in_a_list)):
            is_bare = entries and not declares(heading.rest)
            self._take_numbered(heading, line, entries[0][1] if is_bare else heading.rest)
        else:
            self._take_prose(line)

    def take_list(self, entries: list[Entry], text: str) -> None:
        block = self.block
        if block and (not block.is_answered or (block.heading.word and not self.is_summing_up)):
            block.inner += entries
            if not (block.is_answered or any(_is_a_letter(it) for _, it in entries)):
                block.lines.append(text)
        elif entries:
            self.close()
            self._add(entries)

    def close(self) -> None:
        if block := self.block:
            self.blocks.append(block)
            # A lone "2. tin" may be the block's own answer.
            if block.is_answered or len(block.inner) != 1 or _is_a_letter(block.inner[0][1]):
                self._add(block.inner, are_inner=True)
        self.block = None

    def _add(self, entries: list[Entry], *, are_inner: bool = False) -> None:
        for number, text in entries:
            is_doubtful = are_inner and not _is_a_letter(text)
            self.blocks.append(Block(Heading(number), [text], may_be_working=is_doubtful))
            self.seen.add(number)

    def _open(self, heading: Heading, rest: str) -> None:
        self.close()
        self.block, self.step = Block(heading), 0
        self.block.add(rest)
        self.seen.add(heading.number)
        self._add(numbering.read_mentions(rest))

    def _heads_an_item(self, heading: Heading) -> bool:
        """As against "Item 2 had the same rule", or the "Q1 = 5" of some working."""
        block, is_new = self.block, heading.number not in self.seen
        if not block or (block.is_answered and (is_new or self.is_summing_up)):
            return True
        is_set_off = not heading.rest or heading.mark.strip() not in ("", "=")
        if heading.word == block.heading.word or heading.names_an_item:
            return is_set_off or is_new or block.is_answered
        return is_set_off and not block.heading.names_an_item

    def _take_numbered(self, heading: Heading, line: str, rest: str) -> None:
        """A line such as "2. ...": an item, or else a step in the reasoning about one."""
        block, number = self.block, heading.number
        is_a_step = (number == 1 and bool(self.seen)) or 0 < self.step == number - 1
        is_inside = block and self._is_inside(block, heading, is_a_step)
        self.step = 0 if block and is_inside and not block.heading.names_an_item else number
        if block and is_inside:
            is_next = number == (block.inner[-1][0] + 1 if block.inner else 1)
            if declares(rest) and (block.is_answered or (is_next and numbering.read_entries(line))):
                block.inner.append((number, rest))
            elif is_terse(rest) and not declares(rest):
                self.take_list([(number, rest)], line)
            else:
                self._take_prose(line)
        elif is_terse(rest) or declares(rest) or not (is_a_step or number in self.seen):
            self._open(heading, rest)
        else:
            self.close()

    def _is_inside(self, block: Block, heading: Heading, is_a_step: bool) -> bool:
        if heading.indent > block.heading.indent + 1 and not block.is_complete:
            return True
        if not block.heading.word:
            return not block.is_answered and heading.mark != block.heading.mark
        is_next = heading.number == block.heading.number + 1 and not is_a_step
        return not (block.is_answered and (is_next or self.is_summing_up))

    def _take_prose(self, line: str) -> None:
        block, mentions = self.block, numbering.read_mentions(line)
        if line.strip():
            self.is_summing_up = numbering.SUMMARY.match(line) is not None
        if block and block.is_answered:
            is_over = block.is_complete and not line.strip()
            if is_over or mentions or numbering.ELSEWHERE.search(line):
                self.close()
        if self.block and not mentions:
            self.block.add(line)
        self._add(mentions)


def _is_a_letter(text: str) -> bool:
    return re.fullmatch(r"\W{0,3}[A-Z]\W{0,3}", text) is not None
