"""Arrow's columns as text, and the body of a long CSV. Nothing here loops over rows."""

import os
from typing import Any, TextIO

import numpy as np
import pyarrow as pa

from lacre.tables.limits import Limits
from lacre.tables.source import Source
from lacre.tables.table import Column, cell_text
from lacre.tables.text import MIB


def csv_columns(
    source: Source, text: TextIO, delimiter: str, names: list[str], skip: int, limits: Limits
) -> list[Column] | None:
    """None where the rows are irregular, which the slower reader can mend or explain."""
    from pyarrow import csv

    keys = [str(index) for index in range(len(names))]
    types = dict.fromkeys(keys, pa.dictionary(pa.int32(), pa.string()))
    batches = []
    rows = 0
    try:
        with _utf8(source, text) as stream:
            for batch in csv.open_csv(
                stream,
                csv.ReadOptions(column_names=keys, skip_rows=skip, block_size=2 * MIB),
                csv.ParseOptions(
                    delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
                ),
                csv.ConvertOptions(column_types=types),
            ):
                rows += batch.num_rows
                limits.check_shape(source, rows, len(names))
                batches.append(batch)
    except pa.ArrowInvalid:
        return None
    if not rows:
        return None
    body = pa.Table.from_batches(batches)
    columns = [text_column(name, body[key]) for name, key in zip(names, keys, strict=True)]
    # A quote left open runs to the file's end, or to the end of the next quoted cell.
    unclosed_quote = "\n" in columns[-1].cell(-1) or any(
        "\n" in value and value.endswith('"') for column in columns for value in column.values
    )
    quote_after_space = any(column.cell(0).startswith('"') for column in columns)
    return None if unclosed_quote or quote_after_space else columns


def _utf8(source: Source, text: TextIO) -> Any:
    """Arrow reads ahead on a thread of its own, so it is given no Python object to read from."""
    is_utf8 = text.encoding in ("utf-8", "utf-8-sig")
    if source.path and is_utf8 and type(text.buffer).__module__ == "_io":
        return pa.OSFile(os.fspath(source.path))
    text.seek(0)
    copy = pa.BufferOutputStream()
    while block := text.read(MIB):
        copy.write(block.encode())
    return pa.BufferReader(copy.getvalue())


def text_column(name: str, cells: Any) -> Column:
    if pa.types.is_null(cells.type):
        return Column(name, [""], np.zeros(len(cells), np.int32))
    if not pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_encode()
    whole = cells.unify_dictionaries().combine_chunks()
    distinct, indices = whole.dictionary, whole.indices
    if pa.types.is_float32(distinct.type):  # Widened, 71.2 would become 71.19999694824219.
        distinct = distinct.cast(pa.string())
    values = [cell_text(value) for value in distinct.to_pylist()]
    if indices.null_count:
        indices = indices.cast(pa.int32()).fill_null(len(values))
        values.append("")
    return Column.coded(name, values, indices.to_numpy())
