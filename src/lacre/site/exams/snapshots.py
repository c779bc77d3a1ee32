"""What a page showed, so that a form from an older tab changes nothing that its user has not seen.

A page puts one of these in its form as `shown`, and the action compares it under the lock. A
program sends none, and acts on the test as it stands.
"""

from lacre.items.item import digest_of
from lacre.site.models import DeskKeys, Exam


def settings(exam: Exam) -> str:
    return digest_of([exam.title, exam.language, exam.time_limit, exam.families])


def order(exam: Exam) -> str:
    """The ids themselves, so that those added since can be told."""
    return " ".join(exam.placements.values_list("item", flat=True))


def contents(exam: Exam) -> str:
    """All that opening freezes."""
    return digest_of([settings(exam), *exam.placements.values_list("item", "item__version")])


def budget(exam: Exam) -> str:
    return f"{exam.budget} {exam.state}"


def keys(desk: DeskKeys | None) -> str:
    return f"{desk.sheets} {desk.seals}" if desk else ""


def is_outdated(shown: str | None, present: str) -> bool:
    return shown is not None and shown != present
