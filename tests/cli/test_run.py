import json
import re
import signal
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from lacre.cli.commands import app
from lacre.errors import InputError
from lacre.runner.run import IncompleteError
from tests.open_sets.sets import picture, save, standard_row, vision_row
from tests.processes import PATIENCE, running
from tests.runner.standin import DROP, HANG, StandIn, completion, failure

MODEL = "openai-compatible/lab/m-1"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def dataset(tmp_path):
    return save(tmp_path / "set.jsonl", [standard_row(number) for number in range(6)])


def lacre(*arguments):
    done = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def command(dataset, url, *more):
    return (
        "run",
        dataset,
        "--model",
        MODEL,
        "--base-url",
        url,
        "--out",
        dataset.parent / "out",
        *more,
    )


def run(dataset, server, *more):
    return lacre(*command(dataset, server.url, *more))


def number(call):
    return int(re.search(r"Question (\d+)", call.text)[1])


def test_each_item_is_asked_once_and_the_replies_score_the_same(dataset, out):
    replies = [
        "Answer: A",
        "Answer: C",
        completion("Answer: A", "length"),
        completion(None, refusal="Answer: B"),
        "",
        "Who knows?",
    ]

    with StandIn(lambda call: replies[number(call)]) as server:
        report = run(dataset, server, "--temperature", "0")
        again = run(dataset, server, "--temperature", "0")

    (scored,) = report["runs"]
    assert {number(it): it.images for it in server.calls} == {n: [picture(n)] for n in range(6)}
    assert (len(server.calls), server.probes) == (6, [])
    assert (scored["model"], scored["items"], scored["correct"]) == ("lab/m-1", 6, 1)
    assert scored["outcomes"] == {
        "answered": 2,
        "truncated": 1,
        "refused": 1,
        "empty": 1,
        "unread": 1,
    }
    assert report == again == lacre("score", *out.glob("*.jsonl"))
    result = json.loads(next(out.glob("*.result.json")).read_text())
    assert result["tokens"] == {"input": 600, "output": 42}
    assert (result["outcomes"], result["settings"]["temperature"]) == (scored["outcomes"], 0)
    assert result["settings"]["prompt"].partition("{labels}")[2] in server.calls[0].text


def test_the_overall_needs_both_presentations_in_one_mode(dataset):
    vision = save(dataset.with_name("v.parquet"), [vision_row(number) for number in range(6)])

    with StandIn(lambda call: "Answer: B" if "Question" in call.text else "thing 0-0") as server:
        first = run(dataset, server)
        other_mode = run(vision, server, "--mode", "answers")
        both = run(vision, server)

    assert first["overall"] == other_mode["overall"] == []
    assert [it["presentation"] for it in both["runs"]] == ["vision", "standard"]
    assert both["overall"] == [
        {"model": "lab/m-1", "mode": "reasoning", "accuracy": pytest.approx((50 + 100 / 6) / 2)}
    ]
    assert not any("thing" in call.text for call in server.calls[6:])
    assert ["copying out" in call.text for call in server.calls] == [False] * 12 + [True] * 6


def test_a_drawn_item_is_one_image_and_no_text(dataset):
    with StandIn() as server:
        report = run(dataset, server, "--presentation", "vision", "--limit", "2")

    assert report["runs"][0]["presentation"] == "vision"
    assert [len(call.images) for call in server.calls] == [1, 1]
    assert not any(re.search("Question|thing", call.text) for call in server.calls)
    assert {call.images[0] for call in server.calls}.isdisjoint(map(picture, range(6)))


def test_a_drawn_four_option_set_makes_no_overall_with_the_ten(dataset):
    four = [vision_row(n) | {"options": "['a', 'b', 'c', 'd']"} for n in range(6)]

    with StandIn() as server:
        run(dataset, server)
        report = run(save(dataset.with_name("four.parquet"), four), server)

    assert (len(report["runs"]), report["overall"]) == (2, [])


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_without_asking_twice(dataset, out, stop, status):
    with (
        StandIn(lambda call: HANG if call.number == 4 else "Answer: B") as server,
        running(out.with_name("log"), *command(dataset, server.url, "--concurrency", 1)) as first,
    ):
        assert server.hanging.wait(PATIENCE)
        first.process.send_signal(stop)
        assert first.process.wait(PATIENCE) == status
        report = run(dataset, server)

    assert sorted(map(number, server.calls)) == [0, 1, 2, 3, 3, 4, 5]
    assert report["runs"][0]["correct"] == 3


def test_passing_faults_are_retried(dataset):
    faults = {1: DROP, 2: failure(429, headers={"Retry-After": "0"}), 3: failure(503)}

    with StandIn(lambda call: faults.get(call.number, "Answer: B")) as server:
        assert run(dataset, server)["runs"][0]["outcomes"]["answered"] == 6


def test_a_failure_gives_no_score_until_the_run_is_resumed(dataset, out):
    with StandIn(lambda call: failure(400, "Too big.") if call.number == 5 else "B") as server:
        run(dataset, server, "--limit", 2)
        with pytest.raises(IncompleteError, match=r"test_Math_4 .*Too big.*4 of 6"):
            run(dataset, server, "--concurrency", 1)
        assert [*out.glob("*.json*")] == []
        assert run(dataset, server)["runs"][0]["items"] == 6

    assert len(server.calls) == 7


def test_a_dead_server_fails_soon_and_binds_no_setting(dataset):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        arguments = [sys.executable, "-m", "lacre", *command(dataset, url, "--json")]
        done = subprocess.run(arguments, capture_output=True, text=True, timeout=PATIENCE)

    assert (done.returncode, done.stdout) == (1, "")
    assert "Check that the server is running" in done.stderr
    with StandIn() as server:
        assert run(dataset, server, "--max-tokens", 9)["runs"][0]["items"] == 6


def test_a_bad_key_is_tried_only_by_the_requests_under_way(dataset):
    with StandIn(lambda call: failure(401)) as server, pytest.raises(IncompleteError, match="_KEY"):
        run(dataset, server, "--concurrency", 2)

    assert len(server.calls) == 2


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (("--temperature", 1), "temperature was not set"),
        (("--language", "es"), "prompt was"),
        (("--limit", 1), "reached item 3"),
        ((), "dataset or one of its images has changed"),
    ],
)
def test_a_change_is_refused(dataset, more, message):
    with StandIn() as server:
        run(dataset, server, "--limit", 3)
        if not more:
            dataset.with_name("0-image_1").write_bytes(picture(50))
        with pytest.raises(InputError, match=message):
            run(dataset, server, *more)

    assert len(server.calls) == 3


def test_a_bad_last_row_is_found_before_anything_is_sent(dataset, out):
    dataset.with_name("5-image_1").unlink()

    with StandIn() as server, pytest.raises(InputError, match="line 6"):
        run(dataset, server)

    assert (server.calls, out.exists()) == ([], False)


def test_replies_under_way_are_saved_when_an_embedded_image_is_bad(tmp_path, out):
    rows = [standard_row(0), standard_row(1, image_1=b"not an image")]

    with StandIn() as server, pytest.raises(InputError, match="row 2"):
        run(save(tmp_path / "set.parquet", rows), server)

    assert "Answer: B" in next(out.glob("*.journal")).read_text()


def test_a_reply_file_from_elsewhere_is_never_overwritten(dataset, out):
    out.mkdir()
    (theirs := out / "m_standard(10 options)_cot.jsonl").write_text("theirs")

    with StandIn() as server, pytest.raises(InputError, match="already there"):
        run(dataset, server, "--name", "m")

    assert theirs.read_text() == "theirs"


def test_a_vision_file_has_no_standard_presentation(tmp_path):
    with StandIn() as server, pytest.raises(InputError, match="no standard presentation"):
        run(save(tmp_path / "v.jsonl", [vision_row(0)]), server, "--presentation", "standard")


def test_the_official_reader_reads_by_its_own_rules(dataset, out):
    with StandIn(lambda call: "answer: b") as server:
        official = run(dataset, server, "--reader", "official")
        own = run(dataset, server)

    assert official == lacre("score", *out.glob("*.jsonl"), "--reader", "official")
    assert (official["runs"][0]["correct"], own["runs"][0]["correct"]) == (0, 3)
