"""Writing up a closed debate as a record."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from debate.evidence.facts import Tally
from debate.evidence.group_data import GroupData
from debate.evidence.neighbours import Neighbours
from debate.evidence.robustness import retrials
from debate.evidence.subject import Evidence
from debate.game.moves import Step
from debate.game.state import State
from debate.report.transcript.record import (
    CAVEAT,
    FORMAT_VERSION,
    DataSummary,
    OwnedNeighbourhood,
    Person,
    Record,
    ScoredArgument,
    Speaker,
    highlights,
)
from debate.report.voice.scene import explored_ruling
from debate.report.voice.words import Words

PEOPLE_LISTED = 2_000  # Part of the format: a shorter list is a complete one.


def is_this_release(record: Record) -> bool:
    """Another release may word a move, or fit the model, differently."""
    return record.product_version == version("bias-debate")


def fits_alike(record: Record) -> bool:
    return is_this_release(record) and record.scikit_learn_version == version("scikit-learn")


def write_up(
    state: State,
    moves: Sequence[Step],
    *,
    title: str,
    description: str,
    picked: bool,
    agents: Sequence[Speaker],
    words: Words,
) -> Record:
    """`moves` is the closed state's history with its words."""
    evidence, group_data = state.evidence, state.neighbours.group_data
    graph = evidence.case.graph(state.on_table)
    return Record(
        format_version=FORMAT_VERSION,
        product_version=version("bias-debate"),
        scikit_learn_version=version("scikit-learn"),
        title=title,
        description=description,
        subject=evidence.subject.id,
        picked=picked,
        rules=group_data.rules.name,
        semantics=group_data.rules.semantics,
        **dict(evidence.evaluation.ruling()),
        explored=explored_ruling(evidence, state.on_table),
        caveat=CAVEAT,
        notes=group_data.notes,
        doubts=group_data.doubts,
        sides=str(group_data.sides),
        neighbourhoods=tuple(
            OwnedNeighbourhood(**dict(found), owner=state.seats[state.owners[found.id]].name)
            for found in evidence.neighbourhoods
        ),
        arguments=_arguments(state),
        attacks=tuple(graph.attacks),
        supports=tuple(graph.supports),
        moves=tuple(moves),
        retrials=retrials(state.neighbours),
        agents=tuple(agents),
        seed=state.seed,
        words=words,
        profile=evidence.subject,
        facts=dict(evidence.facts),
        **highlights(evidence.facts),
        assertions=evidence.assertions,
        finding=evidence.finding,
        but_for=evidence.but_for,
        settings=evidence.settings,
        data=data_summary(group_data),
        people=listed_people(state.neighbours, evidence),
        column_order=tuple(name for name in group_data.table.names if name in evidence.subject.traits),
    )


def _arguments(state: State) -> tuple[ScoredArgument, ...]:
    played = {id for step in state.history for id in step.adds}
    return tuple(
        ScoredArgument(
            id=id,
            **argument._asdict(),
            strength=state.evaluation.strength_of(id),
            withdrawn=id not in state.on_table,
        )
        for id, argument in state.evidence.case.arguments.items()
        if id in played
    )


def data_summary(group_data: GroupData) -> DataSummary:
    population, id_column = group_data.population, group_data.settings.id

    return DataSummary(
        sha256=population.fingerprint(group_data.table[id_column] if id_column else None),
        group=Tally.of(population.favourable[population.in_group]),
        others=Tally.of(population.favourable[~population.in_group]),
        excluded=population.excluded,
    )


def listed_people(neighbours: Neighbours, evidence: Evidence) -> tuple[Person, ...]:
    """The members of every neighbourhood, nearest first, up to a limit."""
    population, table = neighbours.group_data.population, neighbours.group_data.table
    members = {
        found.id: np.isin(population.rows, neighbours.member_rows(found.selection))
        for found in evidence.neighbourhoods
    }
    if not members:
        return ()
    people = neighbours.nearest(np.logical_or.reduce(list(members.values())), PEOPLE_LISTED)
    columns = [table[name] for name in evidence.subject.traits]
    decision = table[evidence.settings.favourable.column]
    return tuple(
        Person(
            id=id,
            distance=int(neighbours.distances[person]),
            in_group=bool(population.in_group[person]),
            favourable=bool(population.favourable[person]),
            decision=str(decision.label(row)),
            values=tuple(column.label(row) for column in columns),
            within=tuple(name for name, inside in members.items() if inside[person]),
        )
        for id, person, row in zip(
            neighbours.ids(people), people, population.rows[people].tolist(), strict=True
        )
    )
