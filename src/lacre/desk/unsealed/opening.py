"""Opening a test's seals. Every use is logged before any seal opens."""

from collections.abc import Mapping
from pathlib import Path

from lacre.answers.kinds import Answer
from lacre.desk.store.exams import Exam, has_seals, open_booklet, stored_seals
from lacre.desk.store.folder import Desk
from lacre.desk.store.grids import Grids
from lacre.desk.store.sittings import list_sittings, open_sheet
from lacre.errors import InputError
from lacre.secrecy.envelopes import PrivateKey
from lacre.secrecy.seals import OpenedSeal


def check_ready(desk: Desk, exam: Exam, seals_key_file: Path | None = None) -> None:
    """Refuse early what would fail after two passphrases had been typed."""
    if not has_seals(desk, exam):
        raise InputError(
            "The desk does not have the seals of “{title}”. Download them from the site, then run "
            "`lacre desk import FILE`.",
            title=exam.title,
        )
    if seals_key_file:
        check_key_file(seals_key_file)


def check_key_file(file: Path) -> Path:
    if not file.exists():
        raise InputError(
            "There is no seals key at {file}. If it is kept elsewhere, name it with --seals-key "
            "FILE. If it was destroyed, no seal can be compared: mark with `lacre desk mark`.",
            file=file,
        )
    return file


def check_seals_key(desk: Desk, seals_key: PrivateKey, file: object = "That key") -> None:
    if seals_key.public != desk.seals_public_key:
        raise InputError(
            "{file} is not this desk's seals key, whose public key is {public}. Name the right "
            "one with --seals-key FILE.",
            file=file,
            public=desk.seals_public_key,
        )


class OpenedSeals:
    def __init__(
        self, desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, purpose: str
    ) -> None:
        check_ready(desk, exam)
        check_seals_key(desk, seals_key)
        items, seals = open_booklet(desk, key, exam).items, stored_seals(desk, key, exam).seals
        # Committed first, so that the record stands whatever happens next.
        desk.ledger.log("seals key used", exam.id, purpose)
        self._by_number = {
            number: (item.id, OpenedSeal(seals[item.id], item.content_hash(), seals_key, item.form))
            for number, item in enumerate(items, 1)
        }

    def is_right(self, number: int, answers: Mapping[str, Answer]) -> bool:
        item, seal = self._by_number[number]
        return item in answers and seal.matches(answers[item])


def grids_by_seals(
    desk: Desk, key: PrivateKey, seals_key: PrivateKey, exam: Exam, purpose: str
) -> Grids:
    """For research: the grid of every finished sitting, in memory only. No count changes."""
    seals, grids = OpenedSeals(desk, key, seals_key, exam, purpose), {}
    for sitting in list_sittings(desk, exam):
        if sitting.finished and not sitting.void:
            answers = open_sheet(desk, key, sitting).answers
            grids[sitting.id] = {number: seals.is_right(number, answers) for number in exam.numbers}
    return grids
