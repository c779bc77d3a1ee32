"""A written answer, as it was understood: the bytes to seal, and what to show its writer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from lacre.answers.canonical import Canonical
from lacre.answers.exact.fingerprints import Prints, everywhere, joined
from lacre.answers.exact.names import is_variable, variable_key
from lacre.answers.exact.notation import unified, unmarked
from lacre.answers.exact.printing import as_latex
from lacre.answers.exact.texts import read_words
from lacre.answers.exact.tolerance import buckets
from lacre.answers.exact.tree import Symbol
from lacre.answers.exact.unit_words import unit_in_words
from lacre.answers.forms import Form, Kind
from lacre.terms import Language


@dataclass(frozen=True)
class Understood:
    kind: Kind
    prints: Prints = field(repr=False)
    latex: str = field(repr=False)
    plain: str = field(repr=False)
    units: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """For each quantity, the unit that was written and the item's."""
    also_tried: tuple[str, ...] = field(default=(), repr=False)
    is_sure: bool = True

    @property
    def forms(self) -> Canonical:
        """Two formulas are compared as far out as both were worked out. A key's farthest
        fingerprint is marked with `!`, to meet an answer that reaches farther."""
        *nearer, farthest = self.prints
        if not set(nearer) - {farthest} and nearer:
            sealed, tried = [farthest], [farthest]
        else:
            sealed = [f"{farthest}!", *self.prints]
            tried = [farthest, *(f"{it}!" for it in nearer)]
        return Canonical(
            tuple(f"{self.kind}:{it}".encode() for it in sealed),
            tuple(f"{self.kind}:{it}".encode() for it in dict.fromkeys((*tried, *self.also_tried))),
            self.is_sure,
        )

    def units_in_words(self, language: Language | None) -> str:
        """`language` is the reader's."""
        each = (dict.fromkeys(unit_in_words(it, language) for it in pair) for pair in self.units)
        return "; ".join(dict.fromkeys(map(" → ".join, each)))

    @property
    def fingerprint(self) -> str:
        return self.prints[-1]

    @property
    def canonical(self) -> bytes:
        return self.forms.sealed[0]


def tolerant(form: Form, value: Fraction, latex: str, plain: str) -> Understood:
    own, near = buckets(value, form.tolerance)
    return Understood(form.kind, everywhere(own), latex, plain, also_tried=tuple(near))


def as_tuple(parts: Sequence[Understood], form: Form) -> Understood:
    prints = joined((part.prints for part in parts), _as_json)
    named = [_labelled(part, it.label) for part, it in zip(parts, form.parts, strict=True)]
    return _listed(Kind.TUPLE, named, prints)


def as_set(parts: Sequence[Understood]) -> Understood:
    members = list({part.prints: part for part in parts}.values())
    prints = joined((it.prints for it in members), lambda each: _as_json(sorted(set(each))))
    return _listed(Kind.SET, members, prints)


def _as_json(fingerprints: Sequence[str]) -> str:
    return json.dumps(fingerprints, separators=(",", ":"))


def _labelled(part: Understood, label: str) -> Understood:
    if not label:
        return part
    plain = unmarked(unified(label))
    is_symbol = is_variable(plain) and len(variable_key(plain).partition("_")[0]) < 3
    latex = as_latex(Symbol(variable_key(plain))) if is_symbol else read_words(plain).latex
    return replace(part, latex=f"{latex} = {part.latex}", plain=f"{plain} = {part.plain}")


def _listed(kind: Kind, parts: Sequence[Understood], prints: Prints) -> Understood:
    # A text may have a comma of its own, which would pass for the end of it.
    mark = ";" if any(it.kind == Kind.TEXT and "," in it.plain for it in parts) else ","
    latex = rf"{mark}\ ".join(part.latex for part in parts)
    plain = f"{mark} ".join(part.plain for part in parts)
    if kind == Kind.TUPLE:
        latex, plain = rf"\left({latex}\right)", f"({plain})"
    else:
        latex, plain = rf"\left\{{{latex}\right\}}" if parts else r"\emptyset", f"{{{plain}}}"
    units = tuple(pair for part in parts for pair in part.units)
    return Understood(kind, prints, latex, plain, units, is_sure=all(it.is_sure for it in parts))
