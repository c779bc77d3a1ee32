"""A formula, once read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias


@dataclass(frozen=True)
class Numeral:
    """Never negative. `digits` has a point for its decimal mark, and no grouping."""

    value: Fraction
    digits: str


@dataclass(frozen=True)
class Constant:
    name: str


@dataclass(frozen=True)
class Symbol:
    name: str


@dataclass(frozen=True)
class Sum:
    """Each term with whether it is subtracted. A negation is a sum of one term."""

    terms: tuple[tuple[bool, "Node"], ...]


@dataclass(frozen=True)
class Product:
    """Each factor with whether it divides. The first never does."""

    factors: tuple[tuple[bool, "Node"], ...]


@dataclass(frozen=True)
class Power:
    base: "Node"
    exponent: "Node"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Applied:
    """Something that is not worked out, such as f(x), a derivative or a series.

    It equals itself with equal arguments, and nothing else.
    """

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Grid:
    """A matrix. Its rows have one length."""

    rows: tuple[tuple["Node", ...], ...]


Node: TypeAlias = Numeral | Constant | Symbol | Sum | Product | Power | Call | Applied | Grid


def whole(value: int) -> Numeral:
    return Numeral(Fraction(value), str(value))


def negated(node: Node) -> Sum:
    return Sum(((True, node),))


def times(left: Node, right: Node) -> Product:
    return Product(((False, left), (False, right)))


def over(top: Node, bottom: Node) -> Product:
    return Product(((False, top), (True, bottom)))


def minus(left: Node, right: Node) -> Sum:
    return Sum(((False, left), (True, right)))


def product(factors: Sequence[tuple[bool, Node]]) -> Node:
    return factors[0][1] if len(factors) == 1 else Product(tuple(factors))


def within(node: Node) -> Iterator[Node]:
    """The node, and all that it is made of."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        match node:
            case Sum(parts) | Product(parts):
                waiting += (part for _, part in parts)
            case Power(base, exponent):
                waiting += (base, exponent)
            case Call(_, arguments) | Applied(_, arguments):
                waiting += arguments
            case Grid(rows):
                waiting += (entry for row in rows for entry in row)


def is_constant(node: Node) -> bool:
    return not any(isinstance(part, Symbol | Applied) for part in within(node))


def bare_factors(node: Node) -> Iterator[str]:
    if isinstance(node, Symbol):
        yield node.name
    for _, factor in node.factors if isinstance(node, Product) else ():
        yield from bare_factors(factor)
