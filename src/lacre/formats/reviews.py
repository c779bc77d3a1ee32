"""The file that takes reviewers' answers to the desk, and the one that brings back verdicts."""

from typing import Literal

from pydantic import Field, StrictBool

from lacre.answers.forms import Form
from lacre.fields import Digest, Id, Name, Record
from lacre.formats.records import Document
from lacre.formats.seals import Seal
from lacre.terms import Language

MAX_REVIEWS_BYTES = 256 * 2**20
MAX_VERDICTS_BYTES = 32 * 2**20


class SealedReview(Record):
    """A reviewer's answer beside the seal to compare it with. It names no reviewer and no item."""

    content_hash: Digest
    sealed_to: Name = Field(description="the public half of the seals key that opens both")
    seal: Seal
    form: Form | None = Field(default=None, description="the item's, if it has no options")
    language: Language | None = Field(default=None, description="that the answer is read in")
    answer: bytes = Field(repr=False, description="a padded answer, in an envelope")


class ReviewsFile(Document):
    format: Literal["lacre.reviews"] = "lacre.reviews"
    version: int = 2
    reviews: dict[Id, SealedReview] = Field(description="by review")


class Verdict(Record):
    content_hash: Digest
    agreed: StrictBool


class VerdictsFile(Document):
    format: Literal["lacre.verdicts"] = "lacre.verdicts"
    version: int = 1
    verdicts: dict[Id, Verdict] = Field(description="by review")
