"""Records that are stored by themselves, as versioned JSON, and their ids."""

import json
import secrets
from typing import Self

from pydantic import BaseModel, ValidationError

from lacre.errors import InputError
from lacre.fields import Name, Record


def new_id() -> str:
    """Random, so that an id tells nothing of order or content. Migration 0001 imports it here."""
    return secrets.token_hex(16)


def damaged(file: object) -> InputError:
    return InputError("{file} is damaged or cut short. Get a fresh copy.", file=file)


class Document(Record):
    """A record stored by itself. A subclass gives `format` and `version` their defaults."""

    format: str
    version: int

    def dump(self, *, indent: int | None = None) -> bytes:
        return self.model_dump_json(indent=indent).encode()

    @classmethod
    def load(cls, data: bytes, file: object) -> Self:
        """Read `data`, naming `file` in any error. A newer version is refused."""
        # Bytes in, so that a file saved again with a BOM or as UTF-16 still reads.
        try:
            text = data.decode(json.detect_encoding(data))
            head = _Head.model_validate_json(text)
        except ValueError:
            raise InputError(
                "{file} is not a Lacre file, or is cut short. Export it again.", file=file
            ) from None
        cls._check_head(head, file)
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                "{file} is not valid at {place}: {reason}. Correct it, or export it again.",
                file=file,
                place=".".join(map(str, first["loc"])) or head.format,
                reason=first["msg"].removeprefix("Value error, "),
            ) from None

    @classmethod
    def is_format_of(cls, data: bytes) -> bool:
        try:
            return bool(
                _Head.model_validate_json(data).format == cls.model_fields["format"].default
            )
        except ValueError:
            return False

    @classmethod
    def _check_head(cls, head: "_Head", file: object) -> None:
        wanted, newest = (cls.model_fields[name].default for name in ("format", "version"))
        if head.format != wanted:
            raise InputError(
                "{file} is a {found} file, and a {wanted} file is needed here.",
                file=file,
                found=head.format,
                wanted=wanted,
            )
        if head.version > newest:
            raise InputError(
                "{file} has format version {found}, and this Lacre reads up to {newest}. "
                "Upgrade Lacre.",
                file=file,
                found=head.version,
                newest=newest,
            )


class _Head(BaseModel):
    format: Name
    version: int
