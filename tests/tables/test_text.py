import gzip
import os
import threading

import pytest

from lacre.errors import InputError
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


def test_another_alphabet_is_recognised(saved):
    text = "Модель правильно ответила на большинство вопросов этого теста.\n" * 3

    assert read_text(saved(text.encode("cp1251"))) == text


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
