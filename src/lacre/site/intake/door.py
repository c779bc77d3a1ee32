"""The one way in for correct answers: typed, composed, scanned, imported or generated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from lacre.errors import InputError
from lacre.isolation import Cap
from lacre.notes import Note
from lacre.site.intake.apart import ONE_ITEM, apart
from lacre.site.intake.keys import current_keys
from lacre.site.intake.practice_key import practice_public_key
from lacre.site.intake.sealing import SealedItem, seal_submission
from lacre.site.intake.submissions import Submission
from lacre.site.models import DeskKeys, Role, User
from lacre.site.rules import require
from lacre.terms import Pool


@dataclass(frozen=True)
class Sealed:
    items: Sequence[SealedItem]
    notes: Sequence[Note]
    pool: Pool
    sealed_to: DeskKeys | None  # None for practice
    author: User


def take_in(
    read: Callable[[], Submission], *, pool: Pool, warranted: bool, actor: User, cap: Cap = ONE_ITEM
) -> Sealed:
    """Run `read` apart and seal there all that it finds. Only sealed data comes back.

    Nothing is stored: see `authoring.storing`.
    """
    require(actor, Role.AUTHOR, Role.OPERATOR)
    if not warranted:
        raise InputError("Confirm that the items are original before sealing them.")
    keys = current_keys() if pool == Pool.BENCHMARK else None
    if pool == Pool.BENCHMARK and keys is None:
        raise InputError(
            "A benchmark item cannot be sealed until an operator sets the desk's keys."
        )
    public_key = keys.seals if keys else practice_public_key()
    items, notes = apart(partial(seal_submission, read, public_key), cap)
    return Sealed(items, notes, pool, keys, actor)
