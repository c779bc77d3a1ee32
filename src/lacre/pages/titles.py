"""What an item is called in a heading or a list: how its text begins and how it ends.

Items often share an opening instruction or passage, and the question comes last.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, Protocol

from markupsafe import Markup, escape

from lacre.drawing import markup
from lacre.drawing.placing import place_plates
from lacre.drawing.spelling import spell
from lacre.items.item import Option
from lacre.items.mentions import mentions
from lacre.pages.prose import formula_html
from lacre.pages.translation import _, current_language

LENGTH = 90
_LONGEST_WORD = 24
"""A longer one may be cut, since some scripts have no spaces."""
_PIECE = re.compile(rf"\s+|\S{{1,{_LONGEST_WORD}}}")


class Worded(Protocol):
    """An item's record, or the site's row for it."""

    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def options(self) -> Sequence[Option | str]: ...


class _Piece(NamedTuple):
    """A word, a space or a whole formula."""

    text: str
    maths: markup.Maths | None = None


_SPACE, _GAP = _Piece(" "), _Piece("…")


def item_title(item: Worded | str, length: int = LENGTH) -> str:
    """Plain text of about `length` characters at most."""
    return _plain(_title(item, length))


def item_excerpt(item: Worded | str, length: int = LENGTH) -> Markup:
    """The title as inline HTML, with its formulas drawn. Link prose.css."""
    pieces = (
        formula_html(piece.maths.source) or piece.text if piece.maths else piece.text
        for piece in _title(item, length)
    )
    return Markup('<span class="excerpt">{}</span>').format(Markup().join(map(escape, pieces)))


def item_differences(items: Iterable[Worded], length: int = LENGTH) -> dict[str, str]:
    """By id, for each item that shares its title: plain text that tells it from the others.

    That is its words from where they part, options included, or else the start of its id.
    """
    namesakes = defaultdict(list)
    for item in {item.id: item for item in items}.values():
        namesakes[item_title(item, length)].append(item)
    differences = {}
    for group in (group for group in namesakes.values() if len(group) > 1):
        sharing = defaultdict(list)
        for name, words in _partings(group).items():
            sharing[words].append(name)
        for words, names in sharing.items():
            for name in names:
                is_enough = words and len(names) == 1
                differences[name] = words if is_enough else _("ref. {code}", code=name[:8])
    return differences


def _partings(items: Sequence[Worded]) -> dict[str, str]:
    wordings = {item.id: [*_pieces(item.text), *_options(item)] for item in items}
    abreast = zip(*wordings.values(), strict=False)
    shared = len(list(takewhile(lambda pieces: len({it.text for it in pieces}) == 1, abreast)))
    start = max(shared - 4, 0)  # two words of context
    partings = {}
    for name, pieces in wordings.items():
        kept = _within(pieces[start:], LENGTH // 2)
        words = "…" * bool(start) + _plain(kept) + "…" * (start + len(kept) < len(pieces))
        partings[name] = words if pieces[shared:] else ""
    return partings


def _title(item: Worded | str, length: int) -> list[_Piece]:
    pieces = _pieces(item if isinstance(item, str) else item.text)
    if not pieces:
        pieces = [
            _Piece(_("An item in images")),
            *([] if isinstance(item, str) else _options(item)),
        ]
    if len(_plain(pieces)) <= length:
        return pieces
    opening = _within(pieces, length * 3 // 5)
    ending = _within(pieces[len(opening) :][::-1], length - len(_plain(opening)) - 3)[::-1]
    if not opening and not ending:
        return [_Piece(_("A long formula"))] if pieces[0].maths else [pieces[0], _GAP]
    return _tidied([*opening, _SPACE, _GAP, _SPACE, *ending])


def _within(pieces: Sequence[_Piece], room: int) -> list[_Piece]:
    kept = []
    for piece in pieces:
        room -= len(piece.text)
        if room < 0:
            break
        kept.append(piece)
    return kept


def _options(item: Worded) -> Iterator[_Piece]:
    for option in item.options:
        if pieces := _pieces(option if isinstance(option, str) else option.text):
            yield from (_SPACE, _Piece("·"), _SPACE, *pieces)


def _pieces(text: str) -> list[_Piece]:
    placed = place_plates([markup.parse(text)], set(mentions([text])), current_language())
    return _tidied(_of_blocks(placed.texts[0]))


def _of_blocks(blocks: Sequence[markup.Block]) -> Iterator[_Piece]:
    for block in blocks:
        if isinstance(block, markup.Code):
            yield from _words(f"{block.text} ")
        elif isinstance(block, markup.Listing):
            for marker, entry in block.entries:
                yield from (_Piece(marker), _SPACE, *_of_blocks(entry))
        else:
            for spans in markup.paragraphs_in([block]):
                yield from (*_of_spans(spans), _SPACE)


def _of_spans(spans: markup.Spans) -> Iterator[_Piece]:
    for span in spans:
        if isinstance(span, markup.Text):
            yield from _words(span.text)
        elif isinstance(span, markup.Maths):
            spelt = None if span.is_excess else spell(span.source)
            formula = _Piece(spelt, span) if spelt else _Piece(_("(formula)"))
            yield from (_SPACE, formula, _SPACE) if span.display else (formula,)
        else:
            yield _SPACE


def _words(text: str) -> Iterator[_Piece]:
    return (_SPACE if word.isspace() else _Piece(word) for word in _PIECE.findall(text))


def _tidied(pieces: Iterable[_Piece]) -> list[_Piece]:
    """With single spaces, and none at either end."""
    kept: list[_Piece] = []
    for piece in pieces:
        if piece != _SPACE or (kept and kept[-1] != _SPACE):
            kept.append(piece)
    return kept[:-1] if kept[-1:] == [_SPACE] else kept


def _plain(pieces: Iterable[_Piece]) -> str:
    return "".join(piece.text for piece in pieces).strip()
