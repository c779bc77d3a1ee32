"""Each kind of written answer, from its author's page to a marked practice sitting."""

import re
from typing import NamedTuple

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lacre.answers.kinds import load_answer
from lacre.formats.reviews import ReviewsFile
from lacre.secrecy.opening import open_envelope
from lacre.secrecy.seals import OpenedSeal
from lacre.site.models import Exam, Item, OnlineSitting, Placement, Review
from lacre.site.review.exchange import export_reviews
from lacre.site.review.reviewing import take_next
from tests import axe
from tests.browsing import Line, follow, remembering
from tests.forms import NUMBER, expression
from tests.site import cast
from tests.site.cast import client_of, make_open_test, make_user, sign_in, text_of
from tests.site.sittings import steps


class Case(NamedTuple):
    kind: str
    parts: list[dict[str, str]]
    key: str
    right: str
    wrong: str
    spellings: str = ""


CASES = {
    "interval": Case("interval", [{"label": "t"}], "[2, 7)", "2 <= t < 7", "(2, 7)"),
    "equation": Case(
        "equation", [{"variables": "x, y"}], "y = 2x + 1", "4x - 2y = -2", "y = 2x - 1"
    ),
    "matrix": Case(
        "matrix",
        [{"shape": "2x2"}],
        "[[1, 2], [3, 4]]",
        r"\begin{pmatrix} 1 & 2 \\ 3 & 8/2 \end{pmatrix}",
        "[[1, 3], [2, 4]]",
    ),
    "vector": Case("matrix", [{"shape": "3"}], "(1, 2, 3)", "[[1], [2], [3]]", "(3, 2, 1)"),
    "ratio": Case("ratio", [{}], "3:4", "6:8", "4:3"),
    "labels": Case("tuple", [{"label": "a"}, {"label": "b"}], "(4, 9)", "b=9, a=4", "b=4, a=9"),
    "integers": Case("expression", [{"integers": "n"}], "ceil(n/2)", "floor((n+1)/2)", "n/2"),
    "range": Case(
        "expression",
        [{"variables": "v", "positive": "c", "bounds": "0 < v < c"}],
        "1/sqrt(1 - v^2/c^2)",
        "sqrt(c^2/(c^2 - v^2))",
        "1/sqrt(1 - v/c)",
    ),
    "amount": Case("number", [{"tolerance": "0,05"}], "3", "3.05", "3.051"),
    "share": Case("quantity", [{"unit": "N m", "tolerance": "2%"}], "50", "0.049 kJ", "48.9 J"),
    "spellings": Case("text", [{}], "Mumbai", "bombay.", "Delhi", "Bombay\n\nBombaim"),
}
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
    assert "Write the answer first." in text_of(tried(author, case, "3", first=" "))
    assert "The answer cannot be read." in text_of(tried(author, case, "3", first="3 +"))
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


@pytest.mark.parametrize(("page_language", "words"), [("en", "millinewton"), ("es", "Unidad")])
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


def described(page):
    """What is filled in and in sight, by part."""
    return [
        {
            field.get_attribute("data-part"): field.input_value()
            for field in row.locator("input:visible").all()
            if field.input_value()
        }
        for row in page.locator("#parts li").all()
    ]


def write(page, case):
    page.fill("#text", f"What is this {case.kind}, beside {case.wrong}?")
    page.select_option("#kind", case.kind)
    for place, part in enumerate(case.parts):
        for name, value in part.items():
            page.locator("#parts li").nth(place).locator(f"[data-part={name}]").fill(value)
    for field in ("#first-written", "#second-written"):
        page.fill(field, case.key)
    if case.spellings:
        page.fill("#spellings", case.spellings)
    page.check("#practice")
    page.check("#warranted")


@pytest.mark.browser
@pytest.mark.parametrize(("language", "start"), [("en", 0), ("es", 1)])
def test_every_kind_is_written_and_played_in_a_browser(
    site, page, operator, author, language, start
):
    cases = list(CASES.values())[start::2]
    sign_in(page, site, author)
    for case in cases:
        page.goto(f"{site}{reverse('new-item')}?lang={language}")
        write(page, case)
        page.click("#trying summary")
        for text, expected in ((case.wrong, "wrong"), (case.right, "right")):
            page.fill("#trial", text)
            page.press("#trial", "Enter")
            expect(page.locator(".tried")).to_have_attribute("data-verdict", expected)
        axe.check(page)
        follow(page.locator("#seal"))
        follow(page.locator("#edit"))
        assert [set(part) for part in described(page)] == [set(part) for part in case.parts]
        expect(page.locator("#spellings")).to_have_value("")

    exam = make_open_test(operator, list(Item.objects.order_by("warranted_at")), language=language)
    page.context.clear_cookies()
    page.goto(f"{site}{reverse('play', args=[exam.pk])}?lang={language}")
    page.click("#start")
    for number, case in enumerate(cases, 1):
        page.fill(f"#written-{number}", case.right)
        expect(page.locator(f"#written-{number}-reading")).to_have_attribute("data-state", "read")
        axe.check(page)
        page.click("#next")
    follow(page.locator("#submit"))

    assert OnlineSitting.objects.get().correct == len(cases)


@pytest.mark.browser
def test_the_editor_shows_and_sends_only_what_the_kind_needs(site, page, author):
    sign_in(page, site, author)
    page.goto(site + reverse("new-item"))
    write(page, Case("expression", [{"variables": "x"}], "x", "", ""))
    write(page, CASES["amount"])
    write(page, CASES["spellings"])
    assert page.locator("#parts input:visible").count() == 0

    write(page, Case("tuple", [{}, {}], "(1, 2)", "", ""))
    axe.check(page)
    assert page.locator("#parts input:visible, #spellings:visible").count() == 2
    follow(page.locator("#seal"))

    assert Item.objects.get().form == {"kind": "tuple", "parts": [{"kind": "number"}] * 2}


@pytest.mark.browser
def test_a_verdict_follows_the_answer_and_a_refusal_forgets_both(site, page, author):
    sign_in(page, site, author)
    page.goto(site + reverse("new-item"))
    write(page, CASES["spellings"])
    page.click("#trying summary")
    page.fill("#trial", "Mumbay")
    expect(page.locator(".tried")).to_have_attribute("data-verdict", "wrong")
    page.fill("#spellings", "Mumbay")
    expect(page.locator(".tried")).to_have_attribute("data-verdict", "right")

    page.fill("#second-written", "Pune")
    page.click("#seal")

    expect(page.locator("#seal-fault")).to_contain_text("differ")
    assert [page.input_value(it) for it in ("#spellings", "#trial")] == ["", ""]
    assert "umbay" not in page.content()


@pytest.mark.browser
def test_a_sitter_hears_of_every_unreadable_answer_before_finishing(site, page, operator, author):
    items = [cast.write_problem(author, NUMBER, "7", "practice") for _ in range(3)]
    readings = Line(page, "**/reading/**")
    page.goto(site + reverse("play", args=[make_open_test(operator, items).pk]))
    page.click("#start")
    expect(page.locator("#written-1")).to_be_focused()
    with remembering(page):
        page.keyboard.type("7 +\n7\n")
    expect(page.locator("#saving")).to_have_attribute("data-now", "saved")
    page.reload()
    expect(page.locator("#strip .unread")).to_have_text(["1"])
    expect(page.locator("#written-2-reading")).to_have_attribute("data-state", "read")

    with readings.held():
        page.fill("#written-3", "(7")
        page.click("#finish")
        expect(page.locator("#unread")).to_contain_text("item 1.")
        page.click("#submit")
    expect(page.locator("#unread")).to_contain_text("items 1, 3.")
    axe.check(page)
    assert OnlineSitting.objects.get().correct is None
    follow(page.locator("#submit"))

    assert OnlineSitting.objects.get().correct == 1
