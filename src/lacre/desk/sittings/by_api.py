"""A sitting in which the desk itself asks a provider, one item per request."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from lacre.answers.kinds import as_answer
from lacre.desk.sittings.admission import Plan, begun, unfinished
from lacre.desk.sittings.presenting import presented
from lacre.desk.store.booklets import open_booklet
from lacre.desk.store.folder import Desk
from lacre.desk.store.sheets import finish_sitting
from lacre.desk.store.sittings import Sitting, journal_file, log_showing
from lacre.runner.journal import open_journal
from lacre.runner.probe import probe
from lacre.runner.prompts import default_prompt, lay_out, pose, written_prompt
from lacre.runner.provider import Provider
from lacre.runner.results import Entry, Result
from lacre.runner.run import Pace, run
from lacre.secrecy.envelopes import PrivateKey


def sit(
    desk: Desk,
    key: PrivateKey,
    plan: Plan,
    provider: Provider,
    *,
    prompt: str | None = None,
    pace: Pace | None = None,
    before_showing: Callable[[], None] = lambda: None,
) -> tuple[Sitting, Result]:
    """Begin the sitting or resume it, and keep its sheet. The limit comes from the booklet alone.

    `before_showing` runs once the provider has proved to work. If it raises, nothing is spent.
    """
    pace = pace or Pace()
    sitting = unfinished(desk, plan)
    booklet = open_booklet(desk, key, plan.exam)
    shown = presented(booklet, plan.presentation)
    manner = booklet.language, plan.mode, plan.presentation
    to_choose = prompt or default_prompt(*manner)
    to_write = prompt if prompt and "{labels}" not in prompt else written_prompt(*manner)
    settings = {**provider.settings, "prompt": to_choose}
    with ExitStack() as stack:
        if sitting:
            path = journal_file(desk, sitting)
            journal = stack.enter_context(open_journal(path, Entry, settings, key))
        if plan.shown_to is not None:
            parts = (part for item in shown for part in lay_out(item))
            with_image = any(not isinstance(part, str) for part in parts)
            asyncio.run(probe(provider, with_image=with_image, pace=pace))
            before_showing()
            if sitting:
                log_showing(desk, plan.exam, plan.shown_to, sitting)
        if not sitting:
            sitting, journal = stack.enter_context(begun(desk, key, plan, Entry, settings))
        # The options' text helps to read a reply. It is no part of the request.
        questions = (
            replace(
                pose(seen, to_write if item.form else to_choose, booklet.language),
                options=[it.text for it in item.options],
            )
            for seen, item in zip(shown, booklet.items, strict=True)
        )
        total, limit = len(booklet.items), booklet.time_limit
        result = asyncio.run(run(questions, provider, journal, total=total, limit=limit, pace=pace))
        answers = {item: as_answer(it) for item, it in (result.choices | result.written).items()}
        return finish_sitting(desk, booklet, sitting, answers, seconds=result.seconds), result
