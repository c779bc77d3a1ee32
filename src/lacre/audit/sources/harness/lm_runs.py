"""Putting each samples file with the results file of its run."""

from dataclasses import dataclass, field
from pathlib import Path

from lacre.audit.sources.harness import lm_results, lm_samples
from lacre.audit.sources.harness.documents import first_object
from lacre.audit.sources.harness.runs import Run, Task
from lacre.errors import InputError
from lacre.notes import Note
from lacre.tables.source import Source


@dataclass
class LmRuns:
    """Results files are added first. A run is known by its folder and its timestamp."""

    given: list[Run] = field(default_factory=list)  # by results files
    made: list[Run] = field(default_factory=list)  # from samples without one
    one_folder: bool = False  # holds all the samples, so that it cannot tell models apart
    _beside: dict[tuple[str, str], Run | None] = field(default_factory=dict)
    _from_samples: dict[tuple[str, str, str], Run] = field(default_factory=dict)

    def task_for(self, source: Source, model: str = "", name: str = "") -> Task:
        """The task that this file's samples belong to. Few files state their model or task."""
        key = str(lm_results.place_of(source).parent), lm_results.stamp_of(source)
        if run := self._results_of(*key):
            name = name or lm_samples.task_name(source, run.tasks)
            if not run.tasks.setdefault(name, Task()).logged:
                return run.tasks[name]
        if key not in self._beside:
            self._beside[key] = _results_beside(source.path, key[1])
        beside = self._beside[key]
        called = ""
        if not (beside or name):
            called, name = self._renamed(source)
        name = name or lm_samples.task_name(source, beside.tasks if beside else ())
        run = self._from_samples.get((*key, called))
        if run is None or name in run.tasks:
            run = _named_run(source, beside.model if beside else model, called)
            self._from_samples[*key, called] = run
            self.made.append(run)
        run.tasks[name] = beside.tasks.pop(name, Task()) if beside else Task()
        run.tasks[name].totals_given = False
        if beside:
            run.groups = beside.groups
        return run.tasks[name]

    def _renamed(self, source: Source) -> tuple[str, str]:
        """The model and task, where someone has put the model in the file's name."""
        stem = lm_results.stem_of(source)
        before, samples, _ = lm_results.STAMP.sub("", stem).partition("samples_")
        if samples:
            return before.strip("_-. "), ""
        if self.one_folder and not stem.startswith("pretrained__"):
            return stem, "samples"
        return "", ""

    def _results_of(self, folder: str, stamp: str) -> Run | None:
        same_time = [run for run in self.given if run.stamp == stamp]
        same_place = [run for run in same_time if run.folder == folder]
        # lmms-eval stamps to the second, so runs launched together can share a stamp.
        found = same_place or (same_time if "." in stamp else [])
        return found[0] if len(found) == 1 else None


def _named_run(source: Source, model: str, called: str) -> Run:
    stamp = lm_results.stamp_of(source)
    name = model or called or lm_results.folder_name(source) or stamp or source.name
    run = Run(name, stamp=stamp, folder=str(lm_results.place_of(source).parent))
    if not model:
        run.notes.append(
            Note(
                "Samples do not name their model, and these have no results file beside them, "
                "so the model is called {model}.",
                model=name,
            )
        )
    return run


def _results_beside(samples: Path | None, stamp: str) -> Run | None:
    if samples is None:
        return None
    for path in sorted(samples.parent.glob("*results*.json*")):
        source = Source.of(path)
        if lm_results.stamp_of(source) != stamp or "samples_" in path.name or not path.is_file():
            continue
        try:
            document = first_object(source, {})
            if lm_results.is_results(document):
                return lm_results.read_results(document, source)
        except (InputError, AttributeError, TypeError):
            continue  # A file that was not asked for must not stop the reading.
    return None
