"""Keys that choose rather than give a value: an option's letter, or yes or no."""

import re

from lacre.answers.exact.notation import unmarked

_LETTER = re.compile(r"\(([A-Ja-j])\)|([A-E])|⁅([A-Ja-j])⁆")
_CHOSEN = re.compile(r"(?:[Oo]ption |[Oo]pción )?\(?([A-Ja-j])(?:\)?|(?:\)|[.:]) (.+))")
_ANOTHER = re.compile(
    r"(?<![\w(])\(?[A-Ja-j]\)(?: |$)|\b(?:or|not|incorrect[oa]?|wrong|false|falsa)\b"
)
_VERDICTS = {"yes": True, "true": True, "sí": True, "verdadero": True}
_VERDICTS |= {"no": False, "false": False, "falso": False}
_CONDITION = re.compile(r"\b(?:if|unless|but|only|si|pero|solo)\b")
_FIRST_WORD = re.compile(r"(\w+)(?:$|[,.;:!] )")


def is_choice(key: str) -> bool:
    return bool(_LETTER.fullmatch(key)) or unmarked(key).casefold() in _VERDICTS


def chooses(answer: str, key: str) -> bool | None:
    """None if the answer names no choice. It may be the text of the right option."""
    answer = unmarked(answer)
    if letter := _LETTER.fullmatch(key):
        found = _CHOSEN.fullmatch(answer)
        if not found or _ANOTHER.search(found[2] or ""):
            return None
        wanted = "".join(letter.groups(""))
        is_other_case = letter[2] and answer == wanted.lower()  # C and c may be two variables
        return None if is_other_case else found[1].lower() == wanted.lower()
    first = _FIRST_WORD.match(answer.casefold())
    verdict = _VERDICTS.get(first[1]) if first and not _CONDITION.search(answer) else None
    return None if verdict is None else verdict == _VERDICTS[unmarked(key).casefold()]
