import json
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from lacre.cli.commands import app
from lacre.cli.desk.options import passphrase
from lacre.desk.marking.marks import HandCount, correct_count
from lacre.desk.marking.voiding import void_item
from lacre.desk.store.booklets import import_file
from lacre.desk.store.folder import open_desk
from lacre.errors import InputError
from lacre.formats.counts import CountsFile
from lacre.secrecy.envelopes import PrivateKey, enclose
from tests.booklets import make_booklet
from tests.desk.desks import KEY, Bench, make_bench, with_mistakes
from tests.desk.visitors import Visitor

REPORT_MODULES = """
import sys
from lacre.cli import main
try:
    main()
finally:
    print(*sys.modules)
"""


OTHER_KEY = PrivateKey.generate()


@pytest.fixture
def bench(tmp_path):
    return make_bench(tmp_path / "desk")


@pytest.fixture
def desk(bench, tmp_path, monkeypatch):
    """Run a desk command in this process. A key's file holds its name, which is its passphrase."""
    keys = {"sheets": bench.key, "seals": bench.seals_key, "other": OTHER_KEY}
    for name in keys:
        (bench.desk.folder / f"{name}.key").write_text(name)
        (tmp_path / name).write_text(name)

    def unlock(locked, given, file):
        assert locked.decode() == given
        return keys[given]

    def run(*arguments, typed=None):
        words = ["desk", *map(str, arguments)]
        return CliRunner().invoke(app, words, input=typed, catch_exceptions=False)

    monkeypatch.setattr("lacre.desk.store.keys.unlock_key", unlock)
    monkeypatch.setenv("LACRE_DESK", str(bench.desk.folder))
    monkeypatch.chdir(tmp_path)
    return run


UNLOCK = "--passphrase-file", "sheets", "--seals-passphrase-file", "seals"


def test_real_keys_mark_a_sheet_by_hand_with_the_seals_key_deleted(lacre, tmp_path):
    folder, good, bad = tmp_path / "desk", tmp_path / "good.txt", tmp_path / "bad.txt"
    good.write_bytes("\ufeffla cigüeña vuela\r\n".encode())
    bad.write_text("a second passphrase\n")
    at = "--desk", folder, "--passphrase-file"
    made = lacre("desk", "init", *at, good, "--seals-passphrase-file", bad, "--json")
    keys = json.loads(made.stdout)
    assert keys["seals_key"] in lacre("desk", "keys", "--desk", folder).stdout
    (folder / "seals.key").unlink()
    booklet, file = make_booklet(), tmp_path / "winter.booklet.age"
    file.write_bytes(enclose(booklet.dump(), keys["sheets_key"]))

    refused = lacre("desk", "import", file, *at, bad)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert refused.stderr == f"Error: Wrong passphrase for {folder / 'sheets.key'}.\n"
    assert list((folder / "booklets").iterdir()) == []
    imported = lacre("desk", "import", file, "--desk", folder, input="la cigüeña vuela\n")
    assert "12 items, time limit 10:00" in imported.stdout

    bench = Bench(open_desk(folder), None, None, booklet)
    sitting = bench.sit()
    command = [sys.executable, "-c", REPORT_MODULES, "desk", "mark", *at, good, "--no-browser"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as marking:
        try:
            visitor, test = Visitor(marking.stdout.readline().strip()).enter(), bench.exam.id
            assert "The sheet says" in visitor.get(f"/tests/{test}/sheets/{sitting.code}").text
            sheet = {"code": sitting.code, "revision": 0, "correct": 9, "families": {}}
            post = {"submission": "0" * 32, "items": 12, "sheets": [sheet]}
            visitor.post(f"/tests/{test}/markings", post)
        finally:
            marking.send_signal(signal.SIGINT)
        modules = marking.stdout.read().split()

    assert (marking.returncode, bench.history(sitting)) == (0, [(9, 12)])
    assert "lacre.desk.marking.marks" in modules
    assert [name for name in modules if "secrecy.seals" in name or "unsealed" in name] == []
    assert b"AGE-SECRET-KEY" not in b"".join(bench.files().values())


@pytest.mark.parametrize(
    "saved",
    [
        "año nuevo".encode(),
        "año nuevo\n".encode(),
        "año\N{NO-BREAK SPACE}nuevo".encode(),
        "\ufeffaño nuevo \r\n\r\n".encode(),
        "año nuevo\r\n".encode("utf-16"),
        "año nuevo\r\n".encode("cp1252"),
        "an\N{COMBINING TILDE}o nuevo".encode(),
    ],
)
def test_a_passphrase_is_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "file").write_bytes(saved)

    assert passphrase("sheets", tmp_path / "file") == "año nuevo"


@pytest.mark.parametrize("saved", [b"", b"\n", b"two\nlines", b"\x00\x81", b"x" * 5000, None])
def test_a_file_that_is_no_passphrase_is_named(tmp_path, saved):
    if saved is not None:
        (tmp_path / "words.txt").write_bytes(saved)

    with pytest.raises(InputError, match=r"words\.txt"):
        passphrase("sheets", tmp_path / "words.txt")


def test_init_without_two_passphrases_makes_nothing(desk, tmp_path):
    with pytest.raises(InputError, match="--seals-passphrase-file FILE"):
        desk("init", "--desk", "new", "--passphrase-file", "sheets")
    with pytest.raises(InputError, match="different passphrases"):
        desk("init", "--desk", "new", typed="the same\nthe same\n")
    with pytest.raises(InputError, match="lacre desk init"):
        desk("status", "--desk", "new")
    assert not (tmp_path / "new").exists()


def test_import_takes_seals_and_their_booklet_in_any_order(bench, desk, tmp_path):
    bench.booklet = make_booklet(title="Second")
    (tmp_path / "a.seals.age").write_bytes(bench.envelope(bench.seals()))
    (tmp_path / "a.booklet.age").write_bytes(bench.envelope(bench.booklet))
    command = "import", "a.seals.age", "a.booklet.age", *UNLOCK[:2]

    first = json.loads(desk(*command, "--json").stdout)["imported"]

    assert [(one["kind"], one["new"]) for one in first] == [("booklet", True), ("seals", True)]
    assert desk(*command).stdout.count("already has") == 2


def test_status_has_the_counts_to_type_in_and_no_sheet_codes(bench, desk):
    good, disputed, odd = bench.sit("[red]good"), bench.sit("disputed"), bench.sit("odd", "A" * 12)
    for sitting, count in ((good, 9), (disputed, 5), (disputed, 6)):
        bench.mark(sitting, count)
    desk("void", bench.begin("broken").id[:8], "--reason", "Outage")

    status = desk("status")
    (test,) = json.loads(desk("status", "--json").stdout)["tests"]

    assert all(text in status.stdout for text in ("[red]good", "9/12", "is void: Outage"))
    assert not any(text in status.stdout for text in ("5/12", "6/12", odd.code))
    assert "odd (answers, vision) is nearly uniform" in status.stderr
    assert [
        (one["state"], one["count"] and one["count"]["correct"]) for one in test["sittings"]
    ] == [
        ("marked once", 9),
        ("disputed", None),
        ("waiting", None),
        ("void", None),
    ]


@pytest.mark.parametrize(
    ("flags", "typed", "counts"), [([], None, 0), ([], "n\n", 0), ([], "y\n", 1), (["-y"], None, 1)]
)
def test_export_asks_before_an_odd_count_leaves(bench, desk, tmp_path, flags, typed, counts):
    bench.mark(bench.sit("usual"), 9)
    bench.mark(bench.sit("probe", "A" * 12), 2)

    result = desk("export", "winter matrices", *flags, typed=typed)

    file = CountsFile.load((tmp_path / "winter-matrices.counts.json").read_bytes(), "file")
    assert [len(sitting.counts) for sitting in file.sittings] == [1, counts]
    assert "probe (answers, vision) is nearly uniform" in result.stderr
    assert ("held back" in result.stderr) == (counts == 0)


def test_export_replaces_only_a_counts_file(bench, desk):
    for _ in range(2):
        assert json.loads(desk("export", "--out", "x.json", "--json").stdout)["file"] == "x.json"

    with pytest.raises(InputError, match="not a counts file"):
        desk("export", "--out", bench.desk.sheets_key_file)
    assert bench.desk.sheets_key_file.read_text() == "sheets"


def test_digest_warns_asks_and_logs(bench, desk):
    bench.bring(bench.seals())
    bench.sit(letters=with_mistakes(KEY, {1, 2}))

    with pytest.raises(InputError, match="--yes"):
        desk("digest", *UNLOCK)
    assert not bench.exam.key_opened
    result = desk("digest", *UNLOCK, typed="y\n")

    assert "key opened" in result.stderr and "10/12" in result.stdout
    assert "stayed locked" in desk("digest").stderr
    assert "9/11" in desk("digest", *UNLOCK, "-y", "--void-item", 3, "--reason", "Faulty").stdout
    assert desk("log").stdout.count("seals key used") == 2
    assert json.loads(desk("log", "--json").stdout)["log"][-1]["action"] == "item voided"


def test_the_seals_key_may_live_elsewhere(bench, desk, tmp_path):
    bench.bring(bench.seals())
    sitting = bench.sit()
    bench.desk.seals_key_file.rename(tmp_path / "stick.key")
    other = "--seals-key", bench.desk.folder / "other.key", "--seals-passphrase-file", "other"

    with pytest.raises(InputError, match="There is no seals key"):
        desk("digest", *UNLOCK, "--yes")
    with pytest.raises(InputError, match=bench.seals_key.public):
        desk("digest", *UNLOCK[:2], *other, "--yes")
    assert not bench.exam.key_opened
    desk("digest", *UNLOCK, "--seals-key", "stick.key", "--yes")

    assert bench.history(sitting) == [(12, 12)]


def mixed_seals(bench):
    """Items 2, 3 and 12 were sealed before the desk's keys changed."""
    now, before = bench.seals(), bench.seals(public_key=OTHER_KEY.public)
    old = [bench.booklet.items[number - 1].id for number in (2, 3, 12)]
    named = {item: (OTHER_KEY if item in old else bench.seals_key).public for item in now.seals}
    seals = now.seals | {item: before.seals[item] for item in old}
    return now.model_copy(update={"seals": seals, "sealed_to": named})


def seals_keys(bench, *names):
    flags = [("--seals-key", bench.desk.folder / f"{name}.key") for name in names]
    flags += [("--seals-passphrase-file", name) for name in names]
    return [*UNLOCK[:2], "--yes", *(word for flag in flags for word in flag)]


def test_a_test_sealed_to_two_keys_is_marked_with_both(bench, desk):
    bench.bring(mixed_seals(bench))
    sitting = bench.sit("ada", with_mistakes(KEY, {1, 2}), kind="person")
    for number in range(3):
        bench.sit(f"person {number}", with_mistakes(KEY, range(number + 3)), kind="person")

    desk("digest", *seals_keys(bench, "other", "seals"))
    desk("digest", *seals_keys(bench, "seals", "other"), "--void-item", 3, "--reason", "Faulty")
    measured = desk("calibrate", "--open-seals", "--json", *seals_keys(bench, "seals", "other"))

    assert bench.history(sitting) == [(10, 12), (9, 11)]
    assert json.loads(measured.stdout)["items"][-1]["p_correct"] == 1


def test_with_one_key_of_two_the_refusal_names_the_items_and_their_key(bench, desk):
    seals, sitting = mixed_seals(bench), bench.sit()
    released = seals.model_dump_json(exclude={"sealed_to"}).replace('"version":2', '"version":1')
    import_file(bench.desk, bench.key, enclose(released.encode(), bench.key.public), "old")

    with pytest.raises(InputError, match=r"items 2, 3, 12: a key that .*download"):
        desk("digest", *UNLOCK, "--yes")
    assert not bench.bring(bench.seals()).new  # other seals never take their place
    assert bench.bring(seals).new
    with pytest.raises(InputError, match=f"items 2, 3, 12: {OTHER_KEY.public}"):
        desk("digest", *UNLOCK, "--yes")
    with pytest.raises(InputError, match=f"items 1, 4, .*, 11: {bench.seals_key.public}"):
        desk("digest", *seals_keys(bench, "other"))
    with pytest.raises(InputError, match="for each --seals-key"):
        desk("digest", *seals_keys(bench, "seals", "other")[:-2])
    assert (bench.history(sitting), bench.exam.key_opened) == ([], False)


def test_status_gives_every_correction_with_its_figures(bench, desk):
    sitting = bench.sit()
    bench.mark(sitting, 0)
    recount = HandCount(sitting.id, bench.standing(sitting).revision, 4)
    correct_count(bench.desk, bench.exam, recount, "Miscounted.", items=12)
    void_item(bench.desk, bench.exam, 2, "Two options fit.", {sitting.id: 3})

    status = desk("status").stdout

    assert "was corrected: Miscounted. (0/12 to 4/12)" in status
    assert "was corrected: Two options fit. (4/12 to 3/11, item 2 voided)" in status


def test_void_items_need_no_key(bench, desk):
    bench.bring(mixed_seals(bench))
    for number in (2, 3, 12):
        void_item(bench.desk, bench.exam, number, "Its key is lost.", {})
    sitting = bench.sit()

    desk("digest", *UNLOCK, "--yes")

    assert bench.history(sitting) == [(9, 9)]
