from random import Random

import numpy as np
import pytest

from lacre.errors import InputError
from lacre.matrices import generate_test
from lacre.matrices.spec import Cell, Layer
from lacre.open_sets.harden.rule import CatchRule
from lacre.open_sets.harden.sifting import find_giveaways


@pytest.mark.parametrize(
    ("right", "met"), [([6, 6, 6, 0], True), ([10, 10, 5, 5], False), ([5, 5, 5, 5], False)]
)
def test_the_default_is_three_of_four_models_right_more_than_five_times(right, met):
    assert CatchRule.of(4).is_met(right) == met


def test_other_numbers_of_models_need_three_in_four_rounded_up():
    assert [CatchRule.of(models).quorum for models in range(1, 9)] == [1, 2, 3, 3, 4, 5, 6, 6]


@pytest.mark.parametrize("settings", [{"quorum": 5}, {"more_than": 10}])
def test_a_rule_that_nothing_could_meet_is_refused(settings):
    with pytest.raises(InputError):
        CatchRule.of(4, **settings)


def test_luck_is_what_simulated_guessers_achieve():
    rule, rng, items = CatchRule.of(4, more_than=3), np.random.default_rng(1), 20_000

    fresh = sum(map(rule.is_met, rng.binomial(10, 1 / 4, (items, 4)).tolist()))
    repeated = sum(map(rule.is_met, (10 * rng.binomial(1, 1 / 4, (items, 4))).tolist()))

    luck = rule.luck([4] * items)
    assert (fresh, repeated) == pytest.approx((luck.guessing, luck.repeating), rel=0.1)


def careless(rng):
    """Each wrong option is the answer with one thing changed."""
    right = {"shape": "square", "size": "medium", "fill": "grey"}
    changes = [{}, {"shape": "star"}, {"shape": "circle"}, {"size": "small"}, {"size": "large"}]
    changes.append({"fill": "black"})
    rng.shuffle(changes)
    return [Cell(layers=[Layer(**right | change)]) for change in changes], changes.index({})


def test_options_made_by_changing_the_answer_are_flagged_and_the_attack_is_named():
    rng = Random(1)

    found = find_giveaways({number: careless(rng) for number in range(12)})

    assert (len(found.flagged), found.by_luck) == (12, pytest.approx(2))
    assert "most_common_values" in [leak.attack for leak in found.leaks]


def test_generated_matrices_are_seldom_flagged():
    made = generate_test(Random(1), 90)

    found = find_giveaways({n: (it.matrix.options, it.answer) for n, it in enumerate(made)})

    assert (len(found.flagged) <= 3, found.leaks) == (True, [])
