"""An item's text as a small tree, which both pages and vision images are drawn from.

The dialect is the part of Markdown that plain text seldom trips: emphasis, lists, tables and
code, with maths and `<image N>`. There are no links, HTML, headings or quotations, so "# of
cases" and "> 5" stay as they are. A line break is kept.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from lacre.drawing.delimiters import emphasis_role, is_formula
from lacre.drawing.maths import MAX_SOURCE, MAX_WORK, Formula, FormulaError, typeset, work
from lacre.items.mentions import MENTION
from lacre.notes import Note

MAX_TEXT = 50_000
"""Longer text is left as it is, unparsed."""
MAX_CELLS = 10_000
"""Short rows are filled out, so a small text could otherwise make a vast table."""


@dataclass(frozen=True)
class Text:
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False


@dataclass(frozen=True)
class Maths:
    source: str
    display: bool
    written: str
    """With its delimiters: what is shown if it cannot be drawn."""
    is_excess: bool = False

    def typeset(self) -> Formula:
        if self.is_excess:
            raise FormulaError(Note("the text has too much maths before it"))
        return typeset(self.source, self.display)


@dataclass(frozen=True)
class Mention:
    number: int
    written: str


@dataclass(frozen=True)
class Figure:
    """A plate in its place, which `placing` finds for a mention."""

    number: int


@dataclass(frozen=True)
class Break:
    pass


Span = Text | Maths | Mention | Figure | Break
Spans = tuple[Span, ...]


@dataclass(frozen=True)
class Paragraph:
    spans: Spans


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Listing:
    entries: tuple[tuple[str, tuple["Block", ...]], ...]
    """Each with its marker. Numbers are the author's own, never counted afresh."""


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Spans, ...], ...]
    aligns: tuple[str, ...]


Block = Paragraph | Code | Listing | Table

# Maths and mentions are lifted out before Markdown sees their |, * and _. A noncharacter holds
# their place.
_HOLE = "\ufdd0"
_HELD = re.compile(rf"{_HOLE}(\d+){_HOLE}")
_BODY = rf"(?:[^\\$]|\\.){{1,{MAX_SOURCE}}}+"
_SPECIAL = re.compile(
    r"(?P<code>^[ ]*(?P<fence>```++|~~~++)[^`\n]*+\n.*?(?:^[ ]*(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`{1,3}+)(?!`)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`))"
    rf"|{MENTION.pattern}"
    rf"|\\\((?P<round>(?:[^\\]|\\[^()]){{1,{MAX_SOURCE}}}+)\\\)"
    rf"|\\\[(?P<square>(?:[^\\]|\\[^\[\]]){{1,{MAX_SOURCE}}}+)\\\]"
    r"|\\(?P<escaped>[$*_`%])|\\\\"
    rf"|\$\$(?P<double>{_BODY})\$\$|\$(?P<single>{_BODY})\$",
    re.DOTALL | re.MULTILINE,
)
_UNPRINTABLE = re.compile(rf"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff{_HOLE}]")
_CONTENT = re.compile(r"[^\s|:*`~\\+.)-]")


def parse(text: str) -> tuple[Block, ...]:
    text = _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", "\n".join(text.splitlines())).strip("\n")
    if len(text) > MAX_TEXT:
        return (Code(text),)
    source, held = _lift(text)
    # One line is never a list: "- 5" and "1. e4" are options. markdown-it drops the cells beyond
    # a table's header and whatever is nested too deeply, so a reading must keep everything.
    readings = [("fence", "list", "table"), ("fence", "list")] if "\n" in source else []
    lines = source.split("\n")
    if len(lines) * max(line.count("|") for line in lines) > MAX_CELLS:
        readings = readings[1:]
    for rules in readings:
        tokens = _parser(rules).parse(source)
        kept = "".join(token.content + token.info for token in tokens)
        if len(_CONTENT.findall(kept)) >= len(_CONTENT.findall(source)):
            break
    else:
        tokens = _parser(()).parse(source)
    return _blocks(SyntaxTreeNode([_childless(token) for token in tokens]).children, held)


def paragraphs_in(blocks: Sequence[Block]) -> Iterator[Spans]:
    """In reading order. A table's cell counts as one."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block.spans
        elif isinstance(block, Listing):
            yield from (spans for _, entry in block.entries for spans in paragraphs_in(entry))
        elif isinstance(block, Table):
            yield from (cell for row in block.rows for cell in row)


def spans_in(blocks: Sequence[Block]) -> Iterator[Span]:
    return (span for spans in paragraphs_in(blocks) for span in spans)


def mentioned(*texts: str) -> set[int]:
    """The numbers of the plates that these texts place."""
    spans = (span for text in texts for span in spans_in(parse(text)))
    return {span.number for span in spans if isinstance(span, Mention)}


def _lift(text: str) -> tuple[str, list[Span]]:
    pieces: list[str] = []
    held: list[Span] = []
    done = start = spent = 0
    while found := _SPECIAL.search(text, start):
        span = _special(found)
        if span is None:
            start = found.start() + 1 if found["single"] else found.end()
            continue
        if isinstance(span, Maths):
            # One allowance for the whole text bounds the time that drawing it takes.
            if spent <= MAX_WORK:
                own = work(span.source, span.display)
                spent += len(span.written) // 2 + (own if own <= MAX_WORK else 0)
            span = replace(span, is_excess=spent > MAX_WORK)
        pieces += text[done : found.start()], f"{_HOLE}{len(held)}{_HOLE}"
        held.append(span)
        done = start = found.end()
    return "".join(pieces) + text[done:], held


def _special(found: re.Match[str]) -> Span | None:
    if found["image"]:
        return Mention(int(found["image"]), found[0])
    if found["escaped"]:
        return Text(found["escaped"])
    if body := found["single"]:
        before = found.string[max(found.start() - 1, 0) : found.start()]
        after = found.string[found.end() : found.end() + 1]
        if "\n\n" in body or "<image" in body or not is_formula(body, before, after):
            return None
    if body := body or found["round"]:
        return Maths(body, False, found[0])
    if body := found["double"] or found["square"]:
        return Maths(body, True, found[0])
    return None


@cache
def _parser(block_rules: tuple[str, ...]) -> MarkdownIt:
    parser = MarkdownIt("zero", {"html": False})
    parser.enable([*block_rules, "newline", "backticks", "emphasis"])
    parser.inline.ruler.at("emphasis", _strict_emphasis)
    return parser


def _strict_emphasis(state: StateInline, silent: bool) -> bool:
    start, first = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    opens, closes = emphasis_role(state.src[start : state.pos], before, after)
    for delimiter in state.delimiters[first:]:
        delimiter.open, delimiter.close = opens, closes
    return True


def _childless(token: Token) -> Token:
    """Emphasis may nest without limit, so it is read in a loop and kept out of the tree."""
    return token.copy(children=None, meta={"inline": token.children or []})


def _blocks(nodes: Sequence[SyntaxTreeNode], held: Sequence[Span]) -> tuple[Block, ...]:
    return tuple(_block(node, held) for node in nodes)


def _block(node: SyntaxTreeNode, held: Sequence[Span]) -> Block:
    if node.type == "fence":
        return Code(_restored(node.content, held).rstrip("\n"))
    if node.type == "table":
        rows = [row.children for part in node.children for row in part.children]
        aligns = (str(cell.attrs.get("style", "left")).rpartition(":")[2] for cell in rows[0])
        cells = tuple(tuple(_spans(cell, held) for cell in row) for row in rows)
        return Table(cells, tuple(aligns))
    if node.type == "paragraph":
        return Paragraph(_spans(node, held))
    # A list of one is more likely a sign than a bullet.
    bulleted = node.type == "bullet_list" and len(node.children) > 1 and node.markup != "+"
    markers = ("•" if bulleted and it.children else it.info + it.markup for it in node.children)
    contents = (_blocks(entry.children, held) for entry in node.children)
    return Listing(tuple(zip(markers, contents, strict=True)))


def _spans(node: SyntaxTreeNode, held: Sequence[Span]) -> Spans:
    spans: list[Span] = []
    depth = {"strong": 0, "em": 0}
    for token in node.children[0].meta["inline"]:
        style = Text("", bold=depth["strong"] > 0, italic=depth["em"] > 0)
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif token.type in ("softbreak", "hardbreak"):
            spans.append(Break())
        elif token.type == "code_inline":
            spans.append(replace(style, text=_restored(token.content, held), code=True))
        else:
            for place, piece in enumerate(_HELD.split(token.content)):
                span = held[int(piece)] if place % 2 else Text(piece)
                if not isinstance(span, Text):
                    spans.append(span)
                elif span.text:
                    spans.append(replace(style, text=span.text))
    return tuple(spans)


def _restored(code: str, held: Sequence[Span]) -> str:
    def written(found: re.Match[str]) -> str:
        span = held[int(found[1])]
        return f"\\{span.text}" if isinstance(span, Text) else getattr(span, "written", "")

    return _HELD.sub(written, code)
