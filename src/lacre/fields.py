"""What every stored record is made of: ids, names and plain text."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

MAX_NAME = 200
MAX_REASON = 500

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def one_line(text: str) -> str:
    """Typed or pasted text as one tidy line, without control characters."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())


def _filled_line(text: str) -> str:
    if line := one_line(text):
        return line
    raise ValueError("it must not be blank")


Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]
Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Name = Annotated[str, StringConstraints(max_length=MAX_NAME), AfterValidator(_filled_line)]
Reason = Annotated[str, StringConstraints(max_length=MAX_REASON), AfterValidator(_filled_line)]


class Record(BaseModel):
    # Inputs stay out of error messages and the cache of strings, because a record may hold a sheet.
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        hide_input_in_errors=True,
        cache_strings=False,
        allow_inf_nan=False,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )
