"""Lacre: benchmarks that a model cannot have memorised, and how far a ranking can be trusted.

The names in `__all__` are the whole public API. Each is loaded on first use, so importing the
package costs nothing. Submodules are internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lacre.answers.exact.comparing import same_answer as same_answer
    from lacre.audit.api import audit_items as audit_items
    from lacre.audit.api import audit_scores as audit_scores
    from lacre.audit.assumptions import Assumptions as Assumptions
    from lacre.audit.report import AuditReport as AuditReport
    from lacre.audit.sources.shapes import Reading as Reading
    from lacre.errors import InputError as InputError
    from lacre.errors import LacreError as LacreError
    from lacre.measure.api import CalibrationReport as CalibrationReport
    from lacre.measure.api import calibrate as calibrate
    from lacre.open_sets.auditing import audit_files as audit_files
    from lacre.replies.choice import extract_choice as extract_choice
    from lacre.replies.marking import mark_reply as mark_reply

__version__ = "0.1.0"

_HOMES = {
    "audit_files": "lacre.open_sets.auditing",
    "audit_items": "lacre.audit.api",
    "audit_scores": "lacre.audit.api",
    "Assumptions": "lacre.audit.assumptions",
    "AuditReport": "lacre.audit.report",
    "Reading": "lacre.audit.sources.shapes",
    "calibrate": "lacre.measure.api",
    "CalibrationReport": "lacre.measure.api",
    "InputError": "lacre.errors",
    "LacreError": "lacre.errors",
    "extract_choice": "lacre.replies.choice",
    "mark_reply": "lacre.replies.marking",
    "same_answer": "lacre.answers.exact.comparing",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lacre' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
