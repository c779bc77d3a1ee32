"""A LaTeX formula as outlines. Pages, paper and vision images all draw these same outlines."""

import re
import threading
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise

from lacre.errors import InputError
from lacre.notes import Note

MAX_SOURCE = 2000
MAX_DEPTH = 12
MAX_EMS = 400
MAX_WORK = 8000
"""In the units of `work`: about two seconds."""
UNITS = 100
"""Units of a formula's own coordinates in one em."""
SCALE = 1.1
"""The maths font has small letters, so it is set this much larger than the text around it."""

_FONT_LOCK = threading.Lock()  # ziamath reads glyphs through one shared file position
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_OPENERS, _CLOSERS = ("{", r"\left", r"\begin"), ("}", r"\right", r"\end")
# Macros can expand without bound, and the others reach outside the formula.
_REFUSED = re.compile(
    r"\\(?:(?:re)?new(?:command|environment)|[gex]?def|let|href|url|style|class)(?![a-zA-Z])"
)
_SIZES = re.compile(r"(?<!\\)\\(?:tiny|scriptsize|small|[lL]arge|LARGE|[hH]uge)(?![a-zA-Z])")
_ENVIRONMENT = re.compile(r"(?:[pbBvV]|small)?matrix\*?|array|cases|align(?:ed|\*)?|split|gather")
_SYNONYMS = {
    r"\\AA(?![a-zA-Z]) ?": "Å",
    r"\\textmu(?![a-zA-Z]) ?": "μ",
    r"\\bmod(?![a-zA-Z])": r"\\;\\mathrm{mod}\\;",
    r"\{dcases\}": "{cases}",
}
"""For what the converter lacks, or runs together."""
_ARITY = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}
_ROWS = ("math", "mrow", "mtd", "mpadded", "mphantom")
_WHOLE = ("mi", "mn", "mrow", "mfrac", "msqrt", "msub", "msup", "msubsup")
_SHAPES = ("path", "rect", "ellipse")
_GEOMETRY = ("d", "x", "y", "width", "height", "cx", "cy", "rx", "ry", "stroke-width")


class FormulaError(InputError):
    """Why a formula cannot be drawn."""

    def __init__(self, reason: Note) -> None:
        super().__init__(reason.wording, **reason.values)


@dataclass(frozen=True)
class Formula:
    """SVG shapes with the baseline at y = 0, and their extent, in `UNITS`."""

    shapes: str
    left: float
    width: float
    ascent: float
    descent: float


def typeset_afresh(source: str, display: bool = False) -> Formula:
    """For an answer, of which nothing may be cached."""
    mathml = as_mathml(source, display)
    if _work_within(mathml) > MAX_WORK:
        raise FormulaError(Note("it is nested too deeply"))
    with _FONT_LOCK:
        return _drawn(mathml)


typeset = lru_cache(maxsize=512)(typeset_afresh)
"""For an item's own text."""


@lru_cache(maxsize=512)
def work(source: str, display: bool) -> int:
    try:
        return _work_within(as_mathml(source, display))
    except FormulaError:
        return 0


def _work_within(element: ET.Element) -> int:
    """How many elements ziamath would lay out. It sets each row twice, so nesting compounds."""
    passes = 2 if element.tag in _ROWS else 1
    return 1 + len(element.text or "") // 4 + passes * sum(map(_work_within, element))


def _drawn(mathml: ET.Element) -> Formula:
    from ziamath.config import config  # slow to load, and most items have no maths
    from ziamath.zmath import Math

    config.minsizefraction = 0.62  # a script within a script must still be legible
    config.svg2 = False  # plain paths: symbols would share their ids across a page
    try:
        drawn = Math(mathml, size=UNITS)
        letters = "".join("".join(mathml.itertext()).split())
        if absent := [c for c in letters if c.isprintable() and not drawn.font.glyphindex(c)]:
            raise FormulaError(Note("the maths font lacks “{letter}”", letter=absent[0]))
        shapes = "".join(_shapes(drawn.svgxml()))
    except FormulaError:
        raise
    except Exception:  # noqa: BLE001 (it raises whatever its layout trips over)
        raise FormulaError(Note("it is not well-formed LaTeX")) from None
    box, bleed = drawn.node.bbox, UNITS * 0.06  # slanted letters overhang their box
    width, height = box.xmax - box.xmin, box.ymax - box.ymin
    if not shapes or not (0 < width <= MAX_EMS * UNITS and 0 < height <= MAX_EMS * UNITS):
        raise FormulaError(Note("it is empty or too large"))
    return Formula(shapes, box.xmin - bleed, width + 2 * bleed, box.ymax + bleed, bleed - box.ymin)


def breakable_parts(source: str) -> list[str]:
    """The formula cut where a line may end: after a comma, relation or plus outside any group."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(source):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        is_script = parts[-1].endswith(("^", "_"))
        parts[-1] += token
        if not depth and not is_script and token in (",", ";", "=", "+", r"\approx"):
            parts.append("")
    return [part for part in parts if part.strip()]


def _check_source(source: str) -> None:
    if len(source) > MAX_SOURCE:
        raise FormulaError(Note("it is over {most} characters long", most=MAX_SOURCE))
    if refused := _REFUSED.search(source):
        raise FormulaError(Note("{command} is not supported", command=refused[0]))
    for name in re.findall(r"\\begin\s*\{([^{}]*)\}", source):
        if not _ENVIRONMENT.fullmatch(name):
            raise FormulaError(Note("{command} is not supported", command=name))
    depth = 0
    for token in _TOKEN.findall(source):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        if depth < 0:
            break
        if depth > MAX_DEPTH:
            raise FormulaError(Note("it is nested too deeply"))
    if depth:
        raise FormulaError(Note("its brackets do not pair up"))


def as_mathml(source: str, display: bool) -> ET.Element:
    from ziamath.tex import tex2mml

    for pattern, known in _SYNONYMS.items():
        source = re.sub(rf"(?<!\\){pattern}", known, source)
    _check_source(source)
    source = _SIZES.sub("", source)  # the page sets the size, which keeps it legible
    # To LaTeX a bare % starts a comment, which would silently drop the rest.
    source = re.sub(r"(?<!\\)%", r"\\%", source)
    source = re.sub(r"(?:\\\\\s*+)++(?=\\end)", "", source)  # ziamath cannot size an empty row
    try:
        markup = tex2mml(source, inline=not display)
        markup = re.sub(r"(<mtext[^>]*>)(.*?)(?=</mtext>)", _as_text, markup)
        mathml = ET.fromstring(re.sub(r' xmlns="[^"]*"', "", markup, count=1))  # noqa: S314 (no DTD)
    except Exception:  # noqa: BLE001 (the converter's errors share no base class)
        raise FormulaError(Note("it is not well-formed LaTeX")) from None
    _check_mathml(mathml)
    for row in mathml:
        _unwrap_rows(row)
    for table in mathml.iter("mtable"):
        _part_columns(table)
    for row in mathml.iter("mrow"):
        for before, sign in pairwise(it for it in row if (it.text or "").strip() or len(it)):
            begins = before.get("form") == "prefix" or before.text in (",", ";")
            if begins and sign.text in ("−", "+", "±"):
                sign.set("form", "prefix")  # as in an interval from −∞, which subtracts nothing
    return mathml


def _part_columns(table: ET.Element) -> None:
    """ziamath sets a row of 1 and 2 almost as 12, and omits an augmented matrix's bar."""
    if "displaystyle" not in table.attrib:  # which is an alignment, whose columns are one formula
        table.attrib.setdefault("columnspacing", "0.8em")
    for place, line in reversed(list(enumerate(table.get("columnlines", "").split(), 1))):
        for row in table:
            if line != "none" and place < len(row):
                row.insert(place, bar := ET.Element("mtd"))
                ET.SubElement(bar, "mtext").text = "|"


def _unwrap_rows(element: ET.Element) -> None:
    """A row of one changes nothing, and doubles the work for all that is within it."""
    for place, child in enumerate(element):
        _unwrap_rows(child)
        if child.tag == "mrow" and len(child) == 1 and not child.attrib and child[0].tag in _WHOLE:
            element[place] = child[0]


def _as_text(found: re.Match[str]) -> str:
    """The converter copies \\text{…} as it is, with neither LaTeX's escapes nor XML's."""
    return found[1] + escape(re.sub(r"\\([%$&#_{}])", r"\1", unescape(found[2])))


def _check_mathml(element: ET.Element, depth: int = 0) -> None:
    """ziamath would print an unknown command's name, and build a brace of any size."""
    if unknown := re.search(r"\\[a-zA-Z]+", element.text or ""):
        raise FormulaError(Note("{command} is not supported", command=unknown[0]))
    if len(element) < _ARITY.get(element.tag, 0):
        raise FormulaError(Note("it is not well-formed LaTeX"))
    if depth > 2 * MAX_DEPTH:
        raise FormulaError(Note("it is nested too deeply"))
    for name, value in element.attrib.items():
        if "color" not in name and re.search(r"(?<![.\d])\d{3,}(?![\d%])|\de\d", value):
            raise FormulaError(Note("it is empty or too large"))
    for child in element:
        _check_mathml(child, depth + 1)


def _shapes(svg: ET.Element) -> Iterator[str]:
    """Written afresh from geometry and colours alone, so that no source text gets through."""
    for element in svg.iter():
        if element.tag not in _SHAPES:
            continue
        kept = {name: element.attrib[name] for name in _GEOMETRY if name in element.attrib}
        for name in ("fill", "stroke"):
            if colour := element.get(name):
                is_own = colour != "black" and re.fullmatch(r"[a-z]+|#[0-9a-fA-F]{3,6}", colour)
                kept[name] = colour if is_own else "currentColor"
        attributes = " ".join(f'{name}="{escape(value)}"' for name, value in kept.items())
        yield f"<{element.tag} {attributes}/>"
