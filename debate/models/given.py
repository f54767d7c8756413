"""A user's own fitted estimator, or any function from rows to decisions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from debate.models.model import Model, own_columns
from debate.support.errors import InputError, quoted
from debate.support.phrasing import counted, first_few, listed
from debate.table.conditions import Condition
from debate.table.numerals import number_from
from debate.table.table import Table

_MISSING_LISTED = 6


def is_model(given: object) -> bool:
    # A Series or frame may well have an entry called "predict".
    return not isinstance(given, pd.Series | pd.DataFrame) and (hasattr(given, "predict") or callable(given))


def given_model(
    given: Any,
    table: Table,
    favourable: Condition,
    *,
    offered: Sequence[str],
    features: Sequence[str] | None = None,
    notify: Callable[[str], None],
) -> Model:
    """An estimator gets the columns that it was fitted on, and a function those `offered`.

    `features` names, in order, the columns of an estimator that was fitted on a bare array.
    """
    if isinstance(given, type) or not is_model(given):
        what = f"the class {given.__name__}" if isinstance(given, type) else type(given).__name__
        raise InputError(f"A model is a fitted estimator or a function of a DataFrame, not {what}.")
    predict = getattr(given, "predict", given)
    if predict is not given and _wants_probability(given, favourable):
        notify(f"The cut-off applies to the model's probability of the class {quoted(given.classes_[1])}.")
        predict = _probability_of_second_class(given)
    estimator = getattr(given, "__self__", given)  # A method such as `fitted.predict` will do too.
    if hasattr(estimator, "feature_names_in_"):
        fitted = [str(name) for name in estimator.feature_names_in_]
        if features is not None:
            raise InputError("This model knows the names of its columns. Leave model.features out.")
        inputs = _in_table(fitted, table)
        return Model(inputs, lambda rows: own_columns(rows, inputs).set_axis(fitted, axis=1), predict)
    if features is not None:
        inputs = _in_table(features, table)
        return Model(inputs, lambda rows: own_columns(rows, inputs), lambda rows: predict(rows.to_numpy()))
    if hasattr(estimator, "n_features_in_"):
        raise InputError(
            f"The model was fitted on {counted(estimator.n_features_in_, 'column')} without names, so there "
            "is no telling which they are. Fit it on a DataFrame, or name them in order: in Python, "
            'model=lambda rows: fitted.predict(rows[["a", "b"]].to_numpy()); in a scenario, model.features.'
        )
    inputs = tuple(offered)
    advice = "It is given a DataFrame of many rows, without the decision's or the true outcome's column."
    return Model(inputs, lambda rows: own_columns(rows, inputs), predict, advice)


def _wants_probability(estimator: object, favourable: Condition) -> bool:
    """A cut-off of 0.7 on the classes 0 and 1 would quietly mean the estimator's own cut-off."""
    if not hasattr(estimator, "predict_proba") or len(getattr(estimator, "classes_", ())) != 2:
        return False
    test = (favourable.operator + ",".join(favourable.values)).lstrip("= ")
    return test.startswith(("<", ">", "≤", "≥")) and 0 < number_from(test.lstrip("<>≤≥= ")) < 1


def _probability_of_second_class(estimator: Any) -> Callable[[pd.DataFrame], object]:
    return lambda rows: np.asarray(estimator.predict_proba(rows))[:, 1]


def _in_table(names: Sequence[str], table: Table) -> tuple[str, ...]:
    if missing := [quoted(name) for name in names if name not in table]:
        raise InputError(
            f"The model was fitted on {listed(first_few(missing, _MISSING_LISTED))}, which the table lacks. "
            "Add what is missing or, if the columns were encoded first, give a Pipeline that encodes them."
        )
    return tuple(table.name_of(name) for name in names)
