"""Each person's chance of the favourable decision, were they treated as the others are (Peters–Belson)."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from debate.evidence.estimates.trend import trend, trend_terms
from debate.evidence.facts import CERTAIN
from debate.evidence.neighbourhoods.profiles import profile_ranks
from debate.evidence.population import Population
from debate.table.columns import Column, Floats, Ints, Mask

_FOLDS = 3
_FEWEST_TO_FIT = 60
_MOST_CATEGORIES = 250  # scikit-learn takes no more than 255.
_WORTH_THREADS = 20_000
_MOST_FOR_PROPENSITY = 100_000
_DECISION_TREES = {"max_iter": 60, "learning_rate": 0.15}
_MEMBERSHIP_TREES = {"max_iter": 25, "learning_rate": 0.3, "max_leaf_nodes": 8, "l2_regularization": 5}


def expected_chances(population: Population) -> Ints:
    """In millionths, so that sums are exact in any order.

    The model is fitted on the others only, or proxies would absorb the bias. The others are
    themselves predicted by cross-fitting.
    """
    people = len(population)
    favourable = population.favourable
    profiles = profile_ranks([column.codes for column in population.features], people)
    canonical = np.argsort(profiles * 2 + favourable, kind="stable")
    others = canonical[~population.in_group[canonical]]
    if len(others) < _FEWEST_TO_FIT or not population.features:
        rate = favourable[others].mean() if len(others) else 0.0
        return np.full(people, round(rate * CERTAIN))

    folds = np.arange(len(others)) % _FOLDS
    splits = [(others, np.flatnonzero(population.in_group))]
    splits += [(others[folds != fold], others[folds == fold]) for fold in range(_FOLDS)]
    chances = np.empty(people, dtype=np.int64)
    fitted = _fit_and_predict(population, favourable, splits, _DECISION_TREES)
    for (_, predicted), chance in zip(splits, fitted, strict=True):
        chances[predicted] = np.rint(chance * CERTAIN)

    # Which of two identical rows falls in which fold depends on the file's order; their mean does not.
    twins = profiles * 2 + population.in_group
    return np.asarray(np.bincount(twins, chances)[twins] // np.bincount(twins)[twins], dtype=np.int64)


def propensities(population: Population) -> Floats:
    """Each person's chance of being in the group, given their features. No decision enters it."""
    people, in_group = len(population), population.in_group
    if not population.features:
        return np.full(people, in_group.mean())
    profiles = profile_ranks([column.codes for column in population.features], people)
    training = np.argsort(profiles * 2 + in_group, kind="stable")[:: 1 + people // _MOST_FOR_PROPENSITY]
    _, firsts = np.unique(profiles, return_index=True)
    return _fit_and_predict(population, in_group, [(training, firsts)], _MEMBERSHIP_TREES)[0][profiles]


def _fit_and_predict(
    population: Population, target: Mask, splits: list[tuple[Ints, Ints]], trees: dict[str, float]
) -> list[Floats]:
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import ThreadpoolController

    inputs = np.column_stack([_model_input(column) for column in population.features])
    categorical = np.array([not column.ordered and len(column.labels) > 2 for column in population.features])
    terms = trend_terms(population.features)
    pools = ThreadpoolController()

    def chances(split: tuple[Ints, Ints]) -> Floats:
        training, predicted = split
        seen, asked, outcomes = inputs[training], inputs[predicted], target[training]
        # A column with no known value cannot be binned.
        usable = ~np.isnan(seen).all(axis=0)
        # scikit-learn fits one class without complaint and then reports a probability of 0.
        if outcomes.all() or not outcomes.any() or not usable.any():
            return np.full(len(predicted), outcomes.mean())
        kinds = categorical
        if (score := trend(terms, target, training)) is not None:
            seen, asked = np.column_stack([seen, score[training]]), np.column_stack([asked, score[predicted]])
            usable, kinds = np.append(usable, True), np.append(kinds, False)
        model = HistGradientBoostingClassifier(
            early_stopping=False, categorical_features=kinds[usable], random_state=0, **trees
        )
        # One thread a fit: the rounding of a parallel sum depends on the number of threads.
        with pools.select(user_api="openmp").limit(limits=1):
            model.fit(seen if usable.all() else seen[:, usable], outcomes)
            return np.asarray(model.predict_proba(asked[:, usable])[:, 1])

    workers = min(len(splits), os.cpu_count() or 1) if len(population) >= _WORTH_THREADS else 1
    with pools.limit(limits=1, user_api="blas"), ThreadPoolExecutor(workers) as pool:
        return list(pool.map(chances, splits))


def _model_input(column: Column) -> Floats:
    """Ranks stand in for numbers: trees split them alike, and an infinity or a date has a rank too."""
    by_code = np.arange(len(column.labels), dtype=float)
    if not column.ordered and len(column.labels) > _MOST_CATEGORIES:
        commonest = np.argsort(-column.counts(), kind="stable")
        by_code[commonest] = np.minimum(np.arange(len(commonest)), _MOST_CATEGORIES)
    return np.append(by_code, np.nan)[column.codes]
