import json
import re

import pytest

from lacre.open_sets.harden.distractors import read_kept, read_proposals
from tests.open_sets.harden.sets import at, key_text, read_set, row, write_set
from tests.runner.standin import StandIn, completion, failure

OLD = ["4.9 m/s²", "9.8 m/s²", "8.5 m/s²", "0 m/s²"]
GOOD = [f"{n}.1 m/s²" for n in range(1, 9)]
BAD = ["490 cm/s^2", "9.80 m/s²", "1.10 m/s2", "All of the above", "a banana"]


def script(call):
    if call.body["model"] == "proposer":
        return "Here:\n" + "\n".join(f"OPTION: {text}" for text in [GOOD[0], *BAD, *GOOD[1:]])
    candidates = re.findall(r"^(\d+)\. (.*)", call.text, re.MULTILINE)
    return "\n".join(f"{n}: {'drop' if 'banana' in text else 'keep'}" for n, text in candidates)


@pytest.fixture
def extend(lacre, tmp_path):
    def run(server, rows, *flags, **options):
        models = ["--proposer", at(server, "proposer"), "--screener", at(server, "screener")]
        files = [write_set(tmp_path, rows), "--out", tmp_path / "out.jsonl"]
        return lacre("harden", "options", *files, *models, *flags, **options)

    return run


def test_a_person_accepts_edits_rejects_stops_and_resumes(extend, tmp_path):
    rows = [row("incline", "A", OLD)]
    with StandIn(script) as server:
        stopped = extend(server, rows, input="y\na\nr\ne\n$4.90$ m/s^2\n1,1 m/s²\n4.1 m/s2\n")
        written = (tmp_path / "out.jsonl").exists()
        done = extend(server, rows, "--json", input="what?\na\na\na\na\n")
        again = extend(server, rows, "--yes")

    assert (stopped.returncode, written, done.returncode, again.returncode) == (1, False, 0, 2)
    assert "A. 4.9 m/s²   <- the answer" in stopped.stderr
    assert "same as the answer" in stopped.stderr
    assert "same as another option" in stopped.stderr
    item = read_set(tmp_path / "out.jsonl")["incline"]
    assert sorted(item["options"]) == sorted([*OLD, GOOD[0], "4.1 m/s2", *GOOD[4:]])
    assert (key_text(item), item["options_review"]) == (OLD[0], "reviewed")
    report = json.loads(done.stdout)
    assert (sum(report["refused"].values()), report["screened_out"], report["added"]) == (4, 1, 6)
    assert [len(call.images) for call in server.calls] == [1, 1]


def test_the_hosts_are_named_and_a_no_sends_no_item(extend, tmp_path):
    with StandIn(script) as server:
        declined = extend(server, [row("incline", "A", OLD)], input="n\n")

    assert "Show the answers to localhost?" in declined.stderr
    assert (declined.returncode, server.calls, list(tmp_path.glob("out*"))) == (1, [], [])


def test_the_output_does_not_say_which_options_were_there_before(extend, tmp_path):
    telling = {"explanation": "PLANTED: only option A fits.", "original_options": "PLANTED"}
    rows = [row(f"item{n}", "A", OLD, topic_difficulty="Easy", **telling) for n in range(20)]
    rows.append(row("explained", "A", OLD, explanation="Half of gravity."))
    with StandIn(script) as server:
        done = extend(server, rows, "--yes", "--unreviewed", "--no-images", "--language", "es")

    items = read_set(tmp_path / "out.jsonl")
    assert "PLANTED" not in (tmp_path / "out.jsonl").read_text()
    assert {it.name for it in tmp_path.glob("out*")} == {"out.jsonl", "out.images"}
    assert {name for name in items["item0"] if not name.startswith("image_")} == {
        *("id", "question", "options", "answer", "subject"),
        *("explanation", "topic_difficulty", "options_review"),
    }
    assert items["explained"]["explanation"] == "Half of gravity."
    assert len({tuple(it["options"]) for it in items.values()}) > 15
    assert {(key_text(it), it["options_review"]) for it in items.values()} == {
        (OLD[0], "unreviewed")
    }
    assert "unreviewed" in done.stdout
    assert all("correcta" in call.text and not call.images for call in server.calls)


def test_pictures_and_items_left_short_are_reported(extend, tmp_path):
    rows = [
        row("pictures", "B", ["<image 2>", "<image 3>"], image_2="2.png", image_3="3.png"),
        row("drawn", "C", list("ABCD")),
        row("short", "A", OLD),
        row("full", "A", [*OLD, *GOOD[:6]]),
    ]
    with StandIn(lambda call: completion("OPTION: 7", "length")) as server:
        report = json.loads(extend(server, rows, "--yes", "--json").stdout)

    assert report["options_are_pictures"] == ["pictures", "drawn"]
    assert report["fewer_than_ten"] == [{"id": "short", "options": 4}]
    drawn = read_set(tmp_path / "out.jsonl")["drawn"]
    assert (drawn["options"], drawn["answer"], len(server.calls)) == (list("ABCD"), "C", 1)


def test_no_option_is_reworded_and_what_may_refer_to_others_is_reported(extend, tmp_path):
    alone = {
        "counts": ["None", "One", "Two", "All three"],
        "both": ["Only I", "Only II", "Both statements are true", "Neither"],
        "todas": ["Una", "Dos", "Tres", "Todas son verdaderas"],
        "early": ["oak", "elm", "None of the above", "It cannot be told"],
        "labelled": ["A) red", "B) green", "C) blue", "D) grey"],
    }
    named, none = ["Iron", "Zinc", "Calcium", "A and C"], [*OLD[:3], "None of the above"]
    rows = [row(name, "D", it) for name, it in {**alone, "named": named, "none": none}.items()]
    with StandIn(script) as server:
        report = json.loads(extend(server, rows, "--yes", "--unreviewed", "--json").stdout)

    items = read_set(tmp_path / "out.jsonl")
    assert {name: items[name]["options"] for name in alone} == alone
    assert report["left_to_keep_their_meaning"] == list(alone)
    assert report["options_kept_in_place"] == ["named"]
    assert [items["named"]["options"][n] for n in (0, 2, 3)] == ["Iron", "Calcium", "A and C"]
    assert (len(items["named"]["options"]), items["none"]["options"][9]) == (10, none[3])
    assert [key_text(items[it["id"]]) for it in rows] == [
        options[3] for options in (*alone.values(), named, none)
    ]


def test_after_the_screener_fails_only_it_is_asked_again(extend):
    rows = [row("incline", "A", OLD)]
    with StandIn(lambda call: failure(400) if call.number == 2 else script(call)) as server:
        broken, done = (extend(server, rows, "--yes", "--unreviewed") for _ in range(2))

    assert (broken.returncode, done.returncode) == (1, 0)
    assert [call.body["model"] for call in server.calls] == ["proposer", "screener", "screener"]


@pytest.mark.parametrize(
    "reply",
    [
        "<think>OPTION: 9</think>Sure.\nOPTION: -1.50\n**Opción:** 2 m",
        '```json\n[-1.50,\n"2 m"]\n```',
        "Here they are:\nE. -1.50\nF) 2 m",
        "- -1.50\n- 2 m",
    ],
)
def test_proposals_are_read_in_the_forms_that_models_use(reply):
    assert read_proposals(reply) == ["-1.50", "2 m"]


def test_only_a_clear_keep_passes_the_screener():
    reply = "1: keep\n**2**: Drop\n3. do not keep\n4: conservar\n5: unsure\n6: keep\n6: descartar"

    assert read_kept(reply) == {0, 3}
