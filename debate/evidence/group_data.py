"""One question about one group, with the work that all its subjects share done once."""

from functools import cached_property

import numpy as np

from debate.evidence.estimates.expected import expected_chances
from debate.evidence.facts import Obstacle
from debate.evidence.neighbourhoods.space import Space, build_space
from debate.evidence.population import gather_population
from debate.evidence.settings import Settings
from debate.evidence.sides import Sides, sides_of
from debate.evidence.traps import suspicions_about
from debate.support.errors import InputError, quoted
from debate.table.columns import Ints
from debate.table.roles import Ids
from debate.table.suspicion import Suspicion
from debate.table.table import Table


class GroupData:
    def __init__(self, table: Table, settings: Settings) -> None:
        """Each column of the group must have a value."""
        self.table = table
        self.settings = settings.resolved(table)
        self.rules = self.settings.rules
        self.population = gather_population(table, self.settings)
        self.ids = Ids(table, self.settings.id)
        self._variants: dict[str, GroupData] = {}
        for name in self.settings.bins:
            if not table[name].ordered:
                raise InputError(f"{quoted(name)} holds text, so it cannot have bins.")

    def variant(self, **changes: object) -> "GroupData":
        """The same table under other settings."""
        key = repr(changes)
        if key not in self._variants:
            self._variants[key] = GroupData(self.table, self.settings.changed(**changes))
        return self._variants[key]

    @cached_property
    def space(self) -> Space:
        population = self.population
        return build_space(
            population.features + (population.protected if self.rules.protected_in_distance else ()),
            people=len(population),
            distance=self.rules.distance,
            weights=self.settings.weights,
            bins=self.settings.bins,
        )

    @cached_property
    def expected(self) -> Ints:
        if not self.rules.fits_a_model:
            return np.zeros(len(self.population), dtype=np.int64)
        return expected_chances(self.population)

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
        if self.rules.name == "careful" and not self.rules.in_points:
            notes.append(
                f"The careful rules are calibrated for the linear semantics; under {self.rules.semantics} "
                "they are not calibrated, and their error rates are unknown."
            )
        return tuple(notes)

    def recorded_settings(self) -> Settings:
        """The settings as outputs give them: features listed, and no trace of an ignored column."""
        settings = self.settings
        features = tuple(column.name for column in self.population.features)
        measured = {*features, *settings.protected}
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
