"""A scanned booklet, as PDFs or images, cut into plates. Nothing here touches the disk."""

import io
import re
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Literal, Self

import pypdfium2 as pdfium
from PIL import Image
from pydantic import Field, model_validator

from lacre.errors import InputError
from lacre.fields import Record
from lacre.items.item import Plate
from lacre.items.plates import (
    IMAGE_FAULTS,
    MAX_MEGAPIXELS,
    PLATE_SIDE,
    as_plate,
    encode,
    upright_on_white,
)

MAX_SCAN_BYTES = 300 * 2**20
MAX_PAGES = 500
PREVIEW_SIDE = 1100
_MAX_RENDER_SIDE = 5000
_IMAGE_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents

Share = Annotated[float, Field(ge=0, le=1)]


class Cut(Record):
    """One plate: a page, turned clockwise, then cropped to a box in shares of its sides."""

    page: int = Field(ge=0)
    turn: Literal[0, 90, 180, 270] = 0
    box: tuple[Share, Share, Share, Share] = (0, 0, 1, 1)

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        left, top, right, bottom = self.box
        if min(right - left, bottom - top) < 0.01:
            raise ValueError("the crop is empty")
        return self


class Scan:
    """The pages of some files, taken in the natural order of their names: 2 before 10."""

    def __init__(self, files: Sequence[tuple[str, bytes]]) -> None:
        if not files:
            raise InputError("Choose a PDF or some images first.")
        if sum(len(data) for _, data in files) > MAX_SCAN_BYTES:
            raise InputError(
                "The scan is larger than {limit} MB. Upload it in parts.",
                limit=MAX_SCAN_BYTES // 2**20,
            )
        # Each with its file, its number there, and what draws it given the longest side wanted.
        self._pages: list[tuple[str, int, Callable[[int], Image.Image]]] = []
        for name, data in sorted(files, key=lambda file: _natural(file[0])):
            is_pdf = b"%PDF-" in data[:1024]
            count = _count_pdf_pages(name, data) if is_pdf else _count_frames(name, data)
            if len(self._pages) + count > MAX_PAGES:
                raise InputError(
                    "The scan has more than {limit} pages. Upload it in parts.", limit=MAX_PAGES
                )
            draw = _draw_pdf_page if is_pdf else _draw_frame
            self._pages += [(name, n + 1, partial(draw, data, n)) for n in range(count)]

    def __len__(self) -> int:
        return len(self._pages)

    def preview(self, page: int) -> bytes:
        """The whole page as a JPEG, good enough to read its options by."""
        image = self._draw(page, PREVIEW_SIDE)
        image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
        return encode(image, "JPEG", quality=82)

    def plate(self, cut: Cut) -> Plate:
        """Only the pixels inside the cut: no metadata, file name or hidden layer survives."""
        left, top, right, bottom = cut.box
        side = min(round(PLATE_SIDE / min(right - left, bottom - top)), _MAX_RENDER_SIDE)
        page = self._draw(cut.page, side).rotate(-cut.turn, expand=True)
        x, y = int(left * page.width), int(top * page.height)
        image = page.crop(
            (x, y, max(x + 1, round(right * page.width)), max(y + 1, round(bottom * page.height)))
        )
        return as_plate(image)

    def _draw(self, index: int, side: int) -> Image.Image:
        if index >= len(self._pages):
            raise InputError("The scan has no page {number}.", number=index + 1)
        file, number, draw = self._pages[index]
        try:
            return draw(side)
        except (pdfium.PdfiumError, Image.DecompressionBombError, *IMAGE_FAULTS):
            raise InputError(
                "Page {number} of {file} is damaged. Scan or export it again.",
                number=number,
                file=file,
            ) from None


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _count_pdf_pages(name: str, data: bytes) -> int:
    broken = InputError("{file} is a broken or unfinished PDF. Scan or export it again.", file=name)
    # PDFium patches up a PDF that is cut short, and would show its lost pages as blank.
    if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
        raise broken
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise InputError(
                    "{file} is encrypted. Open it with its password, save a copy without one, "
                    "and upload that.",
                    file=name,
                ) from None
            raise broken from None
        with document:
            return len(document)


def _draw_pdf_page(data: bytes, index: int, side: int) -> Image.Image:
    with _PDFIUM, pdfium.PdfDocument(data) as document:
        page = document[index]
        bitmap = page.render(scale=side / max(page.get_size()))
        image: Image.Image = bitmap.to_pil().convert("RGB")
        bitmap.close()
        return image


def _count_frames(name: str, data: bytes) -> int:
    try:
        with Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            # Only a TIFF's frames are pages: a camera's JPEG may carry a depth map as another.
            return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1
    except Image.DecompressionBombError:
        raise InputError(
            "{file} has more than {limit} megapixels. Scan it at a lower resolution.",
            file=name,
            limit=MAX_MEGAPIXELS,
        ) from None
    except IMAGE_FAULTS:
        raise InputError(
            "{file} is not a PDF or an image that Lacre reads. Save it as PDF, PNG, JPEG, TIFF "
            "or WebP.",
            file=name,
        ) from None


def _draw_frame(data: bytes, index: int, side: int) -> Image.Image:
    with Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS) as source:
        source.seek(index)
        return upright_on_white(source, side)
