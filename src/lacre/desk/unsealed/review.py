"""Comparing reviewers' answers with the seals. Only "agreed or not" leaves this module.

Whoever has the site's data can make a reviews file, pairing any seal with any answer. So a seal is
compared only until it first disagrees, and an answer only once. Each is known by what cannot be
changed without opening it: a seal by its secret, an answer by its ciphertext. The ledger keeps
both as tags under the seals key, so that a copy of the desk shows not even which reviews agreed.

An answer that may be right though it does not match gets no verdict, and disputes nothing. It was
a guess all the same, so each seal takes only one.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto

from pydantic import ValidationError

from lacre.answers.kinds import Answer, forms_of, load_answer
from lacre.desk.store.booklets import open_booklet
from lacre.desk.store.exams import list_exams
from lacre.desk.store.folder import Desk
from lacre.errors import InputError
from lacre.formats.records import damaged
from lacre.formats.reviews import ReviewsFile, SealedReview, Verdict, VerdictsFile
from lacre.secrecy.envelopes import ANSWER_BYTES, PrivateKey
from lacre.secrecy.opening import open_envelope, tag
from lacre.secrecy.seals import OpenedSeal


class PassedOver(StrEnum):
    ANOTHER_KEY = auto()
    NO_CONSENT = auto()
    DISPUTED = auto()  # the seal has already disagreed with an answer
    REUSED = auto()  # the answer has already been compared with another seal
    UNREAD = auto()  # the answer cannot be read, or not for certain


@dataclass(frozen=True, repr=False)
class _Review:
    content_hash: str
    seal: OpenedSeal
    answer: Answer
    is_sure: bool | None
    """None if the answer cannot be read at all. It does not depend on the seal."""
    answer_tag: str
    agreed_tag: str
    disputed_tag: str
    unsure_tag: str


def open_reviews(key: PrivateKey, envelope: bytes, file: object) -> ReviewsFile:
    """With the sheets key, which leaves every answer and seal shut."""
    return ReviewsFile.load(open_envelope(key, envelope, file), file)


class OpenedReviews:
    """All are opened before any is compared, so that no refusal depends on a verdict."""

    def __init__(
        self, desk: Desk, key: PrivateKey, seals_key: PrivateKey, reviews: ReviewsFile, file: object
    ) -> None:
        ours = {n: one for n, one in reviews.reviews.items() if one.sealed_to == seals_key.public}
        if not ours:
            raise InputError(
                "No review in {file} was sealed to this seals key. Name the one that the items "
                "were sealed to with --seals-key FILE.",
                file=file,
            )
        # Committed before any seal opens, so that the record stands whatever happens next.
        desk.ledger.log("seals key used", detail=f"comparing reviews: {len(ours)}")
        self._ledger = desk.ledger
        self._reviews = {
            name: _opened(one, seals_key, f"Review {name[:8]} in {file}")
            for name, one in ours.items()
        }
        self.passed_over = {n: PassedOver.ANOTHER_KEY for n in reviews.reviews if n not in ours}
        # A seal covers its item's hash, so a review under another hash can never agree.
        self._titles = {
            item.content_hash(): exam.title
            for exam in list_exams(desk)
            for item in open_booklet(desk, key, exam).items
        }

    def needing_consent(self) -> Counter[str]:
        """By test, how many new reviews are of its items."""
        new = (one for one in self._reviews.values() if self._remembered(one) is None)
        return Counter(filter(None, (self._titles.get(one.content_hash) for one in new)))

    def compare(
        self, report: Callable[[int, int], None] = lambda *_: None, *, consented: bool = False
    ) -> VerdictsFile:
        """A review that gets no verdict is added to `passed_over`."""
        verdicts = {}
        for done, (name, review) in enumerate(self._reviews.items(), 1):
            outcome = self._settle(review, consented)
            if isinstance(outcome, PassedOver):
                self.passed_over[name] = outcome
            else:
                verdicts[name] = Verdict(content_hash=review.content_hash, agreed=outcome)
            report(done, len(self._reviews))
        return VerdictsFile(verdicts=verdicts)

    def _settle(self, review: _Review, consented: bool) -> bool | PassedOver:
        """One transaction, so that no verdict is given unrecorded, even by two runs at once."""
        with self._ledger.atomic():
            if (known := self._remembered(review)) is not None:
                return known
            if review.content_hash in self._titles and not consented:
                return PassedOver.NO_CONSENT
            agreed = review.seal.matches(review.answer)
            tags = {True: review.agreed_tag, False: review.disputed_tag, None: review.unsure_tag}
            self._ledger.add("compared_reviews", answer=review.answer_tag, outcome=tags[agreed])
            return PassedOver.UNREAD if agreed is None else agreed

    def _remembered(self, review: _Review) -> bool | PassedOver | None:
        """The outcome, if it needs no comparison."""
        query = "SELECT answer, outcome FROM compared_reviews WHERE answer = ? OR outcome IN (?, ?)"
        rows = self._ledger.rows(query, review.answer_tag, review.disputed_tag, review.unsure_tag)
        outcomes = {row["answer"]: row["outcome"] for row in rows}
        if review.answer_tag in outcomes:
            known: dict[str, bool | PassedOver] = {
                review.agreed_tag: True,
                review.disputed_tag: False,
                review.unsure_tag: PassedOver.UNREAD,
            }
            return known.get(outcomes[review.answer_tag], PassedOver.REUSED)
        if review.disputed_tag in outcomes.values():
            return PassedOver.DISPUTED
        is_spent = not review.is_sure and review.unsure_tag in outcomes.values()
        return PassedOver.UNREAD if review.is_sure is None or is_spent else None


def _opened(review: SealedReview, seals_key: PrivateKey, place: str) -> _Review:
    try:
        answer = load_answer(open_envelope(seals_key, review.answer, place))
    except ValidationError:
        raise damaged(place) from None
    try:
        is_sure = forms_of(answer, review.form, review.language).is_sure
    except InputError:
        is_sure = None
    secret = open_envelope(seals_key, review.seal.secret, place)
    return _Review(
        review.content_hash,
        OpenedSeal(review.seal, review.content_hash, seals_key, review.form, review.language),
        answer,
        is_sure,
        # The end of a padded answer's envelope is all ciphertext, however its header is spelled.
        answer_tag=tag(seals_key, b"answer:" + review.answer[-ANSWER_BYTES:]),
        agreed_tag=tag(seals_key, b"agreed:" + secret),
        disputed_tag=tag(seals_key, b"disputed:" + secret),
        unsure_tag=tag(seals_key, b"unsure:" + secret),
    )
