"""The written answer that a reply finally commits to.

Its statements are weighed in order, each against the answer that stands so far. A reply that has
none is read only if it is nothing but an answer, or closes with a sentence that gives one value.
The text is taken as the model wrote it. Whether it can be read is for marking to say.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from lacre.answers.exact.comparing import answers_key
from lacre.answers.forms import Form, Kind
from lacre.answers.kinds import written
from lacre.errors import InputError
from lacre.replies import cues, revisions
from lacre.replies.passages import Passage, undecorated
from lacre.replies.prose import LONGEST_SENTENCE, READ_AT_EACH_END, aloud
from lacre.replies.standing import Standing, standing_answer
from lacre.replies.statements import Mark, statements
from lacre.replies.values import is_read, is_wordy, picked_value, value_in
from lacre.terms import Language

_LONGEST_BARE = 200
_END_OF_TURN = re.compile(
    r"<\|(?:im_end|endoftext|eot_id|end_of_text|end|return|end_of_solution)\|>|</s>|<end_of_turn>"
    r"|<｜end▁of▁sentence｜>"
)
_NEW_QUESTION = re.compile(
    r"^[#*\[ ]{0,8}(?:(?:New |Next )?(?:Question|Problem|Exercise|Pregunta|Problema|Ejercicio)|Q"
    r"|Human|User|Instruction)(?: ?\d{1,3})?(?:[*\]]{0,2}[:.]|\]|\**$)\**\s{0,4}"
    r"(?=[^a-z\s](?:[^\n]{15}|[^\n]{0,15}\?))",
    re.MULTILINE,
)
_STRUCK_OUT = re.compile(r"(?<![^\s*])~~(?=\S)[^~\n]{1,200}(?<=\S)~~(?![^\s*.,])")
_PLAIN_NUMBER = r"[*$]{0,3}(-?\d{1,30}(?:[.,/]\d{1,30}){0,4})[*$]{0,3}"
_FIRST_PARAGRAPH = re.compile(rf"\s*{_PLAIN_NUMBER}(?= *\n\n\W{{0,3}}[^\W\d]{{2}})")
_LAST_PARAGRAPH = re.compile(rf"(?:\n\n|\nA: ){_PLAIN_NUMBER}\Z")
_RESULT = re.compile(r"= ?\\?\$?(-?\d+(?:[.,/]\d+)*)")
_CONCLUSION = cues.phrases(
    r"\W{0,6}(?:therefore|thus|hence|so|consequently|in (?:conclusion|summary|total)|conclusion"
    r"|(?:the result|el resultado)(?= is| es)|result(?:ado)?(?=:)"
    r"|por (?:lo )?tanto|por consiguiente|en (?:resumen|conclusi[oó]n|total)|as[ií] que)\b"
    r"(?! far| (?:now|first|next)\b)"
)
_UNFINISHED = cues.phrases(
    r"\b(?:(?:we|I) (?:\w+ )?(?:need|must|have to|will|should|want|try)|to (?:check|consider|try)"
    r"|so far|now|next|debemos|hay que|falta|ahora)\b"
)
_AMENDMENT = cues.phrases(
    r"\b(?:(?:it|that)(?:'s| is| should be| must be)|I meant?|make (?:that|it)|quise decir"
    r"|debería ser|en realidad,? (?:es|son))(?: actually)?:? "
)
_SPANISH = cues.phrases(
    r"\b(?:respuestas?|resultado|por (?:lo )?tanto|por consiguiente|así que|en conclusión)\b"
)


class Found(NamedTuple):
    answer: str | None
    after: str = ""
    """All that follows the answer."""
    doubt: str = ""
    """The words that hedge the answer or take it back."""
    is_implied: bool = False
    """By a closing sentence, with nothing to mark it as the answer."""
    is_prose: bool = False
    """It is words in which no one value was found."""
    language: Language | None = None
    """Spanish if the words that give the answer are."""


def read_written(reply: str, form: Form) -> str | None:
    return find_written(reply, form).answer


def find_written(reply: str, form: Form) -> Found:
    own, run_on = _own_turn(_STRUCK_OUT.sub("", aloud(reply)))
    passage = Passage(own[-READ_AT_EACH_END:])
    text = passage.text
    standing = standing_answer(passage, form)
    is_implied = False
    if standing is None or (standing.is_prose and not standing.is_torn):
        if bare := _bare(text, form):
            return Found(_as_answer(bare), run_on)
        closing = _closing(passage, form) or _set_apart(passage, form)
        standing, is_implied = closing or standing, closing is not None
    if standing is None:
        return Found(None)
    lead = text[max(0, standing.start - 20) : standing.start].rpartition("\n")[2]
    words = lead + text[standing.start : standing.end + LONGEST_SENTENCE]
    if amended := _amended(standing, passage, form):
        return Found(_as_answer(amended), run_on, doubt=words)
    if standing.is_torn or _is_undone(standing, passage, form):
        return Found(None, doubt=words)
    cue = text[max(0, standing.start - 80) : standing.end]
    language = Language.SPANISH if _SPANISH.search(cue) else None
    after = text[standing.end :] + run_on
    return Found(_as_answer(standing.text), after, "", is_implied, standing.is_prose, language)


def boxed_answer(solution: str) -> str | None:
    """The one answer that a worked solution's boxes make, or None if they make none."""
    passage, number = Passage(solution[-READ_AT_EACH_END:]), Form(kind=Kind.NUMBER)
    boxes = [it for it in statements(passage) if it.mark == Mark.BOX]
    if not boxes:
        return None
    passage = Passage(passage.text[: boxes[-1].end])
    parts = standing_answer(passage, Form(kind=Kind.TUPLE, parts=(number, number)))
    if parts is None or parts.is_torn:
        return None
    if all(answers_key(it, parts.pieces[0]) for it in parts.pieces[1:]):
        return boxes[-1].said
    # A bare list may be given in any order, as roots are.
    return replace(parts, joint=", ").text


def _own_turn(text: str) -> tuple[str, str]:
    """A model that is not stopped may go on to set itself another question, and answer that."""
    opening = text[:READ_AT_EACH_END]
    stops = sorted(it.span() for p in (_END_OF_TURN, _NEW_QUESTION) for it in p.finditer(opening))
    if not stops:
        return text, ""
    said = [it.start for it in statements(Passage(opening))]
    for start, end in stops:
        if (said and said[0] < start) or not text[end : end + LONGEST_SENTENCE].strip():
            return text[:start], _END_OF_TURN.sub("\n", text[start:])
    return text, ""


def _bare(text: str, form: Form) -> str | None:
    """A reply with no cue that is an answer and nothing else."""
    text = re.sub(r"\A```\w*\n(.*)\n```\Z", r"\1", text.strip())
    if len(text) > _LONGEST_BARE or "\n" in Passage(text).masked:
        return None
    bare = undecorated(text)
    return bare if not is_wordy(bare, form) and is_read(bare, form) else None


def _closing(passage: Passage, form: Form) -> Standing | None:
    """The last sentence, if it is whole and stresses, concludes or restates one value."""
    text = passage.text
    spans = [it for it in passage.sentences_from(0) if not _is_courtesy(text[it[0] : it[1]])]
    if not spans:
        return None
    start, end = spans[-1]
    sentence = text[start:end]
    is_a_step = re.match(r"\W{0,4}(?:\d+[.)] |step|paso)|[-*•#|]+ ", sentence, re.IGNORECASE)
    if len(sentence) > LONGEST_SENTENCE or is_a_step or not revisions.is_whole(sentence):
        return None
    if _UNFINISHED.search(sentence) or revisions.CHECKS.search(sentence):
        return None
    value = picked_value(sentence, form)
    if value is None or not is_read(value.text, form):
        return None
    worked_out = _RESULT.findall(text[max(0, start - _LONGEST_BARE) : start])
    is_repeated = worked_out and revisions.mentions(value.text, worked_out[-1])
    is_stressed = picked_value(sentence, form, only_bold=True)
    if not (is_stressed or is_repeated or _CONCLUSION.match(sentence)):
        return None
    return Standing((value.text,), Mark.SENTENCE, start, start + value.end)


def _set_apart(passage: Passage, form: Form) -> Standing | None:
    """A plain number as a paragraph: the first, or the last if the working has just come to it."""
    text = passage.text.rstrip()
    if form.kind not in (Kind.NUMBER, Kind.QUANTITY):
        return None
    last = _LAST_PARAGRAPH.search(text, max(0, len(text) - _LONGEST_BARE))
    if last and revisions.mentions(text[: last.start()][-_LONGEST_BARE:], last[1]):
        return Standing((last[1],), Mark.SENTENCE, last.start(1), last.end())
    if first := _FIRST_PARAGRAPH.match(text):
        return Standing((first[1],), Mark.SENTENCE, first.start(1), first.end())
    return None


def _is_courtesy(sentence: str) -> bool:
    """As is a parting "Anything else?", which names no value and takes nothing back."""
    is_an_offer = re.fullmatch(r"\D*\b(?:you|te|algo)\b\D*\?", sentence)
    return bool(cues.COURTESY.match(sentence) or is_an_offer) and not cues.TURN.search(sentence)


def _amended(standing: Standing, passage: Passage, form: Form) -> str | None:
    """The value of a closing "Wait, it should be 6"."""
    later = passage.sentences_from(standing.end)
    if not later or form.kind == Kind.TEXT:
        return None
    start, end = later[-1]
    cue = _AMENDMENT.search(passage.text, max(start, end - LONGEST_SENTENCE), end)
    if not cue or not revisions.takes_a_turn(passage.text[standing.end : cue.end()]):
        return None
    before, said = passage.text[start : cue.start()], passage.text[cue.end() : end]
    value = value_in(said, form)
    is_firm = revisions.link(before, before) != revisions.Link.RIVALS and not value.is_picked
    is_alone = not revisions.offers_a_rival(value.text, said[value.end :], form)
    return value.text if is_firm and is_alone and is_read(value.text, form) else None


def _is_undone(standing: Standing, passage: Passage, form: Form) -> bool:
    text, end = passage.text, standing.end
    rest = text[end : min(passage.sentence_end(end), end + LONGEST_SENTENCE)]
    # "So the answer is 12", in the midst of working that never ends, was a thought in passing.
    is_set_apart = f"\n{text[: standing.start]}".endswith(("\nThe ", "\nLa "))
    is_followed = len(text) - end > LONGEST_SENTENCE
    is_in_passing = standing.mark == Mark.SENTENCE and is_followed and not is_set_apart
    return (
        rest.strip("$*\\)] ").startswith("?")
        or (is_in_passing and not revisions.is_whole(text))
        or revisions.offers_a_rival(standing.text, rest, form)
        or revisions.is_taken_back(standing.text, passage, end)
    )


def _as_answer(text: str) -> str | None:
    try:
        return answer.text if (answer := written(text)) else None
    except InputError:
        return None
