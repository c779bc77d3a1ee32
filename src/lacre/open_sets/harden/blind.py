"""The blind filter: several models, several tries each, at items that they cannot see whole.

Asking needs no key. The choices meet the key afterwards, in `Tries.right`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from lacre.items.item import Item, digest_of
from lacre.open_sets.harden.jobs import Job, Workplace
from lacre.open_sets.harden.rule import CatchRule, Luck
from lacre.open_sets.harden.views import Area, options_alone, without_images
from lacre.runner.prompts import Question, pose
from lacre.runner.provider import Request
from lacre.runner.providers.registry import Model
from lacre.runner.results import Result
from lacre.terms import Language

Numbered = Callable[[], Iterable[tuple[int, Item]]]
"""Yields the items afresh on each call, so that their images need not all be in memory."""

_HABIT = 0.9
_FEWEST_FOR_A_HABIT = 3
_MOST_UNREAD = 0.2


class Sight(StrEnum):
    TEXT = "text"
    OPTIONS = "options"


_PROMPTS = {
    Language.ENGLISH: {
        Sight.TEXT: "Any images of this problem have been left out. Even so, choose the option "
        "that is most likely to be right: {labels}.",
        Sight.OPTIONS: "These are the options of a puzzle that has been left out. From them alone, "
        "choose the one that is most likely to be right: {labels}.",
    },
    Language.SPANISH: {
        Sight.TEXT: "Se han omitido las imágenes que tuviera este problema. Aun así, elige la "
        "opción que con más probabilidad sea la correcta: {labels}.",
        Sight.OPTIONS: "Estas son las opciones de un problema que se ha omitido. Solo con ellas, "
        "elige la que con más probabilidad sea la correcta: {labels}.",
    },
}
_ENDINGS = {
    Language.ENGLISH: 'Guess if you must. Finish with "Answer:" and the label of your choice.',
    Language.SPANISH: "Si hace falta, adivina. Termina con «Respuesta:» y la etiqueta que elijas.",
}


@dataclass(frozen=True)
class Tries:
    """One model's choices, by item. A reply without a choice is left out."""

    model: Model
    choices: dict[int, list[int]] = field(repr=False)
    labels: Counter[int] = field(repr=False)
    replies: int

    def right(self, number: int, is_right: Callable[[int], bool]) -> int:
        return sum(map(is_right, self.choices[number]))

    def warnings(self) -> Iterator[str]:
        """They name no letter: beside a sealed test's dropped items, it would be their key."""
        read = self.labels.total()
        items = sum(map(bool, self.choices.values()))
        if items >= _FEWEST_FOR_A_HABIT and max(self.labels.values()) >= _HABIT * read:
            yield (
                f"{self.model.name} gave the same letter always or nearly always, so what it got "
                "right shows where the key is, not what can be answered. Use another model."
            )
        if self.replies - read > _MOST_UNREAD * self.replies:
            yield (
                f"{self.replies - read:,} of the {self.replies:,} replies of {self.model.name} "
                "held no choice, and count as not right. Too few items may have been caught."
            )


class Panel:
    """Models that all see the same part of each item, and the rule that weighs their tries."""

    def __init__(
        self,
        sight: Sight,
        models: Sequence[Model],
        rule: CatchRule,
        items: Numbered,
        language: Language,
        area: Area | None,
        prompt: str | None,
    ) -> None:
        self.sight, self.rule = sight, rule
        self._items, self._area, self._language = items, area, language
        self._prompt = prompt or f"{_PROMPTS[language][sight]} {_ENDINGS[language]}"
        self.option_counts: dict[int, int] = {}
        """By number, for the items that can be put to these models."""
        self._turning: set[int] = set()
        hashes = []
        for number, view in self._views():
            self.option_counts[number] = len(view.options)
            hashes.append([number, view.content_hash()])
            if any(option.plate for option in view.options):
                self._turning.add(number)
        self.jobs = [
            Job(
                name=f"{sight}-{_identity(models, index)}",
                model=model,
                questions=self._questions,
                total=len(hashes) * rule.tries,
                settings={"prompt": self._prompt, "tries": rule.tries, "items": digest_of(hashes)},
                with_images=sight == Sight.OPTIONS,
            )
            for index, model in enumerate(models)
        ]

    @property
    def luck(self) -> Luck:
        return self.rule.luck(self.option_counts.values())

    def read(self, job: Job, result: Result) -> Tries:
        choices: dict[int, list[int]] = {number: [] for number in self.option_counts}
        for name, shown in result.choices.items():
            number, attempt = map(int, name.split("/"))
            choices[number].append(
                (shown + self._turn(number, attempt)) % self.option_counts[number]
            )
        return Tries(job.model, choices, Counter(result.choices.values()), job.total)

    def _views(self) -> Iterator[tuple[int, Item]]:
        for number, item in self._items():
            is_text = self.sight == Sight.TEXT
            if view := without_images(item) if is_text else options_alone(item, self._area):
                yield number, view

    def _turn(self, number: int, attempt: int) -> int:
        """Separate pictures move round from try to try, so that a favourite letter cannot win."""
        return attempt % self.option_counts[number] if number in self._turning else 0

    def _questions(self) -> Iterator[Question]:
        for number, view in self._views():
            for attempt in range(self.rule.tries):
                turn = self._turn(number, attempt)
                turned = {"options": view.options[turn:] + view.options[:turn]}
                posed = pose(view.model_copy(update=turned), self._prompt, self._language)
                request = Request(f"{number}/{attempt}", posed.request.parts)
                yield Question(request, posed.options, posed.numbered)


def ask_panels(
    panels: Sequence[Panel],
    place: Workplace,
    *,
    before_any: Callable[[list[Job]], None] = lambda jobs: None,
    before_each: Callable[[Job], None] = lambda job: None,
) -> list[list[Tries]]:
    """Each panel's tries. The two hooks hear only of jobs that still have something to send."""
    waiting = [job for panel in panels for job in panel.jobs if not place.is_done(job)]
    for job in waiting:
        place.try_out(job.model, with_images=job.with_images)
    if waiting:
        before_any(waiting)

    def finish(job: Job) -> Result:
        if job in waiting:
            before_each(job)
        return place.finish(job) if job.total else Result()

    return [[panel.read(job, finish(job)) for job in panel.jobs] for panel in panels]


def _identity(models: Sequence[Model], index: int) -> str:
    """The same when models are added or reordered, or a server comes back on another port."""
    names = [[model.name, model.recipient] for model in models]
    return digest_of([*names[index], names[:index].count(names[index])])[:16]
