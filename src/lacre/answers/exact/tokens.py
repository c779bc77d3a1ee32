"""A formula in the unified notation, cut into numerals, names and signs.

Numerals are read as English and Spanish write them. What could be either is refused.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from lacre.answers.exact import tree, vocabulary
from lacre.answers.exact.tree import Constant, Node, Numeral, Power, Symbol
from lacre.errors import InputError

MAX_TOKENS = 1000

_SIGNS = "+-*/^_!%°()[]{}|⟦⟧⌊⌋⌈⌉,;"
_LAYOUT = re.compile(r"\\(frac|binom)")
_BRACKET_AHEAD = re.compile(r" ?[(\[{]")
_WORD = re.compile(r"\\?[^\W\d_]+(?:_[^\W_]+)?")
# LaTeX gives \frac one character for each argument without braces.
_BARE_ARGUMENTS = re.compile(r"(\\(?:frac|binom)) ?([0-9])(?: ?([0-9]))?")
_SPACED = r"[1-9][0-9]{0,2}(?: [0-9]{3}(?![0-9]))+"
_TAIL = r"(?:(?P<mark>%s)?\\(?:overline|bar) ?\{(?P<period>[0-9]+)\}|[eE](?P<power>[+-]?[0-9]+))?"


def _numeral_pattern(mark: str) -> re.Pattern[str]:
    digits = rf"(?:{_SPACED}|[0-9]+|(?=\.[0-9]))(?:(?:{mark})[0-9]+)*"
    return re.compile(rf"(?P<digits>{digits}){_TAIL % mark}")


_NUMERAL = _numeral_pattern(r"[.,]|\{,\}")
_NUMERAL_IN_LIST = _numeral_pattern(r"\.|\{,\}")
"""Where a comma separates arguments."""


@dataclass(frozen=True)
class Token:
    """A value (`node`), a function, or else the sign in `text`."""

    text: str
    node: Node | None = None
    function: str = ""


_NAMES = {name: Token(name, function=known) for name, known in vocabulary.FUNCTIONS.items()}
_NAMES |= {name: Token(name, Constant(known)) for name, known in vocabulary.CONSTANTS.items()}


def tokens_of(text: str, variables: Collection[str]) -> list[Token]:
    """A declared variable hides a constant such as e."""
    text = _BARE_ARGUMENTS.sub(_braced, text)
    names = _NAMES | {
        name: Token(name, Symbol(key)) for key in variables for name in vocabulary.spellings(key)
    }
    tokens: list[Token] = []
    commas_separate = [False]  # for each open parenthesis
    place = 0
    while place < len(text):
        if text[place] == " ":
            place += 1
            continue
        numeral = _NUMERAL_IN_LIST if commas_separate[-1] else _NUMERAL
        if found := numeral.match(text, place):
            token = Token(found[0], _read_numeral(found))
        elif found := _LAYOUT.match(text, place):
            token = Token(found[0])
        elif text[place] in _SIGNS:
            token = Token(text[place])
        elif named := _name_at(text, place, names):
            token = named
            place += text[place] == "\\"
        else:
            raise _unknown(text, place, variables)
        if token.text == "(":
            before = tokens[-1].function if tokens else ""
            commas_separate.append(before in (*vocabulary.OF_TWO, "log"))
        elif token.text == ")" and commas_separate[1:]:
            commas_separate.pop()
        tokens.append(token)
        place += len(token.text)
        if len(tokens) > MAX_TOKENS:
            raise InputError("This is too long for an answer.")
    return tokens


def _braced(found: re.Match[str]) -> str:
    return found[1] + "".join(f"{{{digit}}}" for digit in found.groups()[1:] if digit)


def _name_at(text: str, place: int, names: dict[str, Token]) -> Token | None:
    """The longest name wins. No pattern is made of them, since `re` would cache it."""
    start = place + (text[place] == "\\")
    found = [token for name, token in names.items() if text.startswith(name, start)]
    # A backslash may come before a function, but \eta is no product of e, t and a.
    if start > place and not any(token.function for token in found):
        return None
    complete = (
        token
        for token in found
        if token.function not in vocabulary.NEED_BRACKETS
        or _BRACKET_AHEAD.match(text, start + len(token.text))
    )
    return max(complete, key=lambda token: len(token.text), default=None)


def _unknown(text: str, place: int, variables: Collection[str]) -> InputError:
    if text[place] == "\\" or not text[place].isalpha():
        found = _WORD.match(text, place)
        what = found[0][:40] if found else ascii(text[place])[1:-1]
        return InputError(
            "“{what}” is not understood here.",
            what=text[place] if not found and text[place].isprintable() else what,
        )
    while place and text[place - 1].isalpha():
        place -= 1
    found = _WORD.match(text, place)
    word = found[0][:40] if found else text[place]
    if variables:
        return InputError(
            "“{word}” is not known. The variables are: {variables}.",
            word=word,
            variables=", ".join(sorted(variables)),
        )
    return InputError("“{word}” is not a known constant or function.", word=word)


def _read_numeral(found: re.Match[str]) -> Node:
    written = found["digits"].replace("{,}", ",")
    if found["period"]:
        return _repeating(written.replace(" ", "").replace(",", "."), found)
    number = _number(_with_point(written))
    if not found["power"]:
        return number
    size = _number(found["power"].lstrip("+-"))
    exponent = tree.negated(size) if "-" in found["power"] else size
    return tree.times(number, Power(tree.whole(10), exponent))


def _number(digits: str) -> Numeral:
    # Decimal, because int() refuses more than 4,300 digits.
    return Numeral(Fraction(Decimal(digits)), "0" * digits.startswith(".") + digits)


def _with_point(written: str) -> str:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", written):
        raise InputError(
            "“{written}” is ambiguous. Write {whole} or {decimal}.",
            written=written,
            whole=written.replace(",", ""),
            decimal=written.replace(",", ".").rstrip("0").rstrip("."),
        )
    digits = written.replace(" ", "")
    if len(re.findall("[.,]", digits)) <= 1:
        return digits.replace(",", ".")
    for group, mark in (",.", ".,"):
        if re.fullmatch(rf"[1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+([{mark}][0-9]+)?", digits):
            return digits.replace(group, "").replace(mark, ".")
    raise _not_a_numeral(written)


def _repeating(digits: str, found: re.Match[str]) -> Node:
    """0.1\\overline{6} is (16 - 1)/90."""
    digits += "." if found["mark"] else ""
    if digits.count(".") != 1:
        raise _not_a_numeral(found[0])
    units, decimals = digits.split(".")
    once, before = _number(units + decimals + found["period"]), _number(f"0{units}{decimals}")
    top = str(Decimal(int(once.value - before.value)))
    return tree.over(_number(top), _number("9" * len(found["period"]) + "0" * len(decimals)))


def _not_a_numeral(written: str) -> InputError:
    return InputError("“{written}” is not a number.", written=written[:40])
