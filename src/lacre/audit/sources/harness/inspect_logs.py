"""Inspect's logs: one model on one task, as a JSON document or as a zip of them (.eval)."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from statistics import fmean
from typing import Any, NamedTuple

from lacre.audit.sources.harness.metrics import is_accuracy
from lacre.audit.sources.harness.runs import LoggedRun, Metric, Task, count, number, section
from lacre.notes import Note
from lacre.tables.source import Source

_GRADES = {"c": 1.0, "p": 0.5, "i": 0.0, "n": 0.0, "yes": 1.0, "no": 0.0, "true": 1.0, "false": 0.0}


class SampleEpoch(NamedTuple):
    """A sample in one epoch."""

    item: str
    epoch: str
    scores: dict[Metric, float]
    failed: bool
    prompt: int | None
    cluster: str | None


def is_log(document: dict[str, Any]) -> bool:
    return section(document, "eval").keys() >= {"task", "model"}


def attempt_of(sample: dict[str, Any], cluster_field: str | None) -> SampleEpoch:
    failed = bool(sample.get("error"))
    scorers = section(sample, "scores") or {"score": section(sample, "score")}
    scores = {}
    for scorer in () if failed else scorers:
        value = section(scorers, scorer).get("value")
        for key, part in value.items() if isinstance(value, dict) else [("", value)]:
            if (grade := _GRADES.get(str(part).lower(), number(part))) is not None:
                scores[Metric(scorer, key)] = grade
    prompt = sample.get("input")
    cluster = section(sample, "metadata").get(cluster_field) if cluster_field else None
    return SampleEpoch(
        str(sample["id"]),
        str(sample.get("epoch", 1)),
        scores,
        failed,
        # Only its start, because a summary cuts a long input short.
        zlib.crc32(json.dumps(prompt.split()[:20]).encode()) if isinstance(prompt, str) else None,
        None if cluster is None else str(cluster),
    )


def read_log(header: dict[str, Any], attempts: Iterable[SampleEpoch], source: Source) -> LoggedRun:
    spec, results = header["eval"], section(header, "results")
    epochs = count(section(spec, "config").get("epochs")) or 1
    latest = list({(attempt.item, attempt.epoch): attempt for attempt in attempts}.values())
    task = _task(latest)
    task.totals = _totals(results)
    task.expected = (count(results.get("total_samples")) or 0) // epochs or None
    task.items = (count(results.get("completed_samples")) or 0) // epochs or task.expected
    task.repeated |= epochs > 1
    run = LoggedRun(str(spec["model"]), {str(spec["task"]).rpartition("/")[2]: task})
    run.stamp = _in_utc(str(spec.get("created") or ""))
    if header.get("status") != "success":
        run.unfinished = True
        run.notes.append(
            Note(
                "{file} is the log of a run that did not finish, with {n} items so far. "
                "Those that finish first may be the easier ones.",
                file=source.name,
                n=len(task.logged),
            )
        )
    if failures := sum(attempt.failed for attempt in latest):
        run.notes.append(
            Note(
                "{file}: samples that ended in an error count as missing, not as wrong ({n}).",
                file=source.name,
                n=failures,
            )
        )
    run.job = str(spec.get("task_id") or "")
    return run


def _in_utc(created: str) -> str:
    """Converting a log between formats changes the zone in which its time is written."""
    try:
        moment = datetime.fromisoformat(created)
    except ValueError:
        return created
    return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()


def _task(attempts: list[SampleEpoch]) -> Task:
    task = Task()
    grades: dict[Metric, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for attempt in attempts:
        task.repeated |= attempt.item in task.logged
        task.logged.add(attempt.item)
        for metric, grade in attempt.scores.items():
            grades[metric][attempt.item].append(grade)
        if attempt.prompt is not None:
            task.prompts[attempt.item] = attempt.prompt
        if attempt.cluster is not None:
            task.clusters[attempt.item] = attempt.cluster
    for metric, by_item in grades.items():
        task.scores[metric] = {item: fmean(repeats) for item, repeats in by_item.items()}
    return task


def _totals(results: dict[str, Any]) -> dict[Metric, float]:
    totals: dict[Metric, float] = {}
    # The first format had one unnamed score, with its metrics at the top.
    entries = results.get("scores") or [{"name": "score", "metrics": results.get("metrics")}]
    for entry in sorted(entries, key=lambda entry: entry.get("reducer") not in (None, "mean")):
        name, scorer = str(entry["name"]), str(entry.get("scorer") or entry["name"])
        figures = {
            key.rpartition("/")[2]: value
            for key in section(entry, "metrics")
            if (value := number(section(entry, "metrics", key).get("value"))) is not None
        }
        main = next((key for key in ("accuracy", "mean") if key in figures), None)
        if main:
            totals.setdefault(Metric(scorer, "" if name == scorer else name), figures[main])
            continue
        for key in filter(is_accuracy, figures):
            totals.setdefault(Metric(name, key), figures[key])
    return totals
