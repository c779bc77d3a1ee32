"""Any server that speaks OpenAI's chat completions: vLLM, Ollama, llama.cpp, OpenRouter.

Requests go straight over aiohttp: importing and calling OpenAI's SDK costs more than all the rest
of a run. The tests check each request against the SDK's types.
"""

import json
import os
import re
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, Self

from pybase64 import b64encode
from pydantic_core import to_json

from lacre.fields import one_line
from lacre.runner.provider import Part, ProviderError, Reply, Request, Stop, TransientError
from lacre.runner.providers.connection import Connection
from lacre.runner.providers.endpoint import HostedModel
from lacre.runner.retries import http_error, read_retry_after

# OpenRouter's defaults let any of its providers keep a request and train on it.
NO_COLLECTION = {"data_collection": "deny", "zdr": True, "allow_fallbacks": False}
OPENAI_ACCOUNT = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
# No text can pass for this, since a text's quotes are escaped.
_IMAGE_ADDRESS = re.compile(rb'{"url":"data:image/[a-z]+;base64,')
_STOPS = {"length": Stop.TRUNCATED, "content_filter": Stop.REFUSED}
_BLOCKED = ("content_filter", "content_policy_violation", "invalid_prompt")
# An error's code is safe to show where its message is not.
_CODE = re.compile(r"[a-z]+(?:_[a-z]+){1,5}")


class OpenAICompatible(HostedModel):
    vendor = "openai-compatible"
    sends_store = True
    _connection: Connection

    @cached_property
    def _cap(self) -> str:
        """Ollama ignores the newer name in silence, while a server that needs it says so."""
        return "max_completion_tokens" if self.endpoint.belongs_to("openai.com") else "max_tokens"

    async def __aenter__(self) -> Self:
        self._connection = Connection(self.endpoint, self.headers())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.close()

    def headers(self) -> dict[str, str]:
        headers = {"Authorization": f"Bearer {self._key or 'none'}"}
        if self.endpoint.belongs_to("openai.com") and self.endpoint.is_encrypted:
            for header, variable in OPENAI_ACCOUNT.items():
                if value := one_line(os.environ.get(variable, "")):
                    headers[header] = value
        return headers

    async def _send(self, request: Request) -> Reply:
        body = self.body(request)
        response = await self._connection.post("/chat/completions", _with_images(body, request))
        if 200 <= response.status < 300:
            return _read_completion(response.body)
        try:
            return _refusal(response.status, response.body, read_retry_after(response.headers))
        except ProviderError as failure:
            if response.status in (400, 422) and self._adapt(body, failure.said):
                raise TransientError("the server wants other parameters", retry_after=0) from None
            if response.status == 401:
                cure = f"{failure}; the key is read from {self.endpoint.key_variable}"
                raise ProviderError(cure, said=failure.said) from None
            raise

    def body(self, request: Request) -> dict[str, object]:
        """Each image's address stops short of its data, which `_with_images` adds."""
        content = [_content(part) for part in request.parts]
        optional = {
            self._cap: self.max_tokens,
            "temperature": self.temperature,
            "store": False if self.sends_store else None,
            "provider": NO_COLLECTION if self.endpoint.belongs_to("openrouter.ai") else None,
        }
        return {
            "model": self.model,
            "messages": [{"role": "user", "content": content}],
            **{name: value for name, value in optional.items() if value is not None},
        }

    def _adapt(self, body: Collection[str], complaint: str) -> bool:
        """Follow a complaint about a parameter's name. True if the next request will differ."""
        if "max_tokens" in body and "max_completion_tokens" in complaint:
            self._cap = "max_completion_tokens"
            return True
        is_unknown = re.search(
            r"(?i)unknown|unrecogni|unsupported|unexpected|unused|extra", complaint
        )
        if (
            "store" in body
            and is_unknown
            and re.search(r"""["'`]store\\?["'`]|: store\b""", complaint)
        ):
            self.sends_store = self.endpoint.belongs_to("openai.com")
            return not self.sends_store
        return False


def _content(part: Part) -> dict[str, object]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image_url", "image_url": {"url": f"data:{part.media_type};base64,"}}


def _with_images(body: Mapping[str, object], request: Request) -> bytes:
    """Base64 needs no escaping, and scanning it for what might would be most of a run's work."""
    images = (part.data for part in request.parts if not isinstance(part, str))
    return _IMAGE_ADDRESS.sub(lambda start: start[0] + b64encode(next(images)), to_json(body))


def _read_completion(received: bytes) -> Reply:
    """A chat completion, or the error in its place, as the various servers write them."""
    body = _parse(received)
    choices = body.get("choices")
    choice = _mapping(choices[0] if isinstance(choices, list) and choices else None)
    # OpenRouter reports a failure during generation inside a 200.
    error = body.get("error") or choice.get("error")
    if error or choice.get("finish_reason") in ("error", "abort"):
        code = _mapping(error).get("code")
        status = code if isinstance(code, int) and 400 <= code < 600 else 502
        return _refusal(status, json.dumps({"error": error}).encode(), None)
    if not isinstance(message := choice.get("message"), dict):
        raise TransientError("what came back is not a chat completion")
    refusal = _text(message.get("refusal"))
    usage = _mapping(body.get("usage"))
    return Reply(
        text=_text(message.get("content")) or refusal,
        reasoning=_text(message.get("reasoning_content"))
        or _text(message.get("reasoning"))
        or _text(message.get("content"), "thinking"),
        stop=Stop.REFUSED
        if refusal
        else _STOPS.get(str(choice.get("finish_reason")), Stop.FINISHED),
        input_tokens=_count(usage.get("prompt_tokens")),
        output_tokens=_count(usage.get("completion_tokens")),
    )


def _refusal(status: int, received: bytes, retry_after: float | None) -> Reply:
    """Raises the error, unless a filter blocked this item and would block it every time."""
    body = _parse(received)
    error = _mapping(body.get("error")) or body
    code = str(error.get("code") or error.get("type") or "")
    said = _text(error.get("message")) or _text(received.decode(errors="replace"))
    is_moderated = status == 403 and "flagged_input" in _mapping(error.get("metadata"))
    if code in _BLOCKED or is_moderated:
        return Reply(said, stop=Stop.REFUSED)
    raise http_error(status, said, retry_after, code if _CODE.fullmatch(code) else "")


def _parse(received: bytes) -> Mapping[str, Any]:
    try:
        body = json.loads(received.decode(errors="replace"))
    except (ValueError, RecursionError):
        return {}
    return _mapping(body[0] if isinstance(body, list) and body else body)


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object, kind: str = "text") -> str:
    """A string, or the parts of one kind in a list. Half a surrogate pair could not be stored."""
    if isinstance(value, list):
        return "".join(_text(_mapping(part).get(kind)) for part in value)
    if isinstance(value, str) and kind == "text":
        return value.encode(errors="replace").decode()
    return ""


def _count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0
