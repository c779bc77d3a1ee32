import json
from datetime import UTC, datetime

from typer.testing import CliRunner

from lacre.cli.commands import app
from lacre.cli.desk import importing
from lacre.desk.store.counts import MarkingStage, standings
from lacre.desk.store.exams import find_exam
from lacre.formats.records import new_id
from lacre.formats.sheet import SheetsFile, SiteSheet
from tests.booklets import make_booklet
from tests.desk.desks import make_bench


def test_hundreds_of_sheets_come_in_once_even_when_named_before_their_booklet(
    tmp_path, monkeypatch
):
    bench, booklet = make_bench(tmp_path / "desk"), make_booklet(2)
    same = {"presentation": "vision", "started": datetime.now(UTC), "seconds": 5, "answers": {}}
    sheets = [SiteSheet(sitting=new_id(), pseudonym=f"P-{n}", **same) for n in range(500)]
    files = {
        tmp_path / "a.sheets.age": SheetsFile(
            exam=booklet.exam, fingerprint=booklet.fingerprint, sheets=sheets
        ),
        tmp_path / "a.booklet.age": booklet,
    }
    for file, document in files.items():
        file.write_bytes(bench.envelope(document))
    monkeypatch.setattr(importing, "unlock", lambda *_: bench.key)
    words = ["desk", "import", "--desk", str(bench.desk.folder), *map(str, files)]

    first, again = CliRunner().invoke(app, [*words, "--json"]), CliRunner().invoke(app, words)

    row = json.loads(first.stdout)["imported"][1]
    assert [row[name] for name in ("kind", "new", "added", "odd")] == ["sheets", True, 500, 500]
    assert "already has the sheets" in again.stdout
    held = standings(bench.desk, find_exam(bench.desk, booklet.exam))
    assert [one.stage for one in held] == [MarkingStage.WAITING] * 500
