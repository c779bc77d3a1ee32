"""How chat products say which item they are answering, in English and Spanish.

The patterns step over markup and never remove it, since a written answer needs its own.
"""

import re
from string import ascii_uppercase

from lacre.replies.choice import read_choice
from lacre.replies.cues import ANSWER, DECLARATION, phrases
from lacre.replies.labels import NOUN, Reply
from lacre.replies.prose import LONGEST_SENTENCE, to_prose
from lacre.replies.wording import Options

Entry = tuple[int, str]
"""An item's number, and the few words that answer it."""

ONLY_AN_ITEM = "[ií]tem|question|pregunta|problema?"
ITEM = (
    rf"(?:(?:{ONLY_AN_ITEM}|puzzle|matrix|plate|page|ejercicio|matriz|l[aá]mina|p[aá]gina)"
    r" ?(?:#|n[o°º]\.?)?|q|#|n[o°º]\.?) ?"
)
MARKUP = r"(?:[*_`$\"}]|\\[()]|\\(?:boxed|textbf|text|mathbf)\{){0,6}"
_EMOJI = r"\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f300-\U0001faff"
BULLET = rf"(?:[-•+>*_`\"| {_EMOJI}]|#{{1,6}} ){{0,8}}"
NUMBER = r"[(（\[]?(?P<number>\d{1,4})(?!\d)\]?[*_`\"]{0,3}"
MARK = r" ?(?:[-=]>|[.):=→⇒–—．）：-]){1,2}"
IS = r"(?:is(?: actually)?|should (?:be|have been)|es|deber[ií]a ser|debe ser|ser[ií]a)"
_CORRECTION = (
    r"\b(?:correction|correcci[oó]n|corrijo|rectifico|me equivoqu[eé]|mistake|I was wrong"
    r"|(?:I|to) (?:change|revise|correct)|change my|cambio (?:mi|la|el))\b"
)
_SUMMARY = r"(?:summary|resumen|(?:final )?answers|answer key|respuestas)"

BLANK = phrases(r"[?–—-]|n/a|blank|en blanco")
SUMMARY = phrases(rf"{BULLET}{_SUMMARY}\b.{{0,30}}$")
ELSEWHERE = phrases(
    rf"^{BULLET}(?:(?:[ií]tems|questions|preguntas) \d|{_CORRECTION}s?[:*_ ]{{0,4}}$)"
    r"|\b(?:the \w{1,12}(?:st|nd|rd|th) (?:item|question|puzzle)|for the \w{1,9}(?:st|d|th) one)\b"
)
"""Talk of other items than the one in hand, without a number that says which."""

_RUN_ON = phrases(
    rf"[.;] (?=[*_]{{0,2}}{ITEM}\d{{1,4}}[*_]{{0,2}}:)"
    rf"|{ANSWER}[*_]{{0,2}}:[*_ ]{{1,5}}\w{{1,2}}[*_.,;]{{0,3}} (?=[*_]{{0,2}}\d{{1,4}}[.)][*_ ])"
)
_ENTRY = phrases(
    rf"[*_`\"]{{0,3}}(?:{ITEM})?{NUMBER}(?:{MARK}{MARKUP} ?| ?(?=[a-z?]))"
    rf"(?:{MARKUP}(?:(?:{ANSWER}|{NOUN}|la|the)[*: ]{{1,6}}){{0,3}}{MARKUP}"
    rf"[(\[]?(?P<label>[^\W\d_]|\d\d?)[)\]]?{MARKUP}|{BLANK.pattern})"
    r"(?P<note> \([^()]{1,80}\))?(?: ?(?:[,;·•]|[./](?!(?<=\d.)\d)) ?| |$)(?:and |y )?"
)
_LEAD_IN = phrases(
    rf"(?:[^:]{{0,60}}(?:{_SUMMARY}|{_CORRECTION})[^:]{{0,30}}:[*_]{{0,2}} |[^\d!]{{1,30}}! )?"
    rf"{BULLET}(?:\{{ ?)?"
)
_MENTION = phrases(
    r"(?P<aside>\b(?:as (?:in|for|with)|like|unlike|como en|que en) (?:in |el |la )?)?"
    rf"(?:\b(?P<word>{ITEM}|(?:answer (?:to|for)|respuesta (?:a|de|del|para)(?: la| el)?) )|\b)"
    rf"{NUMBER}(?P<link>(?:,? (?:the |my |la |mi )?{ANSWER})?(?: {IS}:?| ?(?:[-=]>|[:→])"
    r"|(?: (?:from|de) \S{1,6})? (?:to|a|por))[*_]{0,2} )?"
)
_CLAUSE_END = phrases(r"[.;](?: |$)|, (?=[^\W\d]{3})| (?:instead|because|since|porque|en vez)\b")
_AMENDS = phrases(rf"{_CORRECTION}|\b(?:should be|deber[ií]a ser|sorry|actually|perd[oó]n)\b")
_PLATE = Options([""] * len(ascii_uppercase))


def lines_of(reply: str) -> list[str]:
    """A line that runs on through several items' blocks is broken between them."""
    spaced = re.sub(r"(?<=\S)[^\S\t\n]+", " ", "\n".join(reply.splitlines()))
    return _RUN_ON.sub("\\g<0>\n", spaced).split("\n")


def read_entries(line: str) -> list[Entry]:
    """Those of a line that holds nothing else, such as "Answers: 1-B, 2-C"."""
    text, place, entries = _LEAD_IN.sub("", line.strip(), count=1), 0, []
    while found := _ENTRY.match(text, place):
        entries.append((int(found["number"]), (found["label"] or "?") + (found["note"] or "")))
        place = found.end()
    return [] if text[place:].strip(" }") else entries


def read_mentions(line: str) -> list[Entry]:
    """Answers given in a sentence: "On reflection, item 3 should be D"."""
    amends = _AMENDS.search(line) is not None
    entries, unclear = [], []
    for mention in _MENTION.finditer(line):
        said = _CLAUSE_END.split(line[mention.end() : mention.end() + 80])[0]
        is_a_symbol = len(mention["word"] or "") <= len("no. ") and not said[:1].isupper()
        if mention["aside"] or (is_a_symbol and not amends):
            continue
        # In "row 3 should be 4" the number is no item's: a bare one must start its clause.
        before = line[max(mention.start() - 12, 0) : mention.start()]
        is_an_item = mention["word"] or (amends and re.search(r"[:,]\*{0,2} (la |el )?$", before))
        is_an_answer = is_terse if amends else opens_with_a_label
        if is_an_item and mention["link"] and is_an_answer(said):
            entries.append((int(mention["number"]), said))
        elif mention["word"]:
            unclear.append((int(mention["number"]), "?"))
    # A correction that cannot be read still withdraws the answer that it is about.
    return entries or (unclear if re.search(_CORRECTION, line, re.IGNORECASE) else [])


def opens_with_a_label(text: str) -> bool:
    """As "B, since..." does, and "A circle" and "1. Look" do not."""
    is_a_step = re.match(r"\W{0,4}\d\d?[.)]\W{1,4}\w", text)
    reply = Reply(to_prose(text[:LONGEST_SENTENCE]), _PLATE)
    return not is_a_step and bool(reply.label_after_a_value(0) or reply.label_at(0, marked=True))


def is_terse(text: str) -> bool:
    """Whether it has the look of an answer, a label or a value, and not of a step."""
    return bool(text) and (
        not re.search(r"(?<![\\\w])[^\W\d_]{4}", text) or opens_with_a_label(text)
    )


def chooses(text: str) -> bool:
    """Whether it picks a label in any way, as "It turns → B" does."""
    return read_choice(text, _PLATE).ground is not None


def declared(text: str) -> str | None:
    """What its last "Answer:" or the like gives, in a form that serves to tell two apart."""
    reply = Reply(to_prose(text), _PLATE)
    for cue in reversed(list(DECLARATION.finditer(reply.prose.text))):
        if pick := reply.label_after_a_value(cue.end()) or reply.label_at(cue.end()):
            return "?" if pick.index is None else ascii_uppercase[pick.index]
        if cue["field"] and cue.end() < cue.endpos:
            return reply.prose.rest_of_line(cue.end())
    return None
