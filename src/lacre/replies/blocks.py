"""Cutting a reply about several items into blocks, each about one.

The cut goes by the reply's shape alone. Of the items it knows only the numbers.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from lacre.replies import numbering
from lacre.replies.headings import Heading, Word, read_heading
from lacre.replies.numbered_tables import is_row, read_table
from lacre.replies.numbering import Entry, declared, is_terse, opens_with_a_label
from lacre.replies.outline import Outline, outline
from lacre.replies.prose import LONGEST_SENTENCE, lines_aloud, uncited


@dataclass
class Block:
    heading: Heading
    lines: list[str] = field(default_factory=list)
    is_answered: bool = False
    is_complete: bool = False
    """An entry such as "3. B", which the next blank line ends."""
    inner: list["Block"] = field(default_factory=list)
    """Entries met inside: mere working if the block goes on to declare its own answer."""
    may_be_working: bool = False
    """As "2 → 3" may be, when it stood inside another item's block."""
    is_unsure: bool = False
    """Whether its heading may be no more than a line of the block before."""
    rivals: list[Heading] = field(default_factory=list)
    """Lines inside that may head another item, and so own the answer."""
    declarations: list[str] = field(default_factory=list)
    """Lines that declare an answer, with any between its end and the next block."""
    later: list[str] = field(default_factory=list)
    """Its lines that follow the first to give an answer."""
    loose: list[str] = field(default_factory=list)
    """Lines between its end and the next block."""
    preamble: list[str] = field(default_factory=list)
    """The lines above it, if it is the first."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()

    @property
    def gives_an_answer(self) -> bool:
        return bool(self.declarations) or (is_terse(self.lines[0]) and not self.may_be_working)

    def add(self, line: str) -> None:
        words = len(line.split())
        if self.lines and (self.is_answered or is_terse(self.lines[0][:LONGEST_SENTENCE])):
            self.later.append(line)
        if words and declared(line):
            self.is_answered, self.inner = True, []
            self.declarations.append(line)
        elif (words == 1 or (words and not any(self.lines[-2:]))) and opens_with_a_label(line):
            self.is_answered, self.is_complete = True, self.heading.is_bare
            if words == 1 or not self.lines:
                self.declarations.append(line)
        self.lines.append(line)


def cut(reply: str, numbers: Collection[int]) -> list[Block]:
    """In the reply's order. An item may have several blocks, or none."""
    said = lines_aloud(numbering.lines_of(reply))
    loose, tables = _without_tables(said)
    cutter = _Cutter(outline(loose, numbers))
    for place, line in said.items():
        if place in tables:
            cutter.take_list(*tables[place])
        elif place in loose:
            cutter.take_line(place, line)
    cutter.close()
    if cutter.blocks:
        cutter.blocks[0].preamble = cutter.preamble
    return cutter.blocks


def item_blocks(reply: str, numbers: Collection[int]) -> dict[int, list[str]]:
    """All that stands under the headings that `cut` goes by. A mere list of answers has none.

    Thinking that comes before them all is cut by headings of its own.
    """
    lines, texts = numbering.lines_of(reply), defaultdict(list)
    said = lines_aloud(lines)
    spoken = _reasoned(said, numbers)
    before = range(spoken[0].place if spoken else 0)
    thought = {at: uncited(lines[at]) for at in before if at not in said}
    headings = [*_reasoned(thought, numbers), *spoken]
    for heading, after in zip_longest(headings, headings[1:]):
        if heading.number in numbers:
            own = read_heading(heading.place, lines[heading.place]) or heading
            under = lines[heading.place + 1 : after.place if after else None]
            texts[heading.number].append("\n".join([own.rest, *under]))
    return dict(texts)


def _reasoned(lines: Mapping[int, str], numbers: Collection[int]) -> list[Heading]:
    """The headings, less those of a list that only sums them up."""
    found = outline(_without_tables(lines)[0], numbers).headings.values()
    reasoned = {it.number for it in found if not _is_an_entry(it)}
    return [it for it in found if reasoned and not (_is_an_entry(it) and it.number in reasoned)]


def _is_an_entry(heading: Heading) -> bool:
    return heading.is_bare and is_terse(heading.rest)


def _without_tables(
    lines: Mapping[int, str],
) -> tuple[dict[int, str], dict[int, tuple[list[Entry], str]]]:
    """The lines that are in no table, and each table's entries and text, by where they start."""
    loose, tables = {}, {}
    for are_rows, group in groupby(lines.items(), key=lambda it: is_row(it[1])):
        placed = dict(group)
        if are_rows and (entries := read_table(list(placed.values()))) is not None:
            tables[min(placed)] = entries, "\n".join(placed.values())
        else:
            loose.update(placed)
    return loose, tables


class _Cutter:
    """Given the headings, it finds the lists, tables and sentences that answer other items."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.blocks: list[Block] = []
        self.block: Block | None = None
        self.preamble: list[str] = []
        self.is_summing_up = False

    def take_line(self, place: int, line: str) -> None:
        entries, stray = numbering.read_entries(line), self.outline.strays.get(place)
        is_in_a_list = not self.block or self.block.is_complete
        if heading := self.outline.headings.get(place):
            self._open(heading, entries)
        elif stray and stray.is_bare:
            self._take_numbered(stray, entries)
        elif entries and not stray and (len(entries) > 1 or not _may_be_a_value(line)):
            self.take_list(entries, line)
        elif entries and not stray and is_in_a_list:
            self.close()
            self.blocks += _unsure(entries, line)
        else:
            self._take_prose(line, stray)

    def take_list(self, entries: list[Entry], text: str, *, is_sure: bool = False) -> None:
        block = self.block
        if block and not (block.is_answered and (block.heading.is_bare or self.is_summing_up)):
            block.inner += _listed(entries, is_sure=is_sure or self.is_summing_up)
            if not (block.is_answered or any(_is_a_letter(it) for _, it in entries)):
                block.lines.append(text)
        elif entries:
            self.close()
            self.blocks += _listed(entries)

    def close(self) -> None:
        if block := self.block:
            self.blocks.append(block)
            # A lone "2. tin" may be the block's own answer.
            if block.is_answered or len(block.inner) != 1 or not block.inner[0].may_be_working:
                self.blocks += block.inner
        self.block = None

    def _open(self, heading: Heading, entries: list[Entry]) -> None:
        self.close()
        self.block = Block(heading, is_unsure=heading.place in self.outline.unsure)
        self.block.add(_rest(heading, entries))
        self.blocks += _listed(numbering.read_mentions(heading.rest))

    def _take_numbered(self, stray: Heading, entries: list[Entry]) -> None:
        """A line such as "2. ..." that is in no run: a list's entry, or a step of the reasoning."""
        block, rest = self.block, _rest(stray, entries)
        is_declared = declared(rest) is not None
        if block and self._is_inside(block, stray):
            is_next = stray.number == (block.inner[-1].heading.number + 1 if block.inner else 1)
            is_a_step = stray.place in self.outline.steps
            if is_declared and not is_a_step and (block.is_answered or (is_next and entries)):
                block.inner += _listed([(stray.number, rest)], is_sure=False)
            elif is_terse(rest) and not is_declared:
                is_alike = stray.style == block.heading.style
                self.take_list([(stray.number, rest)], stray.line, is_sure=is_alike)
            else:
                self._take_prose(stray.line, stray)
        elif is_terse(rest) or is_declared:
            self._open(stray, entries)
        else:
            self.close()
            if self.blocks:
                self.blocks[-1].loose.append(stray.line)

    def _is_inside(self, block: Block, stray: Heading) -> bool:
        if stray.style.indent > block.heading.style.indent and not block.is_complete:
            return True
        if stray.place in self.outline.steps and not (block.is_complete or self.is_summing_up):
            return True
        return not (block.is_answered and (block.heading.is_bare or self.is_summing_up))

    def _take_prose(self, line: str, stray: Heading | None) -> None:
        block, mentions = self.block, numbering.read_mentions(line)
        if line.strip():
            self.is_summing_up = numbering.SUMMARY.match(line) is not None
        if block and block.is_answered:
            is_over = block.is_complete and not line.strip()
            if is_over or mentions or numbering.ELSEWHERE.search(line):
                self.close()
        if mentions and self.block:
            # Amid the reasoning about another item, "Matrix 3: C" may only describe a figure.
            is_working = stray and stray.word != Word.ITEM
            (self.block.inner if is_working else self.blocks).extend(_unsure(mentions, line))
        elif mentions:
            self.blocks += _listed(mentions)
        elif self.block:
            if stray and stray.place in self.outline.unsure:
                self.block.rivals.append(stray)
            self.block.add(line)
        elif self.blocks:
            self.blocks[-1].loose.append(line)
            if declared(line):
                self.blocks[-1].declarations.append(line)
        else:
            self.preamble.append(line)


def _listed(entries: list[Entry], *, is_sure: bool = True) -> Iterator[Block]:
    for number, text in entries:
        yield Block(Heading(number), [text], may_be_working=not (is_sure or _is_a_letter(text)))


def _unsure(entries: list[Entry], line: str) -> list[Block]:
    return [Block(Heading(number, line=line), [text], is_unsure=True) for number, text in entries]


def _rest(heading: Heading, entries: list[Entry]) -> str:
    is_plain = heading.is_bare and entries and not declared(heading.rest)
    return entries[0][1] if is_plain else heading.rest


def _may_be_a_value(line: str) -> bool:
    """As "2.5", "3 m" and "2x" may, which only in a list are an item and its label."""
    return re.match(r"\W{0,8}\d(?!\d* ?[A-Z]$)", line) is not None


def _is_a_letter(text: str) -> bool:
    return re.fullmatch(r"\W{0,3}[A-Z]\W{0,3}", text) is not None
