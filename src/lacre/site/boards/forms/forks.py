"""The choice between the board's count and a file's."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms

from lacre.pages.translation import _
from lacre.site.boards import results
from lacre.site.boards.choices import options
from lacre.site.boards.history import Fork


class ForksForm(forms.Form):
    """A field for each sitting, with nothing chosen beforehand."""

    def __init__(self, *arguments: Any, forks: Sequence[Fork]) -> None:
        super().__init__(*arguments)
        self.forks = forks
        for fork in forks:
            fault = _("Choose the count that stands.")
            self.fields[fork.sitting.pk] = forms.ChoiceField(
                label=results.label(fork.sitting),
                choices=[(option, option) for option in options(fork)],
                error_messages={"required": fault, "invalid_choice": fault},
            )

    def questions(self) -> Iterator[tuple[Fork, forms.BoundField]]:
        return ((fork, self[fork.sitting.pk]) for fork in self.forks)
