"""Finding words in replies and notes. There is no index, which would have to be stored."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from lacre.desk.research.collection import Archive
from lacre.desk.store.annotations import Annotation, Annotations
from lacre.desk.store.sittings import Sitting

MAX_QUERY = 200


def _bare(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0].lower()[0]


# One character for one, so that a place in the folded text is a place in the original.
_FOLDED = {code: _bare(chr(code)) for code in range(0x41, 0x530)} | dict.fromkeys(b"\n\r\t", " ")


@dataclass(frozen=True)
class Hit:
    """`text[start:end]` is the first term, as it was written. A tag alone has none."""

    number: int
    place: int
    sitting: Sitting
    annotation: Annotation | None
    text: str = field(repr=False)
    start: int
    end: int


def search(archive: Archive, annotations: Annotations, query: str, tag: str = "") -> Iterator[Hit]:
    """Every word or "quoted phrase" must occur, whatever its case and accents."""
    query = unicodedata.normalize("NFC", query[:MAX_QUERY]).translate(_FOLDED)
    terms = [phrase or word for phrase, word in re.findall(r'["“«]([^"”»]+)["”»]|(\S+)', query)]
    for number in archive.items if terms or tag else ():
        for place, sitting in enumerate(archive.sittings):
            own, said = annotations.get((sitting.id, number)), archive.said(place, number)
            if tag and not (own and tag in own.tags):
                continue
            written = [own.note, *own.tags] if own else []
            text = unicodedata.normalize("NFC", "\n\n".join([said.text, said.thinking, *written]))
            folded = text.translate(_FOLDED)
            if all(term in folded for term in terms):
                first = terms[0] if terms else ""
                start = folded.find(first)
                yield Hit(number, place, sitting, own, text, start, start + len(first))
