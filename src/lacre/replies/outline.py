"""Which lines of a reply head its items.

No line can tell by itself: "Item 6 grew by two" is a heading in one reply and reasoning in the
next. So the headings are the lines that make the best run through the items: rising numbers, one
style, and an answer under each. Other lines, such as a return to an earlier item, are then
judged against that run.
"""

import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from lacre.replies.headings import Heading, Style, Word
from lacre.replies.runs import TERSE, Survey


@dataclass(frozen=True)
class Outline:
    """Lines go by their place in the reply."""

    headings: dict[int, Heading]
    strays: dict[int, Heading]
    """Lines that look like headings and were not taken for any."""
    steps: set[int]
    """Lines of either kind that count on from a new "1.", with no answer between."""
    unsure: set[int]
    """Lines of either kind that may well be of the other."""


def outline(lines: Mapping[int, str], numbers: Collection[int]) -> Outline:
    """`numbers` are those of the items that the reply was asked for."""
    survey = Survey(lines)
    asked = [it for it in survey.candidates if it.number in numbers]
    runs = list(survey.runs(asked))
    headings = _Judge(survey, runs).headings()
    strays = {it.place: it for it in survey.candidates if it.place not in headings}
    missing = set(numbers) - {it.number for it in headings.values()}
    unsure = _unsure(survey, headings, _learnt(runs, len(numbers)), missing)
    return Outline(headings, strays, survey.steps, set(unsure))


def _learnt(runs: list[Heading], asked: int) -> set[Style]:
    """Two headings in a row teach a style. One that reasoning has too must head every item."""
    counts = Counter(it.style for it in runs)
    return {
        it.style
        for it, after in pairwise(runs)
        if it.style == after.style
        if (it.is_set_off and it.word != Word.OTHER) or counts[it.style] >= asked
    }


def _unsure(
    survey: Survey, headings: dict[int, Heading], learnt: set[Style], missing: set[int]
) -> Iterator[int]:
    last, ends = None, [*headings, sys.maxsize]
    for it in survey.candidates:
        is_alike = it.style in learnt
        is_a_twin = last and it.is_bare and (it.number, it.style) == (last.number, last.style)
        if last and is_a_twin and it.place not in survey.steps and last.place not in survey.own:
            yield last.place
        if it.place in headings:
            robs = last is not None and not survey.answer_before(last, it.place)
            # With a single answer under them all, "1.", "2." and "3." may be one item's steps.
            may_be_a_step = it.is_bare and len(survey.answers) == 1
            is_next = last is None or (it.number == last.number + 1 and not may_be_a_step)
            if is_alike:
                is_sure = not robs or it.is_firm or is_next or it.place in survey.own
            elif it.word in (Word.LIKELY, Word.OTHER):
                is_sure = len(headings) == 1 and not missing
            elif it.place in survey.own:
                is_sure = survey.own[it.place] != TERSE or (it.is_set_off and not learnt)
            else:
                is_sure = not learnt and (it.is_firm or (it.is_set_off and not robs))
            if not is_sure:
                yield it.place
            last = it
        elif last and it.number != last.number and it.place not in survey.steps:
            is_likely = it.is_set_off or it.number == last.number + 1
            is_a_rival = is_likely and (it.number in missing or (is_alike and not it.is_bare))
            end = ends[bisect_right(ends, it.place)]
            if is_a_rival and survey.answer_from(it.place, end) is not None:
                yield it.place
            elif it.number in missing and it.is_set_off and it.word != Word.OTHER:
                yield end  # the next heading may be a line of this one's reasoning


class _Judge:
    """Of each line outside the runs, in the reply's order."""

    def __init__(self, survey: Survey, runs: list[Heading]) -> None:
        self.survey = survey
        self.in_runs = sorted(it.place for it in runs)
        self.styles = {it.style for it in runs}
        self.headed = {it.number for it in runs}
        self.last: Heading | None = None

    def headings(self) -> dict[int, Heading]:
        taken, in_runs, following = {}, set(self.in_runs), self._following()
        for it in self.survey.candidates:
            if it.place in in_runs or self._heads_an_item(it, following[it.place]):
                taken[it.place] = self.last = it
                self.headed.add(it.number)
        return taken

    def _following(self) -> dict[int, str | None]:
        """The first answer that each line would gain as a heading."""
        following = {}
        next_alike: dict[Style, float] = {}
        for it in reversed(self.survey.candidates):
            at = bisect_right(self.in_runs, it.place)
            end = min([next_alike.get(it.style, float("inf")), *self.in_runs[at : at + 1]])
            place = self.survey.answer_from(it.place, end)
            following[it.place] = None if place is None else self.survey.answers[place]
            next_alike[it.style] = it.place
        return following

    def _heads_an_item(self, it: Heading, following: str | None) -> bool:
        last, is_new = self.last, it.number not in self.headed
        had = last and self.survey.answer_before(last, it.place)
        is_alike = it.style in self.styles or (last is not None and it.style == last.style)
        is_on_its_line = it.place in self.survey.own or it.place in self.survey.answers
        # It would take away the one answer that the item in hand has.
        robs = bool(last and not had and following)
        if it.is_bare:
            if it.place in self.survey.steps or not (is_alike or last is None):
                return False
            if last is None:
                return is_new and bool(following or is_on_its_line)
            goes_on = it.style == last.style and it.number == last.number + 1
            is_a_return = last.is_bare and had and following
            return bool(goes_on or is_a_return or (is_new and it.style == last.style))
        if is_alike and it.is_set_off:
            return is_new or not robs or is_on_its_line or bool(it.style.decoration) or not it.rest
        if it.word == Word.LIKELY and last and {last.place, it.place} <= self.survey.own.keys():
            return is_new or it.is_set_off  # one more entry of a list
        if it.word == Word.OTHER or not (it.is_set_off or is_alike or it.word == Word.ITEM):
            return False
        if robs:
            return it.is_firm and it.place in self.survey.answers
        if is_on_its_line:
            return it.word == Word.ITEM or is_alike or self.survey.own.get(it.place) != TERSE
        if following:
            return is_new or it.is_firm or following != had
        return (it.is_firm or is_alike) and (last is None or is_new)
