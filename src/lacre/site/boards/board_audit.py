"""A board's ranking, in the shape that the audit takes."""

import numpy as np

from lacre.audit.sources.names import kept_apart
from lacre.audit.sources.shapes import Leaderboard
from lacre.pages.translation import _
from lacre.site.boards.board import Ranking
from lacre.site.models import Count


def leaderboard(ranking: Ranking) -> Leaderboard:
    """With its families, if every count has the same ones."""
    tallies = [_tallies(row.count) for row in ranking.rows]
    if len({tuple((name, n) for name, (_, n) in tally.items()) for tally in tallies}) > 1:
        tallies = [{"": (row.count.correct, row.count.items)} for row in ranking.rows]
    sizes = tuple(items for _, items in tallies[0].values())
    return Leaderboard(
        models=tuple(kept_apart(row.name for row in ranking.rows)),
        families=tuple(tallies[0]),
        scores=np.array([[100 * k / n for k, n in tally.values()] for tally in tallies]),
        weights=sizes,
        items=sizes,
        binary=True,
    )


def _tallies(count: Count) -> dict[str, tuple[int, int]]:
    parts = {
        name: (part["correct"], part["items"]) for name, part in sorted(count.families.items())
    }
    correct, items = (sum(part[n] for part in parts.values()) for n in (0, 1))
    if count.items > items:
        parts[_("(other items)")] = count.correct - correct, count.items - items
    return parts
