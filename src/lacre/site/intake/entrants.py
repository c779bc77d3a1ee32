"""The answers of sitters and reviewers, each put into an envelope as it arrives.

A sitter's answer is never worked out on its way in, so saving one starts no process.
"""

from functools import partial

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from lacre.answers.kinds import DISCREET, Answer, Choice, is_for, written
from lacre.errors import InputError
from lacre.secrecy.envelopes import enclose_answer
from lacre.site.intake.apart import apart
from lacre.site.intake.practice_key import practice_public_key
from lacre.site.intake.submissions import check_readable
from lacre.site.models import Item
from lacre.site.stored_items import form_of, language_of

MAX_BATCH = 100
_EXACT = DISCREET | ConfigDict(extra="forbid", strict=True)


class Given(BaseModel):
    """An answer to the item with this number, or None to clear it. The highest sequence stands."""

    model_config = _EXACT

    number: int = Field(ge=1, lt=2**31)
    answer: Answer | None
    sequence: int = Field(ge=0, lt=2**53)

    def envelope(self, public_key: str, *, options: int) -> bytes | None:
        if self.answer and not is_for(self.answer, options=options):
            raise InputError(
                "Item {number} does not have the option given for it.", number=self.number
            )
        return enclose_answer(self.answer, public_key) if self.answer else None


class _Batch(BaseModel):
    model_config = _EXACT

    answers: list[Given] = Field(min_length=1, max_length=MAX_BATCH)


def read_answers(body: bytes) -> list[Given]:
    """What the sitting page sends."""
    try:
        return _Batch.model_validate_json(body).answers
    except ValidationError:
        raise InputError("These answers could not be read. Reload the page.") from None


def review_envelope(item: Item, given: int | str) -> bytes:
    """A reviewer's option or written answer, for the key that opens the item's seal."""
    answer = Choice(index=given) if isinstance(given, int) else written(given)
    if answer is None or not is_for(answer, options=len(item.options)):
        raise InputError("Choose one of the options.")
    if form := form_of(item):
        # An answer that cannot be read would send a sound item back to its author.
        apart(partial(check_readable, answer, form, language_of(item)))
    return enclose_answer(answer, item.sealed_to.seals if item.sealed_to else practice_public_key())
