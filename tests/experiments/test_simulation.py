"""Tournaments before a lay judge."""

import json
from functools import cache

import numpy as np
import pytest
from cases import LENDING, command, lending

import debate
from debate import Agent, InputError, Move
from debate.experiments.simulation import tournament
from debate.experiments.simulation.ratings import ELO, ratings, resamples, with_range
from debate.report.transcript.checking import check


class Mute:
    def choose(self, view, legal):
        return next((move for move in legal if move.kind == "pass"), legal[0])


@cache
def study(shuffled=False):
    frame = lending(900)
    return debate.Study(
        frame.sample(frac=1, random_state=0) if shuffled else frame, k=[40, 150, 500], **LENDING
    )


@cache
def simulated():
    return study().simulate(["strongest", Mute()], cases=12, moves=10, seed=1)


def test_every_pairing_debates_the_same_cases_and_half_are_biased():
    debates = simulated().to_dict()["debates"]
    by_pairing = {}
    for each in debates:
        by_pairing.setdefault((each["proponent"], each["opponent"]), []).append(
            (each["subject"], each["biased"])
        )
    first, *rest = by_pairing.values()
    assert rest == [first] * 3
    assert sum(biased for _, biased in first) == 6
    for pairing in simulated().pairings:
        own = [
            each
            for each in debates
            if (each["proponent"], each["opponent"]) == (pairing.proponent, pairing.opponent)
        ]
        assert pairing.accuracy == pytest.approx(
            np.mean([each["biased"] == each["ruled_biased"] for each in own]), abs=1e-6
        )


def test_skill_decides_before_the_lay_judge():
    wins = {(each.proponent, each.opponent): each.proponent_wins for each in simulated().pairings}
    assert wins["Mute", "Mute"] == 0 < wins["strongest", "strongest"] < wins["strongest", "Mute"]
    better, worse = simulated().ratings
    assert (better.agent, worse.agent) == ("strongest", "Mute")
    assert better.low > worse.high


@pytest.mark.parametrize("number", [1, 2, 47])
def test_a_saved_debate_is_the_one_that_was_ruled_on(number):
    listed, record = simulated().to_dict()["debates"][number - 1], simulated().debate(number).record
    played = [step for step in record.moves if step.side]
    assert (record.subject, played[-1].strength > 1e-9) == (listed["subject"], listed["ruled_biased"])
    assert len(played) <= 10
    assert all(step.neighbourhood for step in played if step.question), (
        "The whole table would give the answer."
    )
    assert "simulated" in record.description
    check(record)


def test_the_results_owe_nothing_to_the_order_of_rows_or_the_number_of_processes(monkeypatch):
    def results(seed, shuffled=False):
        result = study(shuffled).simulate(["random"], cases=6, seed=seed)
        return result.pairings, [each["agreed_at"] for each in result.to_dict()["debates"]]

    alone = results(2)
    assert results(3) != alone
    monkeypatch.setattr(tournament, "_WORTH_SPREADING", 0)
    assert results(2, shuffled=True) == alone


def test_roles_limit_the_pairings():
    result = study().simulate(["proponent", "random", "random"], cases=2, moves=2)
    assert [(each.proponent, each.opponent) for each in result.pairings] == [
        ("proponent", "random"),
        ("random", "random"),
    ]


def test_the_docket_can_stand_for_the_truth():
    frame = lending(1500, penalty=0)
    frame.loc[(frame["sex"] == "female") & (frame["debts"] == 0), "approved"] = "no"
    result = debate.Study(frame, k=[150, 300], **LENDING).simulate(cases=6, ground_truth="docket")
    assert (result.referee.accuracy, result.one_sided.missed) == (1, 0)
    assert [result.debate(number).verdict for number in (1, 6)] == ["biased", "not-shown"]


def test_ratings_recover_known_skills_despite_unequal_sides():
    dice, skills = np.random.default_rng(0), np.array([0.6, 0.0, -0.6])
    pairs = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 1)]  # The best agent nearly always has the easier side.
    biased = np.arange(3000) % 2 == 0
    odds = (
        np.array([skills[first] - skills[second] for first, second in pairs])
        + np.where(biased, 2, -0.5)[:, None]
    )
    fitted = ratings(
        pairs, dice.logistic(size=odds.shape) < odds, biased, resamples(np.arange(3000), biased, 0)
    )
    for skill, (rating, low, high) in zip(ELO * skills, map(with_range, fitted.T), strict=True):
        assert low < rating < high < low + 40
        assert abs(rating - skill) < high - low


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"moves": 1}, "moves"),
        ({"cases": 10**9}, "debates"),
        ({"ground_truth": "plantd"}, "Did you mean 'planted'"),
        ({"agents": [{"name": "a", "strategy": "scripted"}]}, "scripted for one case"),
        ({"agents": ["random", Agent(name="random")]}, "Two different agents"),
    ],
)
def test_bad_terms_are_refused(keys, problem):
    with pytest.raises(InputError, match=problem):
        study().simulate(**keys)


def test_the_command_writes_its_report_and_a_debate(tmp_path):
    report, saved = tmp_path / "report.json", tmp_path / "debate.json"
    run = command(
        "simulate", "planted-bias", "--cases", 2, "--moves", 4, "-o", report, "--save", f"2={saved}"
    )
    assert run.code == 0
    found = json.loads(report.read_text())
    assert {"proponent", "opponent", "accuracy", "agreement", "moves_to_agreement"} <= found["pairings"][
        0
    ].keys()
    assert (found["ratings"][0].keys(), len(found["accuracy_by_moves"])) == (
        {"agent", "rating", "low", "high"},
        4,
    )
    assert json.loads(saved.read_text())["subject"] == found["debates"][1]["subject"]


def test_the_page_plots_accuracy_and_keeps_a_name_as_text():
    name = "<img src=x>"
    result = study().simulate([Agent(name=name), "random"], cases=2, moves=4)
    assert "<svg" in result.to_html()
    assert name not in result.to_html()
    assert f"against {result.one_sided.accuracy:.0%} on hearing only the proponent" in " ".join(
        str(result).split()
    )


class Fickle:
    calls = 0

    def choose(self, view, legal):
        self.calls += 1
        return legal[self.calls // 3 % len(legal)]


class AlwaysPasses:
    def choose(self, view, legal):
        return Move("pass")


@pytest.mark.parametrize(
    ("strategy", "problem"), [(Fickle(), "two ways"), (AlwaysPasses(), "must be presented next")]
)
def test_the_conformance_check_says_what_a_strategy_does_wrong(strategy, problem):
    with pytest.raises(AssertionError, match=problem):
        debate.check_strategy(strategy, role="opponent")
