"""Where each item stands in review. For the operator: an author gets only `feedback`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import F, Q

from lacre.pages.translation import N_, _
from lacre.site.models import Item, Review
from lacre.site.review.reviewing import FLAG_WORDING


class ReviewStage(StrEnum):
    """The most pressing first. An item is at the first stage that any of its reviews is at."""

    DISPUTED = auto()
    WAITING = auto()
    AGREED = auto()
    FLAGGED = auto()  # and not answered
    UNREVIEWED = auto()


_LOOK = {
    ReviewStage.DISPUTED: (N_("Disputed in review"), "error"),
    ReviewStage.WAITING: (N_("Review waiting for the desk"), "warning"),
    ReviewStage.AGREED: (N_("Agreed in review"), "success"),
    ReviewStage.FLAGGED: (N_("Flagged, with no answer"), "warning"),
    ReviewStage.UNREVIEWED: (N_("Not reviewed yet"), ""),
}


@dataclass(frozen=True)
class ReviewState:
    stage: ReviewStage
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
    stages: defaultdict[str, set[ReviewStage]] = defaultdict(set)
    flags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    reviews = Review.objects.filter(item__in=ids, version=F("item__version"))
    rows = reviews.annotate(waiting=Q(envelope__isnull=False))
    for item, agreed, waiting, ticked in rows.values_list("item", "agreed", "waiting", "flags"):
        flags[item].update(ticked)
        if agreed is not None:
            stages[item].add(ReviewStage.AGREED if agreed else ReviewStage.DISPUTED)
        elif waiting:
            stages[item].add(ReviewStage.WAITING)
        elif ticked:
            stages[item].add(ReviewStage.FLAGGED)
    return {
        item: ReviewState(
            next((stage for stage in ReviewStage if stage in stages[item]), ReviewStage.UNREVIEWED),
            flags[item],
        )
        for item in ids
    }
