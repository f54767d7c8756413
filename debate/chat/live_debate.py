"""One subject's debate with a human in it: the same moves and referee, at the human's pace."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from debate.evidence.facts import Neighbourhood
from debate.evidence.neighbours import Neighbours
from debate.game.legality import IllegalMove
from debate.game.moves import SIDES, Move, Side, Step
from debate.game.state import MOVES_A_TURN, State
from debate.game.strategies.agents import Player, strategies_of
from debate.report.transcript.record import HUMAN
from debate.support import limits
from debate.support.errors import InputError

_REPLIES = ("counter", "question", "answer", "pass")


class LiveDebate:
    """With no seat for the human, they look on, and an agent makes any move that they ask for."""

    def __init__(self, neighbours: Neighbours, players: Sequence[Player], seed: int) -> None:
        seats = [player.seat for player in players]
        self.state = State.opening(neighbours, seats, rounds=limits.ROUNDS, seed=seed)
        self._strategies = strategies_of(players, ())
        names = [seat.name for seat in self.state.seats]
        self.human = names.index(HUMAN) if HUMAN in names else None
        self._agents = [place for place in range(len(names)) if place != self.human]
        self._before_moves: list[State] = []

    def open(self) -> None:
        self.state = self.state.after(Move("claim"))
        if self.state.turn != self.human:
            self._speak(self.state.turn, most=1)

    @property
    def focus(self) -> Neighbourhood:
        """The neighbourhood under discussion: what "that one" means."""
        state = self.state
        spoken = (step.neighbourhood for step in reversed(state.history))
        presented = (name for name in spoken if name in state.live and state.is_presented(name))
        return state.evidence[next(presented, state.live[-1])]

    @property
    def respondent(self) -> str:
        """The agent who answers the human's questions."""
        return self.state.seats[self._agents[0]].name

    def aside(self, agent: str, text: str, **details: Any) -> None:
        self.state = self.state.recording(agent, "aside", text=text, **details)

    def play(self, move: Move) -> None:
        """Make the human's move, and hear the replies. Raises IllegalMove, having changed nothing."""
        before = self.state
        try:
            if move.neighbourhood and move.kind in ("counter", "question", "call"):
                self._have_presented(move.neighbourhood, insist=move.kind == "call")
            if move.kind != "call":
                self._make(move)
        except InputError:
            self.state = before
            raise
        self._before_moves.append(before)

    def _make(self, move: Move) -> None:
        if move.kind == "explore":
            explored = sum(found.explored for found in self.state.evidence.neighbourhoods)
            limits.enforce(
                explored + 1, limits.EXPLORED_NEIGHBOURHOODS, "explored neighbourhoods in one chat"
            )
        mover = self._first_legal(move)
        if self.state.conceded:
            return
        for place in self._agents:
            answer = Move("answer", move.neighbourhood)
            if move.kind == "question" and self._try(place, answer):
                return
        for place in self._agents:
            if place != mover:
                self._speak(place, kinds=_REPLIES)

    def _first_legal(self, move: Move) -> int:
        """Returns who made the move. An onlooker's challenge is the opponent's before the proponent's."""
        places = self._agents[::-1] if self.human is None else [self.human]
        sides: Sequence[Side | None] = SIDES[::-1] if self.human is None else [None]
        refusals = []
        for side in sides:
            for place in places:
                if side is None or side in self.state.seats[place].sides:
                    try:
                        self.state = self.state.with_floor(place).after(replace(move, side=side))
                        return place
                    except IllegalMove as refusal:
                        refusals.append(refusal)
        raise refusals[0]

    def _try(self, place: int, move: Move) -> bool:
        try:
            self.state = self.state.with_floor(place).after(move)
        except IllegalMove:
            return False
        return True

    def _have_presented(self, neighbourhood: str, *, insist: bool) -> None:
        """Call for a neighbourhood that an agent has kept back, and have it presented."""
        owner = self.state.owners[neighbourhood]
        if not insist and (self.state.is_presented(neighbourhood) or owner == self.human):
            return
        if self.human is not None:
            self.state = (
                self.state.with_floor(owner).with_floor(self.human).after(Move("call", neighbourhood))
            )
        self.state = self.state.with_floor(owner).after(Move("present", neighbourhood))

    def go_on(self) -> bool:
        """Let the agents speak: a turn each or, for an onlooker, one move. False if none does."""
        before = self.state
        if self.human is None:
            while not self.state.is_over and len(self.state.history) == len(before.history):
                self.state = self.state.after(self._choice(self.state.legal_moves()))
        else:
            for place in self._agents:
                self._speak(place, idle=len(self._agents))
            self._hear_calls()
        if len(self.state.history) == len(before.history):
            self.state = before
            return False
        self._before_moves.append(before)
        return True

    def _hear_calls(self) -> None:
        """A neighbourhood that is called for must be presented next, so the human has no choice to make."""
        for name in sorted(self.state.called):
            self.state = self.state.with_floor(self.state.owners[name]).after(Move("present", name))

    def _speak(
        self, place: int, *, kinds: Collection[str] | None = None, most: int = MOVES_A_TURN, idle: int = 0
    ) -> None:
        self.state = replace(self.state.with_floor(place), idle=idle)
        for _ in range(most):
            legal = [move for move in self.state.legal_moves() if kinds is None or move.kind in kinds]
            move = self._choice(legal) if legal else None
            if move is None or move.kind == "pass":
                return
            self.state = self.state.after(move)

    def _choice(self, legal: Sequence[Move]) -> Move:
        return self._strategies[self.state.seat.name].choose(self.state, legal)

    def undo(self) -> None:
        if not self._before_moves:
            raise InputError("There is no move of yours to take back.")
        self.state = self.state.rewound_to(self._before_moves.pop(), HUMAN)

    def restore(self, steps: Sequence[Step], explored: Sequence[tuple[Neighbourhood, str]]) -> None:
        """Carry on from a saved chat's steps and explored neighbourhoods, each with its owner's name."""
        state = self.state
        names = [seat.name for seat in state.seats]
        owners, evidence = dict(state.owners), state.evidence
        for found, owner in explored:
            evidence = evidence.including(state.neighbours.gather(found.selection, found.id, explored=True))
            owners[found.id] = names.index(owner) if owner in names else self._agents[0]
        state = replace(state, evidence=evidence, owners=owners)
        for step in steps:
            if not {*step.adds} <= evidence.case.arguments.keys() or step.neighbourhood not in (
                None,
                *owners,
            ):
                raise InputError(
                    "The saved chat speaks of evidence that it does not hold. Check it with replay."
                )
            if step.kind == "undo":
                del self._before_moves[-1:]
            elif step.typed is not None and step.kind != "aside":
                self._before_moves.append(state)
            state = replace(state, on_table=step.table_after(state.on_table), history=(*state.history, step))
        self.state = state
