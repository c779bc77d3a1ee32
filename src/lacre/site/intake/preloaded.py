"""Loaded once by the process that jobs are forked from, so that a job takes milliseconds.

It is the same whatever anyone has typed, so a job's speed tells nothing of an earlier one.
"""

import os

# Before NumPy loads. Its threads would take every core, and their buffers count against a cap.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from lacre.answers.forms import Form, Kind
from lacre.audit.assumptions import Assumptions
from lacre.audit.sources.shapes import Reading
from lacre.pages.translation import catalogue
from lacre.pages.written import understood_html
from lacre.site.boards.audit_drawing import Choices, draw_tables
from lacre.site.intake import readers, trying  # noqa: F401
from lacre.tables.source import Source
from lacre.terms import Language

catalogue(Language.SPANISH)
understood_html("1 m", Form(kind=Kind.QUANTITY, unit="m", figures=1))
draw_tables([Source("", b"model,a,b\nx,60,50\ny,58,51")], Reading(), Assumptions(), Choices(), None)
