"""A named file, on disk or in memory, so that uploads and pasted text never touch the disk."""

import io
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from lacre.errors import InputError


@dataclass(frozen=True)
class Source:
    """``Source.of(path)``, or ``Source("upload.csv", data)``. Messages call it by its name.

    `lacre.tables.text` opens it, as text or as bytes, and undoes any compression.
    """

    name: str
    content: Path | bytes = field(repr=False)
    limit: int | None = None  # in bytes after decompression; it can only lower a reader's own
    encoding: str | None = None  # of its text, if the user says; a byte order mark still decides

    def __post_init__(self) -> None:
        try:
            if self.encoding is not None:
                " ".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(
                "There is no text encoding “{encoding}”. Give one such as utf-8, cp1252, "
                "mac-roman or cp850.",
                encoding=self.encoding,
            ) from None

    @classmethod
    def of(cls, file: "Source | Path", encoding: str | None = None) -> "Source":
        source = file if isinstance(file, Source) else cls(str(file), file)
        return source if encoding is None else replace(source, encoding=encoding)

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    def stored(self) -> BinaryIO:
        """The bytes as they were given, compressed or not."""
        content = self.content
        return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)

    def within(self, limit: int) -> int:
        return limit if self.limit is None else min(limit, self.limit)

    def __str__(self) -> str:
        return self.name
