"""Configuration only: nothing here connects to anything."""

import subprocess
import sys

import pytest

from lacre.errors import InputError
from lacre.formats.providers import same_provider
from lacre.runner.providers.registry import find_model
from tests.runner.providers.vendors import ANTHROPIC, GOOGLE, OPENAI

pytestmark = pytest.mark.usefixtures("keys")

LOOPBACK = "http://127.0.0.1:8000"


@pytest.mark.parametrize(
    ("kind", "host", "names"),
    [
        ("openai", "api.openai.com", ["OpenAI", "ChatGPT", "Open AI", "chatgpt.com"]),
        ("anthropic", "api.anthropic.com", ["Anthropic", "claude.ai", "Claude (Anthropic)"]),
        ("google", "generativelanguage.googleapis.com", ["Google", "Gemini", "Google AI Studio"]),
    ],
)
def test_a_vendors_api_and_chat_product_are_one_recipient(kind, host, names):
    model = find_model(f"{kind}/org/m-1")

    assert (model.name, model.recipient, model.endpoint.is_encrypted) == ("org/m-1", host, True)
    assert all(same_provider(name, host) for name in names)


@pytest.mark.parametrize("dialect", [OPENAI, ANTHROPIC, GOOGLE])
def test_a_missing_key_is_named(dialect, monkeypatch):
    monkeypatch.setenv(dialect.variable, " ")

    with pytest.raises(InputError, match=dialect.variable):
        find_model(f"{dialect.kind}/m", LOOPBACK)


@pytest.mark.parametrize(
    ("model", "url", "message"),
    [
        ("m-1", LOOPBACK, "anthropic/NAME"),
        ("acme/m-1", LOOPBACK, "anthropic/NAME"),
        ("openai/", LOOPBACK, "anthropic/NAME"),
        ("openai/m", "", "--base-url"),
        ("openai-compatible/m", None, "needs --base-url"),
        ("google/m?alt=sse", LOOPBACK, "must name a model"),
    ],
)
def test_bad_input_is_refused(model, url, message):
    with pytest.raises(InputError, match=message):
        find_model(model, url)


def test_cautions(monkeypatch):
    def caution(model, url):
        (only,) = find_model(model, url).cautions()
        return only

    assert find_model("anthropic/m", LOOPBACK).cautions() == []
    assert "not https" in caution("anthropic/m", "http://gateway.example")
    assert "GEMINI_API_KEY belongs to a paid project" in caution("google/m", None)
    gemini = "https://generativelanguage.googleapis.com/v1beta/openai"
    assert "free tier" in caution("openai-compatible/m", gemini)
    monkeypatch.setenv("OPENAI_BASE_URL", LOOPBACK)
    assert "ignored: requests go to https://api.openai.com/v1" in caution("openai/m", None)


def test_finding_a_model_loads_no_sdk():
    code = (
        "import sys; from lacre.runner.providers.registry import PROVIDERS, find_model\n"
        f"for kind in PROVIDERS: find_model(kind + '/m', {LOOPBACK!r})\n"
        "print({'openai', 'anthropic', 'google.genai'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
