"""Loaded once by the process that jobs are forked from, so that a preview takes milliseconds.

It is the same whatever anyone has typed, so a job's speed tells nothing of an earlier one.
"""

from lacre.answers.forms import Form, Kind
from lacre.pages.translation import catalogue
from lacre.pages.written import understood_html
from lacre.site.intake import readers  # noqa: F401
from lacre.terms import Language

catalogue(Language.SPANISH)
understood_html("1 m", Form(kind=Kind.QUANTITY, unit="m", figures=1))
