"""The blind filter on a booklet. Its models' choices meet the seals here, and are then deleted."""

from collections.abc import Callable, Sequence

from lacre.answers.kinds import Choice
from lacre.desk.store.blind_verdicts import save_verdicts
from lacre.desk.store.exams import Exam, stored_seals
from lacre.desk.store.folder import Desk
from lacre.desk.store.sittings import log_showing
from lacre.desk.unsealed.opening import check_ready, check_seals_key
from lacre.formats.booklet import Booklet
from lacre.formats.seals import Seal
from lacre.items.item import Item
from lacre.open_sets.harden.blind import Panel, ask_panels
from lacre.open_sets.harden.jobs import Job, Workplace
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.seals import OpenedSeal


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
    check_seals_key(desk, seals_key)
    seals = stored_seals(desk, place.key, exam).seals
    tries = ask_panels(
        panels,
        place,
        before_any=before_showing,
        before_each=lambda job: log_showing(desk, exam, job.model.recipient),
    )
    # Committed before any seal opens, so that the record stands whatever happens next.
    desk.ledger.log("seals key used", exam.id, "blind filter")
    dropped: dict[int, bool] = {}
    for panel, by_model in zip(panels, tries, strict=True):
        for number in panel.option_counts:
            item = booklet.items[number - 1]
            is_right = _judge(item, seals[item.id], seals_key)
            met = panel.rule.is_met([one.right(number, is_right) for one in by_model])
            dropped[number] = met or dropped.get(number, False)
    # The replies go first: beside "drop", they would tell the sheets key that item's answer.
    place.clear()
    save_verdicts(desk, exam, dropped)
    return [warning for by_model in tries for one in by_model for warning in one.warnings()]


def _judge(item: Item, seal: Seal, seals_key: PrivateKey) -> Callable[[int], bool]:
    opened = OpenedSeal(seal, item.content_hash(), seals_key)
    return lambda index: opened.matches(Choice(index=index))
