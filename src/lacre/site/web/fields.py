"""Fields that several forms share. Labels are translated when a form is drawn."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms

from lacre.fields import MAX_NAME, MAX_REASON, one_line
from lacre.pages.display import term
from lacre.pages.translation import N_, _


class LineField(forms.CharField):
    def __init__(self, *, max_length: int = MAX_NAME, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class ReasonField(LineField):
    def __init__(self) -> None:
        super().__init__(
            max_length=MAX_REASON,
            label=N_("Reason"),
            help_text=N_("This is public. Say nothing that points to an answer."),
        )


class TermField(forms.ChoiceField):
    """A choice among the values of one of the fixed vocabularies."""

    def __init__(self, values: Iterable[str], **options: Any) -> None:
        super().__init__(choices=lambda: [(str(one), term(one)) for one in values], **options)


class ClockField(forms.CharField):
    """Minutes and seconds, or hours too, as a number of seconds."""

    def clean(self, value: Any) -> int:
        match = re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d)", super().clean(value))
        if not match:
            raise forms.ValidationError(_("Write the time as minutes and seconds, such as 12:30."))
        hours, minutes, seconds = (int(part or 0) for part in match.groups())
        return 3600 * hours + 60 * minutes + seconds
