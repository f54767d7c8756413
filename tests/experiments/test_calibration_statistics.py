"""The formulas that the error rates rest on."""

from types import SimpleNamespace
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from cases import group_data_of
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression

from debate.analyses.audit.gap import unexplained_gaps
from debate.analyses.audit.luck import flags_by_chance
from debate.analyses.audit.regions import cuts_of, narrowing
from debate.evidence.all_cases import all_cases
from debate.evidence.case import build_case
from debate.evidence.estimates import expected
from debate.evidence.estimates.trend import trend, trend_terms
from debate.evidence.facts import CERTAIN
from debate.evidence.rules import rules_named
from debate.evidence.verdict import judge
from debate.experiments.calibration_results import Rate


def people(count, seed=0):
    dice = np.random.default_rng(seed)
    columns = {name: dice.normal(size=count).round(2) for name in ("a", "b", "c", "d")}
    return pd.DataFrame(
        {
            "name": range(count),
            "sex": dice.choice(["female", "male"], count),
            "town": dice.choice(["east", "north", "south", "west"], count),
            **columns,
        }
    )


def deciding(frame, favourable):
    return group_data_of(frame.assign(approved=np.where(favourable, "yes", "no")))


def by_chance(frame, chances, seed=1):
    return deciding(frame, np.random.default_rng(seed).random(len(frame)) < chances)


def gaps(group_data, groups=1):
    return unexplained_gaps(
        group_data, [cuts_of(column) for column in group_data.population.features], groups
    )


def chance_scores(group_favourable, group, others_favourable, others):
    fields = np.broadcast_arrays(group, group_favourable, 0, others, others_favourable, 0)
    tallies = np.stack(fields, axis=-1).reshape(-1, 1, 6)
    true = np.ones(tallies.shape[:2], dtype=bool)
    case = build_case(
        rules_named("careful"),
        ["k"],
        tallies=tallies,
        expected=tallies[:, 0, 2],
        objective=true,
        counted=true,
    )
    return case.bases["chance"][:, 0]


def own_rates_margin(*sides):
    return 2.58 * np.sqrt(sum((hits + 1) * (count - hits + 1) / (count + 2) ** 3 for hits, count in sides))


def test_the_trend_is_a_ridge_logistic_regression():
    frame = people(1500)
    frame.loc[::9, "a"] = np.nan
    population = by_chance(frame, 1 / (1 + np.exp(frame["b"] - (frame["town"] == "east")))).population
    terms, training = trend_terms(population.features), np.arange(1000)
    design = np.column_stack([*(by_code[codes] for codes, by_code in terms), np.ones(1500)])
    model = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    oracle = model.fit(design[training], population.favourable[training]).decision_function(design)
    difference = trend(terms, population.favourable, training) - oracle
    assert np.ptp(difference) < 1e-5  # Trees have no use for the intercept.
    assert trend(terms, population.favourable, training[:100]) is None


def test_the_trend_sharpens_a_boundary_that_runs_across_features():
    frame = people(1200)
    favourable = (frame[["a", "b", "c", "d"]].sum(axis=1) > 0).to_numpy()

    def error():
        return np.abs(deciding(frame, favourable).expected / CERTAIN - favourable).mean()

    with mock.patch.object(expected, "trend", return_value=None):
        trees_alone = error()
    assert error() < trees_alone / 3


def test_balanced_sides_keep_the_error_of_their_own_rates():
    for sides in [((3, 30), (120, 170)), ((219, 456), (344, 454)), ((0, 0), (40, 50))]:
        assert chance_scores(*sides[0], *sides[1]) == pytest.approx(own_rates_margin(*sides))


@pytest.mark.parametrize(("group", "others", "rate"), [(5, 195, 0.7), (10, 190, 0.5), (20, 380, 0.3)])
def test_a_few_unlucky_people_are_not_taken_for_a_gap(group, others, rate):
    """The exact chance that a gap passes its margin, when both sides have the same true rate."""
    ours, theirs = (each.ravel() for each in np.meshgrid(np.arange(group + 1), np.arange(others + 1)))
    weights = binom.pmf(ours, group, rate) * binom.pmf(theirs, others, rate)
    gap = theirs / others - ours / group
    shipped = weights[gap > chance_scores(ours, group, theirs, others)].sum()
    assert shipped < 0.01 < weights[gap > own_rates_margin((ours, group), (theirs, others))].sum()


def test_the_standard_error_of_a_rate_matches_its_spread_over_runs():
    dice = np.random.default_rng(0)
    counted = dice.integers(200, 1000, (400, 20))
    counts = dice.binomial(counted, dice.beta(1, 9, counted.shape))
    rates = [Rate(list(zip(*run, strict=True))) for run in zip(counts, counted, strict=True)]
    stated = np.sqrt(np.mean([rate.standard_error**2 for rate in rates]))
    assert stated == pytest.approx(np.std([rate.share for rate in rates]), rel=0.1)


def test_the_gap_is_the_planted_one_and_more_groups_widen_its_bounds():
    frame = people(4000)
    group_data = by_chance(frame, 0.5 + 0.2 * (frame["a"] > 0) - 0.15 * (frame["sex"] == "female"))
    (alone, _), (among_many, _) = gaps(group_data), gaps(group_data, groups=50)
    assert alone.shown
    assert alone.size == among_many.size
    assert among_many.low < alone.low < 0.15 < alone.high < among_many.high
    assert alone.high - alone.low < 0.1


def test_a_raw_gap_that_a_feature_explains_is_no_finding():
    frame = people(3000)
    women = frame["sex"] == "female"
    frame["a"] -= women
    group_data = by_chance(frame, 1 / (1 + np.exp(-2 * frame["a"])))
    favourable = group_data.population.favourable
    assert favourable[~women].mean() - favourable[women].mean() > 0.2
    overall, local = gaps(group_data)
    assert overall.low < 0 < overall.high
    assert local is None


def test_a_local_gap_is_found_though_it_cancels_overall():
    frame = people(4000)
    penalty = np.where(frame["town"] == "east", 0.3, -0.1) * (frame["sex"] == "female")
    overall, local = gaps(by_chance(frame, 0.6 - penalty))
    assert not overall.shown
    assert local.region == "town = east"
    assert local.low < 0.3 < local.high


@pytest.mark.parametrize("wrong", ["neither", "expected", "propensity"])
def test_fair_tables_seldom_have_a_finding_even_if_one_model_is_wrong(wrong):
    """The models are given and not fitted, so that hundreds of tables take a moment."""
    frame = people(1000)
    cuts = [cuts_of(column) for column in deciding(frame, frame["a"] > 0).population.features]
    chances = 1 / (1 + np.exp(-frame["a"].to_numpy()))
    truths = {"expected": chances, "propensity": 1 - chances}
    models = truths | {wrong: np.full(1000, 0.5)}
    dice, found = np.random.default_rng(0), 0
    with mock.patch("debate.analyses.audit.gap.propensities", return_value=models["propensity"]):
        for _ in range(300):
            favourable, in_group = (dice.random(1000) < truth for truth in truths.values())
            population = SimpleNamespace(favourable=favourable, in_group=in_group)
            group_data = SimpleNamespace(population=population, expected=models["expected"] * CERTAIN)
            overall, local = unexplained_gaps(group_data, cuts, groups=1)
            found += overall.shown or local is not None
    assert found <= 0.05 * 300


def test_narrowing_recovers_a_planted_rule():
    frame = people(2000).assign(a=lambda frame: frame["a"].round())
    inside = ((frame["town"] == "west") & (frame["a"] >= 1)).to_numpy()
    cuts = [cuts_of(column) for column in deciding(frame, inside).population.features]
    regions = narrowing(cuts, np.ones(2000, dtype=bool), np.array([10.0 * inside - 1]), lambda sums: sums[0])
    _, second = next(regions), next(regions)
    assert set(second.conditions) == {"town = west", "a at least 1"}
    assert np.array_equal(second.holds, inside)


def test_flags_by_chance_stay_few_where_real_flags_are_many():
    frame = people(2000)
    group_data = by_chance(frame, 0.7 - 0.4 * (frame["sex"] == "female"))
    case = all_cases(group_data, group_data.refused)
    assert judge(case).biased.mean() > 0.5
    assert (
        0
        < flags_by_chance(group_data, case, np.arange(len(group_data.refused)))
        < 0.03 * len(group_data.refused)
    )
