"""A sitting in a chat product. The operator carries items and replies; the desk keeps the clock.

All that happens is an event in the journal, and the state is those events replayed.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from typing import Literal

from pydantic import Field

from lacre.answers.kinds import as_answer
from lacre.desk.sittings.admission import Plan, begun, unfinished
from lacre.desk.sittings.chat_prompt import chat_prompt
from lacre.desk.sittings.presenting import presented
from lacre.desk.store.booklets import open_booklet
from lacre.desk.store.folder import Desk
from lacre.desk.store.sheets import finish_sitting
from lacre.desk.store.sittings import Sitting, find_sitting, journal_file
from lacre.errors import InputError
from lacre.fields import Record
from lacre.items.item import Item
from lacre.pages.translation import N_
from lacre.replies.reading import read_pasted
from lacre.runner.clock import Clock
from lacre.runner.journal import Journal, open_journal
from lacre.secrecy.envelopes import PrivateKey

MAX_PASTED = 1_000_000


class ChatStep(StrEnum):
    UNCONFIRMED = "unconfirmed"
    READY = "ready"
    RUNNING = "running"
    REPLIED = "replied"
    DONE = "done"
    VOID = "void"


class Event(Record):
    """`text` is the prompt sent or the reply pasted; `choices` are indices or texts, by item."""

    kind: Literal["sent", "finished", "pasted", "confirmed"]
    at: float
    text: str = Field(default="", repr=False)
    choices: dict[int, int | str] = Field(default={}, repr=False)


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
        self.pastes = 0
        """Replies to this batch that came in time."""
        self.read: dict[int, int | str] = {}
        self._confirmed: dict[int, int | str] = {}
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
        self.require(ChatStep.REPLIED)
        if not reply.strip() or len(reply) > MAX_PASTED:
            raise InputError(N_("Paste the model's reply: at most a million characters at a time."))
        choices = {} if self.clock.ran_out else read_pasted(reply, self.items)
        self._record(Event(kind="pasted", at=self._now(), text=reply, choices=choices))

    def confirm(self, choices: Mapping[int, int | str]) -> None:
        """Close the batch with what was read, as the operator corrected it."""
        self.require(ChatStep.REPLIED)
        items = self.items if self.pastes else {}
        if any(n not in items or not _takes(items[n], it) for n, it in choices.items()):
            raise InputError(N_("Only an answer from a reply that came in time can be confirmed."))
        self._record(Event(kind="confirmed", at=self._now(), choices=dict(choices)))
        self._finish_if_over()

    def require(self, *steps: ChatStep) -> None:
        if self.step not in steps:
            raise InputError(N_("The sitting is at another step. Go back to see which."))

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
        self.events += 1
        if event.kind == "sent":
            self._sent_at = event.at
        elif event.kind == "finished" and self._sent_at is not None:
            self.clock.charge(self.clock.in_time, max(event.at - self._sent_at, 0))
            self._sent_at, self._has_replied = None, True
        elif event.kind == "pasted" and not self.clock.ran_out:
            self.pastes += 1
            self.read.update(event.choices)
        elif event.kind == "confirmed":
            self._confirmed.update(event.choices)
            self.batch += 1
            self.read, self.pastes, self._has_replied = {}, 0, False

    def _finish_if_over(self) -> None:
        is_over = self.batch == self.batches or (self.clock.ran_out and not self._has_replied)
        if self.sitting and is_over:
            items = self.booklet.items
            answers = {items[n - 1].id: as_answer(it) for n, it in self._confirmed.items()}
            self.sitting = finish_sitting(
                self.desk, self.booklet, self.sitting, answers, seconds=self.clock.seconds
            )


def _takes(item: Item, given: int | str) -> bool:
    return bool(item.form) if isinstance(given, str) else 0 <= given < len(item.options)


@contextmanager
def open_chat(
    desk: Desk, key: PrivateKey, plan: Plan, now: Callable[[], float] = time.time
) -> Iterator[Chat]:
    """`now` is the time of day, since a model goes on replying while the desk is restarted."""
    with ExitStack() as stack:
        yield Chat(desk, key, plan, stack, now)
