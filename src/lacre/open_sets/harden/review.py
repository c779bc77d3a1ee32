"""A person's verdict on each candidate option, saved as it is given."""

from collections.abc import Callable
from pathlib import Path

from lacre.errors import InputError, LacreError
from lacre.fields import Record
from lacre.items.item import digest_of
from lacre.open_sets.harden.jobs import Workplace
from lacre.open_sets.harden.ten_options import Extension
from lacre.open_sets.writing import write_open_set


class _Verdict(Record):
    item: int
    text: str | None


Decide = Callable[[int, str | None], None]
"""Gives the verdict on an item's next candidate."""
Reviewer = Callable[[Extension, Decide, Path], None]


def check_unwritten(out: Path) -> None:
    if out.exists():
        raise InputError(
            "{file} is already there, and may hold a review. Delete it, or use another name.",
            file=out,
        )


def write_reviewed_set(
    extension: Extension, place: Workplace, out: Path, reviewer: Reviewer | None
) -> None:
    """Replay the saved verdicts and get the rest. With no reviewer, all the rest are accepted."""
    drafts = extension.drafts
    offered = digest_of([[number, draft.candidates] for number, draft in drafts.items()])
    with place.journal("review", _Verdict, {"candidates": offered}) as journal:
        for verdict in journal.entries():
            drafts[verdict.item].settle(verdict.text)

        def decide(item: int, text: str | None) -> None:
            journal.append(_Verdict(item=item, text=text))
            drafts[item].settle(text)

        if reviewer:
            reviewer(extension, decide, place.folder)
        else:  # nothing is saved, since no person gave these verdicts
            for draft in drafts.values():
                while draft.is_open:
                    draft.settle(draft.candidates[0])
        if left := sum(draft.is_open for draft in drafts.values()):
            raise LacreError(
                "Items still to review: {left:,}. {file} is written when there are none. Your "
                "verdicts are saved, and the same command resumes.",
                left=left,
                file=out,
            )
        write_open_set(out, extension.extended(reviewed=bool(reviewer)))
    place.clear()  # it says which options are new
