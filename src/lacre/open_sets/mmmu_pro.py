"""Facts about MMMU-Pro (Yue et al. 2024): its size, its disciplines and how it stores options."""

import re
import unicodedata
from collections import Counter
from enum import Enum, auto

ITEMS = 1730

DISCIPLINES = {
    "Art and Design": ("Art", "Art_Theory", "Design", "Music"),
    "Business": ("Accounting", "Economics", "Finance", "Manage", "Marketing"),
    "Science": ("Biology", "Chemistry", "Geography", "Math", "Physics"),
    "Health and Medicine": (
        "Basic_Medical_Science",
        "Clinical_Medicine",
        "Diagnostics_and_Laboratory_Medicine",
        "Pharmacy",
        "Public_Health",
    ),
    "Humanities and Social Science": ("History", "Literature", "Sociology", "Psychology"),
    "Tech and Engineering": (
        "Agriculture",
        "Architecture_and_Engineering",
        "Computer_Science",
        "Electronics",
        "Energy_and_Power",
        "Materials",
        "Mechanical_Engineering",
    ),
}
OTHER_DISCIPLINE = "Other"
UNKNOWN_SUBJECT = "Unknown"

LONGEST_SUBJECT = 200
_DISCIPLINE_OF = {subject: name for name, subjects in DISCIPLINES.items() for subject in subjects}
_SPELLINGS = {subject.casefold(): subject for subject in _DISCIPLINE_OF}
_ID = re.compile(r"(?:test|validation|dev)_(\w+)_[0-9]+")


class Likeness(Enum):
    """How like MMMU-Pro an item is, or a set."""

    NONE = auto()
    COLUMNS = auto()
    """In its columns, as a hardened set is. It is asked and averaged by the same protocol."""
    ITSELF = auto()


def likeness_of(item_id: str, subject: str, *, is_literal: bool) -> Likeness:
    """Of an item in its columns. Any set may have "Physics", but few spell options as text."""
    found = _ID.fullmatch(item_id)
    is_its_own = (found and found[1] in _DISCIPLINE_OF) or (
        is_literal and subject in _DISCIPLINE_OF
    )
    return Likeness.ITSELF if is_its_own else Likeness.COLUMNS


def likeness_of_all(items: Counter[Likeness]) -> Likeness:
    if items[Likeness.NONE]:
        return Likeness.NONE
    return Likeness.ITSELF if 2 * items[Likeness.ITSELF] > items.total() else Likeness.COLUMNS


def discipline_of(subject: str) -> str:
    return _DISCIPLINE_OF.get(subject, OTHER_DISCIPLINE)


def subject_of(stated: str, item_id: str) -> str:
    """The subject as MMMU-Pro spells it. An id such as `test_Art_12` stands in for a blank one."""
    if name := unicodedata.normalize("NFKC", stated[:LONGEST_SUBJECT]).strip():
        return _SPELLINGS.get("_".join(re.findall(r"\w+", name)).casefold(), name)
    middle = item_id.partition("_")[2].rpartition("_")[0]
    return _SPELLINGS.get(middle.casefold(), UNKNOWN_SUBJECT)
