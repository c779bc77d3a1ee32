"""What people's responses say about each item. The site stores a `Calibration` as JSON."""

from enum import StrEnum
from math import atanh, isfinite, sqrt

import numpy as np
from numpy.typing import NDArray

from lacre.fields import Record
from lacre.measure.responses import Responses
from lacre.notes import Note
from lacre.stats.intervals import Z_95, wilson
from lacre.stats.item_response import Fit, fit, item_rest, kr20

BIN_WIDTH = 0.5
_FEWEST_FOR_A_FLAG = 20
_FEWEST_FOR_AN_ESTIMATE = 10
_WEAK_CORRELATION = 0.1


class Model(StrEnum):
    RASCH = "rasch"
    TWO_PL = "2pl"


FEWEST_PEOPLE = {Model.RASCH: 50, Model.TWO_PL: 300}
_FEWEST_ITEMS = {Model.RASCH: 2, Model.TWO_PL: 3}


class ItemFlag(StrEnum):
    MISKEYED = "miskeyed"
    NONE_RIGHT = "none_right"
    ALL_RIGHT = "all_right"
    NO_ESTIMATE = "no_estimate"


class ItemFigures(Record):
    """Proportions run from 0 to 1. A figure that the data cannot support is None."""

    item: str
    people: int
    p_correct: float | None
    interval: tuple[float, float] | None
    item_rest: float | None
    difficulty: float | None
    difficulty_se: float | None
    discrimination: float | None
    discrimination_se: float | None
    flags: tuple[ItemFlag, ...]


class Calibration(Record):
    """`abilities` pairs the middle of each band of ability with the people in it."""

    people: int
    complete: int
    model: Model | None
    converged: bool
    ability_sd: float | None
    log_likelihood: float | None
    kr20: float | None
    items: tuple[ItemFigures, ...]
    abilities: tuple[tuple[float, int], ...]

    @property
    def scale(self) -> Note | None:
        if self.model == Model.RASCH:
            return Note(
                "Rasch model, in logits: every discrimination is 1, and the mean ability is 0. "
                "At an item's difficulty, the chance of getting it right is one half."
            )
        if self.model is None:
            return None
        return Note(
            "Two-parameter logistic model, with no 1.7 factor: ability has mean 0 and standard "
            "deviation 1. At an item's difficulty, the chance of getting it right is one half."
        )

    @property
    def notes(self) -> list[Note]:
        needs = {
            Model.RASCH: Note("Rasch difficulties need 50 people and two items that vary."),
            Model.TWO_PL: Note("Discriminations (2PL) need 300 people and three items that vary."),
        }
        notes = [
            note
            for model, note in needs.items()
            if self.model is None or (self.model != model and self.people < FEWEST_PEOPLE[model])
        ]
        if self.complete < self.people:
            notes.append(Note("KR-20 is from the {n} people who met every item.", n=self.complete))
        if not self.converged:
            notes.append(Note("The fit did not settle, so its figures are rough."))
        return notes


def calibrate(responses: Responses, most: Model = Model.TWO_PL) -> Calibration:
    """With the richest model, up to `most`, that there are enough people for."""
    scores = responses.scores[~np.isnan(responses.scores).all(axis=1)]
    answered, right = (~np.isnan(scores)).sum(axis=0), np.nansum(scores, axis=0)
    varies = (right > 0) & (right < answered) & (answered >= _FEWEST_FOR_AN_ESTIMATE)
    model = _model_for(len(scores), int(varies.sum()), most)
    fitted = fit(scores[:, varies], rasch=model == Model.RASCH) if model else None
    met = scores[:, answered > 0]
    complete = ~np.isnan(met).any(axis=1)
    # Complete rows are the convention, until they are a minority that may be unlike the rest.
    rows = scores[complete] if 2 * complete.sum() >= len(scores) else scores
    correlations, compared = item_rest(rows), (~np.isnan(rows)).sum(axis=0)
    estimates = _estimates(fitted, varies)
    items = []
    for place, name in enumerate(responses.items):
        people, solved = int(answered[place]), int(right[place])
        figures = {field: _finite(values[place]) for field, values in estimates.items()}
        correlation = _finite(correlations[place])
        flags = _flags(people, solved, correlation, int(compared[place]))
        if fitted and varies[place] and figures["difficulty"] is None:
            flags.append(ItemFlag.NO_ESTIMATE)
        items.append(
            ItemFigures(
                item=name,
                people=people,
                p_correct=solved / people if people else None,
                interval=wilson(solved, people) if people else None,
                item_rest=correlation,
                flags=tuple(flags),
                **figures,
            )
        )
    return Calibration(
        people=len(scores),
        complete=int(complete.sum()),
        model=model,
        converged=fitted.converged if fitted else True,
        ability_sd=fitted.ability_sd if fitted else None,
        log_likelihood=fitted.log_likelihood if fitted else None,
        kr20=kr20(met[complete]),
        items=tuple(items),
        abilities=_banded(fitted.abilities) if fitted else (),
    )


def _model_for(people: int, items: int, most: Model) -> Model | None:
    for model in dict.fromkeys([most, Model.RASCH]):
        if people >= FEWEST_PEOPLE[model] and items >= _FEWEST_ITEMS[model]:
            return model
    return None


def _estimates(fitted: Fit | None, varies: NDArray[np.bool_]) -> dict[str, NDArray[np.float64]]:
    fields = ("difficulty", "difficulty_se", "discrimination", "discrimination_se")
    estimates = {field: np.full(len(varies), np.nan) for field in fields}
    for field in fields if fitted else ():
        estimates[field][varies] = getattr(fitted, field)
    return estimates


def _flags(people: int, solved: int, correlation: float | None, compared: int) -> list[ItemFlag]:
    """A wrong key rewards those who do worst elsewhere, beyond what chance would give."""
    if people and solved in (0, people):
        return [ItemFlag.ALL_RIGHT if solved else ItemFlag.NONE_RIGHT]
    if correlation is None or correlation >= 0 or compared < _FEWEST_FOR_A_FLAG:
        return []
    highest = atanh(max(correlation, -0.999)) + Z_95 / sqrt(compared - 3)  # Fisher's interval
    return [ItemFlag.MISKEYED] if highest < atanh(_WEAK_CORRELATION) else []


def _banded(abilities: NDArray[np.float64]) -> tuple[tuple[float, int], ...]:
    bands, people = np.unique(np.round(abilities / BIN_WIDTH).astype(int), return_counts=True)
    return tuple(zip((bands * BIN_WIDTH).tolist(), people.tolist(), strict=True))


def _finite(value: float) -> float | None:
    return float(value) if isfinite(value) else None
