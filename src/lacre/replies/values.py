"""The value in a phrase that gives an answer, without the clauses and the words around it.

Only prose is cut away. Labels, money, nouns and chains of equals are the grammar's to read.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from lacre.answers.forms import Form, Kind
from lacre.answers.kinds import canonical, forms_of, written
from lacre.errors import InputError
from lacre.replies.cues import phrases
from lacre.replies.passages import BOLD, COPULA, MASK, as_words, masked, undecorated
from lacre.replies.prose import LONGEST_SENTENCE
from lacre.replies.surroundings import CHANGES, ROUGHLY, SCALE, is_given
from lacre.terms import Language

SEVERAL = (Kind.TUPLE, Kind.SET, Kind.INTERVAL, Kind.MATRIX)
"""The kinds whose answer may come in pieces."""

_MOST_BARE_WORDS = 4
_CLAUSE = phrases(
    r",? (?:because|since|porque|ya que|pues(?:to que)?|dado que|which|lo (?:que|cual)"
    r"|as (?:required|expected|desired|shown)|rather than|instead of|en (?:lugar|vez) de)\b"
    r"|[,;] (?:as|so|where|with|given|i\.e\.|that is|and (?:this|that|it|not)|not|no|como|donde"
    r"|(?:the|an?|el|la|una?)(?= [^\W\d_]{3})|(?:but|pero)(?=\D*\Z)"
    r"|es decir|así que|[a-z]{2,20}(?:ing|ed|ndo))(?!\w)"
    r"| ?— ?(?=[^\W\d_]{2})| [-–] (?=[^\W\d_]{2,20} [^\W\d_]{2})"
    r"| [*_]?\((?=[^()]{0,200}?(?:(?<![\\\w])[^\W\d_]{2,20}[ ,:]|\w\.\w\.|≈)|[a-z]{5,20}\))"
)
_FILLER = phrases(
    rf"\A(?:[ ,:]*(?:{ROUGHLY}|therefore|thus|then|indeed|simply|just|exactly|actually|still"
    r"|probably|(?:most )?likely|clearly|definitely|probablemente"
    r"|equal to|entonces|por (?:lo )?tanto|exactamente|igual a)(?![a-z]))*[ ,:]*"
)
_WORD = r"[^\W\d_]"
_PROSE = re.compile(rf"(?<![\\\w]){_WORD}{{2,}},? (?:{_WORD}{{2}}|[$*]{{0,3}}[-\d{MASK}])")
_NUMERAL = r"(?:[-−+]?(?:\\?\$|[€£])?[-−]?\.?\d(?:[\d/:^]|[.,](?=\d)| (?=\d{3}\b|\d+/\d))*+[%°]?)"
_SUM = rf"{_NUMERAL}(?: ?[-+*/×x÷=] ?{_NUMERAL})*+"
_VALUE = re.compile(rf"{MASK}+|(?<![\w.])(?:{_WORD} ?= ?)?{_SUM}(?![\w(√π!])")
_NOUNS = re.compile(rf"(?: (?:°|[°µ]?{_WORD})[\w/^·°-]{{0,20}}){{0,4}}")
_LINKING = phrases(
    r" (?:in(?= \w)|on|at|as|to|of|for|from|by|with|and|or|an?|the|is|are|that|than|when|if|after"
    r"|left|remaining|altogether"
    r"|before|each|every|en|de|del|por|para|al|con|y|o|que|es|son|cada|el|la|los|las)\b"
)
_GOES_ON = phrases(
    rf" (?:{SCALE}|times (?!an? |per |in |each |every )|(?:over|plus|minus|divided|multiplied"
    r"|raised|root|sqrt|point|to the \w{0,9} ?power|(?:\w+ )?below zero|elevado|dividido)\b)"
)
_MARGIN = phrases(r" (?:more|less|fewer|más|menos)\b")
_TYPESET = re.compile(r"\\text\w*\{([^{}]*)\}|\\[,; ]")
_AFTER_A_COPULA = phrases(rf"\b{COPULA}[:\s]+(?:{ROUGHLY} |exactly )?\Z")
_QUALIFIED = phrases(rf"\b(?:{CHANGES}|by|step|case|option|equation|figure|paso|caso) \Z")
_OPTION_LABEL = re.compile(r"\A\(?[A-E]\) +(?=[-−\d\\$])")
_UNSURE = phrases(
    r"\b(?:not|no|never|cannot|unable|if|unless|whether|either|or|maybe|perhaps|might|may|suppose"
    r"|assum\w+|but|let|si|o|ni|quiz[aá]s?|tal vez|pero|supon\w+)\b|n't\b|\?"
)


class Value(NamedTuple):
    text: str
    end: int
    """Where it stops in the phrase."""
    is_picked: bool = False
    """From among the words of a sentence."""
    is_prose: bool = False
    """No value was found, and `text` is the whole phrase."""


def value_in(phrase: str, form: Form) -> Value:
    """Of the words that follow "Answer:" or "the answer is"."""
    claim = _claim(phrase)
    whole = undecorated(_FILLER.sub("", undecorated(claim)))
    if form.kind == Kind.TEXT:
        bold = BOLD.findall(claim)
        is_stressed = len(bold) == 1 and not _UNSURE.search(BOLD.sub("", claim))
        text = undecorated(bold[0]) if is_stressed else undecorated(claim)
        return Value(text, len(claim), is_prose=is_wordy(text, form))
    whole = _OPTION_LABEL.sub("", whole)
    if is_read(whole, form):
        rest = phrase[len(claim) :]
        unit = unit_after(whole, rest, form) if rest.startswith(" (") else ""
        return Value(f"{whole} {unit}".strip(), _past(unit, phrase, len(claim)))
    if worded := value_among_typeset_words(whole, form):
        return Value(worded, len(claim), is_picked=True)
    has_a_value = re.search(r"[\d\\=^π√]", whole) is not None
    if has_a_value and not _PROSE.search(_FILLER.sub("", masked(claim))):
        return Value(whole, len(claim))
    return picked_value(claim, form) or Value(undecorated(phrase), len(phrase), is_prose=True)


def value_among_typeset_words(formula: str, form: Form) -> str | None:
    """As in `\\text{She is } 25 \\text{ years old}`, which is a sentence and no formula."""
    plain = _TYPESET.sub(lambda it: f" {it[1] or ''} ", formula[:LONGEST_SENTENCE])
    if not re.match(r"\\text\w*\{\W*[\w']+ \w", formula) or "\\" in plain or is_read(formula, form):
        return None
    value = picked_value(" ".join(plain.replace("=", " is ").split()), form)
    return value.text if value else None


def picked_value(sentence: str, form: Form, *, only_bold: bool = False) -> Value | None:
    """The one value in bold, or else the only value, or else the one that something is said to be.

    A sentence that doubts, denies or bounds its value gives none.
    """
    claim = _claim(sentence)
    hidden = masked(claim)
    bold = [it for it in BOLD.finditer(hidden) if not it[1].endswith(":")]
    if form.kind != Kind.TEXT:
        bold = [it for it in bold if re.search(rf"[\d{MASK}π]", it[1])]
    if _UNSURE.search(hidden) or len(bold) > 1:
        return None
    if bold and not _QUALIFIED.search(hidden[: bold[0].start()]):
        start, end = bold[0].span(1)
        if is_read(text := undecorated(claim[start:end]), form):
            return _with_its_unit(text, claim, (start, end + len("**")), form)
        inside = picked_value(claim[start:end], form)
        return inside and inside._replace(end=end + len("**"))
    if only_bold or form.kind == Kind.TEXT:
        return None
    return _unstressed(claim, hidden, form)


def _unstressed(claim: str, hidden: str, form: Form) -> Value | None:
    values = list(_VALUE.finditer(hidden))
    said = [it for it in values if _AFTER_A_COPULA.search(hidden[: it.start()])]
    if len(said) == 1 and form.kind in SEVERAL:
        listed = undecorated(claim[said[0].start() :])
        return Value(listed, len(claim), is_picked=True) if is_read(listed, form) else None
    if not values or (len(values) > 1 and said != values[-1:]):
        return None
    start, end = values[-1].span()
    before, after = hidden[:start], hidden[end:]
    is_an_operand = re.search(r"[-+*/×^=<>≤≥≠√±([] ?\Z", before) or re.match(
        r" ?[-+×/^=<>]| \* ", after
    )
    has_another = len(values) > 1 and re.search(r"\b(?:and|y|when|cuando)\b.*\b(?:is|es) ", before)
    is_the_subject = re.match(r" (?:is|was|does|fails|works|es)\b(?! the answer| la resp)", after)
    if (
        is_an_operand
        or is_the_subject
        or has_another
        or _QUALIFIED.search(before)
        or re.search(r"\d", after)
    ):
        return None
    return _with_its_unit(undecorated(claim[start:end]), claim, (start, end), form, keeps_noun=True)


def _with_its_unit(
    text: str, claim: str, span: tuple[int, int], form: Form, *, keeps_noun: bool = False
) -> Value | None:
    start, end = span
    after = claim[end:]
    if _GOES_ON.match(after) or not is_given(claim[:start], text, after):
        return None
    unit = unit_after(text, after, form)
    # The grammar knows which words leave a number as it is.
    is_a_margin = _MARGIN.match(after) and not _AFTER_A_COPULA.search(f"is {claim}"[: 3 + start])
    if keeps_noun and not unit and not is_a_margin and re.fullmatch(_NUMERAL, text):
        unit = "".join(_nouns(after)[:1])
    return Value(f"{text} {unit}".strip(), _past(unit, claim, end), is_picked=True)


def unit_after(value: str, after: str, form: Form) -> str:
    """The unit that follows a box or a bold number. A wrong one is kept, to be marked wrong."""
    # An open key such as "5 m/s" is sketched as an expression in m and s.
    may_be_one = form.kind == Kind.EXPRESSION and re.fullmatch(_NUMERAL, value)
    if form.kind != Kind.QUANTITY and not may_be_one:
        return ""
    line = re.sub(r"\A([$*\\) ]*)\((?:in |en )?([^\W\d][^()]*)\)", r"\1 \2", after[:80])
    line = line.partition("\n")[0]
    whole = re.sub(r"\\[()\]]|[$*]", "", line).strip(" .")
    nouns = _nouns(" " + re.sub(r" ?\^ ?", "^", as_words(line)).strip())
    tails = [" ".join(nouns[:count]) for count in range(len(nouns), 0, -1)]
    for tail in filter(None, [whole, *tails]):
        if is_read(f"{value} {tail}", form):
            return tail
    is_a_unit = nouns and is_read("1", Form(kind=Kind.QUANTITY, unit=nouns[0], figures=1))
    return nouns[0] if is_a_unit else ""


def _nouns(after: str) -> list[str]:
    found = _NOUNS.match(_LINKING.split(after, maxsplit=1)[0])
    return found[0].split() if found else []


def _past(unit: str, text: str, start: int) -> int:
    at = text.find(unit, start)
    return start if at < 0 else at + len(unit)


def _claim(phrase: str) -> str:
    """Up to the first reason, gloss or rejected rival that stands outside any bracket."""
    hidden = masked(phrase)
    for clause in _CLAUSE.finditer(hidden):
        before = hidden[: clause.start()]
        is_outside = sum(map(before.count, "([{")) <= sum(map(before.count, ")]}"))
        has_begun = re.search(rf"[\d{MASK}]", before) or not re.search(rf"[\d{MASK}]", hidden)
        is_an_operand = re.search(
            r"(?:[-+×/=^]| \*|\\[a-z]+|\b(?:sin|cos|tan|ln|log|exp))\Z", before
        )
        if is_outside and has_begun and before.strip("* ") and not is_an_operand:
            return phrase[: clause.start()]
    return phrase


def is_wordy(text: str, form: Form) -> bool:
    return form.kind == Kind.TEXT and len(text.split()) > _MOST_BARE_WORDS


def is_read(text: str, form: Form) -> bool:
    """In either language: which of them settles `1,500` is for marking to say."""
    return any(_canonical(text, form, language) for language in Language)


def are_alike(one: str, other: str, form: Form) -> bool:
    if one.replace(" ", "") == other.replace(" ", ""):
        return True
    first = _canonical(one, form, Language.ENGLISH)
    return first is not None and first == _canonical(other, form, Language.ENGLISH)


def is_rounding(rough: str, exact: str) -> bool:
    """Whether a decimal only says again, to within 2%, what was given more exactly."""
    near = Form(kind=Kind.NUMBER, tolerance="2%")
    is_exact = not re.fullmatch(r"-?[\d.,]+", exact)
    with suppress(InputError):
        key, answer = written(exact), written(rough)
        if key and answer and is_exact and re.search(r"\d[.,]\d", rough):
            return not set(forms_of(key, near).sealed).isdisjoint(forms_of(answer, near).tried)
    return False


def _canonical(text: str, form: Form, language: Language) -> bytes | None:
    try:
        return canonical(answer, form, language) if (answer := written(text)) else None
    except InputError:
        return None
