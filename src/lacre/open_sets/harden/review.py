"""A person's verdict on each candidate option, saved as it is given."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lacre.fields import Record
from lacre.items.item import digest_of
from lacre.open_sets.harden.jobs import Workplace
from lacre.open_sets.harden.sameness import same_option
from lacre.open_sets.harden.ten_options import Draft, Extension


class _Verdict(Record):
    item: int
    text: str | None
    """What joins the item in place of its next candidate. None rejects that candidate."""


Decide = Callable[[int, str | None], None]


def is_open(draft: Draft) -> bool:
    return bool(draft.lacking and draft.candidates)


@contextmanager
def reviewing(extension: Extension, place: Workplace) -> Iterator[Decide]:
    """Replay the saved verdicts, and yield `decide(item, text)` for an item's next candidate."""
    drafts = extension.drafts
    offered = digest_of([[number, draft.candidates] for number, draft in drafts.items()])
    with place.journal("review", _Verdict, {"candidates": offered}) as journal:
        for verdict in journal.entries():
            _apply(drafts[verdict.item], verdict.text)

        def decide(item: int, text: str | None) -> None:
            journal.append(_Verdict(item=item, text=text))
            _apply(drafts[item], text)

        yield decide


def accept_the_rest(extension: Extension) -> None:
    """Nothing is saved, since no person gave these verdicts."""
    for draft in extension.drafts.values():
        while is_open(draft):
            _apply(draft, draft.candidates[0])


def _apply(draft: Draft, text: str | None) -> None:
    del draft.candidates[0]
    if text is not None:
        draft.added.append(text)
        # An edit may have taken the words of a candidate that is still to come.
        draft.candidates = [it for it in draft.candidates if not same_option(it, text)]
