"""How a reply's later words bear on an answer that it gave: they correct it, offer a rival to it,
add a part to it, check it or take it back."""

import re
from enum import Enum, auto

from lacre.answers.exact.comparing import answers_key
from lacre.answers.forms import Form
from lacre.replies import cues
from lacre.replies.cues import phrases
from lacre.replies.passages import Passage, as_words, undecorated
from lacre.replies.surroundings import ROUGHLY, is_disowned
from lacre.replies.values import are_alike, is_rounding, value_in


class Link(Enum):
    """What the words between two answers make of the second."""

    CORRECTS = auto()
    OR = auto()
    """No more than "or": a member of a set, and otherwise a rival."""
    RIVALS = auto()
    AND = auto()
    """No more than a comma, a new line, a label or an "and"."""
    MAY_ADD = auto()
    """A few words that conclude nothing."""
    FOLLOWS = auto()


_FEW_WORDS = 100
_OR = r"(?:or|o|ó|u|\\lor|\\cup|∪)"
_OR_ALONE = phrases(rf"\W*(?:\w+ )?\W*{_OR}\W*(?:\w{{1,3}}(?:_ ?\w)? ?(?:[=<>≤≥∈]|\\\w+)\W*)?")
_RIVAL = phrases(
    r"\b(?:or|alternatively|otherwise|if|unless|maybe|perhaps|possibly|depending|assuming"
    r"|(?:could|might|may)(?: also)? be|also (?:be|possible)|(?-i:o)|si|quiz[aá]s?|tal vez|podría"
    r"|alternativamente)\b(?! rather| más bien| mejor)"
)
_AND = phrases(
    r"(?: ?[^\W\d]{1,12}){0,2}?[\W_]*?(?:(?:\band\b|\by\b|\n|,|;)[\W_]*(?:\(?\w[.)]|part \W?\w\W)?"
    r"[^=:\n]{0,30}?(?:[=:]|\b(?:is|es)\b)|\b(?:and|y)\b|\n\W*(?:part )?\(?\w[.)]|)[\W_]*"
)
_CONCLUDES = phrases(
    r"\b(?:so|thus|therefore|hence|then|final\w*|answer|giv\w+|get|which|but|not|only|total|sum"
    r"|así|entonces|luego|tanto|respuesta|pero|no|solo)\b|\\(?:implies|[rR]ightarrow)|[→⇒]"
)
_BY_CASES = phrases(r"\A\W*(?:for|when|para|cuando) |\b(?:case|caso) \w\b")
_CORRECTS = phrases(r"\b(?:rather|más bien|mejor dicho|quise decir|make (?:that|it)|slip)\b")
_RETRACTS = phrases(
    r"(?:\A\W*|\b(?:that|this|it|which|answer|result|I)(?: \w+)? ?)(?:'s|'m|is|am|was|seems|looks)"
    r" (?:\w+ly )?(?:wrong|incorrect|mistaken|a mistake|not (?:right|correct|the answer))"
    r"|\b(?:that|this|it) (?:can't|cannot|isn't|doesn't)(?: be| seem| look)? (?:right|correct)"
    r"|\b(?:I|we)(?: have|'ve)? made an? (?:\w+ )?(?:mistake|error)|\bmy mistake|\bscratch that"
    r"|\bI (?:withdraw|retract|take (?:that|it) back)|\bequivoqu[eé]|\bcometí un error"
    r"|(?:\A\W*|\b(?:eso|esto|respuesta) )(?:es incorrect|no es correct|está mal)"
)
_OBJECTS = phrases(r"\W*(?:but|however|pero|sin embargo)\b")
_ENDS_WITH_A_VALUE = phrases(r"\b(?:is|are|be|get|es|son|hay) -?\d[\d.,/]*(?: \w+)?\W*\Z")
_CONFIRMS = phrases(
    r"\b(?:yes|correct|right|checks|confirm\w*|holds|works|indeed|stands|consistent|matches"
    r"|as (?:required|expected)|sí|correct[ao]|se cumple)\b|[✓✔✅]"
)
CHECKS = phrases(
    r"\b(?:check\w*|verif\w+|confirm\w*|as (?:required|expected)|comprob\w+|se cumple)\b|[✓✔]"
)
_DENIES = phrases(
    r"(?:(?:\bnot|n't|\bcannot|\bno puede)(?: be| ser| equal)?|\brather than"
    r"|\binstead of|\bno(?: es)?|\ben (?:lugar|vez) de"
    r"|\b(?:wrong|incorrect|tempting) answer(?: is| would be| of)?"
    r"|\b(?:mistake|error) (?:is|would be)(?: to \w+)?"
    r"|\b(?:for example|e\.g\.|like|such as|por ejemplo)[,:]?) +(?:\w ?= ?)?\Z"
)
_OFFERS = phrases(
    rf"(?:\b{_OR}|\bbut|\bpero|\bunless|\botherwise)[, ]+(?P<rough>{ROUGHLY} ?|equivalently,? )?"
    r"(?:(?:it|that|is|could|might|may|also|be|maybe|perhaps|possibly|quiz[aá]s?|tal vez|bien),? )*"
    r"(?P<rival>(?:\w ?= ?)?[-−(]?(?:\d|\\(?!text)).*)"
)
_OFFERED = phrases(r"(\S+) (?:or|o)(?: maybe| perhaps| possibly| quiz[aá]s?)?\Z")
_IN_CASES = phrases(r"\b(?:if|when|si)\b.*\b(?:otherwise|else|if|when|si no)\b")
_LEADS_ELSEWHERE = phrases(
    r"(?:\b(?:so|thus|hence|making|giving|makes|gives|for a total of|así que|o sea|luego)\b|[→⇒])"
    r"[^\d=]{0,30}(?P<other>\d[\d.,/]*+)[^\d=]*\Z|\((?P<case>\d[\d.,/]*+) (?:if|unless|with|si|con)"
)
_OTHER_NUMBER = phrases(r"[^\d:]{0,30}[,→] ?-?\d[\d.,/]*+\W*")


def link(between: str, own_sentence: str) -> Link:
    """`own_sentence` is as much of `between` as is in the second answer's sentence."""
    words, own = as_words(between), as_words(own_sentence)
    is_short = len(words) <= _FEW_WORDS
    if is_short and _OR_ALONE.fullmatch(words):
        return Link.OR
    rival = _RIVAL.search(own)
    if rival and not _CONCLUDES.search(
        re.sub(r"(?i)\b(?:answer|then|get)\b", "", own), rival.end()
    ):
        return Link.RIVALS
    if takes_a_turn(words):
        return Link.CORRECTS
    if not is_short or _CONCLUDES.search(re.sub(r"(?i)(case \w) gives", r"\1", words)):
        return Link.FOLLOWS
    if _BY_CASES.search(words):
        return Link.RIVALS
    return Link.AND if _AND.fullmatch(words) else Link.MAY_ADD


def takes_a_turn(words: str) -> bool:
    return any(
        it.search(line) for it in (cues.TURN, _CORRECTS, _RETRACTS) for line in words.split("\n")
    )


def is_denied(before: str) -> bool:
    """Whether the words before an answer name it only to reject it."""
    return _DENIES.search(as_words(before)[-80:]) is not None or is_disowned(before)


def follows_a_rival(answer: str, before: str, form: Form) -> bool:
    """As in "3 or \\boxed{6}". The same value in other words is no rival."""
    offer = _OFFERED.search(undecorated(before[-80:].rstrip("$ ")))
    if not offer or re.search(r"\d", offer[1]) is None:
        return False
    rival = offer[1].strip(", ")
    return not (are_alike(answer, rival, form) or is_rounding(rival, answer))


def leads_elsewhere(answer: str, rest_of_sentence: str, form: Form) -> bool:
    """As in "6 a box, so 12 in all", where the value was only a step."""
    words = as_words(rest_of_sentence)
    onward = _LEADS_ELSEWHERE.search(words)
    if not onward or CHECKS.search(words):
        return False
    other = (onward["other"] or onward["case"]).rstrip(".,")
    return not (are_alike(answer, other, form) or is_rounding(other, answer))


def offers_a_rival(answer: str, rest_of_sentence: str, form: Form) -> bool:
    """As in "6, or 7 with the lid". The same value in other words is no rival."""
    words = re.sub(r"\\text\w*\{([^{}]*)\}|\\q?quad", r" \1 ", rest_of_sentence)
    words = undecorated(words)
    if _IN_CASES.search(words):
        return True
    offer = _OFFERS.search(words)
    if not offer or offer["rough"] or re.search(r"\d \Z", words[: offer.start()]):
        return False
    is_in_brackets = "(" in words[: offer.start()]
    rival = value_in(offer["rival"].removesuffix(")" * is_in_brackets), form).text
    unit = words[: offer.start()].strip(" ,(")
    is_converted = unit and answers_key(offer["rival"].rstrip(")"), f"{answer} {unit}")
    return not (is_converted or are_alike(answer, rival, form) or is_rounding(rival, answer))


def is_taken_back(answer: str, passage: Passage, end: int) -> bool:
    """By what follows it: in so many words, or by second thoughts that never come back to it."""
    later = [as_words(passage.text[a:b]).strip() for a, b in passage.sentences_from(end)]
    later = [it for it in later if not cues.COURTESY.match(it)]
    for sentence in later:
        if (retraction := _RETRACTS.search(sentence)) and not _RIVAL.search(
            sentence[: retraction.start()]
        ):
            return True
    objects = any(_OBJECTS.match(it) for it in later)
    if objects and _ENDS_WITH_A_VALUE.search(later[-1]) and not mentions(later[-1], answer):
        return True
    if len(later) == 1 and _OTHER_NUMBER.fullmatch(later[0]) and not mentions(later[0], answer):
        return True
    turn = next((at for at, it in enumerate(later) if takes_a_turn(it)), None)
    if turn is None:
        return False
    is_confirmed = _CONFIRMS.search(later[-1]) and not re.search(r"not\b|n't|\bno\b|\?", later[-1])
    thoughts = " ".join(later[turn:])
    only_checks = CHECKS.search(thoughts) and not re.search(r"\d", thoughts)
    stands = is_confirmed or only_checks or mentions(later[-1], answer)
    return not (stands and is_whole(passage.text))


def mentions(text: str, answer: str) -> bool:
    whole = rf"(?<![\w.-]){re.escape(as_words(answer).strip())}(?!\w|\.\d)"
    return re.search(whole, as_words(text)) is not None


def is_whole(text: str) -> bool:
    """A reply that stops in mid-sentence ran out of tokens."""
    return (
        re.search(r"(?:[.!?✓✔✅]|\$\$|\\\]|\*\*|```)[\W_]{0,6}\Z", text.rstrip()[-20:]) is not None
    )
