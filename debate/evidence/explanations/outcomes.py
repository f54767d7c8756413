"""What really became of people, where the table records it."""

import numpy as np

from debate.evidence.explanations.file import tallies
from debate.evidence.facts import Tally
from debate.evidence.kinds.kind import Facts
from debate.evidence.neighbours import Neighbours
from debate.support.schema import Strict
from debate.table.columns import Mask
from debate.table.roles import favourable_rows


class ByOutcome(Strict):
    """One side's decisions, for those whose true outcome was good and those whose was bad."""

    good: Tally
    bad: Tally

    @property
    def count(self) -> int:
        return self.good.count + self.bad.count

    @property
    def good_rate(self) -> float:
        return self.good.count / max(1, self.count)


class Sides(Strict):
    group: ByOutcome
    others: ByOutcome

    @property
    def outcome_gap(self) -> float:
        """How much more often the others' true outcome was good."""
        return self.others.good_rate - self.group.good_rate if self.group.count else 0.0


class Outcomes(Facts):
    good: bool | None  # The subject's own; None if it is unknown or withheld.
    everyone: Sides
    nearby: Sides  # In the neighbourhood that stands for the verdict.


def true_outcomes(neighbours: Neighbours) -> Outcomes | None:
    """None without --truth."""
    group_data = neighbours.group_data
    population, table, truth = group_data.population, group_data.table, group_data.settings.truth
    if truth is None or not (decisive := neighbours.bare_evidence.decisive):
        return None
    members = np.isin(population.rows, neighbours.member_rows(decisive.selection))
    known = table[truth.column].known[population.rows]
    good = favourable_rows(table, truth)[1][population.rows]

    def sides(among: Mask) -> Sides:
        both = zip(tallies(population, among & good), tallies(population, among & ~good), strict=True)
        group, others = (ByOutcome(good=well, bad=badly) for well, badly in both)
        return Sides(group=group, others=others)

    own = bool(good[neighbours.person]) if known[neighbours.person] else None
    return Outcomes(good=own, everyone=sides(known), nearby=sides(known & members))
