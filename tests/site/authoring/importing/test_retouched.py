"""A workbook keeps a picture whole, and only notes how it was cropped, turned or drawn over."""

import io
import zipfile

import pytest
from openpyxl import Workbook
from openpyxl.drawing.image import Image

from tests.site.authoring.importing.files import png, preview
from tests.site.cast import client_of, make_user

DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
SHAPE = "<oneCellAnchor><from><col>{}</col><row>1</row></from><ext/><sp/></oneCellAnchor></wsDr>"


def workbook(old, new):
    book, plain, changed = Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["question", "image", "A", "B", "answer", "notes"])
    book.active.append(["Which way?", None, "left", "right", "A"])
    book.active.add_image(Image(io.BytesIO(png("arrow"))), "B2")
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            if name == "xl/drawings/drawing1.xml":
                assert old.encode() in part
                part = part.replace(old.encode(), new.encode())
            target.writestr(name, part)
    return changed.getvalue()


@pytest.mark.parametrize(
    ("old", "new", "is_refused"),
    [
        ("<a:stretch", f'<a:srcRect {DRAWING} b="50000"/><a:stretch', True),
        ("<spPr>", f'<spPr><a:xfrm {DRAWING} flipH="1"/>', True),
        ("<spPr>", f'<spPr><a:xfrm {DRAWING} rot="10800000"/>', True),
        ("</wsDr>", SHAPE.format(1), True),
        ("</wsDr>", SHAPE.format(5), False),
        ("<a:stretch", f'<a:srcRect {DRAWING} l="0" b="0"/><a:stretch', False),
    ],
    ids=["cropped", "flipped", "turned", "drawn over", "a discarded column's", "not cropped"],
)
def test_a_picture_that_is_not_shown_as_stored_is_refused_by_its_cell(
    operator, old, new, is_refused
):
    seen = preview(client_of(make_user("author")), workbook(old, new), "a.xlsx")

    assert ("Sheet!B2" in seen["summary"], seen["canBeSealed"]) == (is_refused, not is_refused)
