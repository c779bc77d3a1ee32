"""Any image as plain pixels, and plain pixels as a plate."""

import io

from PIL import Image, ImageChops, ImageOps

from lacre.items.item import Plate

MAX_MEGAPIXELS = 80
# Providers shrink an image beyond about this, so a larger plate would show a model no more.
PLATE_SIDE = 1568
IMAGE_FAULTS = (OSError, ValueError, SyntaxError, EOFError, TypeError)
_PNG_BUDGET = 300_000


def upright_on_white(source: Image.Image, side: int) -> Image.Image:
    """In RGB. A JPEG is decoded no larger than is needed to give `side` pixels each way."""
    source.draft(None, (side, side))
    image = ImageOps.exif_transpose(source)
    if image.mode.startswith("I"):  # 16-bit grey, which a plain conversion would clip to white
        image = image.convert("I").point(lambda value: value / 256)
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image.convert("RGB")


def as_plate(image: Image.Image) -> Plate:
    """The pixels of an RGB image and nothing else. The image is shrunk in place if it is large."""
    image.thumbnail((PLATE_SIDE, PLATE_SIDE), Image.Resampling.LANCZOS)
    if ImageChops.difference(image, image.convert("L").convert("RGB")).getbbox() is None:
        image = image.convert("L")
    image.info.clear()
    lossless = encode(image, "PNG")
    if len(lossless) <= _PNG_BUDGET:
        return Plate(media_type="image/png", data=lossless)
    return Plate(media_type="image/jpeg", data=encode(image, "JPEG", quality=88))


def encode(image: Image.Image, kind: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()
