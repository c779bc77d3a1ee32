"""Variables' names, the labels that name a value, and words."""

import re
import unicodedata
from contextlib import suppress
from itertools import pairwise

from lacre.answers.exact.commands import LETTER
from lacre.answers.exact.notation import BRACED, unified, unmarked
from lacre.answers.exact.vocabulary import CONSTANTS, FUNCTIONS, GREEK, GREEK_NAMES
from lacre.errors import InputError

_FIRST_RELEASE = re.compile(r"(?P<base>[^\W\d_]+)(?:(?:_|(?=[0-9]))(?P<subscript>[^\W_]+))?")
_VARIABLE = re.compile(
    rf"(?P<base>(?:{LETTER})+)(?:(?:_|(?=[0-9]))\{{?(?P<subscript>[^\W_]+|[☉⊕⊥∥+-])\}}?)?"
    r"(?P<primes>'{0,3})"
)
_NAME = (
    rf"(?:m? ?[∠△] ?|[Δδ∂] ?|d(?:\^\{{?[0-9]\}}?)? ?)?(?:(?:{LETTER} ?){{1,24}}[0-9]{{0,2}}"
    rf"|\\(?:bar|vec|hat){BRACED}|⟨[^⟩,]{{1,40}}⟩)(?:_(?:\w{{1,12}}|\S|{BRACED}))?'{{0,3}}"
    r"(?:\^(?:\{?(?:[^\w{}]|[^\W\d_]{1,6}|-1|\(\w\))\}?))? ?(?:\([^()]{1,40}\)|\[[^][]{1,24}\])?"
)
_LABEL = re.compile(
    rf"{_NAME}|[|⟦‖\[] ?{_NAME} ?[|⟧‖\]](?:_\S{{1,12}})?|\([\w,' {{}}]{{1,40}}\)(?:_\S{{1,12}})?"
    rf"|\\frac ?\{{ ?{_NAME} ?\}} ?\{{ ?{_NAME}(?:\^\{{?[0-9]\}}?)? ?\}}|{_NAME} ?/ ?{_NAME}"
)
_LONGEST_LABEL = 80
_SHORT_WORDS = "no si on in is it of to up el la un yo at if as or by we be an so en es de"
_RUN = re.compile(rf"_{BRACED}|_\w+|\\[A-Za-z]+|⁅(?P<upright>\w+)⁆|(?P<plain>[^\W\d_]+)")
_MATHEMATICAL = {*FUNCTIONS, *CONSTANTS, *GREEK, "oo", "inf", "infinity", "EulerGamma", "lim"}
_GLUED = re.compile(r"(?:sin|cos|tan|ln|log|exp|sqrt|pi)[a-z]?|[a-z](?:sin|cos|ln|sqrt)[a-z]?")


def variable_key(name: str) -> str:
    """One spelling for `theta1`, `\\theta_{1}` and `θ_1`. Its points are derived from this."""
    written = re.sub(r"^Delta[ _]?(?=[^\W\d_])", "Δ", unmarked(unified(name)))
    if not (found := _VARIABLE.fullmatch(written.replace(" ", ""))):
        raise _no_name(name)
    change, letters = ("Δ", found["base"][1:]) if found["base"][0] == "Δ" else ("", found["base"])
    subscript = GREEK.get(found["subscript"], found["subscript"])
    return _key(name, change + GREEK.get(letters, letters), subscript) + found["primes"]


def first_release_key(name: str) -> str:
    """The same, for a variable without a domain. Part of the stored format."""
    found = _FIRST_RELEASE.fullmatch(re.sub(r"[\\{}$]", "", unicodedata.normalize("NFKC", name)))
    if not found:
        return variable_key(name)
    return _key(name, GREEK.get(found["base"], found["base"]), found["subscript"])


def spellings(key: str) -> list[str]:
    stem = key.rstrip("'")
    base, _, subscript = stem.partition("_")
    bases = [base, *([GREEK_NAMES[base]] if base in GREEK_NAMES else [])]
    if base[0] == "Δ" and base[1:]:
        bases += [f"Delta{joint}{it}" for joint in ("", " ", "_") for it in spellings(base[1:])]
    endings = [""]
    if subscript:
        ways = {subscript, GREEK_NAMES.get(subscript, subscript)}
        endings = [ending for it in ways for ending in (f"_{it}", f"_{{{it}}}")]
        endings += [subscript] * subscript.isdigit()
    return [f"{base}{ending}{key[len(stem) :]}" for base in bases for ending in endings]


def is_label(text: str) -> bool:
    """Whether it only names a value, as `v_0`, `ΔE`, `f(x)`, `|F|`, `dy/dx` and `area` do."""
    text = re.sub(r"(?<=[A-Za-z])-(?=[a-z]{4})", " ", " ".join(unmarked(text).split()))
    if ":" in text and len(text) <= _LONGEST_LABEL:  # AB:BC
        return all(is_variable(term.strip()) and not words_in(term) for term in text.split(":"))
    if len(text) > _LONGEST_LABEL or not _LABEL.fullmatch(text) or text.startswith("π"):
        return False
    if re.match(r"[^fghPE][^(]*\(.*[^(^,=<>][+-]", text):
        return False  # x(x + 1) is a product
    runs = re.findall(r"[^\W\d_]+", re.sub(rf"_{BRACED}|_\w+|(?<=.)\(.*\)", "", text))
    is_worked_out = any(FUNCTIONS.get(run, "max") not in ("max", "min", "root") for run in runs)
    is_called = any(run in FUNCTIONS for run in runs) and "(" in text
    return bool(runs) and not is_called and not is_worked_out and "pi" not in runs


def is_variable(text: str) -> bool:
    with suppress(InputError):
        return len(text) <= _LONGEST_LABEL and " " not in text and bool(variable_key(text))
    return False


def may_be_one_name(one: str, other: str) -> bool:
    """`v` may be `v_f`, `y` may be `f(x)`, and "speed" may be anything. `x` is not `y`."""
    if words_in(one) or words_in(other):
        return not (words_in(one) and words_in(other)) or _stem(one) == _stem(other)
    a, b = label_key(one), label_key(other)
    if "y" in (a, b) and re.match(r"[^\W\d](?:\^-1)?\(", a if b == "y" else b):
        return True
    subscripts = {it.partition("_")[2].partition("(")[0] for it in (a, b)} - {""}
    arguments = {it.partition("(")[2] for it in (a, b)} - {""}
    return a == b or (_stem(a) == _stem(b) and len(subscripts) < 2 and len(arguments) < 2)


def _stem(label: str) -> str:
    return re.sub(r"_[^'(]*|\(.*", "", label_key(label)).casefold()


def label_key(label: str) -> str:
    label = re.sub(r"[A-Za-z]+", lambda run: GREEK.get(run[0], run[0]), unmarked(label))
    return re.sub(r"[\s{}\\]", "", re.sub(r"(?<=[^\W\d_])(?=[0-9])", "_", label))


def run_in_order(labels: list[str]) -> bool:
    """Whether names have an order of their own, and stand in it: x, y, z or a_1, a_2."""
    if labels in (["r", "θ"], ["r", "θ", "φ"]):
        return True
    return all(
        len(a) == len(b) and [ord(y) - ord(x) for x, y in zip(a, b, strict=True) if x != y] == [1]
        for a, b in pairwise(labels)
    )


def words_in(text: str) -> list[re.Match[str]]:
    """As a product, "listen" would equal "silent". `xy`, `mgh` and `abc` are products."""
    is_formula = bool(re.search(r"[+*/^=\\(){}\[\]|_]", text))
    found = []
    for run in _RUN.finditer(text):
        if word := run["upright"]:
            is_one = len(word) > 1 and word not in _MATHEMATICAL
        else:
            before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
            stands_alone = before in " (" and after in " ,.:;)" and (before, after) != ("(", ")")
            is_one = bool(run["plain"]) and _is_word(run["plain"], is_formula, stands_alone)
        found += [run] * is_one
    return found


def _is_word(run: str, is_in_formula: bool, stands_alone: bool) -> bool:
    if len(run) < 2 or run in _MATHEMATICAL or _GLUED.fullmatch(run):
        return False
    if is_in_formula and not (stands_alone and (run[1:].islower() or len(run) > 4)):
        return False
    letters = [letter for letter in run.lower() if letter not in GREEK_NAMES]
    plain = unicodedata.normalize("NFD", "".join(letters))
    if run.lower() in _SHORT_WORDS.split() or re.search("[\u0300\u0301\u0303\u0370-\uffff]", plain):
        return True
    in_a_row = all(ord(b) - ord(a) == 1 for a, b in pairwise(sorted(letters)))
    return len(letters) > 2 and not in_a_row and any(letter in "aeiouy" for letter in letters)


def _key(name: str, base: str, subscript: str | None) -> str:
    if CONSTANTS.get(base) == "pi" or (base.isascii() and base in FUNCTIONS):
        raise _no_name(name)
    return f"{base}_{subscript}" if subscript else base


def _no_name(name: str) -> InputError:
    return InputError(
        "“{name}” cannot name a variable. Use letters and perhaps a subscript, such as x, "
        "theta or v_0.",
        name=name,
    )
