"""The desk's public keys."""

from django.db import transaction

from lacre.errors import InputError
from lacre.secrecy.envelopes import check_public_key
from lacre.site.log import Action, record
from lacre.site.models import DeskKeys, User
from lacre.site.rules import require_operator


def current_keys() -> DeskKeys | None:
    return DeskKeys.objects.order_by("id").last()


def required_keys() -> DeskKeys:
    if keys := current_keys():
        return keys
    raise InputError("Paste the desk's public keys first.")


@transaction.atomic
def set_keys(*, sheets: str, seals: str, actor: User) -> DeskKeys:
    """Later booklets and seals go to these keys. Existing seals stay with the old seals key."""
    require_operator(actor)
    sheets, seals = check_public_key(sheets), check_public_key(seals)
    if sheets == seals:
        raise InputError("The two keys must differ: the desk prints one for each purpose.")
    record(Action.SET_KEYS, actor=actor, detail=f"{sheets} · {seals}")
    return DeskKeys.objects.create(sheets=sheets, seals=seals)
