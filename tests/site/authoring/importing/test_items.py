import io
import json
import re
import sys
from collections import Counter
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from django.db import connection
from django.urls import reverse
from openpyxl.drawing.image import Image as Picture
from PIL import Image, PngImagePlugin
from pyarrow import parquet

from lacre.site.authoring.importing.records import MOST_ROWS
from lacre.site.models import Item, LogEntry
from lacre.tables import bundle
from tests.site.authoring.importing.files import (
    HEAD,
    as_csv,
    held,
    key,
    plate,
    png,
    saved,
    upload,
    zipped,
)
from tests.site.cast import client_of, make_user, text_of


@pytest.fixture
def author(operator):
    return client_of(make_user("author"))


def as_parquet(*rows):
    buffer = io.BytesIO()
    parquet.write_table(pa.Table.from_pylist(list(rows)), buffer)
    return buffer.getvalue()


def faults(response):
    assert (response.status_code, Item.objects.count()) == (400, 0)
    return dict(re.findall(r"<li><strong>(.*?)\.</strong> (.*?)</li>", text_of(response)))


@pytest.mark.parametrize(
    "data",
    [
        as_csv(HEAD, ["¿Año?", "oak", "elm", "ash", "B"]),
        as_csv(HEAD, ["¿Año?", "oak", "elm", "ash", "(b)"]),
        as_csv(HEAD, ["¿Año?", "oak", "elm", "ash", "2"]),
        as_csv(HEAD, ["¿Año?", "oak", "elm", "ash", " Elm"]),
        as_csv(HEAD, ["¿Año?", "a) oak", "b) elm", "c) ash", "b) elm"]),
        as_csv(["Question", "Options", "Key"], ["¿Año?", "oak | elm | ash", "Option B"]),
        as_csv(["question", "options", "answer"], ["¿Año?", "['oak', 'elm', 'ash']", "B"]),
        as_csv(
            ["Mis ítems"],
            [],
            ["Opción 3", "Pregunta", "Opción 1", "Opción 2", "Respuesta correcta", "Solución"],
            ["ash", "¿Año?", "oak", "elm", "b", "Porque sí"],
            delimiter=";",
            encoding="cp1252",
        ),
        json.dumps({"question": "¿Año?", "options": ["oak", "elm", "ash"], "answer": "B"}).encode(),
    ],
)
def test_every_way_of_writing_an_item_seals_the_same(author, data):
    response = upload(author, data)

    assert "still holds the key" in text_of(response)
    assert key() == {"¿Año?": "elm"}
    assert sorted(Item.objects.get().options) == ["ash", "elm", "oak"]


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_template_imports(author, language):
    template = author.get(reverse("import-template"), headers={"Accept-Language": language})

    upload(author, template.content)

    assert sorted(key().values()) == ["$x$", "24"]
    kinds = sorted(it.form["kind"] for it in Item.objects.all() if it.form)
    assert kinds == ["expression", "interval", "matrix", "quantity", "text", "tuple"]


def test_an_answer_with_two_readings_is_settled_by_the_file_or_by_asking(author):
    doubtful = ["First", "2", "1", "3", "2"]

    assert "two ways" in faults(upload(author, as_csv(HEAD, doubtful)))["Row 2"]
    upload(author, as_csv(HEAD, doubtful, ["Second", "7", "8", "9", "9"]))
    upload(author, as_csv(HEAD, ["Third", *doubtful[1:]]), notation="number")

    assert key() == {"First": "2", "Second": "9", "Third": "1"}


def test_a_programs_numbers_may_count_from_zero(author):
    lines = [json.dumps({"question": f"Q{n}", "choices": [*"xyz"], "answer": n}) for n in (1, 0)]

    assert "two ways" in faults(upload(author, lines[0].encode(), "a.jsonl"))["Line 1"]
    upload(author, "\n".join(lines).encode(), "a.jsonl")

    assert key() == {"Q1": "y", "Q0": "x"}


@pytest.mark.parametrize("as_zip", [False, True])
def test_images_are_found_by_name_among_the_uploads(author, as_zip):
    row = ["Which?", "one.png", "img\\TWO.png", "none", "B", "C:\\pics\\señal.png"]
    table = as_csv([*HEAD, "image"], row)
    images = {"one.png": png("1"), "two.png": png("2"), "sen\u0303al.png": png("q")}

    if as_zip:
        inside = {f"set/img/{name}": data for name, data in images.items()}
        litter = {"__MACOSX/set/._items.csv": b"\0", "set/readme.txt": b"hello"}
        upload(author, zipped({"set/items.csv": table} | inside | litter), "set.zip")
    else:
        upload(author, table, images=images)

    item, index = held()["Which?"]
    assert (item.plates, item.options[index].plate) == ((plate("q"),), plate("2"))
    assert sorted(option.text for option in item.options) == ["", "", "none"]


def workbook_with_pictures(**pictures):
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first"])
    book.active.append(["1", "Fill in the next tab"])
    book.create_sheet("Empty")
    sheet = book.create_sheet("Items")
    sheet.append([None, "My items"])
    sheet.append([None, "question", "image", "A", "B", "answer", "explanation"])
    sheet.append([None, "Which?", None, None, None, "B", "Look"])
    for cell, caption in pictures.items():
        sheet.add_image(Picture(io.BytesIO(png(caption))), cell)
    return saved(book)


def test_pictures_inside_a_workbook_go_by_their_cell(author):
    upload(author, workbook_with_pictures(A1="logo", C3="q", D3="a", E3="b", G3="why"), "a.xlsx")

    item, index = held()["Which?"]
    assert item.plates == (plate("q"),)
    assert [item.options[n].plate for n in (index, 1 - index)] == [plate("b"), plate("a")]


def test_pictures_placed_in_cells_are_read(author):
    # Written by XlsxWriter's embed_image: red and blue squares, with blue the answer in both rows.
    upload(author, (Path(__file__).parent / "in_cells.xlsx").read_bytes(), "a.xlsx")

    right = {text: item.options[index].plate.data for text, (item, index) in held().items()}
    colours = {
        text: Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0))
        for text, data in right.items()
    }
    assert colours == {"First": (0, 0, 255), "Second": (0, 0, 255)}


def test_a_stray_picture_is_reported(author):
    data = workbook_with_pictures(D3="a", E3="b", K3="beside", C5="below")

    assert list(faults(upload(author, data, "a.xlsx"))) == ["Row 3", "Row 5"]


def test_mmmu_pros_standard_layout_loses_the_explanations_image(author):
    images = {f"image_{n}": {"bytes": png(str(n)), "path": f"{n}.png"} for n in (1, 2, 3, 4)}
    row = {"id": "test_Art_1", "options": "['<image 3>', '<image 4>']", "answer": "B"}
    row |= {"question": "Like <image 2>?", "explanation": "See <image 1>."} | images

    response = upload(author, as_parquet(row), "a.parquet")

    item, index = held()["Like <image 1>?"]
    assert [option.text for option in item.options] == ["<image 2>", "<image 3>"]
    assert (item.plates[0], item.plates[1 + index], len(item.plates)) == (plate("2"), plate("4"), 3)
    assert "1 image was discarded" in text_of(response)


def test_mmmu_pros_vision_layout_is_one_picture(author):
    row = {"id": "1", "image": {"bytes": png("all")}, "options": ["x", "y", "z"], "answer": "C"}

    response = upload(author, as_parquet(row), "a.parquet")

    item, index = held()[""]
    assert (item.plates, index, Item.objects.get().options) == ((plate("all"),), 2, [""] * 3)
    assert "kept their place" in text_of(response)


def test_every_faulty_row_is_named_without_its_answer_and_nothing_is_kept(author):
    data = as_csv(
        HEAD,
        ["Good", "x", "y", "z", "A"],
        ["Unmatched", "x", "y", "z", "ZEBRA"],
        ["Gap", "x", "", "z", "A"],
        ["Absent", "<b>.png", "y", "z", "B"],
        ["Good", "z", "y", "x", "C"],
        ["Twins", "x", "x", "z", "C"],
        ["Blank", "x", "y", "z", ""],
        ["See <image 1>", "x", "y", "z", "A"],
        ["Broken", "bad.png", "y", "z", "B"],
        ["$\frac{1}{2}$", "x", "y", "z", "B"],
    )

    response = upload(author, data, images={"bad.png": b"no"}, pool="practice")

    assert list(faults(response)) == [f"Row {number}" for number in range(3, 12)]
    page = response.content.decode()
    assert "ZEBRA" not in page
    assert "<b>" not in page
    assert re.search(r'value="practice" selected', page)
    assert re.search(r'name="warranted"[^>]* checked', page)


def test_a_file_without_headings_is_not_quoted(author):
    response = upload(author, as_csv(["One", "x", "y", "ZEBRA"], ["Two", "x", "y", "ZEBRA"]))

    assert "needs a column" in text_of(response)
    assert "ZEBRA" not in text_of(response)


def test_nothing_is_imported_without_the_warranty(author):
    assert faults(upload(author, as_csv(HEAD, ["Q", "x", "y", "z", "A"]), warranted="")) == {}


def test_importing_again_adds_only_what_is_new(author):
    rows = [
        ["Plain", "v", "w", "x", "y", "A", "", ""],
        ["All", "v", "w", "x", "All of the above", "D", "", ""],
        ["Letters", "v", "w", "x", "Both A and C", "D", "", ""],
        ["Letras", "v", "w", "x", "A y B son correctas", "D", "", ""],
        ["Pictures", "1.png", "2.png", "x", "y", "A", "", ""],
        ["Mentions", "<image 1>", "<image 2>", "x", "y", "A", "1.png", "2.png"],
    ]
    head = ["question", *"ABCD", "answer", "image 1", "image 2"]
    images = {"1.png": png("1"), "2.png": png("2")}

    for _ in range(6):
        upload(author, as_csv(head, *rows), images=images)
    response = upload(author, as_csv(head, *rows, ["Plain", *"vwxz", "A"]), images=images)

    assert Item.objects.count() == 7
    assert "6 items were already yours" in text_of(response)
    logged = LogEntry.objects.filter(action="imported_items").order_by("id")
    assert [entry.subject for entry in logged] == ["6", "1"]


def test_a_benchmark_item_cannot_come_back_as_practice(author):
    data = as_csv(HEAD, ["Q", "x", "y", "z", "A"])
    upload(author, data)

    response = upload(author, data, pool="practice")

    assert "in the other pool" in text_of(response)
    assert Item.objects.get().pool == "benchmark"


def test_no_explanation_file_name_or_written_order_is_stored(author):
    about, tagged = PngImagePlugin.PngInfo(), io.BytesIO()
    about.add_text("Comment", "PLANTED-metadata")
    Image.open(io.BytesIO(png("q"))).save(tagged, "PNG", pnginfo=about)
    head = ["id", "question", *"ABCD", "answer", "image", "explanation"]
    options = ["A) right", "B) second", "C) third", "D) fourth"]
    rows = [
        [f"PLANTED-{n}", f"Kept {n}", *options, "A", "PLANTED-name.png", "PLANTED-why"]
        for n in range(60)
    ]
    images = {"PLANTED-name.png": tagged.getvalue()}

    response = upload(author, as_csv(head, *rows), "PLANTED-file.csv", images)

    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        stored = repr([cursor.execute(f"SELECT * FROM {it}").fetchall() for it in tables])  # noqa: S608 - the schema's names
    assert "Kept 59" in stored
    assert "columns were discarded: id, explanation." in text_of(response)
    assert "PLANTED" not in stored + text_of(response)
    assert "A) right" not in stored
    assert set(key().values()) == {"right"}
    # A fair shuffle fails this about once in a hundred million runs.
    assert max(Counter(index for _, index in held().values()).values()) < 38


def test_no_file_is_opened_by_a_name_in_the_upload_and_none_is_written(author, tmp_path):
    secret = tmp_path / "server.png"
    secret.write_bytes(png("secret"))
    watching, touched = [True], []

    def watch(event, arguments):
        if watching and event.startswith("tempfile."):
            touched.append(arguments)
        if watching and event == "open" and "server.png" in str(arguments[0]):
            touched.append(arguments)

    # A process's first import starts the fork server, which makes a folder for its socket.
    upload(author, b"", "empty.csv")
    sys.addaudithook(watch)
    row = {"question": "Q", "options": ["x", "y"], "answer": "A", "image_1": str(secret)}
    data = zipped({"a.parquet": as_parquet(row), "../../other.png": png("x")}) + bytes(1000)
    response = upload(author, data, "a.zip", {"large.png": bytes(4 << 20)})
    watching.clear()

    assert "not among the uploads" in faults(response)["Row 1"]
    assert touched == []


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("a.zip", lambda: zipped({"a.csv": bytes(3 << 20)}), "unpacks to more"),
        ("a.zip", lambda: zipped({"a.csv": b"x"})[:-9], "cannot be unpacked"),
        ("a.zip", lambda: zipped({"a.csv": b"x", "b.csv": b"y"}), "one at a time"),
        ("a.xlsx", lambda: zipped({"xl/sharedStrings.xml": bytes(33 << 20)}), "MiB of text"),
        ("a.xlsx", lambda: b"PK\x03\x04 cut", "not a spreadsheet"),
        ("a.parquet", lambda: b"PAR1 cut", "Parquet"),
        ("a.parquet", lambda: as_parquet(*[{"a": 1}] * (MOST_ROWS + 1)), "2000 items"),
        ("a.csv", lambda: as_csv(HEAD, *[[*"Qxyz", "A"]] * (MOST_ROWS + 1)), "2000 items"),
        ("a.jsonl", lambda: b'{"a": 1}\n' * (MOST_ROWS + 1), "2000 items"),
        ("a.csv", lambda: as_csv(["question", *"ABD", "answer"], [*"Qxyz", "C"]), "skip one"),
        ("a.csv", lambda: b"", "holds no table"),
        ("a.png", lambda: png("x"), "only images"),
    ],
)
def test_a_bad_file_is_refused_with_its_reason(author, monkeypatch, in_process, name, make, words):
    monkeypatch.setattr(bundle, "MOST_UNPACKED", 2 << 20)

    response = upload(author, make(), name)

    assert faults(response) == {}
    assert words in text_of(response)
