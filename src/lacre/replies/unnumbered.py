"""Answers that have lost their numbers, as a list does when it is copied from a drawn page."""

import re
from itertools import groupby
from string import ascii_uppercase

from lacre.replies.numbering import BLANK, declared, is_terse

_BULLET = re.compile(r"^[-*•] ")
_RULE = re.compile(r"[-*_=]{3,}|`{3}\w*")
_IN_A_ROW = re.compile(r"(?:[^:]{1,60}:\** )?((?:[A-Z]|\d\d?)(?:(?:[,;] ?| )(?:[A-Z]|\d\d?))+)\.?")


def unnumbered_lists(reply: str) -> list[list[str]]:
    """The ways in which the reply may be a text for each item in turn, the plainest first."""
    stripped = (_BULLET.sub("", line.strip()) for line in reply.split("\n"))
    lines = [line for line in stripped if line and not _RULE.fullmatch(line)]
    rows = [re.findall(r"\w+", row[1]) for line in lines if (row := _IN_A_ROW.fullmatch(line))]
    runs = [list(run) for are_answers, run in groupby(lines, key=_is_an_answer) if are_answers]
    # Words may be answers too, so that only a closing "!" or a leading ":" is left aside.
    whole = [line for line in lines if not line.rstrip("*").endswith((":", "!"))]
    return [
        _declarations(lines),
        *(it for it in reversed(runs) if not _lists_options(it)),
        *reversed(rows),
        *([whole] if all(len(line.split()) <= 6 for line in whole) else []),
    ]


def _is_an_answer(line: str) -> bool:
    return bool(BLANK.fullmatch(line)) or is_terse(line)


def _declarations(lines: list[str]) -> list[str]:
    return [line for line in lines if declared(line)]


def _lists_options(lines: list[str]) -> bool:
    """As "A. iron", "B. copper" and "C. tin" do."""
    pairs = zip(ascii_uppercase, lines, strict=False)
    return len(lines) > 2 and all(re.match(rf"\W*{it}[.):]\W* \S", line) for it, line in pairs)
