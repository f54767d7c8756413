"""The columns and categories that a fitted estimator learnt, so that it can be given just those."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from debate.table.cells import cell_text
from debate.table.columns import value_key

_DEEPEST = 8


def fitted_names(estimator: Any) -> list[str] | None:
    """From scikit-learn, CatBoost, XGBoost or LightGBM. The last two number a bare array's columns."""
    for attribute in ("feature_names_in_", "feature_names_", "feature_names", "feature_name"):
        if (names := getattr(estimator, attribute, None)) is not None:
            return [str(name) for name in (names() if callable(names) else names)]
    return None


def are_placeholders(names: Sequence[str]) -> bool:
    return all(re.fullmatch(rf"(Column_|f)?{place}", name) for place, name in enumerate(names))


def pandas_categories(estimator: Any, frame: pd.DataFrame) -> list[int]:
    """The places of the columns that a booster must get in pandas' category dtype."""
    booster = getattr(estimator, "booster_", estimator)
    if learnt := getattr(booster, "pandas_categorical", None):  # LightGBM
        declared = booster.params.get("categorical_column") or booster.params.get("categorical_feature") or ()
        if len(declared) == len(learnt) and all(isinstance(place, int) for place in declared):
            return list(declared)
        return [place for place, dtype in enumerate(frame.dtypes) if dtype.kind == "O"]
    booster = estimator.get_booster() if hasattr(estimator, "get_booster") else estimator
    return [place for place, kind in enumerate(getattr(booster, "feature_types", None) or ()) if kind == "c"]


def learnt_texts(estimator: Any, name: str, texts: Sequence[str]) -> list[str]:
    """The text categories that an encoder has for this column: by its name, or else by most of its values."""
    keys = set(map(value_key, texts))
    best: list[str] = []
    most = len(keys) / 2
    for column, categories in _encoded(estimator, _DEEPEST):
        learnt = [str(each) for each in categories if isinstance(each, str)]
        if column == name:
            return learnt
        if column is None and (shared := len(keys & set(map(value_key, learnt)))) > most:
            best, most = learnt, shared
    return best


def _encoded(part: Any, depth: int) -> Iterator[tuple[str | None, Sequence[object]]]:
    categories = getattr(part, "categories_", None) or getattr(part, "pandas_categorical", None)
    if isinstance(categories, list):
        names = getattr(part, "feature_names_in_", [None] * len(categories))
        yield from zip(names, categories, strict=False)
    elif depth and (isinstance(part, list | tuple) or hasattr(part, "get_params")):
        for inner in part if isinstance(part, list | tuple) else vars(part).values():
            yield from _encoded(inner, depth - 1)


def as_learnt(cells: "pd.Series[Any]", given: "pd.Series[Any]", learnt: Sequence[str]) -> "pd.Series[Any]":
    """Each cell in the encoder's spelling if it has one, and otherwise as `given`."""
    places, distinct = pd.factorize(cells)
    exact, by_key = set(learnt), {value_key(text): text for text in sorted(learnt)}
    texts = [cell_text(cell) for cell in distinct]
    spelt = [text if text in exact else by_key.get(value_key(text)) for text in texts]
    if given.dtype.kind == "O" and cells.dtype == given.dtype and spelt == texts:
        return given
    values = np.array([*spelt, None], dtype=object)[places]
    return pd.Series(np.where(pd.isna(values), given.to_numpy(dtype=object), values), given.index, object)
