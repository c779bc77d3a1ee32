"""Any server that speaks OpenAI's chat completions: vLLM, Ollama, llama.cpp, OpenRouter.

Requests go straight over aiohttp: importing and calling OpenAI's SDK costs more than all the rest
of a run. The tests check each request against the SDK's types.
"""

import os
import re
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Self

from pybase64 import b64encode
from pydantic_core import to_json

from lacre.fields import one_line
from lacre.runner.provider import Part, ProviderError, Reply, Request, TransientError
from lacre.runner.providers.completions import read_completion, read_failure
from lacre.runner.providers.connection import Connection
from lacre.runner.providers.hosted import HostedModel
from lacre.runner.retries import read_retry_after

# OpenRouter's defaults let any of its providers keep a request and train on it.
NO_COLLECTION = {"data_collection": "deny", "zdr": True, "allow_fallbacks": False}
OPENAI_ACCOUNT = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
# No text can pass for this, since a text's quotes are escaped.
_IMAGE_ADDRESS = re.compile(rb'{"url":"data:image/[a-z]+;base64,')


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

    async def ask(self, request: Request) -> Reply:
        body = self.body(request)
        response = await self._connection.post("/chat/completions", _with_images(body, request))
        if 200 <= response.status < 300:
            try:
                return read_completion(response.body)
            except ProviderError as error:
                raise self._without_key(error) from None
        wait = read_retry_after(response.headers)
        failure = read_failure(response.status, response.body, retry_after=wait)
        if isinstance(failure, Reply):
            return failure
        if response.status in (400, 422) and self._adapt(body, failure.said):
            raise TransientError("the server wants other parameters", retry_after=0)
        if response.status == 401:
            cure = f"{failure}; the key is read from {self.endpoint.key_variable}"
            failure = ProviderError(cure, said=failure.said)
        raise self._without_key(failure)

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
