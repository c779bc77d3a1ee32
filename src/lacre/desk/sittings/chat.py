"""A sitting in a chat product. The operator carries items and replies; the desk keeps the clock.

All that happens is an event in the journal, and the state is those events replayed.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from pydantic import Field

from lacre.answers.kinds import as_answer
from lacre.desk.sittings.admission import Plan, begun, unfinished
from lacre.desk.sittings.chat_answers import Doubts, Given, OpenAnswer
from lacre.desk.sittings.chat_prompt import chat_prompt
from lacre.desk.sittings.presenting import presented
from lacre.desk.store.booklets import open_booklet
from lacre.desk.store.folder import Desk
from lacre.desk.store.sheets import finish_sitting
from lacre.desk.store.sittings import Sitting, find_sitting, journal_file
from lacre.errors import InputError
from lacre.fields import Record
from lacre.items.item import Item
from lacre.notes import Note
from lacre.pages.translation import N_
from lacre.replies.reading import read_pasted, read_with_doubts
from lacre.runner.clock import Clock
from lacre.runner.journal import Journal, open_journal
from lacre.secrecy.envelopes import PrivateKey

MAX_PASTED = 1_000_000
WHOLE_REPLY = 0
"""In place of an item's number, for doubts that are about no one item."""


class ChatStep(StrEnum):
    UNCONFIRMED = "unconfirmed"
    READY = "ready"
    RUNNING = "running"
    REPLIED = "replied"
    DONE = "done"
    VOID = "void"


class Event(Record):
    """`text` is the prompt sent or the reply pasted. The rest go by item: see `Chat.fix`."""

    kind: Literal["sent", "finished", "pasted", "fixed", "confirmed"]
    at: float
    text: str = Field(default="", repr=False)
    choices: dict[int, Given] = Field(default={}, repr=False)
    fixes: dict[int, Given | None] = Field(default={}, repr=False)
    checked: dict[int, int] = Field(default={}, repr=False)


@dataclass(frozen=True)
class Paste:
    batch: int
    text: str = field(repr=False)
    read: int | None
    """How many answers were read in it. None if it came late."""


class Chat:
    def __init__(
        self, desk: Desk, key: PrivateKey, plan: Plan, stack: ExitStack, now: Callable[[], float]
    ) -> None:
        self.desk, self.plan = desk, plan
        self._key, self._stack, self._now = key, stack, now
        self.sitting: Sitting | None = unfinished(desk, plan)
        self.booklet = open_booklet(desk, key, plan.exam)
        self._shown = presented(self.booklet, plan.presentation)
        self.clock = Clock(self.booklet.time_limit)
        self.batch_size = len(self.booklet.items)
        self.batch = 0
        self.events = 0
        """All but hand fixes, which pages save as they are made."""
        self.pastes: list[Paste] = []
        self.answers: dict[int, OpenAnswer] = {}
        """The batch's, by item number, once a reply that came in time has been pasted."""
        self.remarks = Doubts()
        self.confirmed: dict[int, Given] = {}
        self._sent_at: float | None = None
        self._has_replied = False
        self._journal: Journal[Event]
        if self.sitting:
            self._resume(self.sitting)

    @property
    def step(self) -> ChatStep:
        if self.sitting is None:
            return ChatStep.UNCONFIRMED
        if self.sitting.finished:
            return ChatStep.DONE
        if find_sitting(self.desk, self.sitting.id).void:
            return ChatStep.VOID
        if self._sent_at is not None:
            return ChatStep.RUNNING
        return ChatStep.REPLIED if self._has_replied else ChatStep.READY

    @property
    def batches(self) -> int:
        return -(-len(self.booklet.items) // self.batch_size)

    @property
    def items(self) -> dict[int, Item]:
        """The current batch as the model sees it, by item number."""
        first = self.batch * self.batch_size
        return dict(enumerate(self._shown[first : first + self.batch_size], first + 1))

    @property
    def is_last_batch(self) -> bool:
        return self.clock.ran_out or self.batch + 1 == self.batches

    @property
    def read(self) -> dict[int, Given]:
        """What the pastes alone say."""
        return {n: it.read for n, it in self.answers.items() if it.read is not None}

    @property
    def given(self) -> dict[int, Given]:
        """What was read, as the operator has corrected it."""
        return {n: it.given for n, it in self.answers.items() if it.given is not None}

    @property
    def blanks(self) -> list[int]:
        """What confirming would leave blank, with later batches that there is no time for."""
        last = len(self.booklet.items) if self.is_last_batch else max(self.items)
        return sorted(set(range(min(self.items), last + 1)) - set(self.given))

    @property
    def doubts(self) -> dict[int, Doubts]:
        return {WHOLE_REPLY: self.remarks} | {n: it.doubts for n, it in self.answers.items()}

    @property
    def in_doubt(self) -> list[int]:
        return [n for n, it in self.answers.items() if it.doubts.are_open or self.remarks.are_open]

    @property
    def prompt(self) -> str:
        return chat_prompt(self.items, self.booklet.language, self.plan.mode)

    @property
    def seconds_left(self) -> float:
        running = 0 if self._sent_at is None else max(self._now() - self._sent_at, 0)
        return max(self.booklet.time_limit - self.clock.seconds - running, 0)

    def begin(self, batch_size: int) -> None:
        self.require(ChatStep.UNCONFIRMED)
        if batch_size < 1:
            raise InputError(N_("A message needs at least one item."))
        settings = {"batch_size": min(batch_size, len(self.booklet.items))}
        self.sitting, self._journal = self._stack.enter_context(
            begun(self.desk, self._key, self.plan, Event, settings)
        )
        self.batch_size = settings["batch_size"]

    def sent(self) -> None:
        """Also for a follow-up, such as "continue", whose time is added."""
        self.require(ChatStep.READY, ChatStep.REPLIED)
        if self.clock.ran_out:
            raise InputError(N_("The time is up, so nothing more can be sent."))
        self._record(
            Event(kind="sent", at=self._now(), text="" if self._has_replied else self.prompt)
        )

    def finished(self) -> None:
        self.require(ChatStep.RUNNING)
        self._record(Event(kind="finished", at=self._now()))

    def paste(self, reply: str) -> None:
        """A late reply is kept like any other, but is not read."""
        if not (self.step == ChatStep.RUNNING and self._has_replied and self.seconds_left):
            self.require(ChatStep.REPLIED)
        if not reply.strip() or len(reply) > MAX_PASTED:
            raise InputError(N_("Paste the model's reply: at most a million characters at a time."))
        choices = {} if self.clock.ran_out else read_pasted(reply, self.items)
        self._record(Event(kind="pasted", at=self._now(), text=reply, choices=choices))

    def fix(self, fixes: Mapping[int, Given | None], checked: Mapping[int, int]) -> None:
        """Keep answers that were set by hand, and how many of each item's doubts were checked."""
        self.require(ChatStep.REPLIED, ChatStep.RUNNING)
        self._check_answers(fixes)
        doubts = self.doubts
        fixes = {n: given for n, given in fixes.items() if given != self.answers[n].given}
        checked = {n: min(seen, len(doubts[n].notes)) for n, seen in checked.items()}
        if fixes or any(seen != doubts[n].checked for n, seen in checked.items()):
            self._record(Event(kind="fixed", at=self._now(), fixes=fixes, checked=checked))

    def confirm(self, choices: Mapping[int, Given]) -> None:
        """Close the batch with these answers, and no others."""
        self.require(ChatStep.REPLIED)
        self._check_answers(choices)
        self._record(Event(kind="confirmed", at=self._now(), choices=dict(choices)))
        self._finish_if_over()

    def require(self, *steps: ChatStep) -> None:
        if self.step not in steps:
            raise InputError(N_("The sitting is at another step. Go back to see which."))

    def _check_answers(self, choices: Mapping[int, Given | None]) -> None:
        if any(n not in self.answers or not self.answers[n].takes(it) for n, it in choices.items()):
            raise InputError(N_("Only an answer from a reply that came in time can be confirmed."))

    def _resume(self, sitting: Sitting) -> None:
        self.batch_size = sitting.settings["batch_size"]
        path = journal_file(self.desk, sitting)
        self._journal = self._stack.enter_context(
            open_journal(path, Event, sitting.settings, self._key)
        )
        for event in self._journal.entries():
            self._apply(event)
        self._finish_if_over()

    def _record(self, event: Event) -> None:
        self._journal.append(event)
        self._apply(event)

    def _apply(self, event: Event) -> None:
        self.events += event.kind != "fixed"
        if event.kind == "sent":
            self._sent_at = event.at
        elif event.kind == "finished" and self._sent_at is not None:
            self.clock.charge(self.clock.in_time, max(event.at - self._sent_at, 0))
            self._sent_at, self._has_replied = None, True
        elif event.kind == "pasted":
            self._apply_paste(event)
        elif event.kind == "fixed":
            for number, checked in event.checked.items():
                self.doubts[number].checked = checked
            for number, given in event.fixes.items():
                self.answers[number].take_fix(given)
        elif event.kind == "confirmed":
            self.confirmed.update(event.choices)
            self.batch += 1
            self.answers, self.remarks, self._has_replied = {}, Doubts(), False

    def _apply_paste(self, event: Event) -> None:
        is_late = self.clock.ran_out
        self.pastes.append(Paste(self.batch, event.text, None if is_late else len(event.choices)))
        if is_late:
            return
        self.answers = self.answers or {n: OpenAnswer(item) for n, item in self.items.items()}
        for number, read in event.choices.items():
            self.answers[number].take_reading(read)
        # The journal has the answers, so that no later reader can change them. Doubts can be new.
        pasted = read_with_doubts(event.text, self.items)
        self.remarks.notes += pasted.remarks
        if self.given and not (event.choices or pasted.remarks or pasted.doubts):
            self.remarks.notes.append(
                Note("No answer was read in a later paste. It may change some.")
            )
        for number, doubt in pasted.doubts.items():
            self.answers[number].doubts.notes.append(doubt)

    def _finish_if_over(self) -> None:
        is_over = self.batch == self.batches or (self.clock.ran_out and not self._has_replied)
        if self.sitting and is_over:
            items = self.booklet.items
            answers = {items[n - 1].id: as_answer(it) for n, it in self.confirmed.items()}
            self.sitting = finish_sitting(
                self.desk, self.booklet, self.sitting, answers, seconds=self.clock.seconds
            )


@contextmanager
def open_chat(
    desk: Desk, key: PrivateKey, plan: Plan, now: Callable[[], float] = time.time
) -> Iterator[Chat]:
    """`now` is the time of day, since a model goes on replying while the desk is restarted."""
    with ExitStack() as stack:
        yield Chat(desk, key, plan, stack, now)
