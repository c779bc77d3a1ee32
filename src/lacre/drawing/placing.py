"""Where a mentioned plate goes, on a page and in a vision image alike.

A mention before, between or after sentences is simply the plate. One within a sentence becomes
words, and its plate follows. It has a number and a caption only if there are several plates.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from lacre.drawing.markup import (
    Block,
    Break,
    Figure,
    Listing,
    Maths,
    Mention,
    Paragraph,
    Span,
    Spans,
    Table,
    Text,
    spans_in,
)
from lacre.drawing.naming import Grammar, grammar_of
from lacre.terms import Language

_CLOSED = re.compile(r"(?:^|[.?!:][\"'”’»)$]?)\s*$")
_STOPS = " \t.,;:"


@dataclass(frozen=True)
class Placed:
    texts: list[tuple[Block, ...]]
    """A `Mention` that is left is of a plate which the item lacks."""
    captions: dict[int, str]


def place_plates(
    texts: Sequence[Sequence[Block]], known: Collection[int], language: Language
) -> Placed:
    """`texts` are an item's question and options. `language` serves if their words do not tell."""
    spans = (span for blocks in texts for span in spans_in(blocks))
    grammar = grammar_of(" ".join(it.text for it in spans if isinstance(it, Text)), language)
    placer = _Placer(known, grammar)
    return Placed([placer.blocks(blocks) for blocks in texts], placer.captions)


class _Placer:
    def __init__(self, known: Collection[int], grammar: Grammar) -> None:
        self.known, self.grammar = known, grammar
        self.captions: dict[int, str] = {}
        self.shown: set[int] = set()
        self.owed: list[int] = []
        """Spoken of in this paragraph, and not yet drawn."""

    def blocks(self, blocks: Sequence[Block]) -> tuple[Block, ...]:
        return tuple(map(self._block, blocks))

    def _block(self, block: Block) -> Block:
        if isinstance(block, Paragraph):
            return Paragraph(self._paragraph(block.spans))
        if isinstance(block, Listing):
            return Listing(tuple((marker, self.blocks(own)) for marker, own in block.entries))
        if isinstance(block, Table):
            return replace(block, rows=tuple(tuple(map(self._paragraph, it)) for it in block.rows))
        return block

    def _paragraph(self, spans: Spans) -> Spans:
        is_wordless = not any(map(self._is_wording, spans))
        placed: list[Span] = []
        rest = list(spans)[::-1]
        while rest:
            span = rest.pop()
            if not (isinstance(span, Mention) and span.number in self.known):
                placed.append(span)
            elif is_wordless:
                self.shown.add(span.number)
                placed.append(Figure(span.number))
            elif self._stands_apart(span.number, _line_so_far(placed), self._next_wording(rest)):
                self._draw(span.number, placed, rest)
            else:
                self._name(span.number, placed, rest)
        return (*placed, *self._settled())

    def _is_wording(self, span: Span) -> bool:
        if isinstance(span, Mention):
            return span.number not in self.known
        return bool(_wording(span).strip(_STOPS))

    def _next_wording(self, rest: Sequence[Span]) -> str:
        """What follows on this line, past other plates, with the punctuation that comes first."""
        passed = ""
        for span in rest[:-50:-1]:
            if isinstance(span, Break):
                break
            if self._is_wording(span):
                return passed + _wording(span)
            passed += span.text if isinstance(span, Text) else ""
        return passed

    def _stands_apart(self, number: int, before: str, after: str) -> bool:
        first = after.lstrip(_STOPS)
        if _CLOSED.search(before):
            is_a_question = first.partition(" ")[0] in self.grammar.questions
            return is_a_question or not (first[:1].islower() or first.startswith(("&", "'s", "’s")))
        # In its place a plate completes the sentence, unless others would be drawn there too.
        is_last = not after.strip() or bool(re.match(r"\s*(?:[¿¡]|[A-ZÁÉÍÓÚ][a-zá-ú])", after))
        return is_last and not self.owed and number not in self.shown

    def _draw(self, number: int, placed: list[Span], rest: list[Span]) -> None:
        if number not in self.shown:
            self._owe(number)
        elif number not in self.owed:
            # Drawn further up. Among several, the reader must still learn which is meant.
            if len(self.known) > 1:
                self.captions[number] = self.grammar.caption(number)
                placed.append(Text(self.grammar.aside(number)))
            return
        placed += self._settled()
        if rest and isinstance(following := rest[-1], Text):
            rest[-1] = replace(following, text=re.sub(r"^\s*[.,;:](?![\d.])", "", following.text))

    def _name(self, number: int, placed: list[Span], rest: list[Span]) -> None:
        self._owe(number)
        if is_among_several := len(self.known) > 1:
            self.captions[number] = self.grammar.caption(number)
        before, after = _line_so_far(placed), _wording(rest[-1]) if rest else ""
        name = self.grammar.name(number if is_among_several else None, before, after)
        if name:
            spaced = " " * before[-1:].isalnum() + name + " " * after[:1].isalnum()
            placed.append(Text(spaced))
        elif isinstance(last := placed[-1], Text):
            placed[-1] = replace(last, text=last.text.rstrip() + " " * after[:1].isalnum())

    def _owe(self, number: int) -> None:
        if number not in self.shown:
            self.shown.add(number)
            self.owed.append(number)

    def _settled(self) -> list[Figure]:
        owed, self.owed = self.owed, []
        return [Figure(number) for number in owed]


def _line_so_far(placed: Sequence[Span]) -> str:
    """Its last few words, at least."""
    line = ""
    for span in reversed(placed):
        if isinstance(span, Break | Figure) or len(line) > 80:
            break
        line = _wording(span)[-80:] + line
    return line


def _wording(span: Span) -> str:
    if isinstance(span, Maths | Mention):
        return span.written
    return span.text if isinstance(span, Text) else ""
