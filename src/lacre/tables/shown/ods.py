"""How an ods's cells are dressed. The file holds the text that each one shows."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from xml.etree.ElementTree import Element

from lacre.tables.pictures import Place, tree_of
from lacre.tables.shown.cells import GENERAL, Fault, Font, Look, Looks, Run

_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_MOST_DEPTH = 20

Properties = dict[str, str]


class _Styles:
    def __init__(self, *trees: Element) -> None:
        self._styles = {
            (it.get("family"), it.get("name")): it for tree in trees for it in tree.iter("style")
        }

    def of(self, family: str, name: str | None) -> Properties:
        """Its own and those that it inherits."""
        found: Properties = {}
        for _ in range(_MOST_DEPTH):
            if (style := self._styles.get((family, name))) is None:
                break
            text = style.find("text-properties")
            found = style.attrib | ({} if text is None else text.attrib) | found
            name = style.get("parent-style-name")
        return found


def ods_looks(data: bytes, names: Sequence[str]) -> Looks:
    """Call it only on a workbook whose repeats are known to be within its limits."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [it for it in ("styles.xml", "content.xml") if it in archive.namelist()]
        trees = [tree_of(archive, part) for part in parts]
    default = trees[0].find(".//default-style/text-properties[@language][@country]")
    locale = None if default is None else "{language}-{country}".format_map(default.attrib)
    tables = {it.get("name"): it for it in trees[-1].iterfind("body/spreadsheet/table")}
    styles = _Styles(*trees)
    return Looks({name: dict(_looks(tables[name], styles)) for name in names}, locale)


def _looks(table: Element, styles: _Styles) -> Iterator[tuple[Place, Look]]:
    columns = list(_repeated(table.iter("table-column"), "columns"))
    for down, row in _repeated(table.iter("table-row"), "rows"):
        for across, cell in _repeated(row, "columns"):
            for place in product(down, across) if "value-type" in cell.attrib else ():
                defaults = (row, *(it for span, it in columns if place[1] in span))
                inherited = (it.get("default-cell-style-name") for it in defaults)
                name = cell.get("style-name") or next(filter(None, inherited), None)
                look = _look(cell, styles.of("table-cell", name), styles)
                is_hidden = any(it.get("visibility", "visible") != "visible" for it in defaults)
                yield place, replace(look, is_hidden=is_hidden)


def _repeated(elements: Iterable[Element], what: str) -> Iterator[tuple[range, Element]]:
    span = range(1)
    for element in elements:
        span = range(span.stop, span.stop + int(element.get(f"number-{what}-repeated", 1)))
        yield span, element


def _look(cell: Element, style: Properties, styles: _Styles) -> Look:
    font, kind = _font(style), cell.get("value-type")
    if kind == "error":
        return Look(fault=Fault.ERROR)
    lines = ((Run("\n", font), *_runs(it, style, styles)) for it in cell.findall("p"))
    runs = tuple(run for line in lines for run in line)[1:]
    text = "".join(run.text for run in runs)
    # A script writes no text for a number, or one such as 3.0 that is not what is shown.
    if kind == "float" and "data-style-name" not in style and text in ("", cell.get("value")):
        return Look(GENERAL, font)
    if kind != "string" and not text.strip("# "):
        return Look(fault=Fault.FORMAT)
    return Look(None, font, runs)


def _runs(element: Element, style: Properties, styles: _Styles) -> Iterator[Run]:
    font = _font(style)
    yield Run(_SPACES.get(element.tag) or element.text or "", font)
    if element.tag == "s":
        yield Run(" " * min(int(element.get("c", 1)) - 1, 1000), font)
    for child in element:
        yield from _runs(child, style | styles.of("text", child.get("style-name")), styles)
        yield Run(child.tail or "", font)


def _font(style: Properties) -> Font:
    position = (style.get("text-position") or "0").split()[0].rstrip("%")
    height = {"super": 1.0, "sub": -1.0}.get(position) or float(position)
    lines = [style.get(f"text-line-through-{it}") for it in ("style", "type")]
    return Font(
        rise=(height > 0) - (height < 0),
        struck=any(lines) and "none" not in lines,
        name=style.get("font-name", ""),
        emphasis=(
            style.get("font-weight", "normal") != "normal",
            style.get("font-style", "normal") != "normal",
            style.get("text-underline-style", "none") != "none",
        ),
    )
