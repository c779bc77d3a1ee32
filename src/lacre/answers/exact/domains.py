"""A form's variables: how each may be spelt, and the values that it takes."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from lacre.answers.exact import tree
from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.intervals import IntervalReader
from lacre.answers.exact.names import first_release_key, spellings, variable_key
from lacre.answers.exact.notation import unified
from lacre.answers.exact.points import Limit, Range
from lacre.answers.exact.scope import Scope
from lacre.answers.forms import Domain, Form, Kind, Variable
from lacre.errors import InputError


def is_of_first_release(form: Form) -> bool:
    return form.kind == Kind.EXPRESSION and not any(it.domain for it in form.variables)


def keys_of(form: Form) -> list[str]:
    key_of = first_release_key if is_of_first_release(form) else variable_key
    keys = [key_of(variable.name) for variable in form.variables]
    if len(set(keys)) < len(keys):
        raise InputError("Two variables have the same name.")
    return keys


def names_of(form: Form) -> dict[str, str]:
    """Each spelling, and the variable's key."""
    return {spelling: key for key in keys_of(form) for spelling in spellings(key)}


def ranges_of(form: Form, budget: Budget) -> list[Range]:
    """In alphabetical order, but each after the variables that its bounds name."""
    scope = Scope(names_of(form), divides_by_all=True)
    ranges = {
        key: _range(variable, key, scope, budget)
        for key, variable in zip(keys_of(form), form.variables, strict=True)
    }
    sorter = TopologicalSorter({key: _named_by(it) for key, it in ranges.items()})
    try:
        sorter.prepare()
    except CycleError:
        raise InputError(
            "Two ranges name each other. State the inequality for only one of the variables."
        ) from None
    ordered: list[Range] = []
    while ready := sorted(sorter.get_ready()):
        ordered += (ranges[key] for key in ready)
        sorter.done(*ready)
    return ordered


def _range(variable: Variable, key: str, scope: Scope, budget: Budget) -> Range:
    limits: Sequence[Limit | None] = (None, None)
    if variable.bounds:
        try:
            (span,) = IntervalReader(scope, budget, key).spans(unified(variable.bounds))
        except ValueError:
            raise InputError(
                "“{bounds}” is no range for {name}. Write one such as 0 < {name} < 1, whose ends "
                "are numbers or other variables.",
                bounds=variable.bounds,
                name=variable.name,
            ) from None
        limits = [Limit(end.node, not end.step) if end.node else None for end in span]
    return Range(key, variable.domain == Domain.INTEGER, variable.positive, *limits)


def _named_by(variable: Range) -> set[str]:
    limits = [limit.node for limit in (variable.low, variable.high) if limit]
    return {it.name for node in limits for it in tree.within(node) if isinstance(it, tree.Symbol)}
