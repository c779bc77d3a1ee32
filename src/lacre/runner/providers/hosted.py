"""What every provider that is reached over a network has in common."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import JsonValue

from lacre.runner.provider import ProviderError
from lacre.runner.providers.endpoint import Endpoint


class HostedModel:
    vendor: ClassVar[str]

    def __init__(
        self,
        model: str,
        endpoint: Endpoint,
        *,
        max_tokens: int | None = None,
        temperature: float | None = None,
    ) -> None:
        self.model = model
        self.endpoint = endpoint
        self.max_tokens = max_tokens
        self.temperature = temperature
        self._key = endpoint.key() or ""

    @property
    def settings(self) -> Mapping[str, JsonValue]:
        # The host stands for the address: a server started again may have another port.
        return {
            "model": f"{self.vendor}/{self.model}",
            "host": self.endpoint.recipient,
            "max_tokens": self.max_tokens,
            "temperature": self.temperature,
        }

    def _without_key(self, error: ProviderError) -> ProviderError:
        if self._key:
            error.said = error.said.replace(self._key, "[key]")
        return error
