"""The strategies that need nothing but the state."""

import random
from collections.abc import Sequence

from debate.evidence.neighbourhoods.selection import Selection
from debate.game.legality import refusal
from debate.game.moves import Move
from debate.game.state import State
from debate.game.strategies.relevance import gain, on_topic, others_have_passed, worthwhile

PASS = Move("pass")


class Strongest:
    """The move that helps its side most, first."""

    def choose(self, state: State, legal: Sequence[Move]) -> Move:
        def force(move: Move) -> tuple[bool, float]:
            # Any rate looks like a gain until it is countered, so evidence is ranked by its gap.
            if move.kind == "present":
                gap = state.evidence[move.neighbourhood].gap
                return False, gap if move.side == "proponent" else -gap
            return move.kind == "explore", gain(state, move)

        return max(on_topic(state, legal), key=force, default=PASS)


class Thorough:
    """Everything worth saying, in the docket's order, and a call for whatever is being held back."""

    def choose(self, state: State, legal: Sequence[Move]) -> Move:
        calls = [move for move in legal if move.kind == "call" and others_have_passed(state)]
        return next(iter(on_topic(state, legal) or calls), PASS)


class LookAhead:
    """Minimax over the referee's score, a few moves deep."""

    depth = 4
    breadth = 4

    def choose(self, state: State, legal: Sequence[Move]) -> Move:
        moves = self._promising(state, legal)
        if len(moves) == 1:
            return moves[0]
        return max(moves, key=lambda move: self._value_for(state, move, self.depth))

    def _promising(self, state: State, legal: Sequence[Move]) -> list[Move]:
        return sorted(on_topic(state, legal), key=lambda move: -gain(state, move))[: self.breadth] or [PASS]

    def _value_for(self, state: State, move: Move, depth: int) -> float:
        """What the move is worth to its own side, if the best replies follow."""
        return self._sign(state, move) * self._score(state.after(move), depth - 1)

    def _score(self, state: State, depth: int) -> float:
        if depth == 0 or state.is_over:
            # The margin tells positions apart where the score is stuck at 0 or 1.
            return state.strength + float(state.evaluation.margin[0]) / 1000
        value, sign = max(
            (self._value_for(state, move, depth), self._sign(state, move))
            for move in self._promising(state, state.legal_moves())
        )
        return value * sign

    @staticmethod
    def _sign(state: State, move: Move) -> int:
        return 1 if (move.side or state.seat.sides[0]) == "proponent" else -1


class SeededRandom:
    """Any move worth making, drawn from the debate's seed alone."""

    def choose(self, state: State, legal: Sequence[Move]) -> Move:
        moves = on_topic(state, legal)
        if moves and any(move.kind == "pass" for move in legal):
            moves = worthwhile(state, legal)
        dice = random.Random(f"{state.seed} {state.turns_taken} {len(state.history)}")
        return dice.choice(moves) if moves else PASS


class CherryPicker(Strongest):
    """Opens with a list of only those neighbours whose decisions suit its side."""

    pool = 200
    from_each_side = 20

    def choose(self, state: State, legal: Sequence[Move]) -> Move:
        move = super().choose(state, legal)
        has_picked = any(step.kind == "explore" and step.agent == state.seat.name for step in state.history)
        if has_picked or not (move.kind == "present" or (move.kind == "pass" and state.idle)):
            return move
        picked = Move("explore", selection=self._pick(state), side=state.seat.sides[0])
        return picked if picked.selection and refusal(state, picked) is None else move

    def _pick(self, state: State) -> Selection | None:
        neighbours, population = state.neighbours, state.neighbours.group_data.population
        near = neighbours.nearest(population.in_group | ~population.in_group, self.pool)
        shows_bias = population.in_group[near] != population.favourable[near]
        suited = near[shows_bias == (state.seat.sides[0] == "proponent")]
        sides = (suited[population.in_group[suited] == side][: self.from_each_side] for side in (True, False))
        rows = tuple(id for people in sides for id in neighbours.ids(people))
        return Selection(rows=rows) if rows else None
