"""One subject's neighbourhoods, gathered from the rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from debate.evidence.description import spans
from debate.evidence.explanations.factors import difference_on, parts_among
from debate.evidence.facts import ExpectedSums, GroupFinding, Neighbourhood, Obstacle, Profile, Tally, Totals
from debate.evidence.group_data import GroupData
from debate.evidence.meanings import all_hold, resolved_conditions
from debate.evidence.neighbourhoods.objectivity import skipped_people
from debate.evidence.neighbourhoods.profiles import profile_ranks
from debate.evidence.neighbourhoods.selection import Selection, ball
from debate.evidence.subject import Evidence
from debate.support.errors import InputError, quoted, unknown
from debate.table.columns import Floats, Ints, Mask


class Neighbours:
    def __init__(self, group_data: GroupData, row: int, *, counts_only: bool = False) -> None:
        """`row` is the subject's position in the table. `counts_only` skips what only speech needs."""
        self._counts_only = counts_only
        self.group_data = group_data
        self.row = row
        self._population = group_data.population

    @cached_property
    def person(self) -> int:
        person = self._population.person_at(self.row)
        assert person is not None, "Only a subject who has a case has neighbours."
        return person

    @cached_property
    def distances(self) -> Ints:
        return self.group_data.space.distances(self.person)

    def nearest(self, among: Mask, most: int) -> Ints:
        """The closest of these people, not counting the subject, with ties in canonical order."""
        population, id_column = self._population, self.group_data.settings.id
        people = np.flatnonzero(ball(self.distances, among & self._not_subject(), Selection(k=most)))
        keys: list[Ints | Mask] = [self.distances[people]]
        order = self.group_data.order if self.group_data.rules.ties == "content" else population
        keys += [column.codes[people] for column in (*order.features, *order.protected)]
        keys.append(population.favourable[people])
        if id_column:
            keys.append(self.group_data.table[id_column].codes[population.rows[people]])
        return people[np.argsort(profile_ranks(keys, len(people)), kind="stable")[:most]]

    def ids(self, people: Ints) -> list[str]:
        return self.group_data.ids.of(self._population.rows[people])

    @cached_property
    def evidence(self) -> Evidence:
        """The subject and the docket, with the facts that each kind of argument cites."""
        if self._counts_only:
            return self.bare_evidence
        group_data, population, rules = self.group_data, self._population, self.group_data.rules
        sides = {"group": population.in_group, "others": ~population.in_group}
        totals = Totals(**{name: Tally.of(population.favourable[side]) for name, side in sides.items()})
        evidence = replace(self.bare_evidence, totals=totals)
        if not evidence.subject.has_case:
            return evidence
        estimated = rules.but_for and group_data.obstacle is None
        return replace(
            evidence,
            facts={kind.name: facts for kind in rules.kinds if (facts := kind.gather(self))},
            finding=self._group_finding() if rules.but_for or "pattern" in rules.questions else None,
            but_for=group_data.but_for.of(self.person) if estimated else None,
        )

    def _group_finding(self) -> GroupFinding:
        found = self.group_data.finding
        gap = found.local_gap if found.reason == "local" and found.local_gap else found.gap
        return GroupFinding(
            verdict=found.verdict,
            reason=found.reason,
            gap=round(gap.size, 4),
            low=round(gap.low, 4),
            high=round(gap.high, 4),
            region=gap.region,
            flips=found.flips or 0,
        )

    @cached_property
    def bare_evidence(self) -> Evidence:
        """All that the verdict needs."""
        profile = self._profile()
        docket = self.gather_all(self.group_data.settings.docket) if profile.has_case else ()
        return Evidence(self.group_data.recorded_settings(), profile, docket)

    def gather_all(self, selections: Sequence[Selection]) -> tuple[Neighbourhood, ...]:
        """Neighbourhoods with the same members count once, under the first."""
        gathered: dict[bytes, Neighbourhood] = {}
        for selection, id in zip(selections, docket_ids(selections), strict=True):
            members = self.member_rows(selection).tobytes()
            if members not in gathered:
                gathered[members] = self.gather(selection, id)
        return tuple(gathered.values())

    def member_rows(self, selection: Selection) -> Ints:
        """The members' positions in the table."""
        neighbours = self.under(selection)
        return neighbours._population.rows[neighbours._members(selection)]

    def gather(self, selection: Selection, id: str, *, explored: bool = False) -> Neighbourhood:
        neighbours = self.under(selection)
        group_data, table = neighbours.group_data, self.group_data.table
        members = neighbours._members(selection)
        group, group_favourable, group_expected, others, others_favourable, others_expected = (
            group_data.marks[members].sum(axis=0).tolist()
        )
        skipped = neighbours._skipped(selection, members)
        spelled = {
            "exact": tuple(map(table.name_of, selection.exact)),
            "ignore": tuple(map(table.name_of, selection.ignore)),
            "where": resolved_conditions(selection.where, table),
            "reference": resolved_conditions(selection.reference, table),
        }
        found = Neighbourhood(
            id=id,
            k=selection.k,
            selection=selection.model_copy(update=spelled),
            explored=explored,
            group=Tally(count=group, favourable=group_favourable),
            others=Tally(count=others, favourable=others_favourable),
            expected=ExpectedSums(group=group_expected, others=others_expected),
            objective=skipped is None,
            skipped=skipped,
        )
        if self._counts_only:
            return found
        found = found.model_copy(
            update={
                "spans": spans(group_data.weightiest, members),
                "factors": parts_among(group_data, members),
            }
        )
        differences = (difference_on(group_data, part.feature, members) for part in found.cited)
        return found.model_copy(update={"difference": next(differences, None)})

    def under(self, selection: Selection) -> "Neighbours":
        """A neighbourhood that ignores a feature, or compares with other people, has its own distances."""
        if not selection.ignore and not selection.reference:
            return self
        settings = self.group_data.settings
        ignore = tuple(sorted({*settings.ignore, *self._features(selection.ignore)}))
        variant = self.group_data.variant(ignore=ignore, reference=selection.reference or settings.reference)
        return Neighbours(variant, self.row)

    def _features(self, names: Sequence[str]) -> list[str]:
        features = [column.name for column in self._population.features]
        spelled = [self.group_data.table.name_of(name) for name in names]
        for name in spelled:
            if name not in features:
                raise unknown("feature", name, features)
        return spelled

    def _not_subject(self) -> Mask:
        return np.asarray(np.arange(len(self._population)) != self.person)

    def _members(self, selection: Selection) -> Mask:
        population, table = self._population, self.group_data.table
        eligible = self._not_subject()
        for name in self._features(selection.exact):
            eligible &= table[name].codes[population.rows] == table[name].codes[self.row]
        if selection.where:
            # Choosing people by their decision or their group would settle the question in advance.
            self._features([condition.column for condition in selection.where])
            eligible &= all_hold(selection.where, table)[population.rows]
        if selection.rows is None:
            members = ball(self.distances, eligible, selection)
        else:
            members = eligible & self._listed(selection.rows)
        members[self.person] = self.group_data.rules.count_subject
        return members

    def _listed(self, ids: Sequence[str]) -> Mask:
        listed = np.zeros(len(self._population), dtype=bool)
        for id in ids:
            person = self._population.person_at(self.group_data.ids.row(id))
            if person is None:
                raise InputError(f"{quoted(id)} is not among the people compared. Take them off the list.")
            listed[person] = True
        return listed

    def _skipped(self, selection: Selection, members: Mask) -> str | None:
        # A ball is objective by construction, and so is one cut down to the subject's own values.
        own_values = all_hold(selection.where, self.group_data.table)[self.row]
        if selection.rows is None and own_values:
            return None
        skipped = np.zeros_like(members)
        skipped[skipped_people(self.group_data.space, self.person, members)] = True
        return next(iter(self.ids(self.nearest(skipped, 1))), None)

    def _profile(self) -> Profile:
        group_data, table = self.group_data, self.group_data.table
        settings = group_data.settings
        no_standing = self._lack_of_standing()
        obstacle = no_standing or group_data.obstacle
        names = [*settings.protected, *(column.name for column in self._population.features), *settings.proxy]
        measures = {} if no_standing else measures_of(group_data, np.array([self.person]))
        return Profile(
            id=group_data.ids.of_row(self.row),
            traits={name: table[name].label(self.row) for name in names},
            decision=table[settings.favourable.column].label(self.row),
            expected=0 if no_standing else int(group_data.expected[self.person]),
            obstacle=obstacle,
            giveaways=tuple(group_data.giveaways) if obstacle == "giveaway" else (),
            measures={kind: values.item() for kind, values in measures.items()},
        )

    def _lack_of_standing(self) -> Obstacle | None:
        table, settings = self.group_data.table, self.group_data.settings
        if any(
            table[name].label(self.row) is None for name in (settings.favourable.column, *settings.protected)
        ):
            return "unknown-subject"
        if not all_hold(settings.group, table)[self.row]:
            return "outside-group"
        # Where everyone was favoured, that is the thing to say.
        favoured = self._population.favourable[self.person] and self.group_data.obstacle != "same-decision"
        return "favoured" if favoured else None


def measures_of(group_data: GroupData, people: Ints) -> dict[str, Floats]:
    """What the kinds of argument need to know of each subject besides the tallies."""
    measures = {kind.name: kind.measure(group_data, people) for kind in group_data.rules.kinds}
    return {kind: values for kind, values in measures.items() if values is not None}


def docket_ids(selections: Sequence[Selection]) -> list[str]:
    """`k50` for a size, `r8` for a radius, `list` for rows, with a count added to a repeated name."""
    stems = [
        f"k{each.k}" if each.k else "list" if each.radius is None else f"r{each.radius}"
        for each in selections
    ]
    return [
        f"{stem}_{earlier + 1}" if (earlier := stems[:place].count(stem)) else stem
        for place, stem in enumerate(stems)
    ]
