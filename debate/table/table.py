"""A table with one row a person."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from debate.errors import unknown
from debate.table.columns import Column, folded, typed_column


class Table:
    """Columns are typed when first asked for, so one that is ignored is never looked at."""

    def __init__(self, frame: pd.DataFrame, *, keep: Mapping[str, Collection[str]] | None = None) -> None:
        """`keep` names, for a column, the markers such as NA or None that are real values in it."""
        self.frame = frame
        self._keep = {folded(name): values for name, values in (keep or {}).items()}
        self.names = tuple(" ".join(str(name).split()) for name in frame.columns)
        self._typed: dict[str, Column] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def name_of(self, given: str) -> str:
        """The table's own spelling of a column's name."""
        for name in self.names:
            if folded(name) == folded(given):
                return name
        raise unknown("column", given, self.names)

    def __getitem__(self, given: str) -> Column:
        name = self.name_of(given)
        if name not in self._typed:
            cells = self.frame.iloc[:, self.names.index(name)]
            self._typed[name] = typed_column(name, cells, self._keep.get(folded(name), ()))
        return self._typed[name]

    def with_column(self, name: str, cells: Any) -> "Table":
        """A copy with one more column, or with new cells in the column of that name. Cells go by position."""
        frame = self.frame.set_axis(list(self.names), axis=1)
        frame[name] = pd.Series(cells).array
        return Table(frame, keep=self._keep)

    def with_cell(self, row: int, column: str, value: str) -> "Table":
        """A copy with one value changed, given as a user would type it."""
        name = self.name_of(column)
        cells = self.frame.iloc[:, self.names.index(name)].astype(object)
        cells.iloc[row] = value
        return self.with_column(name, cells)

    def model_input(self) -> pd.DataFrame:
        """The rows as a model expects them: numbers as numbers, and unknown values as NaN."""
        return pd.DataFrame(
            {
                name: column.values()
                if (column := self[name]).kind == "number"
                else pd.Categorical.from_codes(column.codes, pd.Index(column.labels)).astype(object)
                for name in self.names
            }
        )
