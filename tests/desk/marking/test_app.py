import re

import pytest

from lacre.desk.marking.voiding import void_item
from tests.desk.visitors import Visitor


@pytest.fixture
def visitor(link):
    return Visitor(link).enter()


def marking(sitting, correct, **extra):
    sheet = {"code": sitting.code, "revision": 0, "correct": correct, "families": {}, **extra}
    return {"submission": "0" * 32, "items": 12, "sheets": [sheet]}


def test_no_marking_page_gives_the_entrant_away(bench, visitor):
    sittings = [bench.sit(f"planted-{n}", mode="reasoning") for n in range(9)]
    first, test = sittings[0], f"/tests/{bench.exam.id}"
    bench.mark(first, 7)
    sheet = f"{test}/sheets/{first.code}"

    paths = ["/", f"{test}/together", f"{test}/again", f"{test}/void/1", sheet, f"{sheet}/print"]
    pages = [visitor.get(path) for path in paths]

    assert [page.status for page in pages] == [200] * 6
    clues = ["planted", "example.test", "reasoning", "1:24", "83.5", *(a.id for a in sittings)]
    assert [clue for clue in clues for page in pages if clue in page.text] == []
    assert re.findall(r'id="sheet-(\w+)"', pages[0].text) == sorted(a.code for a in sittings)
    named = visitor.get(f"{test}/counts").text
    assert "planted-0" in named and "planted-1" not in named and first.code not in named


def test_a_second_marking_page_is_the_same_whatever_the_first_count(bench, visitor):
    low, high = bench.sit("low"), bench.sit("high")
    bench.mark(low, 3)
    bench.mark(high, 11)

    def page(sitting):
        text = visitor.get(f"/tests/{bench.exam.id}/sheets/{sitting.code}").text
        return re.sub(rf"{sitting.code}|[0-9a-f]{{32}}", "", text)

    assert "Wrong" in page(low)
    assert page(low) == page(high)


@pytest.mark.parametrize(
    ("correct", "extra", "message"),
    [
        (13, {}, "must be from 0 to 12"),
        (9, {"grid": [1, 0, 1]}, "could not read"),
        (9.5, {}, "could not read"),
        (9, {"code": "NOSUCH"}, "no such sheet"),
    ],
)
def test_a_bad_post_is_explained_and_saves_nothing(bench, visitor, correct, extra, message):
    sitting = bench.sit()
    before = bench.files()

    reply = visitor.post(f"/tests/{bench.exam.id}/markings", marking(sitting, correct, **extra))

    assert (reply.status, message in reply.text) == (400, True)
    assert bench.files() == before


def test_a_count_from_paper_is_checked_and_saved_once(bench, visitor):
    sitting = bench.sit()
    path = f"/tests/{bench.exam.id}/sheets/{sitting.code}/print"
    form = {"submission": "one", "revision": 0, "items": 12}

    assert "from 0 to 12" in visitor.submit(path, **form, correct=13).text
    assert "whole number" in visitor.submit(path, **form, correct="nine").text
    for _ in range(2):
        saved = visitor.submit(path, **form, correct=" 9 ").headers["Location"]
        assert "Count saved" in visitor.get(saved).text
    assert bench.history(sitting) == [(9, 12)]


def test_a_refused_correction_keeps_its_form_as_text(bench, visitor):
    sitting = bench.sit("<i>model</i>")
    bench.mark(sitting, 9)
    form = {"sitting": sitting.id, "revision": bench.standing(sitting).revision, "items": 12}

    page = visitor.submit(f"/tests/{bench.exam.id}/counts", **form, correct=46, reason='"><b>').text

    assert "A count of 46 is impossible" in page
    assert 'value="&#34;&gt;&lt;b&gt;"' in page and "<i>" not in page
    assert bench.history(sitting) == [(9, 12)]


@pytest.mark.parametrize("meanwhile", ["marked", "voided", "confirmed"])
def test_a_stale_voiding_page_changes_nothing(bench, visitor, meanwhile):
    sitting = bench.sit()
    bench.mark(sitting, 9)
    sheets = [{"code": sitting.code, "revision": bench.standing(sitting).revision, "correct": 8}]
    if meanwhile == "voided":
        void_item(bench.desk, bench.exam, 1, "Faulty", {sitting.id: 8})
    else:
        bench.mark(bench.sit("other") if meanwhile == "marked" else sitting, 9)

    post = {"reason": "Faulty", "items": 12, "sheets": sheets}
    reply = visitor.post(f"/tests/{bench.exam.id}/void/2", post)

    assert "changed meanwhile" in reply.text
    assert 2 in bench.exam.numbers


def test_a_voiding_posted_twice_takes_one_point(bench, visitor):
    sitting = bench.sit()
    bench.mark(sitting, 9)
    sheets = [{"code": sitting.code, "revision": bench.standing(sitting).revision, "correct": 8}]
    post = {"reason": "Faulty", "items": 12, "sheets": sheets}

    replies = [visitor.post(f"/tests/{bench.exam.id}/void/2", post).status for _ in range(2)]

    assert (replies, bench.history(sitting)) == ([200, 200], [(9, 12), (8, 11)])


def test_plates_need_the_link_and_an_item_that_has_them(bench, link, visitor):
    items = f"/tests/{bench.exam.id}/items"

    assert visitor.get(f"{items}/12/plates/0").headers["Content-Type"] == "image/png"
    assert Visitor(link).get(f"{items}/12/plates/0").status == 403
    missing = ["0/plates/0", "13/plates/0", "1/plates/1", "1/options/0"]
    assert [visitor.get(f"{items}/{path}").status for path in missing] == [404] * 4
