"""What the seals made of a sheet whose unread answers await a person.

Beside the final count, a part count would tell how those answers were decided. So it is kept in an
envelope, and the ledger's triggers erase it once the sheet has a count or is void. They do so too
when an item is voided, since it cannot say whether that item was among the right ones.
"""

from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.sittings import Sitting
from lacre.formats.records import damaged
from lacre.formats.sheet import PartCount
from lacre.secrecy.envelopes import PrivateKey, enclose
from lacre.secrecy.opening import open_envelope


def keep_part_count(desk: Desk, exam: Exam, sitting: Sitting, part: PartCount) -> None:
    """It replaces any earlier one, and has the length of the longest that the test allows."""
    numbers = tuple(exam.numbers)
    longest = PartCount(
        sitting=sitting.id,
        unread=numbers,
        correct=exam.items,
        families=dict.fromkeys(part.families, exam.items),
        right=numbers,
    )
    envelope = enclose(part.dump().ljust(len(longest.dump()) + len("null")), desk.sheets_public_key)
    with desk.ledger.atomic() as connection:
        connection.execute("DELETE FROM part_counts WHERE sitting = ?", (sitting.id,))
        unread = len(part.unread)
        desk.ledger.add("part_counts", sitting=sitting.id, unread=unread, envelope=envelope)
        desk.ledger.log("unread answers left to decide", exam.id, f"sheet {sitting.code}: {unread}")


def open_part_count(desk: Desk, key: PrivateKey, sitting: Sitting) -> PartCount | None:
    rows = desk.ledger.rows("SELECT envelope FROM part_counts WHERE sitting = ?", sitting.id)
    if not rows:
        return None
    name = f"{desk.ledger.path} ({sitting.code})"
    part = PartCount.load(open_envelope(key, rows[0]["envelope"], name), name)
    if part.sitting != sitting.id:
        raise damaged(name)
    return part
