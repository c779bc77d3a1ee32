"""The form that takes a file of items."""

from typing import Any

from django import forms
from pydantic import ConfigDict, TypeAdapter, ValidationError

from lacre.formats.records import new_id
from lacre.pages.translation import N_, _
from lacre.site.authoring.importing.answers import Notation
from lacre.site.web.fields import TermField
from lacre.terms import Pool

_NOTATIONS = {
    "": N_("Work it out from the file"),
    Notation.LETTER.value: N_("Letters: A is the first option"),
    Notation.NUMBER.value: N_("Numbers: 1 is the first option"),
    Notation.FROM_ZERO.value: N_("Numbers: 0 is the first option"),
    Notation.TEXT.value: N_("The text of the correct option"),
}
_REPLIES = TypeAdapter(dict[str, dict[str, str]], config=ConfigDict(cache_strings=False))


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[tuple[str, bytes]]:
        if self.required and not data:
            raise forms.ValidationError(_("Choose the file that holds the items."))
        return [(upload.name, upload.read()) for upload in data or ()]


class _RepliesField(forms.CharField):
    """JSON: by row, then by doubt, the choice."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> dict[str, dict[str, str]]:
        try:
            return _REPLIES.validate_json(value or "{}")
        except ValidationError:
            raise forms.ValidationError(_("That request was not understood")) from None


class PreviewForm(forms.Form):
    file = _FilesField(
        label=N_("File of items"),
        help_text=N_("A spreadsheet, CSV, Parquet or JSONL file, or a zip of it with its images."),
    )
    images = _FilesField(
        label=N_("Images that it names (optional)"),
        help_text=N_("PNG, JPEG, WebP or SVG. For more than a few hundred, use a zip."),
        required=False,
    )
    notation = forms.TypedChoiceField(
        label=N_("How the answers are written"),
        choices=lambda: [(value, _(wording)) for value, wording in _NOTATIONS.items()],
        coerce=Notation,
        empty_value=None,
        required=False,
    )
    pool = TermField(
        Pool,
        label=N_("Pool"),
        help_text=N_("Benchmark items stay private, and practice is public. This cannot change."),
    )
    replies = _RepliesField(required=False)


class ImportForm(PreviewForm):
    attempt = forms.RegexField(
        "^[0-9a-f]{32}$", initial=new_id, required=False, widget=forms.HiddenInput
    )
    warranted = forms.BooleanField(
        label=N_("I warrant that these items are original, and adapted from no published test.")
    )
