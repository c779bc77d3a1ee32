import gzip
import io
import json
import os
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from PIL import Image

from lacre.errors import InputError
from lacre.items.item import Option, Plate
from lacre.open_sets.reading import survey
from lacre.open_sets.writing import write_open_set
from lacre.runner.prompts import lay_out
from tests.open_sets.sets import picture, save, standard_row, vision_row

IMAGES = {f"image_{number}": picture(number) for number in (1, 2, 3)}


@pytest.fixture(params=["set.parquet", "set.jsonl"])
def file(request, tmp_path):
    return tmp_path / request.param


def only(file, **columns):
    (entry,) = survey(save(file, [standard_row(0, **columns)])).entries()
    return entry


def sent(entry):
    return [part.data for part in lay_out(entry.item) if isinstance(part, Plate)]


def test_images_follow_their_mentions_with_repeats(file):
    options = ["<image 1> over <image 3>", "as <image 2>", "none"]
    row = standard_row(0, question="<image 3> then <image 2>?", **IMAGES) | {"options": options}

    (entry,) = survey(save(file, [row])).entries()

    assert sent(entry) == [picture(number) for number in (3, 2, 1, 3, 2)]
    assert [part for part in lay_out(entry.item) if isinstance(part, str)][3:] == [
        "A. <image 1>",
        " over <image 3>",
        "B. as <image 2>",
        "C. none",
    ]


def test_an_image_that_the_problem_passes_over_is_held_back(file):
    entry = only(file, question="See <image 3>.", **IMAGES)

    assert (sent(entry), entry.item.text) == ([picture(3)], "See <image 1>.")
    assert "not sent (2)" in survey(file).notes[0]


def test_without_mentions_all_are_sent_but_the_explanations(file):
    entry = only(file, question="Which?", explanation="As <image 2> shows.", **IMAGES)

    assert sent(entry) == [picture(1), picture(3)]


def test_a_vision_item_holds_no_text(file):
    (entry,) = survey(save(file, [vision_row(1)])).entries()

    assert [part.data for part in lay_out(entry.item)] == [picture(1)]
    assert (entry.layout, entry.options.texts[0], entry.answer) == ("vision", "thing 1-0", "B")


@pytest.mark.parametrize("kind", ["WEBP", "GIF", "BMP", "TIFF"])
def test_other_formats_become_png_and_jpeg_is_untouched(file, kind):
    jpeg = picture(2, "JPEG")

    first, second = only(file, question="?", image_1=picture(1, kind), image_2=jpeg).item.plates

    image = Image.open(io.BytesIO(first.data))
    assert (image.format, image.size, first.media_type) == ("PNG", (21, 20), "image/png")
    assert (second.data, second.media_type) == (jpeg, "image/jpeg")


def test_shards_are_read_in_order(tmp_path):
    for number in (1, 0):
        save(tmp_path / f"test-0000{number}.parquet", [standard_row(number)])

    assert [it.id for it in survey(tmp_path).entries()] == ["test_Math_0", "test_Math_1"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "test_Math_0"}, "is also in"),
        ({"id": " "}, "id is empty"),
        ({"answer": "K"}, "A to J"),
        ({"options": "__import__('os')"}, "not a list"),
        ({"options": "['one']", "answer": "A"}, "only one option"),
        ({"question": "<image 4>?"}, "no image_4"),
        ({"question": None, "image_1": None, "image": picture(1)}, "separate files"),
    ],
)
def test_the_survey_refuses_a_bad_row_by_its_place(file, change, message):
    save(file, [standard_row(0), standard_row(1) | change])

    with pytest.raises(InputError, match=rf"{file.name}, (line|row) 2: .*{message}"):
        survey(file)


@pytest.mark.parametrize("name", ["absent.png", "../notes.txt", "pipe", ".", "a\0b"])
def test_a_path_that_is_not_an_image_is_refused(tmp_path, name):
    (folder := tmp_path / "set").mkdir()
    (tmp_path / "notes.txt").write_text("private")
    os.mkfifo(folder / "pipe")

    with pytest.raises(InputError, match="line 1"):
        survey(save(folder / "set.jsonl", [standard_row(0, image_1=name)]))


@pytest.mark.parametrize("name", ["../away.png", "link.png"])
def test_an_image_from_outside_the_folder_is_pointed_out(tmp_path, name):
    (folder := tmp_path / "set").mkdir()
    (tmp_path / "away.png").write_bytes(picture(1))
    (folder / "link.png").symlink_to(tmp_path / "away.png")

    (remark,) = survey(save(folder / "set.jsonl", [standard_row(0, image_1=name)])).notes

    assert "outside" in remark and "away.png" in remark


def test_the_fingerprint_covers_the_images(file):
    before = survey(save(file, [standard_row(0)])).fingerprint()

    assert survey(save(file, [standard_row(0)])).fingerprint() == before
    assert survey(save(file, [standard_row(0, image_1=picture(9))])).fingerprint() != before


@pytest.mark.parametrize("name", ["out.parquet", "out.jsonl", "out.jsonl.gz"])
@pytest.mark.parametrize(
    "rows",
    [
        [standard_row(0, question="¿<image 3>?", level=1, **IMAGES), standard_row(1, level=None)],
        [vision_row(0), vision_row(1)],
    ],
    ids=["standard", "vision"],
)
def test_a_written_set_reads_back_the_same(file, name, rows):
    entries = list(survey(save(file, rows)).entries())

    assert write_open_set(file.with_name(name), iter(entries)) == 2
    assert list(survey(file.with_name(name)).entries()) == entries


def test_what_is_written_has_mmmu_pros_columns(tmp_path):
    entry = only(tmp_path / "in.jsonl", question="<image 3>?", **IMAGES)

    write_open_set(tmp_path / "a.parquet", [entry])
    write_open_set(tmp_path / "a.jsonl.gz", [entry])

    (row,) = pq.read_table(tmp_path / "a.parquet").to_pylist()
    line = json.loads(gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()))
    assert (row["question"], row["image_3"]["bytes"], row["image_7"]) == (
        "<image 3>?",
        picture(3),
        None,
    )
    assert (tmp_path / line["image_3"]).read_bytes() == picture(3)


def test_an_options_own_plate_is_written_as_a_mention(file):
    entry = only(file, question="Which?")
    options = (Option(plate=Plate(media_type="image/png", data=picture(5))), Option(text="none"))

    write_open_set(file, [replace(entry, item=entry.item.model_copy(update={"options": options}))])

    assert sent(next(survey(file).entries())) == [picture(0), picture(5)]


def test_a_failed_write_leaves_things_as_they_were(file):
    entry = only(file)
    before = {path: path.read_bytes() for path in file.parent.iterdir()}

    def broken():
        yield entry
        raise InputError("Stop.")

    with pytest.raises(InputError, match="Stop"):
        write_open_set(file, broken())

    assert {path: path.read_bytes() for path in file.parent.iterdir()} == before


def test_a_mention_in_another_spelling_is_not_written_a_second_time(file):
    entry = only(file, question="What is <image_1>?")
    options = (Option(plate=Plate(media_type="image/png", data=picture(5))), Option(text="none"))

    write_open_set(file, [replace(entry, item=entry.item.model_copy(update={"options": options}))])

    assert sent(next(survey(file).entries())) == [picture(0), picture(5)]
