"""Whether two names mean one provider. The desk knows an API by its host, and people type names."""

import re
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple

from lacre.formats.counts import name_key

# Only products and domains that do not carry their company's name. The rest need no list.
_OWNERS = {
    name: owner
    for owner, names in {
        "open": "chatgpt",
        "anthropic": "claude",
        "google": "gemini googleapis aistudio vertex",
        "microsoft": "azure azureopen copilot",
        "amazon": "amazonaws aws bedrock",
        "alibaba": "aliyuncs qwen",
        "mistral": "lechat",
        "moonshot": "kimi",
        "x": "grok",
    }.items()
    for name in (owner, *names.split())
}
_FILLERS = frozenset(
    ["ai", "api", "app", "chat", "cloud", "inc", "labs", "llc", "ltd", "pbc", "platform", "studio"]
)
_HOST = re.compile(r"(?:https?://)?((?:[\w-]+\.)+[^\W\d][\w-]+)\.?(?::\d+)?(?:/\S*)?")
_UNDER_A_COUNTRY = re.compile(r".+\.(?:ac|co|com|edu|gob|gov|net|org)\.[a-z]{2}")


class _Provider(NamedTuple):
    company: str
    domain: str | None = None


def same_provider(one: str, other: str) -> bool:
    """A company, its products and the hosts in its domain are one: "Mistral AI", api.mistral.ai.

    example.org and example.com are two, though the name "Example" would mean either.
    """
    first, second = _provider(one), _provider(other)
    if first.domain and second.domain and first.company not in _OWNERS:
        return first.domain == second.domain
    return first.company == second.company


@lru_cache(maxsize=1024)
def _provider(text: str) -> _Provider:
    text = name_key(text)
    with suppress(ValueError):
        return _Provider(str(ip_address(text)))
    if host := _HOST.fullmatch(text):
        labels = host[1].split(".")[-3 if _UNDER_A_COUNTRY.fullmatch(host[1]) else -2 :]
        return _Provider(_company(labels[0]), ".".join(labels))
    return _Provider(_company(text))


def _company(name: str) -> str:
    words = re.findall(r"[^\W_]+", name) or [name]
    telling = [word for word in words if word not in _FILLERS] or words
    owners = {_OWNERS.get(_stem(word), _stem(word)) for word in telling}
    if owner := _OWNERS.get(_stem("".join(words))):
        return owner
    if len(owners) == 1 and owners <= _OWNERS.keys():  # as in "Claude (Anthropic)"
        return owners.pop()
    joined = _stem("".join(telling))
    return _OWNERS.get(joined, joined)


def _stem(word: str) -> str:
    """Without a final "ai", since xAI is at x.ai and OpenAI is also written Open AI."""
    return word.removesuffix("ai") or word
