"""The composer's forms."""

from django import forms

from lacre.matrices.spec import MAX_OPTIONS
from lacre.terms import Labels, Pool


class PlateForm(forms.Form):
    spec = forms.CharField()
    labels = forms.ChoiceField(choices=[(one.value, one.value) for one in Labels])


class SealForm(PlateForm):
    """Only ever read: the page keeps the work, so nothing that was sent is drawn again."""

    pool = forms.ChoiceField(choices=[(one.value, one.value) for one in Pool])
    first = forms.IntegerField(min_value=0, max_value=MAX_OPTIONS - 1)
    second = forms.IntegerField(min_value=0, max_value=MAX_OPTIONS - 1)
    warranted = forms.BooleanField(required=False)
