"""`lacre run`, `score`, `audit` and `harden` on sets other than MMMU-Pro."""

import json
import re

import pytest

from lacre import mark_reply
from tests.open_sets.sets import save, standard_row
from tests.runner.standin import StandIn

MMMU_PROS_WORDS = re.compile(r"MMMU|overall|discipline|1,730|options\)", re.IGNORECASE)
ROWS = [
    {"question": "Q0", "answer": r"\frac{x^2}{2}", "subject": "Physics"},
    {"question": "Q1", "answer": "A", "subject": "Physics"},
    {"question": "Q2", "choices": ["3", "5"], "answer": 0, "subject": "Math"},
    {"question": "Q3", "answer": 3, "subject": "Math"},
    {"question": "Q4", "answer": "7", "subject": "Math"},
    {"question": "Q5", "answer": r"\frac{1}{", "subject": "Math"},
]
REPLIES = [r"\boxed{0.5x^2}", r"\boxed{A}", "Answer: A", r"\boxed{4}", "Who knows?", r"\boxed{1}"]


def number(call):
    return int(re.search(r"Q(\d)", call.text)[1])


@pytest.fixture
def server():
    with StandIn(lambda call: REPLIES[number(call) if "Q" in call.text else 0]) as server:
        yield server


@pytest.fixture
def dataset(tmp_path):
    return save(tmp_path / "set.jsonl", ROWS)


@pytest.fixture
def run(lacre, server, tmp_path):
    def start(dataset, *more, model="m"):
        place = "--base-url", server.url, "--out", tmp_path / "out"
        return lacre("run", dataset, "--model", f"openai-compatible/{model}", *place, *more)

    return start


def test_a_mixed_set_is_run_resumed_and_read_again(run, lacre, server, dataset, tmp_path):
    run(dataset, "--limit", "2")
    result = run(dataset, "--json")

    report = json.loads(result.stdout)
    (scored,) = report["runs"]
    assert sorted(map(number, server.calls)) == list(range(6))
    assert (scored["correct"], scored["unread"], scored["written_items"]) == (3, 2, 5)
    assert (scored["unread_keys"], scored["by_discipline"]) == (["6"], {})
    assert result.stderr.index("cannot be read (1)") < result.stderr.index("Replies")
    files = list((tmp_path / "out").glob("*.jsonl"))
    assert json.loads(lacre("score", *files, "--json").stdout) == report
    run(dataset, "--json", model="n")
    audited = json.loads(lacre("audit", tmp_path / "out", "--json").stdout)
    assert [row["score"] for row in audited["ranking"]] == pytest.approx([50, 50])
    assert audited["paired"]["pairs"][0]["items"] == 6


@pytest.mark.parametrize("mode", ["answers", "reasoning"])
def test_the_prompt_asks_for_a_box_and_is_the_same_whatever_the_key(run, server, dataset, mode):
    run(dataset, "--mode", mode)

    (prompt,) = {re.sub(r"Q\d", "", call.text) for call in server.calls if number(call) != 2}
    assert r"\boxed{}" in prompt
    assert not re.search("expression|number|word|option", prompt)


def test_an_image_is_the_same_whatever_the_key_and_another_set_has_no_overall(
    run, server, tmp_path
):
    first = save(tmp_path / "a.jsonl", [ROWS[0]])
    run(first)
    result = run(first, "--presentation", "vision")
    run(save(tmp_path / "b.jsonl", [ROWS[0] | {"answer": 1}]), "--presentation=vision", model="n")

    _, one, other = server.calls
    assert (len(one.images), one.images, one.text) == (1, other.images, other.text)
    assert re.search(r"m, reasoning, vision +1 +1 +0", result.stdout)
    assert not MMMU_PROS_WORDS.search(result.stdout + result.stderr)


def test_nothing_is_asked_if_no_key_can_be_read(run, server, tmp_path):
    result = run(save(tmp_path / "set.jsonl", ROWS[5:]))

    assert (result.returncode, server.calls) == (2, [])
    assert "--answer-column" in result.stderr


def test_a_run_does_not_resume_with_other_columns(run, dataset):
    run(dataset, "--limit", "1")

    assert run(dataset, "--question-column", "subject").returncode == 2


def test_a_prompt_that_names_labels_is_for_items_with_options(run, server, dataset, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Pick {labels}.")

    result = run(dataset, "--prompt", prompt)

    assert [number(call) for call in server.calls if "Pick" in call.text] == [2]
    assert "get Lacre's own" in result.stderr


def test_a_set_in_mmmu_pros_columns_keeps_the_names_and_settings_of_its_runs(run, tmp_path):
    rows = [standard_row(0, id="own", subject="Knots", question="Q2 <image 1>")]

    result = run(save(tmp_path / "set.jsonl", rows))

    saved = json.loads((tmp_path / "out/m_standard(10 options)_cot.result.json").read_text())
    assert not [name for name in saved["settings"] if re.search("written|column", name)]
    assert "one step at a time" in saved["settings"]["prompt"]
    assert not re.search("MMMU|overall|Discipline", result.stdout + result.stderr)


def test_replies_are_marked_as_mark_reply_marks_them(lacre, tmp_path):
    pairs = [
        (r"\boxed{0.5}", "1/2"),
        ("The answer is 25.", "025"),
        (r"\boxed{3}", "4"),
        ("Hm", "4"),
    ]
    rows = [{"answer": key, "response": reply, "type": reply} for reply, key in pairs]

    result = lacre("score", save(tmp_path / "replies.parquet", rows), "--json")

    (scored,) = json.loads(result.stdout)["runs"]
    found = {
        reply: None if it["unread"] else it["correct"] for reply, it in scored["by_subject"].items()
    }
    assert found == {reply: mark_reply(reply, key) for reply, key in pairs}
    assert (scored["model"], scored["mode"], scored["correct"]) == ("replies", None, 2)


def test_unread_keys_and_the_official_reader_are_told_with_the_headline(lacre, tmp_path):
    rows = [row | {"response": reply} for row, reply in zip(ROWS, REPLIES, strict=True)]

    result = lacre("score", save(tmp_path / "replies.jsonl", rows), "--reader", "official")

    assert "Keys that cannot be read: 1." in result.stdout
    assert "items: line 6." in result.stderr
    assert "written answers are marked by Lacre's" in result.stderr
    assert not MMMU_PROS_WORDS.search(result.stdout + result.stderr)


def test_beside_a_gold_an_answer_is_the_reply_and_each_sample_is_marked(lacre, tmp_path):
    rows = [{"gold": "2", "answer": [r"\boxed{2}", r"\boxed{3}"]}]

    result = lacre("score", save(tmp_path / "replies.jsonl", rows), "--json")

    assert [(it["items"], it["correct"]) for it in json.loads(result.stdout)["runs"]] == [(2, 1)]
    assert "the interval is too narrow" in result.stderr


def test_mmmu_pros_replies_must_still_say_which_run_they_are(lacre, tmp_path):
    result = lacre("score", save(tmp_path / "m_cot.jsonl", [standard_row(0, response="A")]))

    assert (result.returncode, result.stdout) == (2, "")
    assert "Give --presentation standard|vision" in result.stderr


@pytest.mark.parametrize(
    ("step", "flags"), [("blind", ["--model"]), ("options", ["--proposer", "--screener"])]
)
def test_hardening_that_needs_options_says_so_and_asks_nothing(lacre, server, dataset, step, flags):
    model = [f"{flag}=openai-compatible/m" for flag in flags] + ["--base-url", server.url]

    result = lacre("harden", step, dataset, *model, "--out", dataset.with_name("hard.jsonl"))

    assert (result.returncode, server.calls) == (2, [])
    assert "line 1: this item has a written key (5 of 6 do)" in result.stderr


def test_written_items_are_drawn_into_a_vision_set_that_runs(run, lacre, server, tmp_path):
    drawn = tmp_path / "vision.parquet"
    lacre("harden", "vision", save(tmp_path / "set.jsonl", ROWS[:1]), "--out", drawn)

    (scored,) = json.loads(run(drawn, "--json").stdout)["runs"]

    assert (scored["presentation"], scored["correct"]) == ("vision", 1)
    assert [len(call.images) for call in server.calls] == [1]


@pytest.mark.parametrize(("is_marked", "scores"), [(False, [100, 100]), (True, [100, 50])])
def test_an_audit_marks_written_replies_only_if_no_column_could_be_a_verdict(
    lacre, tmp_path, is_marked, scores
):
    def rows(model):
        for n in range(4):
            verdict = {"model": model, "exact_match": int(model == "a" or n < 2)}
            yield {"id": f"q{n}", "answer": "1", "response": r"\boxed{1}"} | (
                verdict if is_marked else {}
            )

    files = [save(tmp_path / f"{model}.jsonl", list(rows(model))) for model in "ab"]

    audited = json.loads(lacre("audit", *files, "--json").stdout)

    assert [row["score"] for row in audited["ranking"]] == scores
