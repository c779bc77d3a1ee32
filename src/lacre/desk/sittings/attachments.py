"""A batch's plates as a file to attach, each under its item's number. Built in memory only."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image, ImageDraw, ImageFont

from lacre.desk.sittings.chat_prompt import ITEM
from lacre.drawing.raster import FONT_FILES
from lacre.items.item import Item, Plate
from lacre.terms import Language

PAGE_POINTS = 595  # as wide as A4
NARROWEST = 480
JPEG_QUALITY = 92


def headed_plates(items: Mapping[int, Item], language: Language) -> Iterator[tuple[str, Plate]]:
    for number, item in items.items():
        heading = ITEM[language].format(number=number)
        for place, plate in enumerate(item.plates, 1):
            yield heading + (f" ({place}/{len(item.plates)})" if item.plates[1:] else ""), plate
        for label, option in zip(item.option_labels(), item.options, strict=True):
            if option.plate:
                yield f"{heading} · {label}", option.plate


def as_pdf(items: Mapping[int, Item], language: Language) -> bytes:
    buffer = io.BytesIO()
    with closing(pdfium.PdfDocument.new()) as document:
        for heading, plate in headed_plates(items, language):
            drawn = _draw(heading, plate)
            picture = pdfium.PdfImage.new(document)
            if plate.media_type == "image/jpeg":
                picture.load_jpeg(io.BytesIO(_encode(drawn, plate)), inline=True)
            else:
                picture.set_bitmap(pdfium.PdfBitmap.from_pil(drawn))
            size = PAGE_POINTS, PAGE_POINTS * drawn.height / drawn.width
            picture.set_matrix(pdfium.PdfMatrix().scale(*size))
            with closing(document.new_page(*size)) as page:
                page.insert_obj(picture)
                page.gen_content()
        document.save(buffer)
    return buffer.getvalue()


def as_zip(items: Mapping[int, Item], language: Language) -> bytes:
    """For the products that read only the text of a PDF, and never see its pictures."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, item in items.items():
            plates = list(headed_plates({number: item}, language))
            for place, (heading, plate) in enumerate(plates, 1):
                stem = f"{number:03}-{place:02}" if plates[1:] else f"{number:03}"
                name = f"{stem}.{plate.media_type.removeprefix('image/')}"
                archive.writestr(name, _encode(_draw(heading, plate), plate))
    return buffer.getvalue()


def _draw(heading: str, plate: Plate) -> Image.Image:
    """The plate at its own size, below a band that covers none of it."""
    with Image.open(io.BytesIO(plate.data)) as source:
        mode = "L" if source.mode in ("1", "L", "LA") else "RGB"
        picture = source.convert("RGBA")
    width = max(picture.width, NARROWEST)
    band = width // 11
    page = Image.new(mode, (width, band + picture.height), "white")
    page.paste(picture, ((width - picture.width) // 2, band), picture)
    font = ImageFont.truetype(FONT_FILES[-1], band // 2)
    pen = ImageDraw.Draw(page)
    pen.text((band // 3, band // 2), heading, fill="black", font=font, anchor="lm")
    pen.rectangle((0, band - 2, width, band - 1), fill="gray")
    return page


def _encode(page: Image.Image, plate: Plate) -> bytes:
    buffer = io.BytesIO()
    page.save(buffer, plate.media_type.removeprefix("image/"), quality=JPEG_QUALITY)
    return buffer.getvalue()
