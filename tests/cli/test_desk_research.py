"""`lacre desk calibrate` and `lacre desk archive`."""

import json

import pytest

from lacre.desk.unsealed.digest import mark_by_digest
from lacre.secrecy.opening import lock_key
from tests.desk.desks import KEY, make_bench, with_mistakes
from tests.desk.visitors import Visitor
from tests.processes import running


@pytest.fixture
def bench(tmp_path):
    made = make_bench(tmp_path / "desk")
    made.bring(made.seals())
    for number in range(4):
        made.sit(f"person {number}", with_mistakes(KEY, range(1, number + 1)), kind="person")
    made.sit("a model", with_mistakes(KEY, [12]))
    return made


@pytest.fixture
def keys(bench, tmp_path):
    (tmp_path / "words").write_text("a long passphrase")
    (bench.desk.folder / "sheets.key").write_bytes(lock_key(bench.key, "a long passphrase"))
    return "--desk", bench.desk.folder, "--passphrase-file", tmp_path / "words"


def test_without_a_kept_grid_the_refusal_comes_before_any_passphrase(lacre, bench):
    for command in (["calibrate"], ["archive", "--grids"]):
        result = lacre("desk", *command, "--desk", bench.desk.folder)

        assert (result.returncode, "No grid was kept" in result.stderr) == (2, True)


def test_difficulty_comes_from_people_alone_and_changes_no_count(lacre, bench, keys):
    mark_by_digest(bench.desk, bench.key, bench.seals_key, bench.exam, keep_grids=True)
    counts = list(map(tuple, bench.desk.ledger.rows("SELECT * FROM counts")))

    report = json.loads(lacre("desk", "calibrate", *keys, "--json").stdout)

    assert [item["p_correct"] for item in report["items"]] == [0.25, 0.5, 0.75, *[1] * 9]
    assert list(map(tuple, bench.desk.ledger.rows("SELECT * FROM counts"))) == counts
    assert bench.desk.ledger.entries()[-1]["detail"] == "measuring difficulty"


def test_the_seals_open_only_after_a_yes(lacre, bench, keys, tmp_path):
    bench.desk.seals_key_file.write_bytes(lock_key(bench.seals_key, "a long passphrase"))
    arguments = "desk", "archive", *keys, "--open-seals", "--seals-passphrase-file", keys[-1]
    assert "The key was not opened" in lacre(*arguments).stderr

    with running(tmp_path / "log", *arguments, "--yes", "--no-browser") as command:
        overview = Visitor(command.wait_for(r"http://\S+token=\S+")).enter().get("/").text

    assert overview.count('class="wrong"') == 1
    assert [entry["action"] for entry in bench.desk.ledger.entries()].count("seals key used") == 1
