"""Drafts, opening, and the rules that the database holds by itself: promises 7, 8 and 11."""

import pytest
from django.core.management import call_command
from django.db import IntegrityError
from django.urls import reverse

from lacre.site.models import Count, Exam, Item, LogEntry, Placement, Plate, Sitting
from tests.site.cast import attempt, count, publish, text_of


def edit(client, exam, **changes):
    form = {"title": exam.title, "language": "en", "minutes": 10, "families": ""}
    return client.post(reverse("edit-draft", args=[exam.pk]), form | changes)


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)


def test_opening_publishes_a_fingerprint_and_not_its_salt(signed_in, client, draft):
    signed_in.post(reverse("open", args=[draft.pk]), {"budget": 9})

    draft.refresh_from_db()
    pages = [
        text_of(client.get(reverse(name, args=[draft.pk]))) for name in ("board", "board-json")
    ]
    assert len(draft.fingerprint) == 64
    assert all(draft.fingerprint in page and draft.salt not in page for page in pages)


def test_a_test_without_items_cannot_open(signed_in, empty_draft):
    assert "needs items" in text_of(
        signed_in.post(reverse("open", args=[empty_draft.pk]), {"budget": 9})
    )


def test_the_limit_can_change_until_opening_and_not_after(signed_in, draft, exam):
    edit(signed_in, draft, minutes=3)
    refusal = edit(signed_in, exam, minutes=3)

    assert [Exam.objects.get(pk=one.pk).time_limit for one in (draft, exam)] == [180, 600]
    assert "cannot change" in text_of(refusal)


def test_families_are_opt_in_and_need_ten_items(signed_in, draft):
    assert "too small" in text_of(edit(signed_in, draft, families="Series: 1-9"))
    assert "a name, a colon" in text_of(edit(signed_in, draft, families="1-10"))

    edit(signed_in, draft, families="Series: 1–9, 20\r\n\r\nSums: 10-19")

    page = signed_in.get(reverse("edit-draft", args=[draft.pk]))
    assert "Series: 1-9, 20 Sums: 10-19" in text_of(page)


def test_discarding_a_draft_deletes_its_plates_and_keeps_the_log(signed_in, draft):
    signed_in.post(reverse("discard", args=[draft.pk]))

    assert [model.objects.count() for model in (Exam, Item, Plate)] == [0, 0, 0]
    assert LogEntry.objects.last().action == "deleted_draft"


def copy_of(sitting, **changes):
    row = Sitting.objects.filter(pk=sitting.pk).values().get()
    return Sitting.objects.create(**row | {"id": "copy", "desk_id": None} | changes)


def place(exam, item, pool="benchmark"):
    return Placement.objects.create(exam=exam, item=item, number=99, pool=pool)


FORBIDDEN = {
    "a longer limit": lambda exam, draft: Exam.objects.filter(pk=exam.pk).update(time_limit=601),
    "back to draft": lambda exam, draft: Exam.objects.filter(pk=exam.pk).update(state="draft"),
    "a public benchmark": lambda exam, draft: Exam.objects.filter(pk=draft.pk).update(
        pool="practice"
    ),
    "an item changing pool": lambda exam, draft: Item.objects.filter(placements__exam=draft).update(
        pool="practice"
    ),
    "a second benchmark": lambda exam, draft: place(draft, exam.placements.first().item),
    "a placement that lies": lambda exam, draft: place(
        draft, exam.placements.first().item, "practice"
    ),
    "a removed item": lambda exam, draft: exam.placements.first().delete(),
    "a new seal": lambda exam, draft: Item.objects.update(seal_digest="0"),
    "a new plate": lambda exam, draft: Plate.objects.update(data=b""),
    "a second sitting": lambda exam, draft: copy_of(exam.sittings.get(entrant_kind="model")),
    "a person in another mode": lambda exam, draft: copy_of(
        exam.sittings.get(entrant_kind="person"), mode="reasoning"
    ),
    "a hidden attempt": lambda exam, draft: exam.sittings.get(entrant_kind="person").delete(),
    "a changed mode": lambda exam, draft: Sitting.objects.update(mode="reasoning"),
    "an overwritten count": lambda exam, draft: Count.objects.update(correct=10),
    "a deleted count": lambda exam, draft: Count.objects.all().delete(),
    "an edited log": lambda exam, draft: LogEntry.objects.all().delete(),
}


@pytest.mark.parametrize("change", FORBIDDEN)
def test_the_database_itself_refuses(exam, draft, change):
    person = attempt(entrant={"kind": "person", "name": "sitter"})
    publish(exam, attempt("model-a", count(9)), person)

    with pytest.raises(IntegrityError):
        FORBIDDEN[change](exam, draft)
