"""An author's image, made into a plate that holds nothing but its pixels."""

import base64
import io

from PIL import Image

from lacre.drawing.uploaded_svg import draw_svg, looks_like_svg
from lacre.errors import InputError
from lacre.items.item import Plate
from lacre.items.plates import IMAGE_FAULTS, MAX_MEGAPIXELS, PLATE_SIDE, as_plate, upright_on_white

MAX_IMAGE_BYTES = 20 * 2**20
_FORMATS = ("PNG", "JPEG", "WEBP")


def clean_plate(data: bytes, name: str) -> Plate:
    """A PNG, JPEG, WebP or SVG, upright and on white. `name` serves only to word a refusal."""
    if len(data) > MAX_IMAGE_BYTES:
        raise too_heavy(name)
    if looks_like_svg(data):
        data = draw_svg(data, name, clean_embedded=lambda inner: data_url(_cleaned(inner, name)))
    return _cleaned(data, name)


def too_heavy(name: str) -> InputError:
    return InputError(
        "{file} is larger than {limit} MB. Save a smaller copy.",
        file=name,
        limit=MAX_IMAGE_BYTES // 2**20,
    )


def data_url(plate: Plate) -> str:
    return f"data:{plate.media_type};base64,{base64.b64encode(plate.data).decode()}"


def _cleaned(data: bytes, name: str) -> Plate:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as source:
            if source.width * source.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            return as_plate(upright_on_white(source, PLATE_SIDE))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(
            "{file} has more than {limit} megapixels. Save a smaller copy.",
            file=name,
            limit=MAX_MEGAPIXELS,
        ) from None
    except IMAGE_FAULTS:
        raise InputError(
            "{file} is damaged, or is not an image that Lacre reads. Save it as PNG, JPEG, WebP "
            "or SVG.",
            file=name,
        ) from None
