"""Made-up items to draw."""

from io import BytesIO

from PIL import Image

from lacre.items.item import Item, Option, Plate


def plate_of(image, kind="PNG", **settings):
    data = BytesIO()
    image.save(data, kind, **settings)
    return Plate(media_type=f"image/{kind.lower()}", data=data.getvalue())


def coloured(colour, size=(200, 120)):
    return plate_of(Image.new("RGB", size, colour))


def written(text, options=("yes", "no"), plates=(), **fields):
    options = [it if isinstance(it, Option) else Option(text=it) for it in options]
    return Item(id="a" * 32, origin="written", text=text, plates=plates, options=options, **fields)
