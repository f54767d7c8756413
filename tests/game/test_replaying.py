"""A record's steps can be applied again with no table, and only if they were legal."""

import pytest
from game_cases import SEATINGS, random_play, seated
from hypothesis import given, settings
from hypothesis import strategies as st

from debate import IllegalMove, Move, Selection
from debate.game.play import after, apply, close
from debate.game.replay import replayed


def replay(state, steps):
    owners = {name: state.seats[place].name for name, place in state.owners.items()}
    return replayed(state.evidence, state.seats, owners, steps, "strict")


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.sampled_from(SEATINGS))
def test_any_legal_play_replays_though_its_passes_are_not_recorded(dice, roles):
    *_, state = random_play(seated(roles), dice)
    closed = close(state)
    again = replay(closed, closed.history)
    assert (again.on_table, again.unanswered, again.called) == (
        closed.on_table,
        state.unanswered,
        state.called,
    )


def debated():
    state = after(after(seated(), Move("claim")), Move("explore", selection=Selection(k=70)))
    for move in (Move("pass"), Move("counter", "x1"), Move("pass"), Move("answer", "x1"), Move("concede")):
        state = after(state, move)
    return close(state)


@pytest.mark.parametrize(
    ("place", "change", "reason"),
    [
        (0, {"agent": "opponent1"}, "must open with the claim"),
        (1, {"agent": "opponent1", "side": "opponent"}, "explorer's own"),
        (2, {"agent": "proponent0"}, "cannot speak for the other side"),
        (2, {"agent": "a stranger"}, "not one of the players"),
        (2, {"adds": ("adv_x1",)}, "other arguments"),
        (2, {"neighbourhood": "k9"}, "does not hold"),
        (2, {"question": "gossip"}, "does not hold"),
        (2, {"inherited": True}, "Only a resumed chat"),
        (3, {"replies_to": ("chance",)}, "not open"),
        (3, {"kind": "undo", "agent": "you", "side": None}, "Only the human in a chat"),
        (4, {"kind": "aside", "side": None, "adds": ("adv_k30",)}, "An aside changes nothing"),
        (5, {"agent": "opponent1"}, "Only the referee"),
    ],
)
def test_an_edited_step_is_refused_by_number(place, change, reason):
    state = debated()
    steps = list(state.history)
    steps[place] = steps[place].model_copy(update=change)
    with pytest.raises(IllegalMove, match=f"Move {place + 1} is not legal. .*{reason}"):
        replay(state, steps)


def test_no_one_speaks_after_a_concession_or_the_close():
    state = debated()
    claim, explore, counter, answer, concede, *_ = state.history
    with pytest.raises(IllegalMove, match=r"Move 5 .* over"):
        replay(state, [claim, explore, counter, concede, answer])
    with pytest.raises(IllegalMove, match=r"Move 5 .* begun to close"):
        replay(state, [claim, explore, counter, state.history[-2], answer])


def test_strict_turns_refuse_a_step_out_of_turn_and_a_conversation_allows_it():
    def with_a_counter(policy):
        state = after(after(seated(policy=policy), Move("claim")), Move("explore", selection=Selection(k=70)))
        return apply(state, debated().history[2])

    assert with_a_counter("conversational").is_countered("x1")
    with pytest.raises(IllegalMove, match="It is the turn of 'proponent0'"):
        with_a_counter("strict")
