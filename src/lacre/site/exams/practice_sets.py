"""Three generated practice tests, so that a new site has something to play."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from random import SystemRandom

from django.db import transaction

from lacre.formats.records import new_id
from lacre.items.item import Item, Option, Plate
from lacre.matrices import Generated, draw_plate, generate
from lacre.pages.translation import N_, gettext, speaking
from lacre.site.authoring.storing import add_to_draft
from lacre.site.exams.lifecycle import open_exam
from lacre.site.intake.door import Sealed, take_in
from lacre.site.intake.readers import as_given
from lacre.site.log import Action, record
from lacre.site.models import Exam, PracticeKey, State, User
from lacre.site.rules import require_operator
from lacre.terms import Language, Origin, Pool


@dataclass(frozen=True)
class Recipe:
    wording: str
    depths: tuple[int, ...]  # of each item, in order
    minutes: int

    def title(self, language: Language) -> str:
        with speaking(language):
            return gettext(self.wording)


RECIPES = (
    Recipe(N_("Generated matrices 1: easy"), (1,) * 7 + (2,) * 5, 8),
    Recipe(N_("Generated matrices 2: medium"), (2,) * 3 + (3,) * 6 + (4,) * 3, 12),
    Recipe(N_("Generated matrices 3: hard"), (4,) * 5 + (5,) * 7, 18),
)


def missing_sets() -> list[Recipe]:
    """Those that are not open in any language. A retired set may be generated afresh."""
    return [recipe for recipe in RECIPES if not _open_set(recipe)]


def generate_practice_sets(
    *,
    actor: User,
    language: Language,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> list[Exam]:
    """The three open sets, easy to hard, making only those that are missing.

    `report(done, total)` is called as each plate is drawn.
    """
    require_operator(actor)
    generated = {recipe: _generate(recipe) for recipe in missing_sets()}
    done, total = 0, sum(map(len, generated.values()))
    items: dict[Recipe, list[Item]] = {recipe: [] for recipe in generated}
    # Drawing takes seconds, for which the database must not be locked.
    with ThreadPoolExecutor() as pool:
        for recipe, puzzles in generated.items():
            for item in pool.map(_drawn, puzzles):
                items[recipe].append(item)
                report(done := done + 1, total)

    sealed = {}
    for recipe, puzzles in generated.items():
        read = partial(as_given, items[recipe], [puzzle.answer for puzzle in puzzles])
        sealed[recipe] = take_in(read, pool=Pool.PRACTICE, warranted=True, actor=actor)
    with transaction.atomic():
        # Two requests may have drawn at once. They queue on this row, and the second adds nothing.
        PracticeKey.objects.select_for_update().first()
        for recipe in generated:
            if not _open_set(recipe):
                _open(recipe, sealed[recipe], language, actor)
        return [exam for recipe in RECIPES if (exam := _open_set(recipe))]


def _open_set(recipe: Recipe) -> Exam | None:
    return Exam.objects.filter(
        pool=Pool.PRACTICE,
        state=State.OPEN,
        title__in=[recipe.title(language) for language in Language],
        placements__item__origin=Origin.GENERATED,
    ).first()


def _generate(recipe: Recipe) -> list[Generated]:
    rng = SystemRandom()  # it has no seed to keep
    by_grid: dict[object, Generated] = {}
    while len(by_grid) < len(recipe.depths):
        puzzle = generate(rng, recipe.depths[len(by_grid)])
        by_grid.setdefault(puzzle.matrix.cells, puzzle)
    return list(by_grid.values())


def _drawn(puzzle: Generated) -> Item:
    plate = Plate(media_type="image/png", data=draw_plate(puzzle.matrix))
    options = (Option(),) * len(puzzle.matrix.options)
    return Item(id=new_id(), origin=Origin.GENERATED, plates=(plate,), options=options)


def _open(recipe: Recipe, sealed: Sealed, language: Language, actor: User) -> None:
    exam = Exam.objects.create(
        title=recipe.title(language),
        pool=Pool.PRACTICE,
        language=language,
        time_limit=60 * recipe.minutes,
        creator=actor,
    )
    record(Action.CREATED_TEST, actor=actor, exam=exam)
    add_to_draft(exam, sealed)
    open_exam(exam, actor=actor)
