"""What the commands that ask several models share: naming them, and showing their progress."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.models import tell_wait
from lacre.cli.output import note, progress, warn
from lacre.errors import InputError
from lacre.open_sets.harden.jobs import Workplace
from lacre.runner.providers.registry import Model, find_model
from lacre.runner.run import Pace
from lacre.secrecy.envelopes import PrivateKey
from lacre.terms import Language

MODEL = "PROVIDER/NAME[@URL]"

DatasetArgument = Annotated[
    Path, typer.Argument(metavar="DATASET", help="Parquet or JSONL in MMMU-Pro's columns.")
]
OutOption = Annotated[Path, typer.Option(metavar="FILE", help="The new set: .parquet or .jsonl.")]
LanguageOption = Annotated[Language, typer.Option(help="The language of the prompts.")]
BaseUrlsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--base-url",
        metavar="URL",
        help="The server of the models without an @URL: once for all, or once for each in order.",
    ),
]


def find_models(
    named: Sequence[tuple[str, str]],
    base_urls: Sequence[str] | None,
    *,
    max_tokens: int | None,
    temperature: float | None,
) -> list[Model]:
    """`named` has each model's flag and its value."""
    split = [(flag, *re.split(r"@(?=\w+://)", text, maxsplit=1)) for flag, text in named]
    lacking = sum(len(parts) == 2 for parts in split)
    urls: list[str | None] = [*base_urls] if base_urls else [None]
    if len(urls) not in (1, lacking):
        raise InputError(
            "There are {urls} --base-url for {models} models. Give one for all, or one for each, "
            "or write a model as PROVIDER/NAME@URL.",
            urls=len(urls),
            models=lacking,
        )
    spare = iter(urls * lacking)
    return [
        find_model(
            name,
            own[0] if own else next(spare),
            max_tokens=max_tokens,
            temperature=temperature,
            flag=flag,
        )
        for flag, name, *own in split
    ]


def tell_hosts(models: Sequence[Model], what: str) -> None:
    for model in models:
        note(f"{model.recipient} will see {what}: {model.name} at {model.endpoint.url}.")
    for caution in dict.fromkeys(f"{it.recipient}: {c}" for it in models for c in it.cautions()):
        warn(caution)


def check_keys_stay_apart(models: Sequence[Model]) -> None:
    """Before any request, since even a trial one carries the key."""
    hosts: dict[str, set[str]] = {}
    for model in models:
        if not model.endpoint.is_loopback:
            hosts.setdefault(model.endpoint.key_variable, set()).add(model.recipient)
    for variable, sharing in hosts.items():
        if len(sharing) > 1 and os.environ.get(variable):
            warn(f"The key in {variable} goes to each of {', '.join(sorted(sharing))}.")


def hosts_of(models: Sequence[Model]) -> str:
    return " and ".join(dict.fromkeys(model.recipient for model in models))


def check_apart(dataset: Path, *outputs: Path | None) -> None:
    paths = [path.resolve() for path in (dataset, *outputs) if path]
    if len(set(paths)) < len(paths):
        raise InputError("The dataset and each output need a file of their own. Use another name.")


def workplace(folder: Path, concurrency: int, key: PrivateKey | None = None) -> Workplace:
    @contextmanager
    def pace(label: str) -> Iterator[Pace]:
        with progress(label) as report:
            yield Pace(concurrency, on_progress=report, on_wait=tell_wait)

    return Workplace(folder, key, pace)


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        note("Stopped. Everything so far is saved, and the same command resumes.")
        raise typer.Exit(130) from None
