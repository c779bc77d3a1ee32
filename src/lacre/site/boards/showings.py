"""Which sittings came after their provider had been shown the test.

Neither side's own flag is enough: the desk never hears of a typed count, nor of another desk.
"""

import math
from collections.abc import Mapping, Sequence

from lacre.formats.providers import same_provider
from lacre.site.models import Count, Showing, Sitting


def shown_before(
    sittings: Sequence[Sitting], showings: Sequence[Showing], counts: Mapping[str, Sequence[Count]]
) -> set[str]:
    """The ids of those that are flagged, and of all but the first to reach each provider."""
    flagged = {sitting.pk for sitting in sittings if sitting.shown_before}
    by_people = {sitting.pk for sitting in sittings if not sitting.provider}
    to_providers = [showing for showing in showings if showing.sitting_id not in by_people]

    def order(showing: Showing) -> tuple[object, ...]:
        """A typed showing has a day and no hour, so within a day the order of arrival counts."""
        arrived = counts.get(showing.sitting_id or "")
        arrival = arrived[0].pk if arrived else math.inf
        return showing.at.date(), showing.sitting_id in flagged, arrival

    later = set()
    for provider in {showing.to for showing in to_providers}:
        theirs = [showing for showing in to_providers if same_provider(showing.to, provider)]
        # A desk's own flags go before its clock.
        logged = sorted(
            (showing for showing in theirs if not showing.typed),
            key=lambda showing: (showing.sitting_id in flagged, showing.at),
        )
        first = min([*logged[:1], *(showing for showing in theirs if showing.typed)], key=order)
        own = {showing.sitting_id for showing in theirs if showing.to == provider}
        later |= {one for one in own if one and one != first.sitting_id}
    return flagged | later
