"""The refused members of a group whose decision turns favourable when only their group is changed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from debate.evidence.content_order import ContentOrder
from debate.evidence.neighbourhoods.profiles import profile_ranks
from debate.evidence.population import Population
from debate.table.columns import Ints, Mask

MOST_GROUPS = 5

# Whether a model favours these rows of the table, once given these columns' values from another row.
# None if it is not given any of the columns.
Flipper: TypeAlias = Callable[[Ints, tuple[str, ...], Ints], Mask | None]


@dataclass(frozen=True, eq=False)
class Flips:
    population: Population
    like: Ints  # For each person, someone whose protected values turn their decision, or -1.

    @property
    def holds(self) -> Mask:
        return self.like >= 0

    def to(self, person: int) -> dict[str, str]:
        """The protected values that turn this person's decision."""
        return {column.name: str(column.label(self.like[person])) for column in self.population.protected}


def examples_of(side: Mask, order: ContentOrder) -> Ints:
    """Someone with each combination of protected values on this side, commonest first."""
    people = np.flatnonzero(side)
    ranks = profile_ranks([column.codes[people] for column in order.protected], len(people))
    _, firsts, counts = np.unique(ranks, return_index=True, return_counts=True)
    return people[firsts[np.argsort(-counts, kind="stable")]]


def find_flips(order: ContentOrder, flipper: Flipper) -> Flips | None:
    population = order.population
    refused, examples = np.flatnonzero(population.has_case), examples_of(~population.in_group, order)
    protected = tuple(column.name for column in population.protected)
    favoured = flipper(population.rows[refused], protected, population.rows[examples[:MOST_GROUPS]])
    if favoured is None:
        return None
    like = np.full(len(population), -1)
    for example, turned in reversed(list(zip(examples, favoured, strict=False))):
        like[refused[turned]] = example
    return Flips(population, like)
