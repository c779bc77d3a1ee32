"""A benchmark's difficulty, from people's first sittings. It stays at the desk, in memory."""

import numpy as np
from aiohttp import web

from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import Grids, sittings_with_grids
from lacre.desk.store.sittings import list_sittings
from lacre.desk.web.loopback import make_app, render
from lacre.errors import InputError
from lacre.measure.page import report_html
from lacre.measure.report import Calibration
from lacre.measure.responses import Responses
from lacre.notes import Note
from lacre.terms import EntrantKind


def check_measurable(desk: Desk, exam: Exam, *, needs_grids: bool) -> None:
    """Refuse before any passphrase is typed."""
    sittings = _first_sittings(desk, exam)
    if not sittings:
        raise InputError(
            "No person's sheet of “{title}” is at the desk. Download the sheets from the site, "
            "then run `lacre desk import FILE`.",
            title=exam.title,
        )
    if needs_grids and not sittings_with_grids(desk, exam).intersection(sittings):
        raise InputError(
            "No grid was kept when people's sheets of “{title}” were marked. Add --open-seals to "
            "use the seals key.",
            title=exam.title,
        )


def responses_of(desk: Desk, exam: Exam, grids: Grids) -> Responses:
    """A blank is wrong, as it is in the count. An unread answer is neither right nor wrong."""
    sittings = _first_sittings(desk, exam)
    rows = [[grids[one].get(n, np.nan) for n in exam.numbers] for one in sittings if one in grids]
    left_out = len(sittings) - len(rows)
    notes = [Note("Sheets left out for want of a grid: {n}.", n=left_out)] if left_out else []
    scores = np.array(rows, np.float64)
    if unread := int(np.isnan(scores).sum()):
        notes.append(
            Note(
                "Answers that the seals could not read: {n}. They are taken as neither right nor "
                "wrong.",
                n=unread,
            )
        )
    return Responses(tuple(map(str, exam.numbers)), scores, tuple(notes))


def difficulty_app(exam: Exam, calibration: Calibration) -> web.Application:
    async def show(request: web.Request) -> web.Response:
        return render(request, "measured.html", exam=exam, report=report_html(calibration))

    app = make_app("lacre.desk.research")
    app.router.add_get("/", show)
    return app


def _first_sittings(desk: Desk, exam: Exam) -> list[str]:
    people = [it for it in list_sittings(desk, exam) if it.entrant.kind == EntrantKind.PERSON]
    firsts = {it.entrant_key: it for it in reversed(people)}
    return [it.id for it in firsts.values() if it.finished and not it.void]
