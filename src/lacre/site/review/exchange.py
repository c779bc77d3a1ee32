"""Reviewers' answers going to the desk, and its verdicts coming back."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet

from lacre.errors import InputError
from lacre.formats.reviews import ReviewsFile, SealedReview, VerdictsFile
from lacre.site.exams.exports import for_the_desk
from lacre.site.locks import lock_items
from lacre.site.log import Action, record
from lacre.site.models import Item, Review, User
from lacre.site.rules import require_operator
from lacre.site.stored_items import form_of, language_of, seal_of


class Imported(NamedTuple):
    new: int
    outdated: int  # on a version since replaced, or an item that the site does not hold


def waiting_reviews() -> QuerySet[Review]:
    """Those of a disputed item wait for nothing: the desk compares its seal no further."""
    current = Review.objects.filter(version=F("item__version"))
    disputed = current.filter(agreed=False).values("item")
    return current.filter(envelope__isnull=False).exclude(item__in=disputed)


@transaction.atomic
def export_reviews(*, actor: User) -> bytes:
    require_operator(actor)
    waiting = waiting_reviews().select_related("item__sealed_to")
    reviews = {
        review.pk: SealedReview(
            content_hash=review.item.content_hash,
            sealed_to=review.item.sealed_to.seals,
            seal=seal_of(review.item),
            answer=bytes(review.envelope),
            form=form_of(review.item),
            language=language_of(review.item),
        )
        for review in waiting.prefetch_related("item__placements__exam").order_by("pk")
        if review.envelope and review.item.sealed_to
    }
    if not reviews:
        raise InputError("No review is waiting for the desk.")
    record(Action.EXPORTED_REVIEWS, actor=actor, detail=len(reviews))
    return for_the_desk(ReviewsFile(reviews=reviews))


@transaction.atomic
def import_verdicts(data: bytes, file: object, *, actor: User) -> Imported:
    """Keep each verdict and delete the answer that it is about, all or none."""
    require_operator(actor)
    verdicts = VerdictsFile.load(data, file).verdicts
    named = Review.objects.only("item").in_bulk(list(verdicts)).values()
    lock_items(Item.objects.filter(pk__in={review.item_id for review in named}))
    current = Review.objects.filter(version=F("item__version")).select_related("item")
    reviews = current.in_bulk(list(verdicts))
    settled = []
    for name, review in reviews.items():
        verdict = verdicts[name]
        expected = review.envelope is not None or review.agreed == verdict.agreed
        if not expected or verdict.content_hash != review.item.content_hash:
            raise InputError(
                "{file} does not match what the site holds for review {review}. Nothing was "
                "imported. Download the reviews and compare them again.",
                file=file,
                review=name[:8],
            )
        if review.envelope is not None:
            review.agreed, review.envelope = verdict.agreed, None
            settled.append(review)
    if settled:
        Review.objects.bulk_update(settled, ["agreed", "envelope"], batch_size=200)
        record(Action.IMPORTED_VERDICTS, actor=actor, detail=len(settled))
    return Imported(new=len(settled), outdated=len(verdicts) - len(reviews))
