"""Figures computed independently, with statsmodels and SciPy, and published by eval-arena."""

import csv
import gzip
import json

import numpy as np
import pytest
from pytest import approx

from lacre.audit.paired import compare_items, mean_intervals
from lacre.audit.sources.read import read_results


@pytest.fixture(scope="module")
def folder(shared_data):
    return shared_data / "per_item"


def audited(file):
    results = read_results([file])
    found = compare_items(results, np.argsort(-np.nanmean(results.scores, axis=1), kind="stable"))
    return results, found, {frozenset((pair.a, pair.b)): pair for pair in found.pairs}


def rows(file):
    with gzip.open(file, "rt") as lines:
        return list(csv.DictReader(lines))


def closely(value):
    return approx(float(value), rel=1e-8, abs=1e-300)


@pytest.mark.parametrize(("name", "kind"), [("humaneval+", "jsonl"), ("mmlu_pro.derived", "csv")])
def test_every_binary_pair_and_rank_interval(folder, name, kind):
    results, found, pairs = audited(folder / f"{name}.{kind}.gz")
    reference = json.loads((folder / f"{name}.ref.json").read_text())
    expected = rows(folder / f"{name}.all_pairs.ref.csv.gz")

    assert len(found.pairs) == len(expected) == reference["summary"]["pairs"]
    for row in expected:
        pair = pairs[frozenset((row["a"], row["b"]))]
        only = {pair.a: pair.a_only, pair.b: pair.b_only}
        assert [pair.items, only[row["a"]], only[row["b"]]] == [
            int(row[column]) for column in ("n", "a_only", "b_only")
        ]
        assert pair.gap / 100 == closely(row["diff"])
        assert pair.se / 100 == closely(row["se_paired"])
        assert 0 < pair.p == closely(row["p"])
        assert 0 < pair.p_holm == closely(row["p_holm_all_pairs"])
    intervals = dict(zip(results.models, mean_intervals(results), strict=True))
    for model in reference["models"]:
        assert list(found.rank_intervals[model["model"]]) == model["rank_interval"]
        assert [end / 100 for end in intervals[model["model"]]] == approx(model["wilson"])


def test_humaneval_plus_matches_its_published_p_values(folder):
    _, _, pairs = audited(folder / "humaneval+.jsonl.gz")
    published = rows(folder / "humaneval+.published_pairs.csv.gz")

    found = [pairs[frozenset((row["model_a"], row["model_b"]))].p for row in published]

    assert len(found) == 2 * 732
    assert found == [closely(row["p_value"]) for row in published]


def test_cruxeval_gets_paired_t_tests(folder):
    _, found, _ = audited(folder / "cruxeval_output.jsonl.gz")
    expected = json.loads((folder / "cruxeval_output.ref.json").read_text())["leader_paired_t"]

    leaders = {pair.b: pair for pair in found.pairs if pair.a == found.pairs[0].a}

    assert found.method == "paired_t"
    assert len(expected) > 5
    for row in expected:
        assert leaders[row["b"]].p == closely(row["p"])
        assert [end / 100 for end in leaders[row["b"]].interval] == approx(row["ci"])
