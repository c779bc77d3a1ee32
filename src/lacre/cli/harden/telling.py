"""What the operator is told while several models are at work."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer

from lacre.cli.desk.options import agreed
from lacre.cli.models import tell_wait
from lacre.cli.output import note, progress, warn
from lacre.errors import LacreError
from lacre.open_sets.harden.jobs import Job, Pacing
from lacre.runner.providers.registry import Model
from lacre.runner.run import Pace


def tell_hosts(models: Sequence[Model], what: str) -> None:
    for model in models:
        note(f"{model.recipient} will see {what}: {model.name} at {model.endpoint.url}.")
    for caution in dict.fromkeys(f"{it.recipient}: {c}" for it in models for c in it.cautions()):
        warn(caution)


def tell_jobs(jobs: Sequence[Job]) -> None:
    tell_hosts([job.model for job in jobs if not job.with_images], "the items' text")
    tell_hosts([job.model for job in jobs if job.with_images], "the options' pictures")


def require_consent(question: str, models: Iterable[Model], yes: bool) -> None:
    """`question` has a place for the {hosts}."""
    hosts = " and ".join(dict.fromkeys(model.recipient for model in models))
    if not agreed(question.format(hosts=hosts), yes):
        raise LacreError("No item was sent. To agree without being asked, add --yes.")


def with_progress(concurrency: int) -> Pacing:
    @contextmanager
    def pace(label: str) -> Iterator[Pace]:
        with progress(label) as report:
            yield Pace(concurrency, on_progress=report, on_wait=tell_wait)

    return pace


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        note("Stopped. Everything so far is saved, and the same command resumes.")
        raise typer.Exit(130) from None
