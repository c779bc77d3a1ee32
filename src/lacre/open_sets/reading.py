"""Reading an open set: items with their key, as Parquet or JSONL in MMMU-Pro's columns.

`survey` checks a whole set cheaply, and the `OpenSet` that it returns yields items one at a time.
"""

import io
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, Self

from lacre.errors import InputError
from lacre.items.item import Item, Option, Plate
from lacre.items.mentions import renumbered
from lacre.items.option_lists import OptionList
from lacre.open_sets.mmmu_pro import UNKNOWN_SUBJECT
from lacre.open_sets.rows import OpenRow, Place, parse_row
from lacre.tables.formats import is_parquet
from lacre.tables.jsonl import read_jsonl
from lacre.tables.source import Source
from lacre.terms import Origin, Presentation

MOST_ITEMS = 1_000_000
LARGEST_IMAGE = 64 << 20
MOST_PIXELS = 80_000_000
# No format that Pillow would hand to another program, as it does with PostScript.
_CONVERTED = ("WEBP", "GIF", "BMP", "TIFF", "PPM")


@dataclass(frozen=True)
class OpenItem:
    """`item` holds what an entrant may see and no more, so in the vision layout it has no text."""

    id: str
    item: Item
    key: int = field(repr=False)
    """The correct option, counted from zero."""
    subject: str = UNKNOWN_SUBJECT
    columns: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The set's other columns, such as `explanation`."""
    pictured_options: tuple[str, ...] = ()
    """In the vision layout alone: the text of the options that are drawn in the plate."""
    numbers: tuple[int, ...] = ()
    """The column that each plate came from, if they are not image_1, image_2 and so on."""
    held_back: Mapping[int, Plate] = field(default_factory=dict, repr=False)
    """Images that the problem does not mention, by column. They are written, but never sent."""

    @property
    def layout(self) -> Presentation:
        return Presentation.VISION if self.pictured_options else Presentation.STANDARD

    @property
    def options(self) -> OptionList:
        return OptionList(self.pictured_options or tuple(it.text for it in self.item.options))

    @property
    def answer(self) -> str:
        return self.options.letters[self.key]

    def with_options(self, texts: Sequence[str], key: int) -> Self:
        """The same problem in the standard layout, with other options."""
        options = tuple(Option(text=text) for text in texts)
        return replace(self, item=Item(**{**dict(self.item), "options": options}), key=key)

    def pictured(self, plate: Plate) -> Self:
        """The same problem in the vision layout, given an image of all of it."""
        item = _all_in(plate, self.item.id, len(self.item.options))
        texts = self.options.texts
        return replace(self, item=item, pictured_options=texts, numbers=(), held_back={})


@dataclass(frozen=True)
class OpenSet:
    """A set that `survey` has checked. Each reading of it starts afresh."""

    path: Path
    encoding: str | None
    items: int
    layout: Presentation
    configuration: int | None
    """10 or 4, if the numbers of options are those of one of MMMU-Pro's standard sets."""
    notes: tuple[str, ...]
    image_files: tuple[Path, ...] = field(repr=False)

    def rows(self) -> Iterator[OpenRow]:
        """Each item's text, with its images left unread."""
        return _read_rows(self.path, self.encoding, images=False)

    def entries(self) -> Iterator[OpenItem]:
        return map(_load_item, _read_rows(self.path, self.encoding, images=True))

    def fingerprint(self) -> str:
        """Changes with the set, its images or its encoding. It catches accidents, not forgeries."""
        digest = sha256((self.encoding or "").encode())
        for file in (*_shards(self.path), *self.image_files):
            checksum = 0
            with file.open("rb", buffering=0) as stream:
                while block := stream.read(1 << 18):
                    checksum = zlib.crc32(block, checksum)
            digest.update(checksum.to_bytes(4))
        return digest.hexdigest()


def survey(path: Path, encoding: str | None = None) -> OpenSet:
    """Check every row and image file of a file or a folder of shards, without loading images."""
    seen: dict[str, Place] = {}
    files: dict[Path, None] = {}
    counts: Counter[int] = Counter()
    layout, held_back = None, 0
    for row in _read_rows(path, encoding, images=False):
        if (first := seen.setdefault(row.id, row.place)) is not row.place:
            raise row.place.fault(
                "the id {id} is also in {first}. Give each item its own.",
                id=row.id[:80],
                first=first,
            )
        if (layout := layout or row.layout) != row.layout:
            raise row.place.fault(
                "this item has the {found} layout, and earlier ones the {layout} layout. "
                "Keep the two in separate files.",
                found=row.layout,
                layout=layout,
            )
        if len(seen) > MOST_ITEMS:
            raise row.place.fault("the limit is {most} items. Split it.", most=f"{MOST_ITEMS:,}")
        for number, stored in row.images.items():
            if isinstance(stored, Path) and stored not in files:
                with _opening(row, number):  # Of a PNG or a JPEG only the signature is read.
                    if not _media_type(_read_image(stored, 8)):
                        _load_plate(stored)
                files[stored] = None
        counts[len(row.options.texts)] += 1
        held_back += len(row.images) - len(row.shown)
    if layout is None:
        raise InputError("{file} holds no items. Check that it is the right file.", file=path)
    notes = tuple(_notes(path, held_back, files))
    return OpenSet(path, encoding, len(seen), layout, _configuration(counts), notes, tuple(files))


def _configuration(counts: Counter[int]) -> int | None:
    """Neither set is uniform: three in ten of the ten-option items have fewer."""
    if 2 * counts[10] > counts.total():
        return 10
    return 4 if 2 * counts[4] > counts.total() and max(counts) < 10 else None


def _read_rows(path: Path, encoding: str | None, *, images: bool) -> Iterator[OpenRow]:
    for file in _shards(path):
        source = Source.of(file, encoding)
        if is_parquet(source) or file.suffix.lower() == ".parquet":
            from lacre.tables.parquet import parquet_records  # Arrow is slow to load

            records = enumerate(parquet_records(source, images=images), start=1)
            yield from (parse_row(row, Place(file, "row", at)) for at, row in records)
        else:
            yield from (parse_row(row, Place(file, "line", at)) for at, row in read_jsonl(source))


def _load_item(row: OpenRow) -> OpenItem:
    plates = {}
    for number in row.images:
        with _opening(row, number) as stored:
            plates[number] = _load_plate(stored)
    item_id = sha256(row.id.encode()).hexdigest()[:32]
    texts = [row.question, *row.options.texts]
    numbers: tuple[int, ...] = ()
    if row.layout is Presentation.VISION:
        item = _all_in(plates[1], item_id, len(row.options.texts))
    else:
        if row.shown and row.shown[-1] != len(row.shown):  # plates have no gaps
            numbers = row.shown
            closed_up = {number: place for place, number in enumerate(numbers, start=1)}
            texts = [renumbered(text, closed_up) for text in texts]
        item = Item(
            id=item_id,
            origin=Origin.WRITTEN,
            text=texts[0],
            plates=tuple(plates[number] for number in row.shown),
            options=tuple(Option(text=text) for text in texts[1:]),
        )
    return OpenItem(
        id=row.id,
        item=item,
        key=row.key,
        subject=row.subject,
        columns=row.columns,
        pictured_options=row.options.texts if row.layout is Presentation.VISION else (),
        numbers=numbers,
        held_back={number: it for number, it in plates.items() if number not in row.shown},
    )


def _all_in(plate: Plate, item: str, options: int) -> Item:
    return Item(id=item, origin=Origin.SCANNED, plates=(plate,), options=(Option(),) * options)


@contextmanager
def _opening(row: OpenRow, number: int) -> Iterator[bytes | Path]:
    stored = row.images[number]
    try:
        yield stored
    except ValueError as fault:
        if isinstance(stored, bytes):
            wording = "image {number} {fault}. Replace it."
            raise row.place.fault(wording, number=number, fault=fault) from fault
        wording = "{image} {fault}. Give an image's path, relative to the dataset's file."
        raise row.place.fault(wording, image=str(stored)[:300], fault=fault) from fault


def _notes(path: Path, held_back: int, files: Mapping[Path, None]) -> Iterator[str]:
    if held_back:
        yield f"Images that no question or option mentions are not sent ({held_back:,})."
    home = (path if path.is_dir() else path.parent).resolve()
    folders = {folder: folder.resolve() for folder in {file.parent for file in files}}
    away = {folder for folder, real in folders.items() if not real.is_relative_to(home)}
    outside = [
        file
        for file in files
        if file.parent in away or (file.is_symlink() and not file.resolve().is_relative_to(home))
    ]
    if outside:
        yield (
            f"Images are read from outside the dataset's folder ({len(outside):,}), "
            f"such as {outside[0].resolve()}."
        )


def _shards(path: Path) -> list[Path]:
    if not path.is_dir():
        if not path.is_file():
            raise InputError("{file} is not there, or is not a file. Check the path.", file=path)
        return [path]
    for pattern in ("*.parquet", "*.jsonl*"):
        if found := sorted(it for it in path.glob(pattern) if not it.name.startswith(".")):
            return found
    raise InputError(
        "{file} holds no Parquet or JSONL file. Give the folder of one configuration.", file=path
    )


def _load_plate(stored: bytes | Path) -> Plate:
    """PNG and JPEG bytes are kept as they are, and other formats become PNG.

    Like `_read_image`, raises `ValueError` with the fault, worded to follow the image's name.
    """
    data = stored if isinstance(stored, bytes) else _read_image(stored, LARGEST_IMAGE)
    if media_type := _media_type(data):
        return Plate(media_type=media_type, data=data)
    return Plate(media_type="image/png", data=_as_png(data))


def _read_image(path: Path, most: int) -> bytes:
    try:
        if not path.is_file():  # opening a pipe or a device could wait for ever
            raise ValueError("is not there, or is not a file")
        size = path.stat().st_size
        if size > LARGEST_IMAGE:
            raise ValueError(f"is over {LARGEST_IMAGE >> 20} MiB, which is the limit")
        with path.open("rb") as file:
            return file.read(min(size, most))
    except OSError as error:
        raise ValueError(f"cannot be read ({error.strerror})") from error


def _media_type(data: bytes) -> Literal["image/png", "image/jpeg"] | None:
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    return "image/jpeg" if data.startswith(b"\xff\xd8\xff") else None


def _as_png(data: bytes) -> bytes:
    from PIL import Image, ImageOps

    png = io.BytesIO()
    try:
        with Image.open(io.BytesIO(data), formats=_CONVERTED) as image:
            if image.width * image.height <= MOST_PIXELS:
                upright = ImageOps.exif_transpose(image)
                if upright.mode not in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
                    upright = upright.convert("RGB")
                upright.save(png, "PNG")
    except Image.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise ValueError("is not a whole PNG, JPEG, WebP, GIF, BMP or TIFF image") from error
    if not png.tell():
        raise ValueError(f"has more than {MOST_PIXELS:,} pixels, which is the limit")
    return png.getvalue()
