"""Two single values compared, each with whatever unit, noun or base is written beside it."""

import re
from contextlib import suppress
from dataclasses import replace

from lacre.answers.exact import numerals, quantities, tree
from lacre.answers.exact.amounts import Amount, amount_of
from lacre.answers.exact.chains import rounds_to
from lacre.answers.exact.formulas import read_formula
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.notation import unmarked
from lacre.answers.exact.open.judge import Judge
from lacre.answers.forms import MAX_FIGURES
from lacre.errors import InputError

_SEQUENCE = re.compile(r"[A-Z]{3,}|[IVXLC]{2}|[0-9]+(?: ?- ?[0-9]+){1,2}")
"""An ordering, a Roman numeral, a range or a date. Beside another, it is no arithmetic."""
_MARKED = re.compile(r"((?:[-+ 0-9.,{}/]|\\frac)+)([%°])")


def values_alike(judge: Judge, a: str, b: str) -> bool:
    if _SEQUENCE.fullmatch(unmarked(a)) and _SEQUENCE.fullmatch(unmarked(b)):
        return unmarked(a).replace(" ", "") == unmarked(b).replace(" ", "")
    answer, key = amount_of(a), amount_of(b)
    if _amounts_alike(judge, answer, key):
        return True
    # Nothing says whether the key 0.59 is exact.
    if judge.guides and (
        _differ_in_what_follows(answer, key) or rounds_to(a, b, judge.scopes()[0], judge.budget)
    ):
        judge.unsure()
    return False


def _differ_in_what_follows(answer: Amount, key: Amount) -> bool:
    """One number, beside a unit and something that may be that unit: 5 kg and 5 kilos."""
    if answer.unit and key.unit:
        return False
    answer, key = _with_any_unit(answer), _with_any_unit(key)
    leading = {re.sub(r" ?[°%⁅A-Za-z].*", "", it.number) for it in (answer, key)}
    return bool(answer.unit or key.unit) and len(leading) == 1


def _amounts_alike(judge: Judge, answer: Amount, key: Amount) -> bool:
    if answer.noun and key.noun and not set(answer.noun.split()) & set(key.noun.split()):
        return judge.unsure()  # 75 cents may be $0.75
    for one, other in ((answer, key), (key, answer)):
        if one.noun and (other.unit or _MARKED.fullmatch(other.number)):
            return judge.unsure()  # the noun may be a unit that is not known
    if (verdict := _quantities_alike(judge, answer, key)) is not None:
        return verdict
    if judge.guides and (verdict := _in_a_base(judge, answer, key)) is not None:
        return verdict
    if judge.guides and _is_alike_when_bare(judge, answer, key):
        return True
    if answer.is_surely_unit or key.is_surely_unit:
        return _beside_a_unit(judge, answer, key)
    return judge.read_alike(read_formula, _whole(answer), _whole(key))


def _whole(amount: Amount) -> str:
    return f"{amount.number} {amount.unit}".strip()


def _quantities_alike(judge: Judge, answer: Amount, key: Amount) -> bool | None:
    """None unless both have units."""
    is_sure = answer.is_surely_unit or key.is_surely_unit
    if is_sure:
        answer, key = _with_any_unit(answer), _with_any_unit(key)
    if not (answer.unit and key.unit):
        return None
    answer = replace(answer, unit=quantities.spelt_towards(answer.unit, key.unit))
    key = replace(key, unit=quantities.spelt_towards(key.unit, answer.unit))
    unit, wanted = (quantities.unit_of(it.unit) for it in (answer, key))
    if not unit.converts_to(wanted):
        return False if is_sure else None
    if (unit.size, unit.offset) == (wanted.size, wanted.offset):
        return judge.read_alike(read_formula, answer.number, key.number)
    return _converted_alike(judge, answer, key)


def _with_any_unit(amount: Amount) -> Amount:
    """Beside a sure unit, `5m` is five metres. `2*m*g` is still a product."""
    number, unit = quantities.split_quantity(text := unmarked(amount.number))
    with suppress(InputError):
        if not amount.unit and "*" not in text[len(number) :][:2] and quantities.unit_of(unit):
            return replace(amount, number=number, unit=unit)
    return amount


def _converted_alike(judge: Judge, answer: Amount, key: Amount) -> bool:
    wanted, values = min(answer.unit, key.unit), set()
    for amount, scope in zip((answer, key), judge.scopes(), strict=True):
        if not tree.is_constant(parse(amount.number, scope)):
            return judge.unsure()
        exact = quantities.converted(amount.number, amount.unit, wanted, scope, judge.budget)
        values.add(quantities.to_figures(exact, MAX_FIGURES))
    return len(values) == 1


def _beside_a_unit(judge: Judge, answer: Amount, key: Amount) -> bool:
    """The other has none. An angle is also a number, and `2 mg` may be a product."""
    sides = [replace(it, unit=it.unit or "m/m") for it in (answer, key)]
    if not any(quantities.unit_of(it.unit).dimensions for it in sides):
        return _converted_alike(judge, *sides)
    judge.read_alike(read_formula, answer.number, key.number)  # each must be an answer
    with suppress(InputError):
        return judge.read_alike(read_formula, _whole(answer), _whole(key))
    return False


def _in_a_base(judge: Judge, answer: Amount, key: Amount) -> bool | None:
    """To "Write 54 in base 5", 204 is an answer and 54 is not. None if neither names a base."""
    if answer.number[:1] == key.number[:1] == "-":
        answer, key = (replace(it, number=it.number[1:].strip()) for it in (answer, key))
    found = [numerals.IN_A_BASE.fullmatch(unmarked(it.number)) for it in (answer, key)]
    if not any(found):
        return None
    (digits, base), (wanted, wanted_base) = (
        numerals.digits_and_base(numeral) if numeral else (unmarked(it.number), 0)
        for numeral, it in zip(found, (answer, key), strict=True)
    )
    if not wanted_base and not (base < 10 and digits == wanted and "_" in answer.number):
        return judge.unsure()  # the key may be in that base, or in ten
    is_same_base = base == wanted_base or not (base and wanted_base)
    return is_same_base and digits.upper().lstrip("0") == wanted.upper().lstrip("0")


def _is_alike_when_bare(judge: Judge, answer: Amount, key: Amount) -> bool:
    """Either side may leave out the other's unit, its degrees or its per cent."""
    marked, key_marked = (_MARKED.fullmatch(it.number) for it in (answer, key))
    if bool(answer.unit or marked) == bool(key.unit or key_marked):
        return False
    if key.unit and not key.is_surely_unit:  # as likely a formula in m
        return False
    bare = key_marked[1] if key_marked else key.number
    if not judge.read_alike(read_formula, marked[1] if marked else answer.number, bare):
        return False
    # The key 0.5 may be a half, or half of one per cent.
    return not (marked and marked[2] == "%" and re.match(r"-?0?\.", bare)) or judge.unsure()
