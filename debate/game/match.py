"""Running a debate from its opening to its last move."""

from collections.abc import Mapping, Sequence
from typing import Protocol, runtime_checkable

from debate.game.legality import IllegalMove, legal_moves
from debate.game.moves import Move
from debate.game.play import after
from debate.game.state import State
from debate.game.view import View
from debate.support.errors import quoted


@runtime_checkable
class Strategy(Protocol):
    def choose(self, state: View, legal: Sequence[Move], /) -> Move:
        """Pick the next move of the player whose turn it is."""


def play_out(state: State, strategies: Mapping[str, Strategy]) -> State:
    while not state.is_over:
        state = after(state, choice(state, strategies, legal_moves(state)))
    return state


def choice(state: State, strategies: Mapping[str, Strategy], legal: Sequence[Move]) -> Move:
    name = state.seat.name
    move = strategies[name].choose(View.of(state), legal)
    if not isinstance(move, Move):
        raise IllegalMove(f"The strategy of {quoted(name)} returned {quoted(move)}, which is not a Move.")
    return move
