"""The file that takes a test's seals to the desk, for digest marking."""

from typing import Literal

from pydantic import Field

from lacre.fields import Digest, Id, Name, Record
from lacre.formats.records import Document


class Seal(Record):
    """What remains of a correct answer."""

    digest: Digest
    secret: bytes = Field(repr=False, description="an envelope to the seals key")


class SealsFile(Document):
    format: Literal["lacre.seals"] = "lacre.seals"
    version: int = 3
    exam: Id
    fingerprint: Digest
    seals: dict[Id, Seal] = Field(description="by item")
    sealed_to: dict[Id, Name] = Field(default={}, description="by item, from version 2")
