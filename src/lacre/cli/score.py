"""`lacre score`: the accuracy of stored MMMU-Pro replies."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from lacre.cli.encoding import EncodingOption
from lacre.cli.output import JsonFlag, note, print_json, print_table, say, warn
from lacre.open_sets.mmmu_pro import discipline_of
from lacre.open_sets.reply_files import ReplyFiles, run_named_by
from lacre.open_sets.scoring import Reader
from lacre.terms import Mode, Presentation

# How many replies a file holds is not known until it ends, so progress is a count, not a bar.
PROGRESS_EVERY = 10_000

ReaderOption = Annotated[
    Reader, typer.Option(help="Whose rules find each reply's choice. Neither ever guesses.")
]

_FIGURES = ["Items", "Correct", "Unread", "Accuracy", "95% interval"]


def command(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="JSONL replies, plain or compressed."),
    ],
    reader: ReaderOption = Reader.LACRE,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model, instead of the file's name.")
    ] = None,
    mode: Annotated[
        Mode | None, typer.Option(help="The mode, instead of 'direct' or 'cot' in the name.")
    ] = None,
    presentation: Annotated[
        Presentation | None, typer.Option(help="The presentation, instead of the one in the name.")
    ] = None,
    as_json: JsonFlag = False,
    encoding: EncodingOption = None,
) -> None:
    """Score files of MMMU-Pro replies, by subject, by discipline and overall.

    Each record needs id, options, answer and response. A file's name says which run it holds:
    'MODEL_standard(10 options)_cot.jsonl' or 'MODEL_vision_direct.jsonl'.
    """
    runs = [run_named_by(path, model, mode, presentation) for path in files]
    replies = ReplyFiles(reader, encoding)
    for path, run in zip(files, runs, strict=True):
        for done in replies.add(path, run):
            if done % PROGRESS_EVERY == 0:
                note(f"{path.name}: {done:,} replies read")
    print_scores(replies.report(), as_json=as_json)


def print_scores(report: Mapping[str, Any], *, as_json: bool) -> None:
    """Print what `score_report` returned, with the summary last, where the eye lands."""
    if as_json:
        print_json(report)
    else:
        _print_tables(report)
    for remark in report["notes"]:
        warn(remark)


def _print_tables(report: Mapping[str, Any]) -> None:
    for run in report["runs"]:
        say(_title(run))
        say()
        print_table(["Discipline and subject", *_FIGURES], _breakdown(run), "lrrrrr")
        say()
    summary = ([_title(run), *_figures(run)] for run in report["runs"])
    print_table(["Run", *_FIGURES], summary, "lrrrrr")
    say()
    for overall in report["overall"]:
        say(f"Overall for {overall['model']}, {overall['mode']}: {overall['accuracy']:.1f}%")
    if report["overall"]:
        say("The overall is the mean of standard (10 options) and vision.")
    else:
        say("No overall: it needs standard (10 options) and vision for one model and mode.")
    say(f"An unread reply counts as wrong. Reader: {report['reader']}.")


def _title(run: Mapping[str, Any]) -> str:
    return f"{run['model']}, {run['mode']}, {run['configuration']}"


def _breakdown(run: Mapping[str, Any]) -> Iterator[list[str]]:
    for discipline, tally in run["by_discipline"].items():
        yield [discipline, *_figures(tally)]
        for subject, own in run["by_subject"].items():
            if discipline_of(subject) == discipline:
                yield [f"  {subject.replace('_', ' ')}", *_figures(own)]
    yield ["All", *_figures(run)]


def _figures(tally: Mapping[str, Any]) -> list[str]:
    low, high = tally["interval"]
    counts = [f"{tally[name]:,}" for name in ("items", "correct", "unread")]
    return [*counts, f"{tally['accuracy']:.1f}%", f"{low:.1f}–{high:.1f}"]
