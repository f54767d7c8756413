"""Running a debate to its close."""

from collections.abc import Mapping, Sequence
from typing import Protocol, runtime_checkable

from debate.game.legality import IllegalMove
from debate.game.moves import REFEREE, Move
from debate.game.state import State
from debate.support.errors import quoted


@runtime_checkable
class Strategy(Protocol):
    def choose(self, state: State, legal: Sequence[Move]) -> Move:
        """Pick the next move of the player whose turn it is."""


def play_out(state: State, strategies: Mapping[str, Strategy]) -> State:
    while not state.is_over:
        name = state.seat.name
        move = strategies[name].choose(state, state.legal_moves())
        if not isinstance(move, Move):
            raise IllegalMove(f"The strategy of {quoted(name)} returned {quoted(move)}, which is not a Move.")
        state = state.after(move)
    return state


def close(state: State) -> State:
    """Enter whatever was left unplayed, so that the verdict owes nothing to skill, order or time."""
    unplayed = [id for id in state.evidence.case.ids_of([None, *state.live]) if id not in state.on_table]
    if unplayed and state.evidence.subject.has_case:
        state, unplayed = state.recording(REFEREE, "enter", adds=unplayed), []
    return state.recording(
        REFEREE, "verdict", adds=unplayed, strength=state.evidence.evaluation.ruling().strength
    )
