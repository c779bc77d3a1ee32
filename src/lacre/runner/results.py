"""What became of each question, and of the run."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import Field

from lacre.fields import Record
from lacre.replies.reading import read_block
from lacre.replies.wording import Options
from lacre.runner.prompts import Question
from lacre.runner.provider import Reply, Stop


class Outcome(StrEnum):
    """Only an answered item has a choice. The values are stored."""

    ANSWERED = "answered"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    EMPTY = "empty"
    UNREAD = "unread"
    LATE = "late"


class Entry(Record):
    """A line of the journal. A late one has no reply."""

    position: int = Field(ge=0)
    item: str
    outcome: Outcome
    seconds: float = Field(ge=0)
    choice: int | None = Field(default=None, repr=False)
    written: str | None = Field(default=None, repr=False)
    text: str = Field(default="", repr=False)
    reasoning: str = Field(default="", repr=False)
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass
class Result:
    """A finished run. Token totals cover every reply received, in time or not."""

    choices: dict[str, int] = field(default_factory=dict, repr=False)
    written: dict[str, str] = field(default_factory=dict, repr=False)
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    seconds: float = 0
    input_tokens: int = 0
    output_tokens: int = 0


def read_reply(question: Question, reply: Reply) -> tuple[Outcome, int | str | None]:
    """A reply that was cut short has no final choice, whatever it had said so far."""
    if reply.stop != Stop.FINISHED:
        return Outcome(reply.stop.value), None
    if not reply.text.strip():
        return Outcome.EMPTY, None
    wanted = question.form or Options(question.options, question.numbered)
    answer = read_block(reply.text, wanted).answer
    return Outcome.UNREAD if answer is None else Outcome.ANSWERED, answer
