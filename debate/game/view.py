"""What a player may see. docs/agents.md lists it for those who write strategies."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from debate.evidence.case import Argument
from debate.evidence.facts import Neighbourhood
from debate.evidence.verdict import Evaluation
from debate.game.descriptions import described
from debate.game.legality import legal_moves
from debate.game.moves import Move, Seat, Step
from debate.game.play import adds, after, sided
from debate.game.state import State, judged


class Neighbour(NamedTuple):
    id: str
    in_group: bool
    favourable: bool


class View:
    """A debate as one player sees it. It never changes: `after` gives the next."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.seat: Seat = state.seat  # Whose turn it is.
        self.seats: tuple[Seat, ...] = state.seats
        self.seed: int = state.seed
        self.on_table: frozenset[str] = state.on_table
        self.live: tuple[str, ...] = state.live
        self.history: tuple[Step, ...] = state.history
        self.unanswered: tuple[Move, ...] = state.unanswered
        self.this_turn: tuple[Move, ...] = state.this_turn
        self.turns_taken: int = state.turns_taken
        self.idle: int = state.idle  # Turns in a row in which nothing was said.
        self.cut_short: bool = state.cut_short  # The last turn ended at the limit, not by choice.
        self.is_over: bool = state.is_over

    @cached_property
    def neighbourhoods(self) -> Mapping[str, Neighbourhood]:
        """Each has `group` and `others` (with `count`, `favourable` and `rate`), `size` and `gap`."""
        return {name: self._state.evidence[name] for name in self.live}

    @cached_property
    def arguments(self) -> Mapping[str, Argument]:
        """Played or not, each with its `kind`, `neighbourhood` and `base` score."""
        case = self._state.evidence.case
        return {id: case.arguments[id] for id in case.ids_of([None, *self.neighbourhoods])}

    @property
    def strength(self) -> float:
        """The referee's provisional score."""
        return self._state.strength

    @property
    def margin(self) -> float:
        """Support less attack on the claim. It tells positions apart where the score is stuck at 0 or 1."""
        return float(self._state.evaluation.margin[0])

    def is_presented(self, neighbourhood: str) -> bool:
        return self._state.is_presented(neighbourhood)

    def is_countered(self, neighbourhood: str) -> bool:
        return self._state.is_countered(neighbourhood)

    def legal_moves(self) -> tuple[Move, ...]:
        """Every legal move, but for exploring a neighbourhood that the agent's file does not list."""
        return legal_moves(self._state)

    def describe(self, move: Move) -> str:
        """A legal move in words, with the figures that it would give."""
        move = sided(self._state, move)
        return described(move, after(self._state, move))

    def after(self, move: Move) -> "View":
        """The view after the current player's move. Raises IllegalMove with the reason."""
        return View(after(self._state, move))

    def if_turn_of(self, seat: Seat) -> "View":
        """The same position with another player to move."""
        return View(replace(self._state, turn=self.seats.index(seat)))

    def strength_of(self, argument: str, given: Move | None = None) -> float:
        """An argument's strength now or, `given` one of the legal moves, after it."""
        return (self._evaluation_after(given) if given else self._state.evaluation).strength_of(argument)

    def gain(self, move: Move) -> float:
        """How far one of the legal moves would shift the margin towards the mover's side."""
        shift = float(self._evaluation_after(move).margin[0]) - self.margin
        return shift if (move.side or self.seat.sides[0]) == "proponent" else -shift

    def closest(self, most: int) -> tuple[Neighbour, ...]:
        """The people most like the subject, nearest first, from whom to make a list to explore."""
        neighbours = self._state.neighbours
        population = neighbours.group_data.population
        near = neighbours.nearest(population.in_group | ~population.in_group, most)
        marks = (population.in_group[near].tolist(), population.favourable[near].tolist())
        return tuple(map(Neighbour, neighbours.ids(near), *marks))

    def _evaluation_after(self, move: Move) -> Evaluation:
        if move.kind == "explore" or move.side is None:
            return after(self._state, move).evaluation
        return judged(self._state.evidence.case, self.on_table.union(adds(move)))
