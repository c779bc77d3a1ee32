"""Sets of real numbers: intervals, their unions, and inequalities in one unknown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from lacre.answers.exact import lists, tree
from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.evaluation import real_value
from lacre.answers.exact.fingerprints import (
    NUMBER_DIGITS,
    Prints,
    Reading,
    Space,
    everywhere,
    joined,
    number_fingerprint,
)
from lacre.answers.exact.formulas import INFINITY, formula_of
from lacre.answers.exact.names import is_variable, variable_key
from lacre.answers.exact.notation import REALS, unmarked
from lacre.answers.exact.printing import as_latex, as_plain
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tree import Node
from lacre.errors import InputError

EVERYTHING = re.compile(
    rf"{REALS}|(?:all )?(?:the )?real(?:s| numbers)|(?:todos )?los (?:números )?reales", re.I
)
NOTHING = re.compile(r"∅|\{ ?\}|no (?:real )?solutions?|sin solución", re.IGNORECASE)
_DISTANCE = re.compile("[|⟦][^|⟦⟧]+[|⟧]")
_MAX_NESTING = 4


class End(NamedTuple):
    """Ends compare by `place`, and an open one lies a step inside: 1 if low, -1 if high."""

    place: Decimal
    step: int
    node: Node | None = None
    """None for an infinity. `place` is NaN where it has variables."""


class Span(NamedTuple):
    low: End
    high: End


_BELOW, _ABOVE = End(Decimal("-inf"), 1), End(Decimal("inf"), -1)


@dataclass
class IntervalReader:
    scope: Scope
    budget: Budget
    unknown: str = ""
    """The first that is named, if the item names none. A second is refused."""
    _depth: int = field(default=0, init=False)

    def read(self, text: str) -> Reading:
        spans, *again = map(self.spans, lists.cut(text, ":"))  # as in x < 3: (-∞, 3)
        if any(_places(other) != _places(spans) for other in again):
            raise _no_interval()
        latex = r" \cup ".join(_shown(span, is_latex=True) for span in spans) or r"\emptyset"
        plain = " ∪ ".join(_shown(span, is_latex=False) for span in spans) or "∅"

        def prints(space: Space) -> Prints:
            each = [_prints(span, space) for span in spans]
            return joined(each, lambda them: "U".join(sorted(set(them))))

        return Reading(latex, plain, prints)

    def spans(self, text: str) -> list[Span]:
        self._depth += 1
        if self._depth > _MAX_NESTING:
            raise InputError("This is nested too deeply.")
        spans = [span for part in lists.cut(text, f"∪|{lists.OR}") for span in self._all_of(part)]
        self._depth -= 1
        if len(spans) > lists.MAX_MEMBERS:
            raise InputError("This is too long for an answer.")
        return _merged(spans) if _are_numbers(spans) else spans

    def _all_of(self, text: str) -> list[Span]:
        """`x > 0, x < 3` is what they share. `x < 0, x > 3` share nothing, and mean either."""
        parts, signs = lists.cut_at(text, f"∩|{lists.AND}|;|,(?![0-9])|(?<![0-9]),")
        sets = [self._without(part) for part in parts]
        if not signs:
            return sets[0]
        shared = reduce(_shared, sets)
        if set(signs) == {"∩"}:
            return shared
        either = [span for spans in sets for span in spans]
        is_listed = all(map(lists.brackets_around, parts))
        if "∩" in signs or (shared and is_listed) or (not shared and not _are_apart(either)):
            raise InputError("It is unclear how these are joined. Write one interval, or a union.")
        return shared or either

    def _without(self, text: str) -> list[Span]:
        has_points_removed = text.endswith("}") and not re.search("[<>≤≥≠=]", text)
        minus = rf"∖|(?<=[#{REALS}R]) ?[-\\] ?(?=#+$)" if has_points_removed else "∖"
        first, *others = map(self._one, lists.cut(text, minus))
        return reduce(_shared, map(_complement, others), first)

    def _one(self, text: str) -> list[Span]:
        sides, signs = lists.cut_at(text, "[<>≤≥≠=∈]")
        if signs:
            return self._related(sides, "".join(signs))
        if EVERYTHING.fullmatch(unmarked(text)) or unmarked(text) == "R":
            return [Span(_BELOW, _ABOVE)]
        if NOTHING.fullmatch(unmarked(text)):
            return []
        brackets = lists.brackets_around(text)
        if brackets == "{}":
            return self._braced(text[1:-1].strip())
        if brackets not in ("()", "[]", "(]", "[)"):
            raise _no_interval()
        if lists.cut(text[1:-1], f"[∪∩<>≤≥]|{lists.OR}")[1:]:
            return self.spans(text[1:-1].strip())
        low, high = lists.tuple_parts(f"({text[1:-1]})", 2)
        return self._between(low, brackets[0] == "[", high, brackets[1] == "]")

    def _braced(self, text: str) -> list[Span]:
        unknown, *condition = lists.cut(text, "[|:⟦⟧]")
        if len(condition) == 1:
            self._name(re.sub(f" ?∈ ?{REALS}$", "", unknown))
            return self.spans(condition[0])
        members = lists.set_members(text, of_tuples=False, of_words=False)
        return [span for it in members for span in self._between(it, True, it, True)]

    def _related(self, sides: list[str], signs: str) -> list[Span]:
        if signs in ("∈", "=", "≠"):
            self._name(sides[0])
            is_set = signs == "∈" or (signs == "=" and re.search("[,;∅ℝ]", sides[1]))
            spans = self.spans(sides[1] if is_set else f"{{{sides[1]}}}")
            return _complement(spans) if signs == "≠" else spans
        if set(signs) <= set(">≥"):
            sides, signs = sides[::-1], signs[::-1].translate(str.maketrans(">≥", "<≤"))
        if not set(signs) <= set("<≤") or len(signs) > 2:
            raise _no_interval()
        if len(sides) == 2 and any(map(_DISTANCE.fullmatch, sides)):
            return self._within(sides, signs)
        if len(sides) == 2:
            is_first = self._is_unknown(sides[0])
            sides = ["-∞", *sides] if is_first else [*sides, "∞"]
            signs = f"<{signs}" if is_first else f"{signs}<"
        self._name(sides[1])
        return self._between(sides[0], signs[0] == "≤", sides[2], signs[1] == "≤")

    def _within(self, sides: list[str], sign: str) -> list[Span]:
        """`|x - 1| < 2`, or `2 < |x - 1|`."""
        is_inside = bool(_DISTANCE.fullmatch(sides[0]))
        distance, radius = sides if is_inside else sides[::-1]
        unknown, *offset = re.split("(?=[+-])", distance[1:-1], maxsplit=1)
        self._name(unknown.strip())
        centre, has_ends = f"-(0{''.join(offset)})", (sign == "≤") == is_inside
        spans = self._between(f"{centre}-({radius})", has_ends, f"{centre}+({radius})", has_ends)
        return spans if is_inside else _complement(spans)

    def _is_unknown(self, text: str) -> bool:
        if not is_variable(text):
            return False
        key = variable_key(text)
        return key == self.unknown if self.unknown else key not in self.scope.names.values()

    def _name(self, text: str) -> None:
        if not self._is_unknown(text):
            raise self._misnamed() if self.unknown else _no_interval()
        self.unknown = variable_key(text)

    def _misnamed(self) -> InputError:
        return InputError("The unknown is {wanted}, and it must stand alone.", wanted=self.unknown)

    def _between(self, low: str, has_low: bool, high: str, has_high: bool) -> list[Span]:
        span = Span(self._end(low, 0 if has_low else 1), self._end(high, 0 if has_high else -1))
        if span.low == _ABOVE or span.high == _BELOW or (_are_numbers([span]) and _is_empty(span)):
            raise InputError("An interval's first end must be below its second.")
        return [span]

    def _end(self, text: str, step: int) -> End:
        if infinite := INFINITY.fullmatch(text):
            return _BELOW if infinite[1] == "-" else _ABOVE
        node = formula_of(text, self.scope)
        if tree.is_constant(node):
            return End(real_value(node, self.budget, NUMBER_DIGITS), step, node)
        if tree.Symbol(self.unknown) in tree.within(node):
            raise _no_interval()
        return End(Decimal("NaN"), step, node)


def _order(end: End) -> tuple[Decimal, int]:
    if end.place.is_nan():
        raise InputError("It is unclear how these are joined. Write one interval, or a union.")
    return end.place, end.step


def _places(spans: Sequence[Span]) -> list[tuple[Decimal, int]]:
    return [_order(end) for span in spans for end in span]


def _are_numbers(spans: Sequence[Span]) -> bool:
    return not any(end.place.is_nan() for span in spans for end in span)


def _is_empty(span: Span) -> bool:
    return _order(span.low) > _order(span.high)


def _are_apart(spans: Sequence[Span]) -> bool:
    return not any(_shared([span], spans[place + 1 :]) for place, span in enumerate(spans))


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda it: _order(it.low)):
        if merged and _order(span.low) <= (merged[-1].high.place, merged[-1].high.step + 1):
            merged[-1] = Span(merged[-1].low, max(merged[-1].high, span.high, key=_order))
        else:
            merged.append(span)
    return merged


def _shared(these: Sequence[Span], those: Sequence[Span]) -> list[Span]:
    spans = (
        Span(max(a.low, b.low, key=_order), min(a.high, b.high, key=_order))
        for a in these
        for b in those
    )
    return _merged([span for span in spans if not _is_empty(span)])


def _complement(spans: Sequence[Span]) -> list[Span]:
    spans = _merged(spans) if spans[1:] else spans
    lows = [_BELOW, *(span.high._replace(step=span.high.step + 1) for span in spans)]
    highs = [*(span.low._replace(step=span.low.step - 1) for span in spans), _ABOVE]
    return [
        Span(low, high)
        for low, high in zip(lows, highs, strict=True)
        if low.place != _ABOVE.place and high.place != _BELOW.place
    ]


def _prints(span: Span, space: Space) -> Prints:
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


def _shown(span: Span, *, is_latex: bool) -> str:
    written, infinity = (as_latex, r"\infty") if is_latex else (as_plain, "∞")
    low = written(span.low.node) if span.low.node else f"-{infinity}"
    high = written(span.high.node) if span.high.node else infinity
    opener, closer = _brackets(span)
    if low == high:
        return rf"\left\{{{low}\right\}}" if is_latex else f"{{{low}}}"
    if is_latex:
        return rf"\left{opener}{low},\ {high}\right{closer}"
    return f"{opener}{low}, {high}{closer}"


def _no_interval() -> InputError:
    return InputError("An interval is needed, such as [2, 7), or an inequality such as x > 5.")
