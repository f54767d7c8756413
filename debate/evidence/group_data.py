"""One question about one group, with the work that all its subjects share done once."""

from functools import cached_property

import numpy as np

from debate.evidence.content_order import ContentOrder
from debate.evidence.estimates.but_for import ButFors, but_for
from debate.evidence.estimates.finding import Finding, group_finding, in_a_pattern
from debate.evidence.estimates.fits import Fits
from debate.evidence.estimates.gap import GapTest
from debate.evidence.estimates.regression import Regression
from debate.evidence.facts import Obstacle
from debate.evidence.flips import Flipper, Flips, find_flips
from debate.evidence.neighbourhoods.space import Space, build_space
from debate.evidence.population import Population, gather_population
from debate.evidence.rules import rules_named
from debate.evidence.settings import Settings
from debate.evidence.sides import Sides, sides_of
from debate.evidence.traps import suspicions_about
from debate.support.errors import InputError, quoted
from debate.support.phrasing import people
from debate.table.columns import Column, Floats, Ints, Mask
from debate.table.roles import Ids
from debate.table.suspicion import Suspicion
from debate.table.table import Table

# Settings that change neither who is compared nor on what, and so none of the fits.
_BESIDE_THE_FITS = {"rules", "neighbourhoods", "weights", "unrecorded"}


class GroupData:
    def __init__(
        self,
        table: Table,
        settings: Settings,
        flipper: Flipper | None = None,
        source: "GroupData | None" = None,
    ) -> None:
        """Each column of the group must have a value. `source` is one whose people and fits this shares."""
        self.table = table
        self.settings = settings.resolved(table)
        self.flipper = flipper
        self.rules = self.settings.rules
        self.population: Population = source.population if source else gather_population(table, self.settings)
        self.ids: Ids = source.ids if source else Ids(table, self.settings.id)
        self._source: GroupData = source or self
        self._variants: dict[str, GroupData] = {}
        for name in self.settings.bins:
            if not table[name].ordered:
                raise InputError(f"{quoted(name)} holds text, so it cannot have bins.")

    def variant(self, **changes: object) -> "GroupData":
        """The same table under other settings."""
        key = repr(changes)
        if key not in self._variants:
            source = self._source if changes.keys() <= _BESIDE_THE_FITS else None
            self._variants[key] = GroupData(
                self.table, self.settings.changed(**changes), self.flipper, source
            )
        return self._variants[key]

    @property
    def with_model(self) -> "GroupData":
        """The test of a group rests on each person's expected chance, whatever rules judge the people."""
        return self if self.rules.fits_a_model else self.variant(rules=rules_named("careful"))

    @cached_property
    def fits(self) -> Fits:
        return Fits(self.population) if self._source is self else self._source.fits

    @property
    def order(self) -> ContentOrder:
        return self.fits.order

    @cached_property
    def gap_test(self) -> GapTest:
        return GapTest(self.fits) if self._source is self else self._source.gap_test

    @cached_property
    def flips(self) -> Flips | None:
        if self._source is not self:
            return self._source.flips
        return find_flips(self.order, self.flipper) if self.flipper else None

    @cached_property
    def finding(self) -> Finding:
        """The group tested on its own, so that no verdict depends on how many groups are audited."""
        return self.finding_among(1)

    def finding_among(self, groups: int) -> Finding:
        return group_finding(self, groups)

    @cached_property
    def pattern(self) -> Mask:
        return in_a_pattern(self)

    @cached_property
    def but_for(self) -> ButFors:
        return but_for(self)

    @property
    def regression(self) -> Regression | None:
        return self.fits.regression

    @property
    def effects(self) -> dict[str, Floats]:
        """For each feature, what each code adds to the others' log-odds. The last is for unknown values."""
        return self.fits.additive[1]

    @cached_property
    def merit(self) -> Floats:
        """Each person's additive log-odds."""
        codes = {column.name: column.codes for column in self.population.features}
        parts = (self.effects[name][codes[name]] for name in self.effects)
        return sum(parts, np.full(len(self.population), self.fits.additive[0]))

    @cached_property
    def weights(self) -> dict[str, int]:
        """The user's weights win. A radius was chosen in units that learned ones would change."""
        by_size = all(selection.radius is None for selection in self.settings.docket)
        return (self.fits.weights if self.rules.learned_weights and by_size else {}) | self.settings.weights

    @cached_property
    def weightiest(self) -> list[Column]:
        """The features in content order, those that weigh more first."""
        return sorted(self.order.features, key=lambda column: self.weights.get(column.name, 1))[::-1]

    @cached_property
    def space(self) -> Space:
        population = self.population
        return build_space(
            population.features + (population.protected if self.rules.protected_in_distance else ()),
            people=len(population),
            distance=self.rules.distance,
            weights=self.weights,
            bins=self.settings.bins,
        )

    @cached_property
    def expected(self) -> Ints:
        if not self.rules.fits_a_model:
            return np.zeros(len(self.population), dtype=np.int64)
        return self.fits.expected

    @cached_property
    def marks(self) -> Ints:
        """What each person adds to a neighbourhood's tally: people × TALLY_FIELDS."""
        in_group, favourable = self.population.in_group, self.population.favourable
        return np.column_stack(
            [side * value for side in (in_group, ~in_group) for value in (1, favourable, self.expected)]
        )

    @property
    def refused(self) -> Ints:
        """The people who have a case."""
        return np.flatnonzero(self.population.has_case)

    @cached_property
    def giveaways(self) -> list[str]:
        """Listing a feature vouches for it, and without a model none can explain a gap away."""
        if self.settings.features is not None or not self.rules.fits_a_model:
            return []
        return [name for each in self.suspicions if each.kind == "giveaway" for name in each.columns]

    @cached_property
    def suspicions(self) -> tuple[Suspicion, ...]:
        if self._source is not self:
            return self._source.suspicions
        return suspicions_about(self.table, self.settings, self.population)

    @property
    def doubts(self) -> tuple[Suspicion, ...]:
        """The suspicions that could reverse a finding, which belong in a report's headline."""
        return tuple(each for each in self.suspicions if each.reverses)

    @cached_property
    def sides(self) -> Sides:
        return sides_of(self.table, self.settings, self.population)

    @cached_property
    def obstacle(self) -> Obstacle | None:
        favourable = self.population.favourable
        if favourable.all() or not favourable.any():
            return "same-decision"
        if self.population.in_group.all():
            return "no-others"
        if any(each.kind == "miscounted" for each in self.suspicions):
            return "miscounted"
        return "giveaway" if self.giveaways else None

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about how the table was used."""
        notes = [*self.population.notes, *map(str, self.suspicions)]
        notes += [
            f"The group's gap is measured without the {people(int(lacking.sum()))} whose {name} is unknown: "
            "it explains part of the gap, and the decisions may have used it."
            for name, lacking in (self.fits.withheld if self.rules.fits_a_model else {}).items()
        ]
        if self.rules.name == "careful" and not self.rules.in_points:
            notes.append(
                f"The careful rules are calibrated for the linear semantics; under {self.rules.semantics} "
                "they are not calibrated, and their error rates are unknown."
            )
        if self.settings.unrecorded and "unrecorded" not in self.rules.questions:
            notes.append("These rules do not ask about an unrecorded factor, so it changes no one's verdict.")
        return tuple(notes)

    def recorded_settings(self) -> Settings:
        """The settings as outputs give them: features listed, and no trace of an ignored column."""
        return self._recorded_settings

    @cached_property
    def _recorded_settings(self) -> Settings:
        settings = self.settings
        features = tuple(column.name for column in self.population.features)
        measured = {*features, *settings.proxy, *settings.protected}
        unread = set(settings.ignore) - {condition.column for condition in settings.where}
        categorical = {name for name in measured if self.table.holds_coded_categories(name)}
        return settings.changed(
            features=features,
            ignore=(),
            unknown=tuple(condition for condition in settings.unknown if condition.column not in unread),
            category=tuple(sorted({*settings.category, *categorical} - unread)),
            number=tuple(name for name in settings.number if name not in unread),
            keep=tuple(condition for condition in settings.keep if condition.column not in settings.ignore),
            weights={name: weight for name, weight in settings.weights.items() if name in measured},
            bins={name: edges for name, edges in settings.bins.items() if name in measured},
        )
