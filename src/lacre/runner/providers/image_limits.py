"""Bringing a request's images within what a vendor accepts."""

import asyncio
import io
import math
from dataclasses import dataclass

from PIL import Image, ImageOps

from lacre.items.item import Plate
from lacre.items.plates import encode
from lacre.runner.provider import Part, ProviderError, Request

SMALLEST_SIDE = 512  # shrinking further to save bytes would change what an item asks


@dataclass(frozen=True)
class ImageLimits:
    """Sizes are those of the files, a quarter less than what base64 makes of them."""

    count: int
    total_bytes: int
    image_bytes: float = math.inf
    side: float = math.inf
    crowd: float = math.inf
    """With more images than this, `crowded_side` applies."""
    crowded_side: float = math.inf

    async def fit(self, request: Request) -> Request:
        """An image within the limits is sent byte for byte."""
        plates = [part for part in request.parts if isinstance(part, Plate)]
        if len(plates) > self.count:
            raise ProviderError(
                f"an item has {len(plates)} images, and this provider takes at most {self.count}"
            )
        side = self.crowded_side if len(plates) > self.crowd else self.side
        most = min(self.image_bytes, _share([len(it.data) for it in plates], self.total_bytes))
        parts: list[Part] = []
        try:
            for part in request.parts:
                if isinstance(part, Plate) and _exceeds(part, side, most):
                    # On the event loop it would add to the time of every request under way.
                    part = await asyncio.to_thread(_reduced, part, side, most)
                parts.append(part)
        except (OSError, ValueError, Image.DecompressionBombError):
            raise ProviderError("an item has an image that is damaged or far too large") from None
        return Request(request.item, tuple(parts))


def _share(sizes: list[int], total: int) -> float:
    """The most that one image may weigh, when the small ones keep their size."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := total // (len(sizes) - done)):
            return share
        total -= size
    return math.inf


def _exceeds(plate: Plate, side: float, most: float) -> bool:
    if len(plate.data) > most:
        return True
    return math.isfinite(side) and max(Image.open(io.BytesIO(plate.data)).size) > side


def _reduced(plate: Plate, side: float, most: float) -> Plate:
    """Without loss if that is enough, then as a JPEG, then smaller."""
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(plate.data)))
    if upright.mode.startswith("I"):  # converting 16-bit grey would clip it to white
        upright = upright.point(lambda value: value / 257)
    image = Image.new("RGB", upright.size, "white")
    image.paste(layer := upright.convert("RGBA"), mask=layer)
    side = int(min(side, max(image.size)))
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    if plate.media_type == "image/png" and len(data := encode(image, "PNG")) <= most:
        return Plate(media_type="image/png", data=data)
    while len(data := encode(image, "JPEG", quality=90, subsampling=0)) > most:
        if (side := side * 3 // 4) < SMALLEST_SIDE:
            raise ProviderError("an item's images are too heavy for this provider, even reduced")
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return Plate(media_type="image/jpeg", data=data)
