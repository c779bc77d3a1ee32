"""A reviewer's side of blind review. Nothing that a reviewer is shown depends on a verdict."""

from collections.abc import Collection
from enum import StrEnum, auto

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from lacre.errors import InputError
from lacre.pages.translation import N_
from lacre.site.intake.entrants import review_envelope
from lacre.site.intake.practice_key import are_right
from lacre.site.locks import lock_items, lock_people
from lacre.site.models import Item, Placement, Review, Role, State, User
from lacre.site.rules import require
from lacre.site.stored_items import language_of
from lacre.terms import Pool


class Flag(StrEnum):
    """All that a reviewer can say: free text could name the answer."""

    AMBIGUOUS = auto()
    SEEN_BEFORE = auto()
    UNCLEAR_PLATE = auto()
    TOO_EASY = auto()


FLAG_WORDING: dict[str, str] = {
    Flag.AMBIGUOUS: N_("Ambiguous"),
    Flag.SEEN_BEFORE: N_("Seen before"),
    Flag.UNCLEAR_PLATE: N_("Unclear plate"),
    Flag.TOO_EASY: N_("Too easy"),
}


def queue(*, actor: User) -> QuerySet[Item]:
    """What this reviewer has yet to see: those with fewest answers first, then fewest showings."""
    require(actor, Role.REVIEWER)
    seen = Review.objects.filter(item=OuterRef("pk"), version=OuterRef("version"), reviewer=actor)
    current = Q(reviews__version=F("version"))
    answered = Q(reviews__envelope__isnull=False) | Q(reviews__agreed__isnull=False)
    return (
        Item.objects.filter(~_in_open_test("pk"), ~Exists(seen))
        .exclude(author=actor)
        .alias(
            answers=Count("reviews", filter=current & answered),
            showings=Count("reviews", filter=current),
        )
        .order_by("answers", "showings", "pk")
    )


def in_hand(*, actor: User) -> QuerySet[Review]:
    """The review whose item may be served to this reviewer now, if there is one."""
    require(actor, Role.REVIEWER)
    return Review.objects.filter(
        ~_in_open_test("item"), reviewer=actor, answered_at=None, version=F("item__version")
    )


def last_taken(*, actor: User) -> str:
    return actor.reviews.order_by("-shown_at", "pk").values_list("pk", flat=True).first() or ""


def take_next(*, actor: User, after: str | None = None) -> Review | None:
    """Log a showing of the next item. Asking twice gives the same review, not a second one.

    `after` is what `last_taken` was when they were asked. A showing cannot be undone, so one
    request never takes two items, however late it is repeated.
    """
    while True:
        # A transaction for each try, since items must not be locked in the queue's order.
        with transaction.atomic():
            lock_people(actor)
            if review := in_hand(actor=actor).first():
                return review
            if after not in (None, last_taken(actor=actor)):
                raise InputError("That page was out of date, so no item was taken.")
            if not (wanted := queue(actor=actor).first()):
                return None
            lock_items(Item.objects.filter(pk=wanted.pk))
            if (item := queue(actor=actor).first()) and item == wanted:
                return Review.objects.create(item=item, version=item.version, reviewer=actor)


def finish_review(
    review_id: str, *, answer: int | str | None, flags: Collection[Flag], actor: User
) -> None:
    """`answer` is an option's place, or what was written."""
    closed, held = InputError("This review is closed."), in_hand(actor=actor).filter(pk=review_id)
    if (review := held.select_related("item").first()) is None:
        raise closed
    item, envelope, agreed = review.item, None, None
    if answer is not None:
        given = review_envelope(item, answer)
        if item.pool == Pool.PRACTICE:
            agreed = are_right([(item, given)], language_of(item))[item.pk]
        else:
            envelope = given
    ticked = [flag.value for flag in Flag if flag in flags]
    with transaction.atomic():
        lock_items(Item.objects.filter(pk=item.pk))
        if not held.update(
            envelope=envelope, agreed=agreed, flags=ticked, answered_at=timezone.now()
        ):
            raise closed


def _in_open_test(item_field: str) -> Exists:
    placed = Placement.objects.filter(item=OuterRef(item_field))
    return Exists(placed.exclude(exam__state=State.DRAFT))
