"""Publishing what the operator chose at a fork, as one row whose reason says what happened."""

from django.utils import timezone

from lacre.fields import MAX_REASON
from lacre.pages.translation import _, ngettext, speaking
from lacre.site.boards import results
from lacre.site.boards.history import Fork
from lacre.site.log import Action, record
from lacre.site.models import User
from lacre.terms import Marking

FILE = "file"  # any other choice is the number of right answers that the board is to keep


def options(fork: Fork) -> list[str]:
    return [*map(str, fork.keepable), *([FILE] if fork.offered else [])]


def settle(fork: Fork, choice: str, *, actor: User) -> bool:
    """Whether a count was published. The desk's steps on the way were never chosen, so none is."""
    sitting, board, voided = fork.sitting, fork.published[-1], fork.voids.new
    with speaking(sitting.exam.language):
        if choice == FILE:
            changes = {"reason": _why_the_files(fork), "voided_item": None, "at": timezone.now()}
            count = fork.offered[-1].model_copy(update=changes)
        else:
            alone = voided[0] if len(voided) == 1 else None
            count = results.new_count(
                sitting.exam,
                int(choice),
                Marking(board.marking),
                alone.reason if alone else _items_voided(fork),
                alone.number if alone else None,
            )
    if fork.offered:
        action, other = Action.KEPT_COUNT, results.figures(fork.offered[-1])
        if choice == FILE:
            action, other = Action.TOOK_COUNT, results.figures(board)
        name, chosen = results.label(sitting), results.figures(count)
        detail = _("{name}: {chosen} in place of {other}", name=name, chosen=chosen, other=other)
        if chosen != other:  # a void may have brought the two together
            record(action, actor=actor, exam=sitting.exam, detail=detail)
    if choice != FILE and not voided:
        return False
    results.add_count(sitting, count, typed=choice != FILE, actor=actor)
    return True


def _why_the_files(fork: Fork) -> str:
    sentences = [_("The desk's count differed, and the operator chose it."), _items_voided(fork)]
    if said := [count.reason for count in fork.new if count.reason and not count.voided_item]:
        sentences.append(_("The desk's last correction: {reason}", reason=said[-1]))
    reason = " ".join(filter(None, sentences))
    return reason if len(reason) <= MAX_REASON else reason[: MAX_REASON - 1] + "…"


def _items_voided(fork: Fork) -> str | None:
    numbers = sorted(voided.number for voided in fork.voids.new)
    if not numbers:
        return None
    return ngettext(
        "Item {numbers} was voided.",
        "Items {numbers} were voided.",
        len(numbers),
        numbers=", ".join(map(str, numbers)),
    )[:MAX_REASON]
