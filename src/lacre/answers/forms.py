"""What an item without options asks for. A form is shown to entrants, and holds no answer."""

from enum import StrEnum
from fractions import Fraction
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_VARIABLES = 12
MAX_FIGURES = 15
MAX_PARTS = 12
MAX_SIDE = 12
"""Of a matrix."""
MAX_SEALED = 12
"""Canonical forms in one seal, and so a text's accepted spellings."""
MAX_PERCENT = 50


class Kind(StrEnum):
    """Stored, and part of every canonical form, so the values never change."""

    NUMBER = "number"
    EXPRESSION = "expression"
    QUANTITY = "quantity"
    TEXT = "text"
    TUPLE = "tuple"
    SET = "set"
    INTERVAL = "interval"
    EQUATION = "equation"
    MATRIX = "matrix"
    RATIO = "ratio"


NEED_VARIABLES = (Kind.EXPRESSION, Kind.EQUATION)
TAKE_VARIABLES = (*NEED_VARIABLES, Kind.INTERVAL, Kind.MATRIX, Kind.RATIO)


class Domain(StrEnum):
    REAL = "real"
    INTEGER = "integer"


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Variable(_Frozen):
    """`bounds` is an inequality such as `0 < v < c`, and its ends may name other variables.

    The first release's variables have no `domain`. An expression with only those keeps that
    release's points, which stop at 30, so every new variable should be given one.
    """

    name: str = Field(min_length=1, max_length=24)
    positive: bool = False
    domain: Domain | None = None
    bounds: str = Field(default="", max_length=100)

    @model_validator(mode="after")
    def _bounds_need_a_domain(self) -> Self:
        if self.bounds and not self.domain:
            raise ValueError("a variable with bounds has a domain")
        return self


class Form(_Frozen):
    """`parts` has a form for each place of a tuple, or the one form of a set's members.

    `tolerance` is relative to the key, as in `2%`, or absolute and in the unit, as in `0.05`.
    `label` names a tuple's part, an interval's unknown, or any other value that is asked for.
    A matrix may leave its shape unsaid. A vector is a matrix with one column or one row.
    """

    kind: Kind
    variables: tuple[Variable, ...] = Field(default=(), max_length=MAX_VARIABLES)
    unit: str = Field(default="", max_length=60)
    figures: int | None = Field(default=None, ge=1, le=MAX_FIGURES)
    parts: tuple["Form", ...] = Field(default=(), max_length=MAX_PARTS)
    tolerance: str = Field(
        default="", pattern=r"^([0-9]{1,15}(\.[0-9]{1,15})?(e-?[0-9]{1,2})?%?)?$"
    )
    label: str = Field(default="", max_length=24)
    rows: int | None = Field(default=None, ge=1, le=MAX_SIDE)
    columns: int | None = Field(default=None, ge=1, le=MAX_SIDE)

    @model_validator(mode="after")
    def _has_what_its_kind_needs(self) -> Self:
        if self.kind not in TAKE_VARIABLES if self.variables else self.kind in NEED_VARIABLES:
            raise ValueError("this kind needs variables, or else takes none")
        if len({variable.name for variable in self.variables}) < len(self.variables):
            raise ValueError("two variables share a name")
        is_quantity = self.kind == Kind.QUANTITY
        has_figures = is_quantity and not self.tolerance
        if bool(self.unit) != is_quantity or bool(self.figures) != has_figures:
            raise ValueError("only a quantity has a unit, and it has figures or a tolerance")
        if bool(self.rows) != bool(self.columns) or (self.rows and self.kind != Kind.MATRIX):
            raise ValueError("only a matrix has a shape, which is its rows and its columns")
        return self

    @model_validator(mode="after")
    def _has_its_parts(self) -> Self:
        allowed = {Kind.TUPLE: range(2, MAX_PARTS + 1), Kind.SET: range(1, 2)}
        if len(self.parts) not in allowed.get(self.kind, range(1)):
            raise ValueError("a tuple has two parts or more, a set one, and other kinds none")
        labels = {part.label for part in self.parts}
        if any(labels) and ("" in labels or len(labels) < len(self.parts)):
            raise ValueError("each part has a label of its own, or none has")
        return self

    @model_validator(mode="after")
    def _tolerates_within_reason(self) -> Self:
        """A marker tries every bucket within reach, and in a list their numbers would multiply."""
        if any(part.tolerance for part in self.parts):
            raise ValueError("a part has no tolerance")
        if self.tolerance:
            size = Fraction(self.tolerance.removesuffix("%"))
            is_wide = self.tolerance.endswith("%") and size > MAX_PERCENT
            if self.kind not in (Kind.NUMBER, Kind.QUANTITY) or not size or is_wide:
                raise ValueError(f"a number or a quantity tolerates over 0, and to {MAX_PERCENT}%")
        return self

    def stored(self) -> dict[str, object]:
        """Without defaults, so that a new optional field changes no older item's hash."""
        return self.model_dump(mode="json", exclude_defaults=True)
