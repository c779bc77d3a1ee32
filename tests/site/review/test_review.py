"""Blind review, from the queue to the desk and back: promises 2 and 5."""

import json
import logging
import re

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from lacre.answers.kinds import Choice
from lacre.desk.store.folder import create_desk
from lacre.desk.unsealed.review import OpenedReviews, open_reviews
from lacre.pages.translation import speaking
from lacre.secrecy.envelopes import ANSWER_BYTES, PrivateKey
from lacre.secrecy.opening import open_envelope
from lacre.site.intake.keys import set_keys
from lacre.site.models import Grant, Item, LogEntry, Review
from lacre.site.review.insiders import knows_items
from lacre.site.review.reviewing import finish_review, take_next
from lacre.site.review.states import review_states
from lacre.site.stored_items import as_record, disputed
from tests.site.cast import (
    SEALS_KEY,
    SHEETS_KEY,
    client_of,
    make_open_test,
    make_user,
    seal_item,
    text_of,
    write_item,
)

RIGHT, WRONG = 2, 1


@pytest.fixture
def author(operator):
    return make_user("author", "ada-the-author")


@pytest.fixture
def reviewer(db):
    return make_user("reviewer")


@pytest.fixture
def item(author):
    return write_item(author, answer=RIGHT)


@pytest.fixture
def verdicts_of(signed_in, tmp_path):
    desk = create_desk(tmp_path / "desk", SHEETS_KEY, SEALS_KEY, None)

    def round_trip():
        reviews = open_reviews(SHEETS_KEY, signed_in.post(reverse("reviews-file")).content, "r")
        return OpenedReviews(desk, SHEETS_KEY, SEALS_KEY, reviews, "r").compare().dump()

    return round_trip


def take(client):
    return client.post(reverse("take-review")).url


def review(reviewer, answer, flags=()):
    taken = take_next(actor=reviewer)
    finish_review(taken.pk, answer=answer, flags=flags, actor=reviewer)
    return taken


def upload(client, data):
    file = SimpleUploadedFile("v.json", data)
    return client.post(reverse("reviews"), {"file": file}, follow=True)


def reseal(item, answer=WRONG):
    return seal_item(as_record(item), answer, item.author, item.pool, replacing=item)


def stage(item):
    return review_states([item])[item.pk].stage


def everything_stored():
    return {model.__name__: list(model.objects.values()) for model in apps.get_models()}


def test_the_queue_warns_and_shows_nothing_until_an_item_is_taken(item, reviewer):
    client = client_of(reviewer)

    offer = text_of(client.get(reverse("review-queue")))

    assert "cannot be ranked" in offer
    assert not any(trace in offer for trace in ("tree", item.pk, "ada-the-author"))
    assert not Review.objects.exists()
    page = client.get(take(client))
    assert "tree" in text_of(page) and "no-store" in page["Cache-Control"]
    assert "ada-the-author" not in text_of(page)
    assert knows_items(reviewer, make_open_test(make_user("operator", "second"), [item]))


def test_least_reviewed_first_and_never_ones_own_or_an_open_tests(operator, author, reviewer):
    Grant.objects.create(user=reviewer, role="author")
    once = write_item(author)
    review(make_user("reviewer", "earlier"), RIGHT)
    never = write_item(author)
    write_item(reviewer)
    make_open_test(operator, [write_item(author)])

    assert [review(reviewer, RIGHT).item for _ in range(2)] == [never, once]
    assert take_next(actor=reviewer) is None


def test_one_item_at_a_time(author, item, reviewer):
    write_item(author)
    client = client_of(reviewer)

    assert take(client) == take(client)
    assert Review.objects.count() == 1


@pytest.mark.parametrize("ending", ["answered", "replaced", "opened"])
def test_an_item_is_served_only_while_in_hand(operator, item, reviewer, ending):
    client = client_of(reviewer)
    address = take(client)
    plates = re.findall(r'<img class="plate" src="([^"]+)"', text_of(client.get(address)))
    assert [client.get(plate).status_code for plate in plates] == [200, 200]
    assert "no-store" in client.get(plates[0])["Cache-Control"]
    other = client_of(make_user("reviewer", "other"))
    assert {other.get(one).status_code for one in [address, *plates]} == {404}

    {
        "answered": lambda: client.post(address, {"answer": "none"}),
        "replaced": lambda: reseal(item),
        "opened": lambda: make_open_test(operator, [item]),
    }[ending]()

    assert [client.get(plate).status_code for plate in plates] == [404, 404]
    assert "tree" not in text_of(client.post(address, {"answer": RIGHT}, follow=True))
    assert Review.objects.get().envelope is None


def test_once_per_version_is_a_constraint(item, reviewer):
    review(reviewer, RIGHT)

    with pytest.raises(IntegrityError), transaction.atomic():
        Review.objects.create(item=item, version=1, reviewer=reviewer)
    reseal(item)
    assert take_next(actor=reviewer).version == 2


@pytest.mark.parametrize(
    "sent", [{}, {"answer": "4"}, {"answer": "-1"}, {"answer": "1", "flags": "it is B"}]
)
def test_a_faulty_review_is_refused_and_its_answer_is_not_shown_again(item, reviewer, sent):
    client = client_of(reviewer)

    response = client.post(take(client), sent)

    assert response.status_code == 400
    assert "checked" not in text_of(response) and "it is B" not in text_of(response)
    assert Review.objects.get().answered_at is None


def test_flags_need_no_answer(item, reviewer, signed_in):
    client = client_of(reviewer)

    client.post(take(client), {"flags": ["too_easy", "ambiguous"]})

    assert (stage(item), Review.objects.get().envelope) == ("flagged", None)
    assert "Too easy" in text_of(signed_in.get(reverse("reviews")))
    assert "No review is waiting" in text_of(signed_in.post(reverse("reviews-file"), follow=True))


@pytest.mark.parametrize("pool", ["benchmark", "practice"])
def test_a_planted_answer_is_in_no_query_log_or_response(author, reviewer, signed_in, pool, caplog):
    write_item(author, pool)
    client, queries, planted = client_of(reviewer), [], Choice(index=3)
    caplog.set_level(logging.DEBUG)

    def watch(execute, sql, values, many, context):
        queries.append((sql, [bytes(v) if isinstance(v, memoryview) else v for v in values or ()]))
        return execute(sql, values, many, context)

    with connection.execute_wrapper(watch):
        responses = [client.post(take(client), {"answer": planted.index}, follow=True)]
    responses += [signed_in.get(reverse("reviews")), signed_in.post(reverse("reviews-file"))]

    seen = [queries, everything_stored(), caplog.text, [one.content for one in responses]]
    envelope = Review.objects.get().envelope
    if pool == "benchmark":
        opened = open_envelope(SEALS_KEY, bytes(envelope), "the answer")
        assert (Choice.model_validate_json(opened), len(opened)) == (planted, ANSWER_BYTES)
        seen.append(open_envelope(SHEETS_KEY, responses[-1].content, "the file"))
    else:
        assert envelope is None
    assert not re.search(r"index\W{1,4}3|choice:3|answer\W{1,5}3\W", repr(seen))


def test_the_site_stores_the_same_whichever_option_was_chosen(item, reviewer):
    client = client_of(reviewer)
    address = take(client)

    def stored_after(answer):
        with transaction.atomic():
            client.post(address, {"answer": answer}, follow=True)
            stored = everything_stored()
            transaction.set_rollback(True)
        assert stored["Review"][0].pop("envelope") and stored["Review"][0].pop("answered_at")
        return stored

    assert [stored_after(answer) for answer in range(1, 4)] == [stored_after(0)] * 3


@pytest.mark.parametrize("pool", ["benchmark", "practice"])
def test_no_response_tells_a_reviewer_whether_they_agreed(
    author, reviewer, signed_in, verdicts_of, pool
):
    item = write_item(author, pool, RIGHT)
    client, later = client_of(reviewer), client_of(make_user("reviewer", "later"))
    address = take(client)

    def seen_after(answer):
        with transaction.atomic():
            responses = [client.post(address, {"answer": answer})]
            if pool == "benchmark":
                upload(signed_in, verdicts_of())
            responses += [
                client.get(reverse("review-queue")),
                client.get(address, follow=True),
                client.post(address, {"answer": RIGHT}, follow=True),
                client.post(reverse("take-review"), follow=True),
                later.get(reverse("review-queue")),
            ]
            reached = stage(item)
            transaction.set_rollback(True)
        return reached, [
            (one.status_code, sorted(one.headers), re.sub(r'value="\w{64}"', "", text_of(one)))
            for one in responses
        ]

    (agreed, after_right), (differed, after_wrong) = seen_after(RIGHT), seen_after(WRONG)

    assert (agreed, differed) == ("agreed", "disputed")
    assert after_right == after_wrong


def test_the_round_trip_settles_each_item_once(author, reviewer, signed_in, verdicts_of):
    sound = write_item(author, answer=RIGHT)
    review(reviewer, RIGHT)
    faulty = write_item(author, answer=WRONG)
    review(reviewer, RIGHT)
    assert {stage(sound), stage(faulty)} == {"waiting"}
    verdicts = verdicts_of()

    assert "2 verdicts are imported" in text_of(upload(signed_in, verdicts))

    assert (stage(sound), stage(faulty)) == ("agreed", "disputed")
    assert disputed([sound, faulty]) == {faulty.pk}
    assert not Review.objects.exclude(envelope=None).exists()
    before = everything_stored()
    assert "no new verdict" in text_of(upload(signed_in, verdicts.decode().encode("utf-16")))
    assert everything_stored() == before
    reseal(faulty, RIGHT)
    assert (stage(faulty), disputed([faulty])) == ("unreviewed", set())


def test_one_dissent_outweighs_any_agreement(author):
    item = write_item(author, "practice", RIGHT)

    for name, answer in enumerate([RIGHT, WRONG, RIGHT]):
        review(make_user("reviewer", f"r{name}"), answer, ["ambiguous"])

    state = review_states([item])[item.pk]
    assert (state.label, state.flag_labels) == ("Disputed in review", ["Ambiguous ×3"])
    with speaking("es"):
        assert state.label == "En disputa tras la revisión"


def test_a_verdict_on_a_replaced_version_is_ignored(item, reviewer, signed_in, verdicts_of):
    review(reviewer, WRONG)
    verdicts = verdicts_of()
    reseal(item)

    assert "1 verdict was ignored" in text_of(upload(signed_in, verdicts))
    assert (stage(item), Review.objects.get().agreed) == ("unreviewed", None)


@pytest.mark.parametrize("fault", [{"content_hash": "0" * 64}, {"agreed": "maybe"}])
@pytest.mark.parametrize("place", [0, 1])
def test_verdicts_come_in_all_or_none(item, reviewer, signed_in, verdicts_of, fault, place):
    review(reviewer, RIGHT)
    review(make_user("reviewer", "other"), RIGHT)
    file = json.loads(verdicts_of())
    list(file["verdicts"].values())[place].update(fault)

    assert upload(signed_in, json.dumps(file).encode()).status_code == 400

    assert Review.objects.filter(agreed=None, envelope__isnull=False).count() == 2
    assert not LogEntry.objects.filter(action="imported_verdicts").exists()


def test_a_verdict_is_never_overturned_by_a_file(item, reviewer, signed_in, verdicts_of):
    review(reviewer, WRONG)
    verdicts = verdicts_of()
    upload(signed_in, verdicts)

    assert upload(signed_in, verdicts.replace(b"false", b"true")).status_code == 400
    assert stage(item) == "disputed"


def test_an_answer_goes_to_the_key_that_its_item_was_sealed_to(operator, item, reviewer):
    set_keys(sheets=SHEETS_KEY.public, seals=PrivateKey.generate().public, actor=operator)

    review(reviewer, WRONG)

    opened = open_envelope(SEALS_KEY, bytes(Review.objects.get().envelope), "the answer")
    assert Choice.model_validate_json(opened).index == WRONG


def test_states_take_two_queries_however_many_items(draft, reviewer, django_assert_num_queries):
    for _ in range(3):
        review(reviewer, RIGHT)

    with django_assert_num_queries(2):
        stages = [state.stage for state in review_states(Item.objects.all()).values()]

    assert sorted(stages) == ["unreviewed"] * 17 + ["waiting"] * 3


def test_reviews_passed_over_after_a_dispute_stop_waiting(item, signed_in, verdicts_of):
    for number in range(3):
        review(make_user("reviewer", f"reviewer-{number}"), WRONG)

    page = text_of(upload(signed_in, verdicts_of()))

    assert "1 verdict is imported" in page and "No review is waiting for the desk" in page
    assert stage(item) == "disputed"
    reseal(item)
    assert not Review.objects.filter(envelope__isnull=False).exists()
    review(make_user("reviewer", "later"), WRONG)
    upload(signed_in, verdicts_of())
    assert stage(item) == "agreed"
