"""A written answer, read as its item's form asks."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from lacre.answers.exact import (
    amounts,
    chains,
    domains,
    formulas,
    labels,
    lists,
    matrices,
    quantities,
    texts,
)
from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.fingerprints import (
    Reading,
    Space,
    everywhere,
    first_release_fingerprint,
)
from lacre.answers.exact.intervals import IntervalReader
from lacre.answers.exact.names import is_label, label_key, variable_key
from lacre.answers.exact.notation import in_signs, rewritten, undressed, unified, unmarked
from lacre.answers.exact.printing import quantity_as_written
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tree import whole
from lacre.answers.exact.understood import Understood, as_set, as_tuple, tolerant
from lacre.answers.exact.unit_words import unit_in_words
from lacre.answers.forms import MAX_FIGURES, Form, Kind
from lacre.errors import InputError
from lacre.terms import Language

__all__ = ["Understood", "check_form", "understand", "unit_in_words"]


def understand(
    text: str, form: Form, language: Language | None = None, budget: Budget | None = None
) -> Understood:
    """Raises an InputError that says what to change. It may quote the text, so never log one."""
    signs = in_signs(text)
    text = undressed(text) if form.kind == Kind.TEXT else signs
    return _Reader(language, budget or Budget()).part(text, form, is_whole=True)


def check_form(form: Form) -> None:
    """Refuse a form that no answer could meet."""
    if form.variables and domains.keys_of(form) and not domains.is_of_first_release(form):
        budget = Budget()
        Space(domains.ranges_of(form, budget), budget).prints(whole(1))
    if form.unit:
        quantities.unit_of(unmarked(unified(form.unit)))
    if form.label and not is_label(unified(form.label)):
        raise InputError(
            "“{label}” cannot name a value. Use a letter, a symbol or a word.", label=form.label
        )
    is_unknown = form.kind == Kind.INTERVAL and form.label
    if is_unknown and variable_key(form.label) in domains.keys_of(form):
        raise InputError("An interval's unknown is not among the variables of its ends.")
    names = [label_key(unified(part.label)) for part in form.parts if part.label]
    if len(set(names)) < len(names):
        raise InputError("Two parts have the same name.")
    for part in form.parts:
        check_form(part)


@dataclass(frozen=True)
class _Reader:
    language: Language | None
    budget: Budget

    def part(self, text: str, form: Form, *, is_whole: bool = False) -> Understood:
        if not text:
            raise InputError("An answer, or a part of it, is empty.")
        if form.kind == Kind.TEXT:
            return self._read(form, texts.read_words(text if is_whole else texts.as_part(text)))
        if not _has_text(form):
            text = rewritten(text)
        if form.kind == Kind.TUPLE:
            return self._tuple(text, form)
        if form.kind == Kind.SET:
            return self._set(text, form)
        scope = Scope(
            domains.names_of(form),
            self.language,
            takes_decimal_comma=self.language != Language.ENGLISH or not is_whole,
            divides_by_all=not domains.is_of_first_release(form),
        )
        if form.kind == Kind.EQUATION:
            understood = self._read(form, formulas.read_equation(text, scope))
        elif form.kind == Kind.INTERVAL:
            unknown = form.label and variable_key(form.label)
            understood = self._read(form, IntervalReader(scope, self.budget, unknown).read(text))
        else:
            understood = self._chain(text, form, scope)
        # Among variables, γ may well be meant as one more.
        has_doubt = scope.noticed.has_loose_stroke or (scope.noticed.has_euler and form.variables)
        has_doubt = has_doubt or scope.noticed.is_doubtful
        return replace(understood, is_sure=False) if has_doubt else understood

    def _chain(self, text: str, form: Form, scope: Scope) -> Understood:
        chain = chains.chain_of(text)
        labels.check_label(chain, form)
        sides, rough = chains.exact_and_rough(chain, scope, self.budget)
        if not (chain.label or sides[:-1] or rough):
            return self._value(sides[0], form, scope)
        try:
            understood = self._value(sides[-1], form, scope)
        except InputError:
            if not (rough and chain.label):  # as in T = 2π√(L/g) ≈ 2.0 s
                raise
            return self._value(rough, form, scope)
        for side in () if chain.label else sides[:-1]:  # 2x = 6 does not answer 6
            if not self._is_same(side, understood, form, scope):
                raise chains.sides_differ()
        if rough and not form.variables:
            with suppress(InputError):
                tried = self._value(rough, form, scope)
                also = (*understood.also_tried, tried.prints[0], *tried.also_tried)
                understood = replace(understood, also_tried=also)
        return replace(understood, is_sure=False) if sides[:-1] and form.variables else understood

    def _is_same(self, side: str, understood: Understood, form: Form, scope: Scope) -> bool:
        """Numbers have been compared already, and with more care for their units."""
        other = self._value(side, form, scope)
        is_number = form.kind in (Kind.NUMBER, Kind.QUANTITY)
        return is_number or bool(other.forms.answers(understood.forms))

    def _value(self, text: str, form: Form, scope: Scope) -> Understood:
        if form.kind == Kind.QUANTITY:
            return self._quantity(text, form, scope)
        if form.kind == Kind.RATIO:
            return self._read(form, formulas.read_ratio(text, scope))
        if form.kind == Kind.MATRIX:
            return self._matrix(text, form, scope)
        if not form.variables:
            text = amounts.counted(text)
        reading = formulas.read_formula(text, scope)
        if form.tolerance:
            value = quantities.converted(text, "", "", scope, self.budget)
            understood = tolerant(form, value, reading.latex, reading.plain)
        elif domains.is_of_first_release(form) and not formulas.INFINITY.fullmatch(text):
            signs = (variable.positive for variable in form.variables)
            positive = dict(zip(domains.keys_of(form), signs, strict=True))
            node = formulas.formula_of(text, scope)
            prints = everywhere(first_release_fingerprint(node, positive, self.budget))
            understood = Understood(form.kind, prints, reading.latex, reading.plain)
        else:
            understood = self._read(form, reading)
        # The key to "How many degrees?" may be 48, which 48° is not.
        return replace(understood, is_sure=False) if text.endswith(("°", "%")) else understood

    def _read(self, form: Form, reading: Reading) -> Understood:
        space = Space(domains.ranges_of(form, self.budget), self.budget)
        prints = reading.prints(space)
        return Understood(
            form.kind, prints, reading.latex, reading.plain, is_sure=not space.has_gap
        )

    def _quantity(self, text: str, form: Form, scope: Scope) -> Understood:
        unit = unmarked(unified(form.unit))
        number, given = quantities.split_quantity(unmarked(text), unit)
        exact = quantities.converted(number, given, unit, scope, self.budget)
        value = quantities.to_figures(exact, form.figures or MAX_FIGURES)
        latex, plain = quantity_as_written(value, unit, keeps_zeros=bool(form.figures))
        if form.tolerance:
            understood = tolerant(form, exact, latex, plain)
        else:
            prints = everywhere(f"{value.normalize():e}" if value else "0e+0")
            understood = Understood(form.kind, prints, latex, plain)
        return replace(understood, units=((given or unit, unit),))

    def _matrix(self, text: str, form: Form, scope: Scope) -> Understood:
        size = max(form.rows or 0, form.columns or 0)
        grid = matrices.grid_of(text, scope, is_row=form.rows == 1, size=size)
        if form.rows and (len(grid.rows), len(grid.rows[0])) != (form.rows, form.columns):
            raise InputError(
                "The answer needs {rows} by {columns} entries, in rows and columns.",
                rows=form.rows,
                columns=form.columns,
            )
        return self._read(form, matrices.read_grid(grid))

    def _tuple(self, text: str, form: Form) -> Understood:
        written = labels.in_order(text, form)
        return as_tuple([self.part(*it) for it in zip(written, form.parts, strict=True)], form)

    def _set(self, text: str, form: Form) -> Understood:
        (member,) = form.parts
        if member.kind not in (Kind.EQUATION, Kind.TUPLE) or text.endswith("}"):
            text = chains.without_label(text)
        is_listed = member.kind in (Kind.TUPLE, Kind.INTERVAL, Kind.MATRIX)
        written = lists.set_members(text, of_tuples=is_listed, of_words=member.kind == Kind.TEXT)
        if member.kind in (Kind.NUMBER, Kind.EXPRESSION, Kind.QUANTITY):
            labels.check_one_name(written)
        understood = as_set([self.part(it, member) for it in written])
        may_be_decimal = self.language == Language.SPANISH and re.fullmatch(r"-?\d+,\d+", text)
        return replace(understood, is_sure=False) if may_be_decimal else understood


def _has_text(form: Form) -> bool:
    return form.kind == Kind.TEXT or any(map(_has_text, form.parts))
