"""The written answer in a reply: its last \\boxed{}, or its last answer line.

The text is taken as the model wrote it. Whether it can be read is for marking to say.
"""

import re
from typing import NamedTuple

from lacre.answers.forms import Form, Kind
from lacre.answers.kinds import canonical, written
from lacre.errors import InputError
from lacre.replies.cues import ANSWER
from lacre.replies.prose import READ_AT_EACH_END, aloud

_BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_BRACE = re.compile(r"\\.|[{}]")
_LINE = re.compile(
    rf"\b{ANSWER}[*_ ]{{0,4}}(?:is |es )?[:：=][*_]{{0,3}}|^#+ {ANSWER}$", re.I | re.M
)
_SENTENCE = re.compile(rf"\b{ANSWER} (?:correcta )?(?:is|es) ", re.IGNORECASE)
_DISPLAYED = re.compile(r"\$\$(.+?)\$\$|\\\[(.+?)\\\]", re.DOTALL)
_LONGEST_BARE = 200
_MOST_BARE_WORDS = 4


class Found(NamedTuple):
    answer: str | None
    before: str
    """The line up to its box, if it is in one."""
    after: str


def read_written(reply: str, form: Form) -> str | None:
    return find_written(reply, form).answer


def find_written(reply: str, form: Form) -> Found:
    """Of a box and an "Answer:" line, the later one counts."""
    text, before = aloud(reply)[-READ_AT_EACH_END:], ""
    boxes, lines = list(_BOX.finditer(text)), list(_LINE.finditer(text))
    if boxes and not (lines and lines[-1].start() > boxes[-1].start()):
        answer, after = _boxed(text, boxes, form)
        before = _BOX.split(text[: boxes[-1].start()].rpartition("\n")[2], maxsplit=1)[0]
    elif cues := lines or list(_SENTENCE.finditer(text)):
        answer, after = _following(text[cues[-1].end() :])
    else:
        answer, after = text if _is_bare(text.strip(), form) else "", ""
    return Found(_as_answer(answer), before, after)


def _boxed(text: str, boxes: list[re.Match[str]], form: Form) -> tuple[str, str]:
    """Boxes on one line are the parts of one answer, or a hedge that no single value matches."""
    line_start = text.rfind("\n", 0, boxes[-1].start())
    contents, end = [], 0
    for box in boxes:
        if box.start() > line_start and box.start() >= end:
            end = _closing(text, box.end())
            contents.append(text[box.end() : end].strip())
    if end == len(text):  # never closed
        return "", ""
    content = "; ".join(contents if form.kind == Kind.TUPLE else dict.fromkeys(contents))
    line = text[end + 1 :].partition("\n")[0]
    tail = re.sub(r"\\[)\]]|[$*]", "", line).strip(" .")
    has_unit = form.kind == Kind.QUANTITY and 0 < len(tail) <= 40
    if has_unit and is_read(f"{content} {tail}", form):
        return f"{content} {tail}", text[end + 1 + len(line) :]
    return content, text[end + 1 :]


def _closing(text: str, start: int) -> int:
    depth = 1
    for found in _BRACE.finditer(text, start):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return found.start()
    return len(text)


def _following(text: str) -> tuple[str, str]:
    text = text.strip()
    if displayed := _DISPLAYED.match(text):
        return displayed[1] or displayed[2], text[displayed.end() :]
    sentence = re.split(r"\n|(?<=[^.]\.) (?=[A-ZÁÉÍÓÚ][a-z ])", text, maxsplit=1)[0]
    return sentence.strip().removesuffix(".").strip("*_` "), f"\n{text[len(sentence) :]}"


def _is_bare(text: str, form: Form) -> bool:
    """A reply with no cue counts only if it is an answer and nothing else."""
    is_short = "\n" not in text and len(text) <= _LONGEST_BARE and not is_wordy(text, form)
    return is_short and is_read(text, form)


def is_wordy(text: str, form: Form) -> bool:
    return form.kind == Kind.TEXT and len(text.split()) > _MOST_BARE_WORDS


def is_read(text: str, form: Form) -> bool:
    try:
        return bool((answer := written(text)) and canonical(answer, form))
    except InputError:
        return False


def _as_answer(text: str) -> str | None:
    try:
        return answer.text if (answer := written(text)) else None
    except InputError:
        return None
