"""One model on one open set: ask what is not yet saved, then score and record it."""

import asyncio
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import JsonValue

import lacre
from lacre.errors import InputError, LacreError
from lacre.fields import one_line
from lacre.files import write_whole
from lacre.open_sets.mmmu_pro import Likeness
from lacre.open_sets.posing import Posing
from lacre.open_sets.reading import OpenSet
from lacre.open_sets.reply_files import ReplyFiles
from lacre.open_sets.rows import OpenRow
from lacre.open_sets.run_names import file_stem
from lacre.open_sets.scoring import STOPS, Reader, Run
from lacre.open_sets.written_keys import WrittenKey
from lacre.runner.journal import Journal, open_journal
from lacre.runner.provider import Provider
from lacre.runner.results import Entry, Result
from lacre.runner.retries import Patience
from lacre.runner.run import IncompleteError, Pace, run
from lacre.terms import Mode, Presentation

LONGEST_STEM = 230
"""In bytes. File systems allow a name 255."""
# No trial request comes first, so the first items are what finds a dead server.
PATIENCE = Patience(first_wait=0.5, attempts_to_reach=3)
MOST_QUOTED = 300


@dataclass(frozen=True)
class RunFolder:
    """Only reply files end in .jsonl, so that `lacre score DIR/*.jsonl` takes every run."""

    folder: Path
    run: Run

    @property
    def journal(self) -> Path:
        return self._file("journal")

    @property
    def replies(self) -> Path:
        return self._file("jsonl")

    @property
    def result(self) -> Path:
        return self._file("result.json")

    def create(self) -> None:
        if len(file_stem(self.run).encode()) > LONGEST_STEM:
            raise InputError("The model's name is too long for a file. Give a shorter --name.")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                "Cannot make the folder {file}: {reason}. Give another --out.",
                file=self.folder,
                reason=error.strerror,
            ) from error
        if self.replies.exists() and not self.journal.exists():
            raise InputError(
                "{file} is already there, with no journal to resume from. Give another --out or "
                "--name, or move the file away.",
                file=self.replies,
            )

    def write_replies(
        self, replies: Iterable[tuple[OpenRow, Entry]], likeness: Likeness
    ) -> dict[str, str]:
        """Returns, by id, the letters that were read as the replies came."""
        letters = {}
        draft = self._file("draft")  # the journal's lock covers it
        try:
            with draft.open("wb") as file:
                for row, entry in replies:
                    line = json.dumps(_record(row, entry, likeness), ensure_ascii=False)
                    file.write(f"{line}\n".encode())
                    if entry.choice is not None:
                        letters[row.id] = row.options.letters[entry.choice]
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.replies)
        except OSError as error:
            raise InputError(
                "Cannot write {file}: {reason}.", file=self.replies, reason=error.strerror
            ) from error
        finally:
            draft.unlink(missing_ok=True)
        return letters

    def score(self, reader: Reader, known: Mapping[str, str] | None) -> dict[str, Any]:
        """This run first, and then the model's other presentations in the same mode."""
        files = ReplyFiles(reader)
        for each in (self, *self._partners()):
            for _ in files.add(each.replies, each.run, known if each is self else None):
                pass
        return files.report()

    def _partners(self) -> Iterator["RunFolder"]:
        standard = [(Presentation.STANDARD, options) for options in (10, 4, None)]
        for presentation, options in (*standard, (Presentation.VISION, None)):
            other = replace(self, run=replace(self.run, presentation=presentation, options=options))
            if other != self and other.replies.is_file():
                yield other

    def _file(self, ending: str) -> Path:
        return self.folder / f"{file_stem(self.run)}.{ending}"


def _record(row: OpenRow, entry: Entry, likeness: Likeness) -> dict[str, object]:
    return {
        "id": row.id,
        **({"question": row.question} if row.question else {}),
        **_asked_for(row, likeness),
        "answer": row.answer,
        "subject": row.subject,
        "response": entry.text,
        **({"reasoning": entry.reasoning} if entry.reasoning else {}),
        "stop": entry.outcome if entry.outcome in STOPS else "finished",
        "seconds": round(entry.seconds, 3),
        "input_tokens": entry.input_tokens,
        "output_tokens": entry.output_tokens,
    }


def _asked_for(row: OpenRow, likeness: Likeness) -> dict[str, object]:
    """In MMMU-Pro's column and spelling only if the set was, since that is how it is known."""
    if isinstance(row.key, WrittenKey):
        return row.key.columns()
    if likeness is Likeness.NONE:
        return {"choices": row.options.texts}
    options = [list(row.options.texts)] if row.options.nested else list(row.options.texts)
    return {"options": repr(options) if row.likeness is Likeness.ITSELF else options}


@dataclass(frozen=True)
class OpenRun:
    dataset: OpenSet
    provider: Provider
    posing: Posing
    files: RunFolder
    limit: int | None = None

    @property
    def items(self) -> int:
        return min(self.limit or self.dataset.items, self.dataset.items)

    def unread_keys(self, on_progress: Callable[[int, int], None]) -> list[str]:
        """The ids of the items to be asked whose keys cannot be read. If all are so, an error."""
        unread = []
        for done, row in enumerate(islice(self.dataset.rows(), self.items), start=1):
            if isinstance(row.key, WrittenKey) and not row.key.is_read():
                unread.append(row.id)
            on_progress(done, self.items)
        if len(unread) == self.items:
            raise InputError(
                "No key in {file} can be read ({how}), so nothing was asked. Name the keys' column "
                "with --answer-column.",
                file=self.dataset.path,
                how="; ".join(self.dataset.reading.read_as),
            )
        return unread

    def finish(self, reader: Reader, pace: Pace) -> dict[str, Any]:
        """Start or resume the run. Returns what `lacre score` would print."""
        self.files.create()
        settings = self._settings()
        with open_journal(self.files.journal, Entry, settings, fresh_start=True) as journal:
            saved = {entry.position for entry in journal.entries()}
            self._check_extent(saved)
            result = self._ask(journal, pace)
            rows = islice(self.dataset.rows(), self.items)
            entries = journal.ordered(lambda entry: entry.position)
            letters = self.files.write_replies(
                zip(rows, entries, strict=True), self.dataset.likeness
            )
            # Replies that were saved earlier may have been read by another version's rules.
            is_read = reader is Reader.LACRE and not saved
            report = self.files.score(reader, letters if is_read else None)
            document = {
                "format": "lacre.run",
                "version": 1,
                "lacre": lacre.__version__,
                "written": datetime.now(UTC).isoformat(timespec="seconds"),
                "dataset": {"file": self.dataset.path.name, "items": self.dataset.items},
                "settings": settings,
                "tokens": {"input": result.input_tokens, "output": result.output_tokens},
                "seconds": round(result.seconds, 3),
                "reader": reader,
                **report["runs"][0],
            }
            write_whole(self.files.result, f"{json.dumps(document, indent=2)}\n".encode())
        return report

    def _settings(self) -> dict[str, JsonValue]:
        return {
            **self.provider.settings,
            "dataset": self.dataset.fingerprint(),
            "mode": self.files.run.mode,
            "presentation": self.files.run.presentation,
            "prompt": self.posing.prompt,
            "language": self.posing.language.value,
            "seed": self.posing.seed,
            # Only where they apply, so that a run which began without them resumes.
            **({"written_prompt": self.posing.written_prompt} if self.dataset.written else {}),
            **{f"{role}_column": it for role, it in self.dataset.reading.naming.given().items()},
        }

    def _check_extent(self, positions: set[int]) -> None:
        if (reached := max(positions, default=-1) + 1) > self.items:
            raise InputError(
                "This run has reached item {reached}. Raise --limit, or give another --out.",
                reached=reached,
            )
        if len(positions) < self.items:  # A run that goes on has no score until it ends.
            self.files.result.unlink(missing_ok=True)
            self.files.replies.unlink(missing_ok=True)

    def _ask(self, journal: Journal[Entry], pace: Pace) -> Result:
        # One thread: each drawing under way holds tens of megabytes.
        with ThreadPoolExecutor(1) as renderer:
            entries = islice(self.dataset.entries(), self.items)
            questions = self.posing.questions(entries, renderer)
            try:
                return asyncio.run(
                    run(questions, self.provider, journal, total=self.items, pace=pace)
                )
            except IncompleteError as error:
                raise self._explained(error) from None

    def _explained(self, error: IncompleteError) -> LacreError:
        """An open item is no secret, so it can be named and the server can be quoted."""
        if error.failure is None:
            return error
        row = next(islice(self.dataset.rows(), error.position, None))
        said = one_line(error.failure.said)[:MOST_QUOTED]
        cure = "Check that the server is running, its address, the model's name and the key. "
        return IncompleteError(
            "Item {item} got no reply ({reason}). {cure}{done} of {total} replies are saved, and "
            "there is no score until all are. The same command resumes.",
            item=row.id[:80],
            reason=f"{error.failure}: {said}" if said else error.failure,
            cure="" if error.values["done"] else cure,
            done=error.values["done"],
            total=self.items,
        )


def describe_run(
    model: str, mode: Mode, presentation: Presentation | None, dataset: OpenSet
) -> Run:
    """Without `presentation`, the one that the file is laid out for."""
    if presentation is Presentation.STANDARD and dataset.layout is Presentation.VISION:
        raise InputError(
            "{file} has each item only as an image, so it has no standard presentation. "
            "Give the standard file, or leave out --presentation.",
            file=dataset.path,
        )
    if not (name := one_line(model.encode(errors="replace").decode())):
        raise InputError("--name must not be blank.")
    shown = presentation or dataset.layout
    return Run(name, mode, shown, dataset.configuration if shown is Presentation.STANDARD else None)
