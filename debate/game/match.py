"""Running a debate from its opening to its last move."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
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
    """An agent with beliefs may concede only once persuaded, and then does when it has no more to say."""
    name, view = state.seat.name, View.of(state)
    if state.seat.beliefs and not view.persuaded:
        legal = [move for move in legal if move.kind != "concede"]
    move = strategies[name].choose(view, legal)
    if not isinstance(move, Move):
        raise IllegalMove(f"The strategy of {quoted(name)} returned {quoted(move)}, which is not a Move.")
    if state.seat.beliefs and move.kind == "concede" and not view.persuaded:
        raise IllegalMove(f"{quoted(name)} has beliefs, and may concede only once it is persuaded.")
    is_done = move.kind == "pass" and not view.this_turn and any(each.kind == "concede" for each in legal)
    if state.seat.beliefs and is_done and all(step.kind != "concede" for step in view.history):
        return replace(move, kind="concede")
    return move
