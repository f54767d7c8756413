"""The state of a debate. It never changes: each move gives a new one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

from debate.evidence.case import PREMISE, argument_id
from debate.evidence.neighbours import Neighbours
from debate.evidence.subject import Evidence
from debate.evidence.verdict import Evaluation, judge
from debate.game.legality import IllegalMove, candidate_moves, refusal
from debate.game.moves import CONCLUSION, Move, Seat, Step
from debate.game.ownership import share_out

MOVES_A_TURN = 3


@dataclass(frozen=True, eq=False)
class State:
    """What a strategy sees. docs/agents.md lists the attributes that it can rely on."""

    neighbours: Neighbours
    seats: tuple[Seat, ...]
    rounds: int
    seed: int
    evidence: Evidence
    owners: Mapping[str, int]  # For each neighbourhood, its owner's place in `seats`.
    turn: int
    on_table: frozenset[str] = frozenset()
    history: tuple[Step, ...] = ()
    this_turn: tuple[Move, ...] = ()
    turns_taken: int = 0
    idle: int = 0  # Turns in a row in which nothing was said.
    cut_short: bool = False  # The last turn ended at the limit, not by choice.
    passed: frozenset[int] = frozenset()
    called: frozenset[str] = frozenset()
    unanswered: tuple[Move, ...] = ()
    conceded: bool = False

    @classmethod
    def opening(cls, neighbours: Neighbours, seats: Sequence[Seat], *, rounds: int, seed: int) -> "State":
        first = next(place for place, seat in enumerate(seats) if "proponent" in seat.sides)
        seated = (*seats[first:], *seats[:first])
        owners = MappingProxyType(share_out(neighbours, seated))
        return cls(neighbours, seated, rounds, seed, neighbours.evidence, owners, turn=0)

    @property
    def seat(self) -> Seat:
        """Whose turn it is."""
        return self.seats[self.turn]

    @property
    def is_panellist(self) -> bool:
        return self.seat.role == "both" and len(self.seats) > 1

    @property
    def is_over(self) -> bool:
        out_of_time = self.turns_taken >= self.rounds * len(self.seats)
        return (
            self.conceded or self.idle >= len(self.seats) or out_of_time or not self.evidence.subject.has_case
        )

    @cached_property
    def evaluation(self) -> Evaluation:
        return judge(self.evidence.case, self.on_table)

    @property
    def strength(self) -> float:
        """The referee's provisional score."""
        return float(self.evaluation.strength[0])

    @cached_property
    def live(self) -> tuple[str, ...]:
        """The docket, and the explored neighbourhoods that have not been replaced or taken back."""
        found = self.evidence.neighbourhoods
        return tuple(each.id for each in found if not each.explored or self.is_presented(each.id))

    def is_presented(self, neighbourhood: str) -> bool:
        return any(argument_id(conclusion, neighbourhood) in self.on_table for conclusion in PREMISE)

    def is_countered(self, neighbourhood: str) -> bool:
        return all(argument_id(conclusion, neighbourhood) in self.on_table for conclusion in PREMISE)

    def legal_moves(self) -> tuple[Move, ...]:
        """Every legal move, but for exploring a neighbourhood that the agent's file does not list."""
        return tuple(move for move in candidate_moves(self) if refusal(self, move) is None)

    def after(self, move: Move) -> "State":
        """The state after the current player's move. Raises IllegalMove with the reason."""
        options = [move] if move.side else [replace(move, side=side) for side in self.seat.sides]
        reasons = [refusal(self, option) for option in options]
        if None not in reasons:
            raise IllegalMove(reasons[0])
        move = options[reasons.index(None)]
        if move.kind == "pass":
            return self._next_turn()
        state = self._explore(move) if move.kind == "explore" else self._play(move)
        state = replace(state, this_turn=(*self.this_turn, move), conceded=move.kind == "concede")
        return state._next_turn() if len(state.this_turn) == MOVES_A_TURN else state

    def adds(self, move: Move) -> tuple[str, ...]:
        """The arguments that a legal move on a known neighbourhood would put on the table."""
        if move.kind in ("present", "counter") and move.side:
            conclusion = CONCLUSION[move.side]
            return tuple(argument_id(kind, move.neighbourhood) for kind in (conclusion, PREMISE[conclusion]))
        if move.kind == "question" and move.question:
            return (argument_id(move.question, move.neighbourhood),)
        return ("bias",) if move.kind == "claim" else ()

    def recording(self, agent: str, kind: str, **details: Any) -> "State":
        """Put a step on the record, with the referee's score after it. Whose turn it is does not change."""
        step = Step.model_validate({"agent": agent, "kind": kind, "strength": 0.0, **details})
        on_table = step.table_after(self.on_table)
        if "strength" not in details:
            step = step.model_copy(
                update={"strength": float(judge(self.evidence.case, on_table).strength[0])}
            )
        return replace(self, on_table=on_table, history=(*self.history, step))

    def with_floor(self, place: int) -> "State":
        """Start this player's turn. A chat goes at a human's pace, so no silence or round limit ends it."""
        passed = self.passed | {self.turn}
        return replace(self, turn=place, this_turn=(), turns_taken=0, idle=0, cut_short=False, passed=passed)

    def rewound_to(self, earlier: "State", agent: str) -> "State":
        """Take the table back to how it was. What was tried since stays on the record."""
        undone = self.recording(
            agent,
            "undo",
            adds=sorted(earlier.on_table - self.on_table),
            removes=sorted(self.on_table - earlier.on_table),
        )
        return replace(earlier, evidence=self.evidence, owners=self.owners, history=undone.history)

    def _play(self, move: Move, *, kind: str | None = None, removes: Sequence[str] = ()) -> "State":
        name = move.neighbourhood
        # Speaking on a neighbourhood settles whatever the other side had raised there.
        settled = [each for each in self.unanswered if each.neighbourhood == name and each.side != move.side]
        unanswered = [each for each in self.unanswered if each not in settled]
        if move.kind in ("counter", "question"):
            unanswered.append(move)
        state = self.recording(
            self.seat.name,
            kind or move.kind,
            side=move.side,
            neighbourhood=name,
            question=move.question if move.kind == "question" else None,
            replies_to=[each.question or "counter" for each in settled if move.kind == "answer"],
            adds=self.adds(move),
            removes=removes,
        )
        called = self.called | {str(name)} if move.kind == "call" else self.called - {name}
        return replace(state, unanswered=tuple(unanswered), called=called)

    def _explore(self, move: Move) -> "State":
        """A player's new neighbourhood replaces their last, which would count the same people again."""
        assert move.selection is not None
        evidence = self.evidence
        name = f"x{sum(found.explored for found in evidence.neighbourhoods) + 1}"
        replaced = [each for each in self.live if evidence[each].explored and self.owners[each] == self.turn]
        state = replace(
            self,
            evidence=evidence.including(self.neighbours.gather(move.selection, name, explored=True)),
            owners=MappingProxyType({**self.owners, name: self.turn}),
            unanswered=tuple(each for each in self.unanswered if each.neighbourhood not in replaced),
        )
        removes = [id for id in evidence.case.ids_of(replaced) if id in self.on_table]
        return state._play(Move("present", name, side=move.side), kind="explore", removes=removes)

    def _next_turn(self) -> "State":
        return replace(
            self,
            turn=(self.turn + 1) % len(self.seats),
            this_turn=(),
            turns_taken=self.turns_taken + 1,
            idle=0 if self.this_turn else self.idle + 1,
            cut_short=len(self.this_turn) == MOVES_A_TURN,
            passed=self.passed | {self.turn},
        )
