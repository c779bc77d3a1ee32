"""The option of the commands that read users' text files."""

from typing import Annotated

import typer

EncodingOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Of the text files, such as cp850. By default, a guess."),
]
