"""One row of an open set, checked, with its images still where they are stored."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lacre.errors import InputError
from lacre.items.mentions import mentions
from lacre.items.option_lists import OptionList, parse_options
from lacre.open_sets import mmmu_pro
from lacre.terms import Presentation

_IMAGE_COLUMN = re.compile(r"image(?:_([1-9][0-9]{0,3}))?")
_OWN_COLUMN = re.compile(f"id|question|options|answer|subject|{_IMAGE_COLUMN.pattern}")


class Place(NamedTuple):
    file: Path
    unit: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.number}"

    def fault(self, wording: str, **values: object) -> InputError:
        return InputError("{place}: " + wording, place=self, **values)


@dataclass(frozen=True)
class OpenRow:
    place: Place
    id: str
    subject: str
    layout: Presentation
    question: str
    options: OptionList
    key: int = field(repr=False)
    images: Mapping[int, bytes | Path] = field(repr=False)
    """By column number. Embedded images that were left unread are empty bytes."""
    shown: tuple[int, ...]
    """The numbers of the images that belong to the problem, in numeric order."""
    columns: Mapping[str, Any] = field(repr=False)

    @property
    def answer(self) -> str:
        return self.options.letters[self.key]


class Keyed(NamedTuple):
    """What an item's row and the record of a reply to it have in common."""

    id: str
    subject: str
    options: OptionList
    answer: str


def column_name(stored: str) -> str:
    return stored.strip().casefold()


def by_column(stored: Mapping[str, Any], place: Place, required: Sequence[str]) -> dict[str, Any]:
    row = {column_name(name): value for name, value in stored.items()}
    if missing := [name for name in required if name not in row]:
        raise place.fault(
            "the record has no {missing}. Each needs {required}.",
            missing=" or ".join(missing),
            required=", ".join(required),
        )
    return row


def parse_keyed(row: Mapping[str, Any], place: Place) -> Keyed:
    if not (item := text_in(row, "id", place).strip()):
        raise place.fault("the id is empty. Give each item its own.")
    try:
        options = parse_options(row["options"])
    except ValueError as fault:
        raise place.fault(
            "the options {fault}. Write them like ['red', 'green'].", fault=fault
        ) from fault
    answer = text_in(row, "answer", place).strip().upper()
    if answer not in options.letters:
        raise place.fault(
            "the answer must be the correct option's letter, A to {last}.", last=options.letters[-1]
        )
    options = OptionList(tuple(map(_storable, options.texts)), options.nested)
    return Keyed(item, mmmu_pro.subject_of(text_in(row, "subject", place), item), options, answer)


def parse_row(stored: Mapping[str, Any], place: Place) -> OpenRow:
    row = by_column(stored, place, ("id", "options", "answer"))
    item, subject, options, answer = parse_keyed(row, place)
    if len(options.texts) < 2:
        raise place.fault("there is only one option. Give two or more.")
    question = text_in(row, "question", place)
    images = _images(row, place)
    if not (question.strip() or images):
        raise place.fault("there is neither a question nor an image. Give the item one.")
    is_vision = not question.strip() and list(images) == [0]
    if 0 in images and images.setdefault(1, lone := images.pop(0)) is not lone:
        raise place.fault("there is both an image and an image_1. Keep one of the two.")
    columns = {
        name: value
        for name, value in stored.items()
        if not _OWN_COLUMN.fullmatch(column_name(name))
    }
    return OpenRow(
        place=place,
        id=item,
        subject=subject,
        layout=Presentation.VISION if is_vision else Presentation.STANDARD,
        question=question,
        options=options,
        key=options.letters.index(answer),
        images=images,
        shown=(1,) if is_vision else _shown([question, *options.texts], row, images, place),
        columns=columns,
    )


def _shown(
    texts: list[str], row: Mapping[str, Any], images: Mapping[int, object], place: Place
) -> tuple[int, ...]:
    """An image that the problem passes over may illustrate its solution, so it is held back."""
    mentioned = set(mentions(texts))
    if absent := mentioned - set(images):
        raise place.fault(
            "the item mentions <image {number}> but has no image_{number}. Add the image, or "
            "remove the mention.",
            number=min(absent),
        )
    explaining = mentions([str(row.get("explanation"))])
    return tuple(sorted(mentioned or set(images).difference(explaining)))


def _images(row: Mapping[str, Any], place: Place) -> dict[int, bytes | Path]:
    """The column `image` is number 0."""
    images: dict[int, bytes | Path] = {}
    for name, cell in row.items():
        if _is_blank(cell) or not (column := _IMAGE_COLUMN.fullmatch(name)):
            continue
        if isinstance(cell, dict):
            cell = cell.get("path") if cell.get("bytes") is None else cell["bytes"]
        if isinstance(cell, bytes):
            images[int(column[1] or 0)] = cell
        elif isinstance(cell, str) and cell.strip():
            images[int(column[1] or 0)] = place.file.parent / cell.strip().replace("\\", "/")
        elif not (cell is None or isinstance(cell, str)):
            raise place.fault("{column} is not an image. Give a file's path.", column=name)
    return images


def text_in(row: Mapping[str, Any], column: str, place: Place) -> str:
    value = row.get(column)
    if isinstance(value, list) and len(value) == 1:  # as harnesses store a single sample
        value = value[0]
    if isinstance(value, list | dict | bytes):
        raise place.fault(
            "the {column} is a list, an object or bytes. Give it as one text.", column=column
        )
    return "" if _is_blank(value) else _storable(str(value))


def _is_blank(value: object) -> bool:
    return value is None or value != value  # pandas writes a blank as NaN


def _storable(text: str) -> str:
    """JSON can hold half a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
