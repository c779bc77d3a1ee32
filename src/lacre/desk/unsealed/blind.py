"""The blind filter on a booklet. Its models' choices meet the seals here, and are then deleted."""

from collections.abc import Callable, Sequence
from functools import partial

from lacre.desk.store.blind_verdicts import save_verdicts
from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.desk.store.sittings import log_showing
from lacre.desk.unsealed.opening import OpenedSeals, seals_that_open
from lacre.desk.unsealed.readiness import check_ready
from lacre.formats.booklet import Booklet
from lacre.open_sets.harden.blind import Panel, ask_panels
from lacre.open_sets.harden.jobs import Job, Workplace
from lacre.secrecy.envelopes import PrivateKey


def filter_blind(
    desk: Desk,
    exam: Exam,
    booklet: Booklet,
    panels: Sequence[Panel],
    place: Workplace,
    seals_key: PrivateKey,
    *,
    before_showing: Callable[[list[Job]], None],
) -> list[str]:
    """Save keep or drop for each item asked, and return warnings about the models.

    `before_showing` runs once the models have proved to work. If it raises, nothing is spent.
    """
    if place.key is None:
        raise ValueError("a booklet's replies may be kept only in envelopes")
    check_ready(desk, exam)
    seals_that_open(desk, place.key, seals_key, exam, booklet.items)
    tries = ask_panels(
        panels,
        place,
        before_any=before_showing,
        before_each=lambda job: log_showing(desk, exam, job.model.recipient),
    )
    seals = OpenedSeals(desk, place.key, seals_key, exam, "blind filter")
    dropped: dict[int, bool] = {}
    for panel, by_model in zip(panels, tries, strict=True):
        for number in panel.option_counts:
            is_right = partial(seals.is_option, number)
            met = panel.rule.is_met([one.right(number, is_right) for one in by_model])
            dropped[number] = met or dropped.get(number, False)
    # The replies go first: beside "drop", they would tell the sheets key that item's answer.
    place.clear()
    save_verdicts(desk, exam, dropped)
    return [warning for by_model in tries for one in by_model for warning in one.warnings()]
