"""Practice items that resemble a benchmark's, and those that only look as if they might."""

from random import Random

import pytest
from django.urls import reverse
from PIL import Image

from lacre.formats.records import new_id
from lacre.items import item as formats
from lacre.matrices import draw_plate, generate
from lacre.site.models import Item
from lacre.site.review import near_duplicates as finding
from lacre.site.review.near_duplicates import near_duplicates
from tests.site.cast import client_of, make_user, seal_item, text_of
from tests.site.review import lookalikes

TRAIN = (
    "A train leaves the harbour at 60 km/h. Two hours later a second train follows it at 90 km/h. "
    "How many hours does the second train need to catch the first?"
)
STOCK = "Study the passage closely, ignore outside knowledge, and decide what logically holds. "
HOURS, SCALE = ["2", "3", "4", "6"], ["Certainly", "Probably", "Unlikely", "Impossible"]


@pytest.fixture
def seal(operator):
    def sealed(pool, text="", options=("",) * 6, plate=None, actor=operator, **more):
        def as_plate(data):
            kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
            return formats.Plate(media_type=f"image/{kind}", data=data)

        item = formats.Item(
            id=new_id(),
            origin="written",
            text=text,
            plates=[as_plate(plate)] if plate else [],
            options=[
                {"text": one} if isinstance(one, str) else {"plate": as_plate(one)}
                for one in options
            ],
        )
        return seal_item(item, 0, actor, pool, **more)

    return sealed


def found():
    return near_duplicates(Item.objects.all())


@pytest.mark.parametrize(
    ("alike", "benchmark", "practice"),
    [
        (True, (TRAIN, HOURS), (TRAIN.upper(), HOURS[::-1])),
        (
            True,
            (TRAIN, HOURS),
            (
                "After how many hours will a train doing 90 km/h catch one that left the harbour "
                "two hours earlier at 60 km/h?",
                ["6", "4", "3", "2"],
            ),
        ),
        (True, (TRAIN, HOURS), (TRAIN, ["4", "5", "8", "12"])),
        (
            True,
            ("Which word is the odd one out?", ["oak", "elm", "granite", "birch"]),
            ("Pick the word that doesn't belong.", ["Birch", "granite", "oak", "elm"]),
        ),
        (
            True,
            ("Un reloj atrasa 5 minutos cada hora. ¿Cuántas horas tarda en atrasar 30?", HOURS),
            ("¿En cuántas horas se atrasará 30 minutos un reloj que pierde 5 por hora?", HOURS),
        ),
        (
            False,
            ("Which word is the odd one out?", ["oak", "elm", "granite", "birch"]),
            ("Which word is the odd one out?", ["oak", "violin", "cello", "harp"]),
        ),
        (
            False,
            ("What number comes next in the series? 96, 48, 24, 12", HOURS),
            ("What number comes next in the series? 12, 10, 8, 6", HOURS),
        ),
        (
            False,
            (STOCK + "Every heron wades. Pia is a heron, so she wades.", SCALE),
            (STOCK + "Some bakers sing. Tom sings, so he bakes.", SCALE),
        ),
        (False, (TRAIN, HOURS), ("Which of these is the odd one out?", HOURS)),
    ],
)
def test_texts(seal, alike, benchmark, practice):
    kept, public = seal("benchmark", *benchmark), seal("practice", *practice)

    assert found() == ({public.pk: [kept.pk]} if alike else {})


@pytest.mark.slow
def test_a_matrix_is_known_in_disguise_and_told_from_others(seal):
    rng, caption = Random(7), "Which tile finishes the puzzle on the left?"
    first, second, third = (generate(rng, depth=2).matrix for _ in range(3))
    kept = seal("benchmark", caption, plate=draw_plate(first))
    seal("benchmark", caption, plate=draw_plate(second))
    seal("practice", caption, plate=draw_plate(third))
    plates = [disguise(draw_plate(first), rng) for disguise in lookalikes.DISGUISES]
    plates.append(draw_plate(lookalikes.shuffled(first, rng)))

    copies = [seal("practice", plate=plate) for plate in plates]

    assert found() == {copy.pk: [kept.pk] for copy in copies}


def test_pictures_as_options_count_unless_the_plates_differ(seal):
    rng = Random(3)
    *options, plate, other_plate = (lookalikes.painting(rng) for _ in range(6))
    kept = seal("benchmark", options=options, plate=plate)
    copy = seal("practice", options=[lookalikes.all_three(one, rng) for one in options[::-1]])
    seal("practice", options=options, plate=other_plate)
    seal("practice", options=[options[0], other_plate])

    assert found() == {copy.pk: [kept.pk]}


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (50, 50)])
def test_blank_plates_resemble_nothing(seal, size):
    for pool, shade in (("benchmark", 255), ("practice", 254)):
        seal(pool, plate=lookalikes.saved(Image.new("L", size, shade)))

    assert found() == {}


def test_pictures_are_read_and_compared_once_per_version(seal, monkeypatch):
    rng = Random(5)
    picture, other = lookalikes.painting(rng), lookalikes.painting(rng)
    copy = seal("practice", plate=lookalikes.resized(picture, rng))
    seal("benchmark", plate=other)
    assert found() == {}
    kept = seal("benchmark", plate=picture)
    assert found() == {copy.pk: [kept.pk]}

    with monkeypatch.context() as patch:
        patch.delattr(finding, "thumbnails_of")
        patch.delattr(finding, "PictureIndex")
        assert found() == {copy.pk: [kept.pk]}

    seal("benchmark", plate=lookalikes.painting(rng), replacing=kept)
    assert found() == {}


def test_only_the_operator_is_told(seal, signed_in):
    author = make_user("author")
    kept = seal("benchmark", TRAIN, HOURS)
    copy = seal("practice", TRAIN.upper(), HOURS[::-1], actor=author)
    addresses = [reverse("my-items"), reverse("item", args=[copy.pk])]

    assert "resembles" in text_of(signed_in.get(reverse("reviews")))
    for page in (client_of(author).get(address) for address in addresses):
        assert page.status_code == 200
        assert "resembles" not in text_of(page) and kept.pk[:8] not in text_of(page)


def test_error_rates_on_made_up_passages():
    errors = lookalikes.text_errors(200, Random(2))

    assert errors["missed, 0% reworded"][0] <= 2 and errors["wrongly flagged"][0] <= 2
