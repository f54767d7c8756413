"""States to test from, on a small table."""

from functools import cache

from cases import lending, scenario_of

from debate.game.legality import legal_moves
from debate.game.moves import Seat
from debate.game.play import after
from debate.game.state import State

SEATINGS = [("proponent", "opponent"), ("both",), ("opponent", "both", "proponent")]


@cache
def lender():
    return scenario_of(lending(900), subject="P0", k=[30, 150, 600])


@cache
def neighbours():
    return lender().neighbours("P0")


def seated(roles=SEATINGS[0], **terms):
    seats = [Seat(f"{role}{place}", role) for place, role in enumerate(roles)]
    return State.opening(neighbours(), seats, **{"rounds": 20, "seed": 0, **terms})


def random_play(state, dice):
    """Every state of a debate between players who make any legal move but conceding."""
    yield state
    while not state.is_over:
        state = after(state, dice.choice([move for move in legal_moves(state) if move.kind != "concede"]))
        yield state
