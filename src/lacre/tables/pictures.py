"""The XML inside a workbook, and an xlsx's pictures: floating over a sheet, or placed in a cell."""

import io
import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lacre.errors import InputError

Place = tuple[int, int]
"""Row and column, from 1."""
Elements = Iterator[tuple[str, dict[str, str]]]

_CROPS_AND_TURNS = ("l", "t", "r", "b", "rot", "flipH", "flipV")


def sheet_pictures(file: str, data: bytes, sheet: str) -> dict[Place, list[bytes]]:
    """Call it only on a workbook that is known to be within its limits."""
    found = defaultdict(list)
    if not data.startswith(b"PK"):
        return {}
    with _opened(file, data) as archive:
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
    return dict(found)


def retouched_cells(file: str, data: bytes, sheet: str) -> set[Place]:
    """Where an xlsx shows something other than a stored picture: a crop, a turn, or a shape."""
    if not data.startswith(b"PK"):
        return set()
    with _opened(file, data) as archive:
        if not any(name.startswith("xl/drawings/") for name in archive.namelist()):
            return set()
        return set(_Book(archive).retouched(sheet))


@contextmanager
def _opened(file: str, data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (LookupError, ValueError, expat.ExpatError):
        raise InputError(
            "The pictures inside {file} cannot be read. Save it as xlsx, or name them in cells and "
            "upload them beside it.",
            file=file,
        ) from None


def _is_retouching(element: Element) -> bool:
    if element.tag in ("srcRect", "xfrm"):
        return any(element.get(name, "0") not in ("0", "false") for name in _CROPS_AND_TURNS)
    return element.tag in ("sp", "cxnSp", "graphicFrame")


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def pictures(self, name: str) -> Iterator[tuple[Place, str]]:
        """Each picture's cell, and the part of the archive that holds it."""
        part, cells = self._part(name), []
        for tag, attributes in elements_of(self._archive, part):
            if tag == "drawing":
                yield from self._floating(self._links(part)[attributes["id"]])
            elif tag == "c" and "vm" in attributes:
                cells.append((_cell(attributes["r"]), int(attributes["vm"]) - 1))
        placed = self._placed() if cells else []
        yield from ((cell, placed[index]) for cell, index in cells)

    def retouched(self, name: str) -> Iterator[Place]:
        drawings = set(self._links(self._part(name)).values()) & set(self._archive.namelist())
        for part in drawings:
            is_drawing = part.startswith("xl/drawings/") and part.endswith(".xml")
            for anchor in self._tree(part) if is_drawing else ():
                row, column = (anchor.findtext(f".//from/{it}") for it in ("row", "col"))
                if row and column and any(map(_is_retouching, anchor.iter())):
                    yield int(row) + 1, int(column) + 1

    def _part(self, name: str) -> str:
        sheets = {it.attrib["name"]: it for it in self._tree("xl/workbook.xml").iter("sheet")}
        return self._links("xl/workbook.xml")[sheets[name].attrib["id"]]

    def _floating(self, part: str) -> Iterator[tuple[Place, str]]:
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
        paths = {it.attrib["Id"]: it.attrib["Target"] for it in self._tree(listing)}
        return {
            link: posixpath.normpath(posixpath.join(folder, path)).lstrip("/")
            for link, path in paths.items()
        }

    def _tree(self, part: str) -> Element:
        return tree_of(self._archive, part)


def tree_of(archive: zipfile.ZipFile, part: str) -> Element:
    """Without namespace prefixes."""
    builder, parser = TreeBuilder(), _parser()
    parser.StartElementHandler = lambda tag, attributes: builder.start(*_plain(tag, attributes))
    parser.EndElementHandler = lambda tag: builder.end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    with archive.open(part) as stream:
        parser.ParseFile(stream)
    return builder.close()


def elements_of(archive: zipfile.ZipFile, part: str) -> Elements:
    """Each opening tag and its attributes, without namespace prefixes."""
    opened: list[tuple[str, dict[str, str]]] = []
    parser = _parser()
    parser.StartElementHandler = lambda tag, attributes: opened.append(_plain(tag, attributes))
    with archive.open(part) as stream:
        while block := stream.read(1 << 18):
            parser.Parse(block)
            yield from opened
            opened.clear()


def column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)


def _parser() -> expat.XMLParserType:
    def refuse_entities(*_: object) -> None:
        raise expat.ExpatError

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse_entities
    return parser


def _plain(tag: str, attributes: dict[str, str]) -> tuple[str, dict[str, str]]:
    return tag.rpartition(":")[2], {key.rpartition(":")[2]: it for key, it in attributes.items()}


def _cell(reference: str) -> Place:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]), column_number(letters[:3])
