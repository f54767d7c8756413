"""The column=value pairs that IRB argues with."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from debate.evidence.inquiry import Inquiry
from debate.evidence.population import all_hold
from debate.neighbourhoods.space import Space, build_space
from debate.phrasing import listed
from debate.table.columns import MISSING, Column, Mask


class Pair(NamedTuple):
    column: str
    value: str

    def __str__(self) -> str:
        return f"{self.column}={self.value}"


@dataclass(frozen=True, eq=False)
class Pairs:
    """Everyone's pairs. The columns are the rows of `space.levels`."""

    columns: tuple[Column, ...]
    protected: Mask
    space: Space

    @classmethod
    def of(cls, inquiry: Inquiry) -> "Pairs":
        """IRB knows only categories, and treats protected columns like any other, whatever the rules."""
        population, settings = inquiry.population, inquiry.settings
        columns = population.features + population.protected
        space = build_space(
            columns, people=len(population), distance="hamming", weights=settings.weights, bins=settings.bins
        )
        protected = np.arange(len(columns)) >= len(population.features)
        for place in np.flatnonzero(protected):
            # One value stands for the group, or a bin could straddle a cut-off such as age>=60.
            conditions = tuple(each for each in settings.group if each.column == columns[place].name)
            levels = space.levels[place]
            levels[all_hold(conditions, inquiry.table)[population.rows]] = levels.max() + 1
        return cls(columns, protected, space)

    def named(self, place: int, level: int) -> Pair:
        """A bin is named by the lowest and highest numbers in it, and an unknown value by `?`."""
        column = self.columns[place]
        if level == MISSING:
            return Pair(column.name, "?")
        codes = np.unique(column.codes[self.space.levels[place] == level])
        runs = np.split(codes, np.flatnonzero(np.diff(codes) > 1) + 1) if column.ordered else codes[:, None]
        ends = (dict.fromkeys([column.labels[run[0]], column.labels[run[-1]]]) for run in runs)
        return Pair(column.name, listed((" to ".join(labels) for labels in ends), "or"))
