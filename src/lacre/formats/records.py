"""Records that are stored by themselves, as versioned JSON, and their ids."""

import json
import secrets
from contextlib import suppress
from pathlib import Path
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
    def destination(cls, out: Path, stem: str) -> Path:
        """Where to write one, given a file or a folder. A slip must not cost a key or a booklet."""
        wanted = cls.model_fields["format"].default
        kind = wanted.removeprefix("lacre.")
        if out.is_dir():
            out /= f"{stem}.{kind}.json"
        if not out.parent.is_dir():
            raise InputError("There is no folder {path}. Choose another --out.", path=out.parent)
        if not out.exists():
            return out
        with suppress(OSError):
            if out.is_file():
                with out.open("rb") as stream:
                    head = stream.read(200).replace(b"\0", b"")  # also if saved as UTF-16
                if not head or f'"{wanted}"'.encode() in head:
                    return out
        raise InputError(
            "{file} exists and is not a {kind} file. Choose another --out.", file=out, kind=kind
        )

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
