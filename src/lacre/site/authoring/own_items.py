"""An author's own items: who sees them, and how they are written, rewritten and deleted."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from lacre.drawing.markup import mentioned
from lacre.errors import InputError
from lacre.items import item as formats
from lacre.items.identity import with_digests
from lacre.site.authoring.storing import keep_item
from lacre.site.intake import readers
from lacre.site.intake.door import take_in
from lacre.site.log import Action, record
from lacre.site.models import Item, Role, User
from lacre.site.rules import has_role, is_operator
from lacre.terms import Origin, Pool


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
    *,
    pool: Pool,
    first: str,
    second: str,
    warranted: bool,
    actor: User,
    replacing: Item | None = None,
) -> Item:
    """Check an item whose options are in the order they were written, shuffle them, and seal it."""
    _check_images(item)
    _check_options_differ(item)
    read = partial(readers.typed, item, first, second)
    return keep_item(take_in(read, pool=pool, warranted=warranted, actor=actor), replacing)


@transaction.atomic
def delete_item(item: Item, *, actor: User) -> None:
    locked = own_items(actor).select_for_update().get(pk=item.pk)
    if not is_deletable(locked):
        raise InputError("An item that is in a test, or that a reviewer has seen, has to stay.")
    record(Action.DELETED_ITEM, actor=actor, detail=locked.pk[:8])
    locked.delete()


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
