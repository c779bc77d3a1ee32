"""A formula as one line of plain text, like (x² + 1)/3, for where it cannot be drawn."""

import re
import xml.etree.ElementTree as ET
from functools import lru_cache

from lacre.drawing import maths

_RAISED = dict(zip("0123456789+−=()ni∘′″*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ°′″*", strict=True))
_LOWERED = dict(zip("0123456789+−=()aeijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₓ", strict=True))
_SCRIPTS = {"msup": "^", "msub": "_", "munder": "_", "msubsup": "_^", "munderover": "_^"}
_ACCENTS = {
    "→": "\N{COMBINING RIGHT ARROW ABOVE}",
    "˙": "\N{COMBINING DOT ABOVE}",
    "¨": "\N{COMBINING DIAERESIS}",
    "~": "\N{COMBINING TILDE}",
}
_SPACED = set("=≠<>≤≥≈≡∼→⇒⇔∈⊂⊆∪∩+−±×÷")
_ONE_TERM = re.compile(r"√?(?:[\d.,]+|[^\W\d])[⁰¹²³⁴-⁹₀-₉!′]*|\([^()]*\)|.")


@lru_cache(maxsize=4096)
def spell(source: str) -> str | None:
    """For an item's own text, since it is cached. None if the formula cannot be read."""
    try:
        return " ".join(_spelt(maths.as_mathml(source, display=False)).split())
    except maths.FormulaError:
        return None


def _spelt(element: ET.Element) -> str:
    parts = [_spelt(child) for child in element]
    match element.tag, parts:
        case "mfrac", [above, below] if element.get("linethickness") == "0":
            return f"{above}; {below}"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mroot", [base, degree]:
            return f"{_script(degree, '^')}√{_grouped(base)}"
        case tag, [base, *scripts] if tag in _SCRIPTS:
            return base.rstrip() + "".join(map(_script, scripts, _SCRIPTS[tag]))
        case "mover", [base, "―" | "¯"]:
            return "".join(f"{letter}\N{COMBINING OVERLINE}" for letter in base)
        case "mover", [base, accent] if accent in _ACCENTS:
            return _grouped(base) + _ACCENTS[accent]
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
        case "mspace" | "mphantom", _:
            return " "
        case "mi" | "mo", [] if len(name := element.text or "") > 1:
            return f" {name} "
    return (element.text or "") + _in_a_row(element, parts)


def _in_a_row(row: ET.Element, parts: list[str]) -> str:
    line = ""
    for place, (child, part) in enumerate(zip(row, parts, strict=True)):
        is_a_sign = line.rstrip()[-1:] in {"", "(", "[", ",", *_SPACED}
        if part in _SPACED and not is_a_sign:
            line += f" {part} "
        elif child.tag == "mfrac" and len(parts) > 1:
            # Set close to its neighbours, 2 1/2 would read as 21/2, and 1/2 x as 1/(2x).
            is_followed = place + 1 < len(parts) and row[place + 1].tag != "mo"
            line += " " * line[-1:].isalnum() + part + " " * is_followed
        else:
            line += part
    return line


def _script(text: str, mark: str) -> str:
    tight, small = text.replace(" ", ""), _RAISED if mark == "^" else _LOWERED
    if set(tight) <= set(small):
        return "".join(small[character] for character in tight)
    return f"{mark}{_grouped(text)} "


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
