"""What is left of an item for a model that must not see all of it."""

import io
from dataclasses import dataclass
from typing import Self

from PIL import Image, ImageOps

from lacre.errors import InputError
from lacre.items.item import Item, Option, Plate
from lacre.items.mentions import MENTION, mentions
from lacre.items.references import are_labels


@dataclass(frozen=True)
class Area:
    """A part of a plate, by its edges, in percent from the top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            left, top, right, bottom = (float(it.strip(" %")) for it in text.split(","))
        except ValueError:
            left = top = right = bottom = 0
        if not (0 <= left <= right - 2 <= 98 and 0 <= top <= bottom - 2 <= 98):
            raise InputError(
                "--options-area must be LEFT,TOP,RIGHT,BOTTOM in percent of the plate, such as "
                "0,60,100,100 for its lower two fifths."
            )
        return cls(left, top, right, bottom)

    def cut_from(self, plate: Plate) -> Plate:
        with Image.open(io.BytesIO(plate.data)) as stored:
            image = ImageOps.exif_transpose(stored)
        left, top = int(self.left * image.width / 100), int(self.top * image.height / 100)
        right, bottom = int(self.right * image.width / 100), int(self.bottom * image.height / 100)
        part = image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        part.info = {name: part.info[name] for name in part.info.keys() & {"transparency"}}
        buffer = io.BytesIO()
        (part.convert("RGB") if part.mode == "CMYK" else part).save(buffer, "PNG")
        return Plate(media_type="image/png", data=buffer.getvalue())


def without_images(item: Item) -> Item | None:
    """None if no option has words, since a reader could then do nothing but guess."""
    if not any(MENTION.sub("", option.text).strip() for option in item.options):
        return None
    options = tuple(Option(text=option.text) for option in item.options)
    return item.model_copy(update={"plates": (), "options": options})


def options_alone(item: Item, area: Area | None) -> Item | None:
    """Options that are pictures, or the `area` of the last plate when they are drawn in it."""
    options = tuple(_with_own_picture(option, item) for option in item.options)
    if sum(option.plate is not None for option in options) > 1:
        return item.model_copy(update={"text": "", "plates": (), "options": options})
    if area and item.plates and are_labels([option.text for option in item.options]):
        drawn = {"plates": (area.cut_from(item.plates[-1]),), "options": (Option(),) * len(options)}
        return item.model_copy(update={"text": "", **drawn})
    return None


def _with_own_picture(option: Option, item: Item) -> Option:
    named = (item.plates[n - 1] for n in mentions([option.text]) if n <= len(item.plates))
    return Option(
        text=MENTION.sub("", option.text).strip(), plate=option.plate or next(named, None)
    )
