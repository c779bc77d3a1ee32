"""How chat products write an item's number and its label, in English and Spanish.

Spaces are collapsed before any pattern runs and every repeat is bounded, so time stays linear.
"""

import re

# An item's number and the label given for it. An empty label is a hedge or a refusal to choose.
Pair = tuple[int, str]

ITEM = (
    r"(?:(?:[ií]tem|question|problem|puzzle|matrix|plate|page|pregunta|problema|ejercicio|matriz"
    r"|l[aá]mina|p[aá]gina) ?(?:#|n[o°]\.?)?|q|#|n[o°]\.?) ?"
)
_NUMBER = r"(?P<number>\d{1,4})(?!\d)"
_ANSWER = (
    r"(?:(?:the|my|la|mi) )?(?:(?:final|correct|best) )?(?:answer|respuesta|choice)"
    r"(?: (?:final|correcta))?"
)
_OPTION = r"(?:(?:the|la|el) )?(?:(?:option|opci[oó]n|letter|letra) )?"
_LABEL = r"[(\[]?(?P<label>[a-z]|\d{1,2})(?![\w'’°%])[)\]]?"
_MARK = r"(?:[-=]>|[.):=→⇒–—-])"
_IS = r"(?:is(?: actually)?|should (?:be|have been)|es|deber[ií]a ser|debe ser|ser[ií]a)"
_BULLET = r"(?:[-•+>] ?|#{1,6} )?"
_BLANK = r"(?:[?–—-]|n/a|blank|en blanco)"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


HEADING = _pattern(
    rf"{_BULLET}(?P<word>{ITEM})?[(\[]?{_NUMBER}\]?(?! ?[-–.] ?\d{{1,4}} ?:)"
    rf"(?P<mark> ?{_MARK}{{1,2}}(?!\d)|$)? ?"
)
DECLARATION = _pattern(rf"{_ANSWER}(?: {_IS})? ?:? {_OPTION}{_LABEL}")
SUMMARY = _pattern(
    rf"{_BULLET}(?:summary|resumen|(?:final )?answers|answer key|respuestas)\b.{{0,30}}$"
)
_CORRECTION = (
    r"\b(?:correction|correcci[oó]n|corrijo|rectifico|me equivoqu[eé]|mistake|I was wrong"
    r"|(?:I|to) (?:change|revise|correct)|change my|cambio (?:mi|la|el))\b"
)
CORRECTION = _pattern(rf"{_BULLET}{_CORRECTION}s?:?")
# Talk of other items than the one in hand, without a number that says which.
ELSEWHERE = _pattern(
    rf"^{_BULLET}(?:[ií]tems|questions|preguntas) \d"
    r"|\bthe \w{1,12}(?:st|nd|rd|th) (?:one|item|question|puzzle)\b"
)
# Where a line holds several items' blocks, it is broken after each match.
RUN_ON = _pattern(
    rf"[.;] (?={ITEM}\d{{1,4}}:)|(?:answer|respuesta): \w{{1,2}}[.,;]? (?=\d{{1,4}}[.)] )"
)

_PAIR = _pattern(
    rf"(?:{ITEM})?[(\[\"]?{_NUMBER}[\]\"]?(?: ?{_MARK}{{1,2}} ?| ?(?=[a-z]))(?:{_ANSWER}:? )?"
    rf"(?:{_OPTION}\"?{_LABEL}\"?|{_BLANK})"
    r"(?P<note> \([^()]{1,80}\))?(?: ?[,;.·•/] ?| |$)(?:and |y )?"
)
_LEAD_IN = _pattern(
    rf"(?:[^:]{{0,60}}(?:answers|respuestas|summary|resumen|{_CORRECTION})[^:]{{0,30}}: "
    rf"|[^\d!]{{1,30}}! )?{_BULLET}(?:\{{ ?)?"
)
_OPENING = _pattern(rf"(?:{_IS} )?(?:{_ANSWER}(?: {_IS})? ?:? )?{_OPTION}{_LABEL}")
_HEDGE = _pattern(rf" ?\(?(?:or|o|u|and|y|/|,)(?: (?:or|o|maybe|quiz[aá]s?))? ?{_LABEL}(?! \w)|\?")
_ENDING = _pattern(
    r" ?(?:$|[.,;:](?!\d)|[(✓✔✅]|[–—-](?! ?\d{1,2}\.?$))"
    r"| (?:because|since|instead|porque|ya que|en vez)\b"
)
_SECOND_THOUGHT = _pattern(
    rf"\b(?:actually|wait|maybe|perhaps|possibly|or|mejor|quiz[aá]s?|tal vez|o),? {_OPTION}"
    r"(?:[a-z]|\d{1,2})(?:$|[).?])"
)
_CLOSING = _pattern(
    r"(?:[^\W\d]{2}|[)°])(?: ?(?:[-=]>|[→⇒])|[.:]| [–—-]) "
    r"(?:(?:option|opci[oó]n) (?=\d)|(?:option |opci[oó]n )?(?!\d))(?P<label>(?-i:[A-Z])|\d)\.?$"
)
_MENTION = _pattern(
    rf"(?P<aside>\b(?:as (?:in|for|with)|like|unlike|como en|que en) (?:in |el |la )?)?"
    rf"(?:\b(?P<word>{ITEM}|(?:answer (?:to|for)|respuesta (?:a|de|del|para)(?: la| el)?) )|\b)"
    rf"{_NUMBER}"
)
_LINK = _pattern(
    rf"(?:,? {_ANSWER})?(?: {_IS}:?| ?(?:[-=]>|[:→])"
    r"|(?: (?:from|de) \w{1,2})? (?:to|a|por)) "
)
_IS_CORRECTION = _pattern(
    rf"{_CORRECTION}|\b(?:should be|deber[ií]a ser|sorry|actually|perd[oó]n)\b"
)
_MARKUP = re.compile(r"\\(?:boxed|textbf|text|mathbf)\{(\w{1,2})\}|\\[()\[\]]?|[*_`$\u200b\ufeff]")


def without_markup(line: str) -> str:
    """Tabs are kept for tables, and an indent as two spaces."""
    plain = _MARKUP.sub(lambda found: found[1] or "", line)
    indent = "  " if line.startswith(("  ", "\t")) else ""
    return indent + re.sub(r"[^\S\t]+", " ", plain).strip(" ")


def read_pairs(text: str) -> list[Pair]:
    """The pairs of a line that holds nothing else, such as "Answers: 1-B, 2-C"."""
    text = text.rstrip(" }")
    lead_in = _LEAD_IN.match(text)
    place, pairs = lead_in.end() if lead_in else 0, []
    while found := _PAIR.match(text, place):
        is_hedged = _SECOND_THOUGHT.search(found["note"] or "")
        pairs.append((int(found["number"]), "" if is_hedged else found["label"] or ""))
        place = found.end()
    return pairs if place == len(text) else []


def label_opening(text: str) -> str | None:
    """The label that `text` starts by choosing: that of "B, since..." but not of "A circle"."""
    found = _OPENING.match(text)
    if not found:
        return None
    if _HEDGE.match(text, found.end()):
        return ""
    is_closed = found[0].endswith((")", "]")) or _ENDING.match(text, found.end())
    is_a_word = found["label"].islower() and text[found.end() :].strip(".") and ")" not in found[0]
    if is_a_word or not is_closed:
        return None
    return "" if _SECOND_THOUGHT.search(text, found.end()) else found["label"]


def label_closing(text: str) -> str | None:
    """The label that `text` ends by pointing at: "The square turns → B"."""
    found = _CLOSING.search(text)
    return found["label"] if found else None


def read_mentions(text: str) -> list[Pair]:
    """Answers given in a sentence: "On reflection, item 3 should be D"."""
    corrects = _IS_CORRECTION.search(text) is not None
    pairs, unclear = [], []
    for mention in _MENTION.finditer(text):
        if mention["aside"] or not (mention["word"] or corrects):
            continue
        link = _LINK.match(text, mention.end())
        label = label_opening(text[link.end() : link.end() + 80]) if link else None
        # In "row 3 should be 4" the number is no item's: a bare one must start its clause.
        before = text[max(mention.start() - 12, 0) : mention.start()]
        if label is not None and (mention["word"] or re.search(r"(?:[:,] (?:la |el )?)$", before)):
            pairs.append((int(mention["number"]), label))
        elif mention["word"]:
            unclear.append((int(mention["number"]), ""))
    # A correction that cannot be read still withdraws the answer that it is about.
    return pairs or (unclear if re.search(_CORRECTION, text, re.IGNORECASE) else [])
