"""Files and folders: read within a limit, and made so that they are either whole or absent."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lacre.errors import InputError

DRAFT_PREFIX = ".lacre-"


def read_file(file: Path, limit: int) -> bytes:
    try:
        if file.stat().st_size <= limit:
            with file.open("rb") as stream:
                data = stream.read() if file.is_file() else stream.read(limit + 1)
            if len(data) <= limit:
                return data
    except OSError as error:
        raise InputError(
            "Cannot read {file}: {reason}.", file=file, reason=error.strerror
        ) from None
    raise InputError(
        "{file} is over {limit:,} bytes, so it cannot be the right file.", file=file, limit=limit
    )


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, readable by its owner only, and durable on return."""
    with drafted(path) as draft:
        draft.write_bytes(data)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Yield an empty file, which takes the place of `path` if the block does not raise."""
    with writing_to(path):
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=DRAFT_PREFIX)
        os.close(descriptor)
        draft = Path(name)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(path.parent)


@contextmanager
def drafted_folder(folder: Path) -> Iterator[Path]:
    """Yield a private folder, which becomes `folder` if the block does not raise."""
    check_unused(folder)
    with writing_to(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix=DRAFT_PREFIX))
        try:
            yield draft
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _sync_folder(folder.parent)


def check_unused(folder: Path) -> None:
    with writing_to(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError("{folder} is in use. Choose a new or empty folder.", folder=folder)


def work_tree_of(path: Path) -> Path | None:
    """The git work tree that holds `path`, where one commit could publish it."""
    path = path.expanduser().resolve()
    return next((it for it in (path, *path.parents) if os.path.lexists(it / ".git")), None)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Within it, a failure of the system becomes an error that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            "Cannot write {file}: {reason}.", file=path, reason=error.strerror
        ) from error


def _sync_folder(folder: Path) -> None:
    if os.name != "posix":  # Windows cannot open a folder, and needs no such step
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
