"""Writing up a closed debate as a record."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from debate.evidence.dossier import Dossier
from debate.evidence.facts import Tally
from debate.evidence.hearing import Hearing
from debate.evidence.inquiry import Inquiry
from debate.evidence.robustness import retrials
from debate.protocol.moves import Step
from debate.protocol.state import State
from debate.table.columns import Mask
from debate.transcript.record import (
    CAVEAT,
    FORMAT_VERSION,
    DataSummary,
    OwnedNeighbourhood,
    Person,
    Record,
    ScoredArgument,
    Speaker,
)
from debate.voice.scene import explored_ruling
from debate.voice.words import Words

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
    dossier, inquiry = state.dossier, state.hearing.inquiry
    graph = dossier.case.graph(state.on_table)
    return Record(
        format_version=FORMAT_VERSION,
        product_version=version("bias-debate"),
        scikit_learn_version=version("scikit-learn"),
        title=title,
        description=description,
        subject=dossier.subject.id,
        picked=picked,
        rules=inquiry.rules.name,
        semantics=inquiry.rules.semantics,
        **dict(dossier.judgement.ruling()),
        explored=explored_ruling(dossier, state.on_table),
        caveat=CAVEAT,
        notes=inquiry.notes,
        neighbourhoods=tuple(
            OwnedNeighbourhood(**dict(found), owner=state.seats[state.owners[found.id]].name)
            for found in dossier.neighbourhoods
        ),
        arguments=_arguments(state),
        attacks=tuple(graph.attacks),
        supports=tuple(graph.supports),
        moves=tuple(moves),
        retrials=retrials(state.hearing),
        agents=tuple(agents),
        seed=state.seed,
        words=words,
        profile=dossier.subject,
        settings=dossier.settings,
        data=data_summary(inquiry),
        people=listed_people(state.hearing, dossier),
    )


def _arguments(state: State) -> tuple[ScoredArgument, ...]:
    played = {id for step in state.history for id in step.adds}
    return tuple(
        ScoredArgument(
            id=id,
            **argument._asdict(),
            strength=state.judgement.strength_of(id),
            withdrawn=id not in state.on_table,
        )
        for id, argument in state.dossier.case.arguments.items()
        if id in played
    )


def data_summary(inquiry: Inquiry) -> DataSummary:
    population, id_column = inquiry.population, inquiry.settings.id

    def tally(side: Mask) -> Tally:
        return Tally(count=int(side.sum()), favourable=int(population.favourable[side].sum()))

    return DataSummary(
        sha256=population.fingerprint(inquiry.table[id_column] if id_column else None),
        group=tally(population.in_group),
        others=tally(~population.in_group),
        excluded=population.excluded,
    )


def listed_people(hearing: Hearing, dossier: Dossier) -> tuple[Person, ...]:
    """The members of every neighbourhood, nearest first, up to a limit."""
    population, table = hearing.inquiry.population, hearing.inquiry.table
    members = {
        found.id: np.isin(population.rows, hearing.member_rows(found.selection))
        for found in dossier.neighbourhoods
    }
    if not members:
        return ()
    people = hearing.nearest(np.logical_or.reduce(list(members.values())), PEOPLE_LISTED)
    columns = [table[name] for name in dossier.subject.traits]
    decision = table[dossier.settings.favourable.column]
    return tuple(
        Person(
            id=id,
            distance=int(hearing.distances[person]),
            in_group=bool(population.in_group[person]),
            favourable=bool(population.favourable[person]),
            decision=str(decision.label(row)),
            values=tuple(column.label(row) for column in columns),
            within=tuple(name for name, inside in members.items() if inside[person]),
        )
        for id, person, row in zip(hearing.ids(people), people, population.rows[people].tolist(), strict=True)
    )
