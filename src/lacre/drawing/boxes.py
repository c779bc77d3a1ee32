"""Measured rectangles of things to draw, and the painting of them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO

import resvg_py
from PIL import Image, ImageDraw, ImageFont

from lacre.drawing.maths import Formula

SLANT = 0.2


@dataclass(frozen=True)
class Letters:
    text: str
    font: ImageFont.FreeTypeFont
    italic: bool = False


@dataclass(frozen=True)
class Divider:
    """A thin line that fills its box."""


@dataclass
class Box:
    """`baseline` is measured from the top. A box holds one mark, or other boxes at (x, y)."""

    width: float = 0
    height: float = 0
    baseline: float = 0
    mark: Letters | Formula | Image.Image | Divider | None = None
    children: list[tuple[float, float, "Box"]] = field(default_factory=list)

    def put(self, box: "Box", x: float, y: float) -> None:
        """Grows to hold what it is given, so nothing can lie outside a box."""
        self.children.append((x, y, box))
        self.width = max(self.width, x + box.width)
        self.height = max(self.height, y + box.height)

    def marks(self, x: float = 0, y: float = 0) -> Iterator[tuple[float, float, "Box"]]:
        if self.mark is not None:
            yield x, y, self
        for right, down, child in self.children:
            yield from child.marks(x + right, y + down)


def beside(boxes: Iterable[Box], gap: float = 0) -> Box:
    """In a row, on one baseline."""
    boxes = list(boxes)
    row = Box(baseline=max((box.baseline for box in boxes), default=0))
    for box in boxes:
        row.put(box, row.width + gap if row.children else 0, row.baseline - box.baseline)
    return row


def stacked(boxes: Iterable[Box]) -> Box:
    """In a column, whose baseline is that of the first."""
    column = Box()
    for box in boxes:
        if not column.children:
            column.baseline = box.baseline
        column.put(box, 0, column.height)
    return column


def shifted(box: Box, right: float) -> Box:
    moved = Box(baseline=box.baseline)
    moved.put(box, max(right, 0), 0)
    return moved


def paint(content: Box, page: Image.Image, corner: tuple[int, int], ink: str) -> None:
    pen = ImageDraw.Draw(page)
    for left, top, box in content.marks(*corner):
        x, y, mark = round(left), round(top), box.mark
        size = max(round(box.width), 1), max(round(box.height), 1)
        if isinstance(mark, Letters) and mark.italic:
            _paint_slanted(page, mark, x, round(top + box.baseline), ink)
        elif isinstance(mark, Letters):
            pen.text((x, round(top + box.baseline)), mark.text, ink, mark.font, anchor="ls")
        elif isinstance(mark, Formula):
            drawn = _rasterised(mark, box.width / mark.width, ink)
            page.paste(drawn, (x, round(top + box.baseline) - math.ceil(box.baseline)), drawn)
        elif isinstance(mark, Image.Image):
            page.paste(mark.resize(size, Image.Resampling.LANCZOS, reducing_gap=3), (x, y))
        else:
            page.paste(ink, (x, y, x + size[0], y + size[1]))


def _paint_slanted(page: Image.Image, letters: Letters, x: int, baseline: int, ink: str) -> None:
    em = round(letters.font.size)
    mask = Image.new("L", (round(letters.font.getlength(letters.text)) + 2 * em, 3 * em))
    ImageDraw.Draw(mask).text((em, 2 * em), letters.text, 255, letters.font, anchor="ls")
    shear = 1, SLANT, -SLANT * 1.75 * em, 0, 1, 0
    mask = mask.transform(mask.size, Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC)
    page.paste(ink, (x - em, baseline - 2 * em), mask)


def _rasterised(formula: Formula, scale: float, ink: str) -> Image.Image:
    """With its baseline on a pixel boundary, like the text beside it."""
    above = math.ceil(formula.ascent * scale)
    width, height = math.ceil(formula.width * scale), above + math.ceil(formula.descent * scale)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" color="{ink}">'
        f'<g transform="translate({-formula.left * scale} {above}) scale({scale})">'
        f"{formula.shapes}</g></svg>"
    )
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("RGBA")
