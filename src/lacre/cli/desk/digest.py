"""`lacre desk digest`."""

from typing import Annotated

import typer

from lacre.cli.desk.options import (
    DeskOption,
    PassphraseFileOption,
    SealsKeyOption,
    SealsPassphraseFileOption,
    TestArgument,
    YesFlag,
    agreed,
    next_command,
    unlock,
)
from lacre.cli.desk.seals import unlock_seals
from lacre.cli.desk.status import print_sittings, sitting_json
from lacre.cli.output import JsonFlag, note, print_json, warn
from lacre.desk.store.counts import standing
from lacre.desk.store.exams import Exam, find_exam
from lacre.desk.store.folder import open_desk
from lacre.desk.store.sittings import Sitting, find_sitting, public_reason
from lacre.desk.unsealed import digest
from lacre.desk.unsealed.opening import check_ready
from lacre.errors import InputError


def command(
    test: TestArgument = None,
    folder: DeskOption = None,
    passphrase_file: PassphraseFileOption = None,
    seals_passphrase_file: SealsPassphraseFileOption = None,
    seals_key_file: SealsKeyOption = None,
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
    yes: YesFlag = False,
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
        file = seals_key_file or desk.seals_key_file
        check_ready(desk, exam, file)
        _ask(exam, void_item, yes)
        key = unlock(desk, passphrase_file)
        seals_key = unlock_seals(desk, file, seals_passphrase_file)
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
        note(f"Next: {next_command(['export', exam.id[:8]], folder)}")
    else:
        note(f"No sheet of “{exam.title}” is waiting, so the seals key stayed locked.")


def _tell_unread(sittings: list[Sitting], unread: dict[str, int]) -> None:
    for sitting in sittings:
        if unread[sitting.id]:
            warn(
                f"{unread[sitting.id]} written answer(s) of {sitting.label} could not be read, and "
                "did not count. `lacre desk mark` shows the sheet, and takes a correction."
            )


def _ask(exam: Exam, void_item: int | None, yes: bool) -> None:
    warn(
        f"This opens the seals of “{exam.title}”. While it runs, this machine could work out every "
        "answer. The use is logged, and the board will say “key opened” for good. Marking by "
        "hand (`lacre desk mark`) avoids that."
    )
    action = "mark by digest" if void_item is None else f"void item {void_item} for everyone"
    if not agreed(f"Open the key and {action}?", yes):
        raise InputError("The key was not opened. To agree without being asked, add --yes.")
