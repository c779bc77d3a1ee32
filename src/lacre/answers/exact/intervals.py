"""Sets of real numbers: intervals, their unions, and inequalities in one unknown."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import reduce

from lacre.answers.exact import lists, tree
from lacre.answers.exact.arithmetic import Budget, size_of
from lacre.answers.exact.evaluation import constant_value, real_value
from lacre.answers.exact.fingerprints import (
    NUMBER_DIGITS,
    Prints,
    Reading,
    Space,
    joined,
)
from lacre.answers.exact.formulas import INFINITY, formula_of
from lacre.answers.exact.names import is_variable, variable_key
from lacre.answers.exact.notation import REALS, unmarked
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.spans import (
    ABOVE,
    BELOW,
    End,
    Span,
    are_apart,
    are_numbers,
    complement,
    is_empty,
    merged_spans,
    places,
    prints_of,
    shared_by,
    shown,
)
from lacre.errors import InputError

EVERYTHING = re.compile(
    rf"{REALS}|(?:all )?(?:the )?real(?:s| numbers)|(?:todos )?los (?:números )?reales", re.I
)
NOTHING = re.compile(r"∅|\{ ?\}|no (?:real )?solutions?|sin solución", re.IGNORECASE)
_DISTANCE = re.compile("[|⟦][^|⟦⟧]+[|⟧]")
_MAX_NESTING = 4


@dataclass
class IntervalReader:
    scope: Scope
    budget: Budget
    unknown: str = ""
    """The first that is named, if the item names none. A second is refused."""
    _depth: int = field(default=0, init=False)

    def read(self, text: str) -> Reading:
        spans, *again = map(self.spans, lists.cut(text, ":"))  # as in x < 3: (-∞, 3)
        if any(places(other) != places(spans) for other in again):
            raise _no_interval()
        latex = r" \cup ".join(shown(span, is_latex=True) for span in spans) or r"\emptyset"
        plain = " ∪ ".join(shown(span, is_latex=False) for span in spans) or "∅"

        def prints(space: Space) -> Prints:
            each = [prints_of(span, space) for span in spans]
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
        return merged_spans(spans) if are_numbers(spans) else spans

    def _all_of(self, text: str) -> list[Span]:
        """`x > 0, x < 3` is what they share. `x < 0, x > 3` share nothing, and mean either.

        `x < 0 and x > 3` is said for either, and also for nothing.
        """
        parts, signs = lists.cut_at(text, f"∩|{lists.AND}|;|,(?![0-9])|(?<![0-9]),")
        sets = [self._without(part) for part in parts]
        if not signs:
            return sets[0]
        shared = reduce(shared_by, sets)
        if set(signs) == {"∩"}:
            return shared
        either = [span for spans in sets for span in spans]
        is_listed = all(map(lists.brackets_around, parts))
        may_be_either = are_apart(either) and (is_listed or set(signs) <= {",", ";"})
        if "∩" in signs or (is_listed if shared else not may_be_either):
            raise InputError("It is unclear how these are joined. Write one interval, or a union.")
        return shared or either

    def _without(self, text: str) -> list[Span]:
        has_points_removed = text.endswith("}") and not re.search("[<>≤≥≠=]", text)
        minus = rf"∖|(?<=[#{REALS}R]) ?[-\\] ?(?=#+$)" if has_points_removed else "∖"
        first, *others = map(self._one, lists.cut(text, minus))
        return reduce(shared_by, map(complement, others), first)

    def _one(self, text: str) -> list[Span]:
        sides, signs = lists.cut_at(text, "[<>≤≥≠=∈]")
        if signs:
            return self._related(sides, "".join(signs))
        if EVERYTHING.fullmatch(unmarked(text)) or unmarked(text) == "R":
            return [Span(BELOW, ABOVE)]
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
            return complement(spans) if signs == "≠" else spans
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
        spans = [Span(*map(self._simplest, span)) for span in spans]
        return spans if is_inside else complement(spans)

    def _simplest(self, end: End) -> End:
        """So that its writer is shown 3, and not the sum that was made of their text."""
        value = (
            constant_value(end.node, self.budget) if end.node and end.place.is_finite() else None
        )
        is_short = isinstance(value, Fraction) and size_of(value) < 100
        return self._end(str(value), end.step) if is_short else end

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
        if span.low == ABOVE or span.high == BELOW or (are_numbers([span]) and is_empty(span)):
            raise InputError("An interval's first end must be below its second.")
        return [span]

    def _end(self, text: str, step: int) -> End:
        if infinite := INFINITY.fullmatch(text):
            return BELOW if infinite[1] == "-" else ABOVE
        node = formula_of(text, self.scope)
        if tree.is_constant(node):
            return End(real_value(node, self.budget, NUMBER_DIGITS), step, node)
        if tree.Symbol(self.unknown) in tree.within(node):
            raise _no_interval()
        return End(Decimal("NaN"), step, node)


def _no_interval() -> InputError:
    return InputError("An interval is needed, such as [2, 7), or an inequality such as x > 5.")
