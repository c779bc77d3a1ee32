"""Authors tend to write the right option first, so the options are shuffled before they are stored.

No option is reworded to suit its new place. Where a move could change what one means, the author is
asked. Neither the questions nor their effect depend on which option is right.
"""

from collections.abc import Sequence
from itertools import groupby
from random import SystemRandom
from types import MappingProxyType

from lacre.answers.kinds import Answer, Choice
from lacre.doubts import Doubt, Replies
from lacre.errors import InputError
from lacre.items.item import Item, Option
from lacre.items.mentions import mentions, renumbered
from lacre.items.references import Reach, Reference, references
from lacre.items.typed_labels import TypedLabels, typed_labels
from lacre.notes import Note

LABELS, REFERENCES = "labels", "references"
"""The names of the doubts."""
KEEP, REMOVE, SHUFFLE, SHUFFLE_OTHERS = "keep", "remove", "shuffle", "shuffle-others"
NO_REPLIES: Replies = MappingProxyType({})

_LONGEST_QUOTE = 60


def doubts(item: Item) -> tuple[Doubt, ...]:
    """What to ask the author of an item as it was written. Each has a default."""
    if cannot_move(item):
        return ()
    labels, found = typed_labels(item), _references(item)
    asked = (labels and _about_labels(item, labels), found and _about_references(item, found))
    return tuple(doubt for doubt in asked if doubt)


def settled(item: Item, replies: Replies = NO_REPLIES) -> Item:
    """As it will be sealed, but still in its written order. Two options may have become alike."""
    labels = None if cannot_move(item) else typed_labels(item)
    if labels and _about_labels(item, labels).chosen(replies) == REMOVE:
        return item.model_copy(update={"options": labels.without})
    return item


def fixed_options(item: Item, replies: Replies = NO_REPLIES) -> tuple[str, ...]:
    """The labels of the options that will not move, whose place the author has to vary."""
    moving = {place for group in _trading(item, replies) for place in group}
    return tuple(label for place, label in enumerate(item.option_labels()) if place not in moving)


def shuffled(item: Item, answer: Answer, replies: Replies = NO_REPLIES) -> tuple[Item, Answer]:
    """`settled`, in an order drawn from system randomness but for `fixed_options`."""
    if not item.takes(answer):
        raise InputError("The item does not have the option given as its answer.")
    if not isinstance(answer, Choice) or cannot_move(item):
        return item, answer
    order = list(range(len(item.options)))
    for group in _trading(item, replies):
        for place, old in zip(group, SystemRandom().sample(group, len(group)), strict=True):
            order[place] = old
    written = settled(item, replies).options
    moved = item.model_copy(update={"options": tuple(written[old] for old in order)})
    return _renumbered(moved), Choice(index=order.index(answer.index))


def cannot_move(item: Item) -> bool:
    """It has no options, or they are drawn in its plate."""
    bare = [it.text.strip() for it in item.options if not it.plate]
    return (
        bool(item.form) or "" in bare or (bool(item.plates) and tuple(bare) == item.option_labels())
    )


def _trading(item: Item, replies: Replies) -> list[list[int]]:
    """The groups of places whose options may be exchanged."""
    if cannot_move(item):
        return []
    places, held = range(len(item.options)), set[int | None]()
    labels, found = typed_labels(item), _references(item)
    if labels and _about_labels(item, labels).chosen(replies) == KEEP:
        held.update(labels.places)
    choice = _about_references(item, found).chosen(replies) if found else SHUFFLE
    if choice == KEEP:
        held.update(place for it in found for place in (it.option, *it.names))
    groups = [[place for place in places if place not in held]]
    if choice == SHUFFLE_OTHERS:  # what was above "all of the above" stays above it
        fences = {it.option for it in found}
        runs = [list(run) for is_fence, run in groupby(places, fences.__contains__) if not is_fence]
        groups = [[place for place in run if place not in held] for run in runs]
    return [group for group in groups if len(group) > 1]


def _references(item: Item) -> list[Reference]:
    labels = typed_labels(item)
    options = (labels and labels.without) or item.options
    return references(item.text, [option.text for option in options])


def _about_labels(item: Item, labels: TypedLabels) -> Doubt:
    example = _quoted(item, labels.places[:2])
    remove = {REMOVE: Note("They are labels: remove them")} if labels.without else {}
    keep = {KEEP: Note("Keep them, and keep those options in their places")}
    if labels.are_sure:
        question = Note(
            "The site labels the options itself, and you typed labels too: {options}.",
            options=example,
        )
        return Doubt(LABELS, question, remove | keep, REMOVE)
    question = Note(
        "Is the start of these a label, or part of the option? {options}", options=example
    )
    words = {SHUFFLE: Note("They are part of the options: keep them, and shuffle")}
    return Doubt(LABELS, question, keep | remove | words, KEEP)


def _about_references(item: Item, found: Sequence[Reference]) -> Doubt:
    example = _quoted(item, [it.option for it in found if it.option is not None])
    if not example:
        question = Note("The question may name an option by its letter or its place.")
    elif found[-1].option is None:
        question = Note(
            "The question may name an option, and so may this: {options}.", options=example
        )
    else:
        question = Note("This may refer to other options: {options}.", options=example)
    choices = {KEEP: Note("Keep every option involved in its place")}
    if all(it.reach in (Reach.ALL, Reach.NONE) for it in found):
        choices[SHUFFLE_OTHERS] = Note(
            "It means the others in any order: keep its place, and shuffle them"
        )
    choices[SHUFFLE] = Note("These are ordinary words: shuffle them all")
    return Doubt(REFERENCES, question, choices, KEEP)


def _quoted(item: Item, places: Sequence[int]) -> str:
    texts = (" ".join(item.options[place].text.split()) for place in places)
    return ", ".join(
        f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”" for text in texts
    )


def _renumbered(item: Item) -> Item:
    """The plates that only options mention take their numbers in order of appearance."""
    in_question = mentions([item.text])
    named = dict.fromkeys(mentions(option.text for option in item.options))
    moving = [n for n in named if n not in in_question and n <= len(item.plates)]
    new = dict(zip(moving, sorted(moving), strict=True))
    old = {after: before for before, after in new.items()}
    options = tuple(Option(text=renumbered(it.text, new), plate=it.plate) for it in item.options)
    plates = tuple(item.plates[old.get(n, n) - 1] for n in range(1, len(item.plates) + 1))
    return item.model_copy(update={"options": options, "plates": plates})
