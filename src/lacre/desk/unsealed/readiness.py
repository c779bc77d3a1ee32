"""What is checked before the seals key is asked for."""

from pathlib import Path

from lacre.desk.store.booklets import has_seals
from lacre.desk.store.exams import Exam
from lacre.desk.store.folder import Desk
from lacre.errors import InputError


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
