"""Words as an answer. How they are folded is part of the stored format."""

import re
import unicodedata

from lacre.answers.exact.fingerprints import Reading, everywhere
from lacre.answers.exact.notation import unmarked
from lacre.errors import InputError

MAX_WORDS_LENGTH = 200

_QUOTES = str.maketrans("‘’“”«»‐‑–", '\'\'""""---')
_SIGNS = str.maketrans({"⟨": "(", "⟩": ")", "≈": "=", "∈": "=", "$": None})
_AS_IN_A_FORMULA = (
    (r"\^ ?(?:\{ ?\\circ ?\}|\\circ)", "°"),
    (r"\*\*", "^"),
    (r"\+/-", "±"),
    (r"_\{ ?([^\W_]+) ?\}", r"_\1 "),
    (r"(?<=\d) ?[xX] ?(?=10 ?\^)", "*"),
)


def folded(text: str) -> str:
    """Case, spacing and quotation marks are ignored. Accents are not: año is no ano."""
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    words = " ".join(text.translate(_QUOTES).split())
    if len(words) > 2 and words[0] == words[-1] and words[0] in "\"'":
        words = words[1:-1].strip().removesuffix(".")
    return words


def read_words(text: str) -> Reading:
    words = folded(text)
    if len(words) > MAX_WORDS_LENGTH:
        raise InputError("This is too long for an answer.")
    safe = re.sub(r"[%$&#_{}]", r"\\\g<0>", re.sub(r"[\\^~]", " ", words))
    return Reading(r"\text{" + safe + "}", words, lambda _: everywhere(words))


def as_part(text: str) -> str:
    """A text within a list shares the list's notation, so `H₂O` is sealed as `h_2 o`."""
    text = unmarked(text).translate(_SIGNS)
    for pattern, rewritten in _AS_IN_A_FORMULA:
        text = re.sub(pattern, rewritten, text)
    return text
