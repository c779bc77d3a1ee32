"""The desk is killed at every step of an import, a run and a marking, and runs out of disk."""

import multiprocessing
import os
import resource
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import pytest

from lacre.desk.marking.marks import HandCount, Outcome, save_markings
from lacre.desk.store.booklets import import_file, open_booklet
from lacre.desk.store.counts import standings
from lacre.desk.store.exams import list_exams
from lacre.desk.store.folder import open_desk
from lacre.desk.store.ledger import Ledger
from lacre.desk.store.sheets import open_sheet
from lacre.desk.store.sittings import list_sittings
from lacre.desk.unsealed.digest import mark_by_digest
from lacre.errors import InputError, LacreError
from tests.booklets import make_booklet
from tests.desk.desks import KEY, with_mistakes
from tests.desk.problems import make_problems, reply_with
from tests.processes import PATIENCE

REPLIES = ("Answer: B", r"\boxed{1/2}", r"\boxed{x}", r"\boxed{10}")


def in_a_child(work):
    """Its exit status."""
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(PATIENCE)
    return child.exitcode


def die_at(step):
    """From now on, `kill -9` this process at that write: of SQL, a commit or a file's sync."""
    steps, connect, fsync = count(1), Ledger._connect, os.fsync

    def tick(statement="COMMIT"):
        if statement.startswith(("INSERT", "UPDATE", "COMMIT")) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(ledger):
        connection = connect(ledger)
        is_writing = []

        def trace(statement):
            is_writing.extend([True] * (statement == "BEGIN IMMEDIATE"))
            if is_writing:
                tick(statement)

        connection.set_trace_callback(trace)
        return connection

    Ledger._connect = traced
    os.fsync = lambda descriptor: (tick(), fsync(descriptor), tick())


def after_each_kill(bench, work, folder):
    """Yield a copy of the desk for every moment at which `work` could be killed."""
    for step in count(1):
        copy = replace(
            bench, desk=open_desk(shutil.copytree(bench.desk.folder, folder / f"{step}"))
        )
        status = in_a_child(lambda step=step, copy=copy: (die_at(step), work(copy)))
        if status == 0:
            assert step > 4
            return
        assert status == -signal.SIGKILL
        copy.desk.ledger.check()
        yield copy


def counts(bench):
    return [[it.correct for it in entry.counts] for entry in standings(bench.desk, bench.exam)]


def test_an_import_is_whole_or_absent_and_can_be_run_again(bench, tmp_path):
    booklet = make_booklet(3, title="Spring")

    for copy in after_each_kill(bench, lambda it: it.bring(booklet), tmp_path):
        assert all(open_booklet(copy.desk, copy.key, exam) for exam in list_exams(copy.desk))
        copy.bring(booklet)
        assert open_booklet(copy.desk, copy.key, list_exams(copy.desk)[1]) == booklet


@pytest.mark.slow
def test_a_run_resumes_to_the_same_sheet_on_one_attempt(tmp_path):
    bench = make_problems(tmp_path / "desk")

    for copy in after_each_kill(bench, lambda it: reply_with(it, "m", *REPLIES), tmp_path):
        sitting = reply_with(copy, "m", *REPLIES)
        assert list_sittings(copy.desk, copy.exam) == [sitting]
        assert len(open_sheet(copy.desk, copy.key, sitting).answers) == len(REPLIES)


@pytest.mark.parametrize("way", ["hand", "digest"])
@pytest.mark.slow
def test_a_marking_saves_every_count_or_none(bench, tmp_path, way):
    bench.bring(bench.seals())
    sittings = [bench.sit(f"m{n}", with_mistakes(KEY, range(n + 1))) for n in range(3)]

    def mark(it):
        if way == "digest":
            return mark_by_digest(it.desk, it.key, it.seals_key, it.exam)
        marked = [HandCount(sitting.id, 0, 12 - n) for n, sitting in enumerate(sittings)]
        return save_markings(it.desk, it.exam, marked, items=12)

    for copy in after_each_kill(bench, mark, tmp_path):
        assert counts(copy) == [[], [], []]
        mark(copy)
        assert counts(copy) == [[12], [11], [10]]


def test_on_a_full_disk_each_write_fails_clearly_and_changes_nothing(bench):
    sitting, booklet = bench.sit(), make_booklet(3, title="Spring")
    before = bench.files()

    def try_to_write():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        with pytest.raises(LacreError, match="Cannot write"):
            bench.bring(booklet)
        with pytest.raises(LacreError, match="Nothing was changed"):
            bench.mark(sitting, 12)

    assert in_a_child(try_to_write) == 0
    assert bench.files() == before
    assert bench.mark(sitting, 12) == Outcome.SAVED


def test_of_two_operators_who_mark_one_sheet_at_once_one_is_told(bench):
    sitting = bench.sit()

    def mark(correct):
        desk = open_desk(bench.desk.folder)
        return save_markings(desk, bench.exam, [HandCount(sitting.id, 0, correct)], items=12)[0]

    with ThreadPoolExecutor(2) as pool:
        outcomes = dict(zip(pool.map(mark, (11, 12)), (11, 12), strict=True))

    assert set(outcomes) == {Outcome.SAVED, Outcome.STALE}
    assert counts(bench) == [[outcomes[Outcome.SAVED]]]


def test_no_cut_or_altered_byte_of_a_file_from_the_site_is_imported(bench):
    whole, before = bench.envelope(bench.seals()), bench.files()

    for place in range(0, len(whole), 97):
        for spoiled in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :],
        ):
            with pytest.raises(InputError, match=r"winter\.seals\.age"):
                import_file(bench.desk, bench.key, spoiled, "winter.seals.age")

    assert bench.files() == before
