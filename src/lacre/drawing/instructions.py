"""What an entrant is told to write, in the same words on pages, on paper and in prompts."""

import re
from collections.abc import Iterator, Sequence

from lacre.answers.forms import Form, Kind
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
        "positive": ", where {variables} is positive",
        "positives": ", where {variables} are positive",
        "figure": "1 significant figure",
        "figures": "{count} significant figures",
        "write tuple": "Write them in order, in parentheses, separated by commas.",
        "write set": "Write them in any order, in braces, separated by commas.",
        "and": "and",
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
        "positive": ", donde {variables} es positiva",
        "positives": ", donde {variables} son positivas",
        "figure": "1 cifra significativa",
        "figures": "{count} cifras significativas",
        "write tuple": "Respeta el orden, y escribe todo entre paréntesis y separado por comas.",
        "write set": "Escribe sus elementos en cualquier orden, entre llaves y separados por "
        "comas.",
        "and": "y",
    },
}
_GREEK = (
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|iota|kappa|[lL]ambda|mu|nu|[xX]i|rho|"
    "[sS]igma|tau|upsilon|[pP]hi|chi|[pP]si|[oO]mega|hbar|ell"
)
_SYMBOL = re.compile(
    rf"(?:(?P<named>{_GREEK})|(?P<letter>[A-Za-z\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9]))"
    r"(?:(?:_|(?=[0-9]))(?P<subscript>[A-Za-z0-9]+))?"
)
_MARKUP = re.compile(r"[$*_`\\<|]")


def what_to_write(form: Form, language: Language) -> str:
    """One or two sentences of Markdown with maths, such as "Answer with an exact number."."""
    words = _WORDING[language]
    if form.kind == Kind.QUANTITY:
        return words["measure"].format(unit=_as_text(form.unit), figures=_figures(form, words))
    is_tuple = form.kind == Kind.TUPLE
    what = _places(form.parts, words) if is_tuple else _named(form, words)
    if positive := list(dict.fromkeys(_positive(form))):
        clause = words["positives" if positive[1:] else "positive"]
        what += clause.format(variables=_symbols(positive, words))
    sentence = words["answer"].format(what=what)
    return f"{sentence} {words[f'write {form.kind}']}" if form.parts else sentence


def _named(form: Form, words: dict[str, str], *, several: bool = False) -> str:
    return words[f"{form.kind}, several" if several else form.kind].format(
        variables=_symbols([variable.name for variable in form.variables], words),
        unit=_as_text(form.unit),
        figures=_figures(form, words),
        parts=_places(form.parts, words) if form.kind == Kind.TUPLE else "",
        members=_named(form.parts[0], words, several=True) if form.kind == Kind.SET else "",
    )


def _places(parts: Sequence[Form], words: dict[str, str]) -> str:
    if len(set(parts)) == 1:
        return words["alike"].format(count=len(parts), parts=_named(parts[0], words, several=True))
    each = "; ".join(_named(part, words) for part in parts)
    return words["unlike"].format(count=len(parts), parts=each)


def _positive(form: Form) -> Iterator[str]:
    yield from (variable.name for variable in form.variables if variable.positive)
    for part in form.parts:
        yield from _positive(part)


def _figures(form: Form, words: dict[str, str]) -> str:
    return words["figure" if form.figures == 1 else "figures"].format(count=form.figures)


def _symbols(names: Sequence[str], words: dict[str, str]) -> str:
    symbols = [_symbol(name) for name in names]
    if len(symbols) < 2:
        return "".join(symbols)
    return f"{', '.join(symbols[:-1])} {words['and']} {symbols[-1]}"


def _symbol(name: str) -> str:
    if not (found := _SYMBOL.fullmatch(name)):
        return _as_code(name)
    base = f"\\{found['named']}" if found["named"] else found["letter"]
    return f"${base}_{{{found['subscript']}}}$" if found["subscript"] else f"${base}$"


def _as_text(text: str) -> str:
    return _as_code(text) if _MARKUP.search(text) else " ".join(text.split())


def _as_code(text: str) -> str:
    """Nothing is markup inside a code span, and only a backtick could end it."""
    return "`{}`".format(" ".join(text.replace("`", "'").split()))
