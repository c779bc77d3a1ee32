"""The images of an open set, as plates."""

import io
from pathlib import Path
from typing import Literal

from lacre.items.item import Plate

LARGEST_IMAGE = 64 << 20
MOST_PIXELS = 80_000_000
# No format that Pillow would hand to another program, as it does with PostScript.
_CONVERTED = ("WEBP", "GIF", "BMP", "TIFF", "PPM")


def load_plate(stored: bytes | Path) -> Plate:
    """PNG and JPEG bytes are kept as they are, and other formats become PNG.

    Like `read_image`, raises `ValueError` with the fault, worded to follow the image's name.
    """
    data = stored if isinstance(stored, bytes) else read_image(stored, LARGEST_IMAGE)
    if media_type := media_type_of(data):
        return Plate(media_type=media_type, data=data)
    return Plate(media_type="image/png", data=_as_png(data))


def read_image(path: Path, most: int) -> bytes:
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


def media_type_of(data: bytes) -> Literal["image/png", "image/jpeg"] | None:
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
