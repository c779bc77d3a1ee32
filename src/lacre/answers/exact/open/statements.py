"""Texts with an equals sign: a labelled value, a value said twice, or an equation."""

import re
from collections.abc import Sequence
from contextlib import suppress

from lacre.answers.exact import chains, formulas, labels, lists, tree
from lacre.answers.exact.amounts import amount_of
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.names import label_key, may_be_one_name
from lacre.answers.exact.open.judge import Judge
from lacre.answers.exact.open.shapes import LISTS, Shape, Sort
from lacre.errors import InputError


def statements_alike(judge: Judge, a: Shape, b: Shape) -> bool:
    """One of them at least has the sign."""
    if any(it.sort in LISTS or lists.brackets_around(it.chain.label) == "()" for it in (a, b)):
        spread = [labels.spread(it.text) if it.sort == Sort.STATED else it.text for it in (a, b)]
        if spread != [a.text, b.text]:
            return judge.alike(*spread)
    answers, keys = values_of(judge, a, is_key=False), values_of(judge, b, is_key=True)
    if a.sort == b.sort:
        return _both_stated(judge, a, b, answers, keys)
    if answers and keys:
        return _any_alike(judge, answers, keys)
    if judge.guides and not answers:  # as "cos θ = 1/2" may answer 1/2, or may not
        with suppress(InputError):
            if any(judge.alike(side, b.text) for side in a.chain.sides):
                judge.unsure()
    return judge.unlike(a, b)


def values_of(judge: Judge, shape: Shape, *, is_key: bool) -> list[str]:
    """What it gives as its value, in each way that counts. An equation gives none."""
    if shape.sort != Sort.STATED:
        return [shape.text]
    chain, is_trusted = shape.chain, is_key and judge.guides
    if not chain.label and chain.sides[1:] and not _is_constant(judge, chain.sides[0]):
        is_named = is_trusted and (_may_name_a_value(chain.sides[0]) or chain.sides[2:])
        return chain.sides[1:] if is_named else []
    try:
        sides, rough = chains.exact_and_rough(chain, judge.scopes()[is_key], judge.budget)
    except InputError:
        if not is_trusted:
            raise
        sides, rough = chain.sides[-1:], ""  # its log may be to base 10
    if not chain.label and sides[1:] and not _is_constant(judge, sides[-1]):
        return []
    if "⟬" in "".join(sides) and not (is_trusted or _all_agree(judge, sides)):
        raise chains.sides_differ()
    if not judge.guides:
        return sides[-1:]
    return list(
        dict.fromkeys([*(sides if is_trusted else (sides[-1], sides[0])), rough or sides[0]])
    )


def _both_stated(judge: Judge, a: Shape, b: Shape, answers: list[str], keys: list[str]) -> bool:
    names = [label_key(it.chain.label) for it in (a, b)]
    # θ = 1/2 does not answer cos θ = 1/2, whose left side is no label.
    is_named = [it.chain.label or not _is_constant(judge, it.chain.sides[0]) for it in (a, b)]
    is_misnamed = (
        all(is_named)
        and any(names)
        and not any(
            may_be_one_name(one, other) for one in a.chain.labels for other in b.chain.labels
        )
    )
    if not is_misnamed and _any_alike(judge, answers, keys):
        return True
    if all(names) and names[0] == names[1]:
        return False
    (left, *right), (key_left, *key_right) = (lists.cut(it.text, "[=≈∈]") for it in (a, b))
    if left == key_left and not (answers and keys) and _any_alike(judge, right[-1:], key_right):
        return True
    try:
        equations = (it.text.replace("≈", "=") for it in (a, b))
        if judge.read_alike(formulas.read_equation, *equations):
            return True
    except InputError:
        if not (answers and keys):
            raise
    may_be_renamed = judge.guides and is_misnamed and not set(names) <= {"", *"xyz"}
    return may_be_renamed and _any_alike(judge, answers, keys) and judge.unsure()


def _any_alike(judge: Judge, answers: Sequence[str], keys: Sequence[str]) -> bool:
    """One way of saying a value may be unreadable, so long as another is read."""
    errors = []
    for answer in answers:
        for key in keys:
            try:
                if judge.alike(answer, key):
                    return True
            except InputError as error:
                errors.append(error)
    if errors and len(errors) == len(answers) * len(keys):
        raise errors[0]
    return bool(errors) and judge.unsure()


def _all_agree(judge: Judge, sides: Sequence[str]) -> bool:
    """For the matrices among them. Numbers have been checked."""
    constants = [side for side in sides if _is_constant(judge, side) and not amount_of(side).unit]
    return all(judge.alike(side, constants[-1]) for side in constants[:-1])


def _is_constant(judge: Judge, text: str) -> bool:
    with suppress(InputError):
        return tree.is_constant(parse(amount_of(text).number, judge.scopes()[1]))
    return False


def _may_name_a_value(text: str) -> bool:
    """As `cos θ` and `det(A)` do. `x^2`, `2x` and `x + y` are sides of equations."""
    return not re.search(r"[+^]|.-|^[-0-9#]", lists.masked(text) or "#")
