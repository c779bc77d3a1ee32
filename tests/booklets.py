"""Small made-up booklets."""

import io
import secrets

from PIL import Image, ImageDraw

from lacre.answers.kinds import forms_of
from lacre.formats.booklet import Booklet, fingerprint
from lacre.formats.records import new_id
from lacre.items.item import Item, Option, Plate
from lacre.secrecy import seals


def make_plate(caption):
    image = Image.new("L", (240, 320), 255)
    ImageDraw.Draw(image).text((20, 20), caption, font_size=28)
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return Plate(media_type="image/png", data=buffer.getvalue())


def make_item(caption="plate", options=6, **fields):
    plates = (make_plate(caption),)
    return Item(
        id=new_id(), origin="scanned", plates=plates, options=(Option(),) * options, **fields
    )


def make_booklet(items=12, *, time_limit=600, language="en", labels="letters", **fields):
    if isinstance(items, int):
        items = [make_item(f"{n + 1} {secrets.token_hex(4)}", labels=labels) for n in range(items)]
    frozen = {"salt": secrets.token_hex(32), "language": language, "time_limit": time_limit}
    return Booklet(
        exam=new_id(),
        fingerprint=fingerprint(**frozen, item_hashes=[item.content_hash() for item in items]),
        items=items,
        **frozen,
        **{"title": "Winter matrices", "pool": "benchmark", "presentations": ["vision"], **fields},
    )


def seal(answer, content_hash, public_key, form=None, language=None):
    return seals.seal(forms_of(answer, form, language).sealed, content_hash, public_key)
