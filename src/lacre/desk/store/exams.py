"""The tests that the desk holds."""

import json
import sqlite3
from dataclasses import dataclass

from lacre.desk.store.folder import Desk
from lacre.errors import InputError
from lacre.formats.counts import VoidedItem, name_key
from lacre.formats.families import MIN_FAMILY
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
