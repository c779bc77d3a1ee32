"""What a run on an open set leaves in its folder, which other runs may share."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lacre.errors import InputError
from lacre.files import write_whole
from lacre.open_sets.reply_files import ReplyFiles
from lacre.open_sets.rows import Row
from lacre.open_sets.run_names import file_stem
from lacre.open_sets.scoring import STOPS, Reader, Run
from lacre.runner.results import Entry
from lacre.terms import Presentation

LONGEST_STEM = 230
"""In bytes. File systems allow a name 255."""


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

    def withdraw_result(self) -> None:
        """A run that goes on to more items has no score until it ends."""
        self.result.unlink(missing_ok=True)
        self.replies.unlink(missing_ok=True)

    def write_replies(self, replies: Iterable[tuple[Row, Entry]]) -> dict[str, str]:
        """Returns, by id, the letters that were read as the replies came."""
        letters = {}
        draft = self._file("draft")  # the journal's lock covers it
        try:
            with draft.open("wb") as file:
                for row, entry in replies:
                    line = json.dumps(_record(row, entry), ensure_ascii=False)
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

    def write_result(self, result: Mapping[str, object]) -> None:
        document = {"format": "lacre.run", "version": 1, **result}
        write_whole(self.result, f"{json.dumps(document, indent=2)}\n".encode())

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


def _record(row: Row, entry: Entry) -> dict[str, object]:
    options = list(row.options.texts)
    return {
        "id": row.id,
        **({"question": row.question} if row.question else {}),
        "options": repr([options] if row.options.nested else options),
        "answer": row.answer,
        "subject": row.subject,
        "response": entry.text,
        **({"reasoning": entry.reasoning} if entry.reasoning else {}),
        "stop": entry.outcome if entry.outcome in STOPS else "finished",
        "seconds": round(entry.seconds, 3),
        "input_tokens": entry.input_tokens,
        "output_tokens": entry.output_tokens,
    }
