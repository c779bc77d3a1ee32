"""The codes under which people appear on a board."""

from lacre.site.models import Seat, Sitting
from lacre.site.sittings import online
from tests.site.cast import attempt, count, make_user, publish


def sit_twins(exam, monkeypatch):
    """The first two ids that are drawn share their first six digits."""
    ids = (start.ljust(32, "0") for start in ("abcdef1", "abcdef2", "123456"))
    monkeypatch.setattr(online, "new_id", lambda: next(ids))
    people = [make_user("sitter", name) for name in ("ana", "bea")]
    Seat.objects.bulk_create(Seat(exam=exam, user=one) for one in people)
    return [online.start_benchmark(exam, actor=one) for one in people]


def test_no_two_people_at_a_test_get_one_code(exam, monkeypatch):
    sittings = sit_twins(exam, monkeypatch)

    assert [one.board_row.entrant_name for one in sittings] == ["P-ABCDEF", "P-123456"]
    assert [one.board_row.desk_id for one in sittings] == [one.pk for one in sittings]


def test_counts_for_two_people_published_under_one_code_land_on_their_own_rows(exam):
    person = {"entrant": {"kind": "person", "name": "P-ABCDEF"}, "method": "site"}
    one, other = attempt("", count(3), **person), attempt("", count(17), **person)
    shared = {"entrant_kind": "person", "entrant_name": "P-ABCDEF", "shown_before": False}
    for number, sat in enumerate((one, other)):
        same = {name: sat[name] for name in ("id", "mode", "presentation", "method", "started")}
        Sitting.objects.create(
            exam=exam, desk_id=sat["id"], entrant_key=f"user:{number}", **shared, **same
        )

    publish(exam, other, one)

    assert set(exam.sittings.values_list("entrant_key", "entrant_name", "counts__correct")) == {
        ("user:0", "P-ABCDEF", 3),
        ("user:1", "P-ABCDEF", 17),
    }
