"""A model's Markdown and LaTeX as HTML, drawn as an item's are. Every word of it stays text.

Models write more than an item's dialect has: headings, rules, and maths with no delimiters. Those
are put into the dialect first.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup, escape

from lacre.drawing import markup
from lacre.drawing.maths import MAX_SOURCE
from lacre.drawing.spelling import spell
from lacre.pages.prose import blocks_html, formula_html

LONGEST = 400_000
"""What follows is shown as it was written."""
_PART = markup.MAX_TEXT // 2
_CONTEXT = 110
_REACH = 1500
"""How far from a hit its paragraph is read."""

_BRACED = r"[^{}\n]"
for _depth in range(6):
    _BRACED = rf"(?:[^{{}}\n]|\{{{_BRACED}{{0,{MAX_SOURCE}}}+\}})"
_SOME = rf"{{1,{MAX_SOURCE}}}"
_DIALECT = re.compile(
    # Code and delimited maths are passed over.
    r"^[ ]*(?P<fence>```|~~~).*?(?:^[ ]*(?P=fence)|\Z)|`[^`\n]{1,500}+`"
    rf"|\$\$[^$]{_SOME}+\$\$|\$(?![\d,.]++\s+[^\W\d]{{2}})[^$\n]{_SOME}+\$(?!\d)"
    rf"|\\\[.{_SOME}?\\\]|\\\(.{_SOME}?\\\)"
    rf"|(?P<boxed>\\boxed\{{{_BRACED}{_SOME}+\}})"
    rf"|(?P<set_out>\\begin\{{(?P<name>[a-z]+\*?)\}}.{_SOME}?\\end\{{(?P=name)\}})"
    r"|^\#{1,6}[ ]++(?P<heading>[^\n]+)"
    r"|^(?P<rule>-{3,}|\*{3,})[ ]*$"
    r"|(?P<gap>\n(?=\n))",
    re.DOTALL | re.MULTILINE,
)


def reasoning_html(text: str, *, draws: bool = True) -> Markup:
    """Drawing is slow, so formulas past a text's allowance are set in plain characters."""
    blocks: list[markup.Block] = []
    for place, part in enumerate(_parts(text[:LONGEST])):
        blocks += _spelt(markup.parse(part), draws=draws and not place)
    return blocks_html([*blocks, markup.Code(text[LONGEST:])] if text[LONGEST:] else blocks)


def excerpt_html(text: str, start: int, end: int, *, draws: bool = True) -> Markup:
    """One line about `text[start:end]`, which is marked. A formula is kept or marked whole."""
    first = max(text.rfind("\n\n", 0, start), start - _REACH, 0) if start < end else 0
    last = text.find("\n\n", end, end + _REACH) if start < end else -1
    last = end + _REACH if last < 0 else last
    pieces = [it for part in _parts(text[first:last]) for it in _pieces(markup.parse(part))]
    sources = [it if isinstance(it, str) else it.written for it in pieces]
    line, found = "".join(sources).replace("\n", " "), text[start:end].replace("\n", " ")
    left = max(line.find(found), 0)  # Markdown's own signs can be found, but are not shown
    right = left + len(found) * (found in line)
    stretches: list[list[Markup]] = [[], [], []]
    place = 0
    for piece, source in zip(pieces, sources, strict=True):
        if left - _CONTEXT < place + len(source) and place < right + _CONTEXT:
            stretch = 0 if place + len(source) <= left else 1 if place < right else 2
            stretches[stretch].append(_inline(piece, draws=draws))
        place += len(source)
    before, marked, after = map(Markup().join, stretches)
    return Markup('<span class="excerpt">{}{}{}{}{}</span>').format(
        "…" * bool(first or left > _CONTEXT),
        before,
        marked and Markup("<mark>{}</mark>").format(marked),
        after,
        "…" * bool(text[last:].strip() or line[right + _CONTEXT :].strip()),
    )


def _parts(text: str) -> Iterator[str]:
    """In the dialect, and cut between paragraphs into lengths that it will parse."""
    text = text.replace("\r\n", "\n")
    done = 0
    for found in _DIALECT.finditer(text):
        if found["gap"] and found.start() - done > _PART:
            yield _DIALECT.sub(_in_dialect, text[done : found.start()])
            done = found.start()
    yield _DIALECT.sub(_in_dialect, text[done:])


def _in_dialect(found: re.Match[str]) -> str:
    if found["boxed"]:
        return rf"\({found[0]}\)"
    if found["set_out"]:
        return rf"\[{found[0]}\]"
    if heading := found["heading"]:
        words = _DIALECT.sub(_in_dialect, f" {heading}").strip()
        return f"\n{words}\n" if "**" in words else f"\n**{words}**\n"
    return "" if found["rule"] else found[0]


def _spelt(blocks: Sequence[markup.Block], *, draws: bool) -> tuple[markup.Block, ...]:
    def line(spans: markup.Spans) -> markup.Spans:
        return tuple(
            markup.Text(spell(span.source) or span.written)
            if isinstance(span, markup.Maths) and (span.is_excess or not draws)
            else span
            for span in spans
        )

    def changed(block: markup.Block) -> markup.Block:
        if isinstance(block, markup.Paragraph):
            return markup.Paragraph(line(block.spans))
        if isinstance(block, markup.Listing):
            return markup.Listing(tuple((m, tuple(map(changed, own))) for m, own in block.entries))
        if isinstance(block, markup.Table):
            return replace(block, rows=tuple(tuple(map(line, row)) for row in block.rows))
        return block

    return tuple(map(changed, blocks))


def _pieces(blocks: Sequence[markup.Block]) -> Iterator[str | markup.Maths]:
    """Single characters, and whole formulas."""
    for block in blocks:
        if isinstance(block, markup.Code):
            yield from f"{block.text} "
        elif isinstance(block, markup.Listing):
            for marker, entry in block.entries:
                yield from (*marker, " ", *_pieces(entry))
        else:
            for span in (it for own in markup.paragraphs_in([block]) for it in (*own, None)):
                if isinstance(span, markup.Maths):
                    yield span
                elif isinstance(span, markup.Text):
                    yield from span.text
                else:
                    yield from span.written if isinstance(span, markup.Mention) else " "


def _inline(piece: str | markup.Maths, *, draws: bool) -> Markup:
    if isinstance(piece, str):
        return escape(piece)
    drawn = formula_html(piece.source) if draws and not piece.is_excess else None
    return drawn or escape(spell(piece.source) or piece.written)
