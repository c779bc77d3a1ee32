"""The grammar of a formula. It builds a tree and evaluates nothing.

sum      = product { ("+" | "-") product }
product  = signed { ("*" | "/" | "mod") signed | power }       so 1/2x is (1/2)·x
signed   = { "+" | "-" } power
power    = atom { "!" | "!!" | "%" | "°" } [ "^" signed ]
atom     = numeral | name | bracketed sum | matrix | \\frac | \\binom | function argument
"""

import re
from functools import reduce

from lacre.answers.exact import tree, vocabulary
from lacre.answers.exact.cursor import FENCES, GROUPS, OPERATORS, Cursor
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tokens import tokens_of
from lacre.answers.exact.tree import (
    Applied,
    Call,
    Constant,
    Grid,
    Node,
    Numeral,
    Power,
    Product,
    Sum,
    Symbol,
)
from lacre.errors import InputError

_OF_WHOLES = ("factorial2", "mod", "gcd", "lcm")

Factors = list[tuple[bool, Node]]


def parse(text: str, scope: Scope) -> Node:
    """`text` is in the unified notation."""
    node = _Parser(tokens_of(text, scope), scope).whole()
    if re.search("! ?!|mod|gcd|lcm|mc[dm]", text, re.IGNORECASE):
        calls = [
            it for it in tree.within(node) if isinstance(it, Call) and it.function in _OF_WHOLES
        ]
        parts = (part for call in calls for part in tree.within(call))
        scope.noticed.whole.update(part.name for part in parts if isinstance(part, Symbol))
    return node


class _Parser(Cursor):
    def whole(self) -> Node:
        node = self._sum()
        if self._ahead().text:
            raise self._misplaced()
        return node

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
        start = self._place
        factors: Factors = [(False, self._mixed_number() or self._power())]
        while True:
            is_after_vector, start = self._has_vector(start), self._place
            if sign := self._take("*", "×"):
                factor = self._signed()
                if is_after_vector and self._has_vector(start) and not factors[-1][0]:
                    factor = self._of_vectors(sign, factors.pop()[1], factor)
                factors.append((False, factor))
            elif self._take("/"):
                factors.append((True, self._divisor(tree.product(factors))))
            elif self._take("mod"):
                factors = [(False, Call("mod", (tree.product(factors), self._signed())))]
                self._refuse_more_of("mod")
            elif self._factor_follows():
                factors.append((False, self._power()))
            else:
                return tree.product(factors)

    def _divisor(self, dividend: Node) -> Node:
        """`p^2/2m` divides by 2m, but `1/2 x` and `π/4 r^2` begin with a coefficient."""
        factors: Factors = [(False, self._signed())]
        if tree.is_constant(dividend) and tree.is_constant(factors[0][1]):
            self._scope.noticed.is_doubtful |= (
                self._letter_follows() and not self._ahead().is_spaced
            )
            return factors[0][1]
        while self._letter_follows() and self._ahead().node != Constant("i"):
            self._scope.noticed.has_loose_stroke = True
            if not self._scope.divides_by_all:
                break
            factors.append((False, self._power()))
        return tree.product(factors)

    def _of_vectors(self, sign: str, left: Node, right: Node) -> Node:
        has_matrix = any(isinstance(it, Grid) for it in tree.within(left))
        if sign == "×":
            cross = Applied("×", (left, right))
            return cross if has_matrix else tree.minus(cross, Applied("×", (right, left)))
        if has_matrix or not self._scope.is_open:
            return tree.times(left, right)
        return Applied("·", (tree.times(left, right), Sum(((False, left), (False, right)))))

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
            elif limits := self._limits():  # as in (∂U/∂V)_T
                node = self._applied(limits, node)
            return Power(node, self._signed()) if self._take("^") else node

    def _atom(self) -> Node:
        token = self._ahead()
        if isinstance(token.node, Symbol) and self._is_function(token.node.name):
            closer = GROUPS[self._ahead(1).text]
            self._place += 2
            return self._applied(token.node.name, *self._until(closer, most=12))
        if token.node:
            self._place += 1
            return token.node
        if token.function and not token.text.startswith("_"):
            self._place += 1
            return self._call(token.function)
        if opener := self._take(*GROUPS):
            return self._until(GROUPS[opener])[0]
        if opener := self._take(*FENCES):
            return self._fenced(opener)
        if self._take("⟬"):
            return self._grid()
        if layout := self._take(r"\frac", r"\binom"):
            return self._fraction(layout)
        if operator := self._take(*OPERATORS):
            return self._operated(operator.lstrip("\\"))
        raise self._misplaced()

    def _fenced(self, opener: str) -> Node:
        start, (closer, function) = self._place, FENCES[opener]
        (inside,) = self._until(closer)
        is_length = self._scope.is_open and isinstance(inside, Sum) and self._has_vector(start)
        if function == "abs" and is_length:
            return self._applied("‖", inside)
        return Call(function, (inside,)) if function else self._applied(opener, inside)

    def _fraction(self, layout: str) -> Node:
        top, bottom = self._inner_atom(), self._inner_atom()
        if layout == r"\binom":
            return Call("binomial", (top, bottom))
        if isinstance(top, Applied) and top.name[0] in "d∂" and not top.arguments:
            top = self._derivative(top.name, self._product())  # d/dx acts on all that follows
        return tree.over(top, bottom)

    def _grid(self) -> Grid:
        outer, self._closer = self._closer, ""
        rows = [[self._sum()]]
        while sign := self._take("⇥", "↵"):
            rows += [[]] * (sign == "↵")
            rows[-1].append(self._sum())
        if not self._take("⟭"):
            raise self._misplaced()
        if len({len(row) for row in rows}) > 1:
            raise InputError("The rows of a matrix must have one length.")
        self._closer = outer
        return Grid(tuple(map(tuple, rows)))

    def _operated(self, operator: str) -> Node:
        name = operator + self._limits()
        upper = [self._inner_atom()] if self._take("^") else []
        if operator in ("∑", "∏", "∫", "lim"):
            self._scope.noticed.unworked = "\\int" if operator == "∫" else operator
            return self._applied(name, *upper, self._product())
        if operator in ("d", "∂", "∇"):
            name += "".join(map(repr, upper)) + (self._take("*", "×") if operator == "∇" else "")
            return self._derivative(name, *([self._power()] if self._factor_follows() else []))
        return self._applied(name, *upper, self._inner_atom())

    def _derivative(self, name: str, *operands: Node) -> Applied:
        """That of a letter is a symbol of its own. That of a formula could be worked out."""
        if any(isinstance(it, Sum | Product | Call) for it in operands) or (
            not self._closer and any(isinstance(it, Power) for it in operands)
        ):
            self._scope.noticed.unworked = name[0]
        return self._applied(name, *operands)

    def _applied(self, name: str, *arguments: Node) -> Applied:
        self._scope.noticed.symbols.add("")
        return Applied(name, arguments)

    def _inner_atom(self) -> Node:
        if self._ahead().text in GROUPS:
            return self._atom()
        with self._deeper():
            return self._atom()

    def _until(self, closer: str, least: int = 1, most: int = 1) -> tuple[Node, ...]:
        outer, self._closer = self._closer, closer
        nodes = [self._sum()]
        while len(nodes) < most and self._take(",", ";"):
            nodes.append(self._sum())
        if len(nodes) < least or not self._take(closer):
            raise self._misplaced()
        self._closer = outer
        return tuple(nodes)

    def _call(self, function: str) -> Node:
        if function in vocabulary.OF_TWO:
            if not (opener := self._take(*GROUPS)):
                raise self._misplaced()
            nodes = self._until(GROUPS[opener], 2, 12 if function in vocabulary.OF_SEVERAL else 2)
            return reduce(lambda a, b: Call(function, (a, b)), nodes)
        if function in ("sqrt", "cbrt"):
            return self._root(function)
        base = self._inner_atom() if function == "log" and self._take("_") else None
        if function in ("log10", "log2"):
            base = tree.whole(int(function.removeprefix("log")))
        exponent = self._signed_atom() if self._take("^") else None
        if exponent == tree.negated(tree.whole(1)) and function in vocabulary.INVERTIBLE:
            function, exponent = f"a{function}", None
        argument = self._argument()
        self._scope.noticed.is_doubtful |= (
            function == "log" and not base and tree.is_constant(argument)
        )
        if base:
            node = Call("log", (argument, base))
        else:
            node = Call("ln" if function == "log" else function, (argument,))
        return Power(node, exponent) if exponent else node

    def _root(self, function: str) -> Node:
        index = self._until("]")[0] if function == "sqrt" and self._take("[") else None
        radicand = self._signed_atom()
        if function == "sqrt" and not index:
            self._scope.noticed.under_roots.update(tree.bare_factors(radicand))
        index = tree.whole(3) if function == "cbrt" else index
        return Call("root", (radicand, index)) if index else Call("sqrt", (radicand,))

    def _signed_atom(self) -> Node:
        return tree.negated(self._inner_atom()) if self._signs() else self._inner_atom()

    def _argument(self) -> Node:
        """In brackets, or else the values that follow: `sin 2x cos x` has two functions."""
        if self._ahead().text in GROUPS:
            return self._atom()
        factors: Factors = [(False, self._signed())]
        while self._letter_follows() or self._ahead().function == "sqrt":
            factors.append((False, self._power()))
        return tree.product(factors)
