import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from lacre.errors import InputError
from lacre.open_sets.harden.vision import write_vision_set
from lacre.open_sets.reading import survey

EXAMPLE = Path(__file__).parents[3] / "docs" / "example"


def saved(path, questions):
    rows = (
        {"id": name, "question": text, "options": ["1", "2"], "answer": "B", "explanation": "Two."}
        for name, text in questions.items()
    )
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def images(path):
    return {entry.id: entry.item.plates[0] for entry in survey(path).entries()}


def test_the_command_writes_the_vision_layout_and_reports(tmp_path, lacre):
    dataset = saved(tmp_path / "set.jsonl", {"q1": "One and one?", "q2": r"Find $\nosuch$."})
    out = tmp_path / "vision.parquet"

    done = lacre("harden", "vision", dataset, "--out", out, "--style", "photo", "--json")

    report = json.loads(done.stdout)
    assert (report["items"], report["screenshots"], report["photos"]) == (2, 0, 2)
    assert r"Warning: In q2, a formula is shown as its source, since \nosuch" in done.stderr
    assert "2/2" in done.stderr
    assert pq.read_schema(out).names == ["id", "image", "options", "answer", "subject"]
    read = [(it.id, it.answer, it.options.texts) for it in survey(out).entries()]
    assert read == [("q1", "B", ("1", "2")), ("q2", "B", ("1", "2"))]


def test_an_image_depends_on_the_seed_and_the_id_but_not_on_the_other_items(tmp_path):
    whole = saved(tmp_path / "whole.jsonl", {f"q{n}": "Why?" for n in range(6)})
    part = saved(tmp_path / "part.jsonl", {"q4": "Why?"})

    for name, dataset, seed in (("a", whole, 0), ("b", part, 0), ("c", part, 1)):
        write_vision_set(dataset, tmp_path / f"{name}.jsonl", seed=seed)

    a, b, c = (images(tmp_path / f"{name}.jsonl") for name in "abc")
    assert list(a) == [f"q{n}" for n in range(6)]
    assert a["q4"] == b["q4"] != c["q4"]


def test_a_refusal_names_the_item_and_leaves_files_as_they_were(tmp_path):
    dataset = saved(tmp_path / "set.jsonl", {"short": "Why?", "long": "word " * 5000})
    before = dataset.read_bytes()

    with pytest.raises(InputError, match="item long cannot be drawn"):
        write_vision_set(dataset, tmp_path / "out.jsonl")
    with pytest.raises(InputError, match="the dataset itself"):
        write_vision_set(dataset, dataset)

    assert (list(tmp_path.iterdir()), dataset.read_bytes()) == ([dataset], before)


def test_the_worked_item_is_drawn_without_warnings_and_only_once(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "example")
    out = tmp_path / "vision.jsonl"

    drawn = write_vision_set(tmp_path / "example" / "incline.jsonl", out)

    [entry] = survey(out).entries()
    assert (drawn.notes, len(entry.options.texts)) == ([], 10)
    assert entry.options.texts[entry.key] == "4.9 m/s²"
    with pytest.raises(InputError, match="already in the vision layout"):
        write_vision_set(out, tmp_path / "again.jsonl")
