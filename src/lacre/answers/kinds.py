"""An answer, tagged with its kind, and the canonical bytes that a seal is made over."""

import json
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from lacre.answers.canonical import Canonical
from lacre.answers.forms import Form
from lacre.errors import InputError
from lacre.terms import Language

MAX_OPTIONS = 26
MAX_WRITTEN_BYTES = 4000


DISCREET = ConfigDict(hide_input_in_errors=True, cache_strings=False)
"""For a model that may hold an answer, which pydantic would quote in errors and keep in a cache."""


class _Answer(BaseModel):
    model_config = DISCREET | ConfigDict(frozen=True, extra="forbid")


class Choice(_Answer):
    """One of an item's options, counted from zero whatever its label."""

    kind: Literal["choice"] = "choice"
    index: int = Field(ge=0, lt=MAX_OPTIONS, repr=False)


class Written(_Answer):
    """As the entrant wrote it: a marker may understand what the grammar does not."""

    kind: Literal["written"] = "written"
    text: str = Field(min_length=1, repr=False)

    @field_validator("text")
    @classmethod
    def _fits_an_envelope(cls, text: str) -> str:
        if not fits(text):
            raise ValueError(f"it is over {MAX_WRITTEN_BYTES} bytes")
        return text


Answer: TypeAlias = Annotated[Choice | Written, Field(discriminator="kind")]

_ANSWER: TypeAdapter[Answer] = TypeAdapter(Answer, config=DISCREET)


def fits(text: str) -> bool:
    """Measured as JSON, where a backslash takes two bytes."""
    stored = json.dumps(text, ensure_ascii=False).encode(errors="replace")
    return len(stored) - len('""') <= MAX_WRITTEN_BYTES


def written(text: str) -> Written | None:
    """None for a blank."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if not fits(text):
        raise InputError("This is too long for an answer.")
    return Written(text=text) if text else None


def as_answer(given: int | str) -> Answer:
    """From an option's index or a written text, which is how journals keep them."""
    return Choice(index=given) if isinstance(given, int) else Written(text=given)


def load_answer(document: bytes) -> Answer:
    return _ANSWER.validate_json(document)


def is_for(answer: Answer, *, options: int) -> bool:
    """Whether an item with this many options can take it. One with none takes any writing."""
    return answer.index < options if isinstance(answer, Choice) else not options


def agree(
    first: Answer, second: Answer, form: Form | None, language: Language | None = None
) -> bool:
    """Whether they would seal alike. What cannot be read is an InputError."""
    if form is None:
        return first == second
    one, other = (forms_of(answer, form, language) for answer in (first, second))
    return one.sealed == other.sealed if form.tolerance else bool(one.answers(other))


def canonical(answer: Answer, form: Form | None, language: Language | None = None) -> bytes:
    """The first of `Canonical.sealed`."""
    return forms_of(answer, form, language).sealed[0]


def forms_of(answer: Answer, form: Form | None, language: Language | None = None) -> Canonical:
    """Part of the stored format: changing it would orphan every seal.

    `form` is the item's, and None for one with options. `language` is the test's, and settles
    `367,707`. What cannot be read is an InputError.
    """
    if isinstance(answer, Choice) and form is None:
        only = (f"{answer.kind}:{answer.index}".encode(),)
        return Canonical(only, only)
    if isinstance(answer, Written) and form is not None:
        from lacre.answers.exact.understanding import understand  # mpmath and pint are slow to load

        return understand(answer.text, form, language).forms
    raise InputError("This is not the kind of answer that the item asks for.")
