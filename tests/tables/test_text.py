import gzip
import os
import threading

import pytest

from lacre.errors import InputError
from lacre.tables.source import Source
from lacre.tables.text import MIB, read_text, zstd

TEXT = "Año, señal y “precio”: 5 €\nsegunda línea\n"


@pytest.fixture
def saved(tmp_path):
    def save(data):
        path = tmp_path / "notes.txt"
        path.write_bytes(data)
        return path

    return save


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd.compress])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_however_it_was_saved_the_text_is_the_same(saved, pack, line_end, encoding):
    assert read_text(saved(pack(TEXT.replace("\n", line_end).encode(encoding)))) == TEXT


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress])
def test_archives_joined_end_to_end_are_read_whole(saved, pack):
    assert read_text(saved(pack(b"one\n") + pack(b"two\n"))) == "one\ntwo\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [MIB - 1, 2 * MIB])
def test_the_first_accent_may_come_late_or_between_blocks(saved, encoding, before):
    text = "a" * before + "ñ"

    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "start",
    ["modelo,matemáticas,código", "Peña,Ibáñez,Núñez", "sí,no", "20 °C,20 °F", "8×7B"],
)
def test_a_table_of_numbers_with_a_few_accents_is_not_taken_for_chinese(saved, encoding, start):
    text = f"{start}\nA,29.4,79.3\nB,73.5,37.9\nC,54.7,51.5\n"

    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16-le", "• Answer briefly\n• Use a letter\n"),
        ("cp1251", "Модель правильно ответила на большинство вопросов этого теста.\n"),
        ("cp1255", "המודל ענה נכון על רוב השאלות במבחן הזה.\n"),
        ("cp932", "このモデルはテストのほとんどの問題に正しく答えました。\n"),
        ("gb18030", "模型,数学,代码\n通义千问,29.4,79.3\n文心一言,73.5,37.9\n"),
    ],
)
def test_text_outside_latin_1_is_recognised(saved, encoding, text):
    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize("before", ["", "a"])
def test_the_sample_of_a_long_file_may_end_inside_a_character(saved, before):
    text = before + "该模型正确回答了这次测试中的大部分问题。" * 4000

    assert read_text(saved(text.encode("gb18030"))) == text


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "Latin_1", "UTF8", "utf-16-be"])
def test_a_given_encoding_overrules_the_guess(saved, encoding):
    text = "Ã±: ¿qué año?\n"

    assert read_text(Source.of(saved(text.encode(encoding)), encoding)) == text


def test_a_byte_order_mark_overrules_a_given_encoding(saved):
    assert read_text(Source.of(saved(TEXT.encode("utf-8-sig")), "cp850")) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "utf-16"])
def test_a_given_encoding_that_does_not_fit_is_refused(saved, encoding):
    with pytest.raises(InputError, match=f"not valid {encoding} text"):
        read_text(Source.of(saved(TEXT.encode("cp1252")), encoding))


@pytest.mark.parametrize("encoding", ["klingon", "", "base64", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused(saved, encoding):
    with pytest.raises(InputError, match="There is no text encoding"):
        Source.of(saved(b"text"), encoding)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd.compress])
def test_the_limit_is_on_the_text_and_not_on_the_archive(saved, pack):
    assert len(read_text(saved(pack(b" " * MIB)), limit=MIB)) == MIB
    with pytest.raises(InputError, match="more than 1 MiB"):
        read_text(saved(pack(b" " * (MIB + 1))), limit=MIB)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(TEXT.encode())[:-12], "cut short"),
        (zstd.compress(TEXT.encode())[:-5], "cut short"),
        (bytes(64), "not a text file"),
        (gzip.compress(gzip.compress(b"twice", mtime=1_798_232_100)), "not a text file"),
        (b"PK\x03\x04sheet", "not a text file"),
        (b"plain at first\x00\x01\x02", "not a text file"),
        (TEXT.encode() + b"\xff!", "Save it as UTF-8"),
        (TEXT.encode("utf-16")[:-1], "Save it as UTF-8"),
    ],
)
def test_damage_is_named(saved, data, message):
    with pytest.raises(InputError, match=rf"notes\.txt.*{message}"):
        read_text(saved(data))


@pytest.mark.parametrize("name", ["absent.txt", "."])
def test_what_is_no_file_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="Cannot read"):
        read_text(tmp_path / name)


def test_a_pipe_is_read(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    writer = threading.Thread(target=pipe.write_bytes, args=[gzip.compress(TEXT.encode())])
    writer.start()

    assert read_text(pipe) == TEXT
    writer.join()
