"""What every kind of log is reduced to, before metrics are chosen and models are compared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, NamedTuple

from lacre.notes import Note


class Metric(NamedTuple):
    name: str
    variant: str = ""  # a filter, or one key of a scorer's values

    def __str__(self) -> str:
        return f"{self.name},{self.variant}" if self.variant else self.name


@dataclass
class Task:
    """One model's figures on one task, on the scale and in the order of its log."""

    totals: dict[Metric, float] = field(default_factory=dict)
    totals_given: bool = True  # or found beside the samples, and good only for checking them
    items: int | None = None  # behind the totals
    scores: dict[Metric, dict[str, float]] = field(default_factory=dict)  # by item
    logged: set[str] = field(default_factory=set)  # items with a record, scored or not
    expected: int | None = None  # items that the run is known to have had
    hashes: dict[str, str] = field(default_factory=dict)  # of each item's document
    prompts: dict[str, int] = field(default_factory=dict)  # checksums; wording may fairly vary
    clusters: dict[str, str] = field(default_factory=dict)
    lower_is_better: set[str] = field(default_factory=set)
    repeated: bool = False

    @property
    def metrics(self) -> list[Metric]:
        return list(dict.fromkeys([*self.totals, *self.scores]))


@dataclass
class LoggedRun:
    model: str
    tasks: dict[str, Task] = field(default_factory=dict)
    label: str = ""  # its name among the others, where that is more than the model
    stamp: str = ""  # when it ran
    folder: str = ""
    setting: str = ""  # Lacre's mode and presentation
    job: str = ""  # shared by a run and its retries
    unfinished: bool = False
    groups: dict[str, list[str]] = field(default_factory=dict)  # of tasks or of other groups
    weighs_items: bool = False  # its published total weighs each task by its items
    notes: list[Note] = field(default_factory=list, compare=False)

    @property
    def name(self) -> str:
        return self.label or self.model


def number(value: object) -> float | None:
    """A finite number, even one that was logged as text or as a truth value."""
    if not isinstance(value, int | float | str):
        return None
    try:
        parsed = float(value)
    except (ValueError, OverflowError):
        return None
    return parsed if isfinite(parsed) else None


def count(value: object) -> int | None:
    parsed = number(value)
    return int(parsed) if parsed and 1 <= parsed < 2**31 else None


def section(record: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """The object at the end of `keys`, or an empty one: logs omit or null what they lack."""
    found: Any = record
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else {}


def listed(names: Iterable[object], most: int = 8) -> str:
    texts = list(dict.fromkeys(map(str, names)))
    rest = f" … (+{len(texts) - most})" if len(texts) > most else ""
    return "; ".join(texts[:most]) + rest
