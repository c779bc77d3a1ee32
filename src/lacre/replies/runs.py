"""The best run of headings through a reply: rising numbers, one style, an answer under each."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lacre.replies.headings import Heading, Style, Word, read_heading
from lacre.replies.numbering import chooses, declared, is_terse, opens_with_a_label, read_entries

# What a heading is worth to a run. One in the style of the last and with the next number earns 4
# before its answer, which outweighs being PLAIN. An UNKNOWN word, or a SENTENCE that goes straight
# on from the number, needs the answer too.
FIRM, PLAIN, UNKNOWN, SENTENCE = 1, -3, -4, -6
SAME_STYLE = NEXT_NUMBER = 2
ANSWERED, TERSE, STEP = 4, 2, -5

# These two keep the cost linear. What lies beyond either is still judged against the runs found.
LONGEST_SKIP = 8
MOST_ROUNDS = 3


@dataclass(frozen=True, slots=True)
class _Run:
    """A run that ends at `last`. `worth` has yet to count the answer under that heading."""

    worth: int
    last: Heading
    before: "_Run | None" = field(repr=False)

    def headings(self) -> list[Heading]:
        found, run = [self.last], self.before
        while run:
            found.append(run.last)
            run = run.before
        return found[::-1]


class _Ends:
    """The best run so far that ends at each number, in each style and (None) in any."""

    def __init__(self) -> None:
        self.best: dict[tuple[int, Style | None], tuple[int, _Run]] = {}

    def offer(self, run: _Run, earned: int) -> None:
        """Of equals the earliest stays, since a heading comes before the steps that echo it."""
        for key in ((run.last.number, run.last.style), (run.last.number, None)):
            if key not in self.best or run.worth + earned > self.best[key][0]:
                self.best[key] = run.worth + earned, run

    def leading_to(self, heading: Heading) -> Iterator[tuple[int, _Run]]:
        for skip in range(1, LONGEST_SKIP + 1):
            if in_any := self.best.get((heading.number - skip, None)):
                earned = NEXT_NUMBER if skip == 1 else 0
                if alike := self.best.get((heading.number - skip, heading.style)):
                    yield alike[0] + earned + SAME_STYLE, alike[1]
                yield in_any[0] + earned, in_any[1]


class Survey:
    """Where a reply has lines like headings, and where it has answers."""

    def __init__(self, lines: Mapping[int, str]) -> None:
        self.candidates: list[Heading] = []
        self.answers: dict[int, str] = {}
        """What each line declares, or gives as a lone label, to whichever item it is under."""
        self.own: dict[int, int] = {}
        """What the rest of a line such as "3. B" is worth, as an answer to that item alone."""
        for place, line in lines.items():
            self._note(place, line)
        self.answer_places = list(self.answers)
        self.steps = set(self._steps())

    def answer_from(self, start: int, end: float = float("inf")) -> int | None:
        """The place of the first answer in those lines."""
        at = bisect_left(self.answer_places, start)
        return next((it for it in self.answer_places[at : at + 1] if it < end), None)

    def answer_before(self, heading: Heading, end: int) -> str | None:
        """The latest answer that `heading` has been given when line `end` comes."""
        at = bisect_left(self.answer_places, end)
        if at and self.answer_places[at - 1] >= heading.place:
            return self.answers[self.answer_places[at - 1]]
        return heading.rest if heading.place in self.own else None

    def runs(self, candidates: Sequence[Heading], depth: int = 0) -> Iterator[Heading]:
        """The best run, and any other round of the items before or after it, such as a summary."""
        run = self._best_run(candidates)
        if not run or (depth and not self._is_a_round(run)):
            return
        yield from run
        if depth < MOST_ROUNDS:
            last = run[-1].place
            end = last if last in self.own else self.answer_from(last) or last
            yield from self.runs([it for it in candidates if it.place < run[0].place], depth + 1)
            # A closing "1. 6" may be working, which only the cutting of blocks can weigh.
            later = [it for it in candidates if not (it.is_bare and it.place in self.own)]
            yield from self.runs([it for it in later if it.place > end], depth + 1)

    def _note(self, place: int, line: str) -> None:
        heading = read_heading(place, line)
        if heading and len(read_entries(line)) > 1:
            return
        text = heading.rest if heading else line
        if answer := declared(text):
            self.answers[place] = answer
        elif not heading and len(line.split()) in (1, 2) and opens_with_a_label(line):
            self.answers[place] = line
        if heading:
            self.candidates.append(heading)
            if not answer and (worth := _worth_as_an_answer(heading)):
                self.own[place] = worth

    def _steps(self) -> Iterator[int]:
        latest: dict[Style, Heading] = {}
        is_under_a_heading = False
        for it in self.candidates:
            # "2. x = 4" is working, and no answer, if the reply has yet to declare one.
            is_working = self.own.get(it.place) == TERSE and self.answer_from(it.place) is not None
            if it.is_bare and is_under_a_heading and (is_working or it.place not in self.own):
                last = latest.pop(it.style, None)
                goes_on = last and it.number == last.number + 1
                if last and goes_on and self.answer_from(last.place, it.place) is None:
                    yield from (last.place, it.place)
                    latest[it.style] = it
                elif it.number == 1:
                    latest[it.style] = it
            is_under_a_heading |= it.word != Word.OTHER

    def _best_run(self, candidates: Sequence[Heading]) -> list[Heading]:
        """By dynamic programming. A run is weighed again when an answer comes under its end."""
        ends, best = _Ends(), None
        waiting: list[_Run] = []
        most = 0
        for heading, after in zip(candidates, [*candidates[1:], None], strict=False):
            worth = _worth(heading)
            is_unlikely = worth == SENTENCE and heading.word != Word.ITEM
            start = NEXT_NUMBER + (0 if is_unlikely else SAME_STYLE)
            earlier, before = max([*ends.leading_to(heading), (start, None)], key=lambda it: it[0])
            run = _Run(earlier + worth + STEP * (heading.place in self.steps), heading, before)
            waiting.append(run)
            offers = [(run, self.own.get(heading.place, 0))]
            if self.answer_from(heading.place, after.place if after else float("inf")) is not None:
                offers, waiting = [(it, ANSWERED) for it in waiting], []
            for offered, earned in offers:
                ends.offer(offered, earned)
                if offered.worth + earned > most:
                    most, best = offered.worth + earned, offered
        return best.headings() if best else []

    def _is_a_round(self, run: list[Heading]) -> bool:
        """As against the steps of some working, which have at most one answer between them."""
        ends = [*(it.place for it in run[1:]), max(self.answer_places, default=0) + 1]
        answered = sum(bool(self.answer_before(it, end)) for it, end in zip(run, ends, strict=True))
        is_worded = all(it.is_set_off and it.word in (Word.ITEM, Word.LIKELY) for it in run)
        return (
            answered > 1
            or sum(it.is_firm for it in run) > 1
            or (is_worded and len(run) == len({it.number for it in self.candidates}) > 1)
        )


def _worth(heading: Heading) -> int:
    if heading.is_firm:
        return FIRM
    if heading.word == Word.OTHER:
        return UNKNOWN
    return PLAIN if heading.is_bare or heading.is_set_off else SENTENCE


def _worth_as_an_answer(heading: Heading) -> int:
    """A number may be a label or a count, so it is worth less than a letter."""
    if heading.style.runs_on:
        return ANSWERED if opens_with_a_label(heading.rest) else 0
    if chooses(heading.rest) and not heading.rest.strip("*_`( ")[:1].isdigit():
        return ANSWERED
    return TERSE if is_terse(heading.rest) else 0
