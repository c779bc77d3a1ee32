"""`--encoding` reaches every text file that a command reads."""

import json
from ast import literal_eval

import pytest
from typer.testing import CliRunner

from lacre.cli.commands import app
from lacre.errors import InputError
from tests.open_sets.harden.sets import at
from tests.runner.standin import StandIn

ITEM = {"id": "1", "question": "¿Qué año?", "options": ["éste", "aquél"], "answer": "B"}


def lacre(*arguments, encoding="cp850"):
    given = [*map(str, arguments), "--json", "--encoding", encoding]
    return json.loads(CliRunner().invoke(app, given, catch_exceptions=False).stdout)


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (tmp_path / name).write_text(text, "cp850")
        return tmp_path / name

    return save


def test_a_leaderboard_and_its_families(saved):
    table = saved("t.csv", "modelo,lógica,código\nMuñoz,80,70\nPeña,60,50\n")
    families = saved("f.json", {"a": ["lógica"], "b": ["código"]})

    report = lacre("audit", table, "--families", families)

    assert [row["model"] for row in report["ranking"]] == ["Muñoz", "Peña"]


def test_a_folder_of_logs(saved, tmp_path):
    for name, score in (("Muñoz", 0.8), ("Peña", 0.6)):
        results = {"results": {"arc": {"acc,none": score}}, "config": {}, "model_name": name}
        saved(f"results_{score}.json", results)

    assert [row["model"] for row in lacre("audit", tmp_path)["ranking"]] == ["Muñoz", "Peña"]


def test_responses(saved):
    report = lacre("calibrate", saved("r.csv", "ítem 1,ítem 2\n1,0\n0,1\n1,1\n"))

    assert [item["item"] for item in report["items"]] == ["ítem 1", "ítem 2"]


def test_replies(saved):
    file = saved("m_vision_cot.jsonl", ITEM | {"subject": "Música", "response": "Answer: B"})

    assert list(lacre("score", file)["runs"][0]["by_subject"]) == ["Música"]


def test_a_dataset_and_its_prompt_which_resume_only_in_the_same_encoding(saved, tmp_path):
    with StandIn(lambda call: "Answer: B") as server:
        model = ("--model", "openai-compatible/m", "--base-url", server.url)
        run = ("run", saved("set.jsonl", ITEM), *model, "--out", tmp_path / "out")
        lacre(*run, "--prompt", saved("p.txt", "Elige una opción."))
        with pytest.raises(InputError, match="dataset"):
            lacre(*run, "--prompt", tmp_path / "p.txt", encoding="mac-roman")

    assert server.calls[0].text == "¿Qué año?\nA. éste\nB. aquél\nElige una opción."
    assert "¿Qué año?" in next((tmp_path / "out").glob("*.jsonl")).read_text("utf-8")


@pytest.mark.parametrize("command", ["audit", "calibrate", "score"])
def test_an_unknown_encoding_is_named(saved, command):
    with pytest.raises(InputError, match="no text encoding “klingon”"):
        lacre(command, saved("m_vision_cot.jsonl", ITEM), encoding="klingon")


def only_item(file):
    return json.loads(file.read_text("utf-8"))


def test_the_blind_filters_dataset_and_prompt(saved, tmp_path):
    prompt, out = saved("p.txt", "Elige una opción."), tmp_path / "out.jsonl"
    with StandIn(lambda call: "Answer: A") as server:
        flags = ("--model", at(server, "m"), "--tries", 1, "--prompt", prompt, "--out", out)
        lacre("harden", "blind", saved("set.jsonl", ITEM), *flags)

    assert server.calls[0].text == "¿Qué año?\nA. éste\nB. aquél\nElige una opción."
    assert only_item(out)["question"] == "¿Qué año?"


def test_a_dataset_that_gets_more_options(saved, tmp_path):
    out = tmp_path / "out.jsonl"
    with StandIn(lambda call: "OPTION: ése\n1: keep") as server:
        models = ("--proposer", at(server, "p"), "--screener", at(server, "s"))
        flags = ("--unreviewed", "--yes", "--out", out)
        lacre("harden", "options", saved("set.jsonl", ITEM), *models, *flags)

    assert [call.text.split("\n")[0] for call in server.calls] == ["¿Qué año?"] * 2
    assert sorted(literal_eval(only_item(out)["options"])) == ["aquél", "ése", "éste"]


def test_a_dataset_that_is_drawn(saved, tmp_path):
    lacre("harden", "vision", saved("set.jsonl", ITEM), "--out", tmp_path / "out.jsonl")

    assert only_item(tmp_path / "out.jsonl")["options"] == "['éste', 'aquél']"
