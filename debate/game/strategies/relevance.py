"""What every built-in strategy holds to: say nothing that is worth nothing, and keep to the topic."""

from collections.abc import Sequence
from dataclasses import replace

from debate.evidence.case import PREMISE, argument_id
from debate.evidence.facts import AUDIBLE
from debate.evidence.verdict import judge
from debate.game.moves import CONCLUSION, OTHER_SIDE, Move
from debate.game.state import State

_CHALLENGES = ("counter", "question")


def gain(state: State, move: Move) -> float:
    """How far the move would shift the referee's balance towards the mover's side."""
    if move.kind == "explore":
        after = state.after(move).evaluation
    else:
        after = judge(state.evidence.case, state.on_table.union(state.adds(move)))
    shift = float(after.margin[0] - state.evaluation.margin[0])
    return shift if move.side == "proponent" else -shift


def worthwhile(state: State, legal: Sequence[Move]) -> list[Move]:
    return [move for move in legal if _is_worthwhile(state, move)]


def on_topic(state: State, legal: Sequence[Move]) -> list[Move]:
    """The moves that follow from what was just said. Empty when it is better to pass."""
    if not any(move.kind == "pass" for move in legal):
        return [move for move in legal if _suits_side(state, move)] or list(legal)
    useful = worthwhile(state, legal)

    def of_kind(*kinds: str) -> list[Move]:
        return [move for move in useful if move.kind in kinds]

    if challenges := of_kind(*_CHALLENGES):
        return challenges
    if _someone_is_still_speaking(state):
        return []
    if answers := of_kind("answer"):
        return answers
    if len(state.seats) > 2 and state.unanswered and not others_have_passed(state):
        return []  # On a panel, the floor must come round to whoever owes an answer.
    if any(move.kind not in ("claim", "answer") for move in state.this_turn):
        return []
    return of_kind("present", "explore") or (of_kind("call") if others_have_passed(state) else [])


def others_have_passed(state: State) -> bool:
    """Whether passing now would end the debate."""
    return not state.this_turn and state.idle >= len(state.seats) - 1


def _someone_is_still_speaking(state: State) -> bool:
    """Whether another player has a challenge to come that they have had no chance to make."""
    if state.this_turn or others_have_passed(state) or not (state.cut_short or len(state.seats) > 2):
        return False
    others = (replace(state, turn=place) for place in range(len(state.seats)) if place != state.turn)
    return any(
        move.kind in _CHALLENGES and _is_worthwhile(other, move)
        for other in others
        for move in other.legal_moves()
    )


def _suits_side(state: State, move: Move) -> bool:
    """A player with no side of its own presents a neighbourhood for the side that it favours."""
    if move.kind != "present" or state.seat.role != "both":
        return True
    return (state.evidence[move.neighbourhood].gap >= 0) == (move.side == "proponent")


def _is_worthwhile(state: State, move: Move) -> bool:
    if move.kind in ("pass", "concede") or move.side is None:
        return False
    if move.kind == "call":
        gap = state.evidence[move.neighbourhood].gap
        return gap > 0 if move.side == "proponent" else gap < 0
    if move.kind == "question":
        return _is_telling_question(state, move)
    if move.kind in ("present", "counter"):
        return _suits_side(state, move) and gain(state, move) > 0
    return True


def _is_telling_question(state: State, move: Move) -> bool:
    assert move.side is not None
    arguments, name = state.evidence.case.arguments, move.neighbourhood
    # Questions are about the gap, and there is none to speak of until both rates have been given.
    own_premise = argument_id(PREMISE[CONCLUSION[move.side]], name)
    if own_premise not in state.on_table and arguments[own_premise].base > 0:
        return False
    (question,) = state.adds(move)
    target = argument_id(CONCLUSION[OTHER_SIDE[move.side]], name)
    lowered = judge(state.evidence.case, state.on_table | {question}).strength_of(target)
    return arguments[question].base >= AUDIBLE and state.evaluation.strength_of(target) - lowered > 1e-9
