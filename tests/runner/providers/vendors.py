"""A loopback stand-in for each provider, with replies built from its vendor's SDK types.

    with VendorStandIn(ANTHROPIC, lambda call: ANTHROPIC.reply("Answer: B")) as server:
        ...  # use server.url, then look at server.calls

A script returns text, a `Response` (whose body may be bytes), `DROP` or `HANG`.
"""

import base64
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from anthropic import types as claude
from google.genai import types as gemini
from pydantic import TypeAdapter

from tests.runner.standin import DROP, HANG, Response, Server, completion, failure

NAME = "m-1"
# Every good reply reports 100 tokens in and 7 out, thinking included.


class OpenAIDialect:
    base, path = "/v1", "/v1/chat/completions"

    def __init__(self, kind, variable, cap):
        self.kind, self.variable, self.cap = kind, variable, cap

    def parts(self, body):
        return [
            part.get("text") or base64.b64decode(part["image_url"]["url"].partition(",")[2])
            for part in body["messages"][0]["content"]
        ]

    def settings(self, body):
        return body.get(self.cap), body.get("temperature")

    def reply(self, text, reasoning=None):
        return completion(text, reasoning=reasoning)

    def truncated(self, text):
        return completion(text, "length")

    def refused(self):
        return completion(None, refusal="No.")

    def blocked(self):
        return failure(400, "Blocked.", "content_policy_violation")

    def error(self, status, message="It went wrong.", headers=None):
        return failure(status, message, headers=headers)

    def bad_key(self, message):
        return failure(401, message, "invalid_api_key")

    def no_quota(self):
        return failure(429, code="insufficient_quota")


class AnthropicDialect:
    kind, variable = "anthropic", "ANTHROPIC_API_KEY"
    base, path = "", "/v1/messages"

    def parts(self, body):
        kinds = TypeAdapter(claude.TextBlockParam | claude.ImageBlockParam)
        blocks = [kinds.validate_python(block) for block in body["messages"][0]["content"]]
        return [it.get("text") or base64.b64decode(it["source"]["data"]) for it in blocks]

    def settings(self, body):
        return body["max_tokens"], body.get("temperature")

    def message(self, text, reasoning=None, stop="end_turn", output_tokens=7):
        thought = claude.ThinkingBlock(type="thinking", thinking=reasoning or "", signature="s")
        said = claude.TextBlock(type="text", text=text or "")
        return claude.Message(
            id="msg_1",
            type="message",
            role="assistant",
            model=NAME,
            content=[thought] * bool(reasoning) + [said] * bool(text),
            stop_reason=stop,
            usage=claude.Usage(
                input_tokens=90, cache_read_input_tokens=10, output_tokens=output_tokens
            ),
        )

    def reply(self, text, reasoning=None, stop="end_turn"):
        return Response(self.message(text, reasoning, stop).model_dump(mode="json"))

    def events(self, text, reasoning, stop="end_turn"):
        def block(index, start, deltas):
            place = {"index": index}
            yield claude.RawContentBlockStartEvent(
                type="content_block_start", content_block=start, **place
            )
            for it in deltas:
                yield claude.RawContentBlockDeltaEvent(
                    type="content_block_delta", delta=it, **place
                )
            yield claude.RawContentBlockStopEvent(type="content_block_stop", **place)

        events = [
            claude.RawMessageStartEvent(
                type="message_start", message=self.message("", "", None, 1)
            ),
            *block(
                0,
                claude.ThinkingBlock(type="thinking", thinking="", signature=""),
                [claude.ThinkingDelta(type="thinking_delta", thinking=it) for it in reasoning],
            ),
            *block(
                1,
                claude.TextBlock(type="text", text=""),
                [claude.TextDelta(type="text_delta", text=it) for it in text],
            ),
            claude.RawMessageDeltaEvent(
                type="message_delta",
                delta={"stop_reason": stop},
                usage=claude.MessageDeltaUsage(output_tokens=7),
            ),
            claude.RawMessageStopEvent(type="message_stop"),
        ]
        return [event.model_dump(mode="json") for event in events]

    def stream(self, events):
        text = "".join(f"event: {it['type']}\ndata: {json.dumps(it)}\n\n" for it in events)
        return Response(text.encode(), headers={"Content-Type": "text/event-stream"})

    def truncated(self, text):
        return self.reply(text, stop="max_tokens")

    def refused(self):
        return self.reply(None, stop="refusal")

    def blocked(self):
        return self.error(400, "Output blocked by content filtering policy")

    def error(self, status, message="It went wrong.", headers=None):
        kind = {
            400: "invalid_request_error",
            401: "authentication_error",
            429: "rate_limit_error",
            529: "overloaded_error",
        }.get(status, "api_error")
        body = claude.ErrorResponse(type="error", error={"type": kind, "message": message})
        return Response(body.model_dump(mode="json"), status, headers or {})

    def bad_key(self, message):
        return self.error(401, message)

    def no_quota(self):
        return self.error(429, "You have reached your specified API usage limits.")


class GoogleDialect:
    kind, variable = "google", "GEMINI_API_KEY"
    base, path = "", f"/v1beta/models/{NAME}:generateContent"

    def parts(self, body):
        content = gemini.Content.model_validate_json(json.dumps(body["contents"][0]))
        return [part.text or part.inline_data.data for part in content.parts]

    def settings(self, body):
        config = body["generationConfig"]
        return config.get("maxOutputTokens"), config.get("temperature")

    def response(self, **fields):
        whole = gemini.GenerateContentResponse(**fields)
        return Response(whole.model_dump(mode="json", by_alias=True, exclude_none=True))

    def reply(self, text, reasoning=None, stop="STOP"):
        parts = [gemini.Part(text=reasoning, thought=True)] * bool(reasoning)
        parts += [gemini.Part(text=text)] * bool(text)
        content = gemini.Content(role="model", parts=parts or None)
        return self.response(
            candidates=[gemini.Candidate(content=content, finish_reason=stop)],
            usage_metadata=gemini.GenerateContentResponseUsageMetadata(
                prompt_token_count=100, candidates_token_count=3, thoughts_token_count=4
            ),
        )

    def truncated(self, text):
        return self.reply(text, stop="MAX_TOKENS")

    def refused(self):
        return self.reply(None, stop="SAFETY")

    def blocked(self):
        return self.response(prompt_feedback={"block_reason": "PROHIBITED_CONTENT"})

    def error(self, status, message="It went wrong.", headers=None, **details):
        listed = [{"@type": f"type.googleapis.com/google.rpc.{k}", **v} for k, v in details.items()]
        error = gemini.GoogleRpcStatus(code=status, message=message, details=listed)
        return Response({"error": error.model_dump(mode="json")}, status, headers or {})

    def bad_key(self, message):
        return self.error(400, message, ErrorInfo={"reason": "API_KEY_INVALID"})

    def no_quota(self):
        spent = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}
        return self.error(429, RetryInfo={"retryDelay": "9s"}, QuotaFailure=spent)


OPENAI = OpenAIDialect("openai", "OPENAI_API_KEY", "max_completion_tokens")
COMPATIBLE = OpenAIDialect("openai-compatible", "LACRE_API_KEY", "max_tokens")
ANTHROPIC = AnthropicDialect()
GOOGLE = GoogleDialect()
DIALECTS = [OPENAI, ANTHROPIC, GOOGLE, COMPATIBLE]


@dataclass
class Call:
    body: dict
    headers: dict
    parts: list
    number: int


class VendorStandIn(Server):
    """The trial request before a sitting is answered without the script, and is not in `calls`."""

    def __init__(self, dialect, script=lambda call: "Answer: B"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.dialect = dialect
        self.script = script
        self.model = f"{dialect.kind}/{NAME}"
        self.url = f"http://127.0.0.1:{self.server_port}{dialect.base}"
        self.calls = []
        self.paths = []
        self._stopping = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self.shutdown()
        self.server_close()

    def respond(self, path, body, headers):
        self.paths.append(path)
        if path != self.dialect.path:
            return self.dialect.error(404)
        call = Call(body, headers, self.dialect.parts(body), len(self.calls) + 1)
        if "connection check" in str(call.parts[-1]):
            return self.dialect.reply("ready")
        self.calls.append(call)
        scripted = self.script(call)
        if scripted is HANG:
            self._stopping.wait()
            return DROP
        return self.dialect.reply(scripted) if isinstance(scripted, str) else scripted


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond(self.path, body, headers)
        if response is DROP:
            self.close_connection = True
            return
        data = response.body
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(response.status)
        sent = {"Content-Type": "application/json", "Content-Length": len(data), **response.headers}
        for name, value in sent.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
        self.close_connection = sent["Content-Length"] != len(data)

    def log_message(self, *_):
        pass
