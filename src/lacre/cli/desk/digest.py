"""`lacre desk digest`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from lacre.cli.desk import options, seals
from lacre.cli.desk.status import print_sittings, sitting_json
from lacre.cli.output import JsonFlag, note, print_json, progress, warn
from lacre.desk.store.counts import Standing, standing
from lacre.desk.store.exams import find_exam
from lacre.desk.store.folder import open_desk
from lacre.desk.store.sittings import Sitting, find_sitting, public_reason
from lacre.desk.unsealed import digest
from lacre.errors import InputError

_EFFECT = (
    "the board will say “key opened” for good. Marking by hand (`lacre desk mark`) avoids that."
)


def command(
    test: options.TestArgument = None,
    folder: options.DeskOption = None,
    passphrase_file: options.PassphraseFileOption = None,
    seals_passphrase_files: seals.SealsPassphraseFilesOption = None,
    seals_key_files: seals.SealsKeysOption = None,
    void_item: Annotated[
        int | None,
        typer.Option(metavar="N", help="Instead, void item N and correct every digest count."),
    ] = None,
    reason: Annotated[str | None, typer.Option(help="The public reason for --void-item.")] = None,
    keep_grids: Annotated[
        bool,
        typer.Option(
            "--keep-grids", help="Keep which items were right, encrypted, for research at the desk."
        ),
    ] = False,
    unread_are_wrong: Annotated[
        bool,
        typer.Option(
            "--count-unread-wrong",
            help="Count an answer that cannot be read as wrong, and leave none for a person.",
        ),
    ] = False,
    yes: options.YesFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Mark a test's waiting sheets against its seals. Its board will say "key opened".

    An answer that cannot be read is left for you to decide, in `lacre desk mark`.
    """
    desk = open_desk(folder)
    exam = find_exam(desk, test)
    if (void_item is None) != (reason is None):
        raise InputError("--void-item and --reason go together.")
    if void_item is None:
        sittings = digest.waiting(desk, exam)
    else:
        public_reason(reason or "")
        sittings = [entry.sitting for entry in digest.digest_counts(desk, exam, void_item)]
    unread: dict[str, int] = {}
    if sittings:
        action = "mark by digest" if void_item is None else f"void item {void_item} for everyone"
        flags = seals.KeyFlags(passphrase_file, seals_key_files, seals_passphrase_files, yes)
        key, seals_key = flags.unlock_both(desk, exam, _EFFECT, f"Open the key and {action}?")
        if void_item is None:
            with progress("Marking") as report:
                unread = digest.mark_by_digest(
                    desk,
                    key,
                    seals_key,
                    exam,
                    keep_grids=keep_grids,
                    unread_are_wrong=unread_are_wrong,
                    report=report,
                )
            sittings = [find_sitting(desk, sitting) for sitting in unread]
        else:
            asking = partial(_was_counted, void_item)
            digest.void_by_digest(desk, key, seals_key, exam, void_item, reason or "", asking)
            if digest.waiting(desk, exam):
                note("Some sheets have no count yet. Run `lacre desk digest` again to mark them.")
    entries = [standing(desk, sitting) for sitting in sittings]
    _tell_unread(entries, unread, folder)
    if as_json:
        marked = list(map(sitting_json, entries))
        print_json({"test": exam.id, "sittings": marked, "unread": sum(unread.values())})
    elif entries:
        print_sittings(entries)
        step = ["mark"] if any(entry.unread for entry in entries) else ["export", exam.id[:8]]
        note(f"Next: {options.next_command(step, folder)}")
    else:
        note(f"No sheet of “{exam.title}” is waiting, so the seals key stayed locked.")


def _tell_unread(entries: list[Standing], unread: dict[str, int], folder: Path | None) -> None:
    if not (answers := sum(unread.values())):
        return
    found = f"Written answers that could not be read: {answers}"
    if undecided := sum(bool(entry.unread) for entry in entries):
        warn(
            f"{found}. Their sheets ({undecided}) have no count until you decide them, with "
            f"`{options.next_command(['mark'], folder)}`. To count them wrong instead, run this "
            "again with --count-unread-wrong."
        )
    else:
        warn(f"{found}. They were counted wrong, as you asked.")


def _was_counted(number: int, sitting: Sitting) -> bool | None:
    """This is a matter of fact, so --yes does not answer it."""
    if not sys.stdin.isatty():
        return None
    note(
        f"The seals cannot tell how item {number} of sheet {sitting.code} was counted. "
        "`lacre desk mark` shows the sheet, under Print."
    )
    return typer.confirm("Was its answer counted as right?", default=None, err=True)
