"""The conversation in which a person accepts, edits or rejects each candidate option."""

import sys
from pathlib import Path

import typer

from lacre.cli.output import note
from lacre.fields import one_line
from lacre.files import write_whole
from lacre.open_sets.harden.review import Decide
from lacre.open_sets.harden.ten_options import WANTED, Draft, Extension
from lacre.open_sets.reading import OpenItem


class _StoppedError(Exception):
    pass


def review(extension: Extension, decide: Decide, folder: Path) -> None:
    """Until every item is settled, the person quits or the input ends."""
    for number, entry in enumerate(extension.dataset.entries()):
        draft = extension.drafts.get(number)
        if not (draft and draft.is_open):
            continue
        note(f"\nItem {number + 1:,} of {len(extension.ids):,}: {entry.id}")
        _show(entry, draft, folder)
        while draft.is_open:
            try:
                decide(number, _verdict(draft))
            except _StoppedError:
                return


def _show(entry: OpenItem, draft: Draft, folder: Path) -> None:
    note(entry.item.text)
    for number, plate in enumerate(entry.item.plates, 1):
        file = folder / f"plate-{number}.{plate.media_type.removeprefix('image/')}"
        write_whole(file, plate.data)
        note(f"  <image {number}> is at {file}")
    for letter, text in zip(entry.options.letters, draft.options, strict=True):
        note(f"  {letter}. {text}{'   <- the answer' if letter == entry.answer else ''}")
    for text in draft.added:
        note(f"  +  {text}")


def _verdict(draft: Draft) -> str | None:
    candidate, spare = draft.candidates[0], len(draft.candidates) - 1
    note(f"\nOption {WANTED - draft.lacking + 1} of {WANTED} ({spare} more to offer): {candidate}")
    while True:
        choice = _line("[a]ccept, [e]dit, [r]eject or [q]uit? ").casefold()
        if choice in ("a", "accept", "y", "yes"):
            return candidate
        if choice in ("r", "reject", "n", "no"):
            return None
        if choice in ("q", "quit"):
            raise _StoppedError
        if choice in ("e", "edit"):
            while text := _line("Its new text, or nothing to go back: "):
                if not (objection := draft.objection(text, draft.added)):
                    return text
                note(f"That {objection}.")


def _line(prompt: str) -> str:
    typer.echo(prompt, nl=False, err=True)
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):
        note("")
    if not line:
        raise _StoppedError
    return one_line(line.encode(errors="replace").decode())
