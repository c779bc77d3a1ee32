import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lacre.errors import InputError
from lacre.tables.limits import PUBLIC_PAGE
from lacre.tables.parquet import parquet_records
from lacre.tables.source import Source
from tests.open_sets.sets import IMAGE


def blobs(count):
    draw = random.Random(1)
    made = [draw.randbytes(draw.randrange(1, 900)) * draw.choice([1, 1, 40]) for _ in range(count)]
    return [draw.choice([blob, blob, blob, made[0], None]) for blob in made]


def written(columns, **options):
    pq.write_table(pa.table(columns), data := io.BytesIO(), **options)
    return Source("a.parquet", data.getvalue())


def embedded(values, **options):
    images = pa.array([it and {"bytes": it, "path": "a"} for it in values], IMAGE)
    return written({"id": range(len(values)), "image_1": images}, **options)


@pytest.mark.parametrize("compression", ["snappy", "zstd", "lz4"])
@pytest.mark.parametrize("row_group_size", [7, 100, None])
def test_records_are_those_written_however_they_were(compression, row_group_size):
    values = blobs(1500)

    read = parquet_records(embedded(values, compression=compression, row_group_size=row_group_size))

    found = [(row["id"], row["image_1"] and row["image_1"]["bytes"]) for row in read]
    assert found == list(enumerate(values))


def test_images_left_unread_are_told_from_paths_and_blanks():
    cells = [{"bytes": b"png", "path": None}, None, {"bytes": None, "path": "a.png"}, None]

    read = parquet_records(written({"x": pa.array(cells, IMAGE)}, row_group_size=2), images=False)

    assert [row["x"] for row in read] == [b"", None, cells[2], None]


def test_arrow_holds_one_row_group_at_a_time():
    draw = random.Random(2)
    source = embedded([draw.randbytes(10_000) for _ in range(2000)], row_group_size=100)
    before = pa.total_allocated_bytes()

    most = max(pa.total_allocated_bytes() for _ in parquet_records(source))

    assert most - before < len(source.content) / 4


@pytest.mark.parametrize("in_list", [False, True])
def test_a_value_stored_once_counts_as_often_as_it_is_repeated(in_list):
    texts = ["x" * 1_000_000] * 30
    column = [texts] if in_list else texts

    with pytest.raises(InputError, match="unpacks to more than 20 MiB"):
        list(parquet_records(written({"a": column}), PUBLIC_PAGE))


def test_damage_is_bad_input_and_never_a_crash():
    whole = embedded(blobs(12)).content
    start = pq.read_metadata(io.BytesIO(whole)).row_group(0).column(1).dictionary_page_offset
    refused = 0
    for place in range(start, start + 40):
        for byte in (b"\x00", b"\x15", b"\x1c", b"\x7f", b"\xff"):
            try:
                list(parquet_records(Source("b", whole[:place] + byte + whole[place + 1 :])))
            except InputError:
                refused += 1
    assert refused > 40
