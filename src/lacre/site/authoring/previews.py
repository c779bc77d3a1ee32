"""What an author should see of an item, and be told about it, before an entrant meets it."""

from lacre.drawing.lines import undrawable
from lacre.drawing.uploads import data_url
from lacre.drawing.vision import render_vision
from lacre.errors import InputError
from lacre.items.item import Item, is_all_in_plates
from lacre.items.shuffle import fixed_options
from lacre.pages.prose import maths_faults
from lacre.pages.translation import _, current_language
from lacre.site.authoring.ordering import Ordering
from lacre.site.authoring.own_items import missing_images


def vision_url(item: Item, seed: int) -> str | None:
    """The vision presentation as a data URL, or None if the item does not fit in one image."""
    if is_all_in_plates(item) and len(item.plates) == 1:
        return data_url(item.plates[0])
    try:
        return data_url(render_vision(item, seed, language=current_language()))
    except InputError:
        return None


def drawing_faults(item: Item) -> list[str]:
    """All that `vision_warnings` tells the command line, in the page's language."""
    texts = [item.text, *(option.text for option in item.options)]
    faults = [fault for text in texts for fault in maths_faults(text)]
    faults += (_("There is no image {number}.", number=n) for n in missing_images(item)[:5])
    if absent := undrawable("".join(texts)):
        shown = " ".join(absent[:10])
        faults.append(_("The vision image has no font for these: {signs}", signs=shown))
    return list(dict.fromkeys(faults))


def order_caution(item: Item, ordering: Ordering) -> str:
    labels = ", ".join(fixed_options(item, ordering.replies))
    if not labels or ordering.keeps_sealed_order:
        return ""
    if ordering.doubts:
        return _(
            "These options stay where you wrote them: {labels}. That may point to the answer, so "
            "vary the place of the right one yourself, from item to item.",
            labels=labels,
        )
    return _(
        "These options cannot be shuffled: {labels}. Vary the place of the right one "
        "yourself, from item to item.",
        labels=labels,
    )
