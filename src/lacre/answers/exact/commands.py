"""LaTeX's commands, fonts and environments, turned into single signs."""

import re

from lacre.answers.exact.vocabulary import GREEK

ARROW = "\N{COMBINING RIGHT ARROW ABOVE}"
HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"
ACCENTS = {
    "hat": HAT,
    "dot": "\N{COMBINING DOT ABOVE}",
    "ddot": "\N{COMBINING DIAERESIS}",
    "bar": "\N{COMBINING MACRON}",
    "tilde": "\N{COMBINING TILDE}",
    "check": "\N{COMBINING CARON}",
    "mathring": "\N{COMBINING RING ABOVE}",
    "mathcal": "\N{COMBINING CEDILLA}",  # any mark would do: it only must not be the plain letter
}
LETTER = r"[^\W\d_][\u0300-\u036f\u20d7]{0,4}"

_SIGNS = {
    "*": "cdot cdotp ast bullet", "×": "times", "/": "div", "±": "pm", "∓": "mp", "∞": "infty",
    "≈": "approx simeq approxeq cong doteq", "∈": "in", "≤": "le leq leqslant leqq",
    "<": "lt",
    "≥": "ge geq geqslant geqq", ">": "gt", "≠": "ne neq", "∝": "propto", "∼": "sim", "≡": "equiv",
    "∪": "cup", "∩": "cap", "∖": "setminus backslash smallsetminus",
    "∅": "emptyset varnothing oslash",
    "→": "to rightarrow longrightarrow", "↔": "leftrightarrow", "≪": "ll", "≫": "gg",
    ":": "colon", "°": "degree",
    "%": "%", "l": "ell", "i": "imath", "j": "jmath", "{": "{ lbrace", "}": "} rbrace",
    "[": "lbrack", "]": "rbrack", "⟨": "langle", "⟩": "rangle", "⌊": "lfloor", "⌋": "rfloor",
    "⌈": "lceil", "⌉": "rceil", "⟦": "lvert", "⟧": "rvert", "|": "vert mid", "‖": "| lVert rVert",
    "∂": "partial", "∇": "nabla", "∑": "sum", "∏": "prod", "∫": "int", "…": "dots ldots cdots",
    "∠": "angle measuredangle", "△": "triangle", "☉": "odot", "⊕": "oplus", "⊥": "perp",
    "∥": "parallel", "†": "dagger", "↑": "uparrow", "↓": "downarrow", "'": "prime", "Å": "AA",
    "$": "$ textdollar", "€": "euro", "£": "pounds", "Π": "Pi", "Ω": "ohm", "⏎": "\\ cr",
    " or ": "lor vee", " and ": "land wedge", " mod ": "bmod mod", " ": "quad qquad , ; : enspace",
    r"\frac": "dfrac tfrac cfrac nicefrac", r"\binom": "dbinom tbinom", r"\hat": "widehat",
    r"\bar": "overline", r"\tilde": "widetilde", r"\mathcal": "mathscr", r"\vec": "overrightarrow",
    "": "! displaystyle textstyle left right middle big bigl bigr Big Bigl Bigr bigg biggl biggr "
    "Bigg Biggl Biggr limits nolimits hline",
}  # fmt: skip
_COMMANDS = {
    **GREEK,
    **{f"var{name}": GREEK[name] for name in ("epsilon", "theta", "phi", "rho", "kappa")},
    **{name: sign for sign, names in _SIGNS.items() for name in names.split()},
    " ": " ",
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_UPRIGHT = ("text", "textrm", "textbf", "textit", "textnormal", "textsf", "mbox", "mathrm", "rm")
_BOLD = ("mathbf", "boldsymbol", "bm", "vec")
_PLAIN = ("boxed", "fbox", "operatorname", "mathit", "mathsf", "underline")
_FONT = "|".join((*_UPRIGHT, *_BOLD, *_PLAIN, *ACCENTS))
_BARE_FONT = re.compile(rf"\\(?!rm)({_FONT})(?![A-Za-z]) ?([^\W_])")
_GROUPING = re.compile(rf"\\({_FONT}) ?\{{|\{{ ?\\(rm)(?![a-z])|[{{}}]")
_SYMBOL = re.compile(rf"({LETTER})((?:_(?:\w|\{{[^{{}}]{{1,24}}\}})|'|\^\{{'+\}})*)")
_RUN = re.compile(r"\\[A-Za-z]+|([^\W\d_]+)")
_ENVIRONMENT = re.compile(
    r"\\begin ?\{([A-Za-z]{1,12})\*?\}(?: ?\{[lcr| ]{1,40}\})?"
    r"((?:(?!\\begin|\\end).)*+)\\end ?\{[A-Za-z*]{1,13}\}"
)
_WIDE_SPACE = re.compile(r" ?\\q?quad ?(?=(?!\\text|\\q)[\\\w'{}]{1,24} ?=)")
_MAX_FONTS = 40


def as_signs(text: str) -> str:
    """Upright letters are put between ⁅ and ⁆, and a matrix between ⟬ and ⟭."""
    text = re.sub(r"\\left ?\|", "⟦", re.sub(r"\\right ?\|", "⟧", text))
    text = re.sub(r"\\\\ ?\[[0-9.]{1,5} ?(?:pt|mm|ex|em)\]", r"\\\\", text)
    text = re.sub(r"\\left ?\\\{ ?(?=\\begin)(.{0,2000}?)\\right ?\.", _as_cases, text, count=4)
    text = re.sub(r"\\(?:left|right) ?\.", "", text)
    text = re.sub(r"\\pmod ?(?:\{([^{}]{1,40})\}|(\w))", r" mod \1\2", text)
    text = _COMMAND.sub(_as_sign, _WIDE_SPACE.sub(_between_statements, text))
    for _ in range(2):  # a matrix within aligned rows
        text = _ENVIRONMENT.sub(_as_rows, text)
    return _without_fonts(_BARE_FONT.sub(r"\\\1{\2}", text)).replace("⁆⁅", "")


def _between_statements(found: re.Match[str]) -> str:
    """`x = 1 \\quad y = 2` is a list, unless a word or a comma joins them already."""
    before = found.string[max(0, found.start() - 400) : found.start()]
    is_joined = re.search(r"(?:[,;&\\]|\b(?:or|and|o|y|if|for|at|whe\w+|with) ?\}?)$", before[-12:])
    return "; " if "=" in before and not is_joined else found[0]


def _as_cases(found: re.Match[str]) -> str:
    return found[1].replace("{array}", "{cases}")


def _as_sign(found: re.Match[str]) -> str:
    sign = _COMMANDS.get(found[1], found[0])
    before = found.string[max(0, found.start() - 12) : found.start()]
    would_join = sign[:1].isascii() and sign[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before)
    return f" {sign}" if would_join else sign


def _as_rows(found: re.Match[str]) -> str:
    kind, rows = found[1], [row.strip() for row in found[2].split("⏎") if row.strip()]
    if kind.endswith("matrix") or (kind == "array" and "=" not in found[2]):
        grid = f"⟬{'↵'.join(rows).replace('&', '⇥')}⟭"
        return {"vmatrix": f"⟦{grid}⟧", "Vmatrix": f"‖{grid}‖"}.get(kind, grid)
    if kind.endswith("cases"):
        rows = [re.sub(r",? ?&(?! ?=)", r" \\text{if} ", row, count=1) for row in rows]
    rows = [row.replace("&", " ").strip(" ,;.") for row in rows]
    return "".join(
        f" {row}" if not place or row.startswith(tuple("=≈+")) else f"; {row}"
        for place, row in enumerate(rows)
    )


def _without_fonts(text: str) -> str:
    """Other braces stay, since they group."""
    pieces: list[str] = []
    opened: list[tuple[str, int]] = []
    place = fonts = 0
    for found in _GROUPING.finditer(text):
        pieces.append(text[place : found.start()])
        place = found.end()
        if found[0] != "}":
            font = (found[1] or found[2] or "") if fonts < _MAX_FONTS else ""
            fonts += bool(font)
            opened.append((font, len(pieces)))
            pieces.append(found[0])
        elif opened and (last := opened.pop())[0]:
            fonts -= 1
            font, start = last
            follows_command = re.search(r"\\[a-zA-Z]+$", pieces[start - 1][-13:])
            inside = _in_font(font, "".join(pieces[start + 1 :]))
            pieces[start:] = [" " * bool(follows_command) + inside]
        else:
            pieces.append("}")
    return re.sub(r"\\rm(?![a-z])", "", "".join([*pieces, text[place:]]))


def _in_font(font: str, inside: str) -> str:
    if font in _PLAIN:
        return inside
    unmarked = re.sub("[⁅⁆]", "", inside)
    if font in _UPRIGHT:
        return _RUN.sub(lambda run: f"⁅{run[0]}⁆" if run[1] else run[0], unmarked)
    if symbol := _SYMBOL.fullmatch(unmarked.strip()):
        letter = symbol[1].replace(ARROW, "") + ACCENTS.get(font, "")
        return f" {letter}{ARROW * (font in _BOLD or ARROW in symbol[1])}{symbol[2]} "
    return inside if font in _BOLD and font != "vec" else rf"\{font}{{{inside}}}"
