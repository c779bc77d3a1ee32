"""Logs that the harnesses themselves wrote, against independently computed figures."""

import json

import pytest

from lacre.audit.sources.harness.logs import read_harness
from lacre.audit.sources.shapes import Reading
from lacre.errors import InputError


@pytest.fixture
def logs(shared_data):
    return shared_data / "harness"


def references(logs, key):
    expected = json.loads((logs / "expected.ref.json").read_text())
    found = [(logs / name, figures) for name, figures in expected.items() if key in figures]
    assert found
    return found


def test_samples_match_under_every_filter(logs):
    for path, expected in references(logs, "by_filter"):
        for name, tally in expected["by_filter"].items():
            scores = read_harness([path], Reading(metric=name)).scores

            assert (scores.sum(), scores.size) == (tally["k"], tally["n"]), path


def test_results_match_with_their_item_counts(logs):
    for path, expected in references(logs, "n"):
        board = read_harness([path], Reading())

        sizes = {task: n["effective"] for task, n in expected["n"].items()}
        assert dict(zip(board.families, board.items, strict=True)) == sizes
        for task, score in zip(board.families, board.scores[0], strict=True):
            first = next(value for key, value in expected["results"][task].items() if "," in key)
            assert score == pytest.approx(100 * first)


def test_inspect_logs_match(logs):
    for path, expected in references(logs, "samples_in_file"):
        if expected.get("metrics") == {}:
            with pytest.raises(InputError, match="hold no scores"):
                read_harness([path], Reading())
            continue
        items = read_harness([path], Reading())

        assert items.scores.size == expected["samples_in_file"]
        if "model" in expected:
            assert items.models == (expected["model"],)
            assert items.scores.mean() == pytest.approx(expected["metrics"]["choice"]["accuracy"])


def test_a_log_and_its_conversion_are_one_run(logs):
    items = read_harness(sorted(logs.glob("inspect/data_arc_sonnet*")), Reading())

    assert items.scores.tolist() == [[1] * 5]


def test_the_old_format_leaves_out_what_is_no_accuracy(logs):
    board = read_harness([logs / "lm_eval/pythia_old_format"], Reading())

    assert board.scores.shape == (2, 65)
    assert board.scores[0, board.families.index("sciq")] == pytest.approx(90.2)
