"""What an open key's own writing says of its form."""

from contextlib import suppress

from lacre.answers.exact import labels
from lacre.answers.exact.amounts import amount_of
from lacre.answers.exact.chains import chain_of
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.notation import unmarked
from lacre.answers.exact.open.judge import Judge
from lacre.answers.exact.open.shapes import Shape, Sort, is_interval_like
from lacre.answers.exact.open.statements import values_of
from lacre.answers.forms import MAX_FIGURES, Domain, Form, Kind, Variable
from lacre.errors import InputError

_KINDS = {
    Sort.WORDS: Kind.TEXT,
    Sort.PHRASE: Kind.TEXT,
    Sort.RELATION: Kind.EQUATION,
    Sort.RATIO: Kind.RATIO,
}


def sketched(text: str, judge: Judge) -> Form:
    shape = judge.shape(text)
    if is_interval_like(shape) and not shape.labels:
        return Form(kind=Kind.INTERVAL)
    if shape.sort in _KINDS:
        return Form.model_construct(kind=_KINDS[shape.sort])
    if shape.sort == Sort.STATED:
        values = values_of(judge, shape, is_key=True)
        if "," in shape.chain.label and (spread := labels.spread(text)) != text:
            return sketched(spread, judge)
        return sketched(values[-1], judge) if values else Form.model_construct(kind=Kind.EQUATION)
    return _of_value(text, judge) if shape.sort == Sort.VALUE else _of_list(shape, judge)


def _of_list(shape: Shape, judge: Judge) -> Form:
    parts = [sketched(part, judge) for part in shape.parts]
    is_repeated = not shape.labels and any(chain_of(part).label for part in shape.parts)
    if shape.sort == Sort.SET or is_repeated:
        return Form.model_construct(kind=Kind.SET, parts=(*parts, Form(kind=Kind.NUMBER))[:1])
    for place, label in enumerate(shape.labels):
        parts[place] = parts[place].model_copy(update={"label": unmarked(label).strip()})
    return Form.model_construct(kind=Kind.TUPLE, parts=tuple(parts))


def _of_value(text: str, judge: Judge) -> Form:
    amount, scope = amount_of(text), judge.scopes()[1]
    if amount.is_surely_unit:
        return Form.model_construct(kind=Kind.QUANTITY, unit=amount.unit, figures=MAX_FIGURES)
    with suppress(InputError):  # an infinity
        parse(f"{amount.number} {amount.unit}", scope)
    variables = tuple(
        Variable.model_construct(name=name, domain=Domain.REAL)
        for name in sorted(scope.noticed.symbols - {""})
    )
    kind = Kind.MATRIX if "⟬" in text else Kind.EXPRESSION if variables else Kind.NUMBER
    return Form.model_construct(kind=kind, variables=variables)
