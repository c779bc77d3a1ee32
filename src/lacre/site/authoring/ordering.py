"""What the item form asks before it moves an option or takes off a label, and what was replied."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lacre.doubts import Doubt, Replies
from lacre.items.item import Item, digest_of
from lacre.items.shuffle import KEEP, LABELS, SHUFFLE, cannot_move, doubts
from lacre.notes import Note

_ORDER = Doubt(
    "order",
    Note("You are editing options that were already sealed."),
    {
        KEEP: Note("Keep the order shown"),
        SHUFFLE: Note("Shuffle them again, since a new option's place may point to the answer"),
    },
    SHUFFLE,
)


@dataclass(frozen=True)
class Ordering:
    doubts: tuple[Doubt, ...]
    replies: Replies
    """One for each doubt, given or by default."""

    @property
    def keeps_sealed_order(self) -> bool:
        return self.replies.get(_ORDER.name) == KEEP


def field_of(doubt: Doubt) -> str:
    """It follows the words asked about, so a reply about "All three" is not one about "A and C"."""
    return f"reply-{doubt.name}-{digest_of(str(doubt.question))[:8]}"


def ordering_of(item: Item, fields: Mapping[str, object], sealed: list[str]) -> Ordering:
    """`sealed` are the options of the version that is being edited, if any."""

    def reply(doubt: Doubt) -> str:
        return doubt.chosen({doubt.name: str(fields.get(field_of(doubt)))}) or KEEP

    asked = list(doubts(item))
    if sealed and not cannot_move(item):
        asked.insert(0, _ORDER)
        if _is_as_sealed(item, sealed):  # what the author replied then is not stored
            asked = [replace(it, default=KEEP) for it in asked]
        if reply(asked[0]) == KEEP:
            asked[1:] = [_without_shuffling(it) for it in asked if it.name == LABELS]
    return Ordering(tuple(asked), {doubt.name: reply(doubt) for doubt in asked})


def _is_as_sealed(item: Item, sealed: list[str]) -> bool:
    """But for the words of one option, so that the order still tells nothing new.

    A picture without words counts as changed, since the preview is not sent the images.
    """
    texts = [option.text for option in item.options]
    changed = [new for new, old in zip(texts, sealed, strict=False) if new != old or not new]
    return len(texts) == len(sealed) and len(changed) <= 1


def _without_shuffling(doubt: Doubt) -> Doubt:
    choices = {name: note for name, note in doubt.choices.items() if name != SHUFFLE}
    return replace(doubt, choices=choices)
