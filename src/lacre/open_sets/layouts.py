"""Reading the id, question, options and key of each record, in any of the common layouts."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from lacre.errors import InputError
from lacre.items.described.headings import asking_headings
from lacre.items.option_lists import OptionList
from lacre.open_sets import mmmu_pro
from lacre.open_sets.cells import Cells, storable
from lacre.open_sets.choices import Choices, Readings, read_choices, without_labels
from lacre.open_sets.columns import (
    Naming,
    Notation,
    find_columns,
    flattened,
    holds_scores,
    plain,
    some_of,
)
from lacre.open_sets.records import Place, Records
from lacre.open_sets.written_keys import WrittenKey, as_text, key_text

NO_OPTIONS = OptionList(())

_MEANINGS = {
    Notation.LETTER: "an option's label",
    Notation.FROM_ZERO: "an option's number, from 0",
    Notation.FROM_ONE: "an option's number, from 1",
    Notation.TEXT: "an option's text",
}


class Keyed(NamedTuple):
    """What an item's row and the record of a reply to it have in common."""

    id: str
    """Empty if the file has no such column."""
    subject: str
    question: str
    options: OptionList
    key: int | WrittenKey
    """An option is counted from zero."""
    likeness: mmmu_pro.Likeness

    @property
    def answer(self) -> str:
        return self.options.letters[self.key] if isinstance(self.key, int) else self.key.text


@dataclass
class Layout:
    """One dataset or file of replies. What a lone row leaves open, all its rows settle."""

    records: Callable[[], Records]
    """Starts afresh at each call."""
    naming: Naming
    of_replies: bool = False
    read_as: dict[str, None] = field(default_factory=dict)
    """How the rows so far were understood, for the user to check."""
    _doubts: dict[str, Place] = field(default_factory=dict)
    _tally: Counter[str] = field(default_factory=Counter)

    def cells(self, stored: Mapping[str, Any], place: Place) -> Cells:
        record = flattened(stored)
        try:
            columns = find_columns(tuple(record), self.naming, of_replies=self.of_replies)
        except ValueError as fault:
            raise place.fault("{fault}", fault=fault) from fault
        needed = ("answer", "response") if self.of_replies else ("answer",)
        if missing := [role for role in needed if not columns.by_role[role]]:
            raise place.fault(
                "the record has no {missing}. Its columns are: {names}. Name the right one with "
                "{flags}.",
                missing=" or ".join(missing),
                names=some_of(record, 30),
                flags=" and ".join(f"--{role}-column" for role in missing),
            )
        return Cells(place, record, columns)

    def keyed(self, cells: Cells) -> Keyed:
        id_column = cells.columns.first("id")
        item = cells.text(id_column).strip()
        if id_column and not item:
            raise cells.place.fault("the id is empty. Give each item its own.")
        question, choices = self._question(cells), self._choices(cells)
        subject = cells.text(cells.filled("subject"))
        key = self._option(cells, choices) if choices else self._written(cells)
        options = choices.options if choices else NO_OPTIONS
        if choices and _is_as_mmmu_pro(cells):
            is_literal = isinstance(cells.record[cells.columns.by_role["options"][0]], str)
            likeness = mmmu_pro.likeness_of(item, subject, is_literal=is_literal)
            return Keyed(item, mmmu_pro.subject_of(subject, item), question, options, key, likeness)
        subject = subject[: mmmu_pro.LONGEST_SUBJECT].strip() or mmmu_pro.UNKNOWN_SUBJECT
        return Keyed(item, subject, question, options, key, mmmu_pro.Likeness.NONE)

    def notes(self) -> Iterator[str]:
        """The guesses that could change a score, among the rows so far."""
        for doubt, place in self._doubts.items():
            yield f"{place}: {doubt}"
        if 2 * self._tally["like labels"] > self._tally["written"] > 2:
            yield (
                "The keys look like options' labels, but no options were found, so they are marked "
                "as written answers. If the options have a column, name it with --options-column."
            )

    def _question(self, cells: Cells) -> str:
        parts = [*cells.columns.by_role["context"], cells.filled("question")]
        if self.of_replies:  # Only to tell items apart, so nothing in it is a fault.
            parts = [it for it in parts if it and isinstance(cells.record[it], str)]
        texts = {name: text for name in parts if (text := cells.text(name)).strip()}
        if texts and not self.of_replies:
            self.read_as[f"the question is {' and '.join(f'“{it}”' for it in texts)}"] = None
        return "\n\n".join(texts.values())

    def _choices(self, cells: Cells) -> Choices | None:
        columns = cells.columns
        stored: object = cells.record[name] if (name := cells.filled("options")) else None
        if holds_scores(name) and isinstance(stored, dict):
            stored = self._shuffled(cells, list(stored))
        elif columns.wrong_options:
            stored = self._shuffled(
                cells, [_key_of(cells), *map(cells.text, columns.wrong_options)]
            )
        elif columns.each_option:
            stored = texts = [as_text(cells.record[it]).strip() for it in columns.each_option]
            while texts and not texts[-1]:
                texts.pop()
            if "" in texts:
                raise cells.place.fault("an option before the last is empty. Fill it or close up.")
        try:
            choices = read_choices(stored)
        except ValueError as fault:
            raise cells.place.fault(
                "the options {fault}. Write them like ['red', 'green'].", fault=fault
            ) from fault
        if choices is None:
            return None
        options = OptionList(tuple(map(storable, choices.options.texts)), choices.options.nested)
        choices = Choices(options, choices.labels)
        return choices if _is_as_mmmu_pro(cells) else without_labels(choices)

    def _shuffled(self, cells: Cells, options: list[str]) -> list[str]:
        """By the question alone, so that every model gets the same order."""
        if self.of_replies:
            raise cells.place.fault(
                "the options are not in the order in which they were asked, so a reply's letter "
                "means nothing. Add them in that order, in a column “options”."
            )
        texts = [text.strip() for text in options if text.strip()]
        Random(cells.text(cells.filled("question"))).shuffle(texts)
        self.read_as["the options are shuffled"] = None
        return texts

    def _option(self, cells: Cells, choices: Choices) -> int:
        readings = self._readings(cells, choices)
        if not readings:
            raise cells.place.fault(
                "the answer must be the correct option's letter, A to {last}, its number or its "
                "text{said}. If it is a written answer, give --options-column none.",
                last=choices.options.letters[-1],
                said=f", as --answer-format {it} says" if (it := self.naming.notation) else "",
            )
        fitting = list(readings)
        if _is_as_mmmu_pro(cells) and Notation.LETTER in readings:
            fitting = [Notation.LETTER]
        elif fitting[1:] or {Notation.FROM_ZERO, Notation.FROM_ONE} & {*fitting}:
            fitting = self._settled(cells, readings)
        self.read_as[f"the key “{cells.filled('answer')}” is {_MEANINGS[fitting[0]]}"] = None
        return readings[fitting[0]]

    def _readings(self, cells: Cells, choices: Choices) -> Readings:
        is_text = cells.columns.wrong_options or holds_scores(cells.filled("answer"))
        key, only = _key_of(cells), Notation.TEXT if is_text else self.naming.notation
        return {it: place for it, place in choices.readings(key).items() if only in (None, it)}

    def _settled(self, cells: Cells, readings: Readings) -> list[Notation]:
        fitting = [it for it in Notation if it in readings and it in self._shared]
        if not fitting and len(set(readings.values())) == 1 and Notation.TEXT in readings:
            return [Notation.TEXT]
        if len({readings[it] for it in fitting}) == 1 or Notation.LETTER in fitting:
            return fitting
        if (
            Notation.FROM_ZERO in fitting
            and plain(cells.columns.first("options") or "") == "choices"
        ):
            doubt = (
                "the keys were counted from 0, as in MMLU, but they can be read another way. If "
                "they are meant otherwise, say how with --answer-format."
            )
            self._doubts.setdefault(doubt, cells.place)
            return [Notation.FROM_ZERO]
        raise cells.place.fault(
            "the answer could be {meanings}, and the other rows do not settle it. Say which with "
            "--answer-format, or write letters."
            if fitting
            else "the answer is {meanings}, which does not fit every row. Write all keys alike.",
            meanings=", or ".join(_MEANINGS[it] for it in fitting or readings),
        )

    @cached_property
    def _shared(self) -> set[Notation]:
        """The notations that fit every row with options. A row that none fits has its own fault."""
        shared = set(Notation)
        for place, record in self.records():
            cells = self.cells(record, place)
            if (choices := self._choices(cells)) and (readings := self._readings(cells, choices)):
                shared.intersection_update(readings)
        return shared

    def _written(self, cells: Cells) -> WrittenKey:
        from lacre.open_sets.stated_forms import stated_form  # mpmath and pint are slow to load

        name = cells.filled("answer") or ""
        cell = cells.record[name]
        if isinstance(cell, dict | bytes):
            raise cells.place.fault(
                "“{name}” is not one answer. Name the key with --answer-column, one of: {names}.",
                name=name,
                names=some_of(cells.record, 30),
            )
        is_working = plain(name) in ("solution", "solucion")
        text, has_several = key_text(cell, is_working=is_working)
        if has_several:
            doubt = (
                "this solution, and any like it, has several boxes. Side by side they are one key,"
                " and otherwise the last is the key."
            )
            self._doubts.setdefault(doubt, cells.place)
        if text or is_working:
            whole = not is_working and text == as_text(cell).strip()
            self.read_as[f"the written key is {'' if whole else 'the result in '}“{name}”"] = None
        has_list = any(isinstance(it, list) and it[1:] for it in cells.record.values())
        label = text.strip("()")
        is_label = len(label) == 1 and (label in "ABCDEFGHIJ" or (has_list and label.isdigit()))
        self._tally.update(["written", *["like labels"] * is_label])
        try:
            described = asking_headings(tuple(cells.record)).values()
            stated = stated_form({it: as_text(cells.record[it]).strip() for it in described}, text)
        except InputError as fault:
            wording = "its answer is not well described. {fault}"
            raise cells.place.fault(wording, fault=fault) from fault
        if stated:
            self.read_as["answers are marked in the form that their rows state"] = None
        return WrittenKey(storable(text), stated)


def _key_of(cells: Cells) -> str:
    """As it names an option."""
    cell = cells.record[name := cells.filled("answer") or ""]
    if holds_scores(name) and isinstance(cell, dict):
        cell = [option for option, score in cell.items() if score]
    return storable(as_text(cell)).strip()


def _is_as_mmmu_pro(cells: Cells) -> bool:
    key = cells.record[cells.columns.by_role["answer"][0]]
    return cells.columns.are_mmmu_pros and len(text := as_text(key).strip()) == 1 and text.isalpha()
