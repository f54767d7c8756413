"""Every argument that the evidence offers, with base scores for one subject or an array of them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from debate.evidence.facts import CERTAIN, Obstacle
from debate.evidence.rules import QUESTIONS, Rules
from debate.qbaf.graph import QBAF, Edge
from debate.table.columns import Floats, Ints, Mask

# The sums over a neighbourhood's members that its base scores are made from, in order.
TALLY_FIELDS = (
    "group",
    "group_favourable",
    "group_expected",
    "others",
    "others_favourable",
    "others_expected",
)

OPPOSITE = {"disadv": "adv", "adv": "disadv"}
PREMISE = {"disadv": "pos-others", "adv": "pos-group"}
_FAMILY_ERROR = 0.015
_LOPSIDED = (0.10, 0.15)  # The smaller side's share: wholly lopsided up to the first, not from the second.


class Argument(NamedTuple):
    kind: str
    neighbourhood: str | None
    base: float


def argument_id(kind: str, neighbourhood: str | None = None) -> str:
    """
    >>> argument_id("pos-group", "k50"), argument_id("anyway", "k50")
    ('pos_group_k50', 'anyway')
    """
    return kind if kind in ("bias", "anyway") else f"{kind.replace('-', '_')}_{neighbourhood}"


@dataclass(frozen=True, eq=False)
class Case:
    """Arrays have a row for each subject and, but for `anyway`, a column for each neighbourhood."""

    rules: Rules
    neighbourhoods: tuple[str, ...]
    bases: dict[str, Floats]  # By kind. Comparability is signed: positive attacks disadv, negative adv.
    anyway: Floats
    counted: Mask  # False where a neighbourhood has the same members as an earlier one.
    obstacle: Obstacle | None
    tallies: Ints  # What the base scores were made from.

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        """The first subject's arguments by id, in canonical order."""
        found = [Argument("bias", None, 0.0)]
        for place, name in enumerate(self.neighbourhoods):
            found += [Argument(conclusion, name, 0.0) for conclusion in OPPOSITE]
            found += [Argument(kind, name, abs(float(base[0, place]))) for kind, base in self.bases.items()]
        if "anyway" in self.rules.questions and self.neighbourhoods:
            found.append(Argument("anyway", None, float(self.anyway[0])))
        return {argument_id(argument.kind, argument.neighbourhood): argument for argument in found}

    def ids_of(self, neighbourhoods: Collection[str | None]) -> tuple[str, ...]:
        """None stands for the arguments about the whole debate."""
        return tuple(id for id, found in self.arguments.items() if found.neighbourhood in neighbourhoods)

    def attacks_on(self, conclusion: str, place: int) -> Iterator[tuple[str, Floats, Mask | bool]]:
        """Each attacker's kind, its base scores, and for which subjects the attack exists."""
        premise = PREMISE[OPPOSITE[conclusion]]
        yield premise, self.bases[premise][:, place], True
        for kind in QUESTIONS:
            if kind == "comparability" and kind in self.bases:
                signed = self.bases[kind][:, place]
                yield kind, np.abs(signed), (signed >= 0) == (conclusion == "disadv")
            elif kind in self.bases:
                yield kind, self.bases[kind][:, place], True
        if conclusion == "disadv" and "anyway" in self.rules.questions:
            yield "anyway", self.anyway, True

    def graph(self, on_table: Collection[str] | None = None) -> QBAF:
        """The first subject's QBAF, or the part of it that is on the table."""
        attacks: list[Edge] = []
        supports: list[Edge] = []
        for place, name in enumerate(self.neighbourhoods):
            supports.append((argument_id("disadv", name), "bias"))
            attacks.append((argument_id("adv", name), "bias"))
            for conclusion, premise in PREMISE.items():
                target = argument_id(conclusion, name)
                supports.append((argument_id(premise, name), target))
                for kind, _, exists in self.attacks_on(conclusion, place):
                    if np.all(exists):
                        attacks.append((argument_id(kind, name), target))
        base = {id: found.base for id, found in self.arguments.items() if on_table is None or id in on_table}
        return QBAF(
            base,
            attacks=[edge for edge in attacks if set(edge) <= base.keys()],
            supports=[edge for edge in supports if set(edge) <= base.keys()],
        )


def build_case(
    rules: Rules,
    neighbourhoods: Sequence[str],
    *,
    tallies: Ints,
    expected: Ints,
    objective: Mask,
    counted: Mask,
    explored: Sequence[bool] | None = None,
    obstacle: Obstacle | None = None,
) -> Case:
    """`tallies` is subjects × neighbourhoods × TALLY_FIELDS; `expected` is the subjects' own chances."""
    group, group_favourable, group_expected, others, others_favourable, others_expected = np.moveaxis(
        tallies, -1, 0
    )
    size = group + others
    # An explored neighbourhood is one more look at the data, but must not change the docket's scores.
    extra = np.array(explored or [False] * len(neighbourhoods), dtype=bool)
    looks = (counted & ~extra).sum(axis=1, keepdims=True) + extra
    spread = _standard_error(group_favourable, group, others_favourable, others)
    imbalance = (_share(others_expected, others) - _share(group_expected, group)) / CERTAIN
    scores = {
        "size": np.maximum(rules.alpha - size, 0) / rules.alpha,
        "objectivity": np.where(objective, 0.0, 1.0),
        "diversity": 1 - np.minimum(_entropy(_share(group, size)) / rules.beta, 1),
        "comparability": np.where((group > 0) & (others > 0), imbalance, 0.0),
        "chance": np.minimum(1.0, _critical_values(rules.z, looks) * spread),
    }
    return Case(
        rules=rules,
        neighbourhoods=tuple(neighbourhoods),
        bases={
            "pos-group": _share(group_favourable, group),
            "pos-others": _share(others_favourable, others),
            **{kind: score for kind, score in scores.items() if kind in rules.questions},
        },
        anyway=np.maximum(0.0, 1 - expected / CERTAIN / rules.anyway_below),
        counted=counted,
        obstacle=obstacle,
        tallies=tallies,
    )


def _share(part: Ints, whole: Ints) -> Floats:
    return np.asarray(part / np.maximum(whole, 1))


def _standard_error(group_favourable: Ints, group: Ints, others_favourable: Ints, others: Ints) -> Floats:
    """Of the gap in rates.

    A few people who were mostly refused look certain by their own rate. So where one side is much the
    smaller, the variance rises to what it would be if both sides shared one rate.
    """
    own = _unit_variance(group_favourable, group) / (group + 2)
    own += _unit_variance(others_favourable, others) / (others + 2)
    shared = _unit_variance(group_favourable + others_favourable, group + others)
    shared *= 1 / np.maximum(group, 1) + 1 / np.maximum(others, 1)
    lopsided = np.interp(_share(np.minimum(group, others), group + others), _LOPSIDED, (1, 0))
    return np.asarray(np.sqrt(own + lopsided * ((group > 0) & (others > 0)) * np.maximum(shared - own, 0)))


def _unit_variance(favourable: Ints, count: Ints) -> Floats:
    rate = (favourable + 1) / (count + 2)
    return np.asarray(rate * (1 - rate))


def _entropy(share: Floats) -> Floats:
    return np.asarray(-sum(part * np.log2(np.where(part > 0, part, 1)) for part in (share, 1 - share)))


def _critical_values(z: float, looks: Ints) -> Floats:
    by_looks = [
        z if count <= 3 else max(z, NormalDist().inv_cdf(1 - _FAMILY_ERROR / count))
        for count in range(looks.max(initial=0) + 1)
    ]
    return np.array(by_looks)[looks]
