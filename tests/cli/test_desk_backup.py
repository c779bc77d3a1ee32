"""Backing a desk up, restoring it, and changing its passphrases."""

import json
import shutil
import subprocess
import zipfile
from dataclasses import replace

import pytest

from lacre.desk.marking.export import export_counts
from lacre.desk.store.backup import desk_parts, restore_desk
from lacre.desk.store.folder import open_desk
from lacre.desk.store.keys import unlock_key_file
from lacre.errors import InputError
from lacre.secrecy import backups
from lacre.secrecy.opening import lock_key, reveal
from tests.desk.problems import make_problems, reply_with


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    bench = make_problems(tmp_path_factory.mktemp("locked") / "desk")
    bench.desk.sheets_key_file.write_bytes(lock_key(bench.key, "the first passphrase"))
    bench.desk.seals_key_file.write_bytes(lock_key(bench.seals_key, "the seals' passphrase"))
    bench.mark(reply_with(bench, "model-zqx", "Answer: B", "1", "x", "2"), 1)
    return bench


@pytest.fixture
def bench(locked, tmp_path):
    return replace(locked, desk=open_desk(shutil.copytree(locked.desk.folder, tmp_path / "desk")))


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / text).write_text(text)
        return tmp_path / text

    return save


def test_a_desk_comes_back_whole_in_an_empty_folder(lacre, bench, tmp_path, saved):
    file, words = tmp_path / "desk.backup", ("--passphrase-file", saved("a backup's passphrase"))
    made = lacre("backup", file, "--desk", bench.desk.folder, *words, "--json")
    restored = lacre("restore", file, "--desk", tmp_path / "new", *words)

    assert json.loads(made.stdout) | {"bytes": 0} == {
        "file": str(file), "kind": "desk", "bytes": 0, "tests": 1, "sittings": 1, "counts": 1,
    }  # fmt: skip
    assert "1 test, 1 sitting, 1 count" in restored.stdout
    assert b"model-zqx" not in file.read_bytes()
    new = open_desk(tmp_path / "new")
    assert list(desk_parts(new))[1:] == list(desk_parts(bench.desk))[1:]
    assert export_counts(new, bench.exam) == export_counts(bench.desk, bench.exam)
    report = json.loads(lacre("doctor", "--desk", new.folder, "--json", cwd=tmp_path).stdout)
    assert report["ok"]

    for arguments, reason in (
        (("backup", file, "--desk", bench.desk.folder, *words), "replaces nothing"),
        (("restore", file, "--desk", new.folder, *words), "is in use"),
        (("restore", file, "--home", tmp_path / "other", *words), "holds a desk"),
        (
            ("restore", file, "--desk", tmp_path / "other", "--passphrase-file", saved("no")),
            "Wrong",
        ),
        (("restore", words[1]), "not a Lacre backup"),
    ):
        refusal = lacre(*arguments)
        assert (refusal.returncode, reason in refusal.stderr) == (2, True), refusal.stderr
    assert not (tmp_path / "other").exists()


def test_a_desk_that_could_not_be_restored_gets_no_backup(lacre, bench, tmp_path, saved):
    next(bench.desk.folder.glob("booklets/*")).unlink()

    result = lacre(
        "backup", tmp_path / "b", "--desk", bench.desk.folder, "--passphrase-file", saved("words")
    )

    assert (result.returncode, "lacks booklets/" in result.stderr) == (1, True)
    assert not [*tmp_path.glob("b"), *tmp_path.rglob(".lacre-*")]


def test_swapped_parts_and_stray_names_are_refused(bench, tmp_path):
    parts = [*desk_parts(bench.desk), ("../escaped", b"")]
    with backups.writing(tmp_path / "stray", "desk", parts, "words") as draft:
        key = backups.Backup.unlock(draft, "words").key
    with (
        zipfile.ZipFile(tmp_path / "stray") as old,
        zipfile.ZipFile(tmp_path / "swapped", "w") as new,
    ):
        for name in old.namelist():
            new.writestr({"2.age": "3.age", "3.age": "2.age"}.get(name, name), old.read(name))

    for name in ("stray", "swapped"):
        with pytest.raises(InputError, match="damaged"):
            restore_desk(backups.Backup(tmp_path / name, key), tmp_path / "new")
    assert not [*tmp_path.glob("new"), *tmp_path.glob("escaped")]

    if not shutil.which("age"):
        pytest.skip("the age tool is not installed")
    (tmp_path / "identity").write_text(reveal(key))
    with zipfile.ZipFile(tmp_path / "stray") as archive:
        command = ["age", "--decrypt", "--identity", tmp_path / "identity"]
        ledger = subprocess.run(command, input=archive.read("1.age"), capture_output=True).stdout
    assert ledger == parts[0][1]


def test_a_reply_that_is_half_written_is_left_out(bench):
    (entry,) = bench.desk.ledger.rows("SELECT id FROM sittings")
    journal = bench.desk.folder / "journals" / f"{entry['id']}.journal"
    whole = journal.read_bytes()
    journal.write_bytes(whole + b"half a li")

    assert dict(desk_parts(bench.desk))[f"journals/{journal.name}"] == whole


def test_a_passphrase_is_changed_but_never_to_the_other_keys(lacre, bench, saved):
    def change(old, new):
        files = "--passphrase-file", saved(old), "--new-passphrase-file", saved(new)
        return lacre("desk", "passphrase", "sheets", "--desk", bench.desk.folder, *files)

    assert "different passphrases" in change("the first passphrase", "the seals' passphrase").stderr
    assert change("the first passphrase", "the second passphrase").returncode == 0
    assert "Wrong passphrase" in change("the first passphrase", "a third passphrase").stderr

    assert (
        unlock_key_file(bench.desk.sheets_key_file, "the second passphrase").public
        == bench.key.public
    )
    assert bench.desk.ledger.entries()[-1]["action"] == "passphrase changed"
