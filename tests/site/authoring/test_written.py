"""Written answers on the site: authoring, importing, review and sitting."""

import pytest
from django.db import connection
from django.urls import reverse
from playwright.sync_api import expect

from lacre.answers.forms import Form, Variable
from lacre.answers.kinds import Written, load_answer
from lacre.formats.reviews import ReviewsFile
from lacre.secrecy.opening import open_envelope
from lacre.secrecy.seals import OpenedSeal
from lacre.site.authoring.importing.reading import FaultyRowsError
from lacre.site.authoring.item_import import import_items
from lacre.site.models import Item, OnlineSitting, Review, Seat
from lacre.site.review.exchange import export_reviews
from lacre.site.review.reviewing import take_next
from lacre.site.stored_items import form_of, seal_of
from tests import axe
from tests.browsing import follow, remembering
from tests.forms import NUMBER, TEXT, expression, quantity, set_of, tuple_of
from tests.site import cast
from tests.site.cast import SEALS_KEY, SHEETS_KEY, client_of, make_open_test, make_user, sign_in
from tests.site.sittings import steps


@pytest.fixture
def author(operator):
    return make_user("author")


def is_key(item, text):
    opened = OpenedSeal(seal_of(item), item.content_hash, SEALS_KEY, form_of(item))
    return opened.matches(Written(text=text))


def everything_stored():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
        return repr([(cursor.execute(f"SELECT * FROM {t}"), cursor.fetchall()) for t in tables])  # noqa: S608


def submit(author, first, second, kind="number", **part):
    fields = {"kind": "number", "variables": "", "positive": "", "unit": "", "figures": ""} | part
    return client_of(author).post(
        reverse("new-item"),
        {"text": "How much?", "kind": kind, "pool": "benchmark", "warranted": "on"}
        | {f"part-{name}": value for name, value in fields.items()}
        | {"first": first, "second": second},
    )


def test_two_ways_of_writing_one_value_seal_it_and_neither_is_kept(author):
    assert submit(author, "918273/2", "459136.5").status_code == 200

    item = Item.objects.get()
    assert (is_key(item, r"\frac{918273}{2}"), is_key(item, "459136")) == (True, False)
    assert not [text for text in ("918273", "459136", f"{918273:x}") if text in everything_stored()]


@pytest.mark.parametrize(
    ("first", "second", "asking", "reason"),
    [
        ("918273", "918274", {}, "differ"),
        ("918,273", "918,273", {}, "cannot be read"),
        ("918273", "", {}, "twice"),
        pytest.param("918273" * 999, "1", {}, "too long", id="long"),
        ("918273", "918273", {"kind": "expression"}, "variables"),
        ("918273", "918273", {"kind": "quantity", "unit": "blorp", "figures": "2"}, "known unit"),
        ("918273", "918273", {"kind": "quantity", "unit": "m", "figures": "99"}, "figures"),
        ("918273", "918273", {"kind": "tuple"}, "parts"),
    ],
)
def test_a_refusal_names_its_cause_and_never_the_answer(author, first, second, asking, reason):
    error = submit(author, first, second, **asking).json()["error"]

    assert (reason in error, "918" in error, Item.objects.count()) == (True, False, 0)


def imported(author, rows):
    table = f"question,kind,variables,unit,significant figures,answer\n{rows}"
    import_items([("items.csv", table.encode())], pool="benchmark", warranted=True, actor=author)


def test_a_spreadsheet_can_hold_every_kind(author):
    imported(
        author,
        'A?,number,,,,1/2\nB?,Expresión,"x, y",,,x+y\nC?,quantity,,m/s,3,36 km/h\n'
        'D?,tuple,,,,"(1, 2, 3)"\nE?,set of texts,,,,"{red, blue}"\n',
    )

    items = list(Item.objects.order_by("text"))
    assert list(map(form_of, items)) == [
        NUMBER,
        Form(kind="expression", variables=[Variable(name=it, domain="real") for it in "xy"]),
        quantity("m/s", 3),
        tuple_of(NUMBER, NUMBER, NUMBER),
        set_of(TEXT),
    ]
    assert all(map(is_key, items, ["0.5", "y+x", "10", "1; 2; 3", "Blue, red"]))


def test_an_import_refuses_a_fraction_that_became_a_date(author):
    with pytest.raises(FaultyRowsError) as refusal:
        imported(author, "A?,number,,,,2026-01-02\nB?,number,,,,918273 +\nC?,riddle,,,,1\n")

    assert list(map(len, refusal.value.faults.values())) == [1, 1, 1]
    assert "918273" not in str(refusal.value.faults)


def test_a_review_reaches_the_desk_with_its_form_and_an_unreadable_one_is_refused(operator, author):
    cast.write_problem(author, expression("x"), "2x")
    reviewer = make_user("reviewer")
    address = reverse("review", args=[take_next(actor=reviewer).pk])

    refused = client_of(reviewer).post(address, {"written": "918273y"})
    client_of(reviewer).post(address, {"written": "x + x"})

    assert (refused.status_code, "918273" in refused.text) == (400, False)
    document = open_envelope(SHEETS_KEY, export_reviews(actor=operator), "reviews")
    (review,) = ReviewsFile.load(document, "reviews").reviews.values()
    answer = load_answer(open_envelope(SEALS_KEY, review.answer, "answer"))
    assert OpenedSeal(review.seal, review.content_hash, SEALS_KEY, review.form).matches(answer)


def test_practice_counts_equal_values_and_the_reading_is_no_oracle(operator, author, client):
    items = [cast.write_problem(author, NUMBER, "1/2", "practice") for _ in range(3)]
    items.append(cast.write_problem(author, NUMBER, "7", "practice"))
    sitting = steps.start(client, make_open_test(operator, items))

    def reading(number):
        return client.post(reverse("sitting-reading", args=[sitting.pk, number]), {"text": "0,5"})

    assert reading(1).text == reading(4).text
    assert steps.answer(client, sitting, 1, 0).status_code == 400
    for number, text in enumerate(["0,5", "0.49", "1/2 +"], 1):
        assert steps.answer(client, sitting, number, text).status_code == 204
    steps.finish(client, sitting)
    assert (sitting.correct, reading(1).status_code) == (1, 404)


@pytest.mark.browser
@pytest.mark.parametrize("language", ["en", "es"])
def test_an_author_sees_how_an_answer_is_understood_before_sealing(site, page, author, language):
    sign_in(page, site, author)
    page.goto(f"{site}{reverse('new-item')}?lang={language}")
    page.fill("#text", "A ball is thrown at $v_0$. Give its greatest height, and $g$.")
    page.select_option("#kind", "tuple")
    first, second = (page.locator("#parts li").nth(place) for place in (0, 1))
    first.locator("select").select_option("expression")
    first.locator("[data-part=positive]").fill("v_0, g")
    second.locator("select").select_option("quantity")
    second.locator("[data-part=unit]").fill("m/s^2")
    second.locator("[data-part=figures]").fill("2")
    page.fill("#first-written", r"(\frac{v_0^2}{2g}, 981 cm/s^2)")
    page.fill("#second-written", "(v0^2/2h, 9.8)")
    expect(page.locator("#first-written-reading")).to_contain_text("9.8 m/s^2")
    expect(page.locator("#second-written-reading .unreadable")).to_contain_text(
        "“h”" if language == "en" else "«h»"
    )
    axe.check(page)
    page.fill("#second-written", "(v0^2/(2g), 9.8)")
    page.check("#benchmark")
    page.check("#warranted")
    follow(page.locator("#seal"))
    axe.check(page)

    assert is_key(Item.objects.get(), "(0.5 v_0^2/g, 9.81)")
    follow(page.locator("#edit"))
    expect(second.locator("[data-part=unit]")).to_have_value("m/s^2")
    expect(page.locator("#first-written")).to_have_value("")
    page.goto(site + reverse("my-items"))
    axe.check(page)


@pytest.mark.browser
def test_a_reviewer_writes_an_answer(site, page, author):
    cast.write_problem(author, NUMBER, "1/2", "practice")
    reviewer = make_user("reviewer")
    sign_in(page, site, reviewer)
    page.goto(site + reverse("review", args=[take_next(actor=reviewer).pk]))
    page.fill("#written", "sin 30°")
    expect(page.locator(".understood")).to_contain_text("sin(30*(pi/180))")
    axe.check(page)
    follow(page.locator("#send"))

    assert Review.objects.get().agreed is True


@pytest.mark.browser
def test_a_sitter_types_is_warned_and_keeps_the_answer_through_a_reload(
    site, page, operator, author
):
    sitter = make_user("sitter")
    items = [cast.write_problem(author, NUMBER, "1500"), cast.write_item(author)]
    exam = make_open_test(operator, items)
    Seat.objects.create(exam=exam, user=sitter)
    sign_in(page, site, sitter)
    page.goto(site + reverse("sit", args=[exam.pk]))
    page.click("#start")
    expect(page.locator("#written-1")).to_be_focused()

    page.keyboard.type("1,5")
    expect(page.locator(".unreadable")).to_contain_text("Mark decimals with a point")
    axe.check(page)
    with remembering(page):
        page.fill("#written-1", "")
        page.keyboard.type("3000 / 2\nb")
    expect(page.locator("#strip .answered")).to_have_count(2)
    expect(page.locator("#saving")).to_have_attribute("data-now", "saved")
    page.reload()
    page.click("#previous")
    expect(page.locator("#written-1")).to_have_value("3000 / 2")
    expect(page.locator(".understood")).to_contain_text("3000/2")
    axe.check(page)

    envelope = OnlineSitting.objects.get().answers.get(item=items[0]).envelope
    assert load_answer(open_envelope(SHEETS_KEY, bytes(envelope), "sheet")).text == "3000 / 2"
    assert "3000 / 2" not in everything_stored() + str(page.evaluate("({...localStorage})"))
