"""One model on one open set: ask what is not yet saved, then score and record it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from pydantic import JsonValue

import lacre
from lacre.errors import InputError, LacreError
from lacre.fields import one_line
from lacre.open_sets.questions import Posing
from lacre.open_sets.reading import OpenSet
from lacre.open_sets.run_folder import RunFolder
from lacre.open_sets.scoring import Reader, Run
from lacre.runner.journal import Journal, open_journal
from lacre.runner.provider import Provider
from lacre.runner.results import Entry, Result
from lacre.runner.retries import Patience
from lacre.runner.run import IncompleteError, Pace, run
from lacre.terms import Mode, Presentation

# No trial request comes first, so the first items are what finds a dead server.
PATIENCE = Patience(first_wait=0.5, attempts_to_reach=3)
MOST_QUOTED = 300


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
            letters = self.files.write_replies(zip(rows, entries, strict=True))
            # Replies that were saved earlier may have been read by another version's rules.
            is_read = reader is Reader.LACRE and not saved
            report = self.files.score(reader, letters if is_read else None)
            self.files.write_result(
                {
                    "lacre": lacre.__version__,
                    "written": datetime.now(UTC).isoformat(timespec="seconds"),
                    "dataset": {"file": self.dataset.path.name, "items": self.dataset.items},
                    "settings": settings,
                    "tokens": {"input": result.input_tokens, "output": result.output_tokens},
                    "seconds": round(result.seconds, 3),
                    "reader": reader,
                    **report["runs"][0],
                }
            )
        return report

    def _settings(self) -> dict[str, JsonValue]:
        return {
            **self.provider.settings,
            "dataset": self.dataset.fingerprint(),
            "mode": self.files.run.mode.value,
            "presentation": self.files.run.presentation.value,
            "prompt": self.posing.prompt,
            "language": self.posing.language.value,
            "seed": self.posing.seed,
        }

    def _check_extent(self, positions: set[int]) -> None:
        if (reached := max(positions, default=-1) + 1) > self.items:
            raise InputError(
                "This run has reached item {reached}. Raise --limit, or give another --out.",
                reached=reached,
            )
        if len(positions) < self.items:
            self.files.withdraw_result()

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
