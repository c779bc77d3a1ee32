"""An item as one image: the vision presentation.

The image is at most `MAX_SIDE` pixels each way, about what providers shrink images to, and its
text is set at `MIN_TEXT` pixels or more. An item that cannot fit on those terms is refused.
"""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from random import Random
from typing import Literal

from PIL import Image

from lacre.drawing import capture, maths
from lacre.drawing.boxes import Box, paint
from lacre.drawing.instructions import what_to_write
from lacre.drawing.layout import Labelled, Space, arrange
from lacre.drawing.lines import Type, undrawable
from lacre.drawing.markup import Block, Figure, Maths, Mention, Paragraph, Text, parse, spans_in
from lacre.drawing.placing import place_plates
from lacre.drawing.typefaces import COMPACT, TYPEFACES, Typeface
from lacre.errors import InputError
from lacre.items.item import Item, Plate
from lacre.items.plates import MAX_MEGAPIXELS, encode, upright_on_white
from lacre.terms import Language

Style = Literal["screenshot", "photo"]
Pictures = dict[int, Image.Image]

MAX_SIDE = 1568
MIN_TEXT = 17
MAX_CHARACTERS = 20_000
MARGIN = 32

_ROOM = MAX_SIDE - capture.SURROUND - 2 * MARGIN
_STEPS = 7
_LEAST_PLATE_SCALE = 0.25
_LIGHT = (
    ("#ffffff", "#111111"),
    ("#ffffff", "#1f2a44"),
    ("#fbf6e9", "#2b2118"),
    ("#f1f3f5", "#16181d"),
    ("#e9f2fb", "#0f2438"),
    ("#ecf6ec", "#14261a"),
    ("#fcefee", "#2e1518"),
)
_DARK = (("#1e1f22", "#f1f1f1"), ("#14213a", "#f0f4fb"))


@dataclass(frozen=True)
class Page:
    """An item laid out, and not yet painted."""

    content: Box
    text_size: int


def render_vision(
    item: Item, seed: int, style: Style | None = None, *, language: Language = Language.ENGLISH
) -> Plate:
    """The same item, seed and style give the same image. It holds nothing but its pixels.

    Without a style, even seeds give a screenshot and odd ones a photo. An item with a form ends
    with what it asks for, in `language`.
    """
    content = lay_out_page(item, seed, language).content
    random = Random(f"look {seed}")
    paper, ink = random.choice(_LIGHT * 2 + _DARK)
    size = max(round(content.width), 360) + 2 * MARGIN, round(content.height) + 2 * MARGIN
    page = Image.new("RGB", size, paper)
    paint(content, page, (MARGIN, MARGIN), ink)
    if (style or style_for(seed)) == "photo":
        data = encode(capture.photo(page, random), "JPEG", quality=random.randint(80, 88))
        return Plate(media_type="image/jpeg", data=data)
    data = encode(capture.screenshot(page, random), "PNG", compress_level=3)
    return Plate(media_type="image/png", data=data)


def style_for(seed: int) -> Style:
    return "photo" if seed % 2 else "screenshot"


def seed_for(*names: object) -> int:
    """A seed that depends on these alone, such as a set's seed and an item's id."""
    return zlib.crc32(":".join(map(str, names)).encode())


def vision_warnings(item: Item) -> list[str]:
    """What the image will show as written, because it cannot be drawn as meant."""
    texts = [item.text, *(option.text for option in item.options)]
    warnings = []
    if absent := undrawable("".join(texts)):
        points = ", ".join(f"U+{ord(character):04X}" for character in absent[:5])
        more = f" and {len(absent) - 5} more" if absent[5:] else ""
        warnings.append(f"no font can draw {points}{more}, so the code point is shown instead")
    for span in (span for text in texts for span in spans_in(parse(text))):
        if isinstance(span, Mention) and not 1 <= span.number <= len(item.plates):
            warnings.append(f"{span.written} names an image that the item lacks")
        elif isinstance(span, Maths):
            try:
                span.typeset()
            except maths.FormulaError as error:
                warnings.append(f"a formula is shown as its source, since {error}")
    return list(dict.fromkeys(warnings))


def lay_out_page(item: Item, seed: int, language: Language = Language.ENGLISH) -> Page:
    """The roomiest layout that fits. The last one tried is the same for every seed."""
    if len(item.text) + sum(len(option.text) for option in item.options) <= MAX_CHARACTERS:
        question, labelled, pictures, captions = _content(item, language)
        blocks = [*question, *(block for _, own in labelled for block in own)]
        characters = sum(len(span.text) for span in spans_in(blocks) if isinstance(span, Text))
        random = Random(f"layout {seed}")
        label = random.choice(("{}.", "{}.", "({})", "{})"))
        for face, size, leading, scale, spaces in _attempts(random, item, pictures.values()):
            kind = Type(face, size, leading, pictures, scale, captions)
            pattern = "{}." if size == MIN_TEXT else label
            options = [(pattern.format(name), own) for name, own in labelled]
            # Long text is slow to set, so spaces that are plainly too small are not tried.
            area = 0 if size == MIN_TEXT else characters * 0.45 * size * size * leading
            for space in (it for it in spaces if it.width * it.height >= area):
                if box := arrange(question, options, kind, space):
                    return Page(box, size)
    raise InputError(
        "It does not fit legibly: an image holds about 8,000 characters of prose, and less beside "
        "plates, wide tables or formulas. Shorten it, or use the standard presentation."
    )


def _attempts(
    random: Random, item: Item, pictures: Iterable[Image.Image]
) -> Iterator[tuple[Typeface, int, float, float, list[Space]]]:
    face = random.choice(TYPEFACES)
    size, leading = random.randint(20, 32), random.uniform(1.3, 1.55)
    widest = max((picture.width for picture in pictures), default=0)
    width = min(max(size * random.uniform(28, 44), widest + 3 * size), _ROOM)
    is_pictorial = any(option.plate or "<image" in option.text for option in item.options)
    across = 5 if is_pictorial else random.choice((1, 1, 2, 5))
    dense = [Space(_ROOM, _ROOM, columns, 5) for columns in (1, 2, 3)]
    # Some providers shrink an image by its shorter side or its area, so a squat one comes first.
    squat = [Space(width, 1000, 1, across), Space(width, 1000, 1, 5), Space(_ROOM, 1000, 1, 5)]
    yield face, size, leading, 1, squat
    for step in range(1, _STEPS + 1):
        # Text gives way before plates, whose own lettering may be small already.
        smaller = max(round(size - (size - MIN_TEXT - 1) * step / 3), MIN_TEXT + 1)
        scale = 1 - (1 - _LEAST_PLATE_SCALE) * max(step - 2, 0) / (_STEPS - 2)
        yield face, smaller, 1.3, scale, [*squat[1:], *dense]
    yield COMPACT, MIN_TEXT, 1.3, _LEAST_PLATE_SCALE, dense


def _content(
    item: Item, language: Language
) -> tuple[list[Block], Labelled, Pictures, dict[int, str]]:
    plates = dict(enumerate(item.plates, 1))
    texts = [parse(item.text), *(parse(option.text) for option in item.options)]
    placed = place_plates(texts, tuple(plates), language)
    question, *options = map(list, placed.texts)
    spans = spans_in([*question, *(block for blocks in options for block in blocks)])
    drawn = {span.number for span in spans if isinstance(span, Figure)}
    if rest := tuple(Figure(number) for number in plates if number not in drawn):
        question.append(Paragraph(rest))
    if item.form:
        question += parse(what_to_write(item.form, language))
    # An option's own plate takes a negative number, which no text can mention.
    for place, (option, blocks) in enumerate(zip(item.options, options, strict=True), 1):
        if option.plate:
            plates[-place] = option.plate
            blocks.append(Paragraph((Figure(-place),)))
    labelled = list(zip(item.option_labels(), options, strict=True)) if any(options) else []
    return question, labelled, {n: _opened(plate) for n, plate in plates.items()}, placed.captions


def _opened(plate: Plate) -> Image.Image:
    """Upright and on white, since a transparent diagram is drawn for a white page."""
    try:
        with Image.open(BytesIO(plate.data), formats=("PNG", "JPEG")) as source:
            if source.width * source.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            # 16-bit grey is scaled here, since a plate's own rounding would change the image.
            is_deep = source.mode.startswith("I")
            shallow = source.point(lambda level: level / 257).convert("L") if is_deep else source
            picture = upright_on_white(shallow, MAX_SIDE)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(
            "One of its images is damaged or over 80 megapixels. Save it again as a PNG or JPEG."
        ) from None
    picture.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.LANCZOS)
    return picture
