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

    def clean(self) -> None:
        given = self.cleaned_data.get("answer")
        if not self._answers:
            said = [given == NO_ANSWER, bool(self.cleaned_data.get("written"))]
            if self.errors or all(said) or not (any(said) or self.cleaned_data.get("flags")):
                raise forms.ValidationError(
                    _("Write an answer, or else tick “No answer” or a flag.")
                )
            return
        only_flags = not given and self.cleaned_data.get("flags")
        if self.errors or not (given in self._answers or given == NO_ANSWER or only_flags):
            raise forms.ValidationError(_("Choose an option or “No answer”, or tick a flag."))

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
