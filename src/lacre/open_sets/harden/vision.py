"""An open set in MMMU-Pro's vision layout: each item drawn, with its options, as one image."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from lacre.drawing.vision import Style, render_vision, seed_for, style_for, vision_warnings
from lacre.errors import InputError
from lacre.open_sets.reading import OpenItem, survey
from lacre.open_sets.writing import check_destination, write_open_set
from lacre.terms import Presentation

WORKERS = min(os.cpu_count() or 1, 4)


@dataclass
class Drawn:
    styles: Counter[Style] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def write_vision_set(
    dataset: Path,
    out: Path,
    *,
    encoding: str | None = None,
    seed: int = 0,
    style: Style | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Drawn:
    """An item's image depends on the seed and its id, and not on its place in the set."""
    check_destination(out)
    surveyed = survey(dataset, encoding)
    if surveyed.layout is Presentation.VISION:
        raise InputError(
            "{file} is already in the vision layout. Give a set with a question column.",
            file=dataset,
        )
    if out.exists() and out.samefile(dataset):
        raise InputError("{file} is the dataset itself. Give --out another name.", file=out)
    drawn = Drawn(notes=list(surveyed.notes))

    def draw(entry: OpenItem) -> OpenItem:
        try:
            plate = render_vision(entry.item, seed_for(seed, entry.id), style)
        except InputError as fault:
            raise InputError(
                "{file}: item {item} cannot be drawn as one image. {fault}",
                file=dataset,
                item=entry.id[:80],
                fault=fault,
            ) from fault
        # The layout has no other columns, and an explanation would give the answer away.
        return replace(entry.pictured(plate), columns={})

    def entries() -> Iterator[OpenItem]:
        for done, (entry, pictured) in enumerate(_in_order(draw, surveyed.entries()), 1):
            drawn.styles[style or style_for(seed_for(seed, entry.id))] += 1
            drawn.notes += (f"In {entry.id[:80]}, {it}." for it in vision_warnings(entry.item))
            on_progress(done, surveyed.items)
            yield pictured

    write_open_set(out, entries())
    return drawn


def _in_order(
    draw: Callable[[OpenItem], OpenItem], entries: Iterable[OpenItem]
) -> Iterator[tuple[OpenItem, OpenItem]]:
    """Only a few items are in memory at once. Threads help, since Pillow releases the lock."""
    waiting: deque[tuple[OpenItem, Future[OpenItem]]] = deque()
    with ThreadPoolExecutor(WORKERS) as pool:
        for entry in entries:
            waiting.append((entry, pool.submit(draw, entry)))
            if len(waiting) > WORKERS:
                first, future = waiting.popleft()
                yield first, future.result()
        yield from ((entry, future.result()) for entry, future in waiting)
