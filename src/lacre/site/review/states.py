"""Where each item stands in review. For the operator alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import F, Q

from lacre.pages.translation import N_, _
from lacre.site.models import Item, Review
from lacre.site.review.reviewing import FLAG_WORDING


class Stage(StrEnum):
    """The most pressing first. An item is at the first stage that any of its reviews is at."""

    DISPUTED = auto()
    WAITING = auto()
    AGREED = auto()
    FLAGGED = auto()  # and not answered
    UNREVIEWED = auto()


_LOOK = {
    Stage.DISPUTED: (N_("Disputed in review"), "error"),
    Stage.WAITING: (N_("Review waiting for the desk"), "warning"),
    Stage.AGREED: (N_("Agreed in review"), "success"),
    Stage.FLAGGED: (N_("Flagged, with no answer"), "warning"),
    Stage.UNREVIEWED: (N_("Not reviewed yet"), ""),
}


@dataclass(frozen=True)
class ReviewState:
    stage: Stage
    flags: Counter[str]

    @property
    def label(self) -> str:
        return _(_LOOK[self.stage][0])

    @property
    def tone(self) -> str:
        """The class of its badge."""
        return _LOOK[self.stage][1]

    @property
    def flag_labels(self) -> list[str]:
        return [
            _(wording) + (f" ×{self.flags[flag]}" if self.flags[flag] > 1 else "")
            for flag, wording in FLAG_WORDING.items()
            if self.flags[flag]
        ]


def review_states(items: Iterable[Item]) -> dict[str, ReviewState]:
    """By item id, for each item's current version, in one query besides that for the items."""
    ids = [item.pk for item in items]
    stages: defaultdict[str, set[Stage]] = defaultdict(set)
    flags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    reviews = Review.objects.filter(item__in=ids, version=F("item__version"))
    rows = reviews.annotate(waiting=Q(envelope__isnull=False))
    for item, agreed, waiting, ticked in rows.values_list("item", "agreed", "waiting", "flags"):
        flags[item].update(ticked)
        if agreed is not None:
            stages[item].add(Stage.AGREED if agreed else Stage.DISPUTED)
        elif waiting:
            stages[item].add(Stage.WAITING)
        elif ticked:
            stages[item].add(Stage.FLAGGED)
    return {
        item: ReviewState(
            next((stage for stage in Stage if stage in stages[item]), Stage.UNREVIEWED), flags[item]
        )
        for item in ids
    }
