"""What every rule of comparison shares: how each side is read, the work left, and any doubt."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.fingerprints import Reading, Space
from lacre.answers.exact.names import words_in
from lacre.answers.exact.open.shapes import LISTS, WORDY, Shape, Sort, shape_of
from lacre.answers.exact.points import Range
from lacre.answers.exact.scope import Noticed, Scope
from lacre.errors import InputError
from lacre.terms import Language

Read = Callable[[str, Scope], Reading]

_MAX_SYMBOLS = 40
_MAX_NESTING = 8
_WORK_OF_A_PAIR = 300
_COUNTERS = {"n", "m", "k"}
_OF_COUNTING = re.compile(r"floor|ceil|\(-1\)\^")


@dataclass
class Judge(ABC):
    """Wherever two texts are compared, the first is the answer and the second the key.

    `guides` is whether the second is known to be a key. `language` is the answer's.
    """

    language: Language | None
    guides: bool
    budget: Budget
    is_sure: bool = field(default=True, init=False)
    """Otherwise two things that came out unlike may yet be the same."""
    unworked: str = field(default="", init=False)
    _depth: int = field(default=0, init=False)
    _is_checking: bool = field(default=False, init=False)

    @abstractmethod
    def shapes_alike(self, a: Shape, b: Shape) -> bool: ...

    def alike(self, a: str, b: str) -> bool:
        """Both are in the unified notation."""
        if not (a and b):
            raise InputError("An answer, or a part of it, is empty.")
        if self._depth >= _MAX_NESTING:
            raise InputError("This is nested too deeply.")
        self.budget.spend(_WORK_OF_A_PAIR + 10 * (len(a) + len(b)))
        self._depth += 1
        try:
            answer, key = self.shape(a), self.shape(b)
            if answer.sort == Sort.LIST and key.sort not in LISTS:  # it may have a decimal comma
                answer = shape_of(a, self.language)
            return self.shapes_alike(answer, key)
        finally:
            self._depth -= 1

    def shape(self, text: str) -> Shape:
        return shape_of(text, self._language_of_sets())

    def unlike(self, a: Shape, b: Shape) -> bool:
        """They differ in kind, but each must still be an answer."""
        if any(it.sort == Sort.RELATION or (it.parts and words_in(it.text)) for it in (a, b)):
            self.unsure()  # the value may be in there
        if not self._is_checking:
            self._is_checking = True
            try:
                for shape in (it for it in (a, b) if it.sort not in WORDY):
                    self.shapes_alike(shape, shape)
            finally:
                self._is_checking = False
        return False

    def unsure(self) -> bool:
        self.is_sure = False
        return False

    def scopes(self) -> tuple[Scope, Scope]:
        has_decimal_comma = self.language != Language.ENGLISH
        answer = Scope({}, self._language_of_sets(), has_decimal_comma, True, True)
        language = Language.ENGLISH if self.guides else answer.language
        return answer, replace(answer, language=language, takes_decimal_comma=True)

    def read_alike(self, read: Read, a: str, b: str) -> bool:
        scopes = self.scopes()
        noticed = scopes[0].noticed

        def agree(*scopes: Scope) -> bool:
            readings, symbols = [], []
            for text, scope in zip((a, b), scopes, strict=True):
                noticed.symbols = set()
                readings.append(read(text, scope))
                symbols.append(noticed.symbols)
            noticed.symbols = symbols[0] | symbols[1]
            # It may have T_C for the key's T_2, or use letters in a way that is not known.
            is_foreign = symbols[0] - symbols[1] - set("xyz")
            return self._agree(readings, noticed) or (bool(is_foreign) and self.unsure())

        if agree(*scopes):
            return True
        if noticed.is_doubtful:
            self.unsure()
        if noticed.unworked:
            self.unworked, self.is_sure = noticed.unworked, False
        if not (self.guides and noticed.has_loose_stroke):
            return False
        # The other side chooses between the two readings of E/kT.
        loose = [replace(scope, divides_by_all=False) for scope in scopes]
        return agree(loose[0], scopes[1]) or agree(scopes[0], loose[1])

    def _language_of_sets(self) -> Language | None:
        """Open sets are mostly in English, where `1,500` is one number and `3,5` is two."""
        return self.language or (Language.ENGLISH if self.guides else None)

    def _agree(self, readings: Sequence[Reading], noticed: Noticed) -> bool:
        """Letters are real, unless only a whole number will do, as in n!!.

        A key says more. Whoever writes √(L/g) takes L and g to be positive, and whoever writes
        ⌊n/2⌋ takes n to be a whole number. √(1 - v²) is meant where it is real.
        """
        if len(noticed.symbols) > _MAX_SYMBOLS:
            raise InputError("This is too long for an answer.")
        distinct = list({reading.plain: reading for reading in readings}.values())
        names, written = sorted(noticed.symbols), " ".join(it.plain for it in distinct)
        positive = noticed.whole | (noticed.under_roots if self.guides else set())
        ranges = [Range(it, it in noticed.whole, it in positive) for it in names]
        is_alike = self._meet(distinct, ranges)
        if is_alike or not self.guides:
            return is_alike
        if _COUNTERS & noticed.symbols and _OF_COUNTING.search(readings[-1].plain):
            ranges = [Range(it.name, True, True) if it.name in _COUNTERS else it for it in ranges]
            if self._meet(distinct, ranges):
                return True
        if not (names and re.search(r"sqrt|ln|\^\(", written)):
            return False
        is_real = not re.search(r"\bi\b", written)
        with suppress(InputError):
            if is_real and _meet_in(Space(ranges, self.budget, is_real=True), distinct):
                return True
            # Their signs are not known, and may be all that parts them.
            ranges = [replace(it, is_positive=True) for it in ranges]
            space = Space(ranges, self.budget, is_real=is_real)
            if "abs" not in written and _meet_in(space, distinct):
                self.unsure()
        return False

    def _meet(self, readings: Sequence[Reading], ranges: Sequence[Range]) -> bool:
        if ranges and not any(it.is_integer for it in ranges):
            with suppress(InputError):  # it may be undefined at just these points
                is_alike = _meet_in(Space(ranges, self.budget, is_glance=True), readings)
                if not (is_alike and readings[1:]):
                    return is_alike
        space = Space(ranges, self.budget)
        return _meet_in(space, readings) or (space.has_gap and self.unsure())


def _meet_in(space: Space, readings: Sequence[Reading]) -> bool:
    prints = [reading.prints(space) for reading in readings]
    return all(len(set(column)) == 1 for column in zip(*prints, strict=False))
