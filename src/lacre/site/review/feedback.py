"""What an item's author is told of its review.

Never who reviewed it, what they answered or how many did. An answer that agreed is the key, so
it reads the same as one that the desk has yet to compare.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from lacre.pages.translation import N_, _
from lacre.site.models import Item
from lacre.site.review.reviewing import FLAG_WORDING, Flag
from lacre.site.review.states import ReviewStage, review_states

_ADVICE = {
    Flag.AMBIGUOUS: N_("More than one answer may be defended. Reword it so that only one can."),
    Flag.SEEN_BEFORE: N_("A reviewer has met it, or one like it. If it is published, replace it."),
    Flag.UNCLEAR_PLATE: N_("An image was hard to read. Give a larger or sharper one."),
    Flag.TOO_EASY: N_(
        "It took little thought. Make it harder, or keep it for the start of a test."
    ),
}


@dataclass(frozen=True)
class Feedback:
    is_reviewed: bool
    is_returned: bool
    flags: dict[str, str]
    """Each flag's name, and what to do about it."""


def feedback_on(items: Iterable[Item]) -> dict[str, Feedback]:
    """By item id, for each item's current version."""
    return {
        item_id: Feedback(
            is_reviewed=state.stage != ReviewStage.UNREVIEWED,
            is_returned=state.stage == ReviewStage.DISPUTED,
            flags={_(FLAG_WORDING[flag]): _(_ADVICE[flag]) for flag in Flag if state.flags[flag]},
        )
        for item_id, state in review_states(items).items()
    }
