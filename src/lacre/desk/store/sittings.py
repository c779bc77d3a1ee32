"""Attempts at a test, from the first showing to the sheet.

    attempt = live_sitting(desk, exam, entrant, mode, presentation)    # to resume, or else:
    attempt = begin_sitting(desk, exam, entrant, mode, presentation, method, provider=host)
    log_showing(desk, exam, host, attempt)                             # before any item leaves
    finish_sitting(desk, booklet, attempt, {item.id: Choice(index=2)}, seconds=81.5)

Wrap several calls in `with desk.ledger.atomic():` to make them one step.
"""

import json
import secrets
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lacre.answers.kinds import Answer
from lacre.desk.store.exams import MIN_PREFIX, Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.ledger import now
from lacre.desk.store.oddity import Oddity, find_oddity
from lacre.errors import InputError
from lacre.fields import MAX_NAME, MAX_REASON, one_line
from lacre.formats.booklet import Booklet
from lacre.formats.counts import Entrant, Showing, Void, name_key
from lacre.formats.records import new_id
from lacre.formats.sheet import Sheet
from lacre.pages.translation import N_
from lacre.secrecy.envelopes import WRITTEN_ROOM, PrivateKey, enclose, padded
from lacre.terms import EntrantKind, Method, Mode, Presentation

# No vowels, so that no word is spelled, and nothing that looks like another character.
_CODE_LETTERS = "CDFHJKMNPRTVWX34679"

# A provider may also have been shown the test between a sitting's start and its own showing.
_ATTEMPTS = """
    SELECT s.*, sheets.seconds, sheets.oddity, sheets.sitting IS NOT NULL AS finished,
        s.shown_before OR EXISTS (
            SELECT 1 FROM showings WHERE exam = s.exam AND shown_to_key = s.provider_key
            AND rowid < (SELECT min(rowid) FROM showings WHERE sitting = s.id)
        ) AS seen
    FROM sittings s LEFT JOIN sheets ON sheets.sitting = s.id
"""


@dataclass(frozen=True)
class Attempt:
    """A sitting as the ledger had it when asked. `code`, `settings` and `oddity` stay private."""

    id: str
    exam: str
    code: str
    entrant: Entrant
    provider: str | None
    shown_before: bool
    mode: Mode
    presentation: Presentation
    method: Method
    started: datetime
    settings: dict[str, Any]
    finished: bool
    seconds: float | None
    oddity: Oddity | None
    void: Void | None

    @property
    def label(self) -> str:
        return f"{self.entrant.name} ({self.mode}, {self.presentation})"


def list_sittings(desk: Desk, exam: Exam) -> list[Attempt]:
    """Every attempt, oldest first."""
    return _attempts(desk, "s.exam = ?", exam.id)


def find_sitting(desk: Desk, wanted: str) -> Attempt:
    """By its id, or the start of it."""
    prefix = wanted.strip().lower()
    # A range, which the index serves: "g" sorts after every hexadecimal digit.
    found = _attempts(desk, "s.id >= ? AND s.id < ?", prefix, prefix + "g")
    if len(found) != 1 or len(prefix) < MIN_PREFIX:
        raise InputError(
            "“{wanted}” is not the id of one sitting. `lacre desk status` lists them.",
            wanted=wanted,
        )
    return found[0]


def live_sitting(
    desk: Desk, exam: Exam, entrant: Entrant, mode: Mode, presentation: Presentation
) -> Attempt | None:
    """The attempt, finished or not, that stands in the way of beginning this one."""
    person = entrant.kind == EntrantKind.PERSON
    condition = "s.exam = ? AND name_key = ? AND (kind = 'person') = ? AND void_at IS NULL"
    for attempt in _attempts(desk, condition, exam.id, name_key(entrant.name), person):
        if person or (attempt.mode, attempt.presentation) == (mode, presentation):
            return attempt
    return None


def begin_sitting(
    desk: Desk,
    exam: Exam,
    entrant: Entrant,
    mode: Mode,
    presentation: Presentation,
    method: Method,
    *,
    provider: str | None = None,
    settings: Mapping[str, object] | None = None,
    sitting_id: str | None = None,
    started: datetime | None = None,
) -> Attempt:
    """Spend the entrant's one attempt. From here on it is in every counts file.

    `provider` is whoever will see the items. `settings` is JSON for the runner's own use: it is
    never exported, but it is not encrypted, so it must hold no credential, item or reply.
    `sitting_id` and `started` are for a sitting that began on the site.
    """
    if presentation not in exam.presentations:
        raise InputError(
            "“{title}” has no {wanted} presentation. Use {offered}.",
            title=exam.title,
            wanted=presentation,
            offered=" or ".join(exam.presentations),
        )
    provider = None if provider is None else _name(provider)
    sitting_id = sitting_id or new_id()
    with desk.ledger.atomic():
        if earlier := live_sitting(desk, exam, entrant, mode, presentation):
            raise InputError(
                "{entrant} already has a sitting of “{title}”, and a test is sat once. If an "
                "outage broke it, void it with `lacre desk void {id} --reason TEXT`.",
                entrant=earlier.label,
                title=exam.title,
                id=earlier.id[:8],
            )
        desk.ledger.add(
            "sittings",
            id=sitting_id,
            exam=exam.id,
            code=_unused_code(desk),
            kind=entrant.kind,
            name=entrant.name,
            name_key=name_key(entrant.name),
            provider=provider,
            provider_key=provider and name_key(provider),
            shown_before=provider is not None and was_shown(desk, exam, provider),
            mode=mode,
            presentation=presentation,
            method=method,
            started=started.astimezone(UTC).isoformat() if started else now(),
            settings=json.dumps(dict(settings or {})),
        )
        attempt = find_sitting(desk, sitting_id)
        desk.ledger.log("sitting begun", exam.id, attempt.label)
    return attempt


def journal_file(desk: Desk, attempt: Attempt) -> Path:
    """A path that is the sitting's own. Write only envelopes to `desk.sheets_public_key` there."""
    return desk.folder / "journals" / f"{attempt.id}.journal"


def was_shown(desk: Desk, exam: Exam, to: str) -> bool:
    query = "SELECT 1 FROM showings WHERE exam = ? AND shown_to_key = ? LIMIT 1"
    return bool(desk.ledger.rows(query, exam.id, name_key(to)))


def log_showing(desk: Desk, exam: Exam, to: str, attempt: Attempt | None = None) -> None:
    """Call before the items leave. Each call adds a showing."""
    to = _name(to)
    with desk.ledger.atomic():
        desk.ledger.add(
            "showings",
            id=new_id(),
            exam=exam.id,
            shown_to=to,
            shown_to_key=name_key(to),
            sitting=attempt and attempt.id,
            at=now(),
        )
        desk.ledger.log("test shown", exam.id, f"to {to}")


def list_showings(desk: Desk, exam: Exam) -> list[Showing]:
    query = 'SELECT id, shown_to AS "to", at, sitting FROM showings WHERE exam = ? ORDER BY rowid'
    return [Showing(**row) for row in desk.ledger.rows(query, exam.id)]


def finish_sitting(
    desk: Desk,
    booklet: Booklet,
    attempt: Attempt,
    answers: Mapping[str, Answer],
    *,
    seconds: float | None,
) -> Attempt:
    """Keep the sheet, once. `answers` go by item id, and a blank is left out.

    The caller has already blanked what came after the limit; `seconds` is capped at it.
    """
    items = {item.id: item for item in booklet.items}
    if booklet.exam != attempt.exam or not all(
        item in items and items[item].takes(answer) for item, answer in answers.items()
    ):
        raise InputError(N_("The sheet has an answer that this test does not offer."))
    sheet = Sheet(sitting=attempt.id, fingerprint=booklet.fingerprint, answers=dict(answers))
    room = sum(WRITTEN_ROOM if item.form else 1 for item in booklet.items)
    envelope = enclose(padded(sheet.dump(), answers=room), desk.sheets_public_key)
    with desk.ledger.atomic():
        current = find_sitting(desk, attempt.id)
        if current.finished or current.void:
            raise InputError(N_("This sitting is already finished or void, so it takes no sheet."))
        desk.ledger.add(
            "sheets",
            sitting=attempt.id,
            seconds=None if seconds is None else min(seconds, booklet.time_limit),
            oddity=find_oddity(list(map(answers.get, items)), list(booklet.families.values())),
            envelope=envelope,
        )
        desk.ledger.log("sitting finished", attempt.exam, attempt.label)
        return find_sitting(desk, attempt.id)


def open_sheet(desk: Desk, key: PrivateKey, attempt: Attempt) -> Sheet:
    """The sheet of a finished sitting."""
    (row,) = desk.ledger.rows("SELECT envelope FROM sheets WHERE sitting = ?", attempt.id)
    name = f"{desk.ledger.path} ({attempt.code})"
    sheet = Sheet.load(key.open(row["envelope"], name), name)
    if sheet.sitting != attempt.id:
        raise InputError("{file} is damaged or cut short. Get a fresh copy.", file=name)
    return sheet


def void_sitting(desk: Desk, attempt: Attempt, reason: str, at: datetime | None = None) -> Attempt:
    """The attempt stays on the board with its reason, and the entrant may sit again."""
    reason = public_reason(reason)
    with desk.ledger.atomic() as connection:
        if not connection.execute(
            "UPDATE sittings SET void_reason = ?, void_at = ? WHERE id = ? AND void_at IS NULL",
            (reason, at.astimezone(UTC).isoformat() if at else now(), attempt.id),
        ).rowcount:
            raise InputError(N_("This sitting is already void."))
        desk.ledger.log("sitting voided", attempt.exam, f"{attempt.label}: {reason}")
        return find_sitting(desk, attempt.id)


def public_reason(text: str) -> str:
    reason = one_line(text)
    if not 0 < len(reason) <= MAX_REASON:
        raise InputError(
            N_("Give a reason for the board, in at most {most} characters."), most=MAX_REASON
        )
    return reason


def _name(text: str) -> str:
    name = one_line(text)
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(N_("Name the provider, in at most {most} characters."), most=MAX_NAME)
    return name


def _unused_code(desk: Desk) -> str:
    while True:
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(5))
        if not desk.ledger.rows("SELECT 1 FROM sittings WHERE code = ?", code):
            return code


def _attempts(desk: Desk, condition: str, *values: object) -> list[Attempt]:
    rows = desk.ledger.rows(f"{_ATTEMPTS} WHERE {condition} ORDER BY s.rowid", *values)
    return list(map(_attempt, rows))


def _attempt(row: sqlite3.Row) -> Attempt:
    return Attempt(
        id=row["id"],
        exam=row["exam"],
        code=row["code"],
        entrant=Entrant(kind=row["kind"], name=row["name"]),
        provider=row["provider"],
        shown_before=bool(row["seen"]),
        mode=Mode(row["mode"]),
        presentation=Presentation(row["presentation"]),
        method=Method(row["method"]),
        started=datetime.fromisoformat(row["started"]),
        settings=json.loads(row["settings"]),
        finished=bool(row["finished"]),
        seconds=row["seconds"],
        oddity=row["oddity"] and Oddity(row["oddity"]),
        void=row["void_at"] and Void(reason=row["void_reason"], at=row["void_at"]),
    )
