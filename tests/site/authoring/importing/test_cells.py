"""A cell means what it shows. `saved/` is LibreOffice's work, and its CSVs say what it showed."""

import csv
import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

from lacre.answers.kinds import forms_of, written
from lacre.drawing import markup
from lacre.pages.translation import explain
from lacre.site.authoring.importing.reading import Upload, read_rows
from lacre.site.authoring.importing.records import read_records
from lacre.tables.read import read_table
from lacre.tables.source import Source
from tests.site.authoring.importing.files import as_csv, key, saved, upload, zipped
from tests.site.authoring.importing.save_workbooks import SAVED, UP, fill, rich
from tests.site.cast import client_of, make_user, text_of

CHOICE = ["question", "A", "B", "answer"]
WRITTEN = ["question", "kind", "answer"]
WORKBOOKS = [f"shown-{it}.{kind}" for it in ("en", "es") for kind in ("xlsx", "xls", "ods")]


def book_of(head, *rows):
    book = openpyxl.Workbook()
    fill(book.active, head, rows)
    return book


def xlsx(head, *rows):
    return saved(book_of(head, *rows))


def rewritten(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    return zipped({name: part.replace(old, new) for name, part in parts.items()})


def rows_of(data, **replies):
    """By their questions' first words. Each doubt of a row's cell is answered by its column."""
    files = [("items.xlsx" if data[:2] in (b"PK", b"\xd0\xcf") else "items.csv", data)]
    rows, _ = read_rows(Upload(files))
    if replies:
        chosen = {f"cell-{name}": it for name, it in replies.items()}
        chosen["decimal-mark"] = replies.get("mark")
        rows, _ = read_rows(Upload(files, replies={row.name: chosen for row in rows}))
    return {next(iter(row.record.cells.values())).split()[0]: row for row in rows}


def only(data, **replies):
    (row,) = rows_of(data, **replies).values()
    return row


def options(row):
    return [option.text for option in row.draft.item.options]


def seals(row, text):
    return not set(row.keyed[1]).isdisjoint(forms_of(written(text), row.draft.item.form).tried)


def notes_of(data):
    read_records(Source("items", data), notes := [])
    return " ".join(map(explain, notes))


@pytest.fixture(scope="module", params=WORKBOOKS)
def workbook(request):
    return request.param, rows_of((SAVED / request.param).read_bytes())


def test_an_option_is_what_libreoffice_showed_or_is_refused_by_name(workbook):
    name, rows = workbook
    with (SAVED / name).with_suffix(".csv").open(encoding="utf-8") as file:
        _, *shown = csv.reader(file, delimiter=";")
    refused = []
    for question, text, *_ in shown:
        if (row := rows[question]).fault:
            refused += re.findall(r"Formats!B\d+(?=.*Format it as text)", row.fault)
            continue
        # Spaces only align a sign, but one is needed inside 2 3/4.
        tidy = [" ".join(it.split()).replace("- ", "-") for it in (options(row)[0], text)]
        assert (tidy[0], row.right) == (tidy[1], 0)
    assert refused == ([] if name.endswith("ods") else ["Formats!B23", "Formats!B26"])
    assert sum(bool(rows[question].fault) for question, *_ in shown) == len(refused)


def test_a_written_key_is_what_it_shows(workbook):
    meant = {
        "third": "1/3", "mixed": "-11/4", "half": "1/2", "three": "3", "price": "25/2",
        "debt": "-2469/2", "euros": "2469/2", "thousands": "1500", "decimals": "1234/1000",
        "sum": "3/10", "avogadro": "602*10^21", "million": "1000000", "power": "sqrt(2)",
        "speed": "10 m/s",
    }  # fmt: skip
    _, rows = workbook
    assert [name for name, text in meant.items() if not seals(rows[name], text)] == []
    assert rows["rounded"].is_waiting
    assert rows["endless"].is_waiting


def test_scripts_and_prices_survive_drawing(workbook):
    _, rows = workbook
    (priced,) = markup.paragraphs_in(markup.parse(rows["x²"].draft.item.text))
    assert priced == (markup.Text("x² for $12.50 or $3"),)
    assert options(rows["x²"]) == ["H₂O", "salt"]
    assert options(rows["The"]) == ["10⁻⁶", "²"]
    spans = markup.spans_in(markup.parse(rows["The"].draft.item.text))
    formulas = [span for span in spans if isinstance(span, markup.Maths)]
    assert [it.source for it in formulas] == [r"{}^{\mathrm{st}}", r"{}_{\mathrm{max}}"]
    assert all(it.typeset() for it in formulas)


def test_a_key_names_an_option_by_what_it_holds(workbook):
    _, rows = workbook
    assert (rows["x²"].right, rows["by"].right) == (0, 0)


def test_what_an_item_cannot_show_is_refused_by_its_cell(workbook):
    name, rows = workbook
    assert "Odd!B4 has text that is struck through" in rows["struck"].fault
    assert "Odd!B5 shows an error" in rows["error"].fault
    assert "Odd!B6 uses a font that draws letters as symbols" in rows["symbols"].fault
    assert not rows["Which"].fault  # Its error is in a column that is discarded.
    assert "underlining: Odd!A8." in notes_of((SAVED / name).read_bytes())


def test_a_format_opens_no_formula():
    row = only(xlsx(CHOICE, ["Q", (3, '"$"0"x$"'), (4, '"*"0"*"'), "A"]))
    drawn = ["".join(it.text for it in markup.spans_in(markup.parse(o))) for o in options(row)]
    assert drawn == ["$3x$", "*4*"]


def test_a_key_that_is_a_place_and_a_price_is_asked_about():
    assert only(xlsx(CHOICE, ["Q", (2, '"$"0.00'), (1, '"$"0.00'), 2])).is_waiting


@pytest.mark.parametrize(("reply", "text"), [("shown", "0.33"), ("fraction", "1/3")])
def test_a_key_that_shows_less_than_it_holds_is_as_chosen(reply, text):
    assert seals(only(xlsx(WRITTEN, ["Q", "number", (1 / 3, "0.00")]), answer=reply), text)


@pytest.mark.parametrize("name", ["typed-en.xlsx", "typed-es.xlsx", "typed-en.csv", "typed-es.csv"])
def test_an_option_that_became_a_date_is_asked_about_and_its_key_follows(name):
    data = (SAVED / name).read_bytes()
    assert only(data).is_waiting
    row = only(data, a="1/2", b="ratio")
    assert (options(row)[:2], row.right) == (["1/2", "3:4"], 0)
    assert "as text" in only(data, a="correct", b="ratio").fault


@pytest.mark.parametrize(
    ("data", "thousands", "decimals"),
    [
        (b"pregunta;tipo;respuesta\nQ;numero;1.500", "1500", "3/2"),
        (b'question,kind,answer\n"Q 2,5",number,2*1.500', "3000", "3"),
        (b'question,kind,answer\nQ,number,"1,500"', "1500", "3/2"),
        (b'question;kind;answer\nQ;tuple;"(2,5; 1.500)"', "(2.5, 1500)", "(2.5, 1.5)"),
        (xlsx(["pregunta", "tipo", "respuesta"], ["Q", "numero", "1.500"]), "1500", "3/2"),
    ],
    ids=range(5),
)
def test_a_key_that_may_be_thousands_is_asked_about(data, thousands, decimals):
    column = "answer" if data.startswith(b"question") else "respuesta"
    assert only(data).is_waiting
    assert seals(only(data, **{column: "thousands"}), thousands)
    assert seals(only(data, **{column: "decimals"}), decimals)


def test_a_point_in_a_file_of_points_is_not_asked_about():
    assert seals(only(as_csv(WRITTEN, ["Q", "number", "1.500"])), "3/2")
    assert seals(rows_of(b"question;kind;answer\nP;number;2.5\nQ;number;1.500")["Q"], "3/2")


@pytest.mark.parametrize(("text", "other"), [("1.500", "2,5"), ("1,500", "2.5")])
def test_an_option_that_may_be_thousands_is_kept_unless_its_author_says(text, other):
    data = as_csv(CHOICE, ["Q", text, other, text])
    assert options(only(data)) == [text, other]
    row = only(data, a="thousands")
    assert (options(row), row.right) == (["1500", other], 0)


def test_a_decimal_mark_that_the_file_does_not_record_is_asked_about():
    head = ["pregunta", "A", "B", "respuesta"]
    data = xlsx(head, ["Q", 1.234, (1234, "#,##0"), (1234, "#,##0")])
    assert only(data).is_waiting
    row = only(data, mark="other")
    assert (options(row), row.right) == (["1.234", "1,234"], 1)
    assert options(only(xlsx(head, ["Q", 2.5, 3, "A"]))) == ["2,5", "3"]


@pytest.mark.parametrize(
    "data",
    [
        as_csv(WRITTEN, ["Q", "number", "1,23457E+14"]),
        as_csv(CHOICE, ["Q", "1.23457E+14", "7", "A"]),
        xlsx(WRITTEN, ["Q", "number", 123457e9]),
        xlsx(CHOICE, ["Q", 2.0**64, 7, "A"]),
        as_csv(WRITTEN, ["Q", "number", "($1,234.50)"]),
        xlsx(CHOICE, ["Q", 2 / 3, 7, "A"]),
    ],
    ids=range(6),
)
def test_a_number_that_may_have_lost_digits_or_its_sign_is_asked_about(data):
    assert only(data).is_waiting


def test_a_formula_without_its_result_is_refused_and_an_empty_result_is_blank():
    data = xlsx([*CHOICE, "C"], ["Q", "oak", "elm", "A", "=1+1"])
    assert "Sheet!E2 has a formula whose result was not saved" in only(data).fault
    assert options(only(rewritten(data, b'<c r="E2"', b'<c t="str" r="E2"'))) == ["oak", "elm"]


def test_a_conditional_number_format_is_refused():
    book = book_of(CHOICE, ["Q", 0.5, "elm", "A"])
    style = DifferentialStyle(numFmt=NumberFormat(200, "0%"))
    book.active.conditional_formatting.add("B2:C9", Rule("expression", dxf=style, formula=["1"]))
    assert "Sheet!B2" in only(saved(book)).fault


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'<family val="2"', b'<family val="99"'),
        (b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="F1:ZZ999999"/></mergeCells>'),
    ],
    ids=["font", "merged"],
)
def test_a_workbook_whose_formats_cannot_be_read_is_imported_on_its_authors_word(old, new):
    data = rewritten(xlsx(CHOICE, ["Q", "oak", "elm", "B"]), old, new)
    assert only(data).is_waiting
    assert only(data, answer="held").right == 1


def test_the_audit_still_reads_full_precision():
    data = xlsx(["model", "score"], ["a", (71.2345, "0.0")], ["b", (1 / 3, "# ?/?")])
    scores = read_table(Source("board.xlsx", data)).column("score").cells()
    assert scores == ["71.2345", "0.333333333333333"]


def test_the_columns_of_a_written_answer_are_not_listed_as_discarded():
    head = [*WRITTEN, "unit", "significant figures", "why"]
    notes = notes_of(as_csv(head, ["Q", "quantity", "3", "m", "2", "Because"]))
    assert notes == "These columns were discarded: why."


@pytest.mark.parametrize(
    ("kind", "answer", "why"),
    [
        ("number", "7 + quokkas", "“…” is not a known constant or function"),
        ("expression", "x + quokkas", "The variables are: x"),
        ("quantity", "7319 s", "“…” does not convert to m"),
        ("tuple of number, text, number", "(7319, quokkas)", "3 parts are needed"),
        ("number of texts", "quokkas", "Only a tuple or a set has parts"),
    ],
)
def test_a_row_that_cannot_be_read_says_why_without_its_answer(kind, answer, why):
    head = [*WRITTEN, "variables", "unit", "significant figures"]
    fault = only(as_csv(head, ["Q", kind, answer, "x", "m", "2"])).fault
    assert why in fault
    assert not re.search("quokkas|7319", fault)


@pytest.mark.parametrize(
    ("kind", "answer", "alike", "unlike"),
    [
        ("set of tuples", "{(1, 2), (3, 4)}", "(3,4), (1,2)", "{(2, 1), (3, 4)}"),
        ("conjunto de tuplas", "(1,5; 2; 3); (0; 0; 0)", "(0,0,0), (1.5,2,3)", "(0,0,0)"),
        ("set of tuples of number, text", "{(1, oak)}", "(1, Oak)", "(1, elm)"),
        ("tuple of quantity, quantity", "(1, 2)", "(100 cm, 2 s)", "(1 km, 2 s)"),
    ],
)
def test_a_set_of_tuples_is_imported(kind, answer, alike, unlike):
    row = only(as_csv([*WRITTEN, "unit", "cifras"], ["Q", kind, answer, "m | s", "2"]))
    assert seals(row, alike)
    assert not seals(row, unlike)


def test_posting_straight_seals_what_is_shown_and_nothing_that_is_unsure(operator):
    author = client_of(make_user("author"))
    unsure = upload(author, (SAVED / "typed-es.xlsx").read_bytes(), "items.xlsx")
    assert (unsure.status_code, key()) == (400, {})
    assert "can be read in more than one way" in text_of(unsure)
    million = rich("10", ("6", UP))
    rows = ["P", "106", million, million], ["Q", (3, "0.00"), (12.5, '"$"0.00'), 12.5]
    upload(author, xlsx(CHOICE, *rows), "items.xlsx")
    assert key() == {"P": "10⁶", "Q": "$12.50"}


def test_the_reported_files(shared_data):
    def read(name, **replies):
        return rows_of((shared_data / "importing" / name).read_bytes(), **replies)

    assert read("formats.xlsx")["X1"].is_waiting
    rows = read("formats.xlsx", a="1/2", b="1/3", c="1/4")
    assert options(rows["X1"]) == ["1/2", "1/3", "1/4"]
    assert "x² = 9 and H₂O" in rows["X2"].draft.item.text
    assert "Two options are the same" in rows["X2"].fault  # 3 and 2.999 both show as 3.00
    assert all(map(seals, read("written.xlsx").values(), ["1/3", "10 m/s", "1000000"]))
    assert [it.is_waiting for it in read("spanish_thousands.csv").values()] == [True, False, True]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_rows_with_hidden_cells_are_named_unless_only_the_answer_is_hidden(kind):
    data = (SAVED / f"hidden.{kind}").read_bytes()

    assert list(rows_of(data)) == ["H2", "H3", "H4", "H5"]
    assert "“Sheet” have hidden cells, which are read like any others: 3, 5." in notes_of(data)


@pytest.mark.parametrize("save", [as_csv, xlsx])
def test_a_column_without_a_heading_is_discarded_and_said_to_be(save):
    choice = save(["question", "A", "B", "", "answer"], ["Which?", "oak", "elm", "ash", "A"])
    number = save(["question", "", "kind", "answer"], ["Legs?", "check this", "number", "8"])

    assert options(only(choice)) == ["oak", "elm"]
    assert seals(only(number), "8")
    assert all("has no heading" in notes_of(it) for it in (choice, number))


def test_a_set_with_one_comma_among_decimal_commas_is_asked_about():
    data = as_csv(WRITTEN, ["Roots?", "set", "1,5"], delimiter=";")

    assert [it.default for it in only(data).doubts] == ["two"]
    assert seals(only(data), "{1, 5}")
    assert seals(only(data, answer="one"), "{3/2}")


def test_a_row_is_named_if_the_other_rows_decide_what_its_answer_means():
    data = as_csv(CHOICE, ["Vowel?", "e", "a", "a"], ["Tree?", "cat", "oak", "b"])

    rows, (note,) = read_rows(Upload([("items.csv", data)]))

    assert [row.right for row in rows] == [0, 1]
    assert explain(note).endswith("Check them: Row 2.")
