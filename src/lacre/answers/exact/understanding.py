"""A written answer, as it was understood: the bytes to seal, and what to show its writer."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal

from lacre.answers.canonical import Canonical
from lacre.answers.exact import lists
from lacre.answers.exact.arithmetic import Budget
from lacre.answers.exact.fingerprints import expression_fingerprint, number_fingerprint
from lacre.answers.exact.grammar import parse
from lacre.answers.exact.notation import undressed, unified
from lacre.answers.exact.printing import as_latex, as_plain
from lacre.answers.exact.quantities import measured, split_quantity
from lacre.answers.exact.units import read_unit
from lacre.answers.exact.vocabulary import variable_key
from lacre.answers.forms import Form, Kind
from lacre.errors import InputError
from lacre.terms import Language

MAX_WORDS_LENGTH = 200

_INFINITY = re.compile(r"([+-]?) ?(?:∞|oo|inf|infinity|infinito)", re.IGNORECASE)
_QUOTES = str.maketrans("‘’“”«»‐‑–", '\'\'""""---')


@dataclass(frozen=True)
class Understood:
    kind: Kind
    fingerprint: str = field(repr=False)
    latex: str = field(repr=False)
    plain: str = field(repr=False)
    unit_in_words: str = field(default="", repr=False)

    @property
    def forms(self) -> Canonical:
        return Canonical((self.canonical,), (self.canonical,))

    @property
    def canonical(self) -> bytes:
        return f"{self.kind}:{self.fingerprint}".encode()


def understand(
    text: str, form: Form, language: Language | None = None, budget: Budget | None = None
) -> Understood:
    """Raises an InputError that says what to change. It may quote the text, so never log one."""
    if re.search("[\ud800-\udfff]", text):
        raise InputError("“{what}” is not understood here.", what="\N{REPLACEMENT CHARACTER}")
    text = undressed(text) if form.kind == Kind.TEXT else unified(text)
    return _part(text, form, budget or Budget())


def check_form(form: Form) -> None:
    """Refuse a form that no answer could meet."""
    keys = [variable_key(variable.name) for variable in form.variables]
    if len(set(keys)) < len(keys):
        raise InputError("Two variables have the same name.")
    if form.unit:
        read_unit(unified(form.unit))
    for part in form.parts:
        check_form(part)


def _part(text: str, form: Form, budget: Budget) -> Understood:
    if not text:
        raise InputError("An answer, or a part of it, is empty.")
    if form.kind == Kind.TEXT:
        return _words(text)
    if form.kind == Kind.TUPLE:
        texts = lists.tuple_parts(text, len(form.parts))
        parts = [_part(*pair, budget) for pair in zip(texts, form.parts, strict=True)]
        return _listed(Kind.TUPLE, parts, [part.fingerprint for part in parts])
    if form.kind == Kind.SET:
        (member,) = form.parts
        texts = lists.set_members(
            text, of_tuples=member.kind == Kind.TUPLE, of_words=member.kind == Kind.TEXT
        )
        members = {part.fingerprint: part for part in (_part(t, member, budget) for t in texts)}
        return _listed(Kind.SET, list(members.values()), sorted(members))
    text = lists.without_label(text)
    if form.kind == Kind.QUANTITY:
        return _quantity(text, form, budget)
    if infinite := _INFINITY.fullmatch(text):
        sign = infinite[1].strip("+")
        return Understood(form.kind, f"{sign}inf", rf"{sign}\infty", f"{sign}∞")
    return _formula(text, form, budget)


def _formula(text: str, form: Form, budget: Budget) -> Understood:
    positive = {variable_key(variable.name): variable.positive for variable in form.variables}
    node = parse(text, positive)
    if positive:
        fingerprint = expression_fingerprint(node, positive, budget)
    else:
        fingerprint = number_fingerprint(node, budget)
    return Understood(form.kind, fingerprint, as_latex(node), as_plain(node))


def _quantity(text: str, form: Form, budget: Budget) -> Understood:
    unit = unified(form.unit)
    value = measured(*split_quantity(text), unit, form.figures or 1, budget)
    plain = latex = f"{value:f}" if value else "0"
    if value and not -4 <= value.adjusted() < len(value.as_tuple().digits):
        mantissa, power = f"{value:e}".split("e")
        plain, latex = f"{mantissa}e{int(power)}", rf"{mantissa} \times 10^{{{int(power)}}}"
    upright = re.sub(r"\^\(?(-?[0-9]+)\)?", r"^{\1}", unit).replace("*", r"\cdot ")
    latex += r"\ \mathrm{%s}" % upright.replace(" ", r"\,")  # noqa: UP031 (LaTeX's own braces)
    fingerprint = f"{value.normalize() if value else Decimal(0):e}"
    return Understood(Kind.QUANTITY, fingerprint, latex, f"{plain} {unit}")


def _words(text: str) -> Understood:
    """Case, spacing and quotation marks are ignored. Accents are not: año is no ano."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    words = " ".join(folded.translate(_QUOTES).split())
    if len(words) > 2 and words[0] == words[-1] and words[0] in "\"'":
        words = words[1:-1].strip().removesuffix(".")
    if len(words) > MAX_WORDS_LENGTH:
        raise InputError("This is too long for an answer.")
    safe = re.sub(r"[\\^~]", " ", words)
    return Understood(
        Kind.TEXT, words, r"\text{" + re.sub(r"[%$&#_{}]", r"\\\g<0>", safe) + "}", words
    )


def _listed(kind: Kind, parts: list[Understood], fingerprints: list[str]) -> Understood:
    # A text may have a comma of its own, which would pass for the end of it.
    mark = ";" if any(it.kind == Kind.TEXT and "," in it.plain for it in parts) else ","
    latex = rf"{mark}\ ".join(part.latex for part in parts)
    plain = f"{mark} ".join(part.plain for part in parts)
    fingerprint = json.dumps(fingerprints, separators=(",", ":"))
    if kind == Kind.TUPLE:
        return Understood(kind, fingerprint, rf"\left({latex}\right)", f"({plain})")
    latex = rf"\left\{{{latex}\right\}}" if parts else r"\emptyset"
    return Understood(kind, fingerprint, latex, f"{{{plain}}}")


def unit_in_words(unit: str, language: Language | None = None) -> str:
    return unit
