"""The sentence that a report opens with."""

from lacre.audit.paired import Pair
from lacre.audit.phrases import figure, names, p_value, points, share
from lacre.audit.signals import Resolution, Signals
from lacre.pages.translation import _

SIGNIFICANCE = 0.05


def headline(report: Signals) -> str:
    gap, leader = report.resolution, report.ranking[0].model
    if gap is None:
        return _(
            "{leader} is the only entrant ranked, so there is no lead to audit.", leader=leader
        )
    if gap.gap == 0:
        tied = [entry.model for entry in report.ranking if entry.rank == 1]
        return _("No entrant leads: first place is shared by {names}.", names=names(tied))
    lead = _(
        "{leader} leads {rival} by {margin}",
        leader=leader,
        rival=report.ranking[1].model,
        margin=_margin(gap),
    )
    return f"{lead}; {_verdict(report, gap)}."


def top_pair(report: Signals) -> Pair | None:
    """The first two by their mean over items, which given weights do not move."""
    return report.paired.pairs[0] if report.paired else None


def _margin(gap: Resolution) -> str:
    if gap.items is None or gap.gap_items is None or gap.approximate or gap.gap_items < 1:
        return points(gap.gap)
    total = figure(gap.items)
    if gap.gap_items_range:
        low, high = map(figure, gap.gap_items_range)
        return _("{low} to {high} of {total} items", low=low, high=high, total=total)
    if gap.gap_items == round(gap.gap_items):
        return _("{count} of {total} items", count=figure(gap.gap_items), total=total)
    return _("about {count} of {total} items", count=figure(gap.gap_items, 1), total=total)


def _verdict(report: Signals, gap: Resolution) -> str:
    pair, mix = top_pair(report), report.composition
    if pair and not gap.effective_items and pair.p is not None and pair.p_holm is not None:
        p = p_value(pair.p, pair.log10_p)
        if pair.p_holm >= SIGNIFICANCE > pair.p:
            return _(
                "a paired test supports that lead (p = {p}), but not after allowing for all pairs",
                p=p,
            )
        if pair.p >= SIGNIFICANCE:
            return _("item by item, that lead could be chance (p = {p})", p=p)
        if (pair.gap or 0) < 0:
            return _("on the items that both have, the order is reversed (p = {p})", p=p)
        return _("a paired test on the same items supports that lead (p = {p})", p=p)
    if gap.intervals_overlap:
        return _("counts alone cannot establish that lead")
    if gap.intervals_overlap is not None:
        return _("their 95% intervals do not overlap, which describes the gap and is not a test")
    if mix and mix.min_shift is not None:
        return _(
            "shifting the family weights by {shift} would erase that lead",
            shift=share(mix.min_shift),
        )
    return _("without the number of items, its precision is unknown")
