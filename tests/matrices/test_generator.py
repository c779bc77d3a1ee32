from collections import Counter
from itertools import pairwise, product
from random import Random, SystemRandom

import pytest

from lacre.errors import InputError
from lacre.matrices import MAX_DEPTH, generate, generate_test, generator, read_matrix, solve
from lacre.matrices.rules import WEIGHTS, Family
from lacre.matrices.scenes import SCENES, plans


class RiggedLot(Random):
    """Its stream is its seed's, except that ``randrange(6)``, the answer's lot, is fixed."""

    def __init__(self, seed, lot):
        super().__init__(seed)
        self.lot = lot

    def randrange(self, *bounds):
        return self.lot if bounds == (6,) else super().randrange(*bounds)


def test_the_solver_finds_the_answer_and_nothing_else(generated):
    matrices = [read_matrix(item.matrix.model_dump_json()) for item in generated]

    assert [solve(matrix) for matrix in matrices] == [[item.answer] for item in generated]


@pytest.mark.parametrize("options", range(2, 11))
def test_every_number_of_options_is_sound(options):
    for item in generate_test(Random(options), 90, options):
        assert len(item.matrix.options) == options
        assert solve(item.matrix) == [item.answer]


@pytest.mark.parametrize("depth", range(1, MAX_DEPTH + 1))
@pytest.mark.slow
def test_the_same_options_in_the_same_order_serve_every_answer(depth):
    for seed in range(30):
        matrices = [generate(RiggedLot(seed, lot), depth).matrix for lot in range(6)]

        assert len({matrix.options for matrix in matrices}) == 1
        assert [solve(matrix) for matrix in matrices] == [[lot] for lot in range(6)]


@pytest.mark.slow
def test_every_plan_has_room_for_ten_options(monkeypatch):
    rng = Random(6)
    for scene, depth in product(SCENES, range(1, MAX_DEPTH + 1)):
        monkeypatch.setattr(generator, "SCENES", [scene])
        for plan in plans(scene, depth):
            monkeypatch.setattr(generator, "plans", lambda *_, plan=plan: [plan])

            item = generate(rng, depth, options=10)

            assert solve(item.matrix) == [item.answer]


@pytest.mark.slow
def test_answers_are_spread_evenly_and_do_not_follow_one_another():
    answers = [item.answer for item in generate_test(Random(2), 1801)]

    pairs = Counter(pairwise(answers))

    chi_squared = sum((pairs[a, b] - 50) ** 2 / 50 for a in range(6) for b in range(6))
    assert chi_squared < 80


def test_a_test_rises_in_depth_and_varies():
    items = generate_test(Random(3))

    assert [item.depth for item in items] == sorted([1, 2, 3, 4, 5] * 9)
    assert all(sum(WEIGHTS[family] for family in item.families) == item.depth for item in items)
    assert len({tuple(layer.layout for layer in i.matrix.cells[0].layers) for i in items}) >= 10


def test_every_family_is_used(generated):
    assert {family for item in generated for family in item.families} == set(Family)


@pytest.mark.slow
def test_a_long_test_repeats_no_grid():
    assert len({item.matrix.cells for item in generate_test(Random(4), 1000)}) == 1000


def test_the_system_source_of_randomness_works():
    items = generate_test(SystemRandom(), 10)

    assert [len(item.matrix.options) for item in items] == [6] * 10


def test_neither_the_spec_nor_a_log_line_names_the_answer():
    item = generate(Random(5), 3)

    assert set(item.matrix.model_dump()) == {"version", "cells", "options"}
    assert len(item.matrix.cells) == 8
    assert "answer" not in repr(item)


@pytest.mark.parametrize(("depth", "options"), [(0, 6), (6, 6), (1, 1), (1, 11)])
def test_impossible_requests_are_refused(depth, options):
    with pytest.raises(InputError, match=r"Choose (depth|options) from"):
        generate(Random(0), depth, options)


@pytest.mark.parametrize("count", [0, 2001])
def test_an_impossible_length_is_refused(count):
    with pytest.raises(InputError, match="Choose count from 1 to 2000"):
        generate_test(Random(0), count)
