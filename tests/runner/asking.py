"""Asking a vendor's stand-in as a command would, with a planted key."""

import asyncio

from lacre.runner.provider import ProviderError, Request, connected
from lacre.runner.providers.registry import find_model
from tests.runner.providers.vendors import VendorStandIn

KEY = "planted-key"


def ask(server, parts=("Which?",), times=1, **settings):
    """What the last attempt returned or raised."""
    provider = find_model(server.model, server.url, **settings).provider

    async def attempts():
        async with connected(provider):
            for _ in range(times):
                try:
                    outcome = await provider.ask(Request("item-id", parts))
                except ProviderError as error:
                    outcome = error
            return outcome

    return asyncio.run(attempts())


def outcome_of(dialect, response, **settings):
    with VendorStandIn(dialect, lambda call: response) as server:
        outcome = ask(server, **settings)
    assert len(server.paths) == 1, "a request was repeated out of the runner's sight"
    return outcome
