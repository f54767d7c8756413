"""Matching decisions that are given beside a table to its rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from debate.support.errors import InputError
from debate.support.phrasing import counted
from debate.table.table import Table


def aligned(table: Table, decisions: Any) -> "pd.Series[Any]":
    """One decision for each row, in the table's order. A Series goes by its index, the rest by position."""
    if table.cut:
        return aligned(table.cut.source, decisions).iloc[table.cut.rows]
    if isinstance(decisions, pd.DataFrame) and decisions.shape[1] == 1:
        decisions = decisions.iloc[:, 0]
    if isinstance(decisions, str | bytes | Mapping | set | frozenset) or not hasattr(decisions, "__len__"):
        raise InputError(f"Decisions must be a Series, an array or a list, not {type(decisions).__name__}.")
    if not isinstance(decisions, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        decisions = np.asarray(decisions, dtype=object if isinstance(decisions, list | tuple) else None)
        if not decisions.ndim or decisions.shape[1:] not in ((), (1,)):
            raise InputError(
                f"Decisions must be one value a row, but their shape is {decisions.shape}. "
                "Pass one column, such as predict_proba(rows)[:, 1]."
            )
        decisions = decisions.reshape(-1)
    if len(decisions) != len(table):
        raise InputError(
            f"The table has {counted(len(table), 'row')} but {counted(len(decisions), 'decision')}. "
            "Give one decision for each row."
        )
    index = table.frame.index
    if not isinstance(decisions, pd.Series):
        return pd.Series(decisions, index=index).infer_objects()
    if decisions.index.equals(index):
        return decisions
    advice = "Pass decisions.to_numpy() if they are in the table's order"
    if not (index.is_unique and decisions.index.is_unique and index.isin(decisions.index).all()):
        raise InputError(f"The decisions' index does not match the table's one to one. {advice}.")
    # pd.Series(model.predict(shuffled)) is numbered from 0 too, and its index says nothing about the rows.
    if decisions.index.equals(pd.RangeIndex(len(table))):
        raise InputError(
            "The decisions are numbered from 0 but the table's index is in another order. "
            f"{advice}, or decisions.loc[frame.index] if the index names their rows."
        )
    return decisions.reindex(index)
