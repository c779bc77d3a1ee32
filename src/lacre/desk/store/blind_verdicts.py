"""What the desk keeps of the blind filter: for each item that was asked, keep or drop."""

from collections.abc import Mapping
from pathlib import Path

from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.ledger import now


def replies_folder(desk: Desk, exam: Exam) -> Path:
    """Holds envelopes while the filter runs, and is deleted when it ends."""
    return desk.folder / "journals" / f"blind-{exam.id}"


def save_verdicts(desk: Desk, exam: Exam, dropped: Mapping[int, bool]) -> None:
    with desk.ledger.atomic():
        for number, drop in sorted(dropped.items()):
            verdict = "drop" if drop else "keep"
            desk.ledger.add(
                "blind_verdicts", exam=exam.id, number=number, verdict=verdict, at=now()
            )
        desk.ledger.log("blind filter finished", exam.id)


def saved_verdicts(desk: Desk, exam: Exam) -> dict[int, bool]:
    """By item number, whether to drop it. The latest verdict on an item stands."""
    query = "SELECT number, verdict FROM blind_verdicts WHERE exam = ? ORDER BY number, rowid"
    return {row["number"]: row["verdict"] == "drop" for row in desk.ledger.rows(query, exam.id)}
