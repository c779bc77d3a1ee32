"""A backup: named parts under one passphrase, in a file that `unzip` and `age` can open.

    key.age         a fresh age identity, locked by the passphrase
    contents.age    an envelope to it: what is backed up, and each part's name and SHA-256
    1.age, 2.age…   an envelope for each part, in that order

Parts are read and written one at a time, and none lies on disk unencrypted.
"""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime

from lacre.errors import InputError
from lacre.fields import Digest
from lacre.files import drafted
from lacre.formats.records import Document
from lacre.secrecy.envelopes import PrivateKey, enclose
from lacre.secrecy.opening import lock_key, open_envelope, unlock_key

Kind = Literal["site", "desk"]
_KEY, _CONTENTS = "key.age", "contents.age"


class Contents(Document):
    format: Literal["lacre.backup"] = "lacre.backup"
    version: int = 1
    kind: Kind
    made: AwareDatetime
    parts: dict[str, Digest]


class Backup:
    def __init__(self, file: Path, key: PrivateKey) -> None:
        self.file, self.key = file, key
        with _opened(file) as archive:
            self.contents = Contents.load(self._open(archive, _CONTENTS), file)

    @classmethod
    def unlock(cls, file: Path, passphrase: str) -> "Backup":
        return cls(file, unlock_key(locked_key(file), passphrase, file))

    def parts(self) -> Iterator[tuple[str, bytes]]:
        """Each is checked before it is given out."""
        with _opened(self.file) as archive:
            for number, (name, digest) in enumerate(self.contents.parts.items(), 1):
                data = self._open(archive, f"{number}.age")
                if hashlib.sha256(data).hexdigest() != digest:
                    raise damaged(self.file)
                yield name, data

    def _open(self, archive: zipfile.ZipFile, member: str) -> bytes:
        try:
            return open_envelope(self.key, _read(archive, member), self.file)
        except InputError:
            raise damaged(self.file) from None


@contextmanager
def writing(
    file: Path, kind: Kind, parts: Iterable[tuple[str, bytes]], passphrase: str
) -> Iterator[Path]:
    """Yield the finished draft, to be tried. It becomes `file` if nothing raises."""
    key, digests, made = PrivateKey.generate(), {}, datetime.now(UTC)
    with drafted(file) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(_KEY, lock_key(key, passphrase))
            for number, (name, data) in enumerate(parts, 1):
                digests[name] = hashlib.sha256(data).hexdigest()
                archive.writestr(f"{number}.age", enclose(data, key.public))
            contents = Contents(kind=kind, made=made, parts=digests)
            archive.writestr(_CONTENTS, enclose(contents.dump(), key.public))
        yield draft


def locked_key(file: Path) -> bytes:
    """It needs no passphrase, so a wrong file is refused before one is typed."""
    with _opened(file) as archive:
        return _read(archive, _KEY)


def damaged(file: Path) -> InputError:
    return InputError(
        "{file} is not a Lacre backup, or is damaged or cut short. Use another copy.", file=file
    )


def _read(archive: zipfile.ZipFile, member: str) -> bytes:
    if archive.getinfo(member).compress_type != zipfile.ZIP_STORED:
        raise zipfile.BadZipFile  # so no member is larger than the file
    return archive.read(member)


@contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    try:
        stream = file.open("rb")
    except OSError as error:
        raise InputError(
            "Cannot read {file}: {reason}.", file=file, reason=error.strerror
        ) from None
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        EOFError,
        RuntimeError,
        OSError,
        UnicodeError,
    ):
        raise damaged(file) from None
