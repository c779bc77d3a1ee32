"""Finding logs among the user's files, and handing each to the reader of its kind."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from lacre.audit.sources.harness import inspect_logs, lm_results, lm_samples, own_outputs
from lacre.audit.sources.harness.alternatives import alerts
from lacre.audit.sources.harness.joining import join
from lacre.audit.sources.harness.rows import rows_of
from lacre.audit.sources.harness.runs import LoggedRun, section
from lacre.audit.sources.shapes import Reading, Results
from lacre.errors import InputError
from lacre.notes import Alert, Note
from lacre.tables.jsonl import first_object, read_jsonl
from lacre.tables.source import Source
from lacre.tables.text import read_head

MOST_FILES = 20_000
_HEAD = 256 * 1024
"""In bytes: how much of a file `_may_be_log` is shown."""

_OPENING = re.compile(r"[\s\ufeff]*(\[\s*)?\{")
_TELLING_KEY = re.compile(
    r'"(?:results|eval|config_general|model_configs|configs)"\s*:\s*\{'
    r'|"(?:doc_id|model_args|runs|sittings|ranking|[Oo]ptions|[Rr]esponse)"\s*:|"lacre\.\w+"'
)
_LOG_NAME = re.compile(r"[^.].*\.(jsonl?|eval)(\.gz|\.zst)?", re.IGNORECASE)


Marker = Callable[[Sequence[Source]], dict[str, Any]]
"""From reply files to the report of `lacre score`, with each run's marks. The site has none."""


def read_harness(
    sources: Sequence[Source | Path], reading: Reading, marker: Marker | None = None
) -> Results | None:
    """The results in these logs and folders, or None if they are all ordinary tables.

    A pipe is taken for a table unless `lacre.tables.text.rereadable` has been through it first.
    """
    found = _Found(reading, marker)
    tables = []
    for source in map(Source.of, sources):
        if source.path and source.path.is_dir():
            found.add_folder(source.path, source)
        elif not (found.is_journal(source.path) or found.add(source, named=True)):
            tables.append(source)
    if found.unfinished and not (found.files or tables):
        raise InputError(
            "The run of {file} has not finished. The same lacre run command resumes it.",
            file=found.unfinished[0],
        )
    if not found.files:
        return None
    if tables:
        raise _mixed(next(iter(found.files.values()))[0], tables[0])
    return found.results()


@dataclass
class _Found:
    reading: Reading
    marker: Marker | None
    files: dict[str, list[Source]] = field(default_factory=dict)  # by the kind that can be joined
    unfinished: list[Path] = field(default_factory=list)  # journals
    _runs: list[LoggedRun] = field(default_factory=list)
    _lm: lm_samples.LmRuns = field(default_factory=lm_samples.LmRuns)
    _samples: list[tuple[Source, dict[str, Any] | None]] = field(default_factory=list)
    _replies: dict[PurePath, list[Source]] = field(default_factory=dict)  # by folder
    _notes: list[Note] = field(default_factory=list)
    _seen: dict[Path, bool] = field(default_factory=dict)

    def add_folder(self, folder: Path, given: Source) -> None:
        paths = []
        for path in folder.rglob("*"):
            hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if _LOG_NAME.fullmatch(path.name) and not hidden and path.is_file():
                paths.append(path)
            if len(paths) > MOST_FILES:
                raise InputError(
                    "{folder} holds more than {limit} possible logs. Name a smaller folder.",
                    folder=folder,
                    limit=format(MOST_FILES, ","),
                )
        files = [replace(given, name=str(path), content=path) for path in sorted(paths)]
        added = [self.add(file, named=False) for file in files]
        journals = [self.is_journal(path) for path in sorted(folder.rglob("*.journal"))]
        if not any(added + journals):
            raise InputError(
                "The folder {folder} holds no harness logs. To read tables, name their files.",
                folder=folder,
            )

    def is_journal(self, path: Path | None) -> bool:
        """`lacre run` keeps one beside the replies, which it writes only when it has them all."""
        if path is None or not path.name.endswith((".journal", ".journal.lock")):
            return False
        if path.suffix == ".journal" and not path.with_suffix(".jsonl").exists():
            self.unfinished.append(path)
        return True

    def add(self, source: Source, *, named: bool) -> bool:
        """Whether the file is a log. One that is named twice is read once."""
        path = source.path.resolve() if source.path else None
        if path and self._seen.get(path):
            return True
        with _understood(source):
            kind = self._read(source, named)
        if kind:
            self.files.setdefault(kind, []).append(source)
        if path:
            self._seen[path] = bool(kind)
        return bool(kind)

    def results(self) -> Results:
        first, *others = (files[0] for files in self.files.values())
        if others:
            raise _mixed(first, others[0])
        if len(tests := self.files.get("sittings", [])) > 1:
            raise InputError(
                "{first} and {second} each hold a whole board. Give one: the latest.",
                first=tests[0],
                second=tests[1],
            )
        folders = {lm_results.place_of(source).parent for source, _ in self._samples}
        self._lm.one_folder = len(folders) == 1
        for source, document in self._samples:
            with _understood(source):
                self._read_samples(source, document)
        # A folder at a time, because the same name in another folder is another run.
        marked = [
            run
            for folder, replies in self._replies.items()
            if self.marker
            for run in own_outputs.read_score_report(
                self.marker(replies), str(folder), self.reading
            )
        ]
        notes = self._notes + [
            Alert("The run of {file} has not finished, so it is left out.", file=journal)
            for journal in self.unfinished
        ]
        runs = own_outputs.without_reports(self._runs, marked)
        runs += marked + self._lm.given + self._lm.made
        if self.reading.family_column and "scores" not in self.files:
            notes.append(Note("A log's families are its tasks, so the family column is not used."))
        if runs[0].setting:
            runs = own_outputs.in_setting(runs, self.reading.metric, notes)
            rows = own_outputs.undivided(rows_of(runs, self.reading, notes), self.reading)
        else:
            rows = rows_of(runs, self.reading, notes)
        joined = join(rows, self.reading, notes)
        notes += alerts(rows, self.reading, joined)
        return replace(joined.results, notes=tuple({str(note): note for note in notes}.values()))

    def _read(self, source: Source, named: bool) -> str | None:
        head, cluster = read_head(source, _HEAD), self.reading.cluster_column
        if head.startswith(b"PK\x03\x04"):
            from lacre.audit.sources.harness.inspect_archives import read_archive

            run = read_archive(source, cluster)
            self._runs += [run] if run else []
            return "inspect" if run else None
        if not _may_be_log(head):
            return None
        shrink: dict[str, Callable[[Any], object]] = {
            "samples": partial(_shrunk, "id", lambda one: inspect_logs.attempt_of(one, cluster)),
            "logs": partial(_shrunk, "doc_id", lambda one: lm_samples.sample_of(one, cluster)),
            "reductions": partial(_shrunk, "scorer", inspect_logs.reduced_by),
        }
        document = first_object(source, shrink)
        kind = self._take(document, source)
        if kind is None and named:
            _refuse_lookalikes(document, source)
        return kind

    def _take(self, document: dict[str, Any], source: Source) -> str | None:
        if inspect_logs.is_log(document):
            samples = document.get("samples") or ()
            reductions = filter(None, document.get("reductions") or ())
            self._runs.append(inspect_logs.read_log(document, samples, reductions, source))
            return "inspect"
        if lm_results.is_results(document):
            self._lm.given.append(lm_results.read_results(document, source))
            return "lm"
        if lm_samples.is_sample(document, source) or document.keys() >= {"logs", "model_configs"}:
            self._samples.append((source, None if "doc_id" in document else document))
            return "lm"
        if document.get("format") in ("lacre.board", "lacre.counts"):
            self._runs += own_outputs.read_sittings(document, source, self._notes)
            return "sittings"
        if self.marker and own_outputs.is_reply(document):
            self._replies.setdefault(lm_results.place_of(source).parent, []).append(source)
            return "scores"
        if document.get("format") == "lacre.run":
            document = {"runs": [document]}
        if own_outputs.is_score_report(document):
            self._runs += own_outputs.read_score_report(document, source.name, self.reading)
            return "scores"
        return None

    def _read_samples(self, source: Source, document: dict[str, Any] | None) -> None:
        if document:  # Early lmms-eval wrapped a task's samples in one object.
            name = str(section(document, "model_configs").get("task") or "")
            task = self._lm.task_for(source, lm_results.model_in(document), name)
            lm_samples.add_samples(task, document["logs"], source)
        else:
            lm_samples.add_samples(self._lm.task_for(source), self._records(source), source)

    def _records(self, source: Source) -> Iterator[lm_samples.Sample]:
        for line, record in read_jsonl(source):
            if record.get("doc_id") is None:
                raise InputError(
                    "{file}, line {line}: the sample has no doc_id. Mend or remove it.",
                    file=source,
                    line=line,
                )
            yield lm_samples.sample_of(record, self.reading.cluster_column)


def _may_be_log(head: bytes) -> bool:
    text = head.decode(json.detect_encoding(head), "ignore")
    return bool(_OPENING.match(text) and _TELLING_KEY.search(text))


def _shrunk(key: str, reduce: Callable[[Any], object], value: object) -> object:
    """A table may have an array of the same name, which holds something else."""
    return reduce(value) if isinstance(value, dict) and key in value else None


def _refuse_lookalikes(document: dict[str, Any], source: Source) -> None:
    keys = document.keys()
    if keys >= {"ranking", "resolution", "composition"}:
        raise InputError(
            "{file} is the report of an audit. Give the results that it was made from.", file=source
        )
    if own_outputs.is_reply(document):
        raise InputError(
            "{file} holds replies that are not marked yet. "
            "Audit it at the command line, or give what lacre score --json prints for it.",
            file=source,
        )


def _mixed(first: Source, second: Source) -> InputError:
    return InputError(
        "{first} and {second} are different kinds of results, which cannot be joined. "
        "Give one kind at a time.",
        first=first,
        second=second,
    )


@contextmanager
def _understood(source: Source) -> Iterator[None]:
    """Logs have no fixed schema, so one that was edited can fail at any field."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        raise InputError(
            "{file} looks like a log, but a field is missing or holds something unexpected "
            "({detail}). Give the file as it was first written.",
            file=source,
            detail=str(error)[:80],
        ) from error
