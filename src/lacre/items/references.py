"""Options that speak of other options, and a shuffle after which they still mean the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from random import Random, SystemRandom
from string import ascii_uppercase

_TAIL_EN = (
    r"(?: (?:of|the|these|those|them|above|previous|preceding|foregoing|other|others|listed|given"
    r"|mentioned|options?|answers?|choices?|statements?|is|are|correct|true|right|two|three|four))"
)
_TAIL_ES = (
    r"(?: (?:de|l[ao]s?|est[ao]s|ell[ao]s|anterior(?:es)?|dem[aá]s|otr[ao]s|opci[oó]n(?:es)?|dos"
    r"|respuestas?|afirmaciones|es|son|correctas?|verdaderas?|ciertas?))"
)
_WRONG = r"(?: (?:incorrect|false|wrong|incorrectas|falsas))"
_ALL = re.compile(rf"(?:all|any|either){_TAIL_EN}+|(?P<es>(?:tod[ao]s?|cualquiera){_TAIL_ES}+)")
_BOTH = re.compile(rf"both{_TAIL_EN}*|(?P<es>amb[ao]s{_TAIL_ES}*)")
_NEITHER = re.compile(rf"neither{_TAIL_EN}*|(?P<es>ningun[ao] de l[ao]s dos{_TAIL_ES}*)")
_NONE = re.compile(
    rf"(?:none|no|neither){_TAIL_EN}+|(?:ningun[ao]|nada){_TAIL_ES}+"
    rf"|all{_TAIL_EN}+{_WRONG}|todas{_TAIL_ES}+{_WRONG}"
)
_UPWARDS = re.compile(r"\b(?:(?:the|are) above|(?:las|los|lo) anterior(?:es)?)\b")
_NAMING = r"options?|answers?|choices?|opci[oó]n(?:es)?|respuestas?|incisos?|alternativas?"
_CUE = re.compile(rf"\b(?:{_NAMING}|both|neither|correct\w*|tanto|amb[ao]s|ni)\b", re.IGNORECASE)
_LINKS = re.compile(
    rf"(?:{_NAMING}|and|or|nor|both|either|neither|only|just|all|of|the|above|are|is|correct|true"
    r"|but|not|y|e|o|u|ni|tanto|como|amb[ao]s|s[oó]lo|solamente|las?|son|es|correctas?|ciertas?"
    r"|verdaderas?|pero|no)"
)
_NAMED = re.compile(rf"\b(?i:{_NAMING}) \(?[A-Z]\b")
_CAPITAL = re.compile(r"\b[A-Z]\b")
_SMALL = re.compile(r"\b(?![you]\b)[a-z]\b")
_ARTICLE = re.compile(r"(?:^|(?<=[.?!] ))A (?=[a-z0-9])(?!and |or |y |o )", re.MULTILINE)
_LABEL = re.compile(
    r"(?:(?:option|figure|fig\.?|image|opci[oó]n|figura|imagen) )?\(?([a-z])[).]?", re.IGNORECASE
)


class _Kind(Enum):
    PLAIN = auto()
    LAST = auto()  # "none of the above" is as true after wrong options are added, if it ends them
    LETTERS = auto()  # its letters follow the options that they name
    STILL = auto()  # it may name options, so those keep their letters, and its text is untouched


@dataclass(frozen=True)
class _Option:
    text: str
    kind: _Kind = _Kind.PLAIN
    names: tuple[int, ...] = ()


def are_labels(options: Sequence[str]) -> bool:
    """Whether the options are blank or their own letters, so that the picture must hold them."""
    return all(not text.strip() or _is_own_label(text, n) for n, text in enumerate(options))


def speaks_of_options(candidate: str, options: Sequence[str]) -> bool:
    """Whether a new option depends on the others, which would change what they mean."""
    words = _words(candidate)
    if any(rule.fullmatch(words) for rule in (_ALL, _BOTH, _NEITHER, _NONE)):
        return True
    if _NAMED.search(candidate) or _UPWARDS.search(words):
        return True
    return bool(_listed(candidate)) and not _letters_are_labels(options)


def names_letters(explanation: str, options: int) -> bool:
    """Whether a text may name an option by its letter. A variable such as B is taken for one."""
    text = re.sub(r"(?:^|(?<=\. ))A (?=is |was |es |era )", "(A) ", explanation)
    small = re.findall(rf"(?<![\w(])\(?([a-z])\)|\b(?i:{_NAMING}|is|es):? ([a-z])\b(?! \w)", text)
    letters = [*_CAPITAL.findall(_ARTICLE.sub("", text)), *map("".join, small)]
    letters += re.findall(rf"\b(?i:{_NAMING}) ([b-z])\b", text)
    return any(_index(letter) < options for letter in letters)


def shuffled(
    question: str,
    options: Sequence[str],
    added: Sequence[str],
    answer: int,
    *,
    has_picture: bool,
    rng: Random | None = None,
) -> tuple[list[str], int]:
    """Old and new options in an order that nothing can rebuild, and the answer's place in it."""
    placed = reordered(question, options, added, has_picture=has_picture, rng=rng)
    return [text for _, text in placed], [old for old, _ in placed].index(answer)


def held_in_place(question: str, options: Sequence[str], *, has_picture: bool) -> set[int]:
    """The options whose letters something else relies on."""
    read = [_read(question, options, n, has_picture) for n in range(len(options))]
    still = {n for option in read if option.kind == _Kind.STILL for n in option.names}
    still |= {_index(found[0][-1]) for found in _NAMED.finditer(question)} & {*range(len(options))}
    if len(own := {n for n, text in enumerate(options) if _is_own_label(text, n)}) > 1:
        still |= own
    return still


def reordered(
    question: str,
    options: Sequence[str],
    added: Sequence[str] = (),
    *,
    has_picture: bool,
    rng: Random | None = None,
) -> list[tuple[int, str]]:
    """Each option's old place and new wording, in the new order."""
    read = [_read(question, options, n, has_picture) for n in range(len(options))]
    read += map(_Option, added)
    still = held_in_place(question, options, has_picture=has_picture)
    moving = [n for n in range(len(read)) if n not in still]
    (rng or SystemRandom()).shuffle(moving)
    moving.sort(key=lambda n: read[n].kind == _Kind.LAST)
    rest = iter(moving)
    order = [n if n in still else next(rest) for n in range(len(read))]
    return [(n, _reworded(read[n], order)) for n in order]


def _read(question: str, options: Sequence[str], index: int, has_picture: bool) -> _Option:
    text = options[index]
    if spelled := _spelled_out(options, index):
        if _letters_are_labels(options):  # a letter would be taken for one in the picture
            return _Option(_CAPITAL.sub(lambda it: f"“{options[_index(it[0])]}”", spelled))
        return _Option(spelled, _Kind.LETTERS, _listed(spelled))
    if _NONE.fullmatch(_words(text.partition(",")[0])):
        return _Option(text, _Kind.LAST)
    if names := _listed(text):
        if max(names) >= len(options) or index in names or _letters_are_labels(options):
            return _Option(text)
        plain = " ".join(_ARTICLE.sub("", it) for it in (question, *options) if not _listed(it))
        elsewhere = {_index(letter) for letter in _letter_rule(text).findall(plain)}
        doubtful = elsewhere.issuperset(names) or (has_picture and not _CUE.search(text))
        sure = _NAMED.search(text) or not doubtful
        return _Option(text, _Kind.LETTERS if sure else _Kind.STILL, names)
    if _UPWARDS.search(_words(text)):
        return _Option(text, _Kind.STILL, tuple(range(index + 1)))
    letters = _CAPITAL.findall(_ARTICLE.sub("", text))
    if _NAMED.search(text) or (len(letters) > 1 and _CUE.search(text)):
        return _Option(
            text, _Kind.STILL, tuple(n for n in map(_index, letters) if n < len(options))
        )
    return _Option(text)


def _spelled_out(options: Sequence[str], index: int) -> str | None:
    """The old options that "all of the above" meant, since it is false of the new ones."""
    words = _words(options[index])
    plain = [n for n, text in enumerate(options) if not speaks_of_options(text, options)]
    above = [n for n in plain if n < index]
    meant = above if len(above) > 1 and re.search("above|anterior|prece|previous", words) else plain
    if len(meant) < 2:
        return None
    first, last = ", ".join(ascii_uppercase[n] for n in meant[:-1]), ascii_uppercase[meant[-1]]
    if len(meant) == 2 and (found := _NEITHER.fullmatch(words)):
        return f"Ni la opción {first} ni la {last}" if found["es"] else (
            f"Neither option {first} nor {last}"
        )  # fmt: skip
    found = _ALL.fullmatch(words) or (_BOTH.fullmatch(words) if len(meant) == 2 else None)
    if not found:
        return None
    either = words.startswith(("any", "either", "cualquiera"))
    if found["es"]:
        return f"Las opciones {first} {'o' if either else 'y'} {last}"
    return f"Options {first} {'or' if either else 'and'} {last}"


def _reworded(option: _Option, order: Sequence[int]) -> str:
    if option.kind != _Kind.LETTERS:
        return option.text
    places = [order.index(n) for n in option.names]
    # In alphabetical order where the sense allows, which hides the old one.
    letters = iter(places if {"not", "no"} & {*_words(option.text).split()} else sorted(places))
    rule = _letter_rule(option.text)
    first = ord("A" if rule is _CAPITAL else "a")
    text = rule.sub(lambda _: chr(first + next(letters)), option.text)
    return re.sub(r" y (?=I\b)", " e ", text)


def _listed(text: str) -> tuple[int, ...]:
    """The letters of an option that says nothing else, such as "Both A and C"."""
    rule = _letter_rule(text)
    links = _words(rule.sub(" ", text)).split()
    letters = rule.findall(text)
    is_list = links or (len(letters) > 1 and re.search("[,&]", text))
    if is_list and all(map(_LINKS.fullmatch, links)) and not re.search(r"[-+*/=<>^→]", text):
        return tuple(map(_index, letters))
    return ()


def _letters_are_labels(options: Sequence[str]) -> bool:
    """An option cannot name itself or one that is not there, and a list seldom names a list."""
    lettered = {n for n, text in enumerate(options) if _listed(text) or _LABEL.fullmatch(text)}
    named = {n for text in options for n in _listed(text)} or lettered
    return any(n in lettered or n >= len(options) for n in named)


def _letter_rule(text: str) -> re.Pattern[str]:
    return _CAPITAL if _CAPITAL.search(text) else _SMALL


def _is_own_label(text: str, index: int) -> bool:
    found = _LABEL.fullmatch(text.strip().strip("$"))
    return found is not None and _index(found[1]) == index


def _index(letter: str) -> int:
    return ord(letter.upper()[0]) - ord("A")


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
