"""Stretches of the real line: what they share, how they merge, and how they are shown."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from lacre.answers.exact.fingerprints import (
    Prints,
    Space,
    everywhere,
    joined,
    number_fingerprint,
)
from lacre.answers.exact.printing import as_latex, as_plain
from lacre.answers.exact.tree import Node
from lacre.errors import InputError


class End(NamedTuple):
    """Ends compare by `place`, and an open one lies a step inside: 1 if low, -1 if high."""

    place: Decimal
    step: int
    node: Node | None = None
    """None for an infinity. `place` is NaN where it has variables."""


class Span(NamedTuple):
    low: End
    high: End


BELOW, ABOVE = End(Decimal("-inf"), 1), End(Decimal("inf"), -1)


def _order(end: End) -> tuple[Decimal, int]:
    if end.place.is_nan():
        raise InputError("It is unclear how these are joined. Write one interval, or a union.")
    return end.place, end.step


def places(spans: Sequence[Span]) -> list[tuple[Decimal, int]]:
    return [_order(end) for span in spans for end in span]


def are_numbers(spans: Sequence[Span]) -> bool:
    return not any(end.place.is_nan() for span in spans for end in span)


def is_empty(span: Span) -> bool:
    return _order(span.low) > _order(span.high)


def are_apart(spans: Sequence[Span]) -> bool:
    return not any(shared_by([span], spans[place + 1 :]) for place, span in enumerate(spans))


def merged_spans(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda it: _order(it.low)):
        if merged and _order(span.low) <= (merged[-1].high.place, merged[-1].high.step + 1):
            merged[-1] = Span(merged[-1].low, max(merged[-1].high, span.high, key=_order))
        else:
            merged.append(span)
    return merged


def shared_by(these: Sequence[Span], those: Sequence[Span]) -> list[Span]:
    spans = (
        Span(max(a.low, b.low, key=_order), min(a.high, b.high, key=_order))
        for a in these
        for b in those
    )
    return merged_spans([span for span in spans if not is_empty(span)])


def complement(spans: Sequence[Span]) -> list[Span]:
    spans = merged_spans(spans) if spans[1:] else spans
    lows = [BELOW, *(span.high._replace(step=span.high.step + 1) for span in spans)]
    highs = [*(span.low._replace(step=span.low.step - 1) for span in spans), ABOVE]
    return [
        Span(low, high)
        for low, high in zip(lows, highs, strict=True)
        if low.place != ABOVE.place and high.place != BELOW.place
    ]


def prints_of(span: Span, space: Space) -> Prints:
    def of(end: End) -> Prints:
        if end.node is None:
            return everywhere("inf")
        if end.place.is_nan():
            return space.prints(end.node)
        return everywhere(number_fingerprint(end.node, space.budget))

    opener, closer = _brackets(span)
    return joined(map(of, span), lambda ends: f"{opener}{';'.join(ends)}{closer}")


def _brackets(span: Span) -> tuple[str, str]:
    return "(" if span.low.step else "[", ")" if span.high.step else "]"


def shown(span: Span, *, is_latex: bool) -> str:
    written, infinity = (as_latex, r"\infty") if is_latex else (as_plain, "∞")
    low = written(span.low.node) if span.low.node else f"-{infinity}"
    high = written(span.high.node) if span.high.node else infinity
    opener, closer = _brackets(span)
    if low == high:
        return rf"\left\{{{low}\right\}}" if is_latex else f"{{{low}}}"
    if is_latex:
        return rf"\left{opener}{low},\ {high}\right{closer}"
    return f"{opener}{low}, {high}{closer}"
