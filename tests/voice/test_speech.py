import re

import pytest
from cases import LENDING, bundled_scenario, lending, scenario_of
from hypothesis import given, settings
from hypothesis import strategies as st

import debate
from debate import InputError
from debate.game.legality import legal_moves
from debate.game.play import after, close
from debate.game.state import State
from debate.game.strategies.agents import load_agent, seat_players
from debate.report.transcript.text import as_text
from debate.support import bundled

SCENARIOS = list(bundled.toml_files("scenarios"))
NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?")


def figures(text):
    return {float(found.replace(",", "")) for found in NUMBER.findall(text)}


def evidence_for(record, move):
    """What each kind of move may quote, worked out afresh from the counts."""
    n = record.evidence[move.neighbourhood]
    base = {each.kind: each.base for each in record.arguments if each.neighbourhood == n.id}
    counts = {side: {side.count, side.favourable, round(100 * side.rate)} for side in (n.group, n.others)}
    own, rival = (n.others, n.group) if move.side == "proponent" else (n.group, n.others)
    gap = abs(n.others.rate - n.group.rate)
    if move.kind in ("present", "explore"):
        spans = {float(end) for span in n.spans for end in (span.low, span.high)}
        return counts[own] | spans | ({rival.count} if rival.favourable == 0 else set())
    if move.kind == "call":
        return set()
    if move.kind == "counter":
        return counts[own]
    if move.kind == "answer":
        raised = {id for each in record.moves[: record.moves.index(move)] for id in each.adds}
        target = f"{'disadv' if move.side == 'proponent' else 'adv'}_{n.id}"
        attacks = [
            each for each in record.arguments if each.id in raised and (each.id, target) in record.attacks
        ]
        left = gap - sum(each.base for each in attacks if not each.kind.startswith("pos"))
        return {round(100 * share) or 1 for share in (gap, left, n.group.rate, n.others.rate)}
    found, named = n.difference, [round(100 * part.explains) for part in n.cited[:2]]
    means = [found.group, found.others] if found else []
    return {
        "size": {record.settings.rules.alpha},
        "objectivity": set(),
        "diversity": {n.group.count, n.others.count},
        "chance": {n.group.count, n.others.count, round(100 * gap), round(100 * base.get("chance", 0))},
        "comparability": {round(100 * gap), round(100 * base.get("comparability", 0))}
        | {*named, abs(round(100 * base.get("comparability", 0)) - sum(named))}
        | {
            each
            for mean in means
            for each in (round(mean, 1), round(100 * mean), float(f"{mean:.2g}"), round(mean))
        },
        "anyway": {round(record.profile.expected / 10_000) or 1},
    }[move.question]


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("seed", range(3))
def test_every_spoken_figure_is_the_evidence_that_it_stands_for(name, seed):
    loaded = bundled_scenario(name)
    record = loaded.debate(loaded.scenario.overridden({"seed": seed}))
    spoken = [move for move in record.moves if move.neighbourhood]
    assert spoken
    for move in spoken:
        assert figures(move.text) <= evidence_for(record, move) | {
            record.evidence[move.neighbourhood].size
        }, move
    for favoured, count, share in re.findall(r"(\d+) of (\d+) \((\d+)%\)", record.moves[-1].text):
        sides = (record.evidence.decisive.group, record.evidence.decisive.others)
        assert (int(favoured), int(count)) in [(side.favourable, side.count) for side in sides]
        assert int(share) == round(100 * int(favoured) / int(count))


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_debate_is_short_varied_and_raises_nothing_worthless(name):
    loaded = bundled_scenario(name)
    record = loaded.debate(loaded.scenario)
    assert len(as_text(record).splitlines()) <= 70
    base = {argument.id: argument.base for argument in record.arguments}
    local = [move for move in record.moves if move.kind == "question" and move.neighbourhood]
    assert all(base[move.adds[0]] >= 0.005 for move in local)
    texts = [move.text for move in record.moves]
    assert len(set(texts)) == len(texts)


@settings(max_examples=40)
@given(
    st.randoms(),
    st.integers(2, 70),
    st.sampled_from(list(bundled.voices())),
    st.sampled_from(["careful", "paper"]),
)
def test_any_move_on_any_small_table_is_put_into_sound_words(dice, count, voice, rules):
    frame = lending(count, seed=count)
    frame.loc[1, "approved"] = "yes"
    loaded = scenario_of(frame, k=[1, 3, 40], voice=voice, rules=rules)
    neighbours, players = loaded.neighbours("P0"), seat_players([load_agent("proponent")])
    state = State.opening(neighbours, [player.seat for player in players], rounds=8, seed=0)
    while not state.is_over:
        state = after(state, dice.choice([move for move in legal_moves(state) if move.kind != "concede"]))
    state = close(state)
    for step in loaded.narrator(loaded.scenario, neighbours, players).narrate(state.evidence, state.history):
        assert re.fullmatch(r"[A-Za-z].*[.?!]", step.text), step
        assert not re.search(
            r"\b1 (people|points|are|have|who have)\b|\bnan\b|\b0 of 0\b| [.,]( |$)", step.text
        ), step


def test_one_template_can_be_overridden_alone(tmp_path):
    (tmp_path / "claim.j2").write_text("I speak for {{ subject }}.")
    study = debate.Study(lending(), **LENDING)
    plain = str(study.debate("P0")).splitlines()
    for keys in ({"templates": tmp_path}, {"voice": tmp_path}):
        changed = [line for line in str(study.debate("P0", **keys)).splitlines() if line not in plain]
        assert len(changed) == 1
        assert "I speak for P0." in changed[0]


@pytest.mark.parametrize(
    ("templates", "problem"),
    [
        ({"claim": "{{ subjct }}"}, "claim.j2, line 1: Unknown variable 'subjct'. Did you mean 'subject'"),
        ({"clam": "Hello."}, "Unknown template 'clam'. Did you mean 'claim'"),
        ({"claim": "{{ subject.__class__.__mro__ }}"}, "claim.j2, line 1"),
    ],
)
def test_a_bad_template_is_named(templates, problem):
    with pytest.raises(InputError, match=problem):
        debate.Study(lending(60), **LENDING).debate("P0", templates=templates)


def test_the_technical_voice_names_arguments_and_scores():
    assert "disadv_k800 falls from 0.28" in " ".join(
        move.text
        for move in bundled_scenario("compas")
        .debate(bundled_scenario("compas").scenario.overridden({"voice": "technical"}))
        .moves
    )


def test_a_scenarios_words_do_not_outlive_the_group_that_they_describe():
    said = str(debate.Study("planted-bias", group="housing=rent").debate())
    assert "women" not in said
    assert "housing rent" in said


def test_a_bare_tables_others_go_by_their_value_when_they_share_one():
    def others(**keys):
        loaded = scenario_of(lending(), subject="P0", **keys)
        return loaded.debate(loaded.scenario).words.others

    assert others() == "are men"
    assert others(group="region=north") == "do not have region north"
    assert others(group=["sex=female", "region=north"]) == "are outside the group"
