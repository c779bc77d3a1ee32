"""`lacre desk digest`."""

from typing import Annotated

import typer

from lacre.cli.desk import options, seals
from lacre.cli.desk.status import print_sittings, sitting_json
from lacre.cli.output import JsonFlag, note, print_json, warn
from lacre.desk.store.counts import standing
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
    yes: options.YesFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Mark a test's waiting sheets against its seals. Its board will say "key opened"."""
    desk = open_desk(folder)
    exam = find_exam(desk, test)
    if (void_item is None) != (reason is None):
        raise InputError("--void-item and --reason go together.")
    if void_item is None:
        sittings = digest.waiting(desk, exam)
    else:
        public_reason(reason or "")
        sittings = [entry.sitting for entry in digest.digest_counts(desk, exam, void_item)]
    if sittings:
        action = "mark by digest" if void_item is None else f"void item {void_item} for everyone"
        flags = seals.KeyFlags(passphrase_file, seals_key_files, seals_passphrase_files, yes)
        key, seals_key = flags.unlock_both(desk, exam, _EFFECT, f"Open the key and {action}?")
        if void_item is None:
            unread = digest.mark_by_digest(desk, key, seals_key, exam, keep_grids=keep_grids)
            sittings = [find_sitting(desk, sitting) for sitting in unread]
            _tell_unread(sittings, unread)
        else:
            digest.void_by_digest(desk, key, seals_key, exam, void_item, reason or "")
    entries = [standing(desk, sitting) for sitting in sittings]
    if as_json:
        print_json({"test": exam.id, "sittings": list(map(sitting_json, entries))})
    elif entries:
        print_sittings(entries)
        note(f"Next: {options.next_command(['export', exam.id[:8]], folder)}")
    else:
        note(f"No sheet of “{exam.title}” is waiting, so the seals key stayed locked.")


def _tell_unread(sittings: list[Sitting], unread: dict[str, int]) -> None:
    for sitting in sittings:
        if unread[sitting.id]:
            warn(
                f"{unread[sitting.id]} written answer(s) of {sitting.label} could not be read, and "
                "did not count. `lacre desk mark` shows the sheet, and takes a correction."
            )
