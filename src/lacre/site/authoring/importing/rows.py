"""One row as an item, in its written order. Only what an entrant would see is taken from it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from lacre.drawing.uploads import clean_plate
from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.items.described.headings import Headings, read_headings
from lacre.items.item import Item, Option, Plate
from lacre.items.mentions import mentions, renumbered
from lacre.items.option_lists import parse_options
from lacre.items.typed_labels import TypedLabels, typed_labels
from lacre.pages.translation import N_, _
from lacre.site.authoring.importing.answers import Notation, Readings, readings
from lacre.site.authoring.importing.records import Record
from lacre.site.authoring.importing.written import WrittenKey, read_written_cells
from lacre.site.authoring.limits import MAX_OPTION, MAX_OPTIONS, MAX_PLATES, MAX_QUESTION
from lacre.tables.bundle import IMAGE_NAME, Bundle
from lacre.tables.table import cell_text
from lacre.tables.text import MIB
from lacre.terms import Origin

MOST_PLATE_BYTES = 1024 * MIB

Image = bytes | str
"""Its bytes, or its name among the uploads."""

_LINKED_IMAGE = re.compile(r"!\[[^\]\n]{0,500}\]\(|<img\s", re.IGNORECASE)
_SIGN = re.compile(r"\b\w{1,4}\b")  # as short as a label, so past the word "option"
# What is left of \frac, \beta or \times when its backslash was taken for an escape.
_GARBLED = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]|\t(?:imes|heta|ext\{)|\r(?:ho|ight)"
)


class TooManyPlatesError(InputError):
    """A fault of the whole file, not of the row that passed the limit."""


@dataclass(frozen=True)
class Draft:
    item: Item
    answer: Readings | WrittenKey = field(repr=False)
    images_left_out: int
    by_typed_label: int | None = field(default=None, repr=False)
    """The option that begins with the answer's letter or number, whatever its column."""


class Plates:
    """Cleans each image once, however many rows use it."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._cleaned: dict[bytes, Plate] = {}
        self._size = 0

    def has(self, name: str) -> bool:
        return bool(self._bundle.find(name))

    def get(self, image: Image) -> Plate:
        name = _("An image") if isinstance(image, bytes) else image[:200]
        found = [image] if isinstance(image, bytes) else self._bundle.find(image)
        if not found:
            raise InputError("The image {file} is not among the uploads. Add it.", file=name)
        if len(found) > 1:
            raise InputError("Several uploads are called {file}. Rename them.", file=name)
        if found[0] not in self._cleaned:
            self._cleaned[found[0]] = clean_plate(found[0], name)
        self._size += len(self._cleaned[found[0]].data)
        if self._size > MOST_PLATE_BYTES:
            raise TooManyPlatesError(
                N_("The images come to more than {limit} MiB. Split the file."),
                limit=MOST_PLATE_BYTES // MIB,
            )
        return self._cleaned[found[0]]


def read_row(record: Record, plates: Plates, notation: Notation | None) -> Draft:
    """An `InputError` from here never repeats the row's answer."""
    headings = read_headings(record.names)
    if headings.answer is None:
        raise InputError("The answer is missing.")
    if "" in record.pictures:
        raise InputError("A picture lies under no heading. Move it into its column.")
    question = question_of(record)
    texts, pictures = _options(record, headings)
    images = _images(record, headings)
    _check_texts(question, texts)
    cell = record.cells.get(headings.answer)
    by_program = isinstance(cell, int | float) and not headings.options
    form, answer = None, _text(cell)
    given: Readings | WrittenKey
    bare = _without_labels(texts) if texts else []
    if texts:
        given = _readings(
            answer, (texts, bare, record.as_keyed(texts, answer)), notation, by_program=by_program
        )
    else:
        described = {part: _text(record.cells.get(name)) for part, name in headings.asking.items()}
        given = read_written_cells(described, answer)
        form = given.form

    if texts and _is_vision_layout(record, headings, question, images):
        plate, blank = plates.get(images[1]), (Option(),) * len(texts)
        item = Item(id=new_id(), origin=Origin.SCANNED, plates=(plate,), options=blank)
        return Draft(item, given, 0)
    shown = _shown([question, *texts], images, record, headings)
    if not (question or shown):
        raise InputError("There is neither a question nor an image.")
    closed_up = {number: place for place, number in enumerate(shown, 1)}
    options = tuple(
        _option(renumbered(text, closed_up), unlabelled, picture, plates)
        for text, unlabelled, picture in zip(texts, bare, pictures, strict=True)
    )
    item = Item(
        id=new_id(),
        origin=Origin.WRITTEN,
        text=renumbered(question, closed_up),
        plates=tuple(plates.get(images[number]) for number in shown),
        options=options,
        form=form,
    )
    left_out = len(images) - len(shown)
    if form:
        return Draft(item, given, left_out)
    return Draft(item, given, left_out, by_typed_label=_by_typed_label(answer, texts))


def question_of(record: Record) -> str:
    return _text(record.cells.get(read_headings(record.names).question or ""))


def _is_vision_layout(
    record: Record, headings: Headings, question: str, images: dict[int, Image]
) -> bool:
    """MMMU-Pro's: a list of options, no question, and one `image` that holds all of it."""
    is_listed = _is_list(record.cells.get(headings.option_list or ""))
    is_lone = len(images) == 1 and bool(_in_cell(record, headings.images.get(0)))
    return is_listed and is_lone and not question


def _option(text: str, unlabelled: str, picture: bytes | None, plates: Plates) -> Option:
    if IMAGE_NAME.fullmatch(text):
        return Option(plate=plates.get(picture or (text if plates.has(text) else unlabelled)))
    return Option(text=text, plate=plates.get(picture) if picture else None)


def _options(record: Record, headings: Headings) -> tuple[list[str], list[bytes | None]]:
    texts = [_text(record.cells.get(name)) for name in headings.options]
    held = [record.pictures.get(name, []) for name in headings.options]
    if any(len(pictures) > 1 for pictures in held) or headings.option_list in record.pictures:
        raise InputError("Give each pictured option a cell of its own, with one picture.")
    if not any([*texts, *held]):
        texts = _listed(record.cells.get(headings.option_list or ""))
        held = [[]] * len(texts)
    while texts and not (texts[-1] or held[-1]):
        del texts[-1], held[-1]
    if not texts and _text(record.cells.get(headings.asking.get("kind", ""))):
        return [], []
    if not 2 <= len(texts) <= MAX_OPTIONS:
        raise InputError("An item needs from 2 to {most} options.", most=MAX_OPTIONS)
    if not all(text or pictures for text, pictures in zip(texts, held, strict=True)):
        raise InputError("An option is empty, and a later one is not. Close the gap.")
    return texts, [pictures[0] if pictures else None for pictures in held]


def _is_list(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.strip().startswith("[") and cell.strip().endswith("]")
    return isinstance(cell, list)


def _listed(cell: Any) -> list[str]:
    if not _is_list(cell):
        text = _text(cell)
        separator = next((mark for mark in "\n|;" if mark in text), "\n")
        return [part.strip() for part in text.split(separator)]
    try:
        return [_text(option) for option in parse_options(cell).texts]
    except ValueError:
        raise InputError(
            "The list of options cannot be read. Write from 2 to {most}, like ['red', 'green'].",
            most=MAX_OPTIONS,
        ) from None


def _typed_labels(texts: list[str]) -> TypedLabels | None:
    options = tuple(Option(text=text) for text in texts)
    return typed_labels(Item(id=new_id(), origin=Origin.WRITTEN, options=options))


def _by_typed_label(answer: str, texts: list[str]) -> int | None:
    def sign(text: str) -> list[str]:
        return _SIGN.findall(text.casefold())[:1]

    labels = _typed_labels(texts)
    return (
        next((at for at in labels.places if sign(texts[at]) == sign(answer)), None)
        if labels
        else None
    )


def _without_labels(texts: list[str]) -> list[str]:
    """Only to find what a cell names. Whether the options lose these is for the author to say."""
    labels = _typed_labels(texts)
    return [option.text for option in labels.without] if labels and labels.without else texts


def _readings(
    answer: str, spellings: Iterable[list[str]], notation: Notation | None, *, by_program: bool
) -> Readings:
    """An answer may give an option's text with its typed label, or without. The first prevails."""
    found: Readings = {}
    for texts in spellings:
        try:
            found = readings(answer, texts, notation, by_program=by_program) | found
        except InputError as error:
            refusal = error
    if not found:
        raise refusal
    return found


def _images(record: Record, headings: Headings) -> dict[int, Image]:
    """By the number that mentions them. Those without a number take the first free ones."""
    images: dict[int, Image] = {}
    for number, name in headings.images.items():
        if number and (held := _in_cell(record, name)):
            if len(held) > 1:
                raise InputError("The column “{column}” takes one image.", column=name)
            images[number] = held[0]
    loose: list[Image] = [*record.pictures.get(headings.question or "", [])]
    loose += _in_cell(record, headings.images.get(0))
    free = (number for number in range(1, len(images) + len(loose) + 1) if number not in images)
    return images | dict(zip(free, loose, strict=False))


def _in_cell(record: Record, name: str | None) -> Sequence[Image]:
    if name is None:
        return []
    if name in record.pictures:
        return record.pictures[name]
    cell = record.cells.get(name)
    images: list[Image] = []
    for one in cell if isinstance(cell, list) else [cell]:
        held = (one.get("bytes") or one.get("path")) if isinstance(one, dict) else one
        if isinstance(held, bytes):
            images.append(held)
        else:
            images += filter(None, map(str.strip, re.split(r"[\n;|]", _text(held))))
    return images


def _shown(
    texts: list[str], images: dict[int, Image], record: Record, headings: Headings
) -> list[int]:
    """As in an open set, an image that the problem passes over may illustrate its solution."""
    mentioned = set(mentions(texts))
    if absent := mentioned - set(images):
        raise InputError(
            "It mentions <image {number}> but has no such image. Add it, or remove the mention.",
            number=min(absent),
        )
    others = (cell for name, cell in record.cells.items() if name not in headings.used)
    explaining = mentions(cell for cell in others if isinstance(cell, str))
    shown = sorted(mentioned or set(images).difference(explaining))
    if len(shown) > MAX_PLATES:
        raise InputError("An item takes at most {most} images.", most=MAX_PLATES)
    return shown


def _check_texts(question: str, options: list[str]) -> None:
    if len(question) > MAX_QUESTION or max(map(len, options), default=0) > MAX_OPTION:
        raise InputError(
            "A question takes at most {question} characters, and an option {option}.",
            question=MAX_QUESTION,
            option=MAX_OPTION,
        )
    if any(map(_LINKED_IMAGE.search, [question, *options])):
        raise InputError(
            "An image is linked inside the text. Name it in a column “image 1”, and write "
            "<image 1> where it goes."
        )


def _text(cell: object) -> str:
    if isinstance(cell, list | dict | bytes):
        raise InputError("A cell that should hold text holds something else.")
    if cell != cell:  # pandas writes a blank as NaN
        return ""
    text = cell_text(cell).replace("\r\n", "\n")
    if _GARBLED.search(text):
        raise InputError(
            "The text has a control character. In JSON or in a list, double every backslash."
        )
    return unicodedata.normalize("NFC", text).strip()
