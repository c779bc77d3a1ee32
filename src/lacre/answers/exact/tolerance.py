"""A tolerance from one digest: a key is sealed as a narrow bucket, and an answer tries every bucket
that holds a key which would accept it. All of this is part of the stored format."""

from decimal import Context
from fractions import Fraction

from lacre.answers.exact.arithmetic import too_large
from lacre.answers.exact.quantities import settled

SHARPNESS = 1000
"""An answer may pass when it misses the tolerance by less than this part of it."""
_MOST_BUCKETS = 10**27  # a settled value has 30 digits
_CONTEXT = Context(160)


def buckets(exact: Fraction, tolerance: str) -> tuple[str, list[str]]:
    """The value's own bucket, and those to try."""
    value, size = Fraction(settled(exact)), Fraction(tolerance.removesuffix("%"))
    if tolerance.endswith("%"):
        if not value:
            return "0", ["0"]
        share, sign = size / 100, "-" if value < 0 else "+"
        width = share / (1 + share) / SHARPNESS
        keys = (abs(value), abs(value) / (1 + share), abs(value) / (1 - share))
        own, first, last = (round(_ln(key) / _ln(1 + width)) for key in keys)
        name = f"times{sign}"
    else:
        own, first, last = (round((value + by) * SHARPNESS / size) for by in (0, -size, size))
        if abs(own) > _MOST_BUCKETS:
            raise too_large()
        name = "plus"
    return f"{name}:{own}", [f"{name}:{index}" for index in range(first, last + 1)]


def _ln(value: Fraction) -> Fraction:
    return Fraction(_CONTEXT.ln(_CONTEXT.divide(value.numerator, value.denominator)))
