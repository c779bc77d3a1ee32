"""The grammar of a formula. It builds a tree and evaluates nothing.

sum      = product { ("+" | "-") product }
product  = signed { ("*" | "/") signed | power }       so 1/2x is (1/2)·x
signed   = { "+" | "-" } power
power    = atom { "!" | "!!" | "%" | "°" } [ "^" signed ]
atom     = numeral | name | bracketed sum | \\frac | \\binom | function argument
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from lacre.answers.exact import tree, vocabulary
from lacre.answers.exact.tokens import Token, tokens_of
from lacre.answers.exact.tree import Call, Constant, Node, Numeral, Power, Product, Sum, Symbol
from lacre.errors import InputError

MAX_DEPTH = 40

_GROUPS = {"(": ")", "[": "]", "{": "}"}
_FENCES = {"|": ("|", "abs"), "⟦": ("⟧", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_END = Token("")


def parse(text: str, variables: Collection[str] = ()) -> Node:
    """`text` is in the unified notation, and `variables` are keys."""
    return _Parser(tokens_of(text, variables)).whole()


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._place = 0
        self._depth = 0
        self._closer = ""

    def whole(self) -> Node:
        node = self._sum()
        if self._ahead() is not _END:
            raise self._misplaced()
        return node

    def _ahead(self, by: int = 0) -> Token:
        place = self._place + by
        return self._tokens[place] if place < len(self._tokens) else _END

    def _take(self, *signs: str) -> str:
        text = self._ahead().text
        if text not in signs:
            return ""
        self._place += 1
        return text

    def _misplaced(self) -> InputError:
        token = self._ahead()
        if token is _END:
            return InputError("The formula stops short: a bracket or a value is missing.")
        return InputError("“{what}” is out of place.", what=token.text[:40])

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError("This is nested too deeply.")
        yield
        self._depth -= 1

    def _sum(self) -> Node:
        terms = [(self._signs(), self._product())]
        while self._ahead().text in ("+", "-"):
            terms.append((self._signs(), self._product()))
        return terms[0][1] if len(terms) == 1 and not terms[0][0] else Sum(tuple(terms))

    def _signs(self) -> bool:
        is_negative = False
        while sign := self._take("+", "-"):
            is_negative ^= sign == "-"
        return is_negative

    def _product(self) -> Node:
        factors = [(False, self._mixed_number() or self._power())]
        while True:
            if sign := self._take("*", "/"):
                factors.append((sign == "/", self._signed()))
            elif self._factor_follows():
                factors.append((False, self._power()))
            else:
                return factors[0][1] if len(factors) == 1 else Product(tuple(factors))

    def _factor_follows(self) -> bool:
        """Whether a product goes on without a sign. `x2` and `2 3` are slips, not products."""
        token = self._ahead()
        if token.text[:1].isdigit() or token.text[:1] == ".":
            return self._ahead(-1).text in (")", "]", "}", "!")
        if token.text == "|":
            return self._closer != "|"
        opens = token.text in (*_GROUPS, *_FENCES, r"\frac", r"\binom")
        return bool(token.node or token.function or opens)

    def _mixed_number(self) -> Node | None:
        """A whole number and then a proper fraction: `1 1/2` or `1\\frac{1}{2}`."""
        for shape in ("nn/n", r"n\frac{n}{n}"):
            length = len(shape.replace(r"\frac", "f"))
            tokens = [self._ahead(by) for by in range(length)]
            if "".join("n" if token.text.isdigit() else token.text for token in tokens) != shape:
                continue
            numbers = [token.node for token in tokens if isinstance(token.node, Numeral)]
            is_proper = len(numbers) == 3 and numbers[1].value < numbers[2].value
            if is_proper and self._ahead(length).text != "^":
                self._place += length
                return Sum(((False, numbers[0]), (False, tree.over(numbers[1], numbers[2]))))
        return None

    def _signed(self) -> Node:
        return tree.negated(self._power()) if self._signs() else self._power()

    def _power(self) -> Node:
        with self._deeper():
            node = self._atom()
            if self._take("!"):
                node = Call("factorial2" if self._take("!") else "factorial", (node,))
            elif self._take("%"):
                node = tree.over(node, tree.whole(100))
            elif self._take("°"):
                node = tree.times(node, tree.over(Constant("pi"), tree.whole(180)))
            return Power(node, self._signed()) if self._take("^") else node

    def _atom(self) -> Node:
        token = self._ahead()
        if token.node:
            self._place += 1
            return token.node
        if token.function:
            self._place += 1
            return self._call(token.function)
        if opener := self._take(*_GROUPS):
            return self._until(_GROUPS[opener])[0]
        if opener := self._take(*_FENCES):
            closer, function = _FENCES[opener]
            return Call(function, self._until(closer))
        if layout := self._take(r"\frac", r"\binom"):
            top, bottom = self._inner_atom(), self._inner_atom()
            return tree.over(top, bottom) if layout == r"\frac" else Call("binomial", (top, bottom))
        raise self._misplaced()

    def _inner_atom(self) -> Node:
        if self._ahead().text in _GROUPS:
            return self._atom()
        with self._deeper():
            return self._atom()

    def _until(self, closer: str, count: int = 1) -> tuple[Node, ...]:
        outer, self._closer = self._closer, closer
        nodes = [self._sum()]
        while len(nodes) < count and self._take(",", ";"):
            nodes.append(self._sum())
        if len(nodes) < count or not self._take(closer):
            raise self._misplaced()
        self._closer = outer
        return tuple(nodes)

    def _call(self, function: str) -> Node:
        if function in vocabulary.OF_TWO:
            closer = _GROUPS[self._take(*_GROUPS)]
            return Call(function, self._until(closer, count=2))
        if function in ("sqrt", "cbrt"):
            return self._root(function)
        base = self._inner_atom() if function == "log" and self._take("_") else None
        if function in ("log10", "log2"):
            base = tree.whole(int(function.removeprefix("log")))
        exponent = self._signed_atom() if self._take("^") else None
        if exponent == tree.negated(tree.whole(1)) and function in vocabulary.INVERTIBLE:
            function, exponent = f"a{function}", None
        argument = self._argument()
        if base:
            node = Call("log", (argument, base))
        else:
            node = Call("ln" if function == "log" else function, (argument,))
        return Power(node, exponent) if exponent else node

    def _root(self, function: str) -> Node:
        index = self._until("]")[0] if function == "sqrt" and self._take("[") else None
        radicand = self._signed_atom()
        index = tree.whole(3) if function == "cbrt" else index
        return Call("root", (radicand, index)) if index else Call("sqrt", (radicand,))

    def _signed_atom(self) -> Node:
        return tree.negated(self._inner_atom()) if self._signs() else self._inner_atom()

    def _argument(self) -> Node:
        """In brackets, or else the values that follow: `sin 2x cos x` has two functions."""
        if self._ahead().text in _GROUPS:
            return self._atom()
        factors = [(False, self._signed())]
        while isinstance(self._ahead().node, Constant | Symbol) or self._ahead().function == "sqrt":
            factors.append((False, self._power()))
        return factors[0][1] if len(factors) == 1 else Product(tuple(factors))
