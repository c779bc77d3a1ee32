"""A formula, once read."""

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


Node: TypeAlias = Numeral | Constant | Symbol | Sum | Product | Power | Call


def whole(value: int) -> Numeral:
    return Numeral(Fraction(value), str(value))


def negated(node: Node) -> Sum:
    return Sum(((True, node),))


def times(left: Node, right: Node) -> Product:
    return Product(((False, left), (False, right)))


def over(top: Node, bottom: Node) -> Product:
    return Product(((False, top), (True, bottom)))
