"""A user's own fitted estimator, or any function from rows to decisions."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from debate.models.learnt import are_placeholders, as_learnt, fitted_names, learnt_texts, pandas_categories
from debate.models.model import Model, own_columns
from debate.support.errors import InputError, quoted
from debate.support.phrasing import counted, first_few, listed
from debate.table.cells import cell_text
from debate.table.columns import folded, some_of, value_key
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
    estimator = getattr(given, "__self__", given)  # A method such as `fitted.predict` will do too.
    predict = getattr(given, "inplace_predict", None) or getattr(given, "predict", given)
    if predict is not given and (place := _class_to_score(given, favourable)) is not None:
        notify(
            f"The cut-off applies to the model's probability of the class {quoted(given.classes_[place])}."
        )

        def predict(rows: Any) -> object:
            return np.asarray(given.predict_proba(rows))[:, place]

    fitted = fitted_names(estimator)
    if fitted and not (are_placeholders(fitted) and not all(name in table for name in fitted)):
        if features is not None:
            raise InputError("This model knows the names of its columns. Leave model.features out.")
        return _as_fitted(estimator, predict, table, fitted, notify)
    if features is not None:
        return _as_fitted(estimator, lambda rows: predict(rows.to_numpy()), table, features, notify)
    if width := len(fitted or ()) or getattr(estimator, "n_features_in_", 0):
        raise InputError(
            f"The model was fitted on {counted(width, 'column')} without names, so there "
            "is no telling which they are. Fit it on a DataFrame, or name them in order: in Python, "
            'model=lambda rows: fitted.predict(rows[["a", "b"]].to_numpy()); in a scenario, model.features.'
        )
    inputs = tuple(offered)
    advice = "It is given a DataFrame of many rows, without the decision's or the true outcome's column."
    return Model(inputs, lambda rows: own_columns(rows, inputs), predict, advice)


def _as_fitted(
    estimator: Any, predict: Any, table: Table, fitted: Sequence[str], notify: Callable[[str], None]
) -> Model:
    """An encoder may read a spelling that it has not seen as no category at all, and say nothing."""
    inputs = _in_table(fitted, table)
    first = own_columns(table, inputs)
    learnt: dict[int, list[str]] = {}
    for place, name in enumerate(inputs):
        if table.cells(name).dtype.kind != "O":
            continue
        if texts := learnt_texts(estimator, fitted[place], list(map(cell_text, table.cells(name).unique()))):
            learnt[place] = texts
            given = as_learnt(table.cells(name), first.iloc[:, place], texts).dropna()
            if unseen := set(map(cell_text, given.unique())) - set(texts):
                notify(f"The model did not learn {some_of(unseen, 'or')} in {name}, and may pass over it.")
    categorical = pandas_categories(estimator, first)

    def encode(rows: Table) -> pd.DataFrame:
        frame = own_columns(rows, inputs).set_axis(list(fitted), axis=1)
        for place, texts in learnt.items():
            frame.isetitem(place, as_learnt(rows.cells(inputs[place]), frame.iloc[:, place], texts).array)
        return frame

    def decide(rows: pd.DataFrame) -> object:
        return predict(
            rows.astype({fitted[place]: "category" for place in categorical}) if categorical else rows
        )

    return Model(inputs, encode, decide)


def _class_to_score(estimator: Any, favourable: Condition) -> int | None:
    """A cut-off of 0.7 is on a class's probability. On the classes themselves it would quietly mean 0.5."""
    classes = [value_key(cell_text(each)) for each in getattr(estimator, "classes_", ())]
    test = (favourable.operator + ",".join(favourable.values)).lstrip("= ")
    cut_off = value_key(test.lstrip("<>≤≥= "))
    on_a_share = test.startswith(("<", ">", "≤", "≥")) and (
        cut_off == "median" or 0 < number_from(cut_off) < 1
    )
    if not (on_a_share and classes and hasattr(estimator, "predict_proba")):
        return None
    named = value_key(re.sub(r"(?i)^p\((.*)\)$", r"\1", favourable.column))
    if named in classes:
        return classes.index(named)
    if set(classes) in ({"0", "1"}, {"false", "true"}):
        return classes.index(max(classes))
    example = f"P({estimator.classes_[0]}){test}"
    raise InputError(
        f"The model's classes are {some_of(list(map(cell_text, estimator.classes_)))}. Name the one whose "
        f"probability the cut-off is on, as in --favourable {quoted(example)}."
    )


def _in_table(names: Sequence[str], table: Table) -> tuple[str, ...]:
    # LightGBM writes _ for a space.
    spaced = {folded(name).replace(" ", "_"): name for name in table.names}
    names = [name if name in table else spaced.get(folded(name).strip("_"), name) for name in names]
    if missing := [quoted(name) for name in names if name not in table]:
        raise InputError(
            f"The model was fitted on {listed(first_few(missing, _MISSING_LISTED))}, which the table lacks. "
            "Add what is missing or, if the columns were encoded first, give a Pipeline that encodes them."
        )
    return tuple(table.name_of(name) for name in names)
