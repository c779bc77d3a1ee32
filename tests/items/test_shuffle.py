import re

import pytest

from lacre.answers.kinds import Choice
from lacre.formats.records import new_id
from lacre.items.item import Item, Option, Plate
from lacre.items.shuffle import fixed_options, shuffled

PLATES = [Plate(media_type="image/png", data=bytes([n])) for n in range(4)]
FIRST = Choice(index=0)


def written(options, text="Which?", plates=()):
    options = [it if isinstance(it, Option) else Option(text=it) for it in options]
    return Item(id=new_id(), origin="written", text=text, plates=plates, options=options)


def outcomes(item):
    return {shuffled(item, FIRST) for _ in range(300)}


def test_every_order_comes_up_and_the_answer_follows_its_option():
    item = written([Option(text="oak", plate=PLATES[0]), "elm", Option(plate=PLATES[1])])

    found = outcomes(item)

    assert len(found) == 6
    assert {new.options[answer.index] for new, answer in found} == {item.options[0]}
    assert fixed_options(item) == ()


def test_images_that_options_mention_are_numbered_afresh():
    item = written(["<image 1>", "<image_3>", "<image 4>"], "Like <image 2>?", PLATES)

    found = outcomes(item)

    assert len(found) == 6
    for new, answer in found:
        assert [it.text for it in new.options] == ["<image 1>", "<image 3>", "<image 4>"]
        assert new.plates[1] == PLATES[1]
        assert new.plates[(0, 2, 3)[answer.index]] == PLATES[0]


@pytest.mark.parametrize("captions", ["ABC", "123"])
def test_pictures_lose_captions_that_tell_their_written_place(captions):
    item = written([Option(text=it, plate=PLATES[n]) for n, it in enumerate(captions)])

    found = outcomes(item)

    assert len(found) == 6
    assert {option.text for new, _ in found for option in new.options} == {""}


def test_options_that_name_others_keep_their_meaning():
    for new, _ in outcomes(written(["oak", "elm", "yew", "Both A and C", "None of the above"])):
        texts = [option.text for option in new.options]
        both = next(text for text in texts if text.startswith("Both"))
        assert {texts["ABCD".index(it)] for it in re.findall(r"\b[A-D]\b", both)} == {"oak", "yew"}
        assert texts[-1] == "None of the above"


@pytest.mark.parametrize("options", [["", "", ""], ["A", "B", "C"]])
def test_options_drawn_in_the_plate_stay(options):
    item = written(options, plates=PLATES[:1])

    assert outcomes(item) == {(item, FIRST)}
    assert fixed_options(item) == ("A", "B", "C")
