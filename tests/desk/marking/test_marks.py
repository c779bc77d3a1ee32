import pytest

from lacre.desk.marking.export import export_counts, needing_consent
from lacre.desk.marking.marks import HandCount, Outcome, correct_count, save_markings
from lacre.desk.store.counts import MarkingStage
from lacre.desk.store.sittings import void_sitting
from lacre.errors import InputError
from tests.booklets import make_booklet
from tests.desk.desks import KEY, make_bench


def published(bench, **options):
    (sitting,) = export_counts(bench.desk, bench.exam, **options).sittings
    return [(count.correct, count.markings, count.reason) for count in sitting.counts]


def correct(bench, sitting, correct, reason="Miscounted", revision=None):
    count = HandCount(sitting.id, revision or bench.standing(sitting).revision, correct)
    correct_count(bench.desk, bench.exam, count, reason, items=12)


def test_two_markings_that_agree_settle_a_count(bench):
    sitting = bench.sit()

    outcomes = [bench.mark(sitting, count) for count in (9, 9, 3)]

    assert outcomes == [Outcome.SAVED, Outcome.AGREED, Outcome.STALE]
    assert published(bench) == [(9, 2, None)]


@pytest.mark.parametrize("markings", [(9, 10, 9), (9, 10, 10), (9, 10, 11, 10)])
def test_a_disputed_count_stays_at_the_desk_until_two_agree(bench, markings):
    sitting = bench.sit()
    bench.mark(sitting, markings[0])
    for count in markings[1:-1]:
        assert bench.mark(sitting, count) is Outcome.DISPUTED
        assert published(bench) == []

    assert bench.mark(sitting, markings[-1]) is Outcome.AGREED
    assert published(bench) == [(markings[-1], 2, None)]


def test_a_published_count_that_is_outvoted_gets_a_correction(tmp_path):
    bench = make_bench(tmp_path / "desk", make_booklet(language="es"))
    sitting = bench.sit()
    bench.mark(sitting, 9)
    assert published(bench) == [(9, 1, None)]
    bench.mark(sitting, 10)
    assert published(bench) == [(9, 1, None)]

    bench.mark(sitting, 10)

    first, (count, markings, reason) = published(bench)
    assert (first, count, markings) == ((9, 1, None), 10, 2)
    assert reason.startswith("Error al contar")


def test_a_double_post_is_not_a_second_marking(bench):
    sitting = bench.sit()
    counts = [HandCount(sitting.id, 0, 9)]

    for _ in range(2):
        outcomes = save_markings(bench.desk, bench.exam, counts, items=12, submission="one")
        assert outcomes == [Outcome.SAVED]
    assert bench.standing(sitting).stage is MarkingStage.MARKED_ONCE


def test_stale_sheets_are_passed_over_and_the_rest_saved(bench):
    sittings = marked, voided, _ = [bench.sit(name) for name in "abc"]
    bench.mark(marked, 4)
    void_sitting(bench.desk, voided, "Outage")

    counts = [HandCount(sitting.id, 0, 9) for sitting in sittings]
    outcomes = save_markings(bench.desk, bench.exam, counts, items=12)

    assert outcomes == [Outcome.STALE, Outcome.STALE, Outcome.SAVED]
    assert list(map(bench.history, sittings)) == [[(4, 12)], [], [(9, 12)]]


@pytest.mark.parametrize("impossible", [13, -1])
def test_an_impossible_count_saves_none(bench, impossible):
    counts = [HandCount(bench.sit("a").id, 0, 9), HandCount(bench.sit("b").id, 0, impossible)]
    before = bench.files()

    with pytest.raises(InputError, match="from 0 to 12"):
        save_markings(bench.desk, bench.exam, counts, items=12)
    assert bench.files() == before


@pytest.mark.parametrize(
    ("total", "families"),
    [(9, {}), (11, {"easy": 11}), (5, {"easy": 6}), (20, {"easy": 5}), (9, {"easy": 5, "q1": 1})],
)
def test_families_must_fit_the_booklet_and_the_total(tmp_path, total, families):
    bench = make_bench(tmp_path / "desk", make_booklet(24, families={"easy": range(1, 11)}))

    with pytest.raises(InputError, match="families"):
        bench.mark(bench.sit(letters=KEY * 2), total, **families)


def test_a_correction_is_added_once_with_its_reason(bench):
    sitting = bench.sit()
    bench.mark(sitting, 9)
    revision = bench.standing(sitting).revision

    correct(bench, sitting, 10, revision=revision)
    correct(bench, sitting, 10, revision=revision)
    with pytest.raises(InputError, match="changed meanwhile"):
        correct(bench, sitting, 11, revision=revision)
    with pytest.raises(InputError, match="Give a reason"):
        correct(bench, sitting, 11, " ")
    with pytest.raises(InputError, match="already the count"):
        correct(bench, sitting, 10)

    assert published(bench) == [(9, 1, None), (10, 1, "Miscounted")]


@pytest.mark.parametrize("letters", ["A" * 12, "C" + "-" * 11])
def test_an_odd_sheets_count_leaves_only_with_consent(bench, letters):
    sitting = bench.sit(letters=letters)
    bench.mark(sitting, 1)

    assert published(bench) == []
    assert needing_consent(bench.desk, bench.exam) == [sitting]
    assert published(bench, consented=[sitting.id]) == [(1, 1, None)]
    assert needing_consent(bench.desk, bench.exam) == []
    assert published(bench) == [(1, 1, None)]


def test_an_export_that_cannot_be_written_releases_nothing(bench, tmp_path):
    sitting = bench.sit()
    bench.mark(sitting, 9)

    with pytest.raises(InputError, match="Cannot write"):
        published(bench, out=tmp_path / "missing" / "counts.json")
    assert not bench.standing(sitting).released
