"""A reviewer's answer, and the desk's verdicts."""

from typing import Any

from django import forms

from lacre.formats.reviews import MAX_VERDICTS_BYTES
from lacre.pages.translation import N_, _
from lacre.site.review.reviewing import Flag

NO_ANSWER = "none"


class ReviewForm(forms.Form):
    """Its page draws the options itself, so that a form shown again never has one chosen."""

    answer = forms.CharField(required=False)
    written = forms.CharField(required=False)
    flags = forms.MultipleChoiceField(choices=[(flag, flag) for flag in Flag], required=False)

    def __init__(self, *arguments: Any, options: int) -> None:
        super().__init__(*arguments)
        self._answers = {str(index): index for index in range(options)}

    @property
    def what_is_needed(self) -> str:
        if self._answers:
            return _("Choose an option or “No answer”, or tick a flag.")
        return _("Write an answer, or else tick “No answer” or a flag.")

    def clean(self) -> None:
        given, flags = self.cleaned_data.get("answer"), self.cleaned_data.get("flags")
        if self._answers:
            is_complete = given in self._answers or given == NO_ANSWER or (not given and flags)
        else:
            said = [given == NO_ANSWER, bool(self.cleaned_data.get("written"))]
            is_complete = not all(said) and (any(said) or flags)
        if self.errors or not is_complete:
            raise forms.ValidationError(self.what_is_needed)

    def given(self) -> int | str | None:
        if not self._answers:
            return self.cleaned_data["written"] or None
        return self._answers.get(self.cleaned_data["answer"])

    def ticked(self) -> list[Flag]:
        return [Flag(flag) for flag in self.cleaned_data["flags"]]


class VerdictsForm(forms.Form):
    file = forms.FileField(label=N_("Verdicts file"), widget=forms.FileInput({"accept": ".json"}))

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_VERDICTS_BYTES:
            raise forms.ValidationError(_("This file is too large to be a verdicts file."))
        return self.cleaned_data["file"]
