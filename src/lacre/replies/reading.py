"""The final answer in a block. A reply by API is one block, and one from a chat is cut first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lacre.answers.forms import Form
from lacre.items.item import Item
from lacre.notes import Note
from lacre.replies.blocks import Block, cut
from lacre.replies.choice import Ground, Reading, read_choice
from lacre.replies.numbering import BLANK
from lacre.replies.prose import aloud
from lacre.replies.wording import Options
from lacre.replies.written import read_written
from lacre.terms import Labels


@dataclass(frozen=True)
class Pasted:
    """What a chat's reply answers, and what the operator should check. Items go by number."""

    answers: dict[int, int | str] = field(repr=False)
    """An option's index or a written text, for each item that was read."""
    doubts: dict[int, Note] = field(repr=False)
    """Why an item's answer, or its lack of one, may not be what the model meant."""
    remarks: list[Note] = field(repr=False)
    """About the reply as a whole."""


def read_block(text: str, wanted: Options | Form) -> Reading:
    if BLANK.fullmatch(text.strip()):
        return Reading(None, Ground.STATED)
    if isinstance(wanted, Options):
        return read_choice(text, wanted)
    answer = read_written(text, wanted)
    return Reading(answer, Ground.STATED if answer else None)


def read_pasted(reply: str, items: Mapping[int, Item]) -> dict[int, int | str]:
    return read_with_doubts(reply, items).answers


def read_with_doubts(reply: str, items: Mapping[int, Item]) -> Pasted:
    """What is stated later replaces what was said before. A hedge leaves its item unread."""
    read: dict[int, Reading] = {}
    doubts = {}
    for block in cut(aloud(reply)):
        number = block.heading.number
        if number in items and (new := _read_about(items[number], block)).ground:
            old = read.get(number, new)
            if new.ground == Ground.STATED or old.ground == Ground.IMPLIED:
                is_in_doubt = block.may_be_working and old.answer != new.answer
                read[number] = Reading(None, new.ground) if is_in_doubt else new
                if old.answer not in (None, new.answer):
                    doubts[number] = Note("The reply answers this item twice, differently.")
    answers = {number: it.answer for number, it in sorted(read.items()) if it.answer is not None}
    return Pasted(answers, doubts, [])


def _read_about(item: Item, block: Block) -> Reading:
    if item.form and block.may_be_working:
        return Reading(None, None)  # any line of arithmetic could pass for a written answer
    options = Options([option.text for option in item.options], item.labels == Labels.NUMBERS)
    reading = read_block(block.text, item.form or options)
    if reading.ground or block.heading.word or block.may_be_working:
        return reading
    if not block.heading.mark:
        return Reading(None, Ground.STATED)  # a table's "not sure" withdraws an earlier answer
    # A list's last entry, "3. 4 km", may be followed by a "Good luck!".
    return read_block(block.text.partition("\n")[0], item.form) if item.form else reading
