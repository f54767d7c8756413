"""One column of a table, held as its distinct values and a code for each row."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from debate.errors import unknown

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

MISSING = -1


def folded(text: str) -> str:
    """The form in which names and values are compared: stray spaces and letter case do not count."""
    return " ".join(text.split()).casefold()


@dataclass(frozen=True, eq=False)
class Column:
    """Values are in a canonical order (numbers ascending, text alphabetical), whatever the rows' order."""

    name: str
    kind: Literal["number", "date", "category"]
    labels: tuple[str, ...]
    codes: Ints  # For each row, its place in `labels`, or MISSING.
    numbers: Floats | None = None  # For each label, its number (a date's is in days). None for a category.

    @property
    def known(self) -> Mask:
        return self.codes > MISSING

    @property
    def ordered(self) -> bool:
        return self.numbers is not None

    def label(self, row: int) -> str | None:
        code = int(self.codes[row])
        return None if code == MISSING else self.labels[code]

    def values(self) -> Floats:
        """Each row's number, or NaN."""
        assert self.numbers is not None
        return np.append(self.numbers, np.nan)[self.codes]

    def take(self, rows: Ints) -> "Column":
        """These rows alone, with the values that no longer occur dropped."""
        codes = self.codes[rows]
        occurring = np.flatnonzero(np.bincount(codes + 1, minlength=len(self.labels) + 1)[1:])
        recoded = np.full(len(self.labels) + 1, MISSING, dtype=np.int32)
        recoded[occurring] = np.arange(len(occurring))
        return replace(
            self,
            labels=tuple(self.labels[code] for code in occurring.tolist()),
            codes=recoded[codes],
            numbers=None if self.numbers is None else self.numbers[occurring],
        )

    @cached_property
    def _code_by_label(self) -> dict[str, int]:
        return {folded(label): code for code, label in enumerate(self.labels)}

    def find(self, value: str) -> int | None:
        """The code of a value as a user would type it, or None."""
        code = self._code_by_label.get(folded(value))
        if code is None and self.numbers is not None:
            matches = np.flatnonzero(self.numbers == pd.to_numeric(value, errors="coerce"))
            return int(matches[0]) if len(matches) else None
        return code

    def code_of(self, value: str) -> int:
        code = self.find(value)
        if code is None:
            raise unknown("value", value, self.labels, where=f"in column {self.name!r}")
        return code


def typed_column(name: str, cells: "pd.Series[Any]", keep: Collection[str] = ()) -> Column:
    """Decide what kind of column `cells` is. `keep` lists markers such as NA that are real values here."""
    raw_codes, distinct = pd.factorize(cells)
    texts = [" ".join(str(value).split()) for value in distinct]
    blank = {"", "?", "na", "n/a", "nan", "null", "none"} - {folded(value) for value in keep}
    present = [text for text in texts if folded(text) not in blank]
    parsed = pd.to_numeric(pd.Series(present, dtype=object), errors="coerce").to_numpy(dtype=float)
    if len(present) and not np.isnan(parsed).any():
        numbers, places = np.unique(parsed, return_inverse=True)
        code_of = dict(zip(present, places.tolist(), strict=True))
        codes = np.array([*(code_of.get(text, MISSING) for text in texts), MISSING], dtype=np.int32)
        return Column(name, "number", tuple(f"{n:.15g}" for n in numbers), codes[raw_codes], numbers)
    spelling = {folded(text): text for text in sorted(present, reverse=True)}
    code_of = {key: code for code, key in enumerate(sorted(spelling))}
    codes = np.array([*(code_of.get(folded(text), MISSING) for text in texts), MISSING], dtype=np.int32)
    return Column(name, "category", tuple(spelling[key] for key in code_of), codes[raw_codes])
