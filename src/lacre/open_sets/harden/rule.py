"""When repeated right answers count against an item, and how often luck alone would do it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb
from typing import Self

from lacre.errors import InputError

TRIES = 10
MAX_TRIES = 100
MAX_MODELS = 32


@dataclass(frozen=True)
class Luck:
    """How many items are expected to meet the rule when no model knows anything."""

    guessing: float
    """Every try is a fresh guess."""
    repeating: float
    """Each model guesses once and repeats itself, which is nearer to what models do."""

    def __str__(self) -> str:
        return (
            f"Luck alone would catch {self.guessing:,.2f} items if every try were a new guess, and "
            f"{self.repeating:,.2f} if each model repeated one guess."
        )


@dataclass(frozen=True)
class CatchRule:
    """An item is caught if at least `quorum` models are each right more than `more_than` times."""

    models: int
    quorum: int
    tries: int
    more_than: int

    @classmethod
    def of(
        cls,
        models: int,
        tries: int = TRIES,
        more_than: int | None = None,
        quorum: int | None = None,
    ) -> Self:
        """MMMU-Pro's rule as proportions: three models in four, rounded up, over half the time."""
        if not 1 <= models <= MAX_MODELS:
            raise InputError("Name from 1 to {most} models.", most=MAX_MODELS)
        quorum = -(-3 * models // 4) if quorum is None else quorum
        more_than = tries // 2 if more_than is None else more_than
        if not 1 <= quorum <= models:
            raise InputError("--quorum must be from 1 to {most}, the models named.", most=models)
        if not 0 <= more_than < tries:
            raise InputError("--more-than must be less than the {tries} tries.", tries=tries)
        return cls(models, quorum, tries, more_than)

    def is_met(self, right: Sequence[int]) -> bool:
        """`right` has each model's number of right tries."""
        return sum(times > self.more_than for times in right) >= self.quorum

    def luck(self, option_counts: Iterable[int]) -> Luck:
        """Models that share a favourite guess reach more than this: up to one item in `options`."""
        guessing = repeating = 0.0
        for options, items in Counter(option_counts).items():
            often = _at_least(self.more_than + 1, self.tries, 1 / options)
            guessing += items * _at_least(self.quorum, self.models, often)
            repeating += items * _at_least(self.quorum, self.models, 1 / options)
        return Luck(guessing, repeating)

    def __str__(self) -> str:
        who = f"at least {self.quorum} of {self.models} models are"
        return (
            f"{'the model is' if self.models == 1 else who} right in more than {self.more_than} "
            f"of {self.tries} tries"
        )


def _at_least(wins: int, trials: int, chance: float) -> float:
    return sum(
        comb(trials, n) * chance**n * (1 - chance) ** (trials - n) for n in range(wins, trials + 1)
    )
