"""Writes `saved/` again: one made-up workbook as LibreOffice saves it in English and in Spanish.

    python -m tests.site.authoring.importing.save_workbooks

The CSV is the first tab as LibreOffice shows it. `typed` is what becomes of keystrokes.
"""

import subprocess
import tempfile
from datetime import date, time
from pathlib import Path

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

SAVED = Path(__file__).parent / "saved"
LOCALES = {"en": ("en-US", 1033), "es": ("es-ES", 3082)}
HEADINGS = {
    "en": ("question", "answer", "kind", "unit", "significant figures"),
    "es": ("pregunta", "respuesta", "tipo", "unidad", "cifras"),
}
AS_SHOWN = "csv:Text - txt - csv (StarCalc):59,34,76,1,,0,false,true,true"
PROFILE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{0}</value></prop></item>
<item oor:path="/org.openoffice.Office.Linguistic/General">
<prop oor:name="DefaultLocale"><value>{0}</value></prop></item>
</oor:items>"""

DOLLARS, EUROS = '"$"#,##0.00', "#,##0.00\\ [$€-C0A]"
ACCOUNTS = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
FORMATTED = [
    (1 / 3, "# ?/?"), (2.75, "# ??/??"), (1.5, "?/?"), (0.375, "# ?/8"), (-0.5, "# ?/?"),
    (12.5, DOLLARS), (1234.5, EUROS), (-1234.5, ACCOUNTS), (0, ACCOUNTS), (-3, "0;[Red]\\-0"),
    (0.5, "0%"), (0.125, "0.0%"), (3, "0.00"), (2.675, "0.00"), (0.999, "0.00"), (2.5, "0"),
    (1500, "#,##0"), (1234567.891, "#,##0.00"), (6.02e23, "0.00E+00"), (0.00012, "0.0E+00"),
    (7, "00000"), (5551234, "000\\-0000"), (2.5, '0.0" kg"'), (9.8, 'General" m/s"'),
    (2500000, '0.0,,"M"'), (4, "\\+0;\\-0"), (0.25, "#.00"), (1.5, "0.##"),
    ("=0.1+0.2", "General"), (12.5, "General"), (-7, "General"), (1500, "General"),
    ("=1/4", "0%"), ('="a"&"b"', "General"), (True, "General"), ("=1>2", "General"),
    (9.999, "0.00E+00"), (-12.5, DOLLARS), (3, "# ?/?"), (1.005, "0.00"), (0.333, "# ?/?"),
    ("007", "@"), (date(1969, 7, 20), "dd/mm/yyyy"), (time(10, 30), "hh:mm"),
]  # fmt: skip


def rich(*runs):
    """A run is a text, or a pair of text and font."""
    blocks = (it if isinstance(it, str) else TextBlock(InlineFont(**it[1]), it[0]) for it in runs)
    return CellRichText(*blocks)


UP, DOWN = {"vertAlign": "superscript"}, {"vertAlign": "subscript"}
KEYS = {
    "third": (1 / 3, "# ?/?"),
    "mixed": (-2.75, "# ?/?"),
    "half": (0.5, "0%"),
    "three": (3, "0.00"),
    "price": (12.5, DOLLARS),
    "debt": (-1234.5, ACCOUNTS),
    "euros": (1234.5, EUROS),
    "thousands": (1500, "#,##0"),
    "decimals": (1.234, "General"),
    "sum": ("=0.1+0.2", "General"),
    "avogadro": (6.02e23, "0.00E+00"),
    "million": (rich("10", ("6", UP)), "General"),
    "power": (rich("2", ("1/2", UP)), "General"),
    "rounded": ("=1/3", "0.00"),
    "endless": ("=2/3", "General"),
}


def fill(sheet, head, rows):
    """A pair is a value and its format."""
    for down, row in enumerate([head, *rows], 1):
        for across, given in enumerate(row, 1):
            value, code = given if isinstance(given, tuple) else (given, "General")
            sheet.cell(down, across, value).number_format = code
    for column in "ABCDE":
        sheet.column_dimensions[column].width = 30
    return sheet


def workbook(language):
    question, answer, *asking = HEADINGS[language]
    head = [question, "A", "B", answer]
    book = openpyxl.Workbook()
    book.active.title = "Formats"
    fill(book.active, head, [[f"F{n}", it, "other", it] for n, it in enumerate(FORMATTED)])
    keys = [[name, given, "number"] for name, given in KEYS.items()]
    keys.append(["speed", (36, '0" km/h"'), "quantity", rich("m s", ("-1", UP)), (3, "0.00")])
    fill(book.create_sheet("Keys"), [question, answer, *asking], keys)
    odd = [
        [rich("x", ("2", UP), " for $12.50 or $3"), rich("H", ("2", DOWN), "O"), "salt", "H2O"],
        [
            rich("The 1", ("st", UP), " v", ("max", DOWN)),
            rich("10", ("-6", UP)),
            rich(("2", UP)),
            "A",
        ],
        ["struck", rich("red ", ("blue", {"strike": True})), "green", "A"],
        ["error", "=1/0", "green", "A"],
        ["symbols", rich("2", ("p", {"rFont": "Symbol"})), "green", "A"],
        ["by value", (12.5, DOLLARS), (3, DOLLARS), 12.5],
        [rich("Which is ", ("not", {"u": "single"}), "?"), "red", "green", "A", "=1/0"],
    ]
    fill(book.create_sheet("Odd"), [*head, "notes"], odd)
    return book


def with_hidden_cells():
    """Row 3 is hidden, and so are the answers and the option C, which only row 5 has."""
    book = openpyxl.Workbook()
    rows = [[f"H{n}", "red", "blue", "grey" if n == 5 else None, "A"] for n in range(2, 6)]
    sheet = fill(book.active, ["question", "A", "B", "C", "answer"], rows)
    sheet.row_dimensions[3].hidden = True
    sheet.column_dimensions.group("D", "E", hidden=True)
    return book


def save(language, folder):
    locale, number = LOCALES[language]
    (folder / "user").mkdir()
    (folder / "user/registrymodifications.xcu").write_text(PROFILE.format(locale))
    office = ["soffice", f"-env:UserInstallation={folder.as_uri()}", "--headless"]

    def convert(source, kind, *options):
        command = [*office, *options, "--convert-to", kind, "--outdir", SAVED, source]
        subprocess.run(command, check=True, capture_output=True)

    source = folder / f"shown-{language}.xlsx"
    workbook(language).save(source)
    for kind in ("xlsx", "ods", "xls", AS_SHOWN):
        convert(source, kind)
    if language == "en":
        with_hidden_cells().save(folder / "hidden.xlsx")
        for kind in ("xlsx", "ods", "xls"):
            convert(folder / "hidden.xlsx", kind)
    question, answer, *_ = HEADINGS[language]
    typed = folder / f"typed-{language}.txt"
    typed.write_text(f"{question};A;B;C;{answer}\nheads;1/2/26;3:4;50%;1/2/26\n")
    for kind in ("xlsx", AS_SHOWN):
        convert(typed, kind, f"--infilter=Text - txt - csv (StarCalc):59,34,76,1,,{number},,true")


if __name__ == "__main__":
    for language in LOCALES:
        with tempfile.TemporaryDirectory() as folder:
            save(language, Path(folder))
