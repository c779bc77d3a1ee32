"""An open set's items as questions, in either presentation."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

from lacre.errors import InputError
from lacre.open_sets.reading import OpenItem
from lacre.runner.prompts import Question, pose
from lacre.runner.run import Deferred
from lacre.terms import Language


@dataclass(frozen=True)
class Posing:
    prompt: str
    language: Language
    seed: int | None = None
    """With a seed, each item is first drawn into one image."""

    def questions(
        self, entries: Iterable[OpenItem], renderer: Executor
    ) -> Iterator[Question | Deferred]:
        for entry in entries:
            if self.seed is None:
                yield self._question(entry)
            else:
                yield Deferred(entry.item.id, partial(self._drawn_by, renderer, entry))

    def _question(self, entry: OpenItem) -> Question:
        # The options' text helps to read the reply. Only `request` is sent.
        return replace(pose(entry.item, self.prompt, self.language), options=entry.options.texts)

    async def _drawn_by(self, renderer: Executor, entry: OpenItem) -> Question:
        return await asyncio.get_running_loop().run_in_executor(renderer, self._drawn, entry)

    def _drawn(self, entry: OpenItem) -> Question:
        from lacre.drawing.vision import render_vision, seed_for, vision_warnings

        for warning in vision_warnings(entry.item):
            logging.getLogger(__name__).warning("Warning: item %r: %s.", entry.id[:80], warning)
        # By id and not by position, so that an item looks the same in any subset and to any model.
        seed = seed_for(self.seed, entry.id)
        try:
            return self._question(entry.pictured(render_vision(entry.item, seed)))
        except InputError as fault:
            raise InputError(
                "Item {item} cannot be drawn as one image. {fault}", item=entry.id[:80], fault=fault
            ) from fault
