"""Where an item's old options may go among new ones, with their words and their meaning kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import SystemRandom

from lacre.items.references import Reach, references
from lacre.items.typed_labels import has_typed_labels


@dataclass(frozen=True)
class Mixing:
    held: frozenset[int]
    """The places that something names, and that of the option which names them."""
    last: tuple[int, ...]
    """Of "none of the above", which is as true after wrong options are added, if it ends them."""

    def order(self, count: int) -> list[int]:
        """For each place, the option that takes it. Nothing can rebuild this."""
        moving = [n for n in range(count) if n not in self.held and n not in self.last]
        SystemRandom().shuffle(moving)
        rest = iter([*moving, *self.last])
        return [n if n in self.held else next(rest) for n in range(count)]


def mixing_of(question: str, options: Sequence[str]) -> Mixing | None:
    """None if new options could change what an old one means, as they would "all of the above".

    Or if the old ones have labels typed into them, which would show which they are.
    """
    found = references(question, options)
    if has_typed_labels(options) or any(it.reach in (Reach.ALL, Reach.PLACED) for it in found):
        return None
    naming = [it for it in found if it.reach == Reach.NAMED]
    held = frozenset(n for it in naming for n in (it.option, *it.names) if n is not None)
    last = [it.option for it in found if it.reach == Reach.NONE and it.option is not None]
    # "None of the above" does not speak of the options after it. A bare "None" is a count.
    is_early = any(" " in options[n].strip() for n in last if n < len(options) - len(last))
    return None if is_early or held.intersection(last) else Mixing(held, tuple(last))
