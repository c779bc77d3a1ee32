"""Compares the cells of a folder of workbooks with what LibreOffice shows, in English.

python -m tests.site.authoring.importing.score_workbooks FOLDER
"""

import csv
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from lacre.errors import InputError
from lacre.site.authoring.importing.records import LIMITS
from lacre.site.authoring.importing.shown import Cell, UnshownError
from lacre.tables.shown.cells import Look
from lacre.tables.source import Source
from lacre.tables.workbooks import Workbook
from lacre.terms import Language

EVERY_TAB = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"
ROWS = 200


def tidy(text):
    """Without the spaces that only align it."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return re.sub(r"(?<=[-$(£€]) | (?=[)%€])", "", text)


def verdict(value, look, shown):
    cell = Cell(value, look, ".", Language.ENGLISH)
    try:
        text = "".join(run.text for run in cell.runs())
        cell.prose()
    except UnshownError:
        return "refused"
    if tidy(text) == tidy(shown):
        return "right" if tidy(text) else "blank"
    return "asked" if cell.doubt("A", text, []) else "different"


def verdicts(path, exported):
    try:
        workbook = Workbook(Source(path.name, path.read_bytes()), LIMITS)
        values = {name: workbook.values(name) for name in workbook.sheets()}
    except InputError:
        yield "files not opened"
        return
    if not (looks := workbook.looks(list(values))):
        yield "files whose formats were not read"
        return
    for name, rows in values.items():
        held = {(r, c): it for r, row in enumerate(rows, 1) for c, it in enumerate(row, 1)}
        with (exported / f"{path.stem}-{name}.csv").open(newline="", encoding="utf-8") as file:
            for down, row in enumerate(list(csv.reader(file))[:ROWS], 1):
                for across, shown in enumerate(row, 1):
                    look = looks.sheets[name].get((down, across), Look())
                    yield verdict(held.get((down, across), ""), look, shown)


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).iterdir())
    with tempfile.TemporaryDirectory() as name:
        office = ["soffice", f"-env:UserInstallation={Path(name).as_uri()}/user", "--headless"]
        command = [*office, "--convert-to", EVERY_TAB, "--outdir", name, *paths]
        subprocess.run(command, check=True, capture_output=True)
        counts = Counter(it for path in paths for it in verdicts(path, Path(name)))
    del counts["blank"]
    print(dict(counts))
