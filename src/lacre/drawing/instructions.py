"""What an entrant is told to write, in the same words on pages, on paper and in prompts."""

from collections.abc import Iterator, Sequence

from lacre.answers.forms import NEED_VARIABLES, Domain, Form, Kind, Variable
from lacre.drawing.symbols import bounds_of, names_of, unit_of
from lacre.terms import Language

_WORDING: dict[Language, dict[str, str]] = {
    Language.ENGLISH: {
        "answer": "Answer with {what}.",
        "measure": "Answer in {unit}, to {figures}.",
        "number": "an exact number",
        "number, several": "exact numbers",
        "expression": "an expression in {variables}",
        "expression, several": "expressions in {variables}",
        "quantity": "a quantity in {unit} to {figures}",
        "quantity, several": "quantities in {unit} to {figures}",
        "text": "a word or a short phrase",
        "text, several": "words or short phrases",
        "tuple": "a tuple ({parts})",
        "tuple, several": "tuples ({parts})",
        "set": "a set of {members}",
        "set, several": "sets of {members}",
        "alike": "{count} {parts}",
        "unlike": "{count} parts: {parts}",
        "within": "{what}, to within {tolerance}",
        "relative": "{size}% of its value",
        "absolute": "{size}",
        "rough number": "a number",
        "rough quantity": "a quantity in {unit}",
        "interval": "an interval or a union of intervals",
        "interval, several": "intervals or unions of intervals",
        "equation": "an equation or an inequality in {variables}",
        "equation, several": "equations or inequalities in {variables}",
        "matrix": "a matrix or a vector",
        "matrix, several": "matrices or vectors",
        "shaped": "a matrix of size {rows} × {columns}",
        "shaped, several": "matrices of size {rows} × {columns}",
        "vector": "a vector of {size} components",
        "vector, several": "vectors of {size} components",
        "ratio": "a ratio",
        "ratio, several": "ratios",
        "in terms of": "{what}, in terms of {variables}",
        "labelled": "{label}, {what}",
        "labelled, several": "{what} for {label}",
        "unknown": "the values of {label}, as {what}",
        "where": "{what}, where {conditions}",
        "positive": "{variables} is positive",
        "positive, several": "{variables} are positive",
        "integer": "{variables} is an integer",
        "integer, several": "{variables} are integers",
        "positive integer": "{variables} is a positive integer",
        "positive integer, several": "{variables} are positive integers",
        "figure": "1 significant figure",
        "figures": "{count} significant figures",
        "write tuple": "Write them in order, in parentheses, separated by commas.",
        "write set": "Write them in any order, in braces, separated by commas.",
        "write labelled": "Write each with its name, as in {pattern}.",
        "write interval": "Use a square bracket at an end that is included, and a round one at an "
        "end that is not.",
        "write matrix": "Write a matrix row by row, as in `[[…, …], […, …]]`.",
        "write vector": "Write a vector in parentheses, with commas between its components.",
        "write ratio": "Write a ratio with a colon between its terms.",
        "and": "and",
        "point": ".",
    },
    Language.SPANISH: {
        "answer": "Responde con {what}.",
        "measure": "Responde en {unit}, con {figures}.",
        "number": "un número exacto",
        "number, several": "números exactos",
        "expression": "una expresión en {variables}",
        "expression, several": "expresiones en {variables}",
        "quantity": "una cantidad en {unit} con {figures}",
        "quantity, several": "cantidades en {unit} con {figures}",
        "text": "una palabra o una frase corta",
        "text, several": "palabras o frases cortas",
        "tuple": "una tupla ({parts})",
        "tuple, several": "tuplas ({parts})",
        "set": "un conjunto de {members}",
        "set, several": "conjuntos de {members}",
        "alike": "{count} {parts}",
        "unlike": "{count} partes: {parts}",
        "within": "{what}, con un margen {tolerance}",
        "relative": "del {size}\N{NO-BREAK SPACE}% de su valor",
        "absolute": "de {size}",
        "rough number": "un número",
        "rough quantity": "una cantidad en {unit}",
        "interval": "un intervalo o una unión de intervalos",
        "interval, several": "intervalos o uniones de intervalos",
        "equation": "una ecuación o una inecuación en {variables}",
        "equation, several": "ecuaciones o inecuaciones en {variables}",
        "matrix": "una matriz o un vector",
        "matrix, several": "matrices o vectores",
        "shaped": "una matriz de {rows} × {columns}",
        "shaped, several": "matrices de {rows} × {columns}",
        "vector": "un vector de {size} componentes",
        "vector, several": "vectores de {size} componentes",
        "ratio": "una razón",
        "ratio, several": "razones",
        "in terms of": "{what}, en función de {variables}",
        "labelled": "{label}, {what}",
        "labelled, several": "{what} para {label}",
        "unknown": "los valores de {label}, como {what}",
        "where": "{what}, donde {conditions}",
        "positive": "{variables} es positiva",
        "positive, several": "{variables} son positivas",
        "integer": "{variables} es un entero",
        "integer, several": "{variables} son enteros",
        "positive integer": "{variables} es un entero positivo",
        "positive integer, several": "{variables} son enteros positivos",
        "figure": "1 cifra significativa",
        "figures": "{count} cifras significativas",
        "write tuple": "Respeta el orden, y escribe todo entre paréntesis y separado por comas.",
        "write set": "Escribe sus elementos en cualquier orden, entre llaves y separados por "
        "comas.",
        "write labelled": "Escribe cada parte con su nombre, como en {pattern}.",
        "write interval": "Usa un corchete si el extremo está incluido, y un paréntesis si no.",
        "write matrix": "Escribe las matrices fila por fila, como en `[[…, …], […, …]]`.",
        "write vector": "Escribe los vectores entre paréntesis, con comas entre sus componentes.",
        "write ratio": "Escribe las razones con dos puntos entre sus términos.",
        "and": "y",
        "point": ",",
    },
}
Words = dict[str, str]


def what_to_write(form: Form, language: Language) -> str:
    """A few sentences of Markdown with maths, such as "Answer with an exact number."."""
    words = _WORDING[language]
    if form.kind == Kind.QUANTITY and not (form.tolerance or form.label):
        return words["measure"].format(unit=unit_of(form), figures=_figures(form, words))
    is_bare_tuple = form.kind == Kind.TUPLE and not form.label
    what = _places(form.parts, words) if is_bare_tuple else _labelled(form, words)
    if conditions := _conditions(form, words):
        what = words["where"].format(what=what, conditions=_listed(conditions, words))
    return " ".join([words["answer"].format(what=what), *_manners(form, words)])


def _labelled(form: Form, words: Words, *, several: bool = False) -> str:
    what = _named(form, words, several=several)
    if not form.label:
        return what
    alone = "unknown" if form.kind in (Kind.INTERVAL, Kind.SET) else "labelled"
    (label,) = names_of([_label(form)])
    return words["labelled, several" if several else alone].format(label=label, what=what)


def _named(form: Form, words: Words, *, several: bool = False) -> str:
    noun, variables = _noun(form), _listed(names_of(form.variables), words)
    what = words[f"{noun}, several" if several else noun].format(
        variables=variables,
        unit=unit_of(form),
        figures=_figures(form, words),
        rows=form.rows,
        columns=form.columns,
        size=max(form.rows or 0, form.columns or 0),
        parts=_places(form.parts, words) if form.kind == Kind.TUPLE else "",
        members=_labelled(form.parts[0], words, several=True) if form.kind == Kind.SET else "",
    )
    if form.tolerance:
        return words["within"].format(what=what, tolerance=_tolerance(form, words))
    if variables and form.kind not in NEED_VARIABLES:
        return words["in terms of"].format(what=what, variables=variables)
    return what


def _noun(form: Form) -> str:
    if form.tolerance:
        return f"rough {form.kind}"
    if form.rows:
        return "vector" if (form.rows == 1) != (form.columns == 1) else "shaped"
    return form.kind


def _places(parts: Sequence[Form], words: Words) -> str:
    if len({part.model_copy(update={"label": ""}) for part in parts}) > 1:
        each = "; ".join(_labelled(part, words) for part in parts)
        return words["unlike"].format(count=len(parts), parts=each)
    what = words["alike"].format(count=len(parts), parts=_named(parts[0], words, several=True))
    if not parts[0].label:
        return what
    labels = _listed(names_of(map(_label, parts)), words)
    return words["labelled, several"].format(what=what, label=labels)


def _conditions(form: Form, words: Words) -> list[str]:
    variables = [variable for part in _within(form) for variable in part.variables]
    groups: dict[str, dict[str, str]] = {}
    for variable, name in zip(variables, names_of(variables), strict=True):
        traits = {"positive": variable.positive, "integer": variable.domain == Domain.INTEGER}
        if group := " ".join(trait for trait, holds in traits.items() if holds):
            groups.setdefault(group, {})[variable.name] = name
    clauses = [
        words[f"{group}, several" if len(names) > 1 else group].format(
            variables=_listed(list(names.values()), words)
        )
        for group, names in groups.items()
    ]
    bounds = (it for part in _within(form) for it in bounds_of(part.variables))
    return [*clauses, *dict.fromkeys(bounds)]


def _manners(form: Form, words: Words) -> list[str]:
    """How to write the whole, and then each kind in it that has a notation of its own."""
    manners = []
    if form.kind == Kind.TUPLE and form.parts[0].label:
        pattern = ", ".join(f"{name} = …" for name in names_of(map(_label, form.parts)))
        manners.append(words["write labelled"].format(pattern=pattern).replace("….", "…"))
    elif form.parts:
        manners.append(words[f"write {form.kind}"])
    for part in _within(form):
        noun = "vector" if _noun(part) == "vector" else part.kind
        if not part.parts and f"write {noun}" in words:
            manners.append(words[f"write {noun}"])
    return list(dict.fromkeys(manners))


def _within(form: Form) -> Iterator[Form]:
    yield form
    for part in form.parts:
        yield from _within(part)


def _label(form: Form) -> Variable:
    return Variable(name=form.label, domain=Domain.REAL)


def _tolerance(form: Form, words: Words) -> str:
    digits, _, power = form.tolerance.removesuffix("%").partition("e")
    size = digits.replace(".", words["point"])
    if power:
        size += rf" × $10^{{{int(power)}}}$"
    if form.tolerance.endswith("%"):
        return words["relative"].format(size=size)
    return words["absolute"].format(size=f"{size} {unit_of(form)}".strip())


def _figures(form: Form, words: Words) -> str:
    return words["figure" if form.figures == 1 else "figures"].format(count=form.figures)


def _listed(entries: Sequence[str], words: Words) -> str:
    if len(entries) < 2:
        return "".join(entries)
    return f"{', '.join(entries[:-1])} {words['and']} {entries[-1]}"
