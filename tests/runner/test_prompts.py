import pytest

from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.items.item import Item, Option
from lacre.runner.prompts import default_prompt, pose, read_prompt
from tests.booklets import make_item, make_plate


@pytest.mark.parametrize(
    ("language", "labels", "named"),
    [("en", "letters", "A, B, C, D, E or F."), ("es", "numbers", "1, 2, 3, 4, 5 o 6.")],
)
def test_a_prompt_names_the_items_own_labels(language, labels, named):
    item = make_item(labels=labels)

    plate, text = pose(item, default_prompt(language, "answers", "vision"), language).request.parts

    assert plate == item.plates[0]
    assert named in text


def test_options_follow_their_labels_and_only_the_prompt_is_filled_in():
    plate = make_plate("b")
    options = (Option(text="red"), Option(plate=plate))
    item = Item(id=new_id(), origin="written", text="{labels}?", options=options)

    parts = pose(item, "Say {labels} {0}", "en").request.parts

    assert parts == ("{labels}?\nA. red\nB.", plate, "Say A or B {0}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_prompt_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "p.txt").write_bytes("¿Qué opción?\r\nElige.\r\n".encode(encoding))

    assert read_prompt(tmp_path / "p.txt") == "¿Qué opción?\nElige."


@pytest.mark.parametrize("data", [b" \n", b"x" * 100_001, make_plate("x").data], ids=len)
def test_what_is_no_prompt_is_refused(tmp_path, data):
    (tmp_path / "p.txt").write_bytes(data)

    with pytest.raises(InputError, match=r"p\.txt"):
        read_prompt(tmp_path / "p.txt")
