"""Asking a stream of questions, several at a time, with every reply saved as it comes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace

from lacre.errors import InputError, LacreError
from lacre.runner.clock import Clock, Timer
from lacre.runner.journal import Journal
from lacre.runner.prompts import Question
from lacre.runner.provider import Provider, ProviderError, TransientError, connected
from lacre.runner.results import Entry, Outcome, Result, read_reply
from lacre.runner.retries import Patience

# Without a limit, a server that stays silent this long counts as a dropped connection.
LONGEST_SILENCE = 3600


@dataclass(frozen=True)
class Pace:
    """How a run proceeds. None of this can change its result, so it may differ on resuming."""

    concurrency: int = 1
    patience: Patience = field(default_factory=Patience)
    timer: Timer = field(default_factory=Timer)
    on_progress: Callable[[int, int], None] = lambda done, total: None
    on_wait: Callable[[ProviderError, float], None] = lambda error, seconds: None


@dataclass(frozen=True)
class Deferred:
    """A question that is costly to make, and so is made only if it has to be asked."""

    item: str
    make: Callable[[], Awaitable[Question]]


class IncompleteError(LacreError):
    """Some question got no reply. That is never a wrong answer, so the run has no result."""

    failure: ProviderError | None = None
    position: int | None = None
    """Of the question that met the failure."""


async def run(
    questions: Iterable[Question | Deferred],
    provider: Provider,
    journal: Journal[Entry],
    *,
    total: int,
    limit: float | None = None,
    pace: Pace | None = None,
) -> Result:
    """Ask whatever `journal` lacks. Only the questions under way are held in memory."""
    state = _Run(provider, journal, Clock(limit), total, pace or Pace())
    for entry in journal.entries():
        state.note(entry)
    async with connected(provider):
        await state.ask_all(questions)
    return state.result()


@dataclass
class _Run:
    provider: Provider
    journal: Journal[Entry]
    clock: Clock
    total: int
    pace: Pace

    def __post_init__(self) -> None:
        self.saved: dict[int, tuple[str, Outcome, int | str | None]] = {}
        self.tally = Result()
        self.failure: ProviderError | None = None
        self.failed_at: int | None = None
        self.fault: LacreError | None = None
        self.has_replied = False
        self.under_way: set[asyncio.Task[None]] = set()

    def note(self, entry: Entry) -> None:
        self.saved[entry.position] = entry.item, entry.outcome, entry.written or entry.choice
        self.tally.input_tokens += entry.input_tokens
        self.tally.output_tokens += entry.output_tokens
        self.clock.charge(entry.position, None if entry.outcome == Outcome.LATE else entry.seconds)

    async def ask_all(self, questions: Iterable[Question | Deferred]) -> None:
        self.pace.on_progress(len(self.saved), self.total)
        try:
            try:
                await self._start_all(questions)
            except InputError as fault:
                self.fault = fault
            # After a failure too: a reply that is on its way need not be asked for again.
            await self._wait_until(0)
            if self.fault:
                raise self.fault
        finally:
            for task in self.under_way:
                task.cancel()
            await asyncio.gather(*self.under_way, return_exceptions=True)

    async def _start_all(self, questions: Iterable[Question | Deferred]) -> None:
        for position, question in enumerate(questions):
            if position in self.saved:
                self._check_same(position, question)
                continue
            await self._wait_until(self.pace.concurrency - 1)
            if self.failure or self.fault or self.clock.left_for(position) == 0:
                break
            self.under_way.add(asyncio.create_task(self._ask(position, question)))

    def result(self) -> Result:
        in_time = self.clock.in_time
        if in_time < self.total and self.clock.left_for(in_time) != 0:
            error = IncompleteError(
                "The model stopped replying ({reason}). {done} of {total} replies are saved, and "
                "nothing was counted as wrong. The same command resumes.",
                reason=self.failure or "the questions ran out",
                done=len(self.saved),
                total=self.total,
            )
            error.failure, error.position = self.failure, self.failed_at
            raise error
        result = replace(self.tally, seconds=self.clock.seconds)
        for position in range(in_time):
            item, outcome, choice = self.saved[position]
            result.outcomes[outcome] += 1
            if isinstance(choice, str):
                result.written[item] = choice
            elif choice is not None:
                result.choices[item] = choice
        result.outcomes.update([Outcome.LATE] * (self.total - in_time))
        return result

    def _check_same(self, position: int, question: Question | Deferred) -> None:
        item = question.item if isinstance(question, Deferred) else question.request.item
        if self.saved[position][0] != item:
            raise InputError(
                "{file} was written for other questions: number {number} differs.",
                file=self.journal.path,
                number=position + 1,
            )

    async def _wait_until(self, most: int) -> None:
        while len(self.under_way) > most and not self.clock.ran_out:
            done, _ = await asyncio.wait(self.under_way, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
                self.under_way.remove(task)

    async def _ask(self, position: int, question: Question | Deferred) -> None:
        if isinstance(question, Deferred):
            try:
                question = await question.make()
            except InputError as fault:
                self.fault = self.fault or fault
                return
            if self.failure:
                return
        failures = 0
        while True:
            try:
                entry = await self._attempt(position, question)
                break
            except ProviderError as error:
                failures += 1
                wait = self.pace.patience.wait(failures, error, self.has_replied)
                if wait is None and not self.failure:
                    self.failure, self.failed_at = error, position
                if wait is None or self.failure:
                    return
                self.pace.on_wait(error, wait)
                await self.pace.timer.sleep(wait)
        self.has_replied = True
        self.journal.append(entry)
        self.note(entry)
        self.pace.on_progress(len(self.saved), self.total)

    async def _attempt(self, position: int, question: Question) -> Entry:
        left = self.clock.left_for(position)
        started = self.pace.timer.now()
        try:
            async with asyncio.timeout(LONGEST_SILENCE if left is None else left) as deadline:
                reply = await self.provider.ask(question.request)
        except TimeoutError:
            if left is None or not deadline.expired():
                raise TransientError("the request timed out") from None
            item = question.request.item
            return Entry(position=position, item=item, outcome=Outcome.LATE, seconds=left)
        seconds = self.pace.timer.now() - started
        outcome, choice = read_reply(question, reply)
        return Entry(
            position=position,
            item=question.request.item,
            outcome=outcome,
            seconds=seconds,
            choice=choice if isinstance(choice, int) else None,
            written=choice if isinstance(choice, str) else None,
            text=reply.text,
            reasoning=reply.reasoning,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
        )
