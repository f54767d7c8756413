"""A scenario with its table loaded: what every command and Study work from."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from debate.evidence.census import strongest_case
from debate.evidence.groups import occurring_groups, own_group
from debate.evidence.hearing import Hearing
from debate.evidence.inquiry import Inquiry
from debate.progress import Progress, silent
from debate.protocol.moves import Step
from debate.protocol.referee import close, play_out
from debate.protocol.state import State
from debate.scenario.file import Scenario
from debate.strategies.agents import Player, load_agent, seat_players, strategies_of
from debate.strategies.scripted import Scripted
from debate.table.conditions import Condition
from debate.table.reading import read_frame
from debate.table.roles import Ids
from debate.table.table import Table
from debate.transcript.minutes import write_up
from debate.transcript.record import Record, Speaker
from debate.voice.narrator import Narrator
from debate.voice.words import Words


class Stage:
    def __init__(
        self,
        scenario: Scenario,
        frame: pd.DataFrame | None = None,
        *,
        notify: Callable[[str], None],
        progress: Progress = silent,
    ) -> None:
        self.scenario = scenario
        self.notify = notify
        self.progress = progress
        question = scenario.question()
        if frame is None:
            frame = read_frame(Path(str(scenario.data)), scenario)
        self.table = Table(frame, keep=question.kept_values())
        self.settings = question.resolved(self.table)
        self.ids = Ids(self.table, self.settings.id)
        self._inquiries: dict[tuple[Condition, ...], Inquiry] = {}

    def inquiry(self, group: tuple[Condition, ...]) -> Inquiry:
        if group not in self._inquiries:
            self._inquiries[group] = Inquiry(self.table, self.settings.changed(group=group))
        return self._inquiries[group]

    def groups(self) -> list[tuple[Condition, ...]]:
        return occurring_groups(self.table, self.settings.group, self.settings.favourable.column)

    def hearing(self, subject: object | None) -> Hearing:
        """With no subject, the strongest case."""
        row = self._strongest_row() if subject is None else self.ids.row(str(subject))
        return Hearing(self.inquiry(own_group(self.table, self.settings.group, row)), row)

    def _strongest_row(self) -> int:
        reference = self.settings.reference
        groups = [group for group in self.groups() if group != reference] or self.groups()
        inquiries = [self.inquiry(group) for group in groups]
        with_a_case = [inquiry for inquiry in inquiries if len(inquiry.refused)] or inquiries
        cases = [strongest_case(inquiry, self.progress) for inquiry in with_a_case]
        return max(cases, key=lambda case: case[0])[1]

    def debate(self, scenario: Scenario) -> Record:
        """A debate between agents. `scenario` may have its own subject, players and voice."""
        players = seat_players([load_agent(agent) for agent in scenario.agents])
        strategies = strategies_of(players, scenario.moves)
        hearing = self.hearing(scenario.subject)
        seats = [player.seat for player in players]
        state = play_out(
            State.opening(hearing, seats, rounds=scenario.rounds, seed=scenario.seed), strategies
        )
        for strategy in strategies.values():
            if isinstance(strategy, Scripted):
                strategy.check_finished(state)
        state = close(state)
        narrator = self.narrator(scenario, hearing, players)
        moves = narrator.narrate(state.dossier, state.history)
        return self.record(scenario, state, moves, players, narrator)

    def narrator(self, scenario: Scenario, hearing: Hearing, players: Sequence[Player]) -> Narrator:
        words = scenario.words
        if not all(condition.values for condition in self.settings.group):
            # The group changes with the subject, so no fixed phrase can describe it.
            words = words.model_copy(update={"group": Words().group, "others": Words().others})
        return Narrator(
            words=words.completed(hearing.dossier.settings),
            voice=scenario.voice,
            agent_voices={player.seat.name: player.agent.voice for player in players if player.agent.voice},
            overrides=scenario.templates,
            seed=scenario.seed,
        )

    def record(
        self,
        scenario: Scenario,
        state: State,
        moves: Sequence[Step],
        players: Sequence[Player],
        narrator: Narrator,
    ) -> Record:
        speakers = [
            Speaker(
                name=player.seat.name,
                role=player.seat.role,
                strategy=player.agent.strategy_name,
                voice=Path(player.agent.voice or scenario.voice).name,
            )
            for player in players
        ]
        return write_up(
            state,
            moves,
            title=scenario.title,
            description=scenario.description,
            picked=scenario.subject is None,
            agents=speakers,
            words=narrator.words,
        )
