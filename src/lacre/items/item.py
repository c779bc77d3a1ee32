"""One problem. It has no answer field, and never will."""

import hashlib
import json
from string import ascii_uppercase
from typing import Literal, Self

from pydantic import Field, model_validator

from lacre.answers.forms import Form
from lacre.answers.kinds import MAX_OPTIONS, Answer, is_for
from lacre.fields import Id, Record
from lacre.terms import Labels, Origin


class Plate(Record):
    media_type: Literal["image/png", "image/jpeg"]
    data: bytes = Field(repr=False)

    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


class Option(Record):
    """Text, a picture, or neither when the option is drawn inside the item's plate."""

    text: str = ""
    plate: Plate | None = None


class Item(Record):
    id: Id
    origin: Origin
    text: str = ""
    plates: tuple[Plate, ...] = ()
    options: tuple[Option, ...] = Field(default=(), max_length=MAX_OPTIONS)
    labels: Labels = Labels.LETTERS
    form: Form | None = Field(default=None, description="what to write, in place of options")

    @model_validator(mode="after")
    def _has_options_or_a_form(self) -> Self:
        if self.options if self.form else len(self.options) < 2:
            raise ValueError("an item has two options or more, or else a form")
        return self

    @property
    def kind(self) -> str:
        return self.form.kind.value if self.form else "choice"

    def takes(self, answer: Answer) -> bool:
        """Whether a sheet may hold it. A written answer need not be one that can be read."""
        return is_for(answer, options=len(self.options))

    def option_labels(self) -> tuple[str, ...]:
        return option_labels(self.labels, len(self.options))

    def content_hash(self) -> str:
        """A digest of what an entrant sees.

        The id, the position and the origin are left out. So is every empty field, which lets a
        new optional field be added without changing the hash of older items.
        """
        options = [
            _filled(text=option.text, plate=option.plate and option.plate.digest())
            for option in self.options
        ]
        plates = [plate.digest() for plate in self.plates]
        content = _filled(
            kind=self.kind,
            text=self.text,
            plates=plates,
            options=options,
            labels=self.options and self.labels,
            form=self.form and self.form.stored(),
        )
        return digest_of(content)


def is_all_in_plates(item: Item) -> bool:
    return not item.text and not any(option.text or option.plate for option in item.options)


def option_labels(labels: Labels, count: int) -> tuple[str, ...]:
    if labels == Labels.NUMBERS:
        return tuple(str(number) for number in range(1, count + 1))
    return tuple(ascii_uppercase[:count])


def digest_of(content: object) -> str:
    """SHA-256 of canonical JSON: sorted keys, no spaces, ASCII only."""
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def _filled(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
