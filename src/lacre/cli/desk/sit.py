"""`lacre desk sit`: a model sits a test through its API."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated

import typer

from lacre.cli.desk import options
from lacre.cli.models import (
    BaseUrlOption,
    ConcurrencyOption,
    MaxTokensOption,
    ModelOption,
    ModeOption,
    PresentationOption,
    PromptOption,
    TemperatureOption,
    tell_cautions,
    tell_wait,
)
from lacre.cli.output import JsonFlag, note, print_json, progress, say, warn
from lacre.desk.sittings.admission import Plan, model_named, unfinished
from lacre.desk.sittings.by_api import sit
from lacre.desk.store.exams import find_exam
from lacre.desk.store.folder import Desk, open_desk
from lacre.desk.store.sittings import Sitting, was_shown
from lacre.errors import LacreError
from lacre.pages.display import clock
from lacre.runner.prompts import read_prompt
from lacre.runner.providers.registry import Model, find_model
from lacre.runner.results import Outcome, Result
from lacre.runner.run import Pace
from lacre.terms import Method, Mode


def command(
    model_name: ModelOption,
    base_url: BaseUrlOption = None,
    test: options.TestArgument = None,
    name: Annotated[
        str | None, typer.Option(help="Its exact version for the board, if that is not NAME.")
    ] = None,
    mode: ModeOption = Mode.ANSWERS,
    presentation: PresentationOption = None,
    concurrency: ConcurrencyOption = 1,
    max_tokens: MaxTokensOption = None,
    temperature: TemperatureOption = None,
    prompt: PromptOption = None,
    yes: options.YesFlag = False,
    folder: options.DeskOption = None,
    passphrase_file: options.PassphraseFileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Have a model sit a test through its API, once. The same command again resumes.

    The key is read from OPENAI_API_KEY, ANTHROPIC_API_KEY, or GOOGLE_API_KEY or GEMINI_API_KEY;
    for openai-compatible, from LACRE_API_KEY.
    """
    model = find_model(model_name, base_url, max_tokens=max_tokens, temperature=temperature)
    instructions = read_prompt(prompt) if prompt else None
    desk = open_desk(folder)
    exam = find_exam(desk, test)
    presentation = presentation or exam.presentations[0]
    entrant = model_named(model.name if name is None else name)
    plan = Plan(exam, entrant, Method.API, mode, presentation, model.recipient)
    resuming = unfinished(desk, plan) is not None
    key = options.unlock(desk, passphrase_file)

    with ExitStack() as stack:
        bars: list[Callable[[int, int], None]] = []

        def before_showing() -> None:
            _disclose(desk, plan, model, resuming=resuming, concurrency=concurrency)
            if not options.agreed(f"Show the items to {plan.shown_to}?", yes):
                raise LacreError("No item was sent. To agree without being asked, add --yes.")
            bars.append(stack.enter_context(progress("Replies")))

        pace = Pace(concurrency, on_progress=lambda *done: bars[0](*done), on_wait=tell_wait)
        note(f"Trying {model.endpoint.url} with a request that holds no item.")
        try:
            sitting, result = sit(
                desk,
                key,
                plan,
                model.provider,
                prompt=instructions,
                pace=pace,
                before_showing=before_showing,
            )
        except KeyboardInterrupt:
            note("Stopped. Every reply so far is saved, and the same command resumes.")
            raise typer.Exit(130) from None
    if as_json:
        print_json(_report(plan, sitting, result))
    else:
        _summarise(plan, sitting, result)
        note(f"Mark it with: {options.next_command(['mark'], folder)}")


def _disclose(desk: Desk, plan: Plan, model: Model, *, resuming: bool, concurrency: int) -> None:
    exam = plan.exam
    note(
        f"{plan.entrant.name} {'resumes' if resuming else 'sits'} “{exam.title}” ({plan.mode}, "
        f"{plan.presentation}): {exam.items} items in {clock(exam.time_limit)}, one sitting.\n"
        f"{model.recipient} will see the items, at {model.endpoint.url}. The showing is logged."
    )
    if not resuming and was_shown(desk, exam, model.recipient):
        warn(f"{model.recipient} has been shown this test before, and the board will say so.")
    tell_cautions(model)
    if concurrency > 1:
        warn("If the server queues requests, the time in its queue counts against the model.")


def _report(plan: Plan, sitting: Sitting, result: Result) -> dict[str, object]:
    return {
        "test": plan.exam.id,
        "sitting": sitting.id,
        "model": sitting.entrant.name,
        "provider": sitting.provider,
        "shown_before": sitting.shown_before,
        "mode": sitting.mode,
        "presentation": sitting.presentation,
        "items": plan.exam.items,
        "outcomes": {outcome: result.outcomes[outcome] for outcome in Outcome},
        "seconds": round(result.seconds, 3),
        "time_limit": plan.exam.time_limit,
        "tokens": {"input": result.input_tokens, "output": result.output_tokens},
    }


def _summarise(plan: Plan, sitting: Sitting, result: Result) -> None:
    exam = plan.exam
    outcomes = ", ".join(f"{result.outcomes[it]} {it}" for it in Outcome if result.outcomes[it])
    say(f"{sitting.label} has sat “{exam.title}”.")
    say(f"Items:  {outcomes}")
    say(f"Time:   {clock(result.seconds)} of {clock(exam.time_limit)}")
    say(f"Tokens: {result.input_tokens:,} in, {result.output_tokens:,} out")
