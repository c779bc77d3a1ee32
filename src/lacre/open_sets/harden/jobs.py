"""One model's share of the work, with a journal of its own in a folder that several share."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from lacre.errors import InputError, LacreError
from lacre.open_sets.writing import check_destination
from lacre.runner.journal import EntryT, Journal, open_journal
from lacre.runner.probe import probe
from lacre.runner.prompts import Question
from lacre.runner.providers.registry import Model
from lacre.runner.results import Entry, Outcome, Result
from lacre.runner.run import IncompleteError, Pace, run
from lacre.secrecy.envelopes import PrivateKey

Pacing = Callable[[str], AbstractContextManager[Pace]]
"""Given a model's name, for as long as that model is at work."""


@dataclass(frozen=True)
class Job:
    name: str
    """Names its journal."""
    model: Model
    questions: Callable[[], Iterable[Question]]
    total: int
    settings: Mapping[str, JsonValue]
    with_images: bool


@dataclass(frozen=True)
class Workplace:
    """Where unfinished work is kept. With `key`, it is kept only in envelopes."""

    folder: Path
    key: PrivateKey | None = None
    pace: Pacing = lambda label: nullcontext(Pace())

    def has(self, journal: str) -> bool:
        return self._path(journal).exists()

    def is_done(self, job: Job) -> bool:
        """Also refuses changed settings, before anything is sent."""
        if not self.has(job.name):
            return not job.total
        with self._replies(job) as journal:
            return sum(1 for _ in journal.entries()) >= job.total

    def try_out(self, model: Model, *, with_images: bool) -> None:
        with self.pace(model.name) as pace:
            try:
                asyncio.run(probe(model.provider, with_image=with_images, pace=pace))
            except InputError:
                raise
            except LacreError as error:
                raise _naming(model, error) from None

    def finish(self, job: Job) -> Result:
        with self._replies(job) as journal, self.pace(job.model.name) as pace:
            provider = job.model.provider
            try:
                return asyncio.run(
                    run(job.questions(), provider, journal, total=job.total, pace=pace)
                )
            except IncompleteError as error:
                raise _naming(job.model, error) from None

    def texts(self, job: Job) -> list[str]:
        """Finish the job. A reply that was refused or cut short is blank."""
        if not job.total:
            return []
        self.finish(job)
        with self._replies(job) as journal:
            return [
                "" if entry.outcome in (Outcome.TRUNCATED, Outcome.REFUSED) else entry.text
                for entry in journal.ordered(lambda entry: entry.position)
            ]

    @contextmanager
    def journal(
        self, name: str, kind: type[EntryT], settings: Mapping[str, JsonValue]
    ) -> Iterator[Journal[EntryT]]:
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(
                "Cannot make {folder}: {reason}.", folder=self.folder, reason=error.strerror
            ) from None
        with ExitStack() as stack:
            try:
                opened = stack.enter_context(
                    open_journal(self._path(name), kind, settings, self.key)
                )
            except InputError as error:
                raise InputError(
                    "{problem} To start afresh, delete {folder}.", problem=error, folder=self.folder
                ) from None
            yield opened

    def clear(self) -> None:
        """Delete the journals and pictures that were put here, and then the folder if it can go."""
        for pattern in ("*.journal", "*.journal.lock", "plate-*"):
            for file in self.folder.glob(pattern):
                file.unlink()
        if self.folder.is_dir() and not any(self.folder.iterdir()):
            self.folder.rmdir()

    def _replies(self, job: Job) -> AbstractContextManager[Journal[Entry]]:
        return self.journal(job.name, Entry, {**job.model.provider.settings, **job.settings})

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.journal"


def workplace_beside(out: Path, *others: Path | None, pace: Pacing) -> Workplace:
    """For making the set `out`. `others` are the dataset and whatever else will be written."""
    check_destination(out)
    paths = [path.resolve() for path in (out, *others) if path]
    if len(set(paths)) < len(paths):
        raise InputError("The dataset and each output need a file of their own. Use another name.")
    return Workplace(out.with_name(f"{out.name}.work"), pace=pace)


def _naming(model: Model, error: LacreError) -> LacreError:
    return type(error)(
        "{model} at {url}: {problem}", model=model.name, url=model.endpoint.url, problem=error
    )
