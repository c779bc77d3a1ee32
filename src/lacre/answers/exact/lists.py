"""Lists cut into their parts, at the signs that lie outside every bracket."""

import re
from itertools import accumulate

from lacre.answers.exact.names import words_in
from lacre.errors import InputError

MAX_MEMBERS = 100
OR = r",? ?⁅(?:or|o|ó)⁆ ?|,? (?:or|ó) |(?<=[0-9)}]),? o (?=[-\w\\(])"
AND = r",? ?⁅and⁆ ?|,? and |,? ⁅y⁆ |(?<=[0-9)}]),? y (?=[0-9]+(?![0-9^])|\w ?[=<>≤≥])"

_BRACKET = re.compile(r"[|⟦][^|⟦⟨⟩]{1,40}⟩|(?P<opens>[(\[{⟨⟬⌊⌈])|(?P<closes>[)\]}⟩⟭⌋⌉])")
_GRID = re.compile(r"[(\[]? ?⟬([^⟬⟭]*)⟭ ?[)\]]?")


def masked(text: str) -> str | None:
    """The text with all that is in brackets hidden. None if one closes that never opened."""
    depth = place = 0
    pieces = []
    for found in _BRACKET.finditer(text):
        between = text[place : found.start()]
        pieces += ["#" * len(between) if depth else between, "#" * len(found[0])]
        depth += bool(found["opens"]) - bool(found["closes"])
        if depth < 0:
            return None
        place = found.end()
    return "".join(pieces) + ("#" * (len(text) - place) if depth else text[place:])


def depth_of(text: str) -> int:
    steps = (bool(it["opens"]) - bool(it["closes"]) for it in _BRACKET.finditer(text))
    return max(accumulate(steps), default=0)


def cut_at(text: str, pattern: str) -> tuple[list[str], list[str]]:
    """The parts, and the signs between them. `pattern` is never made of an answer."""
    cuts = list(re.finditer(pattern, masked(text) or ""))
    if len(cuts) >= MAX_MEMBERS:
        raise InputError("This is too long for an answer.")
    starts, ends = [0, *(it.end() for it in cuts)], [*(it.start() for it in cuts), len(text)]
    parts = [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    return parts, [it[0] for it in cuts]


def cut(text: str, pattern: str) -> list[str]:
    return cut_at(text, pattern)[0]


def brackets_around(text: str) -> str:
    """The outer two, if they are partners and hold the whole text. They may be unlike: [2, 7)."""
    if len(text) < 2 or text[0] not in "([{⟨" or text[-1] not in ")]}⟩":
        return ""
    return "" if masked(text[1:-1]) is None else text[0] + text[-1]


def inside(text: str, *brackets: str) -> str:
    return text[1:-1].strip() if brackets_around(text) in brackets else text


def separated(text: str) -> list[str]:
    """At semicolons if there are any, which leaves commas to mark decimals, or else at commas."""
    return cut(text, ";" if ";" in (masked(text) or "") else ",")


def tuple_parts(text: str, count: int) -> list[str]:
    text = inside(grid_as_tuple(text), "()", "[]", "⟨⟩")
    for parts in (separated(text), cut(text, ", "), cut(text, f"{AND}|[,;] ")):
        if len(parts) == count:
            return parts
    raise InputError("{count} parts are needed, in order and separated by commas.", count=count)


def set_members(text: str, *, of_tuples: bool, of_words: bool) -> list[str]:
    text = inside(text, "{}", *(() if of_tuples else ("[]", "()")))
    if text in ("", "∅"):
        return []
    if not of_words:
        alternatives = cut(text, OR)
        if of_tuples and all(_names_each_part(it) for it in alternatives):
            return alternatives if ";" not in text else cut(text, f"{OR}|;")
        text = ("; " if ";" in text else ", ").join(cut(text, f"{OR}|{AND}"))
    outside = masked(text) or ""
    within_a_numeral = r"[0-9],[0-9]" if ", " in outside else r"[0-9],0[0-9]"
    if (
        ";" not in outside
        and re.search(within_a_numeral, outside)
        and (", " in outside or not of_words)
    ):
        raise InputError(
            "It is ambiguous which commas are decimal. Separate the members with semicolons."
        )
    members = [signed for member in separated(text) for signed in both_signs(member)]
    if len(members) > MAX_MEMBERS:
        raise InputError("This is too long for an answer.")
    return members


def _names_each_part(text: str) -> bool:
    return (masked(text) or "").count("=") > 1 or (len(separated(text)) == 1 and "=" in text)


def both_signs(member: str) -> list[str]:
    """Several ± go together, as in `(±1, ∓2)`."""
    if not re.search("[±∓]", member):
        return [member]
    return [member.translate(str.maketrans("±∓", signs)) for signs in ("+-", "-+")]


def grid_as_tuple(text: str) -> str:
    found = _GRID.fullmatch(text)
    if not found:
        return text
    rows = [row.split("⇥") for row in found[1].split("↵")]
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        return "({})".format("; ".join(f"({'; '.join(row)})" for row in rows))
    return "({})".format("; ".join(cell for row in rows for cell in row))


def is_all_words(text: str) -> bool:
    return bool(words_in(text)) and not re.search(r"[+*/^=\\(){}\[\]|_<>≤≥≠⟬]", text)
