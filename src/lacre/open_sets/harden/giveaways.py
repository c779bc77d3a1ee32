"""Matrices whose options point to the answer, judged from their figure specs.

One attack's hit on one item means nothing: it is lucky once in six, and some attack of the ten
nearly always is. So an item is flagged only where several attacks single out the key together.
An attack is also judged on the whole set, where luck can be told from a habit of the author's.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lacre.matrices import attacks
from lacre.matrices.attacks import ATTACKS, Attack, Keyed, favourites

AGREEING = 3
LEVEL = 0.01
"""The most that a sound set risks of having any attack said to beat chance."""

_BY_POSITION = (attacks.first_position, attacks.middle_position, attacks.last_position)


@dataclass(frozen=True)
class Leak:
    """An attack that beats chance on the set. `p` allows for the number of attacks tried."""

    attack: str
    hits: int
    expected: float
    p: float


@dataclass(frozen=True)
class Giveaways:
    items: int
    flagged: dict[int, list[str]]
    """By item, the attacks that single out its key."""
    by_luck: float
    """The flags expected of these very options if each key were drawn at random."""
    leaks: list[Leak]


def find_giveaways(items: Mapping[int, Keyed]) -> Giveaways:
    flagged, by_luck = {}, 0.0
    trials: dict[Attack, list[tuple[bool, float]]] = {attack: [] for attack in ATTACKS}
    for number, (options, answer) in items.items():
        picks = {attack: favourites(attack, options) for attack in ATTACKS}
        for attack, picked in picks.items():
            trials[attack].append((answer in picked, len(picked) / len(options)))
        alone = _lone_picks(picks)
        suspects = [index for index, n in Counter(alone.values()).items() if n >= AGREEING]
        by_luck += len(suspects) / len(options)
        if answer in suspects:
            flagged[number] = [name for name, index in alone.items() if index == answer]
    leaks = (_leak(attack, outcomes) for attack, outcomes in trials.items())
    return Giveaways(len(items), flagged, by_luck, [leak for leak in leaks if leak.p <= LEVEL])


def _lone_picks(picks: Mapping[Attack, list[int]]) -> dict[str, int]:
    return {
        attack.__name__: picked[0]
        for attack, picked in picks.items()
        if len(picked) == 1 and attack not in _BY_POSITION
    }


def _leak(attack: Attack, outcomes: list[tuple[bool, float]]) -> Leak:
    from scipy.stats import binom

    hits = sum(hit for hit, _ in outcomes)
    # The exact law of the hits: a binomial for each distinct chance, convolved.
    law = np.ones(1)
    for chance, items in Counter(chance for _, chance in outcomes).items():
        law = np.convolve(law, binom.pmf(np.arange(items + 1), items, chance))
    p = min(1.0, len(ATTACKS) * float(law[hits:].sum()))
    return Leak(attack.__name__, hits, sum(chance for _, chance in outcomes), p)
