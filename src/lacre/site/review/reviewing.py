"""A reviewer's side of blind review. Nothing that a reviewer is shown depends on a verdict."""

from collections.abc import Collection
from enum import StrEnum, auto

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from lacre.answers.kinds import Answer, canonical, is_for
from lacre.errors import InputError
from lacre.pages.translation import N_
from lacre.secrecy.envelopes import enclose_answer
from lacre.site.intake.keys import practice_key
from lacre.site.intake.sealing import is_practice_key
from lacre.site.models import Item, Placement, Review, Role, State, User
from lacre.site.rules import require
from lacre.site.stored_items import form_of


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


@transaction.atomic
def take_next(*, actor: User) -> Review | None:
    """Log a showing of the next item. Asking twice gives the same review, not a second one."""
    if review := in_hand(actor=actor).first():
        return review
    if item := queue(actor=actor).first():
        return Review.objects.create(item=item, version=item.version, reviewer=actor)
    return None


@sensitive_variables()
@transaction.atomic
def finish_review(
    review_id: str, *, answer: Answer | None, flags: Collection[Flag], actor: User
) -> None:
    review = in_hand(actor=actor).select_for_update().filter(pk=review_id).first()
    if review is None:
        raise InputError("This review is closed.")
    item = review.item
    if answer is not None:
        _check(answer, item)
        if item.sealed_to:
            review.envelope = enclose_answer(answer, item.sealed_to.seals)
        else:
            review.agreed = is_practice_key(item, answer, practice_key())
    review.flags = [flag.value for flag in Flag if flag in flags]
    review.answered_at = timezone.now()
    review.save()


@sensitive_variables()
def _check(answer: Answer, item: Item) -> None:
    """An answer that cannot be read would send a sound item back to its author."""
    if not is_for(answer, options=len(item.options)):
        raise InputError("Choose one of the options.")
    try:
        canonical(answer, form_of(item))
    except InputError:
        raise InputError(
            "The answer cannot be read. Write it again, and check how it is understood."
        ) from None


def _in_open_test(item_field: str) -> Exists:
    placed = Placement.objects.filter(item=OuterRef(item_field))
    return Exists(placed.exclude(exam__state=State.DRAFT))
