import pytest
from PIL import Image

from lacre.drawing import scans
from lacre.drawing.scans import Cut, Scan
from lacre.errors import InputError
from tests.scans import as_file, as_pdf, colour_at, encrypted_pdf, opened, solid

RED, LIME, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def quartered():
    """Red and lime above, blue and white below."""
    image = solid(WHITE)
    for colour, corner in [(RED, (0, 0)), (LIME, (150, 0)), (BLUE, (0, 200))]:
        image.paste(solid(colour, (150, 200)), corner)
    return image


def plate(files, **cut):
    return opened(Scan(files).plate(Cut(**{"page": 0, **cut})).data)


def test_files_are_taken_in_the_natural_order_of_their_names():
    files = [
        ("p10.png", as_file(solid(BLUE))),
        ("P2.jpg", as_file(solid(LIME), "JPEG")),
        ("p1.pdf", as_pdf([solid(RED), solid(WHITE)])),
    ]

    assert [colour_at(plate(files, page=n)) for n in range(4)] == [RED, WHITE, LIME, BLUE]


@pytest.mark.parametrize("data", [as_pdf([quartered()]), as_file(quartered())], ids=["pdf", "png"])
@pytest.mark.parametrize(("turn", "colour"), [(0, RED), (90, BLUE), (180, WHITE), (270, LIME)])
def test_a_page_is_turned_clockwise_and_then_cropped(data, turn, colour):
    image = plate([("scan", data)], turn=turn, box=(0, 0, 0.5, 0.5))

    assert {colour_at(image, x, y) for x in (0.05, 0.95) for y in (0.05, 0.95)} == {colour}
    assert (image.width > image.height) == (turn % 180 == 90)


def test_a_phone_photo_is_set_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "the answer is C"
    photo = as_file(quartered(), "JPEG", exif=exif, comment=b"the answer is C")
    assert b"the answer is C" in photo

    result = Scan([("photo.jpg", photo)]).plate(Cut(page=0))

    assert colour_at(opened(result.data), 0.1, 0.1) == BLUE
    assert b"the answer is C" not in result.data


@pytest.mark.parametrize(
    ("data", "grey"),
    [
        (as_file(Image.new("RGBA", (50, 50), (0, 0, 0, 0))), 255),
        (as_file(Image.new("I;16", (50, 50), 0x4000)), 64),
        (as_file(Image.new("CMYK", (50, 50), (0, 0, 0, 0)), "JPEG"), 255),
        (as_file(Image.new("1", (50, 50), 1), "TIFF", compression="group4"), 255),
    ],
    ids=["transparent", "16-bit", "cmyk", "fax"],
)
def test_scanners_colour_modes_keep_their_look(data, grey):
    assert plate([("scan", data)]).getpixel((25, 25)) == (grey,) * 3


def test_a_tiffs_frames_are_pages():
    tiff = as_file(solid(RED), "TIFF", save_all=True, append_images=[solid(BLUE)])

    assert colour_at(plate([("scan.tif", tiff)], page=1)) == BLUE


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (encrypted_pdf(), "scan.pdf is encrypted"),
        (as_pdf([solid(RED)] * 3)[:-400], "scan.pdf is a broken"),
        (b"%PDF-1.7\nnonsense\n%%EOF", "scan.pdf is a broken"),
        (b"", "scan.pdf is not a PDF or an image"),
        (b"<svg/>", "scan.pdf is not a PDF or an image"),
        (as_file(quartered(), "JPEG")[:1500], "Page 1 of scan.pdf is damaged"),
        (as_file(Image.new("1", (9200, 9200))), "more than 80 megapixels"),
    ],
    ids=["encrypted", "cut", "garbled", "empty", "other", "cut-image", "huge"],
)
def test_a_bad_file_is_named_with_its_fault(data, message):
    with pytest.raises(InputError, match=message):
        Scan([("scan.pdf", data)]).preview(0)


def test_too_many_pages_are_refused_before_any_is_drawn():
    with pytest.raises(InputError, match="more than 500 pages"):
        Scan([("long.pdf", as_pdf([solid(RED, (8, 8))] * (scans.MAX_PAGES + 1)))])
