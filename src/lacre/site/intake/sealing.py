"""Taking items in: the only place where the site holds a correct answer, and not for long."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from lacre.answers.kinds import Answer, agree
from lacre.errors import InputError
from lacre.formats.seals import Seal
from lacre.items import item as formats
from lacre.items.item import is_all_in_plates
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.seals import OpenedSeal, seal
from lacre.site.exams.lifecycle import lock_draft
from lacre.site.intake.keys import practice_key, required_keys
from lacre.site.log import Action, record
from lacre.site.models import Exam, Item, Placement, Plate, Role, State, User
from lacre.site.rules import require, require_operator
from lacre.site.stored_items import form_of, numbered_plates
from lacre.terms import Pool


@sensitive_variables()
@transaction.atomic
def seal_items(
    exam: Exam,
    items: Sequence[formats.Item],
    *,
    first: Sequence[Answer],
    second: Sequence[Answer],
    warranted: bool,
    actor: User,
) -> None:
    """Add `items` to the end of a draft, all or none, given both passes over their answers."""
    require_operator(actor)
    lock_draft(exam)
    _check(items, first, second, warranted)
    _check_unused([item.content_hash() for item in items])
    before = exam.placements.count()
    for number, (item, answer) in enumerate(zip(items, first, strict=True), before + 1):
        row = _store(Item(id=item.id, pool=exam.pool, author=actor), item, answer)
        Placement.objects.create(exam=exam, item=row, number=number, pool=exam.pool)
    record(
        Action.SEALED_ITEMS, actor=actor, exam=exam, detail=f"{before + 1}–{before + len(items)}"
    )


@sensitive_variables()
@transaction.atomic
def seal_item(
    item: formats.Item,
    *,
    pool: Pool,
    first: Answer,
    second: Answer,
    warranted: bool,
    actor: User,
    spec: str = "",
    replacing: Item | None = None,
) -> Item:
    """Keep an author's item, or a new version of one. Its options must be shuffled already."""
    require(actor, Role.AUTHOR, Role.OPERATOR)
    check_agreement(item, first, second)
    _check([item], [first], [first], warranted)
    others = Item.objects.exclude(pk=replacing.pk) if replacing else Item.objects.all()
    if others.filter(content_hash=item.content_hash()).exists():
        raise InputError("The site already holds this item.")
    row = Item(id=item.id, pool=pool, author=actor)
    if replacing:
        row = Item.objects.select_for_update().get(pk=replacing.pk, author=actor)
        if row.placements.exclude(exam__state=State.DRAFT).exists():
            raise InputError("This item is in an open test, so it cannot change.")
        row.version += 1
        row.plates.all().delete()
        row.reviews.update(envelope=None)  # answers to a version that no longer exists
    row.spec = spec
    record(Action.SEALED_ITEM, actor=actor, detail=f"{row.pk[:8]} v{row.version}")
    return _store(row, item, first)


@sensitive_variables()
def check_agreement(item: formats.Item, first: Answer, second: Answer) -> None:
    """Its errors never quote an answer, as the reader's own do."""
    try:
        are_alike = agree(first, second, item.form)
    except InputError:
        raise InputError(
            "The answer cannot be read. Write it again, and check how it is understood."
        ) from None
    if not are_alike:
        raise InputError("The two answers differ. Nothing was sealed.")


def seal_of(item: Item) -> Seal:
    return Seal(digest=item.seal_digest, secret=bytes(item.seal_secret))


@sensitive_variables()
def is_practice_key(item: Item, answer: Answer, key: PrivateKey) -> bool:
    """The site holds no key that opens a benchmark item's seal."""
    return OpenedSeal(seal_of(item), item.content_hash, key, form_of(item)).matches(answer)


def _store(row: Item, item: formats.Item, answer: Answer) -> Item:
    row.sealed_to = required_keys() if row.pool == Pool.BENCHMARK else None
    row.content_hash = item.content_hash()
    public_key = row.sealed_to.seals if row.sealed_to else practice_key().public
    sealed = seal(answer, row.content_hash, public_key, item.form)
    row.seal_digest, row.seal_secret = sealed.digest, sealed.secret
    row.origin, row.text, row.labels = item.origin, item.text, item.labels
    row.form = item.form and item.form.stored()
    row.options = [option.text for option in item.options]
    row.pictured = is_all_in_plates(item) and len(item.plates) == 1
    row.warranted_at = timezone.now()
    row.save()
    Plate.objects.bulk_create(
        Plate(item=row, number=number, media_type=plate.media_type, data=plate.data)
        for number, plate in numbered_plates(item).items()
    )
    return row


def _check(
    items: Sequence[formats.Item],
    first: Sequence[Answer],
    second: Sequence[Answer],
    warranted: bool,
) -> None:
    if not warranted:
        raise InputError("Confirm that the items are original before sealing them.")
    if not items or not len(items) == len(first) == len(second):
        raise InputError("Give the correct option of every item, twice.")
    passes = list(enumerate(zip(items, first, second, strict=True), 1))
    if differing := [str(number) for number, (_, one, two) in passes if one != two]:
        raise InputError(
            "The two passes differ at these items: {numbers}. Nothing was sealed.",
            numbers=", ".join(differing),
        )
    for number, (item, answer, _) in passes:
        if not item.takes(answer):
            raise InputError("Item {number} does not have the option given for it.", number=number)


def _check_unused(hashes: Sequence[str]) -> None:
    stored = dict(
        Placement.objects.filter(item__content_hash__in=hashes).values_list(
            "item__content_hash", "exam__title"
        )
    )
    seen: dict[str, int] = {}
    for number, content_hash in enumerate(hashes, 1):
        if content_hash in stored:
            raise InputError(
                "Item {number} is already in “{title}”, and an item is used only once. Drop it.",
                number=number,
                title=stored[content_hash],
            )
        if content_hash in seen:
            raise InputError(
                "Items {earlier} and {number} are the same. Drop one of them.",
                earlier=seen[content_hash],
                number=number,
            )
        seen[content_hash] = number
