"""Comparing reviewers' answers with the seals. Only "agreed or not" leaves this module."""

from collections.abc import Callable

from pydantic import ValidationError

from lacre.answers.kinds import load_answer
from lacre.desk.store.folder import Desk
from lacre.errors import InputError
from lacre.formats.reviews import ReviewsFile, SealedReview, Verdict, VerdictsFile
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.seals import OpenedSeal


def open_reviews(key: PrivateKey, envelope: bytes, file: object) -> ReviewsFile:
    """With the sheets key, which leaves every answer and seal shut."""
    return ReviewsFile.load(key.open(envelope, file), file)


def compare_reviews(
    desk: Desk,
    seals_key: PrivateKey,
    reviews: ReviewsFile,
    file: object,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> VerdictsFile:
    """A verdict on each review made for this key. The rest wait for the key of their own desk."""
    ours = {name: one for name, one in reviews.reviews.items() if one.sealed_to == seals_key.public}
    if not ours:
        raise InputError(
            "No review in {file} was sealed to this seals key. Name the one that the items were "
            "sealed to with --seals-key FILE.",
            file=file,
        )
    # Committed before any seal opens, so that the record stands whatever happens next.
    desk.ledger.log("seals key used", detail=f"comparing reviews: {len(ours)}")
    verdicts = {}
    for name, review in ours.items():
        agreed = _agrees(review, seals_key, f"Review {name[:8]} in {file}")
        verdicts[name] = Verdict(content_hash=review.content_hash, agreed=agreed)
        report(len(verdicts), len(ours))
    return VerdictsFile(verdicts=verdicts)


def _agrees(review: SealedReview, seals_key: PrivateKey, place: str) -> bool:
    try:
        answer = load_answer(seals_key.open(review.answer, place))
    except ValidationError:
        raise InputError("{file} is damaged or cut short. Get a fresh copy.", file=place) from None
    return OpenedSeal(review.seal, review.content_hash, seals_key, review.form).matches(answer)
