"""An author's own items: who sees them, and how they are written, rewritten and deleted."""

from collections.abc import Sequence
from functools import partial

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from lacre.drawing.markup import mentioned
from lacre.errors import InputError
from lacre.items import item as formats
from lacre.items.identity import with_digests
from lacre.items.shuffle import settled
from lacre.site.authoring.ordering import Ordering
from lacre.site.authoring.storing import keep_item
from lacre.site.intake import readers
from lacre.site.intake.door import take_in
from lacre.site.locks import lock_items
from lacre.site.log import Action, record
from lacre.site.models import Item, LogEntry, Role, User
from lacre.site.rules import has_role, is_operator
from lacre.terms import Language, Origin, Pool


def own_items(actor: User) -> QuerySet[Item]:
    """Newest first. Scanned and generated items belong to their tests, and are not listed."""
    if not has_role(actor, Role.AUTHOR, Role.OPERATOR):
        return Item.objects.none()
    return Item.objects.filter(author=actor, origin=Origin.WRITTEN).order_by("-warranted_at")


def visible_items(actor: User) -> QuerySet[Item]:
    return Item.objects.all() if is_operator(actor) else own_items(actor)


def is_frozen(item: Item) -> bool:
    return any(not placement.exam.is_draft for placement in item.placements.all())


def is_deletable(item: Item) -> bool:
    """A review is also the record that somebody was shown the item, so it has to stay."""
    return not item.placements.exists() and not item.reviews.exists()


def write_item(
    item: formats.Item,
    ordering: Ordering,
    *,
    pool: Pool,
    first: str,
    second: str,
    warranted: bool,
    actor: User,
    replacing: Item | None = None,
    version: int | None = None,
    spellings: Sequence[str] = (),
    language: Language | None = None,
) -> Item:
    """Check an item whose options are in the order they were written, shuffle them, and seal it."""
    _check_images(item)
    _check_options_differ(settled(item, ordering.replies))
    shuffle = not ordering.keeps_sealed_order
    read = partial(
        readers.typed,
        item,
        first,
        second,
        ordering.replies,
        shuffle=shuffle,
        spellings=spellings,
        language=language,
    )
    return keep_item(take_in(read, pool=pool, warranted=warranted, actor=actor), replacing, version)


def require_deletable(item: Item) -> None:
    if not is_deletable(item):
        raise InputError("An item that is in a test, or that a reviewer has seen, has to stay.")


@transaction.atomic
def delete_item(item: Item, *, actor: User, version: str | None = None) -> None:
    """`version` is the one that its author was shown. Deleting again changes nothing."""
    lock_items(own := own_items(actor).filter(pk=item.pk))
    if (locked := own.first()) is None:
        if was_deleted(item.pk, actor=actor):
            return
        raise PermissionDenied
    require_deletable(locked)
    if version not in (None, str(locked.version)):
        raise InputError(
            "This item has been edited since that page was opened, so it was not deleted. "
            "This is its newest version."
        )
    record(Action.DELETED_ITEM, actor=actor, detail=locked.pk[:8])
    locked.delete()


def was_deleted(item_id: str, *, actor: User) -> bool:
    """By this author, so that nobody learns of another's items."""
    deletions = LogEntry.objects.filter(action=Action.DELETED_ITEM, actor=actor)
    return deletions.filter(subject=item_id[:8]).exists()


def missing_images(item: formats.Item) -> list[int]:
    numbers = mentioned(item.text, *(option.text for option in item.options))
    return sorted(number for number in numbers if number > len(item.plates))


def _check_images(item: formats.Item) -> None:
    if not item.text and not item.plates:
        raise InputError("Write the question, or add an image of it.")
    if missing := missing_images(item):
        raise InputError(
            "The text names image {number}, which the item lacks. Add it, or drop the mention.",
            number=missing[0],
        )


def _check_options_differ(item: formats.Item) -> None:
    seen: dict[object, str] = {}
    for label, option in zip(item.option_labels(), item.options, strict=True):
        text = with_digests(option.text, item)
        earlier = seen.setdefault((text, option.plate), label)
        if earlier != label and (text or option.plate):
            raise InputError(
                "Options {one} and {other} are the same. Change or remove one of them.",
                one=earlier,
                other=label,
            )
