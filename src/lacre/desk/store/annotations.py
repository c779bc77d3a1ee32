"""The researcher's own tags and notes on a reply. They are kept in envelopes, like the reply."""

from typing import Literal

from pydantic import Field, ValidationError

from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.errors import InputError
from lacre.fields import Id, one_line
from lacre.formats.records import Document
from lacre.pages.translation import N_
from lacre.secrecy.envelopes import PrivateKey, enclose
from lacre.secrecy.opening import open_envelope

MAX_TAGS = 12
MAX_TAG = 40
MAX_NOTE = 4000
_SMALLEST_ENVELOPE = 2048


class Annotation(Document):
    format: Literal["lacre.annotation"] = "lacre.annotation"
    version: int = 1
    sitting: Id
    number: int
    tags: tuple[str, ...] = Field(max_length=MAX_TAGS, repr=False)
    note: str = Field(max_length=MAX_NOTE, repr=False)


Annotations = dict[tuple[str, int], Annotation]
"""By sitting and item number."""


def annotate(desk: Desk, exam: Exam, sitting: str, number: int, tags: str, note: str) -> Annotation:
    """`tags` are separated by commas. With neither tags nor a note, the earlier ones are hidden."""
    names = tuple(dict.fromkeys(filter(None, (one_line(tag).lower() for tag in tags.split(",")))))
    try:
        made = Annotation(sitting=sitting, number=number, tags=names, note=note.strip())
    except ValidationError:
        made = None
    if made is None or any(len(name) > MAX_TAG for name in names):
        raise InputError(
            N_("A reply takes {tags} tags of {tag} characters at most, and a note of {note}."),
            tags=MAX_TAGS,
            tag=MAX_TAG,
            note=MAX_NOTE,
        )
    document = made.dump()
    filled = document.ljust(max(_SMALLEST_ENVELOPE, 1 << len(document).bit_length()))
    desk.ledger.add("annotations", exam=exam.id, envelope=enclose(filled, desk.sheets_public_key))
    return made


def read_annotations(desk: Desk, key: PrivateKey, exam: Exam) -> Annotations:
    rows = desk.ledger.rows(
        "SELECT envelope FROM annotations WHERE exam = ? ORDER BY rowid", exam.id
    )
    file = desk.ledger.path
    found = (Annotation.load(open_envelope(key, row["envelope"], file), file) for row in rows)
    return {(one.sitting, one.number): one for one in found}
