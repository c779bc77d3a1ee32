"""Words, formulas and pictures broken into lines of a given width."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageFont

from lacre.drawing import maths
from lacre.drawing.boxes import Box, Letters, beside, shifted, stacked
from lacre.drawing.markup import Break, Figure, Maths, Mention, Span, Text
from lacre.drawing.typefaces import MONOSPACE, Typeface, font_at, is_drawable, runs_by_font

MAX_PLATE = 1320, 1000
LEAST_PLATE = 240
"""A plate's longer side is never shrunk below this."""

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")


@dataclass
class Type:
    """How text is set. `size` is in pixels, and `leading` in multiples of it."""

    face: Typeface
    size: int
    leading: float
    pictures: Mapping[int, Image.Image]
    plate_scale: float
    captions: Mapping[int, str]

    def lines(self, pieces: Sequence[Span], width: float) -> list[Box]:
        """A line is wider than `width` only when a formula or a plate is."""
        lines: list[Box] = []
        for run in _between_breaks(pieces):
            if len(run) == 1 and isinstance(run[0], Maths) and run[0].display:
                set_apart = [self._padded(line) for line in self._filled(run, width)]
                lines += [
                    shifted(line, min(2 * self.size, width - line.width)) for line in set_apart
                ]
            else:
                lines += self._filled(run, width)
        return lines

    def word(self, style: Text) -> Box:
        face = MONOSPACE if style.code else self.face
        path = face.bold if style.bold else face.regular
        baseline = self.size * (self.leading / 2 + 0.35)
        boxes = []
        for file, run in runs_by_font(spelled(style.text), path):
            font = font_at(file, round(self.size * (face.scale if file == path else 1)))
            mark = Letters(run, font, style.italic) if run.strip() else None
            boxes.append(Box(_length(font, run), self.size * self.leading, baseline, mark))
        return boxes[0] if len(boxes) == 1 else beside(boxes)

    def _filled(self, pieces: Sequence[Span], width: float) -> list[Box]:
        lines: list[list[Box]] = [[]]
        used = 0.0
        for space, cluster in self._clusters(pieces, width):
            # What has no space within it stays together, unless no line could hold it.
            whole = beside(cluster)
            for box in [whole] if whole.width <= width else cluster:
                if lines[-1] and used + space + box.width > width:
                    lines.append([])
                    used = space = 0
                lines[-1] += Box(space), box
                used, space = used + space + box.width, 0
        strut = self.word(Text(" "))
        return [beside([Box(0, strut.height, strut.baseline), *line]) for line in lines]

    def _clusters(self, pieces: Sequence[Span], width: float) -> list[tuple[float, list[Box]]]:
        clusters: list[tuple[float, list[Box]]] = []
        space, is_joined = 0.0, False
        for piece in pieces:
            for atom in self._atoms(piece, width):
                if not isinstance(atom, Box):
                    space, is_joined = space + atom, False
                elif is_joined:
                    clusters[-1][1].append(atom)
                else:
                    clusters.append((space, [atom]))
                    space, is_joined = 0, True
        return clusters

    def _atoms(self, piece: Span, width: float) -> Iterator[Box | float]:
        """Boxes, and the widths of the spaces at which a line may end."""
        if isinstance(piece, Text):
            yield from self._words(piece, width)
        elif isinstance(piece, Maths):
            yield from self._formula(piece, width)
        elif isinstance(piece, Mention):
            yield self.word(Text(piece.written))
        elif isinstance(piece, Figure):
            yield self._figure(piece.number)
            yield float(self.size)

    def _words(self, style: Text, width: float) -> Iterator[Box | float]:
        def set_as(text: str) -> Box:
            return self.word(Text(text, style.bold, style.italic, style.code))

        for word in re.findall(r"[^\S\xa0]+|[\S\xa0]+", style.text):
            if word.isspace():
                yield set_as(" ").width * (len(word) if style.code else 1)
            elif (box := set_as(word)).width <= width:
                yield box
            else:
                yield from map(set_as, unicodedata.normalize("NFC", word))

    def _formula(self, span: Maths, width: float) -> Iterator[Box | float]:
        try:
            whole = self._measured(span.typeset())
        except maths.FormulaError:
            yield from self._words(Text(span.written), width)
            return
        try:
            sources = maths.breakable_parts(span.source) if whole.width > width else []
            parts = [self._measured(maths.typeset(source, span.display)) for source in sources]
        except maths.FormulaError:
            parts = []
        for part in parts[:-1]:
            yield part
            yield self.size / 4
        yield parts[-1] if parts else whole

    def _measured(self, formula: maths.Formula) -> Box:
        scale = self.size * maths.SCALE / maths.UNITS
        height = (formula.ascent + formula.descent) * scale
        box = Box(formula.width * scale, height, formula.ascent * scale, formula)
        return self._padded(box, 0.12)

    def _figure(self, number: int) -> Box:
        picture = self.pictures[number]
        fitted = min(1, MAX_PLATE[0] / picture.width, MAX_PLATE[1] / picture.height)
        scale = max(fitted * self.plate_scale, min(1, LEAST_PLATE / max(picture.size)))
        width, height = picture.width * scale, picture.height * scale
        figure = self._padded(Box(width, height, min(height, self.size * 0.8), picture))
        if number in self.captions:
            return stacked([figure, self.word(Text(self.captions[number]))])
        return figure

    def _padded(self, box: Box, ems: float = 0.25) -> Box:
        padding = self.size * ems
        padded = Box(0, box.height + 2 * padding, box.baseline + padding)
        padded.put(box, 0, padding)
        return padded


def spelled(text: str) -> str:
    """With each character that no font has written as its code point, never as a box."""
    if text.isascii():
        return text
    visible = re.sub(r"\s", " ", unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))
    return "".join(c if is_drawable(c) else f"[U+{ord(c):04X}]" for c in visible)


def undrawable(text: str) -> list[str]:
    visible = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return [c for c in dict.fromkeys(visible) if not c.isspace() and not is_drawable(c)]


@lru_cache(maxsize=8192)
def _length(font: ImageFont.FreeTypeFont, text: str) -> float:
    return font.getlength(text)


def _between_breaks(pieces: Sequence[Span]) -> Iterator[list[Span]]:
    """Displayed maths has a line to itself, and plates share theirs only with each other."""
    run: list[Span] = []
    for piece in (*pieces, Break()):
        if (
            run
            and isinstance(run[0], Figure)
            and isinstance(piece, Text)
            and not piece.text.strip()
        ):
            continue
        if run and isinstance(run[0], Figure) != isinstance(piece, Figure):
            yield from _unless_blank(run)
            run = []
        is_displayed = isinstance(piece, Maths) and piece.display
        if is_displayed or isinstance(piece, Break):
            yield from _unless_blank(run)
            run = []
            if is_displayed:
                yield [piece]
        elif run or not isinstance(piece, Text) or piece.code:
            run.append(piece)
        else:
            run.append(Text(piece.text.lstrip(), piece.bold, piece.italic))


def _unless_blank(run: list[Span]) -> Iterator[list[Span]]:
    if any(not isinstance(part, Text) or part.text.strip() for part in run):
        yield run
