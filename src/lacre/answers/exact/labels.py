"""The names that an answer gives to its values, held against those that its item gives."""

import re

from lacre.answers.exact import lists
from lacre.answers.exact.chains import Chain, chain_of, without_label
from lacre.answers.exact.names import is_label, label_key, run_in_order
from lacre.answers.exact.notation import unified, unmarked
from lacre.answers.forms import Form, Kind
from lacre.errors import InputError


def check_label(chain: Chain, form: Form) -> None:
    if chain.is_member:
        raise InputError("This is a pair or an interval, where one value is needed.")
    if form.label and chain.labels and _key(form) not in map(label_key, chain.labels):
        raise _other_names([form])


def check_one_name(members: list[str]) -> None:
    """`x_1 = 2, x_2 = 5` may be a set of solutions. `x = 2, y = 5` is not."""
    names = {label_key(chain_of(member).label).partition("_")[0] for member in members}
    if len(names - {""}) > 1:
        raise InputError("These are values of different things, and not one set.")


def spread(text: str) -> str:
    """`(x, y) = (1, 2)` and `x = y = 1` with a label for each part, and `P = (1, 2)` with none."""
    sides = lists.cut(text, "[=≈]")
    if len(sides) < 2 or lists.cut(text, f"[,;]|{lists.AND}")[1:] or not is_label(sides[0]):
        return text
    if sides[2:] and not lists.brackets_around(sides[-1]):
        is_named = all(map(is_label, sides[:-1]))
        return "; ".join(f"{it} = {sides[-1]}" for it in sides[:-1]) if is_named else text
    if lists.brackets_around(sides[0]) != "()" or sides[2:]:
        return sides[-1] if not sides[2:] else text
    names = lists.separated(sides[0][1:-1])
    values = lists.tuple_parts(sides[1], len(names))
    return "; ".join(f"{name} = {value}" for name, value in zip(names, values, strict=True))


def in_order(text: str, form: Form) -> list[str]:
    """A tuple's parts, in the form's order."""
    # An unnamed text keeps whatever is written for it, so there only the whole may have a label.
    has_text = any(part.kind == Kind.TEXT and not part.label for part in form.parts)
    parts = lists.tuple_parts(without_label(text) if has_text else spread(text), len(form.parts))
    wanted = [_key(part) for part in form.parts]
    given = [
        "" if part.kind == Kind.EQUATION or (part.kind == Kind.TEXT and not part.label)
        else label_key(chain_of(written).label)
        for written, part in zip(parts, form.parts, strict=True)
    ]  # fmt: skip
    if not any(wanted):
        if not run_in_order([label for label in given if label]):
            raise InputError("The item does not name its parts. Write them in order, unnamed.")
        return parts
    if sorted(given) == sorted(wanted):
        parts, given = [parts[given.index(label)] for label in wanted], wanted
    if any(label and label != name for label, name in zip(given, wanted, strict=True)):
        raise _other_names(list(form.parts))
    return [
        re.sub(r"^[^=]*= ?", "", written) if label and part.kind == Kind.TEXT else written
        for written, label, part in zip(parts, given, form.parts, strict=True)
    ]


def _key(form: Form) -> str:
    return label_key(unified(form.label))


def _other_names(forms: list[Form]) -> InputError:
    names = ", ".join(unmarked(unified(form.label)) for form in forms)
    return InputError("The item asks for {wanted}, and this names something else.", wanted=names)
