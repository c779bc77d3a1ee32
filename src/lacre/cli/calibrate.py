"""`lacre calibrate`"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.encoding import EncodingOption
from lacre.cli.output import JsonFlag, note, print_json, print_table, say
from lacre.files import write_whole
from lacre.measure.report import Calibration, Model, calibrate
from lacre.measure.responses import read_responses
from lacre.notes import Note
from lacre.tables.source import Source
from lacre.terms import Language

ModelOption = Annotated[
    Model,
    typer.Option(
        help="By default the richest that the sample bears: Rasch from 50 people, 2PL from 300.",
        show_default=False,
    ),
]


def command(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A row per person and a column per item: 1, 0, or empty if not met.",
        ),
    ],
    model: ModelOption = Model.TWO_PL,
    sheet: Annotated[str | None, typer.Option(help="Which sheet of a workbook.")] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a page with item curves and a map."),
    ] = None,
    language: Annotated[Language, typer.Option(help="Of the --html page.")] = Language.ENGLISH,
    as_json: JsonFlag = False,
    encoding: EncodingOption = None,
) -> None:
    """Measure items' difficulty from people's responses."""
    responses = read_responses(Source.of(file, encoding), sheet=sheet)
    calibration = calibrate(responses, model)
    if html:
        from lacre.measure.page import report_file

        write_whole(html, report_file(calibration, language).encode())
        note(f"Wrote {html}")
    print_calibration(calibration, responses.notes, as_json=as_json)


def print_calibration(calibration: Calibration, notes: Iterable[Note], *, as_json: bool) -> None:
    remarks = [str(one) for one in (*notes, *calibration.notes)]
    scale = calibration.scale and str(calibration.scale)
    if as_json:
        print_json({**calibration.model_dump(mode="json"), "scale": scale, "notes": remarks})
        return
    say(
        f"{calibration.people:,} people, {len(calibration.items):,} items. "
        f"KR-20: {_shown(calibration.kr20)}."
    )
    say(f"{scale}\n" if scale else "")
    items = calibration.items
    columns = {
        "Item": [it.item for it in items],
        "People": [f"{it.people:,}" for it in items],
        "Right": [_shown(it.p_correct) for it in items],
        "95% interval": ["–".join(map(_shown, it.interval or ())) for it in items],
        "Item-rest": [_shown(it.item_rest) for it in items],
        "Difficulty": [_shown(it.difficulty, it.difficulty_se) for it in items],
        "Discrimination": [_shown(it.discrimination, it.discrimination_se) for it in items],
        "Flags": [", ".join(it.flags).replace("_", " ") for it in items],
    }
    print_table(list(columns), zip(*columns.values(), strict=True), align="lrrrrrr")
    for remark in remarks:
        note(f"Note: {remark}")


def _shown(value: float | None, error: float | None = None) -> str:
    if value is None:
        return "–"
    return f"{value:.2f}" if error is None else f"{value:.2f} ± {error:.2f}"
