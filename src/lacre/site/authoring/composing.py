"""A matrix from the composer, checked and advised on."""

from lacre.errors import InputError
from lacre.items import item as formats
from lacre.matrices import Matrix, attacks, draw_plate, solve
from lacre.matrices.likeness import look_alikes
from lacre.notes import Note
from lacre.terms import Labels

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


def preview(matrix: Matrix, labels: Labels) -> tuple[bytes, list[Note]]:
    """The plate, and advice. Run it apart: the solver finds what is most likely the answer."""
    check_composition(matrix, labels)
    return draw_plate(matrix, labels), advice(matrix, labels)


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
