"""A matrix from the composer: checked, advised on, shuffled and sealed."""

from random import SystemRandom

from django.views.decorators.debug import sensitive_variables

from lacre.answers.kinds import Choice
from lacre.errors import InputError
from lacre.formats.records import new_id
from lacre.items import item as formats
from lacre.matrices import Matrix, attacks, draw_plate, solve
from lacre.matrices.likeness import look_alikes
from lacre.notes import Note
from lacre.site.intake.sealing import seal_item
from lacre.site.models import Item, Role, User
from lacre.site.rules import require
from lacre.terms import Labels, Origin, Pool

# Position is left out because options are shuffled, and ink because some option always has most.
_GUESSES = (attacks.most_common_values, attacks.closest_to_the_rest, attacks.most_near_twins)


def check_composition(matrix: Matrix, labels: Labels) -> None:
    if not any(cell.layers for cell in matrix.cells):
        raise InputError("The grid is blank. Draw its cells first.")
    if pairs := look_alikes(matrix.options):
        names = formats.option_labels(labels, len(matrix.options))
        one, other = (names[index] for index in pairs[0])
        raise InputError(
            "Options {one} and {other} look alike. Change or remove one.", one=one, other=other
        )


def advice(matrix: Matrix, labels: Labels) -> list[Note]:
    """What can be said without knowing the answer. The solver's pick is counted, never named."""
    notes = []
    names = formats.option_labels(labels, len(matrix.options))
    picks = [attacks.favourites(guess, matrix.options) for guess in _GUESSES]
    outright = [pick[0] for pick in picks if len(pick) == 1]
    # One guess alone favours some option in most sound items too.
    if typical := [index for index in outright if outright.count(index) > 1]:
        notes.append(
            Note(
                "Without seeing the grid, a guesser would pick {option}, as most like the other "
                "options. If that is the answer, make the wrong options vary among themselves.",
                option=names[typical[0]],
            )
        )
    fitting = len(solve(matrix))
    if fitting == 1:
        notes.append(Note("Exactly one option fits the rules that Lacre's solver knows."))
    elif fitting:
        notes.append(
            Note(
                "Lacre's solver cannot choose among {count} options. Either your rule is new to "
                "it, or more than one option fits.",
                count=fitting,
            )
        )
    else:
        notes.append(
            Note(
                "No option continues every pattern that Lacre's solver sees. Check that the "
                "answer is among them."
            )
        )
    return notes


@sensitive_variables()
def seal_composition(
    matrix: Matrix,
    *,
    labels: Labels,
    pool: Pool,
    first: int,
    second: int,
    warranted: bool,
    actor: User,
    replacing: Item | None = None,
) -> Item:
    """`first` and `second` count the options from 0, in the order in which they were made."""
    require(actor, Role.AUTHOR, Role.OPERATOR)
    check_composition(matrix, labels)
    count = len(matrix.options)
    if not {first, second} <= set(range(count)):
        raise InputError("Choose the correct option twice.")
    # Authors tend to make the right option first. Neither the plate nor the spec may show it.
    order = SystemRandom().sample(range(count), count)
    shuffled = Matrix(cells=matrix.cells, options=tuple(matrix.options[at] for at in order))
    item = formats.Item(
        id=replacing.pk if replacing else new_id(),
        origin=Origin.WRITTEN,
        plates=(formats.Plate(media_type="image/png", data=draw_plate(shuffled, labels)),),
        options=(formats.Option(),) * count,
        labels=labels,
    )
    return seal_item(
        item,
        pool=pool,
        first=Choice(index=order.index(first)),
        second=Choice(index=order.index(second)),
        warranted=warranted,
        actor=actor,
        spec=shuffled.model_dump_json(),
        replacing=replacing,
    )
