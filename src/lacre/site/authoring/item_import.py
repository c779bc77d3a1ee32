"""Sealing a whole file of items, all or none. Nothing of the file is kept but the items."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.views.decorators.debug import sensitive_variables

from lacre.errors import InputError
from lacre.notes import Note
from lacre.pages.translation import _
from lacre.site.authoring.importing.answers import Notation
from lacre.site.authoring.importing.reading import FaultyRowsError, read_entries
from lacre.site.authoring.importing.sameness import stored_alike
from lacre.site.intake.keys import required_keys
from lacre.site.intake.sealing import seal_item
from lacre.site.log import Action, record
from lacre.site.models import Role, User
from lacre.site.rules import require
from lacre.terms import Pool


@dataclass(frozen=True)
class ImportedItems:
    sealed: int
    already_held: int
    images_left_out: int
    with_fixed_options: list[str]  # their places in the file
    notes: list[Note]


@sensitive_variables()
def import_items(
    uploads: Iterable[tuple[str, bytes]],
    *,
    pool: Pool,
    warranted: bool,
    actor: User,
    notation: Notation | None = None,
) -> ImportedItems:
    """`uploads` are names and bytes. An item that the actor already has in `pool` is skipped."""
    require(actor, Role.AUTHOR, Role.OPERATOR)
    if not warranted:
        raise InputError("Confirm that the items are original before sealing them.")
    if pool == Pool.BENCHMARK:
        required_keys()
    notes: list[Note] = []
    # Images are cleaned before the database is locked, since that is the slow part.
    entries = read_entries(uploads, notation, notes)
    with transaction.atomic():
        stored, own = stored_alike([entry.item for entry in entries]), (actor.pk, pool)
        if taken := [entry for entry in entries if stored.get(entry.likeness, own) != own]:
            fault = _("The site already holds this item, from another author or in the other pool.")
            raise FaultyRowsError((entry.place, fault) for entry in taken)
        new = [entry for entry in entries if entry.likeness not in stored]
        for entry in new:
            answer = entry.answer
            seal_item(
                entry.item, pool=pool, first=answer, second=answer, warranted=True, actor=actor
            )
        if new:
            record(Action.IMPORTED_ITEMS, actor=actor, detail=len(new))
    return ImportedItems(
        sealed=len(new),
        already_held=len(entries) - len(new),
        images_left_out=sum(entry.images_left_out for entry in new),
        with_fixed_options=[entry.place for entry in new if entry.has_fixed_options],
        notes=notes,
    )
