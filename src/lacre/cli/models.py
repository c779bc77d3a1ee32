"""What the commands that ask a model share: their options, and what they tell the operator.

model = find_model(model_name, base_url, max_tokens=max_tokens, temperature=temperature)
tell_cautions(model)        # before asking whether the items may be shown
pace = Pace(concurrency, on_wait=tell_wait)
"""

from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.output import note, warn
from lacre.runner.provider import ProviderError
from lacre.runner.providers.registry import PROVIDERS, Model
from lacre.terms import Mode, Presentation

MAX_CONCURRENCY = 256

ModelOption = Annotated[
    str,
    typer.Option(
        "--model", metavar="PROVIDER/NAME", help=f"PROVIDER is one of {', '.join(PROVIDERS)}."
    ),
]
BaseUrlOption = Annotated[
    str | None,
    typer.Option(
        "--base-url",
        metavar="URL",
        help="The server, such as http://127.0.0.1:8000/v1. By default, the vendor's own.",
    ),
]
ModeOption = Annotated[Mode, typer.Option(help="Only the choice, or the reasoning too.")]
PresentationOption = Annotated[
    Presentation | None, typer.Option(help="By default, the first that the test offers.")
]
ConcurrencyOption = Annotated[
    int, typer.Option(min=1, max=MAX_CONCURRENCY, help="Requests at once.")
]
MaxTokensOption = Annotated[
    int | None, typer.Option(min=1, help="Cap each reply. One that is cut short is blank.")
]
TemperatureOption = Annotated[
    float | None, typer.Option(min=0, help="By default, the server's own.")
]
PromptOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own instructions; {labels} is filled in.")
]


def tell_cautions(model: Model) -> None:
    for caution in model.cautions():
        warn(caution)


def tell_wait(error: ProviderError, seconds: float) -> None:
    note(f"No reply ({error}). Asking again in {seconds:.0f} s, which is not counted.")
