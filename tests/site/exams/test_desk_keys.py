"""Replacing the desk's keys strands nothing in silence."""

import pytest
from django.urls import reverse

from lacre.errors import InputError
from lacre.formats.seals import SealsFile
from lacre.formats.sheet import SheetsFile
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.opening import open_envelope
from lacre.site.exams import assembly, lifecycle
from lacre.site.exams.exports import export_seals
from lacre.site.exams.lifecycle import open_exam
from lacre.site.intake.keys import current_keys
from lacre.site.models import Exam, Seat
from lacre.site.review.reviewing import finish_review, take_next
from lacre.site.sittings.sheets_file import export_sheets
from lacre.site.stored_items import as_record
from tests import axe
from tests.site.cast import (
    PASSWORD,
    SEALS_KEY,
    SHEETS_KEY,
    client_of,
    make_user,
    seal_item,
    sign_in,
    text_of,
    write_item,
)
from tests.site.sittings import steps

NEW_SHEETS, NEW_SEALS = PrivateKey.generate(), PrivateKey.generate()
FORMER = "Sealed to a former seals key: item"


@pytest.fixture
def paste(signed_in):
    def post(sheets=NEW_SHEETS, seals=NEW_SEALS):
        keys = f"Sheets key: {sheets.public}\nSeals key: {seals.public}"
        return signed_in.post(reverse("keys"), {"keys": keys, "password": PASSWORD})

    return post


@pytest.fixture
def page_of(signed_in):
    return lambda route, *parts: text_of(signed_in.get(reverse(route, args=parts)))


@pytest.fixture
def mixed(operator, empty_draft, paste):
    """Items 1 and 3 are sealed to the former key."""
    one, three = write_item(operator), write_item(operator)
    paste()
    assembly.choose_items(empty_draft, [one.pk, write_item(operator).pk, three.pk], actor=operator)
    return empty_draft


def seated(exam, name):
    user = make_user("sitter", name)
    Seat.objects.create(exam=exam, user=user)
    return client_of(user)


def test_a_mixed_test_names_its_former_seals_and_opens_only_with_consent(mixed, signed_in, page_of):
    opening = reverse("open", args=[mixed.pk])
    assert f"{FORMER}s 1 and 3." in page_of("test", mixed.pk)
    assert f"{FORMER}s 1 and 3." in page_of("open", mixed.pk)

    assert signed_in.post(opening, {"budget": 5}).status_code == 400
    assert Exam.objects.get().is_draft
    signed_in.post(opening, {"budget": 5, "despite_former_seals": "on"})

    assert not Exam.objects.get().is_draft
    assert f"{FORMER}s 1 and 3." in page_of("test", mixed.pk)


def test_the_seals_file_names_the_key_of_each_seal(mixed, operator):
    lifecycle.open_exam(mixed, actor=operator, despite_former_seals=True)

    file = SealsFile.load(open_envelope(NEW_SHEETS, export_seals(mixed, actor=operator), "f"), "f")

    keys = [file.sealed_to[placed.item_id] for placed in mixed.placements.all()]
    assert keys == [SEALS_KEY.public, NEW_SEALS.public, SEALS_KEY.public]


def test_sealing_the_items_again_is_the_cure(mixed, operator, page_of):
    with pytest.raises(InputError, match="items 1 and 3"):
        lifecycle.open_exam(mixed, actor=operator)

    for placed in mixed.placements.exclude(number=2):
        seal_item(as_record(placed.item), 1, operator, replacing=placed.item)

    assert FORMER not in page_of("open", mixed.pk)
    lifecycle.open_exam(mixed, actor=operator)


def test_a_test_wholly_of_former_seals_is_held_back_until_that_key_is_back(draft, operator, paste):
    paste()
    with pytest.raises(InputError, match=r"items 1–20\."):
        lifecycle.open_exam(draft, actor=operator)

    paste(seals=SEALS_KEY)
    lifecycle.open_exam(draft, actor=operator)


def test_the_keys_page_says_what_is_at_stake_and_the_reviews_page_what_was_left(
    exam, operator, paste, page_of
):
    item, reviewer = write_item(operator), make_user("reviewer")
    finish_review(take_next(actor=reviewer).pk, answer=1, flags=[], actor=reviewer)
    steps.play(seated(exam, "ana"), exam, 1)

    before = page_of("keys")
    assert "former seals key" not in page_of("reviews")
    paste()

    assert exam.title in before
    assert "1 sheet waiting" in before
    assert "in no test: 1. Reviews waiting for the desk: 1." in before
    assert item.pk in page_of("reviews").partition("former seals key")[2].partition("</ul>")[0]


def test_the_sheets_key_does_not_change_in_mid_sitting(exam, paste):
    ana = seated(exam, "ana")
    sitting = steps.start(ana, exam)

    assert "Somebody is sitting “Winter matrices”" in text_of(paste())
    assert current_keys().sheets == SHEETS_KEY.public
    assert paste(sheets=SHEETS_KEY).status_code == 302
    steps.finish(ana, sitting)
    assert paste().status_code == 302


def test_each_desk_is_sent_the_sheets_that_it_can_read(exam, operator, paste, page_of):
    def sent_to(key):
        sheets = SheetsFile.load(
            open_envelope(key, export_sheets(exam, actor=operator), "f"), "f"
        ).sheets
        assert all(
            open_envelope(key, one, "f") for sheet in sheets for one in sheet.answers.values()
        )
        return [sheet.sitting for sheet in sheets]

    earlier = steps.play(seated(exam, "ana"), exam, 1)
    paste()
    with pytest.raises(InputError, match="former sheets key"):
        sent_to(NEW_SHEETS)
    later = steps.play(seated(exam, "bea"), exam, 2)

    assert f"left out of the download: {earlier.board_row.entrant_name}." in page_of(
        "test", exam.pk
    )
    assert sent_to(NEW_SHEETS) == [later.pk]
    paste(SHEETS_KEY, SEALS_KEY)
    assert sent_to(SHEETS_KEY) == [earlier.pk]


def test_an_author_is_told_which_items_to_seal_again(mixed, operator, page_of):
    one, two, _ = (placed.item for placed in mixed.placements.all())
    told = "edit it and give its answer again"
    assert [told in page_of("item", item.pk) for item in (one, two)] == [True, False]
    assert told in page_of("my-items")

    open_exam(mixed, actor=operator, despite_former_seals=True)

    assert told not in page_of("item", one.pk) + page_of("my-items")


def test_the_warnings_are_accessible(site, page, operator, exam, empty_draft, paste):
    item, reviewer = write_item(operator), make_user("reviewer")
    assembly.choose_items(empty_draft, [item.pk], actor=operator)
    finish_review(take_next(actor=reviewer).pk, answer=1, flags=[], actor=reviewer)
    steps.play(seated(exam, "ana"), exam, 1)
    paste()
    sign_in(page, site, operator)

    drafted = [("test", empty_draft.pk), ("open", empty_draft.pk)]
    drafted += [("my-items",), ("item", item.pk)]
    for route, *parts in [("keys",), *drafted, ("test", exam.pk), ("reviews",)]:
        page.goto(site + reverse(route, args=parts))
        assert page.locator("#former-seals, #at-stake").is_visible()
        axe.check(page)
