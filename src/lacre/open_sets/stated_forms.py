"""A form that a row states in the columns of the site's spreadsheets, and marking by it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from lacre.answers.canonical import Canonical
from lacre.answers.forms import Form, Kind
from lacre.answers.kinds import Written, forms_of, written
from lacre.errors import InputError
from lacre.items.described.asking import DATE, form_asked
from lacre.items.described.headings import asking_headings
from lacre.items.described.kinds import kinds_named, names_a_vector, whole_and_parts
from lacre.replies.written import find_written

_NO_TOLERANCE = re.compile(r"0*[.,]?0* ?%?")


@dataclass(frozen=True)
class StatedForm:
    form: Form
    is_told: bool
    """Not if the key lent it anything, such as a tuple's length."""
    cells: tuple[tuple[str, str], ...] = field(repr=False)
    """As they are stored, so that they can be written beside a reply and read again."""
    spellings: tuple[str, ...] = field(repr=False)
    """A text's others."""

    def reads(self, key: str) -> bool:
        return _key_forms(self, key) is not None

    def mark(self, reply: str, key: str) -> bool | None:
        found, wanted = find_written(reply, self.form), _key_forms(self, key)
        if wanted is None or found.answer is None:
            return None
        try:
            is_right = forms_of(Written(text=found.answer), self.form, found.language).answers(
                wanted
            )
        except InputError:
            return None
        return is_right or None if found.is_prose else is_right


def stated_form(stored: Mapping[str, str], key: str) -> StatedForm | None:
    """Other sets have a kind that is a topic, or a unit that is a remark. Those state no form."""
    names = {part: name for part, name in asking_headings(tuple(stored)).items() if stored[name]}
    cells = {part: stored[name] for part, name in names.items()}
    if _NO_TOLERANCE.fullmatch(cells.get("tolerance", "")):
        cells.pop("tolerance", None)
    is_lone = cells.keys() <= {"kind"}
    is_named = "kind" in cells and bool(kinds_named(cells["kind"]))
    if not (is_named or cells.keys() & {"tolerance", "figures", "spellings"}):
        return None
    measured = Kind.QUANTITY if "unit" in cells else Kind.NUMBER
    cells.setdefault("kind", Kind.TEXT if "spellings" in cells else measured)
    try:
        form, lent = form_asked(cells, written(key) or Written(text="?"))
    except InputError:
        if is_lone:  # An expression whose variables are left to its key.
            return None
        raise
    spellings = tuple(filter(None, map(str.strip, re.split(r"[|\n]", cells.get("spellings", "")))))
    is_sized_by_key = whole_and_parts(cells["kind"])[2] or (
        names_a_vector(cells["kind"]) and "shape" not in cells
    )
    is_told = (is_named or "unit" in cells) and not (lent or is_sized_by_key)
    return StatedForm(form, is_told, tuple((it, stored[it]) for it in names.values()), spellings)


@lru_cache(maxsize=256)
def _key_forms(stated: StatedForm, key: str) -> Canonical | None:
    if not key or (stated.form.kind != Kind.TEXT and DATE.fullmatch(key)):
        return None
    try:
        answers = filter(None, map(written, (key, *stated.spellings)))
        sealed = tuple(it for answer in answers for it in forms_of(answer, stated.form).sealed)
    except InputError:
        return None
    return Canonical(sealed, sealed)
