"""Plain text, Unicode and LaTeX brought to one notation, before any of it is read."""

import re
import unicodedata

from lacre.answers.exact.commands import ARROW, LETTER, as_signs
from lacre.errors import InputError

MAX_CHARACTERS = 20_000
REALS = "\N{DOUBLE-STRUCK CAPITAL R}"

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣ]+")
_SUBSCRIPTS = re.compile("[₀-₉ₐ-ₜᵢⱼ]+")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_LOOKALIKES = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("·⋅∙∗•", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("′’", "'")
    | dict.fromkeys("≃≅", "≈")
    | dict(zip("~〈〉⩽⩾∣⊙⋯∆ℏ∘\u0305", " ⟨⟩≤≥|☉…Δħ°\u0304", strict=True))
    | {"ℝ": r"\mathbb{R}"}
)
_DRESSING = re.compile(
    r"\\(?:boxed|fbox|mbox|operatorname|text(?:rm|bf|it|normal)?|math(?:rm|bf|it|sf)|boldsymbol)"
    r" ?\{|\\[{}]|[{}]"
)
BRACED = r"\{[^{}]{0,60}(?:\{[^{}]{0,60}\}[^{}]{0,60}){0,3}\}"
_END = r"[^][;,]{1,60}"
_REWRITES = [
    (re.compile(pattern), rewritten)
    for pattern, rewritten in (
        (r"\*\*", "^"),
        (r"\+/-|(?:^|(?<==)) ?\+-", "±"),
        (r"(?<=[0-9])\^(?:o\b|\{o\})", "°"),
        (r"(?<=[0-9])(?:\^\{?)?⁅(?:st|nd|rd|th)⁆\}?$", ""),
        (r"<<", "≪"),
        (r">>", "≫"),
        (r"<=", "≤"),
        (r"(?<=[0-9A-F]) ?\(⁅?(?:in⁆? ⁅?|en⁆? ⁅?)?base⁆? ([0-9]{1,2})\)", r" base \1"),
        (r">=", "≥"),
        (r"(?<= )!=|=/=|\\not ?=", "≠"),
        (r"==|:=", "="),
        (r"\.\.\.", "…"),
        (r"(^|= ?)<([^<>=]{1,200},[^<>=]{1,200})>$", r"\1⟨\2⟩"),
        (r"\\mathbb ?(?:\{R\}|R)", REALS),
        (r"\\(?:overset|stackrel) ?\{ ?\\circ ?\} ?\{ ?⁅?A⁆? ?\}", "Å"),
        (r"(?:\{ ?\})? ?\^ ?(?:\{ ?(?:\\circ|°) ?\}|\\circ|°)", "°"),
        (r" ?\^ ?(?:\{ ?('{1,3}) ?('?) ?\}|('))", r"\1\2\3"),
        (r" ?\^ ?\{ ?(') ?([0-9]) ?\}", r"\1^{\2}"),
        (r" '", "'"),
        (r" ?_ ?", "_"),
        (r"_(?:\{ ?[⁅\\]?([^\W_]{1,24})⁆? ?\}|⁅(\w{1,24})⁆|\\(max|min)\b)", r"_{\1\2\3}"),
        (rf"('{{1,3}}|\^(?:[\w*]|{BRACED}))(_(?:\w|{BRACED}))", r"\2\1"),
        (rf"([Δδ]) (?={LETTER})", r"\1"),
        (r"(?<=\d) ?[xX×] ?(?=10 ?\^)", "*"),
        (r"\b([0-9]{1,3})° ?([0-9]{1,2})' ?([0-9.]{1,6})(?:''|\")", r"(\1+\2/60+\3/3600)°"),
        (r"\b([0-9]{1,3})° ?([0-9.]{1,6})'(?!')", r"(\1+\2/60)°"),
        (r"\{([^{}]{1,60})\\choose(?![a-z])([^{}]{1,60})\}", r"\\binom{\1}{\2}"),
        (r"\{([^{}]{1,60})\\over(?![a-z])([^{}]{1,60})\}", r"\\frac{\1}{\2}"),
        (rf"(^|[∪U∈=] ?)\]({_END}[,;]{_END}[][])", r"\1(\2"),  # ]0, 1[ is (0, 1)
        (rf"((?:^|[∪U∈=] ?)[\[(]{_END}[,;]{_END})\[(?= ?(?:[∪U]|$))", r"\1)"),
        (r"(?<=[)\]}]) ?⁅?(?:U|u|union)⁆? ?(?=[(\[{][^,;]{1,60}[,;}])(?<=[ U])", " ∪ "),
        (r"\\(min|max)(?![a-z]| ?[(\[{_])", r"⁅\1imum⁆"),
        (r"(?<!or|nd)(?<![,;=∪∩⁆]) \(([^(),]{1,30}[<>≤≥][^(),]{1,30})\)(?=;|$)", r" ⁅if⁆ \1"),
        (r"(?<=[0-9]) ?⁅?thousand\b⁆?", "*10^{3}"),
        (r"(?<=[0-9]) ?⁅?(?:millions?|millón|millones)\b⁆?", "*10^{6}"),
        (r"(?<=[0-9]) ?⁅?billions?\b⁆?", "*10^{9}"),
    )
]
_DELIMITER = re.compile(r"\\\\|\\\$|\$\$?|\\[()\[\]]")
_UNMARKED = str.maketrans({"⁅": None, "⁆": None, ARROW: None, "×": "*"})


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError("This is too long for an answer.")


def undressed(text: str) -> str:
    """Without what only dresses an answer: emphasis, dollars, boxes, fonts and a full stop.

    A text is sealed as this leaves it, so it is part of the stored format.
    """
    text = _without_emphasis(text)
    text = re.sub(r"\\?\$|\\[()\[\]]", "", text) if _is_set_as_maths(text) else text
    return _without_full_stop(_without_fonts(text).strip())


def unified(text: str) -> str:
    return rewritten(in_signs(text))


def in_signs(text: str) -> str:
    """Bars that LaTeX marks as opening or closing become ⟦ and ⟧. See `as_signs` for the rest."""
    if re.search("[\ud800-\udfff]", text):
        raise InputError("“{what}” is not understood here.", what="\N{REPLACEMENT CHARACTER}")
    text = _without_emphasis(text)
    if "\\begin" not in text:  # escaped once too often, on its way through JSON
        text = re.sub(r"\\\\(?=[a-z]{2})", r"\\", text)
    text = _without_delimiters(text)
    if not text.isascii():
        text = _SUPERSCRIPTS.sub(r"^{\g<0>}", text.replace("º", "°").replace("˚", "°"))
        text = _VULGAR.sub(_as_fraction, _SUBSCRIPTS.sub(r"_{\g<0>}", text))
        text = unicodedata.normalize("NFKC", text.translate(_LOOKALIKES))
    check_length(text)
    text = re.sub(r"(?<=[0-9]),\\! ?(?=[0-9]{3})", " ", text).translate(_LOOKALIKES)
    return _without_full_stop(" ".join(unicodedata.normalize("NFC", as_signs(text)).split()))


def rewritten(text: str) -> str:
    """With one way to write what has several. It would alter words, so a text goes without."""
    for pattern, way in _REWRITES:
        text = pattern.sub(way, text)
    check_length(text)
    return _without_full_stop(" ".join(text.replace("⏎", "; ").split()).rstrip(" ,;"))


def unmarked(text: str) -> str:
    """Unified text without its notes of what was upright, bold or a cross."""
    return text.translate(_UNMARKED)


def _without_emphasis(text: str) -> str:
    check_length(text)
    visible = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    text = " ".join(visible.split())
    text = text if text.endswith(r"\right.") else _without_full_stop(text)
    for mark in ("**", "`"):
        if text.startswith(mark) and text.endswith(mark):
            text = text.strip(mark)
    return text


def _without_delimiters(text: str) -> str:
    """Dollar signs that all come before a numeral are money."""
    if "$" in text and not re.search(r"(?<!\\)\$(?! ?-?\.?[0-9])", text):
        return text

    def replace(found: re.Match[str]) -> str:
        return found[0] if found[0] in ("\\\\", r"\$") else "\0"

    text = _DELIMITER.sub(replace, text.replace("\0", "\N{REPLACEMENT CHARACTER}"))
    # Two equations, each set by itself, are a list.
    text = re.sub("(=[^\0=]*+)\0 ?\0(?=[^\0=+-]{1,40}=)", r"\1; ", text)
    return re.sub("(?<=[A-Za-z])\0(?=[A-Za-z])", " ", text).replace("\0", "").strip()


def _is_set_as_maths(text: str) -> bool:
    return text.startswith(("$", r"\(", r"\[")) and text.endswith(("$", r"\)", r"\]"))


def _without_full_stop(text: str) -> str:
    return text if text.endswith("..") else text.removesuffix(".").rstrip()


def _without_fonts(text: str) -> str:
    """`\\text{m}` becomes `m`. Other braces stay, since they group."""
    closers: list[str] = []

    def replace(found: re.Match[str]) -> str:
        if found[0] == "}":
            return closers.pop() if closers else "}"
        if found[0] in (r"\{", r"\}"):
            return found[0]
        closers.append("}" if found[0] == "{" else "")
        if found[0] == "{":
            return "{"
        follows_command = re.search(
            r"\\[a-zA-Z]+$", text[max(0, found.start() - 12) : found.start()]
        )
        return " " if follows_command else ""

    return _DRESSING.sub(replace, text)


def _as_fraction(found: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKC", found[0]).split("⁄")
    return rf"\frac{{{top}}}{{{bottom}}}"
