"""Which items a sheet got right. Kept only on purpose, in an envelope, and each use is logged."""

from collections.abc import Collection, Mapping
from typing import TypeAlias

from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.ledger import now
from lacre.desk.store.sittings import Sitting
from lacre.formats.records import damaged
from lacre.formats.sheet import Grid
from lacre.secrecy.envelopes import PrivateKey, enclose
from lacre.secrecy.opening import open_envelope

Grids: TypeAlias = dict[str, dict[int, bool]]
"""By sitting, then by item number. A blank is False; void items and sittings are left out.

So is an answer that the seals could not read and that nobody has decided.
"""

_LIVE = "FROM grids JOIN sittings ON sittings.id = sitting WHERE exam = ? AND void_at IS NULL"
_BYTES_AN_ITEM = 16


def keep_grid(desk: Desk, sitting: Sitting, right: Mapping[int, bool]) -> None:
    """A sitting's newest grid is the one that is used."""
    document = Grid(sitting=sitting.id, right=dict(right)).dump()
    # "true" is shorter than "false", so the length alone would tell something.
    document = document.ljust(256 + _BYTES_AN_ITEM * len(right))
    with desk.ledger.atomic():
        envelope = enclose(document, desk.sheets_public_key)
        desk.ledger.add("grids", sitting=sitting.id, envelope=envelope, at=now())
        desk.ledger.log("grid kept", sitting.exam, f"sheet {sitting.code}")


def sittings_with_grids(desk: Desk, exam: Exam) -> set[str]:
    return {row["sitting"] for row in desk.ledger.rows(f"SELECT sitting {_LIVE}", exam.id)}


def kept_grids(
    desk: Desk, key: PrivateKey, exam: Exam, purpose: str, only: Collection[str] | None = None
) -> Grids:
    query = f"SELECT sitting, envelope {_LIVE} ORDER BY grids.rowid"
    rows = [it for it in desk.ledger.rows(query, exam.id) if only is None or it["sitting"] in only]
    newest = {row["sitting"]: row["envelope"] for row in rows}
    if newest:
        desk.ledger.log("grids used", exam.id, purpose)
    grids, file, numbers = {}, desk.ledger.path, set(exam.numbers)
    for sitting, envelope in newest.items():
        grid = Grid.load(open_envelope(key, envelope, file), file)
        if grid.sitting != sitting:
            raise damaged(file)
        grids[sitting] = {n: is_right for n, is_right in grid.right.items() if n in numbers}
    return grids
