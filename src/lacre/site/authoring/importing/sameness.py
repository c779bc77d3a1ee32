"""Knowing an item again after a shuffle, from what is stored anyway.

No digest of the source is kept: one that depended on the written order would give that order away.
"""

import re
from collections.abc import Collection

from lacre.items import item as formats
from lacre.items.mentions import MENTION
from lacre.items.references import speaks_of_options
from lacre.site.models import Item
from lacre.site.stored_items import as_record

_LETTER = re.compile(r"\b[A-Za-z]\b")
_BATCH = 50


def likeness(item: formats.Item) -> str:
    """Equal for every shuffle of one item."""
    plates = [plate.digest() for plate in item.plates]
    by_number = {str(number): digest for number, digest in enumerate(plates, 1)}

    def steady(text: str) -> str:
        # Shuffling renumbers the options' plates, and reletters an option such as "A and C".
        text = _LETTER.sub("?", text) if speaks_of_options(text, ()) else text
        return MENTION.sub(lambda found: by_number.get(found[1], found[0]), text)

    options = [[steady(it.text), it.plate.digest() if it.plate else ""] for it in item.options]
    return formats.digest_of(
        [item.text, sorted(plates), sorted(options), item.form and item.form.stored()]
    )


def stored_alike(items: Collection[formats.Item]) -> dict[str, tuple[int, str]]:
    """The author and pool of each stored item that has one of these texts, by its likeness."""
    texts = {item.text for item in items}
    ids = [pk for pk, text in Item.objects.values_list("pk", "text").iterator() if text in texts]
    return {
        likeness(as_record(row)): (row.author_id, row.pool)
        for start in range(0, len(ids), _BATCH)
        for row in Item.objects.filter(pk__in=ids[start : start + _BATCH]).prefetch_related(
            "plates"
        )
    }
