"""What every built-in strategy holds to: say nothing that is worth nothing, and keep to the topic."""

from collections.abc import Sequence

from debate.evidence.case import PREMISE, argument_id
from debate.evidence.facts import AUDIBLE
from debate.evidence.kinds import all_kinds
from debate.game.legality import is_challenge
from debate.game.moves import CONCLUSION, Move
from debate.game.play import adds
from debate.game.view import View

_NOTHING = 1e-9


def worthwhile(view: View, legal: Sequence[Move]) -> list[Move]:
    return [move for move in legal if _is_worthwhile(view, move)]


def on_topic(view: View, legal: Sequence[Move]) -> list[Move]:
    """The moves that follow from what was just said. Empty when it is better to pass."""
    if not any(move.kind == "pass" for move in legal):
        return [move for move in legal if _suits_side(view, move)] or list(legal)
    useful = worthwhile(view, legal)
    if view.moves_left is not None:
        return useful  # When moves are scarce, no one waits for the topic to be done with.

    def of_kind(*kinds: str) -> list[Move]:
        return [move for move in useful if move.kind in kinds]

    if replies := [move for move in useful if _is_reply(view, move)]:
        # What is wrong with this comparison comes before what is wrong with them all.
        return [move for move in replies if not move.question or all_kinds()[move.question].local] or replies
    if _someone_is_still_speaking(view):
        return []
    if answers := of_kind("answer"):
        return answers
    if len(view.seats) > 2 and view.unanswered and not others_have_passed(view):
        return []  # On a panel, the floor must come round to whoever owes an answer.
    if any(move.kind in ("present", "explore") or is_challenge(move) for move in view.this_turn):
        return []
    # Points about the whole case wait until a neighbourhood has been argued over.
    general, evidence = of_kind("question"), of_kind("present", "explore")
    if general and (any(map(view.is_presented, view.live)) or not evidence):
        return general
    if any(move.kind not in ("claim", "answer") for move in view.this_turn):
        return []
    return evidence or (of_kind("call") if others_have_passed(view) else [])


def without_idle_evidence(view: View, legal: Sequence[Move]) -> list[Move]:
    """Once one neighbourhood is on the table, leave out those that would add nothing for their side."""
    if not any(map(view.is_presented, view.live)) or not any(move.kind == "pass" for move in legal):
        return list(legal)
    proved = "flip" in view.on_table
    evidence = [move for move in legal if move.kind in ("present", "call")]
    return [move for move in legal if move not in evidence or (not proved and would_last(view, move))]


def would_last(view: View, move: Move) -> bool:
    """Whether the neighbourhood would count for the mover's side in the end. One that is held back might."""
    name = str(move.neighbourhood)
    return name in view.hidden or view.lasting(name, move.side or view.seat.sides[0]) >= AUDIBLE


def others_have_passed(view: View) -> bool:
    """Whether passing now would end the debate."""
    return not view.this_turn and view.idle >= len(view.seats) - 1


def _is_reply(view: View, move: Move) -> bool:
    """It is about one neighbourhood's conclusion, or takes up an earlier question."""
    if move.kind != "question" or move.neighbourhood:
        return move.kind in ("counter", "question")
    return any(view.arguments[id].kind not in ("bias", *PREMISE) for id in view.targets(move))


def _someone_is_still_speaking(view: View) -> bool:
    """Whether another player has a reply to come that they have had no chance to make."""
    if view.this_turn or others_have_passed(view) or not (view.cut_short or len(view.seats) > 2):
        return False
    others = (view.if_turn_of(seat) for seat in view.seats if seat != view.seat)
    return any(
        _is_reply(other, move) and _is_worthwhile(other, move)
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
        return move.neighbourhood in view.hidden or (gap > 0 if move.side == "proponent" else gap < 0)
    if move.kind == "question":
        return _is_telling_question(view, move)
    if move.kind in ("present", "counter"):
        return _suits_side(view, move) and view.gain(move) > 0
    return True


def _is_telling_question(view: View, move: Move) -> bool:
    assert move.side is not None
    if is_challenge(move):
        # It is about the gap, and there is none to speak of until both rates have been given.
        own_premise = argument_id(PREMISE[CONCLUSION[move.side]], move.neighbourhood)
        if own_premise not in view.on_table and view.arguments[own_premise].base > 0:
            return False
    (question,) = adds(move)
    has_weight = view.arguments[question].base >= AUDIBLE and any(
        abs(view.strength_of(id, move) - view.strength_of(id)) > _NOTHING for id in view.targets(move)
    )
    return has_weight or view.informs(move)
