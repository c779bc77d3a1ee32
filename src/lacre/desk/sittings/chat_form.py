"""The form in which a batch's replies are pasted and its answers corrected.

A page sends its fields together with what it first showed in them. So the desk can tell what the
operator changed in that page, whatever has happened since in another.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from lacre.answers.kinds import written
from lacre.desk.sittings.chat import Chat, ChatStep
from lacre.desk.sittings.chat_answers import Given
from lacre.errors import InputError, LacreError
from lacre.items.item import Item
from lacre.pages.translation import N_

Form = Mapping[str, str]


@dataclass(repr=False)
class Unkept:
    """What a page sent and the desk could not take. It goes back to the operator."""

    fault: LacreError
    reply: str = ""
    answers: dict[int, str] = field(default_factory=dict)


def batch_name(chat: Chat) -> str:
    return f"{chat.sitting and chat.sitting.id}-{chat.batch}"


def shown(chat: Chat) -> str:
    """The fields as a fresh page has them."""
    values = {f"item-{number}": given for number, given in chat.given.items()}
    for number, doubts in chat.doubts.items():
        if doubts.notes and not doubts.are_open:
            values[f"checked-{number}"] = doubts.checked
    return urlencode(values)


def loose_ends(chat: Chat) -> str:
    """What the operator accepts by ticking the box, so that a tick covers nothing else."""
    return f"{chat.blanks}{chat.in_doubt}"


def shows_the_answers(chat: Chat, form: Form) -> bool:
    return all(
        _given(answer.item, form.get(f"item-{number}", "")) == answer.given
        for number, answer in chat.answers.items()
    )


def keep_fields(chat: Chat, form: Form, *, is_current: bool) -> Unkept | None:
    """Keep the page's changes, and then its text, which may disagree with them."""
    before, reply = dict(parse_qsl(form.get("shown", shown(chat)))), form.get("reply", "")
    changed = {
        number: typed
        for number in range(1, len(chat.booklet.items) + 1)
        if (typed := form.get(name := f"item-{number}")) not in (None, before.get(name, ""))
    }
    # An earlier text is pasted again on purpose only to overrule the one after it.
    recent = [it for it in chat.pastes[-1:] if it.batch == chat.batch]
    if not reply.strip() or reply in (it.text for it in (recent if is_current else chat.pastes)):
        reply = ""
    is_open = chat.step in (ChatStep.REPLIED, ChatStep.RUNNING)
    if not is_open or not (is_current or form.get("batch") == batch_name(chat)):
        fault = InputError(N_("This page's items have been closed in another tab, or voided."))
        lost = {n: it for n, it in changed.items() if not _is_on_the_sheet(chat, n, it)}
        return _unkept(chat, fault, reply, lost) if reply or lost else None
    try:
        _keep_changes(chat, form, before, changed)
        changed = {}
        if reply:
            chat.paste(reply)
    except LacreError as fault:
        return _unkept(chat, fault, reply, changed)
    return None


def whole_number(typed: str) -> int:
    try:
        return int(typed)
    except ValueError:
        raise InputError(N_("Give a whole number, in digits.")) from None


def _keep_changes(chat: Chat, form: Form, before: Form, changed: Mapping[int, str]) -> None:
    fixes = {}
    for number in sorted(changed.keys() & chat.answers.keys()):
        answer = chat.answers[number]
        fixes[number] = _given(answer.item, changed[number])
        seen = _given(answer.item, before.get(f"item-{number}", ""))
        if answer.given not in (seen, fixes[number]):
            raise InputError(
                N_(
                    "Item {number} has become “{answer}” since this page was drawn, so its latest "
                    "changes were not kept. Open the sitting afresh, and make them again."
                ),
                number=number,
                answer=answer.label(answer.given),
            )
    checked = {
        number: whole_number(form.get(box, "0"))
        for number in chat.doubts
        if form.get(box := f"checked-{number}") != before.get(box)
    }
    chat.fix(fixes, checked)


def _given(item: Item, typed: str) -> Given | None:
    if answer := written(typed):
        return answer.text if item.form else whole_number(answer.text)
    return None


def _is_on_the_sheet(chat: Chat, number: int, typed: str) -> bool:
    return " ".join(typed.split()) == str(chat.confirmed.get(number, ""))


def _unkept(chat: Chat, fault: LacreError, reply: str, changed: Mapping[int, str]) -> Unkept:
    answers = {}
    for number, typed in changed.items():
        labels = enumerate(chat.booklet.items[number - 1].option_labels())
        answers[number] = {str(index): label for index, label in labels}.get(typed, typed)
    return Unkept(fault, reply, answers)
