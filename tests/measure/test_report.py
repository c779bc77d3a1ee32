import json

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad
from scipy.stats import norm

from lacre.measure.report import ItemFlag, Model, calibrate
from lacre.measure.responses import Responses, read_responses
from tests.simulated import simulate

DIFFICULTY = np.linspace(-1.5, 1.5, 12)
SLOPES = np.resize([0.8, 1.3, 2.0], 12)


def measured(scores, model=Model.TWO_PL):
    return calibrate(Responses(tuple(map(str, range(scores.shape[1]))), scores), model)


def column(report, name):
    return [getattr(item, name) for item in report.items]


@pytest.mark.parametrize("model", Model)
@pytest.mark.parametrize("name", ["lsat6", "spm_ls"])
def test_the_reference_fits_are_reproduced(shared_data, name, model):
    reference = json.loads((shared_data / "human" / f"{name}.ref.json").read_text())
    fitted = reference[f"mirt_{model}"]

    report = calibrate(read_responses(shared_data / "human" / f"{name}.csv"), model)

    assert column(report, "difficulty") == approx(fitted["b"], abs=0.01)
    assert column(report, "difficulty_se") == approx(fitted["se_b"], abs=0.01)
    assert column(report, "discrimination") == approx(fitted["a"], abs=0.01)
    if model == Model.TWO_PL:
        assert column(report, "discrimination_se") == approx(fitted["se_a"], abs=0.01)
        assert report.log_likelihood == approx(fitted["loglik"], abs=0.01)
    assert report.ability_sd == approx(fitted["theta_var"] ** 0.5, abs=0.01)
    assert column(report, "p_correct") == approx(reference["p_correct"])
    assert column(report, "item_rest") == approx(reference["item_rest_r_complete_cases"])
    assert report.kr20 == approx(reference["kr20_complete_cases"])


@pytest.mark.slow
def test_the_rasch_likelihood_is_the_whole_integral_even_for_widely_spread_abilities():
    """The references' grid stops at ±6 logits, which cuts the tails off such a sample."""
    scores = simulate(100, DIFFICULTY, 2.5)
    report = measured(scores, Model.RASCH)
    difficulty = np.array(column(report, "difficulty"))

    def joint(ability, row):
        logits = ability - difficulty
        density = norm.pdf(ability, scale=report.ability_sd)
        return np.exp(row @ logits - np.logaddexp(0, logits).sum()) * density

    patterns, people = np.unique(scores, axis=0, return_counts=True)
    chances = [quad(joint, -25, 25, args=(row,), epsabs=0, epsrel=1e-6)[0] for row in patterns]

    assert report.log_likelihood == approx(people @ np.log(chances), abs=0.001)


@pytest.mark.slow
def test_with_missing_responses_the_errors_match_the_spread_of_the_estimates():
    reports = [
        measured(simulate(1500, DIFFICULTY, SLOPES, seed=seed, missing=0.3)) for seed in range(12)
    ]

    for name, truth in (("difficulty", DIFFICULTY), ("discrimination", SLOPES)):
        misses = [(column(one, name) - truth) / column(one, f"{name}_se") for one in reports]
        assert (np.mean(misses), np.std(misses)) == approx((0, 1), abs=0.25)


@pytest.mark.parametrize(
    ("people", "asked", "model"),
    [
        (49, "2pl", None),
        (50, "2pl", "rasch"),
        (299, "2pl", "rasch"),
        (300, "2pl", "2pl"),
        (300, "rasch", "rasch"),
    ],
)
def test_the_model_waits_for_enough_people(people, asked, model):
    scores = np.vstack([simulate(people, DIFFICULTY), np.full((5, 12), np.nan)])

    report = measured(scores, Model(asked))

    assert (report.people, report.model) == (people, model)
    assert (None in column(report, "difficulty")) == (model is None)
    assert bool(report.notes) == (people < 300)


def test_items_that_tell_nothing_are_flagged_and_leave_the_rest_alone():
    scores = simulate(400, DIFFICULTY, SLOPES)
    extremes = np.tile([1, 0, np.nan], (400, 1))

    report = measured(np.hstack([scores, extremes]))

    assert column(report, "flags")[12:] == [(ItemFlag.ALL_RIGHT,), (ItemFlag.NONE_RIGHT,), ()]
    assert column(report, "difficulty")[12:] == [None] * 3
    assert column(report, "difficulty")[:12] == approx(column(measured(scores), "difficulty"))


def test_only_a_reversed_item_looks_miskeyed():
    scores = simulate(120, DIFFICULTY, SLOPES)
    scores[:, 5] = 1 - scores[:, 5]

    flags = column(measured(scores), "flags")

    assert flags == [(ItemFlag.MISKEYED,) if place == 5 else () for place in range(12)]


def test_an_item_given_twice_has_no_finite_slope():
    scores = simulate(400, DIFFICULTY)

    twin = measured(np.hstack([scores, scores[:, [6]]])).items[-1]

    assert (twin.discrimination, twin.flags) == (None, (ItemFlag.NO_ESTIMATE,))


@pytest.mark.parametrize(
    "scores",
    [
        np.ones((60, 3)),
        np.full((3, 2), np.nan),
        np.array([[1.0]]),
        np.tile([[1.0] * 4, [0.0] * 4], (200, 1)),
        np.tile([[1.0, 0.0], [0.0, 1.0]], (200, 1)),
        simulate(400, [0] * 5, 0),
    ],
)
def test_degenerate_data_gives_finite_figures_or_none(scores):
    report = measured(scores)

    assert "NaN" not in json.dumps(report.model_dump())
    assert len(report.items) == scores.shape[1]
