"""Large image columns are read without Arrow, which is the reference here."""

import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lacre.errors import InputError
from lacre.open_sets.parquet import rows, snappy
from tests.open_sets.sets import IMAGE


@pytest.fixture(autouse=True)
def _every_column_is_large(monkeypatch):
    monkeypatch.setattr(rows, "MOST_FOR_ARROW", 0)


def blobs(count):
    draw = random.Random(1)
    made = [draw.randbytes(draw.randrange(1, 900)) * draw.choice([1, 1, 40]) for _ in range(count)]
    return [draw.choice([blob, blob, blob, made[0], None]) for blob in made]


def write(path, values, **options):
    columns = {
        "id": list(range(len(values))),
        "image_1": pa.array([it and {"bytes": it, "path": "a"} for it in values], IMAGE),
        "image_2": pa.array(values[::-1], pa.binary()),
        "image_3": pa.array([it or b"x" for it in values], pa.binary()),
    }
    table = pa.table(columns)
    required = table.schema.set(3, table.schema.field(3).with_nullable(False))
    pq.write_table(table.cast(required), path, **options)
    return path


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd", "gzip", "brotli", "lz4"])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"use_dictionary": False, "row_group_size": 170},
        {"write_batch_size": 3, "data_page_size": 100, "dictionary_pagesize_limit": 90_000},
        {"use_dictionary": False, "column_encoding": {"image_2": "DELTA_BYTE_ARRAY"}},
    ],
)
def test_values_are_those_written_however_they_were(tmp_path, compression, version, options):
    values = blobs(300)
    path = write(
        tmp_path / "a", values, compression=compression, data_page_version=version, **options
    )

    read = list(rows.read_parquet(path, images=True))

    first = [row["image_1"] for row in read]
    assert [it["bytes"] if isinstance(it, dict) else it for it in first] == values
    assert [row.get("image_2") for row in read] == values[::-1]
    assert [row["image_3"] for row in read] == [it or b"x" for it in values]


def test_arrow_never_holds_a_large_page(tmp_path):
    draw = random.Random(2)
    path = write(tmp_path / "a", [draw.randbytes(50_000) for _ in range(200)])
    before = pa.total_allocated_bytes()

    most = max(pa.total_allocated_bytes() for _ in rows.read_parquet(path, images=True))

    assert most - before < 1_000_000


@pytest.mark.parametrize("piece", [7, 1000, 1 << 18])
def test_snappy_is_cut_anywhere(monkeypatch, piece):
    monkeypatch.setattr(snappy, "PIECE", piece)
    data = b"".join(filter(None, blobs(40))) + random.Random(3).randbytes(150_000) + b"ab" * 9
    block = io.BytesIO(pa.compress(data, "snappy", asbytes=True))

    assert snappy.SnappyStream(block).readall() == data


def test_damage_is_bad_input_and_never_a_crash(tmp_path):
    whole = write(tmp_path / "a", blobs(12)).read_bytes()
    start = pq.ParquetFile(tmp_path / "a").metadata.row_group(0).column(1).dictionary_page_offset
    refused = 0
    for place in range(start, start + 40):
        for byte in (b"\x00", b"\x15", b"\x1c", b"\x7f", b"\xff"):
            (tmp_path / "b").write_bytes(whole[:place] + byte + whole[place + 1 :])
            try:
                list(rows.read_parquet(tmp_path / "b", images=True))
            except InputError:
                refused += 1
    assert refused > 40
