"""An author's image, made into a plate that holds nothing but its pixels.

An SVG is rebuilt from an allow-list, then drawn in a process with a time limit.
resvg embeds any local file that an SVG names, so no reference to the outside survives. Filters,
patterns and dashes can make a small file take hours or all the memory, hence the process.
"""

import base64
import io
import re
import subprocess
import sys
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat

from PIL import Image

from lacre.drawing.typefaces import is_drawable
from lacre.errors import InputError
from lacre.items.item import Plate
from lacre.items.plates import IMAGE_FAULTS, MAX_MEGAPIXELS, PLATE_SIDE, as_plate, upright_on_white

MAX_IMAGE_BYTES = 20 * 2**20
_FORMATS = ("PNG", "JPEG", "WEBP")
MAX_SVG_BYTES = 5 * 2**20
MAX_SHAPES = 50_000
MAX_SECONDS = 10
_MAX_DEPTH = 100
_MAX_EMBEDDED = 20
_MAX_ENTITY = 200
_LEAST_SIDE = 400

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
_SPACE = "http://www.w3.org/XML/1998/namespace space"
_ALLOWED = re.compile(
    r"svg|g|a|defs|symbol|use|switch|style|path|rect|circle|ellipse|line|polyline|polygon|image"
    r"|text|tspan|textPath|marker|pattern|clipPath|mask|(linear|radial)Gradient|stop|filter"
    r"|fe(Blend|ColorMatrix|ComponentTransfer|Composite|DropShadow|Flood|Func[RGBA]|GaussianBlur"
    r"|Merge|MergeNode|Morphology|Offset)"
)
_EMBEDDED = re.compile(r"data:image/(?:png|jpe?g|webp);base64,(.*)", re.DOTALL)
_LENGTH = re.compile(r"\s*(\d*\.?\d+(?:[eE][-+]?\d+)?)\s*(px|pt|pc|mm|cm|in|)\s*")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


class _TooIntricateError(Exception):
    pass


def clean_plate(data: bytes, name: str) -> Plate:
    """A PNG, JPEG, WebP or SVG, upright and on white. `name` serves only to word a refusal."""
    if len(data) > MAX_IMAGE_BYTES:
        raise too_heavy(name)
    is_svg = data[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    return _cleaned(_draw_svg(data, name) if is_svg else data, name)


def too_heavy(name: str) -> InputError:
    return InputError(
        "{file} is larger than {limit} MB. Save a smaller copy.",
        file=name,
        limit=MAX_IMAGE_BYTES // 2**20,
    )


def data_url(plate: Plate) -> str:
    return f"data:{plate.media_type};base64,{base64.b64encode(plate.data).decode()}"


def _cleaned(data: bytes, name: str) -> Plate:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as source:
            if source.width * source.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            return as_plate(upright_on_white(source, PLATE_SIDE))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(
            "{file} has more than {limit} megapixels. Save a smaller copy.",
            file=name,
            limit=MAX_MEGAPIXELS,
        ) from None
    except IMAGE_FAULTS:
        raise InputError(
            "{file} is damaged, or is not an image that Lacre reads. Save it as PNG, JPEG, WebP "
            "or SVG.",
            file=name,
        ) from None


def _draw_svg(data: bytes, name: str) -> bytes:
    """As a PNG."""
    try:
        if len(data) > MAX_SVG_BYTES:
            raise _TooIntricateError
        root = _parse(data)
        _prune(root, name)
        _check_copies(root)
        _check_text(root, name)
        _embed_images(root, name)
        _set_size(root, name)
        root.set("xmlns", _SVG)
        return subprocess.run(
            [sys.executable, "-P", "-m", "lacre.drawing.svg_process"],
            input=tostring(root, "unicode").encode(),
            capture_output=True,
            timeout=MAX_SECONDS,
            check=True,
        ).stdout
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError):
        raise InputError(
            "{file} is not a well-formed SVG. Export it again, or as PNG.", file=name
        ) from None
    except (_TooIntricateError, RecursionError, subprocess.SubprocessError):
        raise InputError(
            "{file} is too large or intricate an SVG to draw. Export it as PNG.", file=name
        ) from None


def _parse(data: bytes) -> Element:
    builder, parser = TreeBuilder(), expat.ParserCreate(namespace_separator=" ")
    depth = shapes = characters = 0

    def spend(text: str) -> str:
        nonlocal characters
        characters += len(text)
        if characters > MAX_SVG_BYTES or depth > _MAX_DEPTH or shapes > MAX_SHAPES:
            raise _TooIntricateError
        return text

    def start(tag: str, given: dict[str, str]) -> None:
        nonlocal depth, shapes
        depth, shapes = depth + 1, shapes + 1
        spend("".join(given.values()))
        names = {key: "xml:space" if key == _SPACE else key for key in given}
        names[f"{_XLINK} href"] = "href"
        kept = {names[key]: value for key, value in given.items() if " " not in names[key]}
        builder.start(tag.removeprefix(f"{_SVG} "), kept)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.removeprefix(f"{_SVG} "))

    def declare(_name: str, is_parameter: bool, value: str | None, *_source: str | None) -> None:
        # Illustrator abbreviates its namespaces with entities, so short, plain ones pass.
        if is_parameter or value is None or "&" in value or len(value) > _MAX_ENTITY:
            raise _TooIntricateError

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: builder.data(spend(text))
    parser.EntityDeclHandler = declare
    parser.Parse(data.lstrip(b" \t\r\n"), True)
    root = builder.close()
    if root.tag != "svg":
        raise ValueError("not an SVG")
    return root


def _prune(element: Element, name: str) -> None:
    if element.tag != "image" and not element.get("href", "#").startswith("#"):
        if element.tag == "use":
            raise _names_a_file(name)
        del element.attrib["href"]
    # Dropped in silence, these would take the drawing's words with them.
    if element.tag != "switch" and any(it.tag in ("foreignObject", "flowRoot") for it in element):
        raise _needs_outlines(name)
    element[:] = [child for child in element if _ALLOWED.fullmatch(child.tag)]
    for child in element:
        _prune(child, name)


def _check_copies(root: Element) -> None:
    """A `use` of a `use` multiplies shapes. One that leads back to itself overflows the stack."""
    by_id = {element.get("id"): element for element in root.iter()}
    counted: dict[Element, int] = {}

    def count(element: Element) -> int:
        if element not in counted:
            copied = by_id.get(element.get("href", "#")[1:]) if element.tag == "use" else None
            counted[element] = 1 + sum(map(count, element if copied is None else [copied]))
        if counted[element] > MAX_SHAPES:
            raise _TooIntricateError
        return counted[element]

    count(root)


def _check_text(root: Element, name: str) -> None:
    written = {letter for text in root.iter("text") for letter in "".join(text.itertext())}
    if not all(letter.isspace() or is_drawable(letter) for letter in written):
        raise _needs_outlines(name)


def _embed_images(root: Element, name: str) -> None:
    images = list(root.iter("image"))
    if len(images) > _MAX_EMBEDDED:
        raise _TooIntricateError
    for image in images:
        if not (found := _EMBEDDED.fullmatch(image.get("href", "").strip())):
            raise _names_a_file(name)
        image.set("href", data_url(_cleaned(base64.b64decode(unquote(found[1])), name)))


def _set_size(root: Element, name: str) -> None:
    """Twice its own size, which stays sharp on a dense screen, within a plate's bounds."""
    box = [float(part) for part in root.get("viewBox", "").replace(",", " ").split()]
    lengths = [_LENGTH.fullmatch(root.get(side, "")) for side in ("width", "height")]
    size = [float(found[1]) * _PIXELS[found[2]] for found in lengths if found]
    if len(size) < 2:
        size = box[2:]
    if len(size) != 2 or not all(1e-9 < side < 1e12 for side in size):
        raise InputError(
            "{file} does not say how large it is. Give it a viewBox, or export it as PNG.",
            file=name,
        )
    if not box:
        root.set("viewBox", f"0 0 {size[0]} {size[1]}")
    scale = min(max(2 * max(size), _LEAST_SIDE), PLATE_SIDE) / max(size)
    for side, length in zip(("width", "height"), size, strict=True):
        root.set(side, str(max(round(length * scale), 1)))


def _names_a_file(name: str) -> InputError:
    return InputError(
        "{file} links to another file. Embed its images, or export it as PNG.", file=name
    )


def _needs_outlines(name: str) -> InputError:
    return InputError(
        "{file} has text that Lacre cannot draw. Convert its text to paths, or export it as PNG.",
        file=name,
    )
