from io import BytesIO
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

from lacre.drawing import capture
from lacre.drawing.boxes import Letters, paint
from lacre.drawing.maths import Formula
from lacre.drawing.vision import (
    MARGIN,
    MAX_SIDE,
    MIN_TEXT,
    lay_out_page,
    render_vision,
    vision_warnings,
)
from lacre.errors import InputError
from lacre.items.item import Option, Plate
from tests.drawing.items import coloured, plate_of, written

FORMULAS = (
    r" $\frac{q}{\sqrt{x^2+1}}$ ",
    r" $$\int_0^\infty f(x)\,dx$$ ",
    r" \(\begin{pmatrix}1&2\\3&4\end{pmatrix}\) ",
    " $" + "+".join(f"x_{{{n}}}" for n in range(45)) + "$ ",
)
BLOCKS = ("\n\n- one q\n- two\n\n", "\n\n|q|b|\n|-|-|\n|1|long cell|\n\n", "\n```\n  q\n```\n")
WORDS = ("q ", "**quite** ", "*Åjfq* ", "¿qué? ", "≧ ", "$5 ", "q" * 150, "a quiet river " * 12)
seeds = st.integers(0, 2**32)
plates = st.builds(coloured, st.just("red"), st.tuples(st.integers(1, 1800), st.integers(1, 1200)))
options = st.sampled_from(("q", "4.9 m/s²", FORMULAS[0], "an equal and opposite force"))
items = st.builds(
    written,
    st.lists(st.sampled_from(WORDS + FORMULAS + BLOCKS), max_size=12).map("".join),
    st.lists(options | st.just(Option(plate=coloured("blue", (90, 60)))), min_size=2, max_size=26),
    st.lists(plates, max_size=2),
)


def marks(item, seed=0, kind=object):
    found = lay_out_page(item, seed).content.marks()
    return [(x, y, box) for x, y, box in found if isinstance(box.mark, kind)]


def letters(item, seed=0):
    return "".join(box.mark.text for _, _, box in marks(item, seed, Letters))


def opened(plate):
    return Image.open(BytesIO(plate.data))


@settings(max_examples=30)
@given(items, seeds)
def test_everything_is_on_the_page_with_nothing_on_top_of_it(item, seed):
    page = lay_out_page(item, seed)
    found = [
        m for m in page.content.marks() if isinstance(m[2].mark, Letters | Formula | Image.Image)
    ]

    texts = [item.text, *(option.text for option in item.options)]
    drawn = "".join(box.mark.text for _, _, box in found if isinstance(box.mark, Letters))
    assert drawn.count("q") == "".join(texts).replace(FORMULAS[0], "").count("q")
    assert set(item.option_labels()) <= set(drawn)
    pictures = sum(isinstance(box.mark, Image.Image) for _, _, box in found)
    assert pictures == len(item.plates) + sum(bool(option.plate) for option in item.options)
    assert page.text_size >= MIN_TEXT
    for (x, y, a), (u, v, b) in combinations(found, 2):
        across = min(x + a.width, u + b.width) - max(x, u)
        assert across < 0.01 or min(y + a.height, v + b.height) - max(y, v) < 0.01

    # Painted on a far larger sheet, no ink falls outside what the real page keeps.
    width, height = round(page.content.width), round(page.content.height)
    sheet = Image.new("RGB", (width + 400, height + 400), "white")
    paint(page.content, sheet, (200, 200), "#000000")
    left, top, right, bottom = ImageChops.invert(sheet).getbbox()
    assert max(200 - left, 200 - top, right - 200 - width, bottom - 200 - height) < MARGIN / 2
    assert max(width, height) + 2 * MARGIN + capture.SURROUND <= MAX_SIDE


@settings(max_examples=24)
@given(
    st.integers(424, 1400), st.integers(90, 1400), seeds, st.sampled_from(["photo", "screenshot"])
)
def test_a_capture_keeps_all_four_corners_of_the_page_at_nearly_full_size(w, h, seed, style):
    page = Image.new("RGB", (w, h), "white")
    corners = [(0, 0), (w - 40, 0), (0, h - 40), (w - 40, h - 40)]
    for x, y in corners:
        page.paste("#ff00ff", (x, y, x + 40, y + 40))

    captured = getattr(capture, style)(page, Random(seed))

    red, green, blue = np.asarray(captured, np.int16).transpose(2, 0, 1)
    marked = np.minimum(red, blue) - green > 115
    rows, columns = np.nonzero(marked)
    assert max(captured.size) <= MAX_SIDE
    for side in (columns < captured.width / 2, columns >= captured.width / 2):
        middle = (rows[side].min() + rows[side].max()) / 2
        assert min((rows[side] < middle).sum(), (rows[side] > middle).sum()) > (0.85 * 40) ** 2


def test_a_seed_fixes_the_image_and_seeds_vary_it():
    item = written("Find $x^2$ in <image 1>.", plates=[coloured("red")])

    images = [render_vision(item, seed) for seed in range(6)]

    assert [render_vision(item, seed) for seed in (0, 1)] == images[:2]
    assert len({opened(image).size for image in images}) == 6
    assert [image.media_type for image in images] == ["image/png", "image/jpeg"] * 3
    assert len({marks(item, seed)[0][2].mark.font.path for seed in range(40)}) == 6


@pytest.mark.parametrize("style", ["screenshot", "photo"])
def test_no_metadata_survives(style):
    plate = plate_of(Image.new("RGB", (50, 50)), "JPEG", comment=b"the key is B")
    assert b"the key is B" in plate.data

    image = render_vision(written("Look.", plates=[plate]), 0, style)

    assert b"the key is B" not in image.data
    assert all(name.startswith("jfif") for name in opened(image).info)


def test_plates_stand_where_they_are_mentioned_and_the_rest_follow_the_text():
    plates = [coloured(name) for name in ("red", "lime", "blue", "black")]
    options = ["<image 1>", Option(plate=coloured("white"))]
    item = written("See <image 4> and <image 3>, then <image 4>.", options, plates)

    colours = [box.mark.getpixel((0, 0)) for _, _, box in marks(item, kind=Image.Image)]

    assert colours == [(0, 0, 0), (0, 0, 255), (0, 255, 0), (255, 0, 0), (255, 255, 255)]
    assert letters(item).startswith("Seeimage4andimage3,thenimage4.Image 4Image 3")


def test_an_only_plate_has_no_name_and_comes_first_if_it_is_mentioned_first():
    item = written("<image 1> Why?", plates=[coloured("red")])

    assert letters(item).startswith("Why?")
    assert marks(item, kind=Image.Image)[0][1] < marks(item, kind=Letters)[0][1]


def test_a_plate_is_upright_and_on_white():
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = plate_of(Image.new("RGB", (80, 40)), "JPEG", exif=exif)
    clear = plate_of(Image.new("RGBA", (30, 30)))
    deep = plate_of(Image.new("I;16", (30, 30), 128 * 257))

    found = marks(written("", plates=[turned, clear, deep]), kind=Image.Image)

    assert found[0][2].mark.size == (40, 80)
    assert [box.mark.getpixel((0, 0)) for _, _, box in found[1:]] == [(255,) * 3, (128,) * 3]


def test_numbered_options_keep_their_numbers():
    assert [c for c in letters(written("Q", labels="numbers")) if c.isdigit()] == ["1", "2"]


def test_what_cannot_be_drawn_is_spelled_out_and_warned_of():
    item = written(r"Жук ∮ 中 $\nosuch x$ <image 3>")

    assert letters(item).startswith(r"Жук∮[U+4E2D]$\nosuchx$<image 3>")
    glyph, formula, plate = vision_warnings(item)
    assert ("U+4E2D" in glyph, r"\nosuch" in formula, "<image 3>" in plate) == (True,) * 3
    assert vision_warnings(written("Жук ∮ $x$")) == []


@pytest.mark.parametrize("seed", range(4))
def test_the_stated_length_fits_and_far_more_is_refused(seed):
    sentence = "A cart rolls along a level track until it meets a spring. "

    assert letters(written(sentence * (8000 // len(sentence))), seed).count("spring") == 137
    with pytest.raises(InputError, match="does not fit legibly"):
        render_vision(written(sentence * 300), seed)


def test_many_short_lines_go_into_columns():
    item = written("\n".join(f"line{n}" for n in range(120)))

    assert len({x for x, _, box in marks(item, kind=Letters) if "line" in box.mark.text}) > 1


def test_a_damaged_plate_is_refused():
    with pytest.raises(InputError, match="damaged"):
        render_vision(written("Q", plates=[Plate(media_type="image/png", data=b"\x89PNG")]), 0)
