"""Knowing an item again, however its options were ordered, labelled or shuffled.

It is made from the shuffled item alone: a digest of the source would give the written order away.
"""

import json
import re

from lacre.fields import one_line
from lacre.items.item import Item, digest_of
from lacre.items.mentions import MENTION
from lacre.items.references import speaks_of_options

_LETTER = re.compile(r"\b[A-Za-z]\b")


def identity(item: Item, spec: str = "") -> str:
    """The site stores it, so a change here needs a migration that works it out again.

    A composed matrix is known by its `spec`, since every shuffle draws another plate.
    """
    if spec:
        figures = json.loads(spec)
        return digest_of([figures["cells"], sorted(map(digest_of, figures["options"]))])
    pictures = [option.plate.digest() if option.plate else "" for option in item.options]
    # A shuffle reletters an option such as "A and C". One that is drawn in a plate is blank.
    texts = [option.text for option in item.options]
    texts = [_LETTER.sub("?", text) if speaks_of_options(text, ()) else text for text in texts]
    options = [with_digests(it, item) + plate for it, plate in zip(texts, pictures, strict=True)]
    return digest_of(
        [
            with_digests(item.text, item),
            sorted({*(plate.digest() for plate in item.plates), *filter(None, pictures)}),
            sorted(filter(None, options)),
            item.form and item.form.stored(),
        ]
    )


def with_digests(text: str, item: Item) -> str:
    """On one line, with each plate named by what it shows rather than by its number."""
    plates = {str(number): plate for number, plate in enumerate(item.plates, 1)}
    return MENTION.sub(
        lambda found: plates[found[1]].digest() if found[1] in plates else found[0], one_line(text)
    )
