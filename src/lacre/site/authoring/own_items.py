"""An author's own items: who sees them, and how they are written, rewritten and deleted."""

from collections import Counter

from django.db import transaction
from django.db.models import QuerySet
from django.views.decorators.debug import sensitive_variables

from lacre.answers.kinds import Answer
from lacre.drawing.markup import mentioned
from lacre.errors import InputError
from lacre.fields import one_line
from lacre.items import item as formats
from lacre.items.shuffle import shuffled
from lacre.site.intake.sealing import check_agreement, seal_item
from lacre.site.log import Action, record
from lacre.site.models import Item, Role, User
from lacre.site.rules import has_role, is_operator, require
from lacre.site.stored_items import as_record, numbered_plates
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


@sensitive_variables()
@transaction.atomic
def write_item(
    item: formats.Item,
    *,
    pool: Pool,
    first: Answer,
    second: Answer,
    warranted: bool,
    actor: User,
    replacing: Item | None = None,
) -> Item:
    """Check an item whose options are in the order they were written, shuffle them, and seal it."""
    require(actor, Role.AUTHOR, Role.OPERATOR)
    check_agreement(item, first, second)
    _check_images(item)
    _check_options_differ(item)
    _check_new(item, own_items(actor).exclude(pk=replacing.pk if replacing else ""))
    item, answer = shuffled(item, first)
    return seal_item(
        item,
        pool=pool,
        first=answer,
        second=answer,
        warranted=warranted,
        actor=actor,
        replacing=replacing,
    )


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
        text = one_line(option.text)
        for number in mentioned(text):
            text = text.replace(f"<image {number}>", item.plates[number - 1].digest())
        earlier = seen.setdefault((text, option.plate), label)
        if earlier != label and (text or option.plate):
            raise InputError(
                "Options {one} and {other} are the same. Change or remove one of them.",
                one=earlier,
                other=label,
            )


def _check_new(item: formats.Item, others: QuerySet[Item]) -> None:
    """Shuffling changes the content hash, which therefore misses an item that is sent twice."""
    others = others.filter(text=item.text)
    if plates := list(numbered_plates(item).values()):
        others = others.filter(plates__data=plates[0].data)
    for other in map(as_record, others):
        if item.form == other.form and all(
            Counter(ours) == Counter(theirs)
            for ours, theirs in ((item.options, other.options), (item.plates, other.plates))
        ):
            raise InputError("You have already sealed this item.")
