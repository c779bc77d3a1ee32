import pytest

from lacre.desk.marking.export import export_counts
from lacre.desk.marking.voiding import void_item
from lacre.desk.store.sittings import void_sitting
from lacre.errors import InputError
from tests.booklets import make_booklet
from tests.desk.desks import KEY, make_bench


@pytest.fixture
def marked(bench):
    first, second = bench.sit("first"), bench.sit("second")
    bench.mark(first, 12)
    bench.mark(second, 7)
    return first, second


def test_every_count_is_corrected_and_the_old_one_stays(bench, marked):
    first, second = marked
    broken = bench.sit("broken")
    bench.mark(broken, 3)
    void_sitting(bench.desk, broken, "Outage")
    later = bench.sit("later")

    void_item(bench.desk, bench.exam, 5, "Two options fit", {first.id: 11, second.id: 7})
    bench.mark(later, 6)

    file = export_counts(bench.desk, bench.exam)
    assert [(item.number, item.reason) for item in file.voided_items] == [(5, "Two options fit")]
    assert [
        [(count.correct, count.items, count.voided_item, count.reason) for count in sitting.counts]
        for sitting in file.sittings
    ] == [
        [(12, 12, None, None), (11, 11, 5, "Two options fit")],
        [(7, 12, None, None), (7, 11, 5, "Two options fit")],
        [(3, 12, None, None)],
        [(6, 11, None, None)],
    ]


@pytest.mark.parametrize("counts", [(11,), (11, 5), (11, 8), (12, 7)])
def test_one_missing_or_impossible_count_voids_nothing(bench, marked, counts):
    before = bench.files()
    corrected = {sitting.id: count for sitting, count in zip(marked, counts, strict=False)}

    with pytest.raises(InputError):
        void_item(bench.desk, bench.exam, 5, "Faulty", corrected)
    assert bench.files() == before


def test_a_disagreement_is_settled_first(bench, marked):
    bench.mark(marked[1], 8)

    with pytest.raises(InputError, match=f"{marked[1].code} disagree"):
        void_item(bench.desk, bench.exam, 5, "Faulty", {marked[0].id: 11, marked[1].id: 7})


@pytest.mark.parametrize(("number", "message"), [(5, "already void"), (13, "no item 13")])
def test_only_an_item_that_counts_can_be_voided(bench, number, message):
    void_item(bench.desk, bench.exam, 5, "Faulty", {})

    with pytest.raises(InputError, match=message):
        void_item(bench.desk, bench.exam, number, "Faulty", {})


def test_no_family_under_ten_items_has_a_count_even_by_subtraction(tmp_path):
    families = {"a": range(1, 12), "b": range(12, 24), "c": range(24, 37)}
    bench = make_bench(tmp_path / "desk", make_booklet(36, families=families))
    sitting = bench.sit(letters=KEY * 3)
    bench.mark(sitting, 24, a=7, b=8, c=9)

    void_item(bench.desk, bench.exam, 1, "Faulty", {sitting.id: 23})
    void_item(bench.desk, bench.exam, 2, "Faulty", {sitting.id: 23})

    assert [
        {name: (tally.correct, tally.items) for name, tally in count.families.items()}
        for count in bench.standing(sitting).counts[1:]
    ] == [{"a": (6, 10), "b": (8, 12), "c": (9, 13)}, {"c": (9, 13)}]
