"""What may stand beside a value without making it another value, or someone else's claim.

Signs, commands and verbs have no end, so these rules name the harmless ones. One that is missing
leaves a reply unread, and never makes it right.
"""

import re

from lacre.replies.cues import ANSWER, NEGATION, phrases
from lacre.replies.passages import COPULA, as_words

ROUGHLY = r"(?:approximately|approx\.|about|around|roughly|aproximadamente|unos|unas|≈|\\approx)"
SCALE = (
    r"(?:(?:mil\b|hundred|thousand|(?:m|b|tr)illi?[oó]n|dozen|docena|thirds|tenths|squared"
    r"|cubed|factorial|pi|al cuadrado|al cubo|and a half|y medi[oa])(?:e?s|ths?)?\b)"
)
"""Words after a number that make it another number."""
CHANGES = (
    r"(?:than|least|most|over|under|above|below|up to|between|half|twice|double|negative|minus"
    r"|plus|times|mod|modulo|exceeds?|except|anything but"
    r"|(?:root|half|third|square|cube|multiple|factor|divisor|power|reciprocal|log)s? of"
    r"|(?:m[aá]s|mitad|ra[ií]z|doble) de|menos(?: de)?|(?:mayor|menor) (?:que|a)|entre|supera)"
)
"""Words before a number that bound it or make it another number."""

_SPACING = r"\\[,;:! ]|~|\\(?:displaystyle|left|right|[bB]igg?|[lL]arge|LARGE|[hH]uge)(?![a-z])"
_LAYOUT = re.compile(rf"{_SPACING}|\\(?:text|math)(?:bf|rm|it)?\b ?\{{|\\[()]|[$*]|</?[a-z]+>")
_SIGN_BEFORE = re.compile(
    r"(?:\\(?P<command>[a-zA-Z]+)(?:_\{?\w{1,3}\}?|\[\w\])?[ ({]*"
    r"|(?:[+×·÷/^√±∓≠≤≥<]|[!<>]=|\\not ?=|[\w)] ?>|\d -|\}\{|[\^_]\{)[ (]*"
    r"|\b(?:sqrt|log|ln|exp|sin|cos|tan)\(|[-−\d]|\b0\.)\Z"
)
_MINUS_BEFORE = re.compile(rf"[-−](?:\\?[$€£(]|{_SPACING})+\Z")
_LEADS_TO_A_VALUE = re.compile(
    r"approx|simeq|sim|equiv|therefore|implies|iff|to|(?:[lL]ong)?(?:[lL]eft)?[rR]ightarrow|q?quad"
    r"|cup|lor|land|in|langle|item|newline"
)
_WORD_BEFORE = phrases(rf"(?<!rather )\b{CHANGES} +\Z")
_SIGN_AFTER = re.compile(
    r"[^\W_]|(?:[.,:-]|\{,\})\d|\([^\W\d]?[-+\d]|!(?=[.!]|\$|\\\))| \d{3}\b"
    r"| - (?:\d[\d.]*+(?! ?[^\W\d])|\\(?!text|\())| [b-df-np-tv-xz](?=\$|\\\))"
    r"| ?(?:[+×·÷/^±]\{? ?(?!\\circ)[-\w\\(]|[π√≤≥≠]|[<>] |\\(?P<command>[a-zA-Z]+))"
)
_FOLLOWS_A_VALUE = re.compile(
    rf"{_LEADS_TO_A_VALUE.pattern}|(?:text|math)\w*|mbox|end|tag|label|checkmark|(?:black)?square"
    r"|qed|degree|Omega|mu|rangle|[hv]space|hfill|boxed"
)
_SCALED = phrases(rf"[ ,)]{{0,4}}(?:{SCALE}|(?:or|o) (?:more|less|fewer|más|menos)\b)")
_GLOSSED = phrases(rf" ?\((?:in |en )?(?:{SCALE}|miles(?= de)|negativ[aeo])\b[^()\d]{{0,20}}\)")
_REJECTED = phrases(r" ?(?:is|es) (?:the |an? |la |una? )?(?:wrong|incorrect|tra(?:p|mpa)|not the)")
_NEXT_PART = phrases(
    r" ?(?:(?:out of|de cada|over|point|coma|to|through|times|plus|minus|divided by"
    r"|in(?= \d+\W*\Z)) \d"
    r"|(?!(?:in|on|at|of|for|by|or|and|so|as|is|if|per|en|de|por|con|es|si|the)\b)[^\W\d_]{2,12}"
    r"(?:(?:,? and|,| y| con) \d+ (?:inch|minut|second|segund|cent|month|mes|ounce)"
    r"| \d+(?: [^\W\d_]|\W*\Z)))"
)

_GIVES = phrases(
    rf"(?:\A|[:=≈,(—]|\b(?:{COPULA}|{ROUGHLY}|exactly|only|just|still|therefore|thus|hence|so|of|at"
    r"|to|ha(?:s|ve|d)|g[eo]ts?|(?:obtain|find|give|make|leave|need|save|earn|cost|pay|spend|take"
    r"|score|total|yield|become|receive|remain|sell|buy)(?:s|e?d)?|made|paid|spent|took|sold|bought"
    r"|us|with|hay|de|da|(?:tiene|queda|obtiene|necesita|gana|ahorra|cuesta|paga|vale|mide)n?"
    r"|obtenemos|tenemos))\s*\Z"
)
_COUNTED = phrases(rf" (?!(?:{COPULA}|as|from|como|se)\b)(?:[^\W\d]|\\)")
_IS_SOMETHING = phrases(
    r" (?:is|es) (?P<answer>(?:the|our|la|el) (?!wrong|incorrect|trap)|correct|right|left)?"
)

_CLAUSE_START = phrases(r"[,;:—]|\b(?:so|thus|therefore|hence|but|and|then|pero|así que|y)\b")
_CLAIM = rf"(?:(?:the|my|our|la|mi) (?:(?:\w+ )?{ANSWER}(?: \w+)? {COPULA} ?)?|it(?: is|'s) )\Z"
_DOUBTED = phrases(rf"(?:{NEGATION}|\btempt\w+)(?: \w+){{0,3}}? (?:that |que )?{_CLAIM}")
_NO_DOUBT = phrases(
    r"\b(?:no|without(?: a)?) doubt|\b(?:sin|no hay) duda(?: de)?|not (?:hard|difficult)"
)
_REPORTED = phrases(r"(\w+) (?:that|que) (?:the|my|our|la|mi) \Z")
_AFFIRMS = phrases(
    r"(?:conclu|deduc|determin|f(?:i|ou)nd|s(?:ee|aw)|show|mean|follow|impl[yi]|kn[oe]w|think|believ"
    r"|confirm|prove|indicat|suggest|reveal|not[ei]|observ|get|give|have|obt|verifi|establish|state"
    r"|clear|confident|certain|evident|obvious|likely|appear|seem|out|us|me|so|doubt|infer|reali[sz]"
    r"|calcul|comput|creo|pienso|vemos|ver|tenemos|s[ai]b|signific|muestra|sigue|resulta|así|modo"
    r"|manera|lo|claro|seguro|decir|afirm|encontr)\w*"
)


def is_a_piece(before: str, after: str) -> bool:
    """Whether a box holds only a piece of the value, as in `\\boxed{3}\\pi` or `x > \\boxed{3}`."""
    return _is_changed_by(before.rpartition("\n")[2]) or _goes_on(after.partition("\n")[0])


def _is_changed_by(before: str) -> bool:
    sign = _SIGN_BEFORE.search(_LAYOUT.sub(" ", before))
    if sign and not _LEADS_TO_A_VALUE.fullmatch(sign["command"] or ""):
        return True
    return bool(_MINUS_BEFORE.search(before) or _WORD_BEFORE.search(as_words(before)))


def _goes_on(after: str) -> bool:
    sign = _SIGN_AFTER.match(re.sub(rf"(?:{_SPACING}| )+", " ", after))
    if sign and not _FOLLOWS_A_VALUE.fullmatch(sign["command"] or ""):
        return True
    words = as_words(after)
    return bool(
        _SCALED.match(words)
        or _REJECTED.match(words)
        or is_glossed(after)
        or has_a_next_part(after)
    )


def is_glossed(after: str) -> bool:
    """Whether a bracket after a number makes it another, as "(in thousands)" does."""
    return _GLOSSED.match(as_words(after)) is not None


def has_a_next_part(after: str) -> bool:
    """Whether the words after a number go on to a second, as in "6 feet 2 inches" or "6 in 10"."""
    return _NEXT_PART.match(as_words(after)) is not None


def is_given(before: str, value: str, after: str) -> bool:
    """Whether a sentence gives its value, as against doing something to it: "we rule out 6".

    A number with a noun or a sign of its own is an amount, which any verb may give.
    """
    if subject := _IS_SOMETHING.match(as_words(after)):
        return subject["answer"] is not None
    is_bare = re.fullmatch(r"-?[\d.,/]+", value) and not _COUNTED.match(as_words(after))
    return not is_bare or _GIVES.search(as_words(before)) is not None


def is_disowned(before: str) -> bool:
    """Whether "the answer is" hangs on words that do not affirm it, such as "I doubt that"."""
    clause = _CLAUSE_START.split(as_words(before)[-120:])[-1]
    clause = _NO_DOUBT.sub("so", clause)
    reported = _REPORTED.search(clause)
    return bool(_DOUBTED.search(clause) or (reported and not _AFFIRMS.fullmatch(reported[1])))
