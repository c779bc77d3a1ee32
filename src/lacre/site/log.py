"""The log of privileged actions."""

from enum import StrEnum, auto

from django.db.models import QuerySet

from lacre.pages.translation import N_
from lacre.site.models import Exam, LogEntry, User
from lacre.site.rules import require_operator


class Action(StrEnum):
    JOINED = auto()
    SET_KEYS = auto()
    CREATED_TEST = auto()
    EDITED_TEST = auto()
    DELETED_DRAFT = auto()
    SEALED_ITEMS = auto()
    REMOVED_ITEMS = auto()
    OPENED_TEST = auto()
    EXPORTED_BOOKLET = auto()
    EXPORTED_SEALS = auto()
    IMPORTED_COUNTS = auto()
    TYPED_COUNT = auto()
    CORRECTED_COUNT = auto()
    VOIDED_SITTING = auto()
    VOIDED_ITEM = auto()
    INVITED = auto()
    REVOKED_INVITATION = auto()
    MADE_RESET_LINK = auto()
    RESET_PASSWORD = auto()
    CHANGED_ROLES = auto()
    CHANGED_TOTP = auto()
    SEATED = auto()
    SEALED_ITEM = auto()
    DELETED_ITEM = auto()
    IMPORTED_ITEMS = auto()
    EXPORTED_REVIEWS = auto()
    IMPORTED_VERDICTS = auto()
    EXPORTED_SHEETS = auto()
    CHOSE_ITEMS = auto()
    EXTENDED_BUDGET = auto()
    RETIRED_TEST = auto()


WORDING: dict[str, str] = {
    Action.JOINED: N_("Joined"),
    Action.SET_KEYS: N_("Set the desk's keys"),
    Action.CREATED_TEST: N_("Created a test"),
    Action.EDITED_TEST: N_("Edited a draft"),
    Action.DELETED_DRAFT: N_("Deleted a draft"),
    Action.SEALED_ITEMS: N_("Warranted and sealed items"),
    Action.REMOVED_ITEMS: N_("Removed a draft's items"),
    Action.OPENED_TEST: N_("Opened a test"),
    Action.EXPORTED_BOOKLET: N_("Downloaded a booklet"),
    Action.EXPORTED_SEALS: N_("Downloaded seals"),
    Action.IMPORTED_COUNTS: N_("Imported counts"),
    Action.TYPED_COUNT: N_("Typed in a count"),
    Action.CORRECTED_COUNT: N_("Corrected a count"),
    Action.VOIDED_SITTING: N_("Voided a sitting"),
    Action.VOIDED_ITEM: N_("Voided an item"),
    Action.INVITED: N_("Made an invitation"),
    Action.REVOKED_INVITATION: N_("Withdrew an invitation"),
    Action.MADE_RESET_LINK: N_("Made a link to reset a password"),
    Action.RESET_PASSWORD: N_("Set a new password"),
    Action.CHANGED_ROLES: N_("Changed a person's roles"),
    Action.CHANGED_TOTP: N_("Changed two-step sign-in"),
    Action.SEATED: N_("Invited a person to sit"),
    Action.SEALED_ITEM: N_("Warranted and sealed an item"),
    Action.DELETED_ITEM: N_("Deleted an item"),
    Action.IMPORTED_ITEMS: N_("Imported items"),
    Action.EXPORTED_REVIEWS: N_("Downloaded reviews"),
    Action.IMPORTED_VERDICTS: N_("Imported review verdicts"),
    Action.EXPORTED_SHEETS: N_("Downloaded sheets"),
    Action.CHOSE_ITEMS: N_("Chose a draft's items"),
    Action.EXTENDED_BUDGET: N_("Extended a budget of showings"),
    Action.RETIRED_TEST: N_("Retired a test"),
}


def record(action: Action, *, actor: User, exam: Exam | None = None, detail: object = "") -> None:
    subject = " · ".join(filter(None, [exam.title if exam else "", str(detail)]))
    LogEntry.objects.create(
        actor=actor, action=action, exam=exam.pk if exam else "", subject=subject
    )


def entries(*, actor: User) -> QuerySet[LogEntry]:
    require_operator(actor)
    return LogEntry.objects.select_related("actor").order_by("-id")
