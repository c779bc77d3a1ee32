"""What the sitting page sends."""

from django.views.decorators.debug import sensitive_variables
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from lacre.answers.kinds import Answer
from lacre.errors import InputError
from lacre.site.sittings.saving import Given

MAX_BATCH = 100
_EXACT = ConfigDict(extra="forbid", strict=True, hide_input_in_errors=True)


class _Sent(BaseModel):
    model_config = _EXACT

    number: int = Field(ge=1, lt=2**31)
    answer: Answer | None
    sequence: int = Field(ge=0, lt=2**53)


class _Batch(BaseModel):
    model_config = _EXACT

    answers: list[_Sent] = Field(min_length=1, max_length=MAX_BATCH)


@sensitive_variables()
def read_answers(body: bytes) -> list[Given]:
    try:
        batch = _Batch.model_validate_json(body)
    except ValidationError:
        raise InputError("These answers could not be read. Reload the page.") from None
    return [Given(one.number, one.answer, one.sequence) for one in batch.answers]
