"""Every place where a reply marks something as its answer: a box, a tag, a field or a cue."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from lacre.replies.cues import phrases
from lacre.replies.passages import Passage, as_words, undecorated
from lacre.replies.prose import LONGEST_SENTENCE


class Mark(Enum):
    BOX = auto()
    FIELD = auto()
    """An answer tag, a JSON field or GSM8K's `####`."""
    LABEL = auto()
    """As in "Answer:", or a heading."""
    SENTENCE = auto()
    """As in "the answer is"."""


@dataclass(frozen=True)
class Statement:
    mark: Mark
    start: int
    """Of the mark."""
    end: int
    said: str
    """What the box or the field holds, or the rest of the cue's sentence."""
    is_cut_off: bool = False


_BOX = re.compile(
    r"(?:\\(?:fbox|framebox)|\\?\bboxed|\x08oxed) ?\{"  # JSON reads an unescaped \b as a backspace
    r"|\\boxed (?P<unbraced>-?[\w.]{0,40}\w)(?= ?(?:[$.,\n]|\\[)\]]|\Z))"
    r"|<\|begin_of_box\|>(?P<tokens>(?:(?!<\|).){0,4000}+)<\|end_of_box\|>",
    re.DOTALL,
)
_BRACE = re.compile(r"\\.|[{}]")
_NAME = r"(?:(?:final|correct)[_ -]?)?answer|respuesta(?:[_ ]final)?"
_TAG = phrases(
    rf"[<\[](?:{_NAME})[>\]](?!:)((?s:(?![<\[]/?(?:{_NAME})).)*+)([<\[]/(?:{_NAME})[>\]]?)?"
)
_JSON = phrases(
    rf"""[{{,\n]\s{{0,40}}(?P<quote>["'])(?:{_NAME})(?P=quote) ?:\s{{0,40}}(?:"""
    r"(?P=quote)(?P<text>(?:\\.|(?!(?P=quote))[^\\]){0,4000}+)(?P<closed>(?P=quote))?"
    r"|(?P<raw>\[[^\n{}]{0,600}\]|[^,\n}]{1,200}+(?=[,\n}])))"
)
_JSON_ESCAPE = re.compile(r'\\(?:u([0-9a-fA-F]{4})|([\\"/])|n(?![a-z]))')
_JSON_END = re.compile(r"""["'\d\]el]\s{0,40}\}\s{0,40}(?:```|\Z)|\n\}""")
_HASHES = re.compile(r"(?<!#)#### ?(?!\d+[.):] +\W{0,3}\w)(?=[-\\$€£(]{0,3}\.?\d|[\\$])([^\n#]+)")

_ANSWER = (
    r"(?:(?:final|correct|corrected|revised|exact|numerical|short) ){0,2}answers?|ans"
    r"|final result"
    r"|respuestas?(?: (?:final|correcta|corregida))?|resultado final"
)
_CUE = phrases(
    rf"\b(?:{_ANSWER})(?:"
    r"(?P<verb>(?: (?:to|for|of|a) (?:the|this|your|la|esta|este) \w{1,12})?[*_]{0,2}"
    r",?(?: (?:therefore|then|thus|entonces),?)? (?:is|are|(?:should|must|would|will) be|es|son"
    r"|ser[ií]a))\b(?:[*_ ]{0,3}[:：])?"
    r"|(?: \([^()\n]{1,40}\))?[*_} ]{0,4}(?:[:：=]|[—–→](?= )|(?=\n)))"
    r"(?:[*_]{1,3}(?=\s))?\}?\s*"
)
# What may stand before "Answer:" in its sentence. "To check the answer:" labels something else.
_INTRODUCTION = phrases(
    r"(?:\A|[,:;.)\]—-])[\W\d_]*(?:(?:so|thus|therefore|hence|and|then|finally|here is|here's|we"
    r"|get|have|obtain|gives?|giving|us|the|my|our|your|así|que|entonces|por|lo|tanto|la|mi)\W+)*\Z"
)
_SUPPOSING = phrases(
    r"\b(?:if|whether|suppose|assume|(?:check|verify|ensure|sure|say|says|said)(?: that| if)?"
    r"|thought|why|si|supongamos que|comprobar que|pens(?:é|aba) que)(?: \w{1,5})? \Z"
)
_FENCED_LINE = re.compile(r"```(?:\w*\n)?(?!\{\W*\w+[\"'] ?:)([^\n`]{1,600})\s{0,9}```")
_PLACEHOLDER = phrases(rf"[\W_]*(?:(?:your|tu|the)[_ ])?(?:{_NAME})?(?: here| aquí)?[\W_]*")


def statements(passage: Passage) -> list[Statement]:
    """In order. A field speaks for all that it holds, and a box for the cue that leads to it."""
    text = passage.text
    fields = sorted(_fields(text), key=lambda it: it.start)
    boxes = list(_boxes(text))
    found: list[Statement] = []
    for new in sorted([*fields, *boxes, *_cues(passage)], key=lambda it: it.start):
        last = found[-1] if found else None
        if last and new.start < last.end:
            is_by_a_cue = last.mark in (Mark.LABEL, Mark.SENTENCE)
            if not (is_by_a_cue or last.mark == new.mark == Mark.FIELD):
                continue
            if new.mark in (Mark.BOX, Mark.FIELD) or not undecorated(text[last.end : new.end]):
                found.pop()
        found.append(new)
    return [it for it in found if it.is_cut_off or not _is_a_placeholder(it.said)]


def _is_a_placeholder(said: str) -> bool:
    return not re.search("[∅∞]|\\\\?\\{ ?\\\\\\}", said) and bool(
        _PLACEHOLDER.fullmatch(as_words(said[:60]))
    )


def _boxes(text: str) -> Iterator[Statement]:
    end = 0
    for box in _BOX.finditer(text):
        if box.start() < end:
            continue
        if box.lastgroup:
            yield Statement(Mark.BOX, *box.span(), box[box.lastgroup].strip())
            continue
        closing = _closing(text, box.end())
        end = min(closing + 1, len(text))
        said = text[box.end() : closing].strip()
        yield Statement(Mark.BOX, box.start(), end, said, is_cut_off=closing == len(text))


def _closing(text: str, start: int) -> int:
    depth = 1
    for found in _BRACE.finditer(text, start):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return found.start()
    return len(text)


def _fields(text: str) -> Iterator[Statement]:
    for tag in _TAG.finditer(text):
        if tag[2] or (tag.end() == len(text) and tag[0][0] == "<" and "boxed" not in tag[1]):
            yield Statement(Mark.FIELD, *tag.span(), tag[1].strip(), is_cut_off=not tag[2])
    for field in _JSON.finditer(text):
        said = field["raw"] or _JSON_ESCAPE.sub(_unescaped, field["text"])
        # The object's other fields are working, even those that come later.
        closing = _JSON_END.search(text, field.end() - 1, field.end() + 10 * LONGEST_SENTENCE)
        end = closing.end() if closing else field.end()
        is_cut_off = not (field["raw"] or field["closed"])
        yield Statement(Mark.FIELD, field.start(), end, said.strip(), is_cut_off)
    for line in _HASHES.finditer(text):
        is_last = not text[line.end() : line.end() + LONGEST_SENTENCE].strip("# \n")
        if is_last or not re.search(r"[^\W\d_]", line[1]):  # otherwise it is a heading
            yield Statement(Mark.FIELD, *line.span(), line[1].strip())


def _unescaped(escape: re.Match[str]) -> str:
    """Models seldom escape LaTeX, so `\\frac` and `\\times` are not taken for JSON's escapes."""
    return chr(int(escape[1], 16)) if escape[1] else escape[2] or "\n"


def _cues(passage: Passage) -> Iterator[Statement]:
    text = passage.text
    for cue in _CUE.finditer(text):
        opening = max(passage.sentence_start(cue.start()), cue.start() - 120)
        before = as_words(text[opening : cue.start()])[-80:]
        is_final = "final" in cue[0].lower() and not re.search(r"\b(?:the|this|la) \Z", before)
        if _SUPPOSING.search(before) or not (
            cue["verb"] or is_final or _INTRODUCTION.search(before)
        ):
            continue
        end = min(passage.sentence_end(cue.end()), cue.end() + 10 * LONGEST_SENTENCE)
        said = text[cue.end() : end]
        if said.startswith("```"):
            # A block of several lines is a program or data, and only a field in it is an answer.
            if not (fenced := _FENCED_LINE.match(text, cue.end())):
                continue
            said, end = text[fenced.start(1) : fenced.end()], fenced.end()
        is_a_label = not cue["verb"] or re.search("(?i)final|correct|:", cue[0])
        mark = Mark.LABEL if is_a_label else Mark.SENTENCE
        yield Statement(mark, cue.start(), end, said)
