"""Small open sets in MMMU-Pro's columns, written without the help of Lacre's own writer."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])


def picture(number, kind="PNG"):
    buffer = io.BytesIO()
    Image.new("RGB", (20 + number, 20), (number, 90, 200)).save(buffer, kind)
    return buffer.getvalue()


def standard_row(number, options=10, **columns):
    return {
        "id": f"test_Math_{number}",
        "question": f"Question {number}: what is <image 1>?",
        "options": repr([f"thing {number}-{place}" for place in range(options)]),
        "image_1": picture(number),
        "answer": "AB"[number % 2],
        "subject": "Math",
        **columns,
    }


def vision_row(number):
    row = standard_row(number)
    del row["question"]
    row["image"] = row.pop("image_1")
    return row


def save(path, rows, **options):
    """Images are given as bytes: embedded in Parquet, and files beside JSONL."""
    if path.suffix == ".parquet":
        names = dict.fromkeys(name for row in rows for name in row)
        columns = {name: _column(name, [row.get(name) for row in rows]) for name in names}
        pq.write_table(pa.table(columns), path, **options)
        return path
    with path.open("w") as file:
        for number, row in enumerate(rows):
            images = {name: it for name, it in row.items() if isinstance(it, bytes)}
            for name, data in images.items():
                (path.parent / f"{number}-{name}").write_bytes(data)
            file.write(json.dumps(row | {name: f"{number}-{name}" for name in images}) + "\n")
    return path


def _column(name, values):
    if not name.startswith("image"):
        return values
    return pa.array([value and {"bytes": value, "path": None} for value in values], IMAGE)
