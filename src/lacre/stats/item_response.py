"""Item statistics, from `responses` with a row per person: 1, 0, or NaN for missing.

The Rasch and two-parameter logistic models are fitted by marginal maximum likelihood.
P(right) = logistic(discrimination · (ability − difficulty)), with abilities normal around 0 (Bock
and Aitkin 1981). In the 2PL their standard deviation is 1. In the Rasch model every discrimination
is 1, and the standard deviation is estimated. Missing responses are left out of the likelihood.
Standard errors come from the observed information (Louis 1982).
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lacre.stats.tails import Floats

STEEPEST = 12.0
"""A slope that reaches this has no finite estimate: its item splits the people perfectly."""
_REACH = 6.0
_MOST_STEPS = 1000
_BLOCK = 500  # people at a time, which stay in the processor's cache


@dataclass(frozen=True)
class Fit:
    """Arrays by item, NaN where there is no finite estimate, and `abilities` by person."""

    difficulty: Floats
    difficulty_se: Floats
    discrimination: Floats
    discrimination_se: Floats
    abilities: Floats
    ability_sd: float
    log_likelihood: float
    converged: bool


def fit(responses: Floats, *, rasch: bool) -> Fit:
    """Every column must hold both a 1 and a 0."""
    from scipy.optimize import minimize

    model = _Likelihood(responses, rasch)
    start, units = model.start()

    def cost(scaled: Floats) -> tuple[float, Floats]:
        value, gradient = model.at(scaled * units)
        return -value, -gradient * units

    limits = [(None, None)] * model.items + [
        (-STEEPEST / unit, STEEPEST / unit) for unit in units[model.items :]
    ]
    # The gradient is in standard errors, so this stops within a thousandth of one.
    options = {"maxiter": _MOST_STEPS, "maxcor": 30, "ftol": 1e-15, "gtol": 1e-4}
    found = minimize(
        cost, start / units, jac=True, method="L-BFGS-B", bounds=limits, options=options
    )
    best = found.x * units
    if best[model.items :].sum() < 0:  # the scale's mirror image fits just as well
        best[model.items :] *= -1
    return _described(model, best, converged=found.nit < _MOST_STEPS)


class _Likelihood:
    """Parameters are the items' intercepts, then their slopes on a standard normal ability."""

    def __init__(self, responses: Floats, rasch: bool) -> None:
        self.items = responses.shape[1]
        self.right = np.nan_to_num(responses)
        self.solved = self.right.sum(axis=0)
        self.seen = (~np.isnan(responses)).astype(np.float64)
        self.is_complete = bool(self.seen.all())
        # From the free slopes to each item's: the Rasch model has one for all.
        self.sharing = np.ones((self.items, 1)) if rasch else np.eye(self.items)
        # Evenly spaced, and closer for a longer test, whose posteriors are narrower. Gauss-Hermite
        # rules of the usual size are too coarse for steep items.
        self.nodes = np.linspace(-_REACH, _REACH, 1 + 2 * max(30, int(4.5 * self.items**0.5)))
        density = -(self.nodes**2) / 2
        self.log_prior = density - np.log(np.exp(density).sum())
        self.posterior: Floats = np.empty((len(responses), len(self.nodes)))
        self.chance: Floats = np.empty(0)

    def start(self) -> tuple[Floats, Floats]:
        """Starting values, and each parameter's rough standard error, to scale the search."""
        answered = self.seen.sum(axis=0)
        share = (self.solved + 0.5) / (answered + 1)
        information = answered * share * (1 - share)
        values = np.concatenate([1.2 * np.log(share / (1 - share)), np.ones(self.sharing.shape[1])])
        return values, np.concatenate([information, information @ self.sharing]) ** -0.5

    def at(self, parameters: Floats) -> tuple[float, Floats]:
        """The log likelihood and its gradient. Leaves `posterior` and `chance` at this point."""
        intercepts, slopes = parameters[: self.items], self.sharing @ parameters[self.items :]
        logits = intercepts[:, None] + slopes[:, None] * self.nodes
        log_wrong = -np.logaddexp(0, logits)
        self.chance = np.exp(logits + log_wrong)
        # The intercepts add the same to all of a person's nodes, so they are counted apart.
        # einsum, because waking BLAS's threads costs more than these small products.
        weighted, log_total = np.einsum("pi,i->p", self.right, slopes), 0.0
        for start in range(0, len(weighted), _BLOCK):
            rows = slice(start, start + _BLOCK)
            log_total += self._weigh(rows, weighted[rows], log_wrong)
        solved, expected = self.solved, self._takers() * self.chance
        abilities = np.einsum("pn,n->p", self.posterior, self.nodes)
        by_slope = np.einsum("p,pi->i", abilities, self.right) - expected @ self.nodes
        gradient = np.concatenate([solved - expected.sum(axis=1), by_slope @ self.sharing])
        return log_total + float(solved @ intercepts), gradient

    def _weigh(self, rows: slice, weighted: Floats, log_wrong: Floats) -> float:
        """Fill in these people's posteriors, and return the log of what they were divided by."""
        joint = np.multiply(weighted[:, None], self.nodes, out=self.posterior[rows])
        all_wrong = log_wrong.sum(axis=0) if self.is_complete else self.seen[rows] @ log_wrong
        joint += self.log_prior + all_wrong
        peak = joint.max(axis=1, keepdims=True)
        joint -= peak
        np.exp(joint, out=joint)
        total = joint.sum(axis=1, keepdims=True)
        joint *= 1 / total
        return float((peak + np.log(total)).sum())

    def information(self) -> Floats:
        """What complete data would hold, less what is lost by not knowing the abilities."""
        powers = self.nodes ** np.arange(3)[:, None]
        variance = self._takers() * self.chance * (1 - self.chance)
        scores, blocks = [], []
        for power, both in zip(powers, self._both_expected(powers), strict=True):
            weights = self.posterior @ power
            predicted = self.seen * ((self.posterior * power) @ self.chance.T)
            mixed = self.right.T @ predicted
            squares = (self.right.T * weights) @ self.right - mixed - mixed.T + both
            scores.append(self.right * weights[:, None] - predicted)
            blocks.append(np.diag(variance @ power) - squares)
        score = np.hstack([scores[0], scores[1] @ self.sharing])
        across = blocks[1] @ self.sharing
        slopes = self.sharing.T @ blocks[2] @ self.sharing
        return np.asarray(np.block([[blocks[0], across], [across.T, slopes]]) + score.T @ score)

    def _takers(self) -> Floats:
        """How many people at each node met each item."""
        if self.is_complete:
            return np.asarray(self.posterior.sum(axis=0))
        return self.seen.T @ self.posterior

    def _both_expected(self, powers: Floats) -> Floats:
        """For each pair of items, the sum of chance × chance × power over those who met both."""
        if self.is_complete:
            weighted = self.chance * (powers * self._takers())[:, None, :]
            return weighted @ self.chance.T
        sums = np.zeros((len(powers), self.items, self.items))
        for node in range(len(self.nodes)):
            weights = self.posterior[:, node]
            near = weights > 1e-12
            met, chance = self.seen[near], self.chance[:, node]
            sums += powers[:, node, None, None] * (
                (met.T * weights[near]) @ met * np.outer(chance, chance)
            )
        return sums


def _described(model: _Likelihood, best: Floats, *, converged: bool) -> Fit:
    log_likelihood, _ = model.at(best)
    items = model.items
    intercepts, slopes = best[:items], best[items:]
    is_finite = np.abs(slopes) < STEEPEST * 0.999
    covariance = _inverse(model.information(), np.concatenate([np.ones(items, bool), is_finite]))
    variances = np.diag(covariance)
    if len(slopes) == 1:
        spread, slopes, slope_errors = float(slopes[0]), np.ones(items), np.full(items, np.nan)
        difficulty = -intercepts if is_finite[0] else np.full(items, np.nan)
        errors = _root(variances[:items])
    else:
        spread, slope_errors = 1.0, _root(variances[items:])
        slopes = np.where(is_finite & (np.abs(slopes) > 1e-6), slopes, np.nan)
        difficulty = -intercepts / slopes
        # The delta method, for difficulty = −intercept / slope.
        between = np.diag(covariance, items)
        spread_of = variances[:items] + 2 * difficulty * between + difficulty**2 * variances[items:]
        errors = _root(spread_of) / np.abs(slopes)
    abilities = model.posterior @ model.nodes * spread
    return Fit(
        difficulty, errors, slopes, slope_errors, abilities, spread, log_likelihood, converged
    )


def _inverse(information: Floats, free: NDArray[np.bool_]) -> Floats:
    covariance = np.full_like(information, np.nan)
    with suppress(np.linalg.LinAlgError):
        covariance[np.ix_(free, free)] = np.linalg.inv(information[np.ix_(free, free)])
    return covariance


def _root(variances: Floats) -> Floats:
    return np.sqrt(np.where(variances > 0, variances, np.nan))


def kr20(responses: Floats) -> float | None:
    """Kuder and Richardson (1937), formula 20, on complete rows. None if no total varies."""
    people, items = responses.shape
    if people < 2 or items < 2 or not (spread := responses.sum(axis=1).var()):
        return None
    return float(items / (items - 1) * (1 - responses.var(axis=0).sum() / spread))


def item_rest(responses: Floats) -> Floats:
    """Each item's correlation with the share right of the other items that a person answered.

    NaN where either does not vary.
    """
    seen, right = ~np.isnan(responses), np.nan_to_num(responses)
    others = seen.sum(axis=1, keepdims=True) - 1
    used = seen & (others > 0)
    rest = (right.sum(axis=1, keepdims=True) - right) / np.maximum(others, 1)
    people = np.maximum(used.sum(axis=0), 1)
    x, y = ((values - (values * used).sum(axis=0) / people) * used for values in (right, rest))
    scale = np.sqrt((x * x).sum(axis=0) * (y * y).sum(axis=0))
    return np.where(scale > 1e-9, (x * y).sum(axis=0) / np.maximum(scale, 1e-9), np.nan)
