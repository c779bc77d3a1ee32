"""The pictures in an xlsx, by cell: those that float over a sheet and those placed in a cell."""

import io
import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lacre.errors import InputError

Cell = tuple[int, int]
"""Row and column, from 1."""


def sheet_pictures(file: str, data: bytes, sheet: str) -> dict[Cell, list[bytes]]:
    """Call it only on a workbook that is known to be within its limits."""
    found = defaultdict(list)
    if not data.startswith(b"PK"):
        return {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = set(archive.namelist())
            if not any(name.startswith(("xl/media/", "Pictures/")) for name in names):
                return {}
            if "xl/cellimages.xml" in names:  # WPS Office's own kind
                raise LookupError
            book = _Book(archive)
            media: dict[str, bytes] = {}
            for cell, part in book.pictures(sheet):
                if part not in media:
                    media[part] = archive.read(part)
                found[cell].append(media[part])
    except (LookupError, ValueError, expat.ExpatError):
        raise InputError(
            "The pictures inside {file} cannot be read. Save it as xlsx, or name them in cells and "
            "upload them beside it.",
            file=file,
        ) from None
    return dict(found)


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def pictures(self, name: str) -> Iterator[tuple[Cell, str]]:
        """Each picture's cell, and the part of the archive that holds it."""
        sheets = {it.attrib["name"]: it for it in self._tree("xl/workbook.xml").iter("sheet")}
        part = self._links("xl/workbook.xml")[sheets[name].attrib["id"]]
        sheet = self._tree(part, only={"worksheet", "drawing", "c"})
        for drawing in sheet.iter("drawing"):
            yield from self._floating(self._links(part)[drawing.attrib["id"]])
        if cells := list(sheet.iter("c")):
            placed = self._placed()
            yield from ((_cell(it.attrib["r"]), placed[int(it.attrib["vm"]) - 1]) for it in cells)

    def _floating(self, part: str) -> Iterator[tuple[Cell, str]]:
        links = self._links(part)
        for anchor in self._tree(part):
            for picture in anchor.iter("blip"):
                row, column = (int(anchor.findtext(f"from/{it}", "")) for it in ("row", "col"))
                yield (row + 1, column + 1), links[picture.attrib["embed"]]

    def _placed(self) -> list[str]:
        """A cell's `vm` leads through three lists: metadata, rich values, and their links."""
        metadata, relations = self._tree("xl/metadata.xml"), "xl/richData/richValueRel.xml"
        blocks = [int(it.attrib["i"]) for it in metadata.iter("rvb")]
        values = self._tree("xl/richData/rdrichvalue.xml").findall("rv")
        links = self._links(relations)
        parts = [links[it.attrib["id"]] for it in self._tree(relations)]
        return [
            parts[int(values[blocks[int(it.attrib["v"])]].findtext("v", ""))]
            for it in metadata.findall("valueMetadata/bk/rc")
        ]

    def _links(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        listing = f"{folder}/_rels/{name}.rels"
        if listing not in self._archive.NameToInfo:
            return {}
        return {
            it.attrib["Id"]: posixpath.normpath(posixpath.join(folder, it.attrib["Target"])).lstrip(
                "/"
            )
            for it in self._tree(listing)
        }

    def _tree(self, part: str, only: set[str] | None = None) -> Element:
        """Without namespace prefixes. With `only`, a flat tree of those tags and no plain cell."""
        builder, parser = TreeBuilder(), expat.ParserCreate()

        def start(tag: str, attributes: dict[str, str]) -> None:
            tag = _plain(tag)
            if only is None or (tag in only and (tag != "c" or "vm" in attributes)):
                builder.start(tag, {_plain(key): value for key, value in attributes.items()})
                if only and tag != "worksheet":
                    builder.end(tag)

        def refuse_entities(*_: Any) -> None:
            raise expat.ExpatError

        parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entities
        if only is None:
            parser.EndElementHandler = lambda tag: builder.end(_plain(tag))
            parser.CharacterDataHandler = builder.data
        with self._archive.open(part) as stream:
            parser.ParseFile(stream)
        return builder.close()


def _plain(name: str) -> str:
    return name.rpartition(":")[2]


def _cell(reference: str) -> Cell:
    letters = reference.rstrip("0123456789")
    column = 0
    for letter in letters[:3]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :]), column
