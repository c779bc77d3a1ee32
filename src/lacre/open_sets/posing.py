"""How the items of an open set are put to a model."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

from lacre.answers.forms import Form, Kind
from lacre.errors import InputError
from lacre.open_sets.mmmu_pro import Likeness
from lacre.open_sets.reading import OpenItem, OpenSet
from lacre.runner.prompts import Question, default_prompt, open_set_prompt, pose, written_prompt
from lacre.runner.run import Deferred
from lacre.terms import Language, Mode, Presentation


@dataclass(frozen=True)
class Posing:
    prompt: str
    written_prompt: str
    """For items without options."""
    language: Language
    seed: int | None = None
    """With a seed, each item is first drawn into one image."""
    notes: tuple[str, ...] = ()

    def questions(
        self, entries: Iterable[OpenItem], renderer: Executor
    ) -> Iterator[Question | Deferred]:
        for entry in entries:
            if self.seed is None:
                yield self._question(entry)
            else:
                yield Deferred(entry.item.id, partial(self._drawn_by, renderer, entry))

    def _question(self, entry: OpenItem) -> Question:
        """Only `request` is sent. The rest helps the runner to read the reply."""
        if options := entry.options.texts:
            return replace(pose(entry.item, self.prompt, self.language), options=options)
        # Any form will do: a written answer is found again, by its key, when it is marked.
        question = pose(entry.item, self.written_prompt, self.language)
        return replace(question, form=Form(kind=Kind.TEXT))

    async def _drawn_by(self, renderer: Executor, entry: OpenItem) -> Question:
        return await asyncio.get_running_loop().run_in_executor(renderer, self._drawn, entry)

    def _drawn(self, entry: OpenItem) -> Question:
        from lacre.drawing.vision import render_vision, seed_for, vision_warnings

        for warning in vision_warnings(entry.item):
            logging.getLogger(__name__).warning("Warning: item %r: %s.", entry.id[:80], warning)
        # By id and not by position, so that an item looks the same in any subset and to any model.
        seed = seed_for(self.seed, entry.id)
        language = self.language if entry.item.form else Language.ENGLISH
        try:
            plate = render_vision(entry.item, seed, language=language)
        except InputError as fault:
            raise InputError(
                "Item {item} cannot be drawn as one image. {fault}", item=entry.id[:80], fault=fault
            ) from fault
        return self._question(entry.pictured(plate))


def posing_for(
    dataset: OpenSet,
    mode: Mode,
    presentation: Presentation,
    language: Language,
    own_prompt: str | None,
    seed: int,
) -> Posing:
    """A user's prompt that names `{labels}` is for the items with options alone."""
    usual = default_prompt if dataset.likeness is Likeness.NONE else open_set_prompt
    prompt, written = (
        usual(language, mode, presentation),
        written_prompt(language, mode, presentation),
    )
    notes: tuple[str, ...] = ()
    if own_prompt and "{labels}" not in own_prompt:
        written = own_prompt
    elif own_prompt and dataset.written == dataset.items:
        raise InputError("The prompt has {labels}, but no item has options. Take it out.")
    elif own_prompt and dataset.written:
        notes = ("The prompt has {labels}, so items without options get Lacre's own.",)
    prompt = written if dataset.written == dataset.items else own_prompt or prompt
    return Posing(
        prompt, written, language, None if presentation is dataset.layout else seed, notes
    )
