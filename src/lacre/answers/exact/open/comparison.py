"""Two texts sorted by their shapes, and handed to the rule that compares such a pair."""

import re
from contextlib import suppress

from lacre.answers.exact import formulas, lists, matrices, texts
from lacre.answers.exact.fingerprints import Reading
from lacre.answers.exact.intervals import IntervalReader
from lacre.answers.exact.notation import unmarked
from lacre.answers.exact.open import phrases
from lacre.answers.exact.open.judge import Judge
from lacre.answers.exact.open.members import lists_alike
from lacre.answers.exact.open.shapes import LISTS, RELATION, WORDY, Shape, Sort, is_interval_like
from lacre.answers.exact.open.statements import statements_alike
from lacre.answers.exact.open.values import values_alike
from lacre.answers.exact.scope import Scope
from lacre.errors import InputError

_CLOCK = re.compile(
    r"([01]?[0-9]|2[0-4])(?::([0-5][0-9](?::[0-5][0-9])?)|(?= ?(?:[ap]\. ?m|[AP]M)))"
    r" ?(?:([apAP])\.? ?[mM]\.?)?"
)
_MATRIX = re.compile(
    r"⟬|^(?:[-0-9.{}/ *]|\\frac|\\sqrt){1,40}[(⟨][^()]{1,200}?(?:, |,[^,()]{1,40},)"
)
"""Or a multiple of a vector, as in 2(1, 5)."""
_SHORT_TEXT = 3


class Comparison(Judge):
    def shapes_alike(self, a: Shape, b: Shape) -> bool:
        sorts = {a.sort, b.sort}
        for rule in (self._as_times, self._as_intervals):
            if (verdict := rule(a, b)) is not None:
                return verdict
        if sorts & set(WORDY):
            return self._wordings_alike(a, b)
        if Sort.STATED in sorts:
            return statements_alike(self, a, b)
        if any(it.sort == Sort.VALUE and _MATRIX.search(it.text) for it in (a, b)):
            return self._matrices_alike(a, b)
        if sorts == {Sort.VALUE, Sort.TUPLE} and matrices.UNIT_VECTOR.search(a.text + b.text):
            return self._matrices_alike(a, b)
        if sorts & set(LISTS):
            return lists_alike(self, a, b)
        if sorts == {Sort.RELATION}:
            return self._relations_alike(a.text, b.text)
        if sorts == {Sort.VALUE}:
            return values_alike(self, a.text, b.text)
        if sorts == {Sort.RATIO} or (self.guides and sorts == {Sort.RATIO, Sort.VALUE}):
            return self.read_alike(formulas.read_ratio, a.text, b.text)
        return self.unlike(a, b)

    def _as_times(self, a: Shape, b: Shape) -> bool | None:
        """As ratios, 4:30 would be 2:15."""
        clocks = [
            found.groups("") for it in (a, b) if (found := _CLOCK.fullmatch(unmarked(it.text)))
        ]
        if len(clocks) < 2:
            return None
        (hour, rest, half), (key_hour, key_rest, key_half) = clocks
        rest, key_rest = rest or "00", key_rest or "00"
        if (int(hour), rest) != (int(key_hour), key_rest):
            return self.unsure() if rest == key_rest or not (half or key_half) else False
        return half.lower() == key_half.lower() or (self.guides and not (half and key_half))

    def _as_intervals(self, a: Shape, b: Shape) -> bool | None:
        """None unless one is surely an interval, and both can be read as one."""
        brackets = {lists.brackets_around(it.text) for it in (a, b) if len(it.parts) == 2}
        is_open_and_closed = brackets == {"()", "[]"} and a.sort == b.sort == Sort.TUPLE
        if not (is_open_and_closed or is_interval_like(a) or is_interval_like(b)):
            return None
        if all(
            it.sort == Sort.RELATION and len(lists.cut(it.text, f"{RELATION}|:")) == 2
            for it in (a, b)
        ):
            return None
        unknowns = set()

        def read(text: str, scope: Scope) -> Reading:
            reader = IntervalReader(scope, self.budget)
            reading = reader.read(text)
            unknowns.add(reader.unknown)
            return reading

        try:
            return self.read_alike(read, a.text, b.text) and len(unknowns - {""}) < 2
        except InputError:
            if a.sort == b.sort == Sort.INTERVAL:
                raise
            if all(is_interval_like(it) or len(it.parts) == 2 for it in (a, b)):
                self.unsure()  # x² < 9 is an interval too
                if len({bool(lists.cut(it.text, lists.AND)[1:]) for it in (a, b)}) > 1:
                    return False
            return False if is_open_and_closed else None

    def _wordings_alike(self, a: Shape, b: Shape) -> bool:
        words = [texts.folded(unmarked(it.text)) for it in (a, b)]
        if a.sort == b.sort == Sort.WORDS and words[0] == words[1]:
            return True
        (said, values), (key_said, key_values) = (phrases.cut_up(it.text) for it in (a, b))
        if said == key_said:
            return all(map(self.alike, values, key_values)) or self.unsure()
        sorts = {a.sort, b.sort}
        if sorts == {Sort.STATED, Sort.WORDS} and statements_alike(self, a, b):
            return True
        if Sort.VALUE in sorts and "⁅" not in a.text + b.text:
            with suppress(InputError):  # a word may be a product, as "mass" is beside "m*a*s^2"
                if self.read_alike(formulas.read_formula, a.text, b.text):
                    return True
        # Two short texts are simply different. A sentence may say the same in other words.
        wordy = [it for it in (a, b) if it.sort in WORDY]
        if any(it.sort == Sort.PHRASE or len(it.text.split()) > _SHORT_TEXT for it in wordy):
            self.unsure()
        if any(re.search("[0-9]", it.text) for it in wordy) or _one_holds_the_other(*words):
            self.unsure()
        return self.unlike(a, b)

    def _relations_alike(self, a: str, b: str) -> bool:
        sides, signs = lists.cut_at(a, f"{RELATION}|[=≈]")
        key_sides, key_signs = lists.cut_at(b, f"{RELATION}|[=≈]")
        if re.fullmatch("[<>≤≥≠∝]{2}", "".join(signs + key_signs)):
            try:
                return self.read_alike(formulas.read_equation, a, b)
            except InputError:  # a side may have a unit
                if signs != key_signs:
                    raise
        return (signs == key_signs and all(map(self.alike, sides, key_sides))) or self.unsure()

    def _matrices_alike(self, a: Shape, b: Shape) -> bool:
        """A tuple is a column, or a row beside a row."""
        is_row, size = "↵" not in a.text + b.text, max(len(a.parts), len(b.parts))

        def read(text: str, scope: Scope) -> Reading:
            with suppress(InputError):
                return matrices.read_grid(matrices.grid_of(text, scope, is_row=is_row, size=size))
            return formulas.read_formula(text, scope)

        if {a.sort, b.sort} <= {Sort.VALUE, Sort.TUPLE, Sort.LIST}:
            return self.read_alike(read, a.text, b.text)
        return lists_alike(self, a, b) if Sort.SET in (a.sort, b.sort) else self.unlike(a, b)


def _one_holds_the_other(one: str, other: str) -> bool:
    """As "converges absolutely" holds "convergent"."""
    these, those = ({word[:6] for word in re.findall(r"\w+", text)} for text in (one, other))
    return these <= those or those <= these
