"""A sitting's answers, which the ledger holds only in an envelope to the sheets key."""

from collections.abc import Mapping

from lacre.answers.kinds import Answer, is_for, load_answer
from lacre.desk.store.folder import Desk
from lacre.desk.store.giveaways import find_giveaway
from lacre.desk.store.sittings import Sitting, find_sitting
from lacre.errors import InputError
from lacre.formats.booklet import Booklet
from lacre.formats.records import damaged
from lacre.formats.sheet import Sheet
from lacre.pages.translation import N_
from lacre.secrecy.envelopes import WRITTEN_ROOM, PrivateKey, enclose, padded
from lacre.secrecy.opening import open_envelope


def finish_sitting(
    desk: Desk,
    booklet: Booklet,
    sitting: Sitting,
    answers: Mapping[str, Answer],
    *,
    seconds: float | None,
) -> Sitting:
    """Keep the sheet, once. `answers` go by item id, and a blank is left out.

    The caller has already blanked what came after the limit; `seconds` is capped at it.
    """
    items = {item.id: item for item in booklet.items}
    if booklet.exam != sitting.exam or not all(
        item in items and items[item].takes(answer) for item, answer in answers.items()
    ):
        raise InputError(N_("The sheet has an answer that this test does not offer."))
    sheet = Sheet(sitting=sitting.id, fingerprint=booklet.fingerprint, answers=dict(answers))
    room = sum(WRITTEN_ROOM if item.form else 1 for item in booklet.items)
    envelope = enclose(padded(sheet.dump(), answers=room), desk.sheets_public_key)
    with desk.ledger.atomic():
        current = find_sitting(desk, sitting.id)
        if current.finished or current.void:
            raise InputError(N_("This sitting is already finished or void, so it takes no sheet."))
        desk.ledger.add(
            "sheets",
            sitting=sitting.id,
            seconds=None if seconds is None else min(seconds, booklet.time_limit),
            oddity=find_giveaway(list(map(answers.get, items)), list(booklet.families.values())),
            envelope=envelope,
        )
        desk.ledger.log("sitting finished", sitting.exam, sitting.label)
        return find_sitting(desk, sitting.id)


def open_sheet(desk: Desk, key: PrivateKey, sitting: Sitting) -> Sheet:
    """The sheet of a finished sitting."""
    (row,) = desk.ledger.rows("SELECT envelope FROM sheets WHERE sitting = ?", sitting.id)
    name = f"{desk.ledger.path} ({sitting.code})"
    sheet = Sheet.load(open_envelope(key, row["envelope"], name), name)
    if sheet.sitting != sitting.id:
        raise damaged(name)
    return sheet


def open_answer(key: PrivateKey, envelope: bytes, options: int) -> Answer | None:
    """One that a person saved on the site. None if it is damaged, or for another key or item."""
    try:
        answer = load_answer(open_envelope(key, envelope, "an answer"))
    except ValueError:
        return None
    return answer if is_for(answer, options=options) else None
