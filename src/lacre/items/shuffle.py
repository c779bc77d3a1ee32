"""Authors tend to write the right option first, so the written order is never stored."""

from lacre.answers.kinds import Answer, Choice
from lacre.errors import InputError
from lacre.items import references
from lacre.items.item import Item, Option, option_labels
from lacre.items.mentions import mentions, renumbered
from lacre.terms import Labels


def shuffled(item: Item, answer: Answer) -> tuple[Item, Answer]:
    """The options in an order drawn from system randomness, but for `fixed_options`."""
    if not item.takes(answer):
        raise InputError("The item does not have the option given as its answer.")
    if not isinstance(answer, Choice) or _is_drawn_in_plate(item):
        return item, answer
    placed = references.reordered(item.text, _texts(item), has_picture=bool(item.plates))
    options = tuple(Option(text=text, plate=item.options[old].plate) for old, text in placed)
    index = [old for old, _ in placed].index(answer.index)
    return _renumbered(item.model_copy(update={"options": options})), Choice(index=index)


def fixed_options(item: Item) -> tuple[str, ...]:
    """The labels of the options that cannot move, whose place the author has to vary."""
    labels = item.option_labels()
    if item.form or _is_drawn_in_plate(item):
        return labels
    still = references.held_in_place(item.text, _texts(item), has_picture=bool(item.plates))
    return tuple(labels[place] for place in sorted(still))


def _is_drawn_in_plate(item: Item) -> bool:
    bare = [it.text.strip() for it in item.options if not it.plate]
    return "" in bare or (bool(item.plates) and tuple(bare) == item.option_labels())


def _texts(item: Item) -> list[str]:
    """Pictures that are captioned with their own labels lose them: they would tell the order."""
    texts = [option.text for option in item.options]
    are_pictures = all(option.plate for option in item.options)
    are_labels = references.are_labels(texts) or tuple(texts) == option_labels(
        Labels.NUMBERS, len(texts)
    )
    return [""] * len(texts) if are_pictures and are_labels else texts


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
