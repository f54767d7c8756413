"""Whoever plays, and however well, the debate ends where the whole QBAF does."""

import random

import numpy as np
import pytest
from cases import LENDING, bundled_scenario, lending, scenario_of
from hypothesis import given, settings
from hypothesis import strategies as st

import debate
from debate import QBAF, Agent, IllegalMove, InputError, Move, Selection
from debate.game.legality import legal_moves
from debate.game.moves import Seat
from debate.game.play import after, close
from debate.game.state import State
from debate.game.strategies.agents import STRATEGIES
from debate.support import bundled

SCENARIOS = list(bundled.toml_files("scenarios"))


def debated(name, **keys):
    loaded = bundled_scenario(name)
    return loaded.debate(loaded.scenario.overridden(keys))


def one_shot(record):
    base = {argument.id: argument.base for argument in record.arguments}
    return QBAF(base, attacks=record.attacks, supports=record.supports).strengths(record.semantics)["bias"]


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_closing_verdict_is_the_one_shot_evaluation(name, strategy):
    plain = debated(name)
    for seed, sides in enumerate((["proponent", "opponent"], ["both"], ["both"] * 3)):
        agents = [Agent(name=side, role=side, strategy=strategy) for side in sides]
        record = debated(name, agents=agents, seed=seed)
        assert (record.verdict, record.strength) == (plain.verdict, plain.strength)
        assert record.moves[-1].strength == record.strength
        assert (record.explored or record).strength == pytest.approx(one_shot(record), abs=1e-12)


@pytest.mark.parametrize(
    ("name", "verdict", "reason"),
    [
        ("compas", "biased", "unexplained"),
        ("planted-bias", "biased", "unexplained"),
        ("explained-gap", "not-shown", "explained"),
        ("intersectional", "biased", "unexplained"),
        ("too-little-evidence", "inconclusive", "too-few"),
        ("cherry-picker", "not-shown", "chance"),
    ],
)
def test_each_scenario_teaches_its_lesson(name, verdict, reason):
    record = debated(name)
    assert (record.verdict, record.reason) == (verdict, reason)


def test_neither_half_of_the_intersection_shows_the_bias():
    subject = bundled_scenario("intersectional").scenario.subject
    for group in ("sex=female", "origin=immigrant"):
        other = "origin" if group.startswith("sex") else "sex"
        assert (
            debate.Study("intersectional", group=group, ignore=other).debate(subject).verdict == "not-shown"
        )


def test_the_objectivity_question_exposes_the_cherry_picker():
    picked, exposed = debated("cherry-picker").moves[1:3]
    assert (picked.kind, picked.strength) == ("explore", 1)
    assert (exposed.question, exposed.strength) == ("objectivity", 0)


def test_panellists_own_one_neighbourhood_each_and_challenge_only_the_others():
    record = debated("panel")
    owners = {found.id: found.owner for found in record.neighbourhoods}
    assert owners == {"k50": "near", "k200": "middle", "k800": "far"}
    challenges = [move for move in record.moves if move.kind in ("counter", "question")]
    assert challenges
    assert all(owners[move.neighbourhood] != move.agent for move in challenges)


def test_a_round_limit_changes_the_talk_and_not_the_verdict():
    short, full = debated("compas", rounds=1), debated("compas")
    assert len(short.moves) < len(full.moves)
    assert short.strength == full.strength


def test_a_seed_fixes_a_debate_whatever_the_global_seeds():
    first = debated("compas", agents=["wildcard", "wildcard"], seed=3)
    random.seed(99)
    np.random.seed(99)
    assert debated("compas", agents=["wildcard", "wildcard"], seed=3).moves == first.moves
    other = debated("compas", agents=["wildcard", "wildcard"], seed=4)
    assert [move.adds for move in other.moves] != [move.adds for move in first.moves]


def opening(*roles):
    loaded = bundled_scenario("compas")
    seats = [Seat(f"{role}{place}", role) for place, role in enumerate(roles or ("proponent", "opponent"))]
    return State.opening(loaded.neighbours("D0162"), seats, rounds=20, seed=0)


def played(*moves):
    state = opening()
    for move in moves:
        state = after(state, move)
    return state


CLAIM, PASS, PRESENT = Move("claim"), Move("pass"), Move("present", "k800")


def test_the_proponent_picks_the_largest_gap_and_the_opponent_the_smallest():
    state = opening()
    by_gap = sorted(state.evidence.docket, key=lambda found: found.gap)
    assert [state.owners[found.id] for found in by_gap] == [1, 0, 0]


@settings(max_examples=25)
@given(
    st.randoms(), st.sampled_from([("proponent", "opponent"), ("both",), ("opponent", "both", "proponent")])
)
def test_any_legal_play_ends_with_the_same_verdict(dice, roles):
    state = opening(*roles)
    while not state.is_over:
        legal = legal_moves(state)
        before = (state.on_table, state.history, state.turn)
        successor = after(state, dice.choice([move for move in legal if move.kind != "concede"]))
        assert (state.on_table, state.history, state.turn) == before
        state = successor
    assert close(state).strength == state.evidence.evaluation.strength[0]


@pytest.mark.parametrize(
    ("earlier", "move", "reason"),
    [
        ((), PRESENT, "must open with the claim"),
        ((CLAIM,), CLAIM, "already been made"),
        ((CLAIM,), Move("present", "k200"), "for its owner"),
        ((CLAIM,), Move("present", "k80"), "Did you mean 'k800'"),
        ((CLAIM, PRESENT), Move("counter", "k800"), "drawn no conclusion"),
        ((CLAIM,), Move("call", "k200"), "has not yet passed"),
        ((CLAIM, PASS), Move("counter", "k800"), "not been presented"),
        ((CLAIM, PRESENT), Move("answer", "k800"), "no challenge to answer"),
        ((CLAIM, PASS, Move("call", "k800"), PASS), PASS, "must be presented next"),
        (
            (CLAIM, PRESENT, PASS, Move("question", "k800", "size")),
            Move("question", "k800", "size"),
            "already",
        ),
        ((CLAIM,), Move("explore", selection=Selection(k=801)), "count once"),
        ((CLAIM, Move("concede")), PASS, "debate is over"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason(earlier, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        after(played(*earlier), move)


def test_a_turn_ends_after_three_moves_and_conceding_changes_no_score():
    state = played(CLAIM, PRESENT, Move("present", "k50"))
    assert state.seat.role == "opponent"
    assert after(state, Move("concede")).strength == state.strength


def test_a_new_explored_neighbourhood_replaces_the_last():
    first, second = (Move("explore", selection=Selection(k=k)) for k in (10, 400))
    state = played(CLAIM, first, second)
    assert state.on_table == {"bias", "disadv_x2", "pos_others_x2"}
    assert close(state).history[-1].strength == opening().evidence.evaluation.strength[0]


def test_a_strategy_object_can_play():
    class Silent:
        def choose(self, state, legal):
            return next((move for move in legal if move.kind == "pass"), legal[0])

    study = debate.Study(lending(), **LENDING)
    assert study.debate("P0", agents=[Silent(), Silent()]).strength == study.debate("P0").strength


@pytest.mark.parametrize(
    ("moves", "problem"),
    [
        ([{"agent": "b", "move": "counter", "on": 50}], r"Scripted move 1 .* not been presented"),
        ([{"agent": "c", "move": "claim"}], "Unknown scripted agent 'c'"),
        ([{"agent": "b", "move": "concede"}, {"agent": "a", "move": "answer"}], "after a concession"),
        ([{"agent": "b", "move": "countr"}], "Did you mean 'counter'"),
    ],
)
def test_an_illegal_script_names_the_move(moves, problem):
    agents = [{"name": "a", "strategy": "scripted"}, {"name": "b", "strategy": "scripted"}]
    with pytest.raises(InputError, match=problem):
        loaded = scenario_of(lending(), agents=agents, moves=moves, subject="P0")
        loaded.debate(loaded.scenario)
