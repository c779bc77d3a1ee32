"""The parser's place among the tokens, and what it can tell by looking ahead."""

from collections.abc import Iterator
from contextlib import contextmanager

from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tokens import Token
from lacre.answers.exact.tree import Constant, Symbol
from lacre.errors import InputError

MAX_DEPTH = 40

GROUPS = {"(": ")", "[": "]", "{": "}"}
FENCES = {
    "|": ("|", "abs"), "⟦": ("⟧", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil"),
    "⟨": ("⟩", ""), "‖": ("‖", ""),
}  # fmt: skip
_NAMED = ("lim", "det", "tr", "Tr", "Re", "Im")
OPERATORS = (*"d∂∇∑∏∫", r"\bar", *_NAMED, *(f"\\{name}" for name in _NAMED))
_OPENERS = (*GROUPS, *FENCES, *OPERATORS, "⟬", r"\frac", r"\binom")
_END = Token("")


class Cursor:
    def __init__(self, tokens: list[Token], scope: Scope) -> None:
        self._tokens = tokens
        self._scope = scope
        self._place = 0
        self._depth = 0
        self._closer = ""

    def _ahead(self, by: int = 0) -> Token:
        place = self._place + by
        return self._tokens[place] if 0 <= place < len(self._tokens) else _END

    def _take(self, *signs: str) -> str:
        token = self._ahead()
        if token.text not in signs or token.node:
            return ""
        self._place += 1
        return token.text

    def _limits(self) -> str:
        token = self._ahead()
        if not (token.function and token.text.startswith("_")):
            return ""
        self._place += 1
        return token.function

    def _misplaced(self) -> InputError:
        token = self._ahead()
        if token is _END:
            return InputError("The formula stops short: a bracket or a value is missing.")
        return InputError("“{what}” is out of place.", what=token.text[:40])

    def _refuse_more_of(self, sign: str) -> None:
        if self._ahead().text == sign or self._factor_follows():
            raise self._misplaced()

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError("This is nested too deeply.")
        yield
        self._depth -= 1

    def _has_vector(self, start: int) -> bool:
        return any(token.is_vector for token in self._tokens[start : self._place])

    def _factor_follows(self) -> bool:
        """Whether a product goes on without a sign."""
        token = self._ahead()
        if _is_numeral(token):
            return self._numeral_is_factor()
        if token.text in ("|", "‖"):
            return self._closer != token.text
        return bool(token.node or token.function or token.text in _OPENERS)

    def _numeral_is_factor(self) -> bool:
        """`n 2^n`, `n2^n` and `2^3 5` are products. `x2`, `2 3` and `3d^5 4s^1` are not."""
        before = self._ahead(-1)
        if _is_numeral(before):
            is_raised = _is_numeral(self._ahead(-3)) or self._ahead(1).text == "^"
            return self._ahead(-2).text == "^" and is_raised
        if before.text in (")", "]", "}", "!", "⟧", "⌋", "⌉", "π", "pi", "i"):
            return True
        exponent = next((it.node for it in map(self._ahead, (2, 3, 4)) if it.node), None)
        is_base = self._ahead(1).text == "^" and isinstance(exponent, Symbol)
        is_clear = self._ahead().is_spaced or (is_base and not before.text[-1:].isdigit())
        return bool(before.node) and is_clear

    def _letter_follows(self) -> bool:
        """One that belongs with those before it. In `sin θ e^x` and `cos θ ẑ` it does not."""
        token = self._ahead()
        is_exponential = token.node == Constant("e") and self._ahead(1).text == "^"
        return isinstance(token.node, Constant | Symbol) and not (is_exponential or token.is_vector)

    def _is_function(self, name: str) -> bool:
        """With no item to say so, `V(r)`, `u(x, t)` and `f(x+1)` are calls. `a(b+c)` is not."""
        if self._scope.is_open and self._ahead(1).text == "[":
            return name in ("E", "P")
        if not self._scope.is_open or self._ahead(1).text != "(":
            return False
        depth = 0
        for by in range(1, len(self._tokens) - self._place):
            text = self._ahead(by).text
            depth += (text in GROUPS) - (text in GROUPS.values())
            if depth == 1 and text == ",":
                return True
            if not depth:
                is_lone = by == 3 and self._ahead(4).text != "^"
                return is_lone or name.rstrip("'") == "f"
        return False


def _is_numeral(token: Token) -> bool:
    return token.text[:1].isdigit() or token.text[:1] == "."
