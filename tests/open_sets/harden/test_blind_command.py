import io
import json
from collections import Counter
from random import Random

import pytest
from PIL import Image

from lacre.matrices import generate
from tests.open_sets.harden.sets import at, read_set, row, write_set
from tests.open_sets.harden.test_rule import careless
from tests.runner.standin import StandIn, failure

KEYS = {"plain": "B", "close": "C", "hard": "D"}
RIGHT = {"plain": [6, 10, 6, 0], "close": [10, 10, 5, 5], "hard": [0, 0, 0, 0]}


def knowing():
    asked = Counter()

    def script(call):
        name, model = next(it for it in KEYS if f"is {it} in" in call.text), call.body["model"]
        asked[name, model] += 1
        return f"Answer: {KEYS[name] if asked[name, model] <= RIGHT[name][int(model[1])] else 'A'}"

    return script


@pytest.fixture
def blind(lacre, tmp_path):
    def run(rows, *flags):
        out = ["--out", tmp_path / "out.jsonl", "--concurrency", "1"]
        return lacre("harden", "blind", write_set(tmp_path, rows), *out, *flags)

    return run


@pytest.fixture
def rows():
    return [row(name, key) for name, key in KEYS.items()]


def test_the_papers_rule_drops_what_is_answered_without_any_image(blind, rows, tmp_path):
    with StandIn(knowing()) as one, StandIn(knowing(), model="m3") as other:
        models = [f"--model=openai-compatible/m{n}" for n in range(3)]
        models += ["--model", at(other, "m3"), "--base-url", one.url]
        done = blind(rows, *models, "--json", "--report", tmp_path / "report.json")
        kept = read_set(tmp_path / "out.jsonl")
        laxer = blind(rows, *models, "--quorum", "2")

    report = json.loads(done.stdout)
    assert report == json.loads((tmp_path / "report.json").read_text())
    assert report["dropped"] == [{"id": "plain", "why": {"text": {"right": [6, 10, 6, 0]}}}]
    assert report["checks"]["text"]["by_luck"]["repeating"] == pytest.approx(3 * 13 / 256)
    assert list(kept) == ["close", "hard"]
    assert (tmp_path / kept["hard"]["image_1"]).read_bytes() == (tmp_path / "1.png").read_bytes()
    assert (len(one.calls), len(other.calls)) == (90, 30)
    assert not any(call.images for call in one.calls + one.probes + other.calls + other.probes)
    assert report["warnings"] == []
    assert "Kept 1 of 3" in laxer.stdout


def test_a_failed_request_is_not_a_wrong_answer_and_the_run_resumes(blind, rows, tmp_path):
    with StandIn(lambda call: failure(400) if call.number == 4 else "Answer: B") as server:
        broken = blind(rows, "--model", at(server, "m0"))
        written = (tmp_path / "out.jsonl").exists()
        changed = blind(rows, "--model", at(server, "m0"), "--tries", "3")
        done = blind(rows, "--model", at(server, "m0"), "--json")

    assert (broken.returncode, broken.stdout, written) == (1, "", False)
    assert (changed.returncode, "tries was 10" in changed.stderr) == (2, True)
    assert json.loads(done.stdout)["dropped"] == [{"id": "plain", "why": {"text": {"right": [10]}}}]
    assert len(server.calls) == 31
    assert "same letter" in done.stderr


def test_replies_without_a_choice_draw_a_warning(blind, rows):
    with StandIn(lambda call: "No puedo ver la imagen.") as server:
        done = blind(rows, "--model", at(server, "m0"), "--language", "es", "--tries", "2")

    assert "6 of the 6 replies" in done.stderr
    assert "Respuesta:" in server.calls[0].text


def test_pictured_options_are_shown_alone_in_turning_order_and_flagged(blind, tmp_path):
    pictures = {f"image_{n}": f"{n}.png" for n in range(1, 6)}
    options = [f"<image {n}>" for n in range(2, 6)]
    rows = [row("told", "C", options, **pictures), row("sound", "A", options, **pictures)]

    def fond_of_one_picture(call):
        return "Answer: " + "ABCD"[call.images.index((tmp_path / "4.png").read_bytes())]

    with StandIn(fond_of_one_picture) as server:
        flagged = blind(rows, "--options-model", at(server, "eyes"), "--json")
        kept = list(read_set(tmp_path / "out.jsonl"))
        blind(rows, "--options-model", at(server, "eyes"), "--drop-flagged")

    assert json.loads(flagged.stdout)["flagged"] == [
        {"id": "told", "why": {"options": {"right": [10]}}}
    ]
    assert (kept, list(read_set(tmp_path / "out.jsonl"))) == (["told", "sound"], ["sound"])
    assert len({call.images[0] for call in server.calls}) == 4
    assert not any("colour" in call.text or len(call.images) != 4 for call in server.calls)


def test_pictures_that_an_option_names_are_not_turned(blind):
    pictures = {f"image_{n}": f"{n}.png" for n in range(1, 5)}
    options = ["<image 2>", "<image 3>", "<image 4>", "Both A and C"]
    with StandIn() as server:
        blind([row("named", "D", options, **pictures)], "--options-model", at(server, "eyes"))

    assert len({(call.text, *call.images) for call in server.calls}) == 1


def test_options_drawn_in_a_plate_are_cut_out_of_it(blind):
    with StandIn() as server:
        model = ["--options-model", at(server, "eyes"), "--tries", "1"]
        done = blind([row("drawn", "B", list("ABCD"))], *model, "--options-area", "0,75,100,100")

    ((picture,),) = [call.images for call in server.calls]
    image = Image.open(io.BytesIO(picture))
    assert (image.size, image.getextrema()) == ((240, 80), (255, 255))
    assert "flagged" in done.stdout


def test_figure_specs_are_attacked_without_any_model(blind):
    made = generate(Random(1), 2)
    options, key = careless(Random(1))
    specs = {
        "sound": (made.matrix, made.answer),
        "told": (made.matrix.model_copy(update={"options": tuple(options)}), key),
    }
    rows = [
        row(name, "ABCDEF"[answer], list("ABCDEF"), figure_spec=matrix.model_dump_json())
        for name, (matrix, answer) in specs.items()
    ]

    assert [it["id"] for it in json.loads(blind(rows, "--json").stdout)["flagged"]] == ["told"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "openai-compatible/m0"], "named twice"),
        (["--options-model", "openai-compatible/m0"], "--options-area"),
        (["--options-model", "openai-compatible/m0", "--options-area", "0,0.6,1,1"], "percent"),
        (["--report", "/"], "--report"),
    ],
)
def test_bad_options_are_refused_before_any_request(blind, rows, flags, message):
    with StandIn() as server:
        refused = blind(rows, "--model", "openai-compatible/m0", "--base-url", server.url, *flags)

    assert (refused.returncode, server.probes) == (2, [])
    assert message in refused.stderr
