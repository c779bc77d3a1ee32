"""People's sheets at the desk. A code is a label: two people may have the same one."""

from datetime import UTC, datetime

from lacre.answers.kinds import Choice
from lacre.desk.marking.export import export_counts
from lacre.desk.research.difficulty import responses_of
from lacre.desk.store import sittings
from lacre.desk.store.site_sheets import import_sheets
from lacre.formats.counts import Void
from lacre.formats.records import new_id
from lacre.formats.sheet import SheetsFile, SiteSheet
from lacre.secrecy.envelopes import enclose_answer

NOW = datetime.now(UTC)


def sheet(bench, code="P-3FA91C", items=12, **fields):
    answers = {
        item.id: enclose_answer(Choice(index=number % 6), bench.key.public)
        for number, item in enumerate(bench.booklet.items[:items])
    }
    same = {"presentation": "vision", "started": NOW, "seconds": 5}
    return SiteSheet(sitting=new_id(), pseudonym=code, answers=answers, **same, **fields)


def bring(bench, *sheets):
    file = SheetsFile(exam=bench.exam.id, fingerprint=bench.exam.fingerprint, sheets=sheets)
    return import_sheets(bench.desk, bench.key, file, "winter.sheets.age").added


def test_people_with_one_code_stay_apart(bench):
    voided, one, two = sheet(bench, void=Void(reason="A cut.", at=NOW)), sheet(bench), sheet(bench)

    assert [bring(bench, voided, one), bring(bench, voided, one, two)] == [2, 1]

    _, first, second = sittings.list_sittings(bench.desk, bench.exam)
    bench.mark(first, 7)
    bench.mark(second, 9)
    exported = export_counts(bench.desk, bench.exam).sittings[1:]
    assert [(it.id, it.entrant.name, it.counts[0].correct) for it in exported] == [
        (one.sitting, "P-3FA91C", 7),
        (two.sitting, "P-3FA91C", 9),
    ]
    grids = {it.id: dict.fromkeys(bench.exam.numbers, True) for it in (first, second)}
    assert responses_of(bench.desk, bench.exam, grids).scores.shape == (2, 12)


def test_a_sheets_own_code_is_drawn_again_if_it_is_taken(bench, monkeypatch):
    monkeypatch.setattr(sittings, "_CODE_LETTERS", "CD")

    bring(bench, *(sheet(bench, items=0) for _ in range(32)))

    assert len({it.code for it in sittings.list_sittings(bench.desk, bench.exam)}) == 32
