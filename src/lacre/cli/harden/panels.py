"""The blind filter's options, which are the same for an open set and for a booklet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import typer

from lacre.cli.harden.asking import MODEL, check_keys_stay_apart, find_models, tell_hosts
from lacre.errors import InputError
from lacre.open_sets.harden.blind import Numbered, Panel, Sight
from lacre.open_sets.harden.jobs import Job
from lacre.open_sets.harden.rule import MAX_TRIES, Rule
from lacre.open_sets.harden.views import Area
from lacre.runner.providers.registry import Model
from lacre.terms import Language

ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", metavar=MODEL, help="A model that gets text alone. Repeat for each."),
]
OptionsModelsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--options-model", metavar=MODEL, help="A model that gets the options' pictures alone."
    ),
]
AreaOption = Annotated[
    str | None,
    typer.Option(
        "--options-area",
        metavar="L,T,R,B",
        help="The part of a plate that holds its options, in percent: 0,60,100,100.",
    ),
]
TriesOption = Annotated[int, typer.Option(min=1, max=MAX_TRIES, help="Tries per model and item.")]
MoreThanOption = Annotated[
    int | None,
    typer.Option(
        min=0, help="A model counts if it is right more often. By default, half the tries."
    ),
]
QuorumOption = Annotated[
    int | None,
    typer.Option(min=1, help="How many --model must count. By default, 3 in 4, rounded up."),
]


@dataclass(frozen=True)
class Lineup:
    """The models and their rules, checked before any file is read or any key unlocked."""

    models: dict[Sight, list[Model]]
    rules: dict[Sight, Rule]
    area: Area | None

    def panels(self, items: Numbered, language: Language, prompt: str | None) -> list[Panel]:
        return [
            Panel(
                sight,
                self.models[sight],
                rule,
                items,
                language=language,
                area=self.area,
                prompt=prompt if sight == Sight.TEXT else None,
            )
            for sight, rule in self.rules.items()
        ]


def line_up(
    text: Sequence[str] | None,
    options: Sequence[str] | None,
    base_urls: Sequence[str] | None,
    *,
    area: str | None,
    tries: int,
    more_than: int | None,
    quorum: int | None,
    max_tokens: int | None,
    temperature: float | None,
) -> Lineup:
    text, options = text or (), options or ()
    if area is not None and not options:
        raise InputError("--options-area needs an --options-model to show that area to.")
    named = [*(("--model", it) for it in text), *(("--options-model", it) for it in options)]
    found = find_models(named, base_urls, max_tokens=max_tokens, temperature=temperature)
    check_keys_stay_apart(found)
    models = {Sight.TEXT: found[: len(text)], Sight.OPTIONS: found[len(text) :]}
    for panel in models.values():
        if len({(model.name, model.endpoint.url) for model in panel}) < len(panel):
            raise InputError("A model is named twice, which would give it two votes. Name it once.")
    rules = {
        sight: Rule.of(len(panel), tries, more_than, quorum if sight == Sight.TEXT else None)
        for sight, panel in models.items()
        if panel
    }
    return Lineup(models, rules, None if area is None else Area.parse(area))


def check_askable(panels: Sequence[Panel], name: object) -> None:
    for panel in panels:
        if panel.option_counts:
            continue
        if panel.sight == Sight.TEXT:
            raise InputError(
                "No item of {name} has options in words, so a --model would have nothing to read. "
                "For scans and matrices, use --options-model and --options-area in its place.",
                name=name,
            )
        raise InputError(
            "No item of {name} has options to show to an --options-model. If they are drawn in the "
            "plates, say where with --options-area.",
            name=name,
        )


def tell_jobs(jobs: Sequence[Job]) -> None:
    tell_hosts([job.model for job in jobs if not job.with_images], "the items' text")
    tell_hosts([job.model for job in jobs if job.with_images], "the options' pictures")


def luck_in_words(guessing: float, repeating: float) -> str:
    return (
        f"Luck alone would catch {guessing:,.2f} items if every try were a new guess, and "
        f"{repeating:,.2f} if each model repeated one guess."
    )
