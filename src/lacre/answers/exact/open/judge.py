"""What every rule of comparison shares: how each side is read, the work left, and any doubt."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.fingerprints import Reading, Space
from lacre.answers.exact.open.shapes import LISTS, WORDY, Shape, Sort, shape_of
from lacre.answers.exact.points import Range
from lacre.answers.exact.scope import Noticed, Scope
from lacre.errors import InputError
from lacre.terms import Language

Read = Callable[[str, Scope], Reading]

_MAX_SYMBOLS = 40
_MAX_NESTING = 8
_WORK_OF_A_PAIR = 300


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
            return self._agree(list(map(read, (a, b), scopes)), noticed)

        if agree(*scopes):
            return True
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
        """Whoever writes a key with √(L/g) takes L and g to be positive."""
        if len(noticed.symbols) > _MAX_SYMBOLS:
            raise InputError("This is too long for an answer.")
        positive = noticed.under_roots if self.guides else set()
        ranges = [Range(name, is_positive=name in positive) for name in sorted(noticed.symbols)]
        distinct = list({reading.plain: reading for reading in readings}.values())
        if ranges:
            with suppress(InputError):  # it may be undefined at just these points
                is_alike = _meet(distinct, Space(ranges, self.budget, is_glance=True))
                if not (is_alike and distinct[1:]):
                    return is_alike
        return _meet(distinct, Space(ranges, self.budget))


def _meet(readings: Sequence[Reading], space: Space) -> bool:
    prints = [reading.prints(space) for reading in readings]
    return all(len(set(column)) == 1 for column in zip(*prints, strict=False))
