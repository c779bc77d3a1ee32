"""A form's names, bounds and units as Markdown with maths, or as code if they cannot be drawn."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from lacre.answers.forms import Domain, Form, Kind, Variable
from lacre.drawing.maths import typeset
from lacre.errors import InputError

_GREEK = (
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|iota|kappa|[lL]ambda|mu|nu|[xX]i|rho|"
    "[sS]igma|tau|upsilon|[pP]hi|chi|[pP]si|[oO]mega|hbar|ell"
)
_SYMBOL = re.compile(
    rf"(?:(?P<named>{_GREEK})|(?P<letter>[A-Za-z\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9]))"
    r"(?:(?:_|(?=[0-9]))(?P<subscript>[A-Za-z0-9]+))?"
)
_MARKUP = re.compile(r"[$*_`\\<|]")
_DRAWN_UNIT = re.compile(r"[^$`<]*\\(?:AA|odot|oplus)\b[^$`<]*")
"""Those that the first release could not read. Any other keeps the wording that it had."""
_RELATIONS = {
    spelling: latex
    for latex, others in {
        r"\leq": r"\leqslant \le <= ≤ ⩽",
        r"\geq": r"\geqslant \ge >= ≥ ⩾",
        "<": r"\lt",
        ">": r"\gt",
    }.items()
    for spelling in (latex, *others.split())
}
_RELATION = re.compile(r"(\\[lg](?:eqslant|eq|e|t)(?![a-zA-Z])|[<>]=?|[≤≥⩽⩾])")


def names_of(variables: Iterable[Variable]) -> list[str]:
    return list(map(_name, variables))


def bounds_of(variables: tuple[Variable, ...]) -> Iterator[str]:
    """As the grammar reads them, so that an entrant sees the range in which answers are tried."""
    for bounds in filter(None, (variable.bounds for variable in variables)):
        pieces = _RELATION.split(bounds.strip("$ "))
        try:
            latex = [_RELATIONS.get(it) or _latex(it.strip(), variables) for it in pieces]
        except InputError:
            yield _as_code(bounds)
        else:
            yield f"${' '.join(latex)}$"


def _name(variable: Variable) -> str:
    if found := _SYMBOL.fullmatch(variable.name):
        base = f"\\{found['named']}" if found["named"] else found["letter"]
        return f"${base}_{{{found['subscript']}}}$" if found["subscript"] else f"${base}$"
    # Entrants have already sat the first release's items, whose variables have no domain.
    if not variable.domain:
        return _as_code(variable.name)
    try:
        return f"${_latex(variable.name, (variable,))}$"
    except InputError:
        return _as_code(variable.name)


@lru_cache(maxsize=512)
def _latex(text: str, variables: tuple[Variable, ...]) -> str:
    from lacre.answers.exact.understanding import understand  # mpmath and pint are slow to load

    free = tuple(Variable(name=it.name, positive=True, domain=Domain.REAL) for it in variables)
    latex = understand(text, Form(kind=Kind.EXPRESSION, variables=free)).latex
    typeset(latex)
    return latex


def unit_of(form: Form) -> str:
    if _DRAWN_UNIT.fullmatch(form.unit):
        latex = r"\mathrm{" + r"\,".join(form.unit.split()) + "}"
        with suppress(InputError):
            typeset(latex)
            return f"${latex}$"
    return _as_code(form.unit) if _MARKUP.search(form.unit) else " ".join(form.unit.split())


def _as_code(text: str) -> str:
    """Nothing is markup inside a code span, and only a backtick could end it."""
    return "`{}`".format(" ".join(text.replace("`", "'").split()))
