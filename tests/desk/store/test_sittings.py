import sqlite3

import pytest

from lacre.desk.marking.export import export_counts
from lacre.desk.store.giveaways import Giveaway, find_giveaway
from lacre.desk.store.sheets import finish_sitting, open_sheet
from lacre.desk.store.sittings import (
    begin_sitting,
    find_sitting,
    list_sittings,
    log_showing,
    void_sitting,
)
from lacre.errors import InputError
from lacre.formats.counts import CountsFile, Entrant
from lacre.secrecy.opening import open_envelope
from tests.desk.desks import KEY, choices


def test_a_model_sits_once_in_each_mode_however_it_is_spelled(bench):
    first = bench.begin("Model 1")
    bench.begin("Model 1", "reasoning")

    with pytest.raises(InputError, match=f"lacre desk void {first.id[:8]}"):
        bench.begin(" model  1", provider="other.test")
    assert len(list_sittings(bench.desk, bench.exam)) == 2


def test_a_person_sits_once_whatever_the_mode(bench):
    bench.begin("Ana", kind="person")

    with pytest.raises(InputError, match="sat once"):
        bench.begin("ANA", "reasoning", kind="person")


@pytest.mark.parametrize(("kind", "mode"), [("model", "answers"), ("person", "reasoning")])
def test_the_ledger_itself_refuses_a_second_sitting(bench, kind, mode):
    bench.begin(kind=kind)
    (row,) = bench.desk.ledger.rows("SELECT * FROM sittings")

    with pytest.raises(sqlite3.IntegrityError, match="UNIQUE"):
        bench.desk.ledger.add("sittings", **{**row, "id": "new", "code": "NEW", "mode": mode})


def test_every_attempt_and_showing_is_exported(bench):
    void_sitting(bench.desk, bench.begin(), " The server\nwent down ")
    bench.mark(bench.sit(provider="EXAMPLE.test"), 9)
    bench.sit("unmarked", provider="second.test")
    bench.begin("unfinished", provider="third.test")

    file = CountsFile.load(export_counts(bench.desk, bench.exam).dump(), "file")

    assert [
        (s.entrant.name, s.void and s.void.reason, s.shown_before, s.seconds, len(s.counts))
        for s in file.sittings
    ] == [
        ("model-1", "The server went down", False, None, 0),
        ("model-1", None, True, 83.5, 1),
        ("unmarked", None, False, 83.5, 0),
        ("unfinished", None, False, None, 0),
    ]
    assert [showing.sitting for showing in file.showings] == [s.id for s in file.sittings]


def test_a_showing_between_the_start_and_a_sittings_own_counts_as_before(bench):
    entrant = Entrant(kind="model", name="slow")
    slow = begin_sitting(bench.desk, bench.exam, entrant, "answers", "vision", "chat", provider="P")
    quick = bench.begin("quick", provider="p")
    log_showing(bench.desk, bench.exam, "P", slow)

    assert [find_sitting(bench.desk, one.id).shown_before for one in (slow, quick)] == [True, False]


def test_modes_keep_their_own_counts(bench):
    bench.mark(bench.sit(mode="answers"), 4)
    bench.mark(bench.sit(mode="reasoning"), 10)

    sittings = export_counts(bench.desk, bench.exam).sittings

    assert [(s.mode, s.counts[0].correct) for s in sittings] == [("answers", 4), ("reasoning", 10)]


def test_settings_stay_at_the_desk(bench):
    entrant, settings = Entrant(kind="model", name="m"), {"base_url": "planted-address"}
    sitting = begin_sitting(
        bench.desk, bench.exam, entrant, "answers", "vision", "api", settings=settings
    )

    assert sitting.settings == settings
    assert b"planted-address" not in export_counts(bench.desk, bench.exam).dump()


def test_a_presentation_that_the_test_lacks_is_refused(bench):
    entrant = Entrant(kind="model", name="m")

    with pytest.raises(InputError, match="Use vision"):
        begin_sitting(bench.desk, bench.exam, entrant, "answers", "standard", "api")


def test_a_sheet_is_kept_only_in_an_envelope_of_one_size(bench):
    full = bench.sit("full")
    bench.sit("blank", "-" * 12)

    assert open_sheet(bench.desk, bench.key, full).answers == choices(bench.booklet, KEY)
    assert bench.booklet.items[0].id.encode() not in b"".join(bench.files().values())
    rows = bench.desk.ledger.rows("SELECT envelope FROM sheets")
    assert len({len(open_envelope(bench.key, row[0], "sheet")) for row in rows}) == 1


def test_a_sitting_takes_one_possible_sheet(bench):
    sitting, sheet = bench.begin(), choices(bench.booklet, KEY)

    with pytest.raises(InputError, match="does not offer"):
        finish_sitting(
            bench.desk, bench.booklet, sitting, choices(bench.booklet, "G" * 12), seconds=1
        )
    assert finish_sitting(bench.desk, bench.booklet, sitting, sheet, seconds=601).seconds == 600
    with pytest.raises(InputError, match="already finished"):
        finish_sitting(bench.desk, bench.booklet, sitting, {}, seconds=1)


@pytest.mark.parametrize("reason", ["", " \n", "x" * 501])
def test_voiding_needs_a_reason_fit_for_the_board(bench, reason):
    sitting = bench.begin()

    with pytest.raises(InputError, match="Give a reason"):
        void_sitting(bench.desk, sitting, reason)
    assert find_sitting(bench.desk, sitting.id).void is None


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        (KEY, None),
        ("CAFBED------", None),
        ("AAAAAAAAAAAA", Giveaway.UNIFORM),
        ("AAAAABAAAAAC", Giveaway.UNIFORM),
        ("BBBBBB------", Giveaway.UNIFORM),
        ("CAF---------", Giveaway.EMPTY),
        ("------------", Giveaway.EMPTY),
    ],
)
def test_odd_sheets_are_noticed(bench, letters, expected):
    assert bench.sit(letters=letters).giveaway is expected


def test_a_family_can_be_odd_by_itself():
    first, second = range(1, 13), range(13, 25)
    probe = [*KEY, "A", *[None] * 11]

    assert find_giveaway(probe) is None
    assert find_giveaway(probe, [first, second]) is Giveaway.EMPTY
    assert find_giveaway(probe, [first]) is Giveaway.EMPTY
    assert find_giveaway([*KEY, *[None] * 12], [first, second]) is None


def test_a_providers_name_and_its_host_are_one_provider(bench):
    bench.begin("model-1", provider="api.deepseek.com")

    assert bench.begin("model-2", provider="DeepSeek").shown_before
    assert not bench.begin("model-3", provider="Groq").shown_before
