"""Lacre's readers as Inspect AI scorers: `lacre/choice` and `lacre/written`.

Only Inspect imports this module, through an entry point, so Lacre does not depend on it. Inspect
does so whenever it starts, which is why the readers are imported on first use.
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    NOANSWER,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState

from lacre.errors import InputError

_REWRITTEN = re.compile(r"ANSWER: [A-Z](?:, [A-Z])*")
_ANSWER_LINE = re.compile(r"\b(?:answers?|respuestas?)[* ]{0,3}:(.*)", re.IGNORECASE)
_CUT_SHORT = ("max_tokens", "model_length", "content_filter")


@metric(scores="unreduced")
def unread() -> Metric:
    """The share of replies that were not read. Accuracy counts them as not right."""

    def share(scores: list[SampleScore]) -> float:
        return sum(it.score.value == NOANSWER for it in scores) / max(len(scores), 1)

    return share


@scorer(metrics=[accuracy(), stderr(), unread()])
def choice() -> Scorer:
    """The option that a reply commits to. With several targets, it must name all and no other."""
    from lacre.replies.choice import extract_choice

    async def score(state: TaskState, target: Target) -> Score:
        options = [it.value for it in sorted(state.choices, key=lambda it: it.original_position)]
        right = _target_letters(target, len(options), state.sample_id)
        if unfinished := _unfinished(state):
            return unfinished
        prompt, reply = _exchange(state)
        shown = _order_shown(prompt, options, [it.original_position for it in state.choices])
        letters = _letters_listed(reply, len(options)) if len(right) > 1 else ""
        letters = letters or extract_choice(reply, [options[it] for it in shown]) or ""
        if not letters:
            return _unread("invalid_response_format", "the reply commits to no one choice")
        chosen = sorted({ascii_uppercase[shown[ascii_uppercase.index(it)]] for it in letters})
        value = CORRECT if chosen == right else INCORRECT
        return Score(value=value, answer=", ".join(chosen), explanation=reply)

    return score


@scorer(metrics=[accuracy(), stderr(), unread()])
def written() -> Scorer:
    """`lacre.mark_reply`. With several targets, any one of them is right."""
    from lacre.replies.marking import find_and_mark

    async def score(state: TaskState, target: Target) -> Score:
        if not any(key.strip() for key in target):
            raise InputError(f"Sample {state.sample_id} has no target. Give it its written key.")
        if unfinished := _unfinished(state):
            return unfinished
        marked = [find_and_mark(state.output.completion, key) for key in target]
        best = next((it for it in marked if it.is_right), None)
        best = best or next((it for it in marked if it.is_right is None), marked[0])
        if best.answer is None:
            return _unread("invalid_response_format", "the reply commits to no one answer")
        if best.is_right is None:
            return _unread("scoring_failed", "the answer or a key is not understood", best.answer)
        value = CORRECT if best.is_right else INCORRECT
        return Score(value=value, answer=best.answer, explanation=state.output.completion)

    return score


def _unread(reason: str, why: str, answer: str | None = None) -> Score:
    return Score(value=NOANSWER, answer=answer, reason=reason, explanation=f"Unread: {why}.")


def _unfinished(state: TaskState) -> Score | None:
    """As in `lacre run`, a reply that was cut short has no final answer, whatever it had said."""
    if not state.output.completion.strip():
        return _unread("no_response", "the reply is empty")
    if state.output.choices and state.output.stop_reason in _CUT_SHORT:
        return _unread("invalid_response_format", f"the reply stops at {state.output.stop_reason}")
    return None


def _target_letters(target: Target, options: int, sample: int | str) -> list[str]:
    if not 0 < options <= len(ascii_uppercase):
        raise InputError(
            f"Sample {sample} has {options} choices, and lacre/choice takes 1 to 26. "
            "For a written key, use lacre/written."
        )
    letters = set(re.sub(r"[, ]", "", target.text.upper()))
    if not letters or not letters <= set(ascii_uppercase[:options]):
        raise InputError(
            f"The target of sample {sample} is not among its {options} choices. Give their letters."
        )
    return sorted(letters)


def _exchange(state: TaskState) -> tuple[str, str]:
    """The prompt and the reply as they were sent.

    After `multiple_choice(shuffle=...)`, Inspect puts the prompt back in order and replaces the
    reply with its own reading of it. Only the transcript keeps what the model saw and said.
    """
    messages, output = state.messages, state.output
    if output.choices and _REWRITTEN.fullmatch(output.completion):
        calls = [it for it in transcript().events if isinstance(it, ModelEvent)]
        for call in calls:
            if call.output.choices and call.output.message.id == state.output.message.id:
                messages, output = call.input, call.output
    return "\n".join(it.text for it in messages if it.role == "user"), output.completion


def _order_shown(prompt: str, options: Sequence[str], held: list[int]) -> list[int]:
    """Each letter's option. A log does not keep a solver's shuffle, so the prompt's list decides.

    A prompt that does not list them as Inspect does is taken to show them in the order `held`.
    """
    lines = f"\n{prompt}\n"
    longest_first = sorted(held, key=lambda it: -len(options[it]))
    for start in reversed([it.start() for it in re.finditer(r"\nA\) ", lines)]):
        shown: list[int] = []
        for letter in ascii_uppercase[: len(options)]:
            for index in longest_first:
                entry = f"\n{letter}) {options[index]}"
                if index not in shown and lines.startswith(f"{entry}\n", start):
                    shown, start = [*shown, index], start + len(entry)
                    break
        if len(shown) == len(options):
            return shown
    return held


def _letters_listed(reply: str, options: int) -> str:
    """Of the last answer line, if it holds nothing but letters: "ANSWER: A, C"."""
    from lacre.replies.prose import to_prose

    lines = _ANSWER_LINE.findall(to_prose(reply).text)
    letters = re.sub(r"\b(?:and|y)\b|[\s,.()]", "", lines[-1]) if lines else ""
    return letters if set(letters) <= set(ascii_uppercase[:options]) else ""
