"""A harmless request that finds a dead server, a wrong name or a blind model before a run does."""

import asyncio
from dataclasses import replace

from PIL import Image

from lacre.errors import LacreError
from lacre.fields import one_line
from lacre.items.item import Plate
from lacre.items.plates import encode
from lacre.runner.provider import Part, Provider, ProviderError, Request, connected
from lacre.runner.run import Pace

PROBE = "probe"
ATTEMPTS = 3
LONGEST_WAIT = 600  # a server may load the model on its first request
MOST_QUOTED = 300


async def probe(provider: Provider, *, with_image: bool, pace: Pace) -> None:
    """The request holds nothing of any test, so the server's complaint is safe to quote."""
    image: tuple[Part, ...] = (_blank_plate(),) if with_image else ()
    request = Request(PROBE, (*image, "This is a connection check. Reply with one word: ready."))
    patience = replace(pace.patience, attempts=ATTEMPTS)
    async with connected(provider):
        for failures in range(1, ATTEMPTS + 1):
            try:
                await asyncio.wait_for(provider.ask(request), LONGEST_WAIT)
                return
            except TimeoutError:
                raise _failed(ProviderError("it stayed silent")) from None
            except ProviderError as error:
                if (wait := patience.wait(failures, error)) is None:
                    raise _failed(error) from None
                pace.on_wait(error, wait)
                await pace.timer.sleep(wait)


def _failed(error: ProviderError) -> LacreError:
    said = one_line(error.said)[:MOST_QUOTED]
    return LacreError(
        "The model did not answer a trial request ({reason}). No item was sent. Check that the "
        "server is running, its address, the key and the model's name; then give the same "
        "command again.",
        reason=f"{error}: {said}" if said else error,
    )


def _blank_plate() -> Plate:
    return Plate(media_type="image/png", data=encode(Image.new("RGB", (64, 64), "white"), "PNG"))
