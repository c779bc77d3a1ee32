"""The flags that name an open set's columns."""

from collections.abc import Collection
from typing import Annotated, Any

import typer

from lacre.cli.output import note
from lacre.open_sets.columns import Notation


def _column(holds: str) -> Any:
    return typer.Option(metavar="NAME", help=f"The column of {holds}.")


IdColumn = Annotated[str | None, _column("ids, if it is not found. Any of these may be 'none'")]
QuestionColumn = Annotated[str | None, _column("the question. Join several like passage,question")]
OptionsColumn = Annotated[str | None, _column("the list of options")]
AnswerColumn = Annotated[str | None, _column("the key. A nested one is named like meta.gold")]
SubjectColumn = Annotated[str | None, _column("what to group the scores by")]
ResponseColumn = Annotated[str | None, _column("the model's reply")]
AnswerFormat = Annotated[Notation | None, typer.Option(help="How a key names its option.")]


def tell(read_as: Collection[str]) -> None:
    if read_as:
        note(f"As read, {'; '.join(read_as)}.")
