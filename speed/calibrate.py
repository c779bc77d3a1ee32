"""A 2PL fit with standard errors, on 10,000 people and 45 items, beside PyPI's mirt."""

import sys

import mirt
import numpy as np
from timing import best_of, called, ratio, verdict

from lacre.measure.report import calibrate
from lacre.measure.responses import Responses

PEOPLE, ITEMS, RUNS = 10_000, 45, 5


def main():
    rng = np.random.default_rng(1)
    slopes, difficulty = rng.lognormal(0.2, 0.35, ITEMS), rng.normal(0, 1, ITEMS)
    logits = slopes * (rng.normal(size=(PEOPLE, 1)) - difficulty)
    scores = (rng.random(logits.shape) < 1 / (1 + np.exp(-logits))).astype(int)
    responses = Responses(tuple(map(str, range(ITEMS))), scores.astype(float))

    ours, theirs = best_of(
        RUNS,
        {
            "Lacre, the whole report": lambda: called(lambda: calibrate(responses)),
            "mirt.fit_mirt at its defaults": lambda: called(lambda: mirt.fit_mirt(scores, "2PL")),
        },
    )
    found = [item.discrimination for item in calibrate(responses).items]
    precise = mirt.fit_mirt(scores, "2PL", n_quadpts=121, tol=1e-7, max_iter=5000)
    apart = np.abs(found - precise.model.parameters["discrimination"].ravel()).max()
    return [
        ratio("Lacre's time over mirt's", ours, theirs, most=1),
        verdict(f"Slopes differ from mirt's at 121 nodes by at most {apart:.4f}", apart < 0.01),
    ]


if __name__ == "__main__":
    sys.exit(not all(main()))
