"""One record's cells, by what they are for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lacre.open_sets.columns import Columns
from lacre.open_sets.records import Place


class Cells(NamedTuple):
    """One record, and what its columns are for."""

    place: Place
    record: Mapping[str, Any]
    columns: Columns

    def filled(self, role: str) -> str | None:
        """The best of the role's columns that holds something, or else the best."""
        names = self.columns.by_role[role]
        if role == "answer":  # True and false under "correct" are verdicts on replies.
            names = (*names[:1], *(it for it in names[1:] if not _is_verdict(self.record[it])))
        filled = (name for name in names if not is_blank(self.record[name]))
        return next(filled, self.columns.first(role))

    def text(self, name: str | None) -> str:
        value = self.record[name] if name is not None else None
        if isinstance(value, list) and value and all(map(_is_message, value)):
            value = "\n\n".join(it["content"] for it in value if it["role"] != "system")
        while isinstance(value, list) and len(value) == 1:  # as harnesses store a single sample
            value = value[0]
        if isinstance(value, list | dict | bytes):
            raise self.place.fault(
                "the {column} is a list, an object or bytes. Give it as one text.", column=name
            )
        return "" if is_blank(value) else storable(str(value))


def _is_message(value: object) -> bool:
    return isinstance(value, dict) and "role" in value and isinstance(value.get("content"), str)


def _is_verdict(value: object) -> bool:
    return isinstance(value, bool) or value in ("True", "False", "true", "false")


def is_blank(value: object) -> bool:
    return value is None or value != value or value in ("", [])  # pandas writes a blank as NaN


def storable(text: str) -> str:
    """JSON can hold half a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
