"""A named file, on disk or in memory, so that uploads and pasted text never touch the disk."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO


@dataclass(frozen=True)
class Source:
    """``Source.of(path)``, or ``Source("upload.csv", data)``. Messages call it by its name.

    `lacre.tables.text` opens it, as text or as bytes, and undoes any compression.
    """

    name: str
    content: Path | bytes = field(repr=False)
    limit: int | None = None  # in bytes after decompression; it can only lower a reader's own

    @classmethod
    def of(cls, file: "Source | Path") -> "Source":
        return file if isinstance(file, Source) else cls(str(file), file)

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
