"""Classical item statistics. `responses` has a row per person: 1, 0, or NaN for missing."""

import numpy as np

from lacre.stats.tails import Floats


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
