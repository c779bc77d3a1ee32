"""The tests that the desk holds, and the files that bring them."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lacre.desk.store.folder import Desk
from lacre.errors import InputError
from lacre.files import read_file, write_whole
from lacre.formats.booklet import MAX_BOOKLET_BYTES, Booklet
from lacre.formats.counts import VoidedItem, name_key
from lacre.formats.families import MIN_FAMILY
from lacre.formats.seals import SealsFile
from lacre.formats.sheet import SheetsFile
from lacre.secrecy.envelopes import PrivateKey
from lacre.terms import Language, Presentation

MIN_PREFIX = 4


@dataclass(frozen=True)
class Exam:
    """What the ledger knew of a test when asked. For its items, see `open_booklet`."""

    id: str
    fingerprint: str
    title: str
    language: Language
    time_limit: int
    items: int
    presentations: tuple[Presentation, ...]
    families: dict[str, list[int]]
    voided: tuple[VoidedItem, ...]
    key_opened: bool

    @property
    def numbers(self) -> list[int]:
        """The items that count, from 1."""
        voided = {item.number for item in self.voided}
        return [number for number in range(1, self.items + 1) if number not in voided]

    @property
    def counted_families(self) -> dict[str, list[int]]:
        """Families that keep a count: voiding may leave one, or the remainder, too small."""
        kept = self.families
        # One voiding at a time, so that a family once dropped never comes back.
        for gone, item in enumerate(self.voided, 1):
            left = {name: [n for n in items if n != item.number] for name, items in kept.items()}
            kept = {name: items for name, items in left.items() if len(items) >= MIN_FAMILY}
            if kept and 0 < self.items - gone - sum(map(len, kept.values())) < MIN_FAMILY:
                del kept[min(kept, key=lambda name: len(kept[name]))]
        return kept

    def check_presentation(self, wanted: Presentation) -> None:
        if wanted not in self.presentations:
            raise InputError(
                "“{title}” has no {wanted} presentation. Use {offered}.",
                title=self.title,
                wanted=wanted,
                offered=" or ".join(self.presentations),
            )


@dataclass(frozen=True)
class Imported:
    exam: Exam
    kind: str  # "booklet" or "seals"
    new: bool


def list_exams(desk: Desk) -> list[Exam]:
    return [_exam(desk, row) for row in desk.ledger.rows("SELECT * FROM exams ORDER BY rowid")]


def get_exam(desk: Desk, exam_id: str) -> Exam | None:
    rows = desk.ledger.rows("SELECT * FROM exams WHERE id = ?", exam_id)
    return _exam(desk, rows[0]) if rows else None


def find_exam(desk: Desk, wanted: str | None = None) -> Exam:
    """By title or by the start of its id; with nothing wanted, the desk's only test."""
    exams = list_exams(desk)
    if not exams:
        raise InputError("The desk has no test yet. Bring one with `lacre desk import FILE`.")
    found = exams
    if wanted is not None:
        key = name_key(wanted)
        found = [exam for exam in exams if name_key(exam.title) == key] or [
            exam for exam in exams if len(key) >= MIN_PREFIX and exam.id.startswith(key)
        ]
    if len(found) == 1:
        return found[0]
    choices = ", ".join(f"“{exam.title}” ({exam.id[:8]})" for exam in found or exams)
    if found:
        raise InputError("Name one test, by its title or id: {choices}.", choices=choices)
    raise InputError(
        "The desk has no test “{wanted}”. It has: {choices}.", wanted=wanted, choices=choices
    )


def import_file(desk: Desk, key: PrivateKey, envelope: bytes, file: object) -> Imported:
    """Keep a booklet or a test's seals, still in its envelope. `file` names it in errors."""
    contents = key.open(envelope, file)
    if SealsFile.is_format_of(contents):
        return _import_seals(desk, key, SealsFile.load(contents, file), envelope, file)
    return _import_booklet(desk, key, Booklet.load(contents, file), envelope, file)


def exam_of(desk: Desk, document: SealsFile | SheetsFile, file: object) -> Exam:
    exam = get_exam(desk, document.exam)
    if exam is None:
        raise InputError(
            "{file} is for a test that this desk lacks. Import its booklet first.", file=file
        )
    _check_belongs(exam, document.fingerprint, file)
    return exam


def open_booklet(desk: Desk, key: PrivateKey, exam: Exam) -> Booklet:
    file = _booklet_file(desk, exam.id)
    booklet = Booklet.load(key.open(read_file(file, MAX_BOOKLET_BYTES), file), file)
    _check_belongs(exam, booklet.fingerprint, file)
    return booklet


def has_seals(desk: Desk, exam: Exam) -> bool:
    return _seals_file(desk, exam.id).exists()


def stored_seals(desk: Desk, key: PrivateKey, exam: Exam) -> SealsFile:
    """Still sealed: nothing can be compared with them without the seals key."""
    file = _seals_file(desk, exam.id)
    seals = SealsFile.load(key.open(read_file(file, MAX_BOOKLET_BYTES), file), file)
    _check_belongs(exam, seals.fingerprint, file)
    return seals


def _import_booklet(
    desk: Desk, key: PrivateKey, booklet: Booklet, envelope: bytes, file: object
) -> Imported:
    with desk.ledger.atomic():
        if known := get_exam(desk, booklet.exam):
            _check_belongs(known, booklet.fingerprint, file)
        # The file goes first: without its row it is ignored, and replaced by the next import.
        kept = _booklet_file(desk, booklet.exam)
        if not (known and kept.is_file() and key.fits(read_file(kept, MAX_BOOKLET_BYTES))):
            write_whole(kept, envelope)
        if not known:
            desk.ledger.add(
                "exams",
                id=booklet.exam,
                fingerprint=booklet.fingerprint,
                title=booklet.title,
                language=booklet.language,
                time_limit=booklet.time_limit,
                items=len(booklet.items),
                presentations=json.dumps(booklet.presentations),
                families=json.dumps(booklet.families),
            )
            desk.ledger.log("booklet imported", booklet.exam)
        return Imported(find_exam(desk, booklet.exam), "booklet", new=not known)


def _import_seals(
    desk: Desk, key: PrivateKey, seals: SealsFile, envelope: bytes, file: object
) -> Imported:
    exam = exam_of(desk, seals, file)
    if set(seals.seals) != {item.id for item in open_booklet(desk, key, exam).items}:
        raise InputError("{file} does not have one seal per item. Export it again.", file=file)
    with desk.ledger.atomic():
        new = True
        with suppress(InputError):  # missing or damaged
            held = stored_seals(desk, key, exam)
            # Seals are never replaced, but the same ones may come again with their keys named.
            new = held.seals == seals.seals and len(held.sealed_to) < len(seals.sealed_to)
        if new:
            write_whole(_seals_file(desk, exam.id), envelope)
            desk.ledger.log("seals imported", exam.id)
    return Imported(exam, "seals", new)


def _check_belongs(exam: Exam, fingerprint: str, file: object) -> None:
    if fingerprint != exam.fingerprint:
        raise InputError(
            "{file} does not match the fingerprint of “{title}”, and an opened test cannot "
            "change. Export it again.",
            file=file,
            title=exam.title,
        )


def _booklet_file(desk: Desk, exam_id: str) -> Path:
    return desk.folder / "booklets" / f"{exam_id}.age"


def _seals_file(desk: Desk, exam_id: str) -> Path:
    return desk.folder / "seals" / f"{exam_id}.age"


def _exam(desk: Desk, row: sqlite3.Row) -> Exam:
    voided = desk.ledger.rows(
        "SELECT number, reason, at FROM voided_items WHERE exam = ? ORDER BY rowid", row["id"]
    )
    return Exam(
        id=row["id"],
        fingerprint=row["fingerprint"],
        title=row["title"],
        language=Language(row["language"]),
        time_limit=row["time_limit"],
        items=row["items"],
        presentations=tuple(map(Presentation, json.loads(row["presentations"]))),
        families=json.loads(row["families"]),
        voided=tuple(VoidedItem(**item) for item in voided),
        key_opened=bool(desk.ledger.rows("SELECT 1 FROM key_openings WHERE exam = ?", row["id"])),
    )
