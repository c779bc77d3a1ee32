"""Sealing answers, in the short-lived process that read them. There is no database here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lacre.formats.seals import Seal
from lacre.items.identity import identity
from lacre.notes import Note
from lacre.secrecy.seals import seal
from lacre.site.intake.submissions import (
    NewItem,
    Submission,
)


@dataclass(frozen=True)
class SealedItem:
    new: NewItem
    content_hash: str
    identity: str
    seal: Seal


def seal_submission(
    read: Callable[[], Submission], public_key: str
) -> tuple[list[SealedItem], Sequence[Note]]:
    submission, sealed = read(), []
    for new, answer in submission.keyed:
        content_hash = new.item.content_hash()
        made = seal(answer, content_hash, public_key)
        known_by = new.identity or identity(new.item, new.spec)
        sealed.append(SealedItem(new, content_hash, known_by, made))
    return sealed, submission.notes
