"""A loopback stand-in for an OpenAI-compatible server, whose replies a test scripts.

    with StandIn(lambda call: "Answer: B") as server:
        ...  # use server.url, then look at server.calls

A script returns text, `completion(...)`, `failure(...)`, `DROP` or `HANG`. The trial request that
comes before a sitting is answered without the script, and is kept apart in `probes`.
"""

import base64
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from openai.types import CompletionUsage, ErrorObject
from openai.types.chat import ChatCompletion, ChatCompletionMessage
from openai.types.chat.chat_completion import Choice

MODEL = "stand-in"
DROP = object()  # close the connection without a word
HANG = object()  # say nothing until the server stops


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    body: dict
    headers: dict
    number: int = 0  # from 1, in order of arrival

    @property
    def parts(self):
        return self.body["messages"][-1]["content"]

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if part["type"] == "text")

    @property
    def images(self):
        urls = [part["image_url"]["url"] for part in self.parts if part["type"] == "image_url"]
        return [base64.b64decode(url.partition(",")[2]) for url in urls]


def completion(content, finish_reason="stop", **message):
    reply = ChatCompletionMessage(role="assistant", content=content, **message)
    whole = ChatCompletion(
        id="chatcmpl-1",
        object="chat.completion",
        created=0,
        model=MODEL,
        choices=[Choice(index=0, finish_reason=finish_reason, message=reply)],
        usage=CompletionUsage(prompt_tokens=100, completion_tokens=7, total_tokens=107),
    )
    return Response(whole.model_dump(mode="json"))


def failure(status, message="It went wrong.", code=None, headers=None):
    error = ErrorObject(message=message, type="error", code=code)
    return Response({"error": error.model_dump(mode="json")}, status, headers or {})


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # past the default of 5, a burst of connections waits for seconds


class StandIn:
    def __init__(self, script=lambda call: "Answer: B", *, model=None):
        """With `model`, a request for any other gets a 404."""
        self.script = script
        self.model = model
        self.calls = []
        self.probes = []
        self.hanging = threading.Event()
        self._stopping = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, call):
        is_probe = "connection check" in call.text
        with self._lock:
            received = self.probes if is_probe else self.calls
            received.append(call)
            call.number = len(received)
        if self.model not in (None, call.body["model"]):
            return failure(404, f"There is no model {call.body['model']}.", "model_not_found")
        scripted = "ready" if is_probe else self.script(call)
        if scripted is HANG:
            self.hanging.set()
            self._stopping.wait()
            return DROP
        return completion(scripted) if isinstance(scripted, str) else scripted


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        if (self.path, headers["content-type"]) == ("/v1/chat/completions", "application/json"):
            response = self.server.stand_in.respond(Call(body, headers))
        else:
            response = failure(404, "Not found.")
        if response is DROP:
            self.close_connection = True
            return
        data = json.dumps(response.body).encode()
        self.send_response(response.status)
        sent = {"Content-Type": "application/json", "Content-Length": len(data), **response.headers}
        for name, value in sent.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
