"""Trying each move by playing out what would follow."""

from collections.abc import Sequence

from debate.game.moves import Move
from debate.game.strategies.builtin import Strongest, Withholding, in_brief
from debate.game.strategies.relevance import on_topic
from debate.game.view import View

_HORIZON = 16  # Moves and passes.


class LookAhead:
    """The move that leaves its side furthest ahead, if the others go on to play as `strongest`.

    Where moves are limited, timing decides: evidence that comes last cannot be countered, unless it has been
    called for in good time. So it weighs passing too, and guesses at what it cannot see.
    """

    def choose(self, view: View, legal: Sequence[Move]) -> Move:
        usual = _usual_play(view).choose(view, legal)
        waiting = [move for move in legal if move.kind == "pass" and view.moves_left is not None]
        moves = list(dict.fromkeys([usual, *on_topic(view, in_brief(view, legal)), *waiting]))
        imagined = view.guessing()
        return max(moves, key=lambda move: _lead_after(imagined, move)) if len(moves) > 1 else usual


def _usual_play(view: View) -> Strongest:
    return Withholding() if view.private else Strongest()


def _lead_after(view: View, move: Move) -> float:
    seat, side = view.seat, move.side or view.seat.sides[0]
    view = view.after(move)
    for _ in range(_HORIZON):
        if view.is_over:
            break
        strategy = _usual_play(view) if view.seat == seat else Strongest()
        view = view.after(strategy.choose(view, view.legal_moves()))
    return round(view.margin if side == "proponent" else -view.margin, 9)
