"""A formula in the unified notation, cut into numerals, names and signs."""

import re
import unicodedata
from dataclasses import dataclass, replace

from lacre.answers.exact import numerals, vocabulary
from lacre.answers.exact.commands import ARROW, HAT, LETTER
from lacre.answers.exact.names import label_key
from lacre.answers.exact.notation import BRACED
from lacre.answers.exact.scope import Scope
from lacre.answers.exact.tree import Applied, Constant, Node, Symbol
from lacre.errors import InputError
from lacre.terms import Language

MAX_TOKENS = 1000

_SIGNS = "+-*×/^_!%°()[]{}|⟦⟧⌊⌋⌈⌉,;⟬⟭⇥↵"
_LAYOUT = re.compile(r"\\(?:frac|binom)|(?<= )mod(?= )")
_OPEN_SIGN = re.compile(r"[⟨⟩‖∂∇∑∏∫]|\\bar|\\?lim(?=_)|\\?(?:det|[Tt]r|Re|Im)(?![a-z])")
_BRACKET_AHEAD = re.compile(r"(?:\^(?:[0-9]|\{[0-9]+\}))? ?[(\[{]")
_WORD = re.compile(r"\\?[^\W\d_]+(?:_[^\W_]+)?")
# LaTeX gives \frac one character for each argument without braces.
_BARE_ARGUMENTS = re.compile(r"(\\(?:frac|binom)) ?([0-9])(?: ?([0-9]))?")
_ENCLOSED_COMMA = re.compile(r"[(\[] ?[+-]?[0-9]{1,40},[0-9]{1,40} ?[)\]](?! ?\^)")
_DERIVATIVE = re.compile(
    rf"\\frac ?\{{ ?d(?:[^{{}}+]|{BRACED}){{0,40}}\}}"
    rf" ?\{{ ?d ?(?:\\|{LETTER})(?:[^{{}}+-]|{BRACED}){{0,20}}\}}"
    rf"|(?<![a-z])d[^/+=]{{0,12}}/ ?\(?d ?{LETTER}"
    rf"|(?<![a-z])d ?({LETTER}) ?(?:/|\}} ?\{{) ?\1"
)  # fmt: skip
_GREEK = "|".join(sorted(vocabulary.GREEK, key=len, reverse=True))
_ANY_NAME = re.compile(
    rf"(?P<change>[Δδ](?={LETTER})|Delta[ _]?(?={LETTER}))?(?P<base>{_GREEK}|{LETTER})"
    # Without braces, a subscript is one letter, unless it looks like a word: k_BT, but v_max.
    rf"(?P<subscript>_(?:{BRACED}|[0-9]+|{_GREEK}|[a-z]{{3,}}|[^\s(\[{{\\])"
    r"|(?<![πei])[0-9]++(?![.,][0-9]| ?\^ ?[{(]?-?[^\W\d]))?"
    r"(?P<marks>'*(?:\^(?:\{ ?(?:[*†+±-]|\([0-9]\)) ?\}|[*†]|[+-](?=$| \+)))?)"
)
_INFINITY = re.compile(r"\b(?:inf|infinity|oo)\b")
_KET = re.compile(r"(?:[|⟦][^|⟦⟨⟩]{1,40}⟩ ?){1,8}")
_LIMITS = re.compile(rf"_(?:{BRACED}|\w)")


@dataclass(frozen=True)
class Token:
    """A value (`node`), a function, or else the sign in `text`."""

    text: str
    node: Node | None = None
    function: str = ""
    is_spaced: bool = False
    is_vector: bool = False


_KNOWN = {name: Token(name, function=known) for name, known in vocabulary.FUNCTIONS.items()}
_KNOWN |= {name: Token(name, Constant(known)) for name, known in vocabulary.CONSTANTS.items()}
_EULER = {name: Token(name, Constant("euler")) for name in vocabulary.EULER}
_BY_INITIAL = {name[0]: [it for it in _KNOWN.values() if it.text[0] == name[0]] for name in _KNOWN}


def tokens_of(text: str, scope: Scope) -> list[Token]:
    text, vectors = _without_arrows(_BARE_ARGUMENTS.sub(_braced, re.sub("[⁅⁆]", "", text)))
    has_derivative = bool(_DERIVATIVE.search(text))
    tokens: list[Token] = []
    commas_separate = [False]  # for each open bracket
    place = 0
    while place < len(text):
        if text[place] == " ":
            place += 1
            continue
        before = tokens[-1] if tokens else Token("")
        token = _numeral_at(text, place, scope, before, commas_separate[-1])
        token = token or _token_at(text, place, scope, before, place + 1 in vectors)
        if token.text == "d" and has_derivative:
            token = _differential(scope)
        if token.text in ("(", "[", "{"):
            _refuse_a_pair(text, place, scope, before)
            is_unknown = scope.is_open and token.text == "(" and isinstance(before.node, Symbol)
            commas_separate.append(is_unknown or before.function in (*vocabulary.OF_TWO, "log"))
        elif token.text in (")", "]", "}") and commas_separate[1:]:
            commas_separate.pop()
        tokens.append(replace(token, is_spaced=True) if text[place - 1] == " " else token)
        place += len(token.text)
        if len(tokens) > MAX_TOKENS:
            raise InputError("This is too long for an answer.")
    return tokens


def _braced(found: re.Match[str]) -> str:
    return found[1] + "".join(f"{{{digit}}}" for digit in found.groups()[1:] if digit)


def _without_arrows(text: str) -> tuple[str, set[int]]:
    """And the places where they were. A vector is one symbol, whether bold, arrowed or plain."""
    pieces, places, length = text.split(ARROW), set(), 0
    for piece in pieces[:-1]:
        places.add(length := length + len(piece))
    return "".join(pieces), places


def _numeral_at(text: str, place: int, scope: Scope, before: Token, in_list: bool) -> Token | None:
    if text[place] not in "0123456789.(ABCDEF":
        return None
    found = None if before.function else numerals.IN_A_BASE.match(text, place)
    # 2A_1 is twice a variable, wherever there can be one.
    has_letters = found and not numerals.digits_and_base(found)[0].replace(".", "").isdigit()
    may_be_product = scope.names or (scope.is_open and found and not re.search("16|0x", found[0]))
    if found and not (has_letters and may_be_product):
        return Token(found[0], numerals.read_in_base(found))
    pattern = numerals.NUMERAL_IN_LIST if in_list else numerals.NUMERAL
    if found := (numerals.EXPONENT if before.text in ("^", "_") else pattern).match(text, place):
        return Token(found[0], numerals.read_numeral(found, scope))
    return None


def _token_at(text: str, place: int, scope: Scope, before: Token, is_vector: bool) -> Token:
    if scope.is_open and (token := _open_sign_at(text, place, scope, before)):
        return token
    if found := _LAYOUT.match(text, place):
        return Token(found[0])
    if text[place] in _SIGNS:
        return Token(text[place], is_vector=text[place] == "⟬")
    is_infinite = scope.is_open and _INFINITY.match(text, place)
    token = None if is_infinite else _name_at(text, place, scope, is_vector)
    if token is None:
        raise _unknown(text, place, scope)
    if isinstance(token.node, Symbol):
        scope.noticed.symbols.add(token.node.name)
        if is_vector or HAT in unicodedata.normalize("NFD", token.text):
            return replace(token, is_vector=True)
    scope.noticed.has_euler |= token.node == Constant("euler")
    return token


def _open_sign_at(text: str, place: int, scope: Scope, before: Token) -> Token | None:
    """Notation that is compared as it is written, so it has no place in a seal."""
    if before.text in ("∂", "∑", "∏", "∫", "lim", r"\lim", ")", "]") and (
        found := _LIMITS.match(text, place)
    ):
        return Token(found[0], function=label_key(found[0]))
    if found := _OPEN_SIGN.match(text, place):
        return Token(found[0])
    found = _KET.match(text, place)
    is_ending = text[place] == "…" and text[place + 1 :].strip()[:1] in ")]}"
    is_limit = text[place] == "∞" and "^" in (before.text, text[max(0, place - 2) : place - 1])
    if (
        found
        or (is_limit and re.search("[∑∏∫]", text))
        or (is_ending and before.text in ("+", "-", ""))
    ):
        written = found[0].rstrip() if found else text[place]
        scope.noticed.symbols.add("")
        scope.noticed.unworked = written if not found else scope.noticed.unworked
        return Token(written, Applied(label_key(written.replace("⟦", "|")), ()))
    return None


def _name_at(text: str, place: int, scope: Scope, is_vector: bool) -> Token | None:
    """The longest name wins, and then a variable. No pattern is made of them: `re` caches it."""
    slash = "\\" * (text[place] == "\\")
    start = place + len(slash)
    known = [
        replace(token, text=slash + token.text) if slash else token
        for token in _BY_INITIAL.get(text[start : start + 1], ())
        if text.startswith(token.text, start)
        and not (token.node and (slash or (is_vector and scope.is_open)))
        and (
            token.function not in vocabulary.NEED_BRACKETS
            or _BRACKET_AHEAD.match(text, start + len(token.text))
        )
    ]
    if slash:  # It may come before a function, but \eta is no product of e, t and a.
        return max(known, key=_length, default=None)
    declared = [
        Token(name, Symbol(key))
        for name, key in scope.names.items()
        if text.startswith(name, start)
    ]
    if scope.is_open:
        others = [_any_name(found)] if (found := _ANY_NAME.match(text, start)) else []
    else:
        others = [token for name, token in _EULER.items() if text.startswith(name, start)]
    return max([*declared, *known, *others], key=_length, default=None)


def _length(token: Token) -> int:
    return len(token.text)


def _any_name(found: re.Match[str]) -> Token:
    if len(found["base"]) == 2 and found["base"].isascii() and "\\" in found.string:
        return Token(found[0][0], Symbol(found[0][0]))  # in LaTeX, mu is m times u
    parts = (found[name] or "" for name in ("change", "base", "subscript", "marks"))
    change, base, subscript, marks = map(label_key, parts)
    joint = "_" * subscript[:1].isdigit()
    return Token(found[0], Symbol(f"{change.rstrip('_')}{base}{joint}{subscript}{marks}"))


def _differential(scope: Scope) -> Token:
    if scope.is_open:
        return Token("d")
    raise InputError("This looks like a derivative, which cannot be read. Work it out.")


def _refuse_a_pair(text: str, place: int, scope: Scope, before: Token) -> None:
    """`[3,5]` is no way to write 3.5, though `sqrt(0,5)` and a Spanish `2(3,5)` have decimals."""
    if before.function or (scope.is_open and isinstance(before.node, Symbol)):
        return
    found = _ENCLOSED_COMMA.match(text, place)
    if found and (found[0] == text.strip() or scope.language != Language.SPANISH):
        raise InputError("This is a pair or an interval, where one value is needed.")


def _unknown(text: str, place: int, scope: Scope) -> InputError:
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
    if scope.names:
        return InputError(
            "“{word}” is not known. The variables are: {variables}.",
            word=word,
            variables=", ".join(sorted(set(scope.names.values()))),
        )
    return InputError("“{word}” is not a known constant or function.", word=word)
