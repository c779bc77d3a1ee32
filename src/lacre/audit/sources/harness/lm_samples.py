"""The samples files of lm-evaluation-harness and lmms-eval: a record per document and filter."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from lacre.audit.sources.harness.lm_results import STAMP, stem_of
from lacre.audit.sources.harness.metrics import is_accuracy
from lacre.audit.sources.harness.runs import Metric, Task, number, section
from lacre.errors import InputError
from lacre.tables.source import Source

_REPLIES = {"filtered_resps", "resps", "doc_hash"}
_NOT_SCORES = {
    *_REPLIES,
    *("doc_id", "doc", "target", "arguments", "filter", "metrics", "prompt_hash", "target_hash"),
    *("input", "input_media", "submission", "token_counts", "task", "task_name", "id"),
}
_MARKS = ("score", "scores", "correct", "is_correct", "true_false", "acc", "accuracy")
_PREDICTIONS = ("parsed_pred", "pred_answer", "prediction", "pred")
_KEYS = ("answer", "ground_truth", "gt_answer", "gt", "target")


class Sample(NamedTuple):
    item: str
    filter: str | None
    scores: dict[str, float]
    doc_hash: str | None
    cluster: str | None


def is_sample(record: dict[str, Any], source: Source) -> bool:
    # People strip the replies to save space, and then only the name tells.
    logged = bool(record.keys() & _REPLIES) or "samples_" in stem_of(source)
    # A table that someone made from samples has gained a column for the model.
    return "doc_id" in record and logged and "model" not in record


def sample_of(record: dict[str, Any], cluster_field: str | None) -> Sample:
    names = record.get("metrics")
    if not isinstance(names, list):
        names = [key for key in record if key not in _NOT_SCORES]
    marks = {name: _mark(name, record.get(name)) for name in names}
    cluster = (record | section(record, "doc")).get(cluster_field) if cluster_field else None
    return Sample(
        str(record["doc_id"]).removesuffix(".0"),
        str(record["filter"]) if "filter" in record else None,
        {name: mark for name, mark in marks.items() if mark is not None},
        record.get("doc_hash"),
        None if cluster is None else str(cluster),
    )


def task_name(source: Source, known: Iterable[str]) -> str:
    """The task is only in the file's name. `known` are the tasks of its results file."""
    name = re.sub(r"^.*?samples_| \(\d+\)$", "", STAMP.sub("", stem_of(source))).strip("_ ")
    # Early versions put the model's arguments before the task.
    endings = [task for task in known if name == task or ("__" in name and name.endswith(task))]
    return max(endings, key=len, default=name)


def add_samples(task: Task, samples: Iterable[Sample], source: Source) -> None:
    filters = list(dict.fromkeys(metric.variant for metric in task.totals))
    repeats: Counter[str] = Counter()
    for sample in samples:
        item = sample.item
        variant = sample.filter or _unnamed_filter(repeats[item], filters)
        repeats[item] += 1
        task.logged.add(item)
        for name, mark in sample.scores.items():
            metric = Metric(name, "" if variant == "none" else variant)
            if task.scores.setdefault(metric, {}).setdefault(item, mark) != mark:
                raise InputError(
                    "{file}: document {item} has two different scores for {metric}. "
                    "Give each run its own file.",
                    file=source,
                    item=item,
                    metric=str(metric),
                )
        if sample.doc_hash:
            task.hashes[item] = str(sample.doc_hash)
        if sample.cluster is not None:
            task.clusters[item] = sample.cluster
    if len(task.hashes) > 1 and len(set(task.hashes.values())) == 1:
        task.hashes.clear()  # Some versions of lmms-eval hash a document that they have removed.


def _unnamed_filter(repeat: int, filters: Sequence[str]) -> str:
    """Older logs repeat a document for each filter, in order, without saying which is which."""
    if repeat < len(filters):
        return filters[repeat]
    return f"#{repeat + 1}" if repeat else ""


def _mark(name: str, value: object) -> float | None:
    if isinstance(value, list) and value and all(isinstance(part, bool) for part in value):
        return sum(value) / len(value)
    if not isinstance(value, dict):
        return number(value)
    for key in (name, *_MARKS):
        if (mark := number(value.get(key))) is not None:
            return mark
    prediction = next((key for key in _PREDICTIONS if key in value), None)
    answer = next((value[key] for key in _KEYS if value.get(key) not in (None, "?", "")), None)
    if prediction is None or answer is None or not is_accuracy(name):
        return None
    said = value[prediction]
    is_open = isinstance(said, list) and value.get("question_type") != "multiple-choice"
    return float(any(_agree(p, a, is_open) for p in _each(said) for a in _each(answer)))


def _each(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _agree(prediction: object, answer: object, is_open: bool) -> bool:
    """As MMMU marks: a letter exactly, a number to two places, an open answer by containment."""
    said, key = (str(text).strip().casefold() for text in (prediction, answer))
    if (value := number(key.replace(",", ""))) is not None:
        guess = number(said.replace(",", ""))
        return guess is not None and round(guess, 2) == round(value, 2)
    return said == key or (is_open and len(key) > 1 and key in said)
