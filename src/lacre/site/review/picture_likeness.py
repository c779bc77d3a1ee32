"""Whether two plates are one picture, after re-encoding, resizing or a slight crop.

A perceptual hash would take any two matrices for the same, since they are mostly frame and white.
So a coarse sketch only proposes candidates. Each is then laid over the other, and they match only
if no small patch differs.
"""

import io
import zlib
from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

Thumbnails = NDArray[np.uint8]  # n × SIDE × SIDE
_Floats = NDArray[np.float32]
_Span = tuple[float, float]  # where one picture's two edges fall in the other, in pixels

SIDE = 64
_WORKING_SIDE = 640
_INK = 10  # grey levels away from the background
_SKETCH = 12
_CANDIDATES = 4
_LEAST_CORRELATION = 0.85
_MOST_DIFFERENCE = 0.1  # in the worst patch, as a share of the picture's contrast
_MARGIN = 2
_ROUNDS = 8
_CUTS = (-0.04 * SIDE, 0, 0.04 * SIDE)
_SPANS: list[_Span] = [(start, SIDE + end) for start, end in product(_CUTS, repeat=2)]


def thumbnails_of(plate: bytes, *, with_block: bool) -> list[Thumbnails]:
    """The plate without its margins and, if asked, its main block alone. None if it is blank.

    The main block of a matrix is its grid, which stays the same when its options are shuffled.
    """
    image = _on_white(plate)
    pixels = np.asarray(image, dtype=np.int16)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    paper = np.percentile(border, 90)
    ink = np.abs(ndimage.uniform_filter(pixels, 3) - paper) > _INK
    if not ink.any():
        return []
    boxes = ndimage.find_objects(ink.astype(np.uint8))
    if with_block:
        block = max(ndimage.find_objects(ndimage.label(ink)[0]), key=lambda box: ink[box].size)
        if 0.25 < ink[block].size / ink[boxes[0]].size < 0.9:
            boxes.append(block)
    return [
        np.asarray(
            Image.fromarray(np.asarray(image)[box]).resize((SIDE, SIDE), Image.Resampling.BICUBIC)
        )
        for box in boxes
    ]


def _on_white(plate: bytes) -> Image.Image:
    with Image.open(io.BytesIO(plate)) as image:
        flat: Image.Image = image
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            flat = Image.alpha_composite(white, image.convert("RGBA"))
        grey = flat.convert("L")
    if min(grey.size) * _WORKING_SIDE < max(grey.size):  # a sliver, which would shrink to nothing
        return grey.resize((_WORKING_SIDE, _WORKING_SIDE))
    return ImageOps.contain(grey, (_WORKING_SIDE, _WORKING_SIDE), Image.Resampling.BILINEAR)


def pack(thumbnails: Iterable[Thumbnails]) -> bytes:
    data = b"".join(one.tobytes() for one in thumbnails)
    return zlib.compress(data) if data else b""


def unpack(data: bytes | memoryview) -> Thumbnails:
    return np.frombuffer(zlib.decompress(data) if data else b"", np.uint8).reshape(-1, SIDE, SIDE)


def _sampler(span: _Span, size: int, blur: float) -> _Floats:
    """The matrix that takes `size` blurred samples along a span of one axis."""
    start, end = span
    centres = start + (np.arange(size) + 0.5) * (end - start) / size - 0.5
    distances = np.arange(SIDE) - np.clip(centres, 0, SIDE - 1)[:, None]
    weights = np.exp(-0.5 * np.minimum((distances / blur) ** 2, 50))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


_WHOLE: _Span = (0, SIDE)
_COARSE = _sampler(_WHOLE, _SKETCH, 2.4)
_COARSE_CROPS = np.stack([_sampler(span, _SKETCH, 2.4) for span in _SPANS])
_FINE_BLUR = 0.8
_FINE = _sampler(_WHOLE, SIDE, _FINE_BLUR)


def _unit_rows(sketches: NDArray[np.floating]) -> _Floats:
    rows = sketches.reshape(-1, _SKETCH**2)
    rows = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1), np.float32)


class PictureIndex:
    """Thumbnails, each with the number of its owner."""

    def __init__(self, owned: Iterable[tuple[int, Thumbnails]]) -> None:
        pairs = [(owner, one) for owner, thumbnails in owned for one in thumbnails]
        self._owners = np.array([owner for owner, _ in pairs], np.int64)
        self._pictures = [one for _, one in pairs]
        self._sketches = _unit_rows(np.array([_COARSE @ one @ _COARSE.T for one in self._pictures]))

    def owners_of(self, picture: Thumbnails, *, above: int) -> set[int]:
        """The owners, of those numbered above `above`, that have this picture."""
        rows = np.flatnonzero(self._owners > above)
        crops = (_COARSE_CROPS @ picture)[:, None] @ _COARSE_CROPS.transpose(0, 2, 1)[None]
        correlations = self._sketches[rows] @ _unit_rows(crops).T
        best = correlations.max(axis=1)
        found, misses = set(), 0
        for place in np.argsort(-best):
            if best[place] < _LEAST_CORRELATION or misses == _CANDIDATES:
                break
            down, across = divmod(int(correlations[place].argmax()), len(_SPANS))
            other = self._pictures[rows[place]]
            if _difference(picture, other, _SPANS[down], _SPANS[across]) < _MOST_DIFFERENCE:
                found.add(int(self._owners[rows[place]]))
            else:
                misses += 1
        return found


def _difference(picture: Thumbnails, other: Thumbnails, down: _Span, across: _Span) -> float:
    """The worst patch, once Gauss–Newton steps have moved the picture's edges to fit the other."""
    target = _FINE @ other @ _FINE.T
    edges = np.array([*down, *across])
    along = (np.arange(SIDE) + 0.5) / SIDE
    for _ in range(_ROUNDS):
        down, across = (edges[0], edges[1]), (edges[2], edges[3])
        laid = _sampler(down, SIDE, _FINE_BLUR) @ picture @ _sampler(across, SIDE, _FINE_BLUR).T
        shared = np.outer(_inside(down), _inside(across))
        residue = (target - laid) * shared
        rise, run = np.gradient(laid)
        slopes = np.stack(
            [rise * (1 - along[:, None]), rise * along[:, None], run * (1 - along), run * along]
        )
        effects = (slopes * shared).reshape(4, -1)
        step = np.linalg.solve(effects @ effects.T + np.eye(4), effects @ residue.ravel())
        if np.abs(step).max() < 0.03:
            break
        edges = edges + step
    if shared.mean() < 0.6:
        return 1
    contrast = max(float(np.ptp(target)), float(np.ptp(laid)), 32)
    return float(ndimage.uniform_filter(np.abs(residue), 2).max()) / contrast


def _inside(span: _Span) -> NDArray[np.bool_]:
    """The samples that are clear of both pictures' edges."""
    own = np.arange(SIDE) + 0.5
    other = span[0] + own * (span[1] - span[0]) / SIDE
    return np.asarray(
        (np.minimum(own, other) > _MARGIN) & (np.maximum(own, other) < SIDE - _MARGIN)
    )
