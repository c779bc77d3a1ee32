"""Reading a chat completion, or the error in its place, as the various servers write them."""

import json
import re
from collections.abc import Mapping
from typing import Any

from lacre.runner.provider import ProviderError, Reply, Stop, TransientError

_STOPS = {"length": Stop.TRUNCATED, "content_filter": Stop.REFUSED}
_BLOCKED = ("content_filter", "content_policy_violation", "invalid_prompt")
# An error's code is safe to show where its message is not.
_CODE = re.compile(r"[a-z]+(?:_[a-z]+){1,5}")


def read_completion(received: bytes) -> Reply:
    body = _parse(received)
    choices = body.get("choices")
    choice = _mapping(choices[0] if isinstance(choices, list) and choices else None)
    # OpenRouter reports a failure during generation inside a 200.
    error = body.get("error") or choice.get("error")
    if error or choice.get("finish_reason") in ("error", "abort"):
        code = _mapping(error).get("code")
        status = code if isinstance(code, int) and 400 <= code < 600 else 502
        failure = read_failure(status, json.dumps({"error": error}).encode())
        if isinstance(failure, Reply):
            return failure
        raise failure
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


def read_failure(
    status: int, received: bytes, *, retry_after: float | None = None
) -> ProviderError | Reply:
    """The error, or a refusal if a filter blocked this item and would block it every time."""
    body = _parse(received)
    error = _mapping(body.get("error")) or body
    code = str(error.get("code") or error.get("type") or "")
    said = _text(error.get("message")) or _text(received.decode(errors="replace"))
    is_moderated = status == 403 and "flagged_input" in _mapping(error.get("metadata"))
    if code in _BLOCKED or is_moderated:
        return Reply(said, stop=Stop.REFUSED)
    summary = f"HTTP {status}" + (f", {code}" if _CODE.fullmatch(code) else "")
    if 300 <= status < 400:
        return ProviderError(f"{summary}, a redirect, which is never followed")
    if (status in (408, 409, 429) or status >= 500) and code != "insufficient_quota":
        return TransientError(summary, said=said, retry_after=retry_after)
    return ProviderError(summary, said=said)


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
