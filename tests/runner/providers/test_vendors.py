"""What is particular to one vendor."""

import io
import random

import pytest
from google.genai.types import FinishReason
from PIL import Image

from lacre.items.item import Plate
from lacre.runner.provider import ProviderError, Reply, TransientError
from lacre.runner.providers.gemini import BLOCKS
from tests.booklets import make_plate
from tests.runner.asking import ask, outcome_of
from tests.runner.providers.vendors import ANTHROPIC, GOOGLE, OPENAI, VendorStandIn

pytestmark = pytest.mark.usefixtures("keys")

EVENTS = ANTHROPIC.events("Answer: B", "why")


def plate_of(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=0)
    return Plate(media_type="image/png", data=buffer.getvalue())


def test_anthropic_gets_a_cap_and_no_blank_text():
    with VendorStandIn(ANTHROPIC) as server:
        ask(server, ("\n", "Which?"))

    (call,) = server.calls
    assert (ANTHROPIC.settings(call.body), call.parts) == ((16_000, None), ["Which?"])
    assert not call.body.get("stream")


def test_a_long_cap_is_streamed():
    with VendorStandIn(ANTHROPIC, lambda call: ANTHROPIC.stream(EVENTS)) as server:
        reply = ask(server, max_tokens=64_000)

    assert server.calls[0].body["stream"] is True
    assert reply == Reply("Answer: B", "why", input_tokens=100, output_tokens=7)


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        ([], TransientError),
        ([ANTHROPIC.error(529).body], TransientError),
        ([ANTHROPIC.error(400).body], ProviderError),
    ],
)
def test_a_stream_that_breaks_off_is_no_reply(ending, kind):
    broken = ANTHROPIC.stream([*EVENTS[:-2], *ending])

    assert type(outcome_of(ANTHROPIC, broken, max_tokens=64_000)) is kind


@pytest.mark.parametrize(("dialect", "version"), [(ANTHROPIC, "/v1/"), (GOOGLE, "/v1beta")])
def test_an_address_may_end_in_the_api_version(dialect, version):
    with VendorStandIn(dialect) as server:
        server.url += version
        assert ask(server).text == "Answer: B"


def test_openai_never_gives_up_asking_for_no_storage():
    assert type(outcome_of(OPENAI, OPENAI.error(400, 'Unknown name "store".'))) is ProviderError


def test_googles_retry_info_is_read():
    minute = {"violations": [{"quotaId": "RequestsPerMinute", "quotaValue": "10"}]}
    limited = GOOGLE.error(429, QuotaFailure=minute, RetryInfo={"retryDelay": "12.5s"})

    assert outcome_of(GOOGLE, limited).retry_after == 12.5


def test_a_gemini_model_without_thoughts_is_asked_again_without_them():
    def script(call):
        if "thinkingConfig" in call.body["generationConfig"]:
            return GOOGLE.error(400, "Thinking is not enabled for this model.")
        return "B"

    with VendorStandIn(GOOGLE, script) as server:
        assert ask(server, times=2).text == "B"
    assert "thinkingConfig" in server.calls[0].body["generationConfig"]


def test_googles_blocks_are_ones_that_its_sdk_knows():
    assert set(BLOCKS) <= {reason.value for reason in FinishReason}


def test_a_limited_google_account_is_no_wrong_answer():
    limited = GOOGLE.reply(None, stop="PUP_LIMITED_DISABLED")

    assert type(outcome_of(GOOGLE, limited)) is ProviderError


@pytest.mark.parametrize(("others", "size"), [(0, (8000, 80)), (20, (2000, 20))])
def test_a_long_image_is_scaled_and_the_rest_are_untouched(others, size):
    small = make_plate("1")

    with VendorStandIn(ANTHROPIC) as server:
        ask(server, (plate_of(Image.new("RGBA", (9000, 90))), *[small] * others, "Which?"))

    scaled, *rest = server.calls[0].parts
    image = Image.open(io.BytesIO(scaled))
    assert (image.size, image.format, image.getpixel((0, 0))) == (size, "PNG", (255, 255, 255))
    assert rest == [*[small.data] * others, "Which?"]


def test_heavy_images_share_what_a_request_may_weigh():
    noise = Image.frombytes("RGB", (1300, 1300), random.Random(0).randbytes(3 * 1300**2))
    small = make_plate("1")

    with VendorStandIn(GOOGLE) as server:
        ask(server, (small, *[plate_of(noise)] * 3, "Which?"))

    (call,) = server.calls
    assert int(call.headers["content-length"]) < 20_000_000
    assert call.parts[0] == small.data
    assert [Image.open(io.BytesIO(it)).size for it in call.parts[1:4]] == [noise.size] * 3


@pytest.mark.parametrize(
    ("plates", "message"),
    [
        ([make_plate("1")] * 101, "101 images, and this provider takes at most 100"),
        ([Plate(media_type="image/png", data=b"no image")], "damaged"),
    ],
)
def test_what_cannot_be_fitted_is_refused_unsent(plates, message):
    with VendorStandIn(ANTHROPIC) as server:
        error = ask(server, tuple(plates))

    assert (type(error), server.paths) == (ProviderError, [])
    assert message in str(error)
