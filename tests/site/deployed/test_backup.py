"""Backups of a live site, restored into each database that the test run has."""

import json
import os
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count, takewhile
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest
from django_otp.plugins.otp_totp.models import TOTPDevice

from lacre.secrecy.backups import Backup, writing
from lacre.site.models import Seat
from tests import postgres
from tests.forms import NUMBER
from tests.processes import running, wait_until
from tests.site import cast
from tests.site.served import Person, served, this_site

PASSPHRASE = "a backup's passphrase"


@pytest.fixture
def backup(lacre, operator, exam, tmp_path, passphrase):
    cast.publish(
        exam, cast.attempt("modèle <1>", cast.count(9), cast.count(11, later=1, reason="Slip."))
    )
    TOTPDevice.objects.create(user=cast.make_user("author"), name="phone")
    file = tmp_path / "site.backup"
    env = this_site(tmp_path / "site")
    result = lacre("backup", file, "--home", tmp_path / "site", *passphrase, "--json", env=env)
    assert json.loads(result.stdout)["counts"] == 2, result.stderr
    return file


@pytest.fixture
def empty_database():
    """The environment of a new site: on PostgreSQL if the tests are, and else on SQLite."""
    with ExitStack() as stack:
        yield (
            lambda: (
                {"DATABASE_URL": stack.enter_context(postgres.empty_database())}
                if postgres.VARIABLE in os.environ
                else {}
            )
        )


def rows_in(file, passphrase=PASSPHRASE):
    return {
        name: sorted(json.dumps(json.loads(line), sort_keys=True) for line in data.splitlines())
        for name, data in Backup.unlock(file, passphrase).parts()
    }


def test_a_site_goes_through_both_databases_unchanged_and_serves(
    lacre, backup, exam, tmp_path, passphrase, empty_database
):
    file, board = backup, cast.client_of(exam.creator).get(f"/boards/{exam.pk}.json").json()
    for step, env in enumerate([{}, empty_database()]):
        home = "--home", tmp_path / f"restored-{step}"
        assert lacre("restore", file, *home, *passphrase, env=env).returncode == 0
        file = tmp_path / f"{step}.backup"
        assert lacre("backup", file, *home, *passphrase, env=env).returncode == 0

    assert rows_in(file) == rows_in(backup)
    assert b"Winter matrices" not in backup.read_bytes()
    again = lacre("restore", backup, *home, *passphrase, env=env)
    assert (again.returncode, "empty" in again.stderr) == (2, True)
    with running(tmp_path / "log", "serve", *home, "--port", 0, env=env) as command:
        server = SimpleNamespace(port=int(command.wait_for(r"at http://127\.0\.0\.1:(\d+)/")))
        assert json.loads(Person().get(server, "board-json", exam.pk).body) == board
    checks = json.loads(lacre("doctor", *home, "--json", env=env, cwd=tmp_path).stdout)["checks"]
    assert [check for check in checks if check["status"] == "failed"] == []


def test_the_first_releases_backup_is_migrated_whole_into_either_database(
    lacre, tmp_path, passphrase, empty_database
):
    with tarfile.open(Path(__file__).parents[2] / "releases/1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    old, new, words = (tmp_path / name for name in ("site.backup", "new.backup", "backup.txt"))
    home, env = ("--home", tmp_path / "restored"), empty_database()

    restored = lacre("restore", old, *home, "--passphrase-file", words, env=env)
    assert restored.returncode == 0, restored.stderr
    assert lacre("backup", new, *home, *passphrase, env=env).returncode == 0

    then, now = rows_in(old, words.read_text()), rows_in(new)
    items = [json.loads(row) for row in now["site.Item/1.jsonl"]]
    assert all(item.pop("identity") for item in items)
    assert sorted(json.dumps(item, sort_keys=True) for item in items) == then["site.Item/1.jsonl"]
    assert len(now["site.OnlineSitting/1.jsonl"]) == len(then["site.Turn/1.jsonl"]) == 21


def test_a_backup_of_a_busy_site_has_what_was_saved_before_it(
    lacre, operator, tmp_path, passphrase
):
    exam = cast.make_open_test(operator, [cast.write_problem(operator, NUMBER, "1")])
    user = cast.make_user("sitter")
    Seat.objects.create(exam=exam, user=user)
    person, done, acknowledged = Person(user), Event(), []
    home = tmp_path / "site"

    def keep_answering(server, sitting):
        for sequence in takewhile(lambda _: not done.is_set(), count(1)):
            assert person.answer(server, sitting, 1, "2", sequence) == 204
            acknowledged.append(sequence)

    with served(tmp_path) as server, ThreadPoolExecutor(1) as pool:
        sitting = person.start(server, exam)
        job = pool.submit(keep_answering, server, sitting)
        try:
            before = wait_until(lambda: len(acknowledged))
            result = lacre(
                "backup", tmp_path / "b", "--home", home, *passphrase, env=this_site(home)
            )
        finally:
            done.set()

    assert (result.returncode, job.result()) == (0, None)
    (saved,) = rows_in(tmp_path / "b")["site.SavedAnswer/1.jsonl"]
    assert json.loads(saved)["sequence"] >= before
    assert not list(tmp_path.rglob(".lacre-*"))


def test_a_bad_backup_restores_nothing(lacre, backup, tmp_path, passphrase, empty_database):
    env, whole = empty_database(), backup.read_bytes()
    altered = bytearray(whole)
    altered[len(whole) // 2] ^= 1
    (tmp_path / "altered").write_bytes(altered)
    (tmp_path / "cut").write_bytes(whole[:-100])
    parts = dict(Backup.unlock(backup, PASSPHRASE).parts())
    head = json.loads(parts["site.json"])
    head["migrations"].append(["site", "9999_from_the_future"])
    newer = parts | {"site.json": json.dumps(head).encode()}
    with writing(tmp_path / "newer", "site", newer.items(), PASSPHRASE):
        pass

    def restore(file):
        return lacre("restore", tmp_path / file, "--home", tmp_path / "new", *passphrase, env=env)

    for file, reason in (("altered", "damaged"), ("cut", "cut short"), ("newer", "Upgrade Lacre")):
        result = restore(file)
        assert (result.returncode, reason in result.stderr) == (2, True), result.stderr
        assert not [*tmp_path.glob("new"), *tmp_path.glob(".lacre-*")]
    assert restore(backup.name).returncode == 0
