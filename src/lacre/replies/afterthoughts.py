"""Remarks that come back to an item from outside its block: "Sorry, I swapped 10 and 11".

What such a remark means is left to the operator. It is enough that it names the item.
"""

import re
from collections.abc import Collection, Iterable, Iterator

from lacre.notes import Note
from lacre.replies import cues
from lacre.replies.blocks import Block
from lacre.replies.labels import NOUN
from lacre.replies.loose_ends import is_parting
from lacre.replies.numbering import ITEM, ONLY_AN_ITEM, declared, lines_of
from lacre.replies.prose import LONGEST_SENTENCE, excerpt, sentences, to_prose

_NUMBER = r"\d{1,4}(?![\w°%]|[.,/]\d|-[a-z]{2})"
_RUN = rf"{_NUMBER}(?:(?:,|,? and|,? y| &| to| a| ?-) ?(?:la |el )?{_NUMBER}){{0,50}}"
_WORDED = cues.phrases(rf"(?<!\w)(?:{ITEM}|(?:{ONLY_AN_ITEM}|puzzle|l[aá]mina|number)s? )({_RUN})")
# Not an operand, nor a count of something in the plural.
_BARE = cues.phrases(rf"(?<![^ (])(?<![=+×*/<>-] )(?>({_RUN}))(?! ?[=+×*/^]| [^\W\d]{{3,20}}s\b)")
_AN_OPTION = cues.phrases(rf"\b{NOUN}s? $")
_ROW = re.compile(r"^\|? ?(\d{1,4}) ?\|")
_ENDS_IN_A_LABEL = re.compile(r" \(?[A-J]\)?[.!]?$")
_ORDINALS = [
    "first|primer[ao]?",
    "second|segund[ao]",
    "third|tercer[ao]?",
    "fourth|cuart[ao]",
    "fifth|quint[ao]",
]
_PLACES = [
    *enumerate(_ORDINALS),
    (-1, "last|[uú]ltim[ao]"),
    (-2, "previous|anterior|pen[uú]ltim[ao]"),
]
_THING = rf"(?:{ONLY_AN_ITEM}|one|puzzle|matrix|answer|respuesta|matriz|l[aá]mina)"
_BY_PLACE = [
    (
        place,
        cues.phrases(
            rf"\b(?:(?:{it}) {_THING}|{_THING} (?:{it})|(?:la|el) (?:{it})(?! \w{{4}}))\b"
        ),
    )
    for place, it in _PLACES
]


def afterthoughts(
    reply: str, blocks: list[Block], numbers: Collection[int]
) -> Iterator[tuple[int, Note]]:
    """Any line counts once the answers are over. Before then, it must take something back."""
    order = sorted(numbers)
    headed = {it.heading.line for it in blocks}
    for line in _lines(it for it in lines_of(reply) if it.strip() not in headed):
        if cues.TURN.search(line):
            row = {int(it) for it in _ROW.findall(line)} & set(order)
            yield from _doubts(line, row | _named(line, order, _WORDED))
    for line in _above(blocks):
        if _ENDS_IN_A_LABEL.search(line.rstrip(":")):
            yield from _doubts(line, _by_place(line, order, None))
    for block in blocks:
        own = block.heading.number
        working = [it for it in _lines(block.lines[1:]) if _ENDS_IN_A_LABEL.search(it)]
        turns = [it for it in _lines([block.heading.rest]) if cues.TURN.search(it)]
        for line in turns + [it for it in working if not declared(it)]:
            yield from _doubts(line, _named(line, order, _WORDED) - {own})
        for line in _lines([*block.later, *block.loose]):
            if block is blocks[-1] or cues.TURN.search(line):
                yield from _doubts(line, _named_in_any_way(line, order, own))
    for line in [] if blocks else _lines([reply]):
        yield from _doubts(line, _named_in_any_way(line, order, None))


def disclaimer(blocks: list[Block]) -> str | None:
    """Words above the answers that may disown them all: "I can't see the file. I'd reply so:"."""
    disowning = (it for it in _above(blocks) if cues.REFUSAL.search(it) or cues.TURN.search(it))
    return next(disowning, None)


def _above(blocks: list[Block]) -> list[str]:
    return _lines(blocks[0].preamble) if blocks else []


def _lines(lines: Iterable[str]) -> list[str]:
    return to_prose("\n".join(lines)).text.split("\n")


def _named_in_any_way(line: str, order: list[int], own: int | None) -> set[int]:
    said = " ".join(
        it for it in sentences(line) if not is_parting(it) or _ENDS_IN_A_LABEL.search(it)
    )
    named = _named(said, order, _WORDED) | _named(said, order, _BARE) | _by_place(said, order, own)
    return set() if named == {own} else named


def _doubts(line: str, numbers: set[int]) -> Iterator[tuple[int, Note]]:
    doubt = Note("The reply comes back to this item: “{words}”", words=excerpt(line))
    return ((number, doubt) for number in numbers)


def _named(line: str, order: list[int], pattern: re.Pattern[str]) -> set[int]:
    named = set()
    for found in pattern.finditer(line[:LONGEST_SENTENCE]):
        is_a_step = not found.start() and re.match(r"\d+[.)](?: |$)", line)
        before = line[: found.start()][-20:]
        is_no_item = is_a_step or cues.NUMBERS_NO_ITEM.search(before) or _AN_OPTION.search(before)
        if pattern is _BARE and is_no_item:
            continue
        named |= set(map(int, re.findall(r"\d+", found[1])))
        for first, last in re.findall(r"(\d+) ?(?:-|to|a) ?(\d+)", found[1]):
            named |= {it for it in order if int(first) <= it <= int(last)}
    return named & set(order)


def _by_place(line: str, order: list[int], own: int | None) -> set[int]:
    """As in "the second one". "The previous item" is the one before the item in hand."""
    so_far = [it for it in order if own is None or it <= own]
    places = (place for place, pattern in _BY_PLACE if pattern.search(line))
    return {so_far[place] for place in places if -len(so_far) <= place < len(so_far)}
