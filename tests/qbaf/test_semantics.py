import json
import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debate import QBAF, InputError
from debate.qbaf.cycles import NoConvergence
from debate.qbaf.semantics import SEMANTICS

scores = st.floats(0, 1)
parents = st.lists(scores, max_size=5)
every_semantics = pytest.mark.parametrize("name", SEMANTICS)


@pytest.mark.parametrize(("file", "count", "tolerance"), [("acyclic", 24, 1e-9), ("cyclic", 8, 1e-4)])
def test_agreement_with_uncertainpy(shared, file, count, tolerance):
    lines = (shared / "golden" / f"qbaf_{file}.jsonl").read_text().splitlines()
    assert len(lines) == count
    for case in map(json.loads, lines):
        graph = QBAF(case["base"], attacks=case["attacks"], supports=case["supports"])
        for name, strengths in case["strengths"].items():
            assert graph.strengths(name) == pytest.approx(strengths, abs=tolerance)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("df-quad", 0.3), ("linear", 0.3), ("quadratic-energy", 0.5 - 0.5 * 0.16 / 1.16), ("euler", 0.438262)],
)
def test_a_worked_example(name, expected):
    graph = QBAF({"a": 0.5, "b": 0.6, "c": 0.2}, attacks=[("b", "a")], supports=[("c", "a")])
    assert graph.strengths(name)["a"] == pytest.approx(expected, abs=1e-4)


@every_semantics
@given(base=scores, attackers=parents, supporters=parents, extra=scores)
def test_bounded_balanced_neutral_and_monotonic(name, base, attackers, supporters, extra):
    strength = SEMANTICS[name].strength
    plain = strength(base, attackers, supporters)
    assert 0 <= plain <= 1
    assert strength(base, attackers, attackers) == pytest.approx(base)
    assert strength(base, [*attackers, 0.0], [*supporters, 0.0]) == plain
    assert strength(base, [*attackers, extra], supporters) <= plain + 1e-12
    assert strength(base, attackers, [*supporters, extra]) >= plain - 1e-12


@pytest.mark.parametrize("name", ["df-quad", "linear", "quadratic-energy"])
@given(base=scores, attackers=parents, supporters=parents)
def test_attack_and_support_mirror_each_other(name, base, attackers, supporters):
    strength = SEMANTICS[name].strength
    assert strength(base, attackers, supporters) == pytest.approx(
        1 - strength(1 - base, supporters, attackers)
    )


@given(supporters=parents)
def test_euler_keeps_zero_at_zero(supporters):
    assert SEMANTICS["euler"].strength(0.0, [], supporters) == 0


@every_semantics
@pytest.mark.parametrize("seed", range(8))
def test_cycles_settle_on_a_fixed_point_whatever_the_order(name, seed):
    dice = random.Random(seed)
    base = {f"a{number}": dice.random() for number in range(8)}
    edges = list(dict.fromkeys([("a0", "a0"), *(tuple(dice.choices(list(base), k=2)) for _ in range(14))]))
    attacks, supports = edges[::2], edges[1::2]
    strengths = QBAF(base, attacks=attacks, supports=supports).strengths(name)
    for argument, score in base.items():
        sides = ([strengths[a] for a, b in side if b == argument] for side in (attacks, supports))
        assert strengths[argument] == pytest.approx(SEMANTICS[name].strength(score, *sides), abs=1e-8)
    backwards = QBAF(dict(reversed(base.items())), attacks=attacks[::-1], supports=supports[::-1])
    assert backwards.strengths(name) == strengths


def test_damping_settles_what_plain_iteration_would_flip_for_ever():
    names = [f"a{number}" for number in range(30)]
    graph = QBAF(dict.fromkeys(names, 1), attacks=[(a, b) for a in names for b in names if a != b])
    assert graph.strengths("linear") == pytest.approx(dict.fromkeys(names, 1 / 30))


def test_a_true_oscillation_is_reported(monkeypatch):
    monkeypatch.setattr("debate.qbaf.cycles._ROUNDS", 3_000)
    base = {f"{team}{member}": 0.9 if team == 0 else 1 for team in range(3) for member in "abc"}
    attacks = [(a, b) for a in base for b in base if (int(a[0]) + 1) % 3 == int(b[0])]
    with pytest.raises(NoConvergence, match=r"did not converge under linear.*'0a'"):
        QBAF(base, attacks=attacks).strengths("linear")


def test_long_chains_on_both_sides_of_a_cycle_are_exact():
    names = [f"a{number}" for number in range(6_000)]
    chain = [*pairwise(names), ("a3001", "a3000")]
    strengths = QBAF({**dict.fromkeys(names, 0), "a0": 1}, supports=chain).strengths("linear")
    assert strengths == pytest.approx(dict.fromkeys(names, 1))


@pytest.mark.parametrize(
    ("base", "relations", "message"),
    [
        ({"a": 1.5}, {}, "from 0 to 1"),
        ({"a": float("nan")}, {}, "from 0 to 1"),
        ({"a": 1}, {"attacks": [("a", "b")]}, "Unknown argument 'b'"),
        ({"a": 1}, {"attacks": [("a", "a")], "supports": [("a", "a")]}, "both"),
    ],
)
def test_a_bad_graph_is_refused(base, relations, message):
    with pytest.raises(InputError, match=message):
        QBAF(base, **relations)
