"""A written key: finding it in its cell, and marking a reply against it."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from lacre.errors import InputError

if TYPE_CHECKING:
    from lacre.open_sets.stated_forms import StatedForm

_BOX = re.compile(r"\\(?:boxed|fbox)\s*(?:(\{)|([^\s$]+))")
_BRACE = re.compile(r"\\.|[{}]")
_FINAL = re.compile(r"(?:^|\s)####(?!#)[ \t]*(.*)\Z")
_GROUPED = re.compile(r"-?[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_LIST_OF_TEXTS = re.compile(r"""\[\s*(['"]).*\1\s*\]""", re.DOTALL)
_MOST_WORDS_OF_A_KEY = 6


@dataclass(frozen=True)
class WrittenKey:
    text: str = field(repr=False)
    """Empty if the cell holds none."""
    stated: "StatedForm | None" = None

    def columns(self) -> dict[str, object]:
        """Those, beside its text, from which it is read back."""
        return dict(self.stated.cells if self.stated else ())

    def is_read(self) -> bool:
        return self.stated.reads(self.text) if self.stated else _is_read(self.text)

    def mark(self, reply: str) -> bool | None:
        """None if the reply's answer, or the key, cannot be read."""
        from lacre.replies.marking import mark_reply

        if self.stated:
            return self.stated.mark(reply, self.text)
        return mark_reply(reply, self.text) if _is_one_answer(self.text) else None


def _is_one_answer(text: str) -> bool:
    """Several texts may be one answer's spellings or its parts, and nothing says which."""
    return bool(text) and not _LIST_OF_TEXTS.fullmatch(text)


@lru_cache(maxsize=1 << 14)
def _is_read(text: str) -> bool:
    from lacre.answers.exact.comparing import form_of_key  # mpmath and pint are slow to load

    try:
        form_of_key(text)
    except InputError:
        return False
    return _is_one_answer(text)


def key_text(cell: object, *, is_working: bool = False) -> tuple[str, bool]:
    """The key, and whether it comes from several different boxes.

    `is_working` says that the column holds solutions, so a sentence without a box is no key.
    """
    text = as_text(cell).strip()
    if final := _FINAL.search(text):  # GSM8K, whose commas are thousands separators
        text = final[1].strip()
        return text.replace(",", "") if _GROUPED.fullmatch(text) else text, False
    if boxes := [_content(box) for box in _BOX.finditer(text)]:
        return (_of_several(text), True) if len(set(boxes)) > 1 else (boxes[-1], False)
    is_prose = "\n" in text or len(text.split()) > _MOST_WORDS_OF_A_KEY
    return "" if is_working and is_prose else text, False


def _of_several(solution: str) -> str:
    """Boxes side by side are one answer's parts. Otherwise the earlier ones were steps."""
    from lacre.replies.written import boxed_answer  # mpmath and pint are slow to load

    return boxed_answer(solution) or ""


def as_text(cell: object) -> str:
    """A list of one is its member, and a list of numbers a tuple. 18.0 is 18."""
    if isinstance(cell, str):
        lone = re.fullmatch(r"""\[(['"])((?:(?!\1).)*)\1\]""", cell.strip())
        return lone[2].replace("\\\\", "\\") if lone else cell
    if isinstance(cell, list) and len(cell) < 2:
        return as_text(cell[0]) if cell else ""
    if isinstance(cell, list) and all(isinstance(it, int | float) for it in cell):
        return f"({', '.join(map(as_text, cell))})"
    if isinstance(cell, list):
        texts = list(dict.fromkeys(map(as_text, cell)))
        return json.dumps(texts, ensure_ascii=False) if texts[1:] else texts[0]
    if cell is None or cell != cell:  # pandas writes a blank as NaN
        return ""
    return str(cell).removesuffix(".0")


def _content(box: re.Match[str]) -> str:
    if not box[1]:
        return box[2].removesuffix(".")
    depth = 1
    for brace in _BRACE.finditer(box.string, box.end()):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return box.string[box.end() : brace.start()].strip()
    return ""
