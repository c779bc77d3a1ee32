"""A sitting's answers. A pile of sheets gives the key away, so they live in envelopes."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, Self

from pydantic import AwareDatetime, Field, model_validator

from lacre.answers.kinds import Answer
from lacre.fields import Digest, Id, Name, Record
from lacre.formats.counts import Void
from lacre.formats.records import Document
from lacre.terms import Presentation

# A sheets file as `dump` writes it. None of these can occur inside a JSON string.
_OPENING = re.compile(rb'\{"format":"lacre\.sheets",[^[]*"sheets":\[')
_NEXT_SHEET = b',{"sitting":"'
_CLOSING = b"]}"


class Sheet(Document):
    format: Literal["lacre.sheet"] = "lacre.sheet"
    version: int = 1
    sitting: Id
    fingerprint: Digest
    answers: dict[Id, Answer] = Field(repr=False, description="by item; a blank is left out")


class Grid(Document):
    """Which items a sheet got right. With the sheet, it gives those answers away."""

    format: Literal["lacre.grid"] = "lacre.grid"
    version: int = 1
    sitting: Id
    right: dict[int, bool] = Field(repr=False, description="by item number")


class PartCount(Document):
    """What the seals made of a sheet, while the answers that they could not read await a person."""

    format: Literal["lacre.part-count"] = "lacre.part-count"
    version: int = 1
    sitting: Id
    unread: tuple[int, ...] = Field(repr=False, description="item numbers")
    correct: int = Field(repr=False, description="among the other items")
    families: dict[Name, int] = Field(repr=False)
    right: tuple[int, ...] | None = Field(repr=False, description="only if a grid was asked for")


class SiteSheet(Record):
    """A person's finished sitting, as the site holds it. Nothing here says who they are."""

    sitting: Id
    pseudonym: Name
    presentation: Presentation
    started: AwareDatetime
    seconds: float | None = Field(ge=0, description="on the test's clock")
    void: Void | None = None
    answers: dict[Id, bytes] = Field(
        repr=False, description="by item, each a padded answer in an envelope; a blank is left out"
    )


class SheetsFile(Document):
    """Every finished sitting of one test on the site, so that any later file includes it."""

    format: Literal["lacre.sheets"] = "lacre.sheets"
    version: int = 1
    exam: Id
    fingerprint: Digest
    sheets: tuple[SiteSheet, ...] = Field(repr=False)

    @model_validator(mode="after")
    def _has_each_sitting_once(self) -> Self:
        if len({sheet.sitting for sheet in self.sheets}) < len(self.sheets):
            raise ValueError("two sheets share a sitting")
        return self

    @classmethod
    def dump_parts(
        cls, exam: str, fingerprint: str, sheets: Iterable[SiteSheet]
    ) -> Iterator[bytes]:
        """The bytes of `dump`, a sheet at a time. A hall's file has hundreds of megabytes."""
        yield cls(exam=exam, fingerprint=fingerprint, sheets=()).dump().removesuffix(_CLOSING)
        for number, sheet in enumerate(sheets):
            yield (b"," if number else b"") + sheet.model_dump_json().encode()
        yield _CLOSING

    @staticmethod
    def is_in_parts(start: bytes) -> bool:
        """Whether `load_parts` can cut up the file that starts so."""
        return bool(_OPENING.match(start))

    @classmethod
    def load_parts(cls, pieces: Iterable[bytes], file: object) -> Iterator[Self]:
        """One file as several, each with the next few sheets. They may repeat a sitting."""
        held = bytearray()
        for piece in pieces:
            unsearched = max(0, len(held) - len(_NEXT_SHEET))
            held += piece
            if (cut := held.rfind(_NEXT_SHEET, unsearched)) > 0 and (head := _OPENING.match(held)):
                yield cls.load(bytes(held[:cut]) + _CLOSING, file)
                del held[head.end() : cut + 1]
        yield cls.load(bytes(held), file)
