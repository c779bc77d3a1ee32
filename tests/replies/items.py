from lacre.items.item import Item, Option
from lacre.terms import Origin


def item_with(*texts, **fields):
    options = tuple(Option(text=text) for text in texts)
    return Item(id="0" * 32, origin=Origin.WRITTEN, text="Which?", options=options, **fields)
