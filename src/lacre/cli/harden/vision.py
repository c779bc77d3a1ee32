"""`lacre harden vision`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from lacre.cli.encoding import EncodingOption
from lacre.cli.harden.flags import DatasetArgument
from lacre.cli.output import JsonFlag, print_json, progress, say, warn

MOST_WARNINGS = 20


def command(
    dataset: DatasetArgument,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The set to write: .parquet, .jsonl or .jsonl.gz.")
    ],
    seed: Annotated[
        int, typer.Option(metavar="N", help="Chooses each item's font, size, colours and angle.")
    ] = 0,
    style: Annotated[
        Literal["screenshot", "photo"] | None,
        typer.Option(help="One style for all, instead of about half of each."),
    ] = None,
    as_json: JsonFlag = False,
    encoding: EncodingOption = None,
) -> None:
    """Draw each item, with its images and options, as one screenshot or photo of a screen.

    The images of NAME.jsonl go in the folder NAME.images beside it.
    """
    from lacre.open_sets.harden.vision import write_vision_set

    with progress("Images") as report:
        drawn = write_vision_set(
            dataset, out, seed=seed, encoding=encoding, style=style, on_progress=report
        )
    for note in drawn.notes[:MOST_WARNINGS]:
        warn(note)
    if more := drawn.notes[MOST_WARNINGS:]:
        warn(f"{len(more):,} more are listed by --json.")
    items = drawn.styles.total()
    styles = {"screenshots": drawn.styles["screenshot"], "photos": drawn.styles["photo"]}
    if as_json:
        print_json({"out": str(out), "items": items, **styles, "seed": seed, "notes": drawn.notes})
    else:
        counts = ", ".join(f"{name}: {count:,}" for name, count in styles.items())
        say(f"Wrote {items:,} {'item' if items == 1 else 'items'} to {out} ({counts}).")
