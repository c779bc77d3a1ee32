"""Which rows and tasks are compared: runs become rows, and the user's choices are applied."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import PurePath

from lacre.audit.sources.harness.runs import LoggedRun, listed
from lacre.audit.sources.shapes import Reading
from lacre.errors import InputError
from lacre.notes import Note


def rows_of(runs: Sequence[LoggedRun], reading: Reading, notes: list[Note]) -> list[LoggedRun]:
    """A row for each model, or for each time that it took the same task."""
    namesakes: dict[str, list[LoggedRun]] = defaultdict(list)
    for run in runs:
        namesakes[run.name].append(run)
    rows = [row for same in namesakes.values() for row in _joined(_distinct(same, notes), notes)]
    taken: Counter[str] = Counter()
    for row in rows:
        taken[name := row.name] += 1
        row.label = f"{name} #{taken[name]}" if taken[name] > 1 else name
    rows = _without(rows, reading.exclude)
    notes.extend(note for row in rows for note in row.notes)
    scored = [row for row in rows if _has_scores(row)]
    if not scored:
        raise InputError(
            "The logs of {models} hold no scores. Score them with their harness first.",
            models=listed(row.name for row in rows),
        )
    if unscored := [row.name for row in rows if not _has_scores(row)]:
        notes.append(Note("Left out for having no scores: {models}.", models=listed(unscored)))
    return scored


def families_of(
    rows: Sequence[LoggedRun], reading: Reading, notes: list[Note]
) -> dict[str, list[str]]:
    """The tasks of each family, all of which every row has."""
    names = _Names(rows)
    tasks = names.expand(reading.columns) if reading.columns else names.tasks
    ignored = set(names.expand(reading.ignore))
    tasks = [task for task in tasks if task not in ignored]
    families = {task: [task] for task in tasks}
    if reading.families:
        kept = set(tasks)
        families = {
            family: [task for task in names.expand(members) if task in kept]
            for family, members in reading.families.items()
        }
        placed = Counter(task for members in families.values() for task in members)
        if twice := [task for task, times in placed.items() if times > 1]:
            raise InputError(
                "These tasks are in more than one family: {tasks}. Put each in one.",
                tasks=listed(twice),
            )
        if loose := [task for task in tasks if task not in placed]:
            notes.append(Note("In no family, and so left out: {tasks}.", tasks=listed(loose)))
        tasks = list(placed)
    if not tasks:
        raise InputError("Every task has been left out. Keep at least one.")
    shared = {task for task in tasks if all(task in row.tasks for row in rows)}
    if not shared:
        raise InputError(
            "The models share no task: {tasks}. Give logs of the same tasks, "
            "or leave models out with --exclude.",
            tasks=listed(f"{row.name} ({listed(row.tasks, 3)})" for row in rows),
        )
    if len(shared) < len(tasks):
        notes.append(
            Note(
                "Left out because some models ({models}) lack them: {tasks}.",
                models=listed(row.name for row in rows if not row.tasks.keys() >= set(tasks)),
                tasks=listed(task for task in tasks if task not in shared),
            )
        )
    return only(families, shared)


def only(families: dict[str, list[str]], tasks: Iterable[str]) -> dict[str, list[str]]:
    kept = set(tasks)
    narrowed = {name: [task for task in own if task in kept] for name, own in families.items()}
    return {name: own for name, own in narrowed.items() if own}


class _Names:
    """What a user may call tasks: by name, by their group's name, or by a pattern."""

    def __init__(self, rows: Sequence[LoggedRun]) -> None:
        self.tasks = list(dict.fromkeys(task for row in rows for task in row.tasks))
        self._groups = {group: members for row in rows for group, members in row.groups.items()}

    def expand(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(task for name in names for task in self._meant_by(name)))

    def _meant_by(self, name: str) -> list[str]:
        within, unopened = set(), [name]
        while unopened:
            if (member := unopened.pop()) not in within:
                within.add(member)
                unopened += self._groups.get(member, [])
        pattern = name.casefold().rpartition("/")[2]  # Inspect's tasks lose their package.
        found = [task for task in self.tasks if task in within] or [
            task for task in self.tasks if fnmatchcase(task.casefold(), pattern)
        ]
        if not found:
            raise InputError(
                "The logs have no task called {name}. They have: {tasks}.",
                name=name,
                tasks=listed(self.tasks, 30),
            )
        return found


def _has_scores(row: LoggedRun) -> bool:
    return any(task.metrics for task in row.tasks.values())


def _distinct(runs: list[LoggedRun], notes: list[Note]) -> list[LoggedRun]:
    """One model's runs, without copies of a log and without failures that were retried."""
    finished = {run.job for run in runs if run.job and not run.unfinished}
    kept: dict[str, list[LoggedRun]] = defaultdict(list)
    for run in runs:
        copied = run.stamp and any(run.tasks == other.tasks for other in kept[run.stamp])
        if copied or (run.unfinished and run.job in finished):
            notes.append(
                Note("A copied or retried log of {model} is counted once.", model=run.name)
            )
        else:
            kept[run.stamp].append(run)
    return [run for stamp in sorted(kept) for run in kept[stamp]]


def _joined(runs: list[LoggedRun], notes: list[Note]) -> list[LoggedRun]:
    rows: list[LoggedRun] = []
    for run in runs:
        free = [row for row in rows if not run.setting and row.tasks.keys().isdisjoint(run.tasks)]
        if row := min(free, key=lambda row: row.folder != run.folder, default=None):
            row.tasks |= run.tasks
            row.groups |= run.groups
            row.notes += run.notes
            row.weighs_items = False
        else:
            rows.append(replace(run))
    if 1 < len(rows) < len(runs):
        notes.append(
            Note(
                "{model} took some tasks more than once. Its runs on different tasks are joined "
                "by folder and in order of time; name fewer logs to choose among them.",
                model=runs[0].name,
            )
        )
    if len(rows) > 1:
        folders = [PurePath(row.folder).name for row in rows]
        stamps = [row.stamp for row in rows]
        numbers = [f"#{place}" for place in range(1, len(rows) + 1)]
        marks = next(m for m in (folders, stamps, numbers) if all(m) and len(set(m)) == len(m))
        for row, mark in zip(rows, marks, strict=True):
            row.label = f"{row.name} ({mark})"
        notes.append(
            Note(
                "Runs of the same model are kept apart: {models}.",
                models=listed(row.name for row in rows),
            )
        )
    return rows


def _without(rows: list[LoggedRun], excluded: Sequence[str]) -> list[LoggedRun]:
    kept = rows
    for name in excluded:
        wanted = name.strip().casefold()
        if not any(wanted in (row.model.casefold(), row.name.casefold()) for row in rows):
            raise InputError(
                "The logs have no model called {name}. They have: {models}.",
                name=name,
                models=listed((row.name for row in rows), 30),
            )
        kept = [row for row in kept if wanted not in (row.model.casefold(), row.name.casefold())]
    if not kept:
        raise InputError("Every model has been left out. Keep at least one.")
    return kept
