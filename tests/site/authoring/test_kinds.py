"""Each kind of written answer, from its author's page to a marked practice sitting."""

import re

import pytest
from django.urls import reverse

from lacre.answers.kinds import load_answer
from lacre.formats.reviews import ReviewsFile
from lacre.secrecy.opening import open_envelope
from lacre.secrecy.seals import OpenedSeal
from lacre.site.models import Exam, Item, Placement, Review
from lacre.site.review.exchange import export_reviews
from lacre.site.review.reviewing import take_next
from tests.forms import NUMBER, expression
from tests.site import cast
from tests.site.authoring.kinds import CASES, Case
from tests.site.cast import client_of, make_open_test, make_user, text_of
from tests.site.sittings import steps

each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


@pytest.fixture
def author(operator):
    return make_user("author")


def fields_of(case):
    parts = [{"kind": "number"} | part for part in case.parts]
    columns = {f"part-{name}": [part[name] for part in parts] for name in parts[0]}
    return {"kind": case.kind, "first": case.key, "spellings": case.spellings} | columns


def seal(author, case, **more):
    sealing = {"text": "What is it?", "pool": "practice", "warranted": "on", "second": case.key}
    return client_of(author).post(reverse("new-item"), fields_of(case) | sealing | more)


def tried(author, case, text, **more):
    fields = fields_of(case) | {"text": text} | more
    return client_of(author).post(reverse("answer-trial"), fields)


def verdict(response):
    return "".join(re.findall('data-verdict="(.*?)"', response.text))


@each_case
def test_an_item_is_tried_sealed_reviewed_and_played(operator, author, client, case):
    verdicts = [verdict(tried(author, case, text)) for text in (case.right, case.wrong)]
    assert seal(author, case).status_code == 200
    reviewer = make_user("reviewer")
    address = reverse("review", args=[take_next(actor=reviewer).pk])
    client_of(reviewer).post(address, {"written": case.right})
    exam = make_open_test(operator, [Item.objects.get()])

    counts = [steps.play(client, exam, text).correct for text in (case.right, case.wrong)]

    assert (verdicts, Review.objects.get().agreed, counts) == (["right", "wrong"], True, [1, 0])


def test_a_trial_says_what_it_cannot_read_and_whose_it_is(author):
    case = CASES["amount"]

    assert verdict(tried(author, case, "3 +")) == "unread"
    assert verdict(tried(author, case, "3°")) == "unsure"
    assert "Write the answer first." in text_of(tried(author, case, "3", first=" "))
    assert "your own answer first" in text_of(tried(author, case, "3", first="3 +"))
    assert "Write the tolerance" in text_of(tried(author, case, "3", **{"part-tolerance": "x"}))
    assert tried(author, case, "3", kind="choice").status_code == 404


def test_a_trial_knows_nothing_of_what_is_sealed(author, django_assert_max_num_queries):
    case = CASES["spellings"]
    seal(author, case)
    elsewhere = {"first": "Pune", "spellings": "", "editing": Item.objects.get().pk}

    with django_assert_max_num_queries(50) as asked:
        verdicts = [verdict(tried(author, case, it, **elsewhere)) for it in ("Mumbai", "Bombay")]

    assert verdicts == ["wrong", "wrong"]
    assert not [query for query in asked if Item._meta.db_table in query["sql"]]


def test_only_a_text_has_further_spellings(operator, author, client):
    seal(author, CASES["amount"], spellings="7")

    assert steps.play(client, make_open_test(operator, [Item.objects.get()]), "7").correct == 0


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"spellings": "\n".join(f"zqx{n}" for n in range(12))}, "12 spellings at most"),
        ({"spellings": "Bombay\n" + "zqx " * 99}, "spelling 2 cannot be read"),
        ({"spellings": "zqx", "second": "zqx"}, "differ"),
    ],
)
def test_refused_spellings_are_not_quoted(author, more, reason):
    error = seal(author, CASES["spellings"], **more).json()["error"]

    assert (reason in error, "zqx" in error, Item.objects.count()) == (True, False, 0)


def test_an_item_from_before_domains_is_still_a_twin(author):
    old = cast.write_problem(author, expression("x"), "2x", "practice")
    case = Case("expression", [{"variables": "x"}], "2x", "", "")

    assert "already sealed" in seal(author, case, text=old.text).json()["error"]


@pytest.mark.parametrize(("page_language", "words"), [("en", "millinewton"), ("es", "milinewton")])
def test_a_unit_is_named_in_words(author, page_language, words):
    case = Case("quantity", [{"unit": "N", "figures": "2"}], "", "", "")
    address = f"{reverse('answer-reading')}?lang={page_language}"

    assert words in text_of(client_of(author).post(address, fields_of(case) | {"text": "3 mN"}))


@pytest.mark.parametrize(("language", "key"), [("en", "367707"), ("es", "367707/1000")])
class TestTheLanguageOfTheTest:
    """The pages are in English throughout."""

    def draft(self, operator, item, language):
        exam = Exam.objects.create(
            title="Draft", pool=item.pool, language=language, time_limit=60, creator=operator
        )
        Placement.objects.create(exam=exam, item=item, number=1, pool=item.pool)

    def review(self):
        reviewer = make_user("reviewer")
        held, client = take_next(actor=reviewer).pk, client_of(reviewer)
        reading = client.post(reverse("review-reading", args=[held]), {"text": "367,707"})
        assert "Understood as" in reading.text
        client.post(reverse("review", args=[held]), {"written": "367,707"})

    def test_reaches_the_author(self, operator, author, language, key):
        case, told = Case("number", [{}], "367,707", "", ""), {"test-language": language}

        assert seal(author, case).status_code == 400
        assert verdict(tried(author, case, key, **told)) == "right"
        assert seal(author, case, second=key, **told).status_code == 200
        self.draft(operator, item := Item.objects.get(), language)
        page = client_of(author).get(reverse("edit-item", args=[item.pk]))
        assert f'value="{language}" selected' in page.text

    def test_reaches_a_practice_review(self, operator, author, language, key):
        self.draft(operator, cast.write_problem(author, NUMBER, key, "practice"), language)

        self.review()

        assert Review.objects.get().agreed is True

    def test_goes_to_the_desk_with_a_review(self, operator, author, language, key):
        self.draft(operator, cast.write_problem(author, NUMBER, key), language)

        self.review()

        document = open_envelope(cast.SHEETS_KEY, export_reviews(actor=operator), "reviews")
        (it,) = ReviewsFile.load(document, "reviews").reviews.values()
        opened = OpenedSeal(it.seal, it.content_hash, cast.SEALS_KEY, it.form, it.language)
        assert opened.matches(load_answer(open_envelope(cast.SEALS_KEY, it.answer, "answer")))

    def test_reaches_a_sitting(self, operator, author, client, language, key):
        item = cast.write_problem(author, NUMBER, key, "practice")
        sitting = steps.start(client, make_open_test(operator, [item], language=language))

        reading = client.post(reverse("sitting-reading", args=[sitting.pk, 1]), {"text": "367,707"})
        steps.answer(client, sitting, 1, "367,707")
        steps.finish(client, sitting)

        assert ("Understood as" in reading.text, sitting.correct) == (True, 1)
