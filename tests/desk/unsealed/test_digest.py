import pytest

from lacre.desk.marking.export import export_counts
from lacre.desk.unsealed.digest import mark_by_digest, void_by_digest
from lacre.errors import InputError
from lacre.secrecy.envelopes import PrivateKey
from tests.booklets import make_booklet
from tests.desk.desks import KEY, make_bench, with_mistakes


def digest(bench, seals_key=None):
    return mark_by_digest(bench.desk, bench.key, seals_key or bench.seals_key, bench.exam)


def uses(bench):
    return [one["detail"] for one in bench.desk.ledger.entries() if "seals key" in one["action"]]


def test_waiting_sheets_are_counted_and_the_key_is_said_to_be_open(bench):
    bench.bring(bench.seals())
    sheets = [KEY, with_mistakes(KEY, {1, 5, 12}), KEY[:7] + "-----"]
    sittings = [bench.sit(f"model-{n}", letters) for n, letters in enumerate(sheets)]
    bench.mark(bench.sit("by hand"), 11)
    bench.begin("unfinished")
    assert not export_counts(bench.desk, bench.exam).key_opened

    assert list(digest(bench)) == [sitting.id for sitting in sittings]
    assert digest(bench) == {}

    file = export_counts(bench.desk, bench.exam)
    assert [[(c.correct, c.marking) for c in sitting.counts] for sitting in file.sittings] == [
        [(12, "digest")],
        [(9, "digest")],
        [(7, "digest")],
        [(11, "hand")],
        [],
    ]
    assert file.key_opened
    assert uses(bench) == ["digest marking"] * 2


def test_families_have_their_own_counts(tmp_path):
    bench = make_bench(tmp_path / "desk", make_booklet(24, families={"easy": range(1, 11)}))
    bench.bring(bench.seals(KEY * 2))
    sitting = bench.sit(letters=with_mistakes(KEY * 2, {10, 11, 12}))

    digest(bench)

    (count,) = bench.standing(sitting).counts
    assert (count.correct, count.families["easy"].correct) == (21, 9)


def test_without_seals_or_with_another_key_nothing_is_marked(bench):
    sitting = bench.sit()

    with pytest.raises(InputError, match="does not have the seals"):
        digest(bench)
    bench.bring(bench.seals())
    with pytest.raises(InputError, match="need a key that was not given"):
        digest(bench, PrivateKey.generate())
    assert (bench.history(sitting), bench.exam.key_opened) == ([], False)
    assert uses(bench) == ["digest marking"]


def test_a_use_that_fails_is_logged_all_the_same(bench):
    bench.bring(bench.seals(public_key=PrivateKey.generate().public))
    sitting = bench.sit()

    with pytest.raises(InputError, match="need a key that was not given"):
        digest(bench)
    assert (bench.history(sitting), uses(bench)) == ([], ["digest marking"])


def test_the_seals_say_who_loses_a_point_for_a_void_item(bench):
    bench.bring(bench.seals())
    right, wrong = bench.sit("right"), bench.sit("wrong", with_mistakes(KEY, {3}))
    digest(bench)

    void_by_digest(bench.desk, bench.key, bench.seals_key, bench.exam, 3, "Unclear plate")
    later = bench.sit("later")
    digest(bench)

    assert bench.history(right) == [(12, 12), (11, 11)]
    assert bench.history(wrong) == [(11, 12), (11, 11)]
    assert bench.history(later) == [(11, 11)]
    assert uses(bench) == ["digest marking", "voiding item 3", "digest marking"]


def test_the_seals_cannot_say_how_a_person_marked(bench):
    bench.bring(bench.seals())
    bench.mark(bench.sit(), 12)

    with pytest.raises(InputError, match="lacre desk mark"):
        void_by_digest(bench.desk, bench.key, bench.seals_key, bench.exam, 3, "Unclear plate")
    assert not bench.exam.key_opened
