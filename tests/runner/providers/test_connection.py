import asyncio
import os

import pytest

from lacre.errors import InputError
from lacre.runner.provider import ProviderError
from lacre.runner.providers import connection
from lacre.runner.providers.connection import Connection, proxy_for
from lacre.runner.providers.endpoint import Endpoint
from tests.runner.standin import StandIn

BODY = b'{"model": "m", "messages": [{"content": []}]}'


@pytest.fixture(autouse=True)
def _no_ambient_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def post(url):
    async def once():
        open_connection = Connection(Endpoint.parse(url), {})
        try:
            return await open_connection.post("/chat/completions", BODY)
        finally:
            await open_connection.close()

    return asyncio.run(once())


@pytest.mark.parametrize(
    ("url", "proxy"),
    [
        ("https://far.example/v1", "http://proxy.example:3128"),
        ("https://near.example/v1", None),
        ("https://127.0.0.1:8000/v1", None),
        ("http://far.example/v1", None),
    ],
)
def test_the_environments_proxy_is_chosen(monkeypatch, url, proxy):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:3128")
    monkeypatch.setenv("NO_PROXY", "near.example")

    assert proxy_for(Endpoint.parse(url)) == proxy


def test_a_socks_proxy_is_refused_and_not_passed_by(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://proxy.example")

    with pytest.raises(InputError, match="HTTP proxy"):
        proxy_for(Endpoint.parse("https://far.example/v1"))


def test_a_request_goes_to_the_chosen_proxy(monkeypatch):
    with StandIn() as server, StandIn() as proxy:
        monkeypatch.setattr(connection, "proxy_for", lambda _: proxy.url.removesuffix("/v1"))
        response = post(server.url)

    # The stand-in knows no absolute address, which is what a proxy is asked for.
    assert (response.status, server.calls) == (404, [])


def test_an_endless_response_is_refused(monkeypatch):
    monkeypatch.setattr(connection, "LARGEST_RESPONSE", 1000)

    with StandIn(lambda call: "B" * 2000) as server, pytest.raises(ProviderError, match="is over"):
        post(server.url)
