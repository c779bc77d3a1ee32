"""Writing an open set in MMMU-Pro's columns, an item at a time, whole or not at all."""

import gzip
import json
import os
import pickle
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from lacre.errors import InputError
from lacre.items.item import Plate
from lacre.items.mentions import mentions, renumbered
from lacre.open_sets.reading import OpenItem
from lacre.open_sets.written_keys import WrittenKey
from lacre.terms import Presentation

IMAGE_COLUMNS = 7
ROWS_IN_GROUP = 64
_ENDINGS = (".parquet", ".jsonl", ".jsonl.gz")


def check_destination(path: Path) -> None:
    """Refuse a name that `write_open_set` would refuse, before any work goes into the items."""
    if not path.name.lower().endswith(_ENDINGS) or path.is_dir():
        raise InputError(
            "{file} must be a file ending in .parquet, .jsonl or .jsonl.gz.", file=path
        )
    if not path.parent.is_dir():
        raise InputError("Cannot write {file}: its folder is not there. Create it.", file=path)


def write_open_set(path: Path, items: Iterable[OpenItem]) -> int:
    """Returns how many were written. The images of `NAME.jsonl` go in `NAME.images/` beside it."""
    check_destination(path)
    write = _write_parquet if path.suffix.lower() == ".parquet" else _write_jsonl
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".lacre-") as folder:
            draft = Path(folder, path.name)
            count = write(draft, map(_record, items))
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            # Images are named by their content, so those of an earlier file stay as they were.
            for images in Path(folder).glob("*.images"):
                home = path.with_name(images.name)
                home.mkdir(exist_ok=True)
                for image in list(images.iterdir()):
                    shutil.move(image, home / image.name)
            draft.replace(path)
    except OSError as error:
        raise InputError(
            "Cannot write {file}: {reason}.", file=path, reason=error.strerror
        ) from error
    return count


def _record(entry: OpenItem) -> dict[str, Any]:
    own: dict[str, object] = {"answer": entry.answer, "subject": entry.subject}
    if isinstance(entry.key, WrittenKey):
        own = entry.key.columns() | own
    if entry.layout is Presentation.VISION:
        shown = {"image": entry.item.plates[0], "options": repr(list(entry.pictured_options))}
        return {"id": entry.id, **shown, **entry.columns, **own}
    question, options, images = _standard(entry)
    last = max([IMAGE_COLUMNS, *images])
    columns = {f"image_{number}": images.get(number) for number in range(1, last + 1)}
    texts = {"id": entry.id, "question": question, "options": repr(options)}
    return {**texts, **entry.columns, **columns, **own}


def _standard(entry: OpenItem) -> tuple[str, list[str], dict[int, Plate]]:
    item = entry.item
    numbers = entry.numbers or range(1, len(item.plates) + 1)
    images = {**entry.held_back, **dict(zip(numbers, item.plates, strict=True))}
    texts = [item.text, *(option.text for option in item.options)]
    if entry.numbers:
        texts = [renumbered(text, dict(enumerate(numbers, start=1))) for text in texts]
    if any(option.plate for option in item.options):
        # Once one image is mentioned, all that are to be shown must be.
        silent = [f"<image {number}>" for number in numbers if number not in mentions(texts)]
        texts[0] = " ".join([texts[0], *silent]).strip()
    for place, option in enumerate(item.options, start=1):
        if option.plate:
            number = max(images, default=0) + 1
            images[number] = option.plate
            texts[place] = f"{texts[place]} <image {number}>".strip()
    return texts[0], texts[1:], images


def _file_name(plate: Plate) -> str:
    return plate.digest()[:32] + (".png" if plate.media_type == "image/png" else ".jpg")


def _write_jsonl(draft: Path, records: Iterator[dict[str, Any]]) -> int:
    images = draft.with_name(f"{draft.name[: draft.name.lower().rindex('.jsonl')]}.images")

    def stored(value: object) -> str:
        if not isinstance(value, Plate):
            return str(value)
        images.mkdir(exist_ok=True)
        (images / _file_name(value)).write_bytes(value.data)
        return f"{images.name}/{_file_name(value)}"

    count = 0
    with gzip.open(draft, "wb") if draft.suffix.lower() == ".gz" else draft.open("wb") as file:
        for record in records:
            line = json.dumps(record, ensure_ascii=False, default=stored)
            file.write(f"{line}\n".encode(errors="replace"))
            count += 1
    return count


def _write_parquet(draft: Path, records: Iterator[dict[str, Any]]) -> int:
    """The columns and their types are known only after the last row, so rows wait on disk."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    kinds: dict[str, set[type]] = {}
    count = 0
    with tempfile.TemporaryFile(dir=draft.parent) as spool:
        for record in records:
            for name, value in record.items():
                kinds.setdefault(name, set()).update(() if value is None else [type(value)])
            pickle.dump(record, spool)
            count += 1
        spool.seek(0)
        schema = _schema(kinds)
        texts = {column.name for column in schema if column.type == pa.string()}
        rows = (
            {name: _cell(value, name in texts) for name, value in pickle.load(spool).items()}  # noqa: S301 - written just above
            for _ in range(count)
        )
        with pq.ParquetWriter(draft, schema, use_dictionary=False) as writer:
            while group := list(islice(rows, ROWS_IN_GROUP)):
                writer.write_table(pa.Table.from_pylist(group, schema))
    return count


def _schema(kinds: dict[str, set[type]]) -> Any:
    import pyarrow as pa

    image = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
    types = {
        Plate: image,
        bool: pa.bool_(),
        int: pa.int64(),
        float: pa.float64(),
        bytes: pa.binary(),
    }
    columns, features = [], {}
    for name, found in kinds.items():
        kind = next(iter(found)) if len(found) == 1 else float if found == {int, float} else str
        if kind is Plate or (not found and name.startswith("image_")):
            kind, features[name] = Plate, {"_type": "Image"}
        columns.append((name, types.get(kind, pa.string())))
    # By this note, Hugging Face's library knows the structs for images.
    return pa.schema(columns, {"huggingface": json.dumps({"info": {"features": features}})})


def _cell(value: object, is_text: bool) -> object:
    if isinstance(value, Plate):
        return {"bytes": value.data, "path": _file_name(value)}
    if is_text and value is not None:
        return str(value).encode(errors="replace").decode()
    return value
