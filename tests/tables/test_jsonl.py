import json

import pytest

from lacre.errors import InputError
from lacre.tables import jsonl
from lacre.tables.text import MIB


@pytest.fixture
def read(tmp_path):
    def save_and_read(text):
        path = tmp_path / "rows.jsonl"
        path.write_text(text, encoding="utf-8")
        return list(jsonl.read_jsonl(path))

    return save_and_read


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('{"n": 1}\n{"n": 2}', [1, 2]),
        ('\n{"n": 1}\r\n \r\n{"n": 2}\r\n\r\n', [2, 4]),
        ('\ufeff{"n": 1}\n\ufeff{"n": 2}\n', [1, 2]),
        ('[{"n": 1}, {"n": 2}]', [1, 1]),
        ('[\n {\n  "n": 1\n },\n {\n  "n": 2\n }\n]\n', [2, 5]),
        ('{\n "n": 1\n}\n{\n "n": 2\n}', [1, 4]),
    ],
)
def test_each_layout_gives_the_records_and_their_lines(read, text, lines):
    assert read(text) == list(zip(lines, [{"n": 1}, {"n": 2}], strict=True))


@pytest.mark.parametrize("indent", [None, 1])
def test_records_may_straddle_blocks(read, indent):
    records = [{"text": "é\u2028" * size, "last": True} for size in (5, MIB // 3, MIB, 7)]

    found = read(json.dumps(records, indent=indent, ensure_ascii=False))

    assert [record for _, record in found] == records


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"n": 1}\n\n{"n": 2\n{"n": 3}\n', "line 3: the record is not valid JSON"),
        ('{"n": 1}\n{"n": "cut', "line 2: .*unterminated string"),
        ('{"n": 1}\n[2]\n', "line 2: this is not a JSON object"),
        ("id,response\n", "line 1: this is not a JSON object"),
        ('[{"n": 1},\n', "array still open"),
        ('{"n": ' + "[" * 100_000, "line 1: "),
        ('{"n": ' + "9" * 5000 + "}", "number is too long"),
    ],
    ids=range(7),
)
def test_a_fault_names_its_line(read, text, message):
    with pytest.raises(InputError, match=rf"rows\.jsonl.*{message}"):
        read(text)


def test_an_endless_record_is_refused(read, monkeypatch):
    monkeypatch.setattr(jsonl, "LARGEST_RECORD", 2 * MIB)

    with pytest.raises(InputError, match="line 2: a record is longer than 2 MiB"):
        read('{}\n{"n": "' + "x" * 3 * MIB + '"}')
