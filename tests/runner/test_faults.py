"""The faults that every provider must handle alike."""

import asyncio
import socket
import traceback
from dataclasses import replace
from types import SimpleNamespace

import pytest

from lacre.runner.journal import open_journal
from lacre.runner.prompts import Question
from lacre.runner.provider import ProviderError, Reply, Request, TransientError
from lacre.runner.providers.registry import find_model
from lacre.runner.results import Entry
from lacre.runner.retries import UnreachableError
from lacre.runner.run import IncompleteError, Pace, run
from tests.booklets import make_plate
from tests.runner.asking import KEY, ask, outcome_of
from tests.runner.providers.vendors import ANTHROPIC, DIALECTS, VendorStandIn
from tests.runner.scripted import FakeTimer
from tests.runner.standin import DROP, HANG, Response

pytestmark = [
    pytest.mark.usefixtures("keys"),
    pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.kind),
]

PASSING = {
    "408": lambda it: it.error(408),
    "429": lambda it: it.error(429),
    "500": lambda it: it.error(500),
    "529": lambda it: it.error(529),
    "dropped": lambda it: DROP,
    "cut off": lambda it: replace(it.reply("B"), headers={"Content-Length": 9999}),
    "a page": lambda it: Response(b"<html>\xff", headers={"Content-Type": "text/html"}),
    "an error page": lambda it: Response(b"<html>\xff", 502, {"Content-Type": "text/html"}),
    "no body": lambda it: Response(b""),
    "an empty object": lambda it: Response({}),
    "other JSON": lambda it: Response([1, 2]),
    "wrong types": lambda it: Response({"choices": 1, "content": 1, "candidates": 1}),
    "an error of no shape": lambda it: Response({"error": "down"}, 503),
    "an error in a 200": lambda it: replace(it.error(500), status=200),
}
LASTING = {
    "400": lambda it: it.error(400),
    "404": lambda it: it.error(404),
    "a 404 page": lambda it: Response(b"<html>\xff", 404, {"Content-Type": "text/html"}),
    "bad key": lambda it: it.bad_key("No such key."),
    "no quota": lambda it: it.no_quota(),
    "redirect": lambda it: it.error(307, headers={"Location": "/elsewhere"}),
}
REPLIES = {
    "answered": (lambda it: it.reply("Answer: B", "Answer: A"), "answered"),
    "truncated": (lambda it: it.truncated("Answer: B"), "truncated"),
    "truncated while thinking": (lambda it: it.truncated(None), "truncated"),
    "refused": (lambda it: it.refused(), "refused"),
    "blocked": (lambda it: it.blocked(), "refused"),
    "empty": (lambda it: it.reply(None), "empty"),
    "only reasoning": (lambda it: it.reply(None, "Answer: B"), "empty"),
}


def sit(server, folder, total=1, *, limit=None, timer=None):
    provider = find_model(server.model, server.url).provider
    questions = (Question(Request(str(n), ("Which?",)), [""] * 6) for n in range(total))
    pace = Pace(timer=timer or FakeTimer())
    with open_journal(folder / "journal", Entry, provider.settings) as journal:
        return asyncio.run(run(questions, provider, journal, total=total, limit=limit, pace=pace))


def test_a_good_reply_to_images_in_order(dialect):
    first, second = make_plate("1"), make_plate("2")

    with VendorStandIn(dialect, lambda call: dialect.reply("Answer: B", "¿Por qué?")) as server:
        reply = ask(server, (second, "then", first, "Which?"), max_tokens=50, temperature=0)

    (call,) = server.calls
    assert call.parts == [second.data, "then", first.data, "Which?"]
    assert dialect.settings(call.body) == (50, 0)
    assert "item-id" not in str(call)
    assert reply == Reply("Answer: B", "¿Por qué?", input_tokens=100, output_tokens=7)


def test_no_storage_is_asked_for_where_there_is_a_setting(dialect):
    with VendorStandIn(dialect) as server:
        ask(server)

    assert server.calls[0].body.get("store") is (None if dialect is ANTHROPIC else False)


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_left_for_the_runner_to_retry(dialect, fault):
    assert type(outcome_of(dialect, PASSING[fault](dialect))) is TransientError


@pytest.mark.parametrize("fault", LASTING)
def test_a_lasting_fault_is_not_retried(dialect, fault):
    assert type(outcome_of(dialect, LASTING[fault](dialect))) is ProviderError


def test_a_server_that_is_not_listening_is_unreachable(dialect):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        error = ask(SimpleNamespace(model=f"{dialect.kind}/m", url=url))

    assert type(error) is UnreachableError


@pytest.mark.parametrize("case", REPLIES)
def test_replies_are_counted_apart(dialect, case, tmp_path):
    response, outcome = REPLIES[case]

    with VendorStandIn(dialect, lambda call: response(dialect)) as server:
        result = sit(server, tmp_path)

    assert +result.outcomes == {outcome: 1}
    assert result.choices == ({"0": 1} if outcome == "answered" else {})


def test_retry_after_is_followed(dialect, tmp_path):
    limited, timer = dialect.error(429, headers={"Retry-After": "37"}), FakeTimer()

    with VendorStandIn(dialect, lambda call: limited if call.number == 1 else "B") as server:
        result = sit(server, tmp_path, timer=timer)

    assert (timer.waits, len(server.calls), result.choices) == ([37], 2, {"0": 1})


def test_a_request_that_outlasts_the_limit_ends_the_sitting(dialect, tmp_path):
    with VendorStandIn(dialect, lambda call: HANG if call.number == 2 else "B") as server:
        sit(server, tmp_path, 1)
        result = sit(server, tmp_path, 3, limit=0.5)

    assert +result.outcomes == {"answered": 1, "late": 2}
    assert len(server.calls) <= 2


def test_only_its_own_key_is_sent_and_it_is_never_repeated(dialect, tmp_path):
    def script(call):
        return "B" if call.number == 1 else dialect.bad_key(f"Bad key in {call.headers}")

    with VendorStandIn(dialect, script) as server:
        with pytest.raises(IncompleteError, match=dialect.variable) as stopped:
            sit(server, tmp_path, 2)
        error = ask(server)

    sent = {value.split()[-1] for value in server.calls[0].headers.values() if KEY in value}
    assert sent == {f"{KEY}-{dialect.kind}"}
    assert "[key]" in error.said
    told = [*traceback.format_exception(stopped.value), *traceback.format_exception(error)]
    assert KEY not in "".join([*told, error.said, (tmp_path / "journal").read_text()])


def test_the_environment_cannot_change_the_host_or_add_headers(dialect, monkeypatch, tmp_path):
    with VendorStandIn(dialect) as other, VendorStandIn(dialect) as server:
        for name in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI", "GOOGLE_VERTEX"):
            monkeypatch.setenv(f"{name}_BASE_URL", other.url)
            monkeypatch.setenv(f"{name}_CUSTOM_HEADERS", "X-Key: ambient\nauthorization: ambient")
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("ANTHROPIC_AUTH_TOKEN", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"):
            monkeypatch.setenv(name, "ambient")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
        monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", "true")
        monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "record")
        monkeypatch.setenv("GOOGLE_GENAI_REPLAYS_DIRECTORY", str(tmp_path))
        reply = ask(server)

    assert (reply.text, other.paths, list(tmp_path.iterdir())) == ("Answer: B", [], [])
    assert "ambient" not in str(server.calls[0].headers)
    assert KEY in str(server.calls[0].headers)
