"""Posting JSON to one server over aiohttp, with no retries and no redirects."""

import ssl
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from lacre.errors import InputError
from lacre.runner.provider import ProviderError, TransientError
from lacre.runner.providers.endpoint import Endpoint
from lacre.runner.retries import UnreachableError

CONNECT_SECONDS = 15
LARGEST_RESPONSE = 32 << 20
DROPPED = "the connection failed or was dropped"


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Connection:
    """Made and closed inside the event loop that uses it."""

    def __init__(self, endpoint: Endpoint, headers: Mapping[str, str]) -> None:
        import aiohttp
        import truststore

        self._url = endpoint.url
        self._headers = {"Content-Type": "application/json", "User-Agent": "lacre", **headers}
        # The system's own certificates, which Python does not find by itself on every platform.
        trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if endpoint.is_encrypted else True
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=trusted),
            timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=proxy_for(endpoint),
        )

    async def close(self) -> None:
        await self._session.close()

    async def post(self, path: str, body: bytes) -> Response:
        import aiohttp

        try:
            # A redirect would show the items to a host that nobody named.
            async with self._session.post(
                self._url + path, data=body, headers=self._headers, allow_redirects=False
            ) as response:
                received = bytearray()
                async for chunk in response.content.iter_any():
                    received += chunk
                    if len(received) > LARGEST_RESPONSE:
                        raise ProviderError(f"the response is over {LARGEST_RESPONSE >> 20} MiB")
                return Response(response.status, response.headers, bytes(received))
        except aiohttp.ClientConnectorCertificateError:
            raise ProviderError("the server's certificate is not trusted") from None
        except (aiohttp.ClientProxyConnectionError, aiohttp.ClientHttpProxyError):
            raise UnreachableError("the proxy made no connection") from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise UnreachableError("the connection failed") from None
        except (aiohttp.ClientError, ConnectionError):
            raise TransientError(DROPPED) from None


def proxy_for(endpoint: Endpoint) -> str | None:
    """The environment's or the system's proxy. What is meant for this machine never leaves it."""
    from urllib.request import getproxies, proxy_bypass

    address = urlsplit(endpoint.url)
    if endpoint.is_loopback or proxy_bypass(address.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    if proxy and not proxy.lower().startswith(("http://", "https://")):
        raise InputError("Only an HTTP proxy can be used. Set HTTPS_PROXY to one, or use NO_PROXY.")
    return proxy
