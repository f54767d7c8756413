"""What every built-in strategy holds to: say nothing that is worth nothing, and keep to the topic."""

from collections.abc import Sequence

from debate.evidence.case import PREMISE, argument_id
from debate.evidence.facts import AUDIBLE
from debate.game.moves import CONCLUSION, OTHER_SIDE, Move
from debate.game.play import adds
from debate.game.view import View

_CHALLENGES = ("counter", "question")


def worthwhile(view: View, legal: Sequence[Move]) -> list[Move]:
    return [move for move in legal if _is_worthwhile(view, move)]


def on_topic(view: View, legal: Sequence[Move]) -> list[Move]:
    """The moves that follow from what was just said. Empty when it is better to pass."""
    if not any(move.kind == "pass" for move in legal):
        return [move for move in legal if _suits_side(view, move)] or list(legal)
    useful = worthwhile(view, legal)

    def of_kind(*kinds: str) -> list[Move]:
        return [move for move in useful if move.kind in kinds]

    if challenges := of_kind(*_CHALLENGES):
        return challenges
    if _someone_is_still_speaking(view):
        return []
    if answers := of_kind("answer"):
        return answers
    if len(view.seats) > 2 and view.unanswered and not others_have_passed(view):
        return []  # On a panel, the floor must come round to whoever owes an answer.
    if any(move.kind not in ("claim", "answer") for move in view.this_turn):
        return []
    return of_kind("present", "explore") or (of_kind("call") if others_have_passed(view) else [])


def others_have_passed(view: View) -> bool:
    """Whether passing now would end the debate."""
    return not view.this_turn and view.idle >= len(view.seats) - 1


def _someone_is_still_speaking(view: View) -> bool:
    """Whether another player has a challenge to come that they have had no chance to make."""
    if view.this_turn or others_have_passed(view) or not (view.cut_short or len(view.seats) > 2):
        return False
    others = (view.if_turn_of(seat) for seat in view.seats if seat != view.seat)
    return any(
        move.kind in _CHALLENGES and _is_worthwhile(other, move)
        for other in others
        for move in other.legal_moves()
    )


def _suits_side(view: View, move: Move) -> bool:
    """A player with no side of its own presents a neighbourhood for the side that it favours."""
    if move.kind != "present" or view.seat.role != "both":
        return True
    return (view.neighbourhoods[str(move.neighbourhood)].gap >= 0) == (move.side == "proponent")


def _is_worthwhile(view: View, move: Move) -> bool:
    if move.kind in ("pass", "concede") or move.side is None:
        return False
    if move.kind == "call":
        gap = view.neighbourhoods[str(move.neighbourhood)].gap
        return gap > 0 if move.side == "proponent" else gap < 0
    if move.kind == "question":
        return _is_telling_question(view, move)
    if move.kind in ("present", "counter"):
        return _suits_side(view, move) and view.gain(move) > 0
    return True


def _is_telling_question(view: View, move: Move) -> bool:
    assert move.side is not None
    arguments, name = view.arguments, move.neighbourhood
    # Questions are about the gap, and there is none to speak of until both rates have been given.
    own_premise = argument_id(PREMISE[CONCLUSION[move.side]], name)
    if own_premise not in view.on_table and arguments[own_premise].base > 0:
        return False
    (question,) = adds(move)
    target = argument_id(CONCLUSION[OTHER_SIDE[move.side]], name)
    lowered = view.strength_of(target, move)
    return arguments[question].base >= AUDIBLE and view.strength_of(target) - lowered > 1e-9
