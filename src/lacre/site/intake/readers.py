"""What `take_in` runs apart: each turns what a page sent into items and their answers.

A file of items has a reader of its own, in `authoring.importing`. No error here quotes an answer.
"""

from collections.abc import Sequence
from random import SystemRandom
from typing import Self

from pydantic import Field, ValidationError

from lacre.answers.kinds import Answer, Choice, agree, as_answer, written
from lacre.doubts import Replies
from lacre.drawing.scans import Cut, Scan
from lacre.errors import InputError
from lacre.fields import Record
from lacre.formats.records import new_id
from lacre.isolation import counted
from lacre.items.item import Item, Option, Plate
from lacre.items.shuffle import NO_REPLIES, settled, shuffled
from lacre.matrices import Matrix, draw_plate
from lacre.site.intake.submissions import NewItem, Submission, typed_key, unquoted, worked_out
from lacre.terms import Labels, Language, Origin

MAX_PLATES = 1000
MAX_SCAN_OPTIONS = 10


def typed(
    item: Item,
    first: str,
    second: str,
    replies: Replies = NO_REPLIES,
    *,
    shuffle: bool = True,
    spellings: Sequence[str] = (),
    language: Language | None = None,
) -> Submission:
    """The item form's two passes: a written answer, or an option's place in the written order.

    `spellings` are a text's further ones, and `language` is that of the item's test.
    """
    places = {str(place): Choice(index=place) for place in range(len(item.options))}
    one, two = (written(text) if item.form else places.get(text) for text in (first, second))
    if one is None or two is None:
        if item.form:
            raise InputError("Write the answer, twice.")
        raise InputError("Choose the right option, twice.")
    key = _agreed(item, one, two, spellings, language)
    if item.form or not shuffle:
        return Submission([(NewItem(settled(item, replies)), key)])
    item, moved = shuffled(item, one, replies)
    return Submission([(NewItem(item), worked_out(moved, None))])


def composed(matrix: Matrix, labels: Labels, first: int, second: int) -> Submission:
    """`first` and `second` count the options from 0, in the order in which they were made."""
    count = len(matrix.options)
    if not {first, second} <= set(range(count)):
        raise InputError("Choose the correct option twice.")
    # Authors tend to make the right option first. Neither the plate nor the spec may show it.
    order = SystemRandom().sample(range(count), count)
    matrix = Matrix(cells=matrix.cells, options=tuple(matrix.options[at] for at in order))
    item = matrix_item(matrix, Origin.WRITTEN, labels)
    key = _agreed(item, Choice(index=order.index(first)), Choice(index=order.index(second)))
    return Submission([(NewItem(item, spec=matrix.model_dump_json()), key)])


def matrix_item(
    matrix: Matrix, origin: Origin = Origin.GENERATED, labels: Labels = Labels.LETTERS
) -> Item:
    plate = Plate(media_type="image/png", data=draw_plate(matrix, labels))
    return _pictured(plate, len(matrix.options), origin, labels)


class _PlannedItem(Record):
    cut: Cut
    options: int = Field(ge=2, le=MAX_SCAN_OPTIONS)


class ScanPlan(Record):
    """Which parts of the scan become items, and both passes over their answers."""

    labels: Labels
    items: tuple[_PlannedItem, ...] = Field(max_length=MAX_PLATES)
    first: tuple[Choice, ...] = Field(repr=False)
    second: tuple[Choice, ...] = Field(repr=False)
    warranted: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
        # Raised out here so that it carries no context, which would hold the answers.
        raise InputError("The page sent a plan that is not valid at “{place}”.", place=place)


def scanned(files: Sequence[tuple[str, bytes]], plan: ScanPlan) -> Submission:
    if not plan.items or not len(plan.items) == len(plan.first) == len(plan.second):
        raise InputError("Give the correct option of every item, twice.")
    passes = enumerate(zip(plan.first, plan.second, strict=True), 1)
    if differing := [str(number) for number, (one, two) in passes if one != two]:
        raise InputError(
            "The two passes differ at these items: {numbers}. Nothing was sealed.",
            numbers=", ".join(differing),
        )
    scan = Scan(files)
    items = [
        _pictured(scan.plate(it.cut), it.options, Origin.SCANNED, plan.labels)
        for it in counted(plan.items)
    ]
    return as_given(items, [choice.index for choice in plan.first])


def as_given(items: Sequence[Item], key: Sequence[int | str]) -> Submission:
    """Items whose options stay where they are, each with an option's place or a written answer."""
    keyed = []
    for number, (item, answer) in enumerate(zip(items, map(as_answer, key), strict=True), 1):
        if not item.takes(answer):
            raise InputError("Item {number} does not have the option given for it.", number=number)
        keyed.append((NewItem(item), worked_out(answer, item.form)))
    return Submission(keyed)


def _agreed(
    item: Item,
    first: Answer,
    second: Answer,
    spellings: Sequence[str] = (),
    language: Language | None = None,
) -> tuple[bytes, ...]:
    key = typed_key(first, spellings, item.form, language)
    with unquoted():
        is_repeated = second == first or agree(first, second, item.form, language)
    if not is_repeated:
        raise InputError("The two answers differ. Nothing was sealed.")
    return key


def _pictured(plate: Plate, options: int, origin: Origin, labels: Labels) -> Item:
    blank = (Option(),) * options
    return Item(id=new_id(), origin=origin, plates=(plate,), options=blank, labels=labels)
