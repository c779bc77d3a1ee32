"""A test's forms, sent twice or from a tab that has fallen behind."""

import pytest
from django.urls import reverse

from lacre.site.exams import assembly, budget, lifecycle
from lacre.site.intake.keys import current_keys
from lacre.site.models import DeskKeys, Exam, Item, LogEntry
from lacre.site.stored_items import as_record, items_of
from tests.site.cast import client_of, make_user, seal_item, text_of, write_item
from tests.site.exams.tabs import Tab, new_keys, places, scan

SETTINGS = {"title": "Spring", "language": "en", "minutes": 7}
TICKED = {"delete": "on"}


def assert_happens_once(tab, fields):
    before = LogEntry.objects.count()
    first, second = tab.send(fields), tab.send(fields)

    assert (first.status_code, second.status_code) == (200, 200)
    assert second.redirect_chain[-1] == first.redirect_chain[-1]
    assert LogEntry.objects.count() == before + 1


def test_a_new_test_is_made_once_for_each_time_that_its_page_is_filled_in(signed_in):
    for _ in range(2):
        assert_happens_once(Tab(signed_in, "new-test"), SETTINGS | {"pool": "practice"})

    assert Exam.objects.count() == 2


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("edit-draft", SETTINGS),
        ("open", {"budget": 9}),
        ("discard", TICKED),
        ("discard", TICKED | {"items_only": 1}),
    ],
)
def test_a_drafts_form_sent_twice_acts_once_and_reports_no_failure(
    signed_in, empty_draft, route, fields
):
    scan(empty_draft, 2)

    assert_happens_once(Tab(signed_in, route, empty_draft.pk), fields)


def test_so_do_an_open_tests_forms_and_the_keys(signed_in, exam):
    assert_happens_once(Tab(signed_in, "extend", exam.pk), {"budget": 200, "reason": "More."})
    assert_happens_once(Tab(signed_in, "retire", exam.pk), {})
    assert_happens_once(Tab(signed_in, "keys"), new_keys())


def test_the_first_keys_sent_twice_ask_for_no_password(db):
    tab = Tab(client_of(make_user("operator")), "keys")

    assert_happens_once(tab, {"keys": new_keys()["keys"]})

    assert DeskKeys.objects.count() == 1


def test_an_older_tab_replaces_newer_keys_only_after_showing_them(signed_in):
    older, mine = Tab(signed_in, "keys"), new_keys()
    Tab(signed_in, "keys").send(new_keys())
    newer = current_keys()

    refusal = text_of(older.show(older.send(mine)))

    assert (current_keys(), newer.sheets in refusal) == (newer, True)
    older.send(mine)
    assert current_keys().sheets in mine["keys"]


def test_an_older_tab_replaces_an_edit_only_after_showing_it(signed_in, empty_draft):
    older = Tab(signed_in, "edit-draft", empty_draft.pk)
    Tab(signed_in, "edit-draft", empty_draft.pk).send(SETTINGS | {"title": "Newer"})

    older.show(older.send(SETTINGS | {"minutes": 0}))  # another refusal must not renew the tab
    refusal = text_of(older.show(older.send(SETTINGS)))

    assert Exam.objects.get().title == "Newer"
    assert "<strong>Newer</strong>" in refusal
    assert 'value="Spring"' in refusal
    older.send(SETTINGS)
    assert Exam.objects.get().title == "Spring"


def test_an_older_tab_neither_reopens_a_retired_test_nor_retires_an_extended_one(
    signed_in, operator, exam
):
    extending, retiring = Tab(signed_in, "extend", exam.pk), Tab(signed_in, "retire", exam.pk)

    budget.retire(exam, actor=operator)
    extending.send({"budget": 200, "reason": "More."})
    assert Exam.objects.get().state == "retired"

    budget.extend_budget(exam, budget=150, reason="A new model.", actor=operator)
    retiring.send()
    assert Exam.objects.get().state == "open"


CHANGES = {
    "an item added": lambda exam, item: scan(exam, 1),
    "an item rewritten": lambda exam, item: seal_item(
        as_record(item), 0, item.author, replacing=item
    ),
    "a new order": lambda exam, item: assembly.choose_items(
        exam, [one.pk for one in items_of(exam)][::-1], actor=exam.creator
    ),
    "a new limit": lambda exam, item: Exam.objects.update(time_limit=60),
}


@pytest.mark.parametrize("change", CHANGES)
def test_only_the_draft_that_was_looked_at_is_opened(signed_in, operator, empty_draft, change):
    item = write_item(operator)
    assembly.choose_items(empty_draft, [item.pk, write_item(operator).pk], actor=operator)
    page = text_of(signed_in.get(reverse("test", args=[empty_draft.pk])))
    link = page.partition('">Open the test')[0].rpartition('"')[2]
    tab = Tab(signed_in, "open", empty_draft.pk)

    CHANGES[change](empty_draft, item)

    for refusal in (tab.send({"budget": 9}), signed_in.get(link, follow=True)):
        assert "changed after you looked at it" in text_of(refusal)
    assert Exam.objects.get().is_draft


def test_a_second_opening_with_another_budget_says_that_it_changed_nothing(signed_in, draft):
    tab = Tab(signed_in, "open", draft.pk)
    tab.send({"budget": 9})

    assert "this form changed nothing" in text_of(tab.send({"budget": 50}))


@pytest.mark.parametrize("button", [{}, {"items_only": 1}])
def test_discarding_deletes_only_the_items_that_it_named(signed_in, empty_draft, button):
    scan(empty_draft, 2)
    tab = Tab(signed_in, "discard", empty_draft.pk)
    assert "Tick the box" in text_of(tab.send(button))
    scan(empty_draft, 1)

    refusal = text_of(tab.show(tab.send(TICKED | button)))

    assert (Item.objects.count(), "Delete items 1–3 for good" in refusal) == (3, True)
    tab.send(TICKED | button)
    assert Item.objects.count() == 0


def test_a_scanned_item_is_deleted_only_by_name(signed_in, empty_draft):
    one, two, three = scan(empty_draft, 3)
    tab = Tab(signed_in, "choose-items", empty_draft.pk)

    asked = text_of(tab.send(places(two)))
    tab.send(places(two) | {"delete": one.pk})

    assert (Item.objects.count(), "Delete items 1 and 3 for good" in asked) == (3, True)
    assert_happens_once(tab, places(two) | {"delete": f"{one.pk} {three.pk}"})
    assert list(Item.objects.all()) == [two]


def test_a_program_runs_a_test_with_the_released_fields_alone(signed_in):
    def post(route, fields, *parts):
        assert signed_in.post(reverse(route, args=parts), fields).status_code == 302

    for _ in range(2):
        post("new-test", SETTINGS | {"pool": "benchmark"})
    exam, other = Exam.objects.all()
    one, _two, three = scan(exam, 3)
    scan(other, 1)

    post("discard", {}, other.pk)
    post("choose-items", places(three, one), exam.pk)
    post("edit-draft", SETTINGS | {"minutes": 9}, exam.pk)
    post("open", {"budget": 9}, exam.pk)
    post("extend", {"budget": 20, "reason": "More."}, exam.pk)
    post("retire", {}, exam.pk)

    assert (list(items_of(exam)), Item.objects.count()) == ([three, one], 2)
    assert list(Exam.objects.values_list("time_limit", "budget", "state")) == [(540, 20, "retired")]


def test_an_older_tab_drops_no_item_that_was_added_meanwhile(signed_in, operator, empty_draft):
    one, two = scan(empty_draft, 2)
    written = write_item(operator)
    tab = Tab(signed_in, "choose-items", empty_draft.pk)
    assembly.choose_items(empty_draft, [one.pk, two.pk, written.pk], actor=operator)
    newer = scan(empty_draft, 1)

    offered = text_of(tab.show(tab.send(places(two, one) | {written.pk: ""})))

    assert list(items_of(empty_draft)) == newer
    merged = places(two, one, *newer[2:])
    assert all(f'name="{item}" value="{place}"' in offered for item, place in merged.items())
    tab.send(merged)
    assert [item.pk for item in items_of(empty_draft)] == list(merged)


def test_an_item_that_another_test_took_meanwhile_is_reported(signed_in, operator, empty_draft):
    kept, taken = write_item(operator), write_item(operator)
    tab = Tab(signed_in, "choose-items", empty_draft.pk)
    other = lifecycle.create_exam(title="Other", language="en", time_limit=60, actor=operator)
    assembly.choose_items(other, [taken.pk], actor=operator)

    assert "Left out: 1 item" in text_of(tab.send(places(taken, kept)))


def test_going_back_to_a_drafts_form_says_what_became_of_it(signed_in, operator, exam, empty_draft):
    gone = empty_draft.pk
    lifecycle.delete_draft(empty_draft, actor=operator)

    for route in ("edit-draft", "choose-items", "discard", "open"):
        opened = signed_in.get(reverse(route, args=[exam.pk]), follow=True)
        assert "The test is open and frozen." in text_of(opened)
        assert "has been discarded" in text_of(signed_in.get(reverse(route, args=[gone])))
