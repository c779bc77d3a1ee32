"""Marking MMMU-Pro reply files: an item's columns and a `response` in each record.

The stored `pred_indexs` and `if_right` are never read, because they include random guesses.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from lacre.errors import InputError
from lacre.items.option_lists import OptionList, parse_options
from lacre.open_sets import mmmu_pro
from lacre.open_sets.scoring import Mark, MarkedRun, Reader, Run, mark_reply
from lacre.tables.jsonl import read_jsonl

MOST_REPLIES = 1_000_000
"""In one file."""

_REQUIRED = ("id", "options", "answer", "response")


@dataclass(frozen=True)
class _Record:
    item: str
    subject: str
    options: OptionList
    key: str
    reply: str
    stop: str


@dataclass
class _Pile:
    """One run's marks so far. Of a reply only a digest is kept, to recognise a repeat."""

    marks: list[Mark] = field(default_factory=list)
    seen: dict[str, tuple[bytes, Path, int]] = field(default_factory=dict)
    repeats: int = 0


class ReplyFiles:
    """Gathers files into runs. Files of one run are joined, and an item counts once."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._piles: dict[Run, _Pile] = {}

    def add(self, path: Path, run: Run, known: Mapping[str, str] | None = None) -> Iterator[int]:
        """Mark the file's replies, yielding how many are done after each.

        `known` has, by id, the letters that the reader has already found in them.
        """
        pile = self._piles.setdefault(run, _Pile())
        done = 0
        for done, (line, row) in enumerate(read_jsonl(path), start=1):
            if done > MOST_REPLIES:
                raise InputError(
                    "{file} holds more than {limit} replies, which is the limit. Split it.",
                    file=path,
                    limit=f"{MOST_REPLIES:,}",
                )
            self._mark(pile, _record(row, path, line), path, line, known or {})
            yield done
        if not done:
            raise InputError("{file} holds no replies. Check that it is the right file.", file=path)

    def runs(self) -> list[MarkedRun]:
        return [MarkedRun(run, pile.marks) for run, pile in self._piles.items()]

    def notes(self) -> Iterator[str]:
        """What a reader of the scores should know about the files."""
        for run, pile in self._piles.items():
            if pile.repeats:
                yield f"{run}: repeated records were counted once ({pile.repeats:,})."
            for cause, count in Counter(mark.cause for mark in pile.marks if mark.cause).items():
                yield f"{run}: {cause} replies count as unread, and so as wrong ({count:,})."
            subjects = {mark.subject for mark in pile.marks}
            other = mmmu_pro.OTHER_DISCIPLINE
            strange = sorted(name for name in subjects if mmmu_pro.discipline_of(name) == other)
            if strange:
                names = ", ".join(name[:40] for name in strange[:5]) + ", …" * (len(strange) > 5)
                yield f"{run}: subjects that MMMU-Pro lacks are under {other} ({names})."
            if len(pile.marks) != mmmu_pro.ITEMS and len(strange) < len(subjects):
                yield (
                    f"{run}: MMMU-Pro has {mmmu_pro.ITEMS:,} items and this run has "
                    f"{len(pile.marks):,}, so its score is not comparable with published ones."
                )

    def _mark(
        self, pile: _Pile, record: _Record, path: Path, line: int, known: Mapping[str, str]
    ) -> None:
        digest = sha256(ascii(record).encode()).digest()
        if record.item in pile.seen:
            earlier, first_path, first_line = pile.seen[record.item]
            if earlier != digest:
                raise InputError(
                    "{file}, line {line}: item {item} has a different record in {first_file}, "
                    "line {first_line}, for the same model, mode and presentation. Keep one of "
                    "the two, or give separate runs separate names.",
                    file=path,
                    line=line,
                    item=record.item[:80],
                    first_file=first_path,
                    first_line=first_line,
                )
            pile.repeats += 1
            return
        pile.seen[record.item] = digest, path, line
        pile.marks.append(
            mark_reply(
                record.reply,
                item=record.item,
                subject=record.subject,
                options=record.options,
                key=record.key,
                reader=self._reader,
                stop=record.stop,
                known=known.get(record.item),
            )
        )


def _record(stored: dict[str, Any], path: Path, line: int) -> _Record:
    row = {name.strip().casefold(): value for name, value in stored.items()}
    place = {"file": path, "line": line}
    if missing := [name for name in _REQUIRED if name not in row]:
        raise InputError(
            "{file}, line {line}: the record has no {missing}. Each needs {required}.",
            missing=" or ".join(missing),
            required=", ".join(_REQUIRED),
            **place,
        )
    try:
        options = parse_options(row["options"])
    except ValueError as fault:
        raise InputError(
            "{file}, line {line}: the options {fault}. Write them like ['red', 'green'].",
            fault=fault,
            **place,
        ) from fault
    item = _text(row, "id", place).strip()
    if not item:
        raise InputError("{file}, line {line}: the id is empty. Give each item its own.", **place)
    key = _text(row, "answer", place).strip().upper()
    if key not in options.letters:
        raise InputError(
            "{file}, line {line}: the answer must be the correct option's letter, A to {last}.",
            last=options.letters[-1],
            **place,
        )
    subject = mmmu_pro.subject_of(_text(row, "subject", place), item)
    stop = row["stop"] if isinstance(row.get("stop"), str) else ""
    return _Record(item, subject, options, key, _text(row, "response", place), stop)


def _text(row: dict[str, Any], column: str, place: dict[str, object]) -> str:
    value = row.get(column)
    if isinstance(value, list) and len(value) == 1:  # as harnesses store a single sample
        value = value[0]
    if isinstance(value, list | dict):
        raise InputError(
            "{file}, line {line}: the {column} is a list or an object. Give it as one text.",
            column=column,
            **place,
        )
    return "" if value is None or value != value else str(value)  # pandas writes a blank as NaN
