import base64

import pytest
from PIL import Image, PngImagePlugin

from lacre.drawing import uploads
from lacre.drawing.raster import render_png
from lacre.drawing.uploads import MAX_IMAGE_BYTES, clean_plate
from lacre.errors import InputError
from tests.scans import as_file, colour_at, opened, solid

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
SQUARE = '<rect width="100" height="100" fill="red"/>'
SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'


def svg(body=SQUARE, size='width="100" height="100"', before=""):
    return f"{before}<svg {SPACES} {size}>{body}</svg>"


def drawn(source):
    return opened(clean_plate(source.encode() if isinstance(source, str) else source, "a.svg").data)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(kind):
    image = solid(RED, (200, 100))
    image.paste(BLUE, (100, 0, 200, 100))
    exif, notes = Image.Exif(), PngImagePlugin.PngInfo()
    exif.update({0x0112: 6, 0x010E: "planted"})
    notes.add_text("Comment", "planted")
    data = as_file(image, kind, exif=exif, pnginfo=notes, comment="planted") + b"planted"

    plate = clean_plate(data, "planted.img")

    upright = opened(plate.data)
    assert data.count(b"planted") > 1 and b"planted" not in plate.data
    assert upright.size == (100, 200)
    assert [colour_at(upright, y=y) for y in (0.2, 0.8)] == [RED, BLUE]


def test_what_hides_under_transparency_is_gone():
    assert colour_at(drawn(as_file(Image.new("RGBA", (9, 9), (*RED, 0))))) == WHITE


@pytest.mark.parametrize(
    "source",
    [
        svg(),
        svg(size='viewBox="0,0,100,100" width="100%"'),
        svg(size='viewBox="0 0 100 100" width="90000cm" height="90000cm"'),
        svg(f'<defs><g id="a">{SQUARE}</g></defs><use x:href="#a"/>'),
        svg('<style>.a{fill:red}</style><rect class="a" width="100" height="100"/>'),
        svg(f'<script>alert(1)</script><a href="page.html">{SQUARE}</a>'),
        svg(f"<switch><foreignObject/>{SQUARE}</switch>"),
        svg(SQUARE.replace("red", "&ink;"), before='<!DOCTYPE svg [<!ENTITY ink "red">]>'),
        svg(before='\n<?xml version="1.0"?>').encode(),
        svg().encode("utf-16"),
        svg().encode("utf-8-sig"),
        f'<svg viewBox="0 0 100 100">{SQUARE}</svg>',
        svg(
            '<image width="100" height="100" x:href="data:image/png;base64,'
            f'{base64.b64encode(as_file(solid(RED, (9, 9)))).decode()}"/>'
        ),
    ],
    ids=range(13),
)
def test_an_svg_is_drawn_as_editors_save_it(source):
    image = drawn(source)

    assert colour_at(image, 0.9, 0.9) == RED
    assert 400 <= image.width == image.height <= 1568


def test_text_is_drawn_in_a_font_that_has_its_signs():
    knight, rook = (
        drawn(svg(f'<text y="70" font-size="70" font-family="Absent">{sign}</text>'))
        for sign in "♞♜"
    )

    assert knight.tobytes() != rook.tobytes()


def test_a_local_file_never_reaches_the_plate(tmp_path):
    (private := tmp_path / "private.png").write_bytes(as_file(solid(RED, (9, 9))))
    direct = svg(f'<image width="100" height="100" x:href="{private}"/>')
    filtered = svg(
        f'<filter id="f"><feImage href="{private}"/></filter>'
        '<rect width="100" height="100" fill="blue" filter="url(#f)"/>'
    )
    nested = base64.b64encode(direct.encode()).decode()
    assert [colour_at(opened(render_png(it))) for it in (direct, filtered)] == [RED, RED]

    assert colour_at(drawn(filtered)) != RED
    for source in (direct, svg(f'<image href="data:image/png;base64,{nested}"/>')):
        with pytest.raises(InputError, match=r"links to another file|not an image"):
            drawn(source)


COPIES = '<g id="g0"/>' + "".join(
    f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9)
)


@pytest.mark.parametrize(
    ("source", "cure"),
    [
        (b"", "is damaged"),
        (as_file(Image.effect_noise((99, 99), 50))[:900], "is damaged"),
        (as_file(solid(RED), "BMP"), "Save it as PNG, JPEG, WebP or SVG"),
        (b"0" * (MAX_IMAGE_BYTES + 1), "larger than 20 MB"),
        (as_file(Image.new("1", (9000, 9000))), "more than 80 megapixels"),
        ("<html></html>", "well-formed"),
        (svg()[:-3], "well-formed"),
        (svg(size=""), "how large"),
        (svg(size='viewBox="0 0 nan 1"'), "how large"),
        (svg(COPIES), "intricate"),
        (svg('<g id="a"><use href="#a"/></g>'), "intricate"),
        (svg("<g>" * 200 + "</g>" * 200), "intricate"),
        (svg(before='<!DOCTYPE svg [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>'), "intricate"),
        (svg(before='<!DOCTYPE svg [<!ENTITY a SYSTEM "notes.txt">]>'), "intricate"),
        (svg('<use href="other.svg#a"/>'), "links to another file"),
        (svg("<text>漢</text>"), "text to paths"),
        (svg("<foreignObject>words</foreignObject>"), "text to paths"),
    ],
    ids=range(17),
)
def test_a_refusal_names_the_file_and_the_cure(source, cure):
    with pytest.raises(InputError, match=rf"^a\.svg .*{cure}"):
        drawn(source)


def test_a_drawing_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_SECONDS", 0.001)

    with pytest.raises(InputError, match="intricate"):
        drawn(svg())
