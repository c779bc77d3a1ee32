"""`lacre desk export`."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.desk.options import DeskOption, TestArgument, YesFlag, agreed, destination
from lacre.cli.desk.status import giveaway_warning
from lacre.cli.output import JsonFlag, note, print_json, say, warn
from lacre.desk.marking.export import export_counts, needing_consent
from lacre.desk.store.counts import MarkingStage, standings
from lacre.desk.store.exams import Exam, find_exam
from lacre.desk.store.folder import Desk, open_desk


def command(
    test: TestArgument = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file or a folder. By default, ./TITLE.counts.json."),
    ] = None,
    folder: DeskOption = None,
    yes: YesFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a test's sittings, showings and counts for the site. Each file includes the last."""
    desk = open_desk(folder)
    exam = find_exam(desk, test)
    out = destination(out, _stem(exam), "counts")
    file = export_counts(desk, exam, consented=_consents(desk, exam, yes), out=out)
    held_back = _explain_gaps(desk, exam)
    counts = sum(bool(sitting.counts) for sitting in file.sittings)
    if as_json:
        totals = {"sittings": len(file.sittings), "counts": counts, "held_back": held_back}
        print_json({"file": str(out), "test": exam.id, **totals})
        return
    say(f"Wrote {out} (sittings: {len(file.sittings)}, with a count: {counts}).")
    note(f"Next: upload it to the site, on the page of “{exam.title}”.")


def _consents(desk: Desk, exam: Exam, yes: bool) -> list[str]:
    consented = []
    for sitting in needing_consent(desk, exam):
        warn(giveaway_warning(sitting))
        if agreed("Publish its count all the same?", yes):
            consented.append(sitting.id)
    return consented


def _explain_gaps(desk: Desk, exam: Exam) -> list[str]:
    """Say which counts the file lacks, and return the sittings whose count was held back."""
    held_back = []
    for entry in standings(desk, exam):
        label = entry.sitting.label
        if entry.stage == MarkingStage.DISPUTED:
            warn(f"The markings of {label} disagree. Mark it again with `lacre desk mark`.")
        elif entry.unread:
            warn(
                f"{label} has no count yet. Decide its unread answers ({entry.unread}) with "
                "`lacre desk mark`."
            )
        elif entry.stage == MarkingStage.WAITING:
            note(f"{label} is not marked yet.")
        if entry.counts and not entry.released:
            held_back.append(entry.sitting.id)
            cure = "" if entry.disputed else " To publish it, add --yes."
            warn(f"The count of {label} was held back.{cure}")
    return held_back


def _stem(exam: Exam) -> str:
    plain = unicodedata.normalize("NFKD", exam.title).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:80] or exam.id[:8]
