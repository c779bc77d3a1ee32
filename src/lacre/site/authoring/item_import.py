"""Sealing a whole file of items, all or none. Nothing of the file is kept but the items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.db import transaction

from lacre.notes import Note
from lacre.pages.translation import _
from lacre.site.authoring.importing.answers import Notation
from lacre.site.authoring.importing.reading import FaultyRowsError, read_file
from lacre.site.authoring.storing import keep_items, twins
from lacre.site.intake.apart import A_FILE
from lacre.site.intake.door import take_in
from lacre.site.log import Action, record
from lacre.site.models import User
from lacre.terms import Pool


@dataclass(frozen=True)
class ImportedItems:
    sealed: int
    already_held: int
    images_left_out: int
    with_fixed_options: list[str]  # their places in the file
    notes: Sequence[Note]


def import_items(
    uploads: Sequence[tuple[str, bytes]],
    *,
    pool: Pool,
    warranted: bool,
    actor: User,
    notation: Notation | None = None,
) -> ImportedItems:
    """`uploads` are names and bytes. An item that the actor already has in `pool` is skipped."""
    read = partial(read_file, uploads, notation)
    sealed = take_in(read, pool=pool, warranted=warranted, actor=actor, cap=A_FILE)
    with transaction.atomic():
        held = twins(sealed)
        others = {
            it.identity for it in held.values() if (it.author_id, it.pool) != (actor.pk, pool)
        }
        if taken := [one.new.place for one in sealed.items if one.identity in others]:
            fault = _("The site already holds this item, from another author or in the other pool.")
            raise FaultyRowsError((place, fault) for place in taken)
        fresh = [one for one in sealed.items if one.identity not in held]
        if fresh:
            keep_items(replace(sealed, items=fresh))
            record(Action.IMPORTED_ITEMS, actor=actor, detail=len(fresh))
    return ImportedItems(
        sealed=len(fresh),
        already_held=len(held),
        images_left_out=sum(one.new.images_left_out for one in fresh),
        with_fixed_options=[one.new.place for one in fresh if one.new.has_fixed_options],
        notes=sealed.notes,
    )
