import gzip
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from lacre.errors import InputError
from lacre.tables.limits import PUBLIC_PAGE
from lacre.tables.read import read_table
from lacre.tables.source import Source

CLEAN = "model,lógica,code\nAda,71.2,60\nBo,65.5,\n"
RECORDS = [{"model": "Ada", "lógica": 71.2, "code": 60}, {"model": "Bo", "lógica": 65.5}]
COLUMNS = {"model": ["Ada", "Bo"], "lógica": [71.2, 65.5], "code": [60, None]}
ROWS = [["Ada", 71.2, 60], ["Bo", 65.5, None]]


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(Source("given", data), **options)


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def as_parquet(columns):
    parquet.write_table(pa.table(columns), data := io.BytesIO())
    return data.getvalue()


FORMS = {
    "csv": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "utf16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "spanish": "model;lógica;code\r\nAda;71,2 %;60\r\nBo;65,5;N/D\r\n".encode("cp1252"),
    "declared": "\ufeffsep=;\n" + CLEAN.replace(",", ";"),
    "untidy": "Results,,,\nExported:,today,,\n,,,\nmodel,lógica,,code\nAda,71.2 ± 0.4,,60*\n\n"
    "model,lógica,,code\nBo,65.0/66.0,,-\n\n* self reported,,,\n",
    "aligned": "model   lógica  code\nAda     71.2    60\nBo      65.5    -\n",
    "markdown": "# Results\n\n| **model** | lógica | code |\n|:--|--:|---|\n"
    "| [Ada](https://example.org/a_(b)) | **71.2**[^1] | 60† |\n| Bo | _65.5_ | — |\n\nA, note.\n",
    "records": json.dumps(RECORDS, indent=1),
    "wrapped": json.dumps({"version": 1, "rows": RECORDS}),
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "columns": json.dumps(COLUMNS),
    "split": json.dumps({"columns": list(COLUMNS), "data": ROWS}),
    "parquet": as_parquet(COLUMNS | {"lógica": pa.array([71.2, 65.5], pa.float32())}),
    "xlsx": saved(workbook([["Results"], [], list(COLUMNS), *ROWS])),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form):
    table = read(FORMS[form])

    assert table.names == list(COLUMNS)
    assert table.column("Model").cells() == ["Ada", "Bo"]
    np.testing.assert_equal(
        [table.numbers(c) for c in table.columns[1:]], [[71.2, 65.5], [60, np.nan]]
    )


@pytest.mark.parametrize("tail", ["", "Source: our own runs\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_long_file_is_read_like_a_short_one(tmp_path, tail, encoding):
    body = "".join(f"modèle {row % 7};{row};0,{row % 10}\r\n" for row in range(30_000))
    path = tmp_path / "long.csv"
    path.write_bytes(f"Title\n\nmodel;item;score\n{body}\n{tail}".encode(encoding))

    table = read_table(path)

    assert table.rows.tolist() == list(range(4, 30_004))
    assert table.column("model").cells() == [f"modèle {row % 7}" for row in range(30_000)]
    assert table.numbers(table.column("score")).tolist() == [r % 10 / 10 for r in range(30_000)]


def test_percent_cells_are_read_as_they_are_shown():
    book = workbook([["model", "a", "b"], ["Ada", 0.712, 0.5]])
    book.active["B2"].number_format = "0.0%"

    assert [column.cell(0) for column in read(saved(book)).columns] == ["Ada", "71.2%", "0.5"]


def test_a_cover_sheet_is_passed_over_unless_asked_for():
    book = workbook([["About"], ["Our results"]])
    sheet = book.create_sheet("Data")
    sheet.append(["model", "a"])
    sheet.append(["Ada", 1])

    assert read(saved(book)).names == ["model", "a"]
    assert read(saved(book), sheet="sheet").names == ["About"]


def test_a_comma_before_three_digits_needs_evidence_or_a_flag():
    def value(text, **options):
        table = read(f"model\ta\tb\nAda\t1,234\t{text}\n", **options)
        return table.numbers(table.column("a"))[0]

    assert (value("0,5"), value("0.5"), value("5", decimal=",")) == (1.234, 1234, 1.234)
    with pytest.raises(InputError, match=r"row 2.*--decimal"):
        value("5")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table"),
        ("model,a\n", "no table"),
        ("model,a\nAda,71,5\nBo,60,2\n", "row 2 has 3 cells"),
        ('model,a\nAda,1\n"Bo,2\nCy,3\n', "row 3: a quotation mark"),
        ('[{"a": 1},\n{"a": }]', "line 2"),
        ('{"a": [1], "b": [1, 2]}', "not a table"),
        (FORMS["xlsx"][:900], "damaged"),
        (FORMS["parquet"][:-20], "damaged"),
    ],
    ids=range(8),
)
def test_a_faulty_file_is_explained(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("more", [0, 40_000])
def test_a_quote_left_open_does_not_swallow_rows_up_to_the_next(more):
    rest = "".join(f"model {number},1\n" for number in range(more))

    with pytest.raises(InputError, match="row 3: a quotation mark"):
        read('model,a\nAda,1\n"Bo,2\nCy,3\n"Di large",4\n' + rest)
    closed = read('model,a\nAda,1\n"Bo\n""mini""" ,2\n"Di large",4\n' + rest)
    assert list(closed.column("model").cells())[:3] == ["Ada", 'Bo\n"mini"', "Di large"]


def test_files_that_expand_are_refused():
    with zipfile.ZipFile(bomb := io.BytesIO(FORMS["xlsx"]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", bytes(2_000_000))
    sparse = workbook([["a"]])
    sparse.active["XFD1000000"] = 1
    limits = replace(PUBLIC_PAGE, size=100_000, unpacked=1_000_000, cells=1000)

    for content in (
        bomb.getvalue(),
        saved(sparse),
        as_parquet({"a": np.zeros(1_000_000)}),
        gzip.compress(b"a,b\n" * 100_000),
        "a,b\n" + "1,2\n" * 600,
    ):
        with pytest.raises(InputError, match="which is the limit"):
            read(content, limits=limits)
