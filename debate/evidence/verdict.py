"""The one function that decides verdicts, for the referee, the chat and the audit alike."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from debate.evidence.case import PREMISE, Case, argument_id
from debate.evidence.facts import AUDIBLE, Obstacle, Verdict
from debate.qbaf.semantics import semantics_named
from debate.support.schema import Strict
from debate.table.columns import Floats, Mask

Reason: TypeAlias = (
    Literal["unexplained", "too-few", "anyway", "explained", "outweighed", "chance", "weak", "no-gap"]
    | Obstacle
)
_DOUBTS = ("size", "objectivity", "diversity", "chance")


class Ruling(Strict):
    verdict: Verdict
    reason: Reason
    strength: float
    marginal: bool


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Arrays have a row for each subject; `conclusions` have a column for each neighbourhood."""

    case: Case
    on_table: Collection[str] | None
    conclusions: dict[str, Floats]
    strength: Floats

    @property
    def margin(self) -> Floats:
        """Support less attack on the claim. It still tells cases apart where `strength` is 0 or 1."""
        return np.asarray(self.conclusions["disadv"].sum(axis=1) - self.conclusions["adv"].sum(axis=1))

    @property
    def biased(self) -> Mask:
        return self.strength > self.case.rules.threshold

    @property
    def marginal(self) -> Mask:
        return self.biased & (self.strength < self.case.rules.marginal_below)

    @cached_property
    def doubt(self) -> Floats:
        """For each neighbourhood, the largest gap that would go unseen in it. Infinite off the table."""
        case = self.case
        doubt = sum(
            (case.bases[kind] for kind in _DOUBTS if kind in case.bases), np.zeros(case.counted.shape)
        )
        heard = [_is_on(self.on_table, "disadv", name) for name in case.neighbourhoods]
        return np.where(case.counted & np.array(heard, dtype=bool), doubt, np.inf)

    @property
    def telling(self) -> Mask:
        """The neighbourhoods in which a large gap would have shown."""
        return self.doubt <= self.case.rules.doubt_limit

    @cached_property
    def verdict(self) -> NDArray[np.str_]:
        blind = ~self.telling.any(axis=1) | (self.case.obstacle is not None)
        nothing_to_show = np.full_like(blind, self.case.obstacle == "favoured")
        return np.select(
            [self.biased, nothing_to_show, blind], ["biased", "not-shown", "inconclusive"], "not-shown"
        )

    @cached_property
    def reason(self) -> NDArray[np.str_]:
        """Each reason is the first that holds; an objection is the reason if the case stands without it."""
        case = self.case
        gap = np.where(self.telling, case.bases["pos-others"] - case.bases["pos-group"], 0)
        has_gap = (gap >= AUDIBLE).any(axis=1)
        supported, attacked = ((self.conclusions[kind] > 1e-9).any(axis=1) for kind in ("disadv", "adv"))
        reasons = {
            "unexplained": self.biased,
            case.obstacle or "too-few": (case.obstacle is not None) | ~self.telling.any(axis=1),
            "anyway": self._without("anyway").biased,
            "explained": self._without("anyway", "comparability").biased,
            "outweighed": supported & attacked,
            "chance": has_gap & ~supported & ("chance" in case.bases),
            "weak": has_gap,
        }
        return np.select(list(reasons.values()), list(reasons), "no-gap")

    def _without(self, *kinds: str) -> "Evaluation":
        on_table = self.case.arguments if self.on_table is None else self.on_table
        return judge(self.case, {id for id in on_table if self.case.arguments[id].kind not in kinds})

    def ruling(self, subject: int = 0) -> Ruling:
        return Ruling(
            verdict=self.verdict[subject].item(),
            reason=self.reason[subject].item(),
            strength=self.strength[subject].item(),
            marginal=self.marginal[subject].item(),
        )

    def strength_of(self, id: str) -> float:
        """The strength of one of the first subject's arguments."""
        argument = self.case.arguments[id]
        if argument.kind in self.conclusions:
            return float(self.conclusions[argument.kind][0, self.case.neighbourhoods.index(argument[1])])
        return float(self.strength[0]) if argument.kind == "bias" else argument.base


def judge(case: Case, on_table: Collection[str] | None = None) -> Evaluation:
    """Evaluate the arguments on the table, or all of them, in the case's order and not the order of play."""
    semantics = semantics_named(case.rules.semantics)
    conclusions = {conclusion: np.zeros(case.counted.shape) for conclusion in PREMISE}
    for place, name in enumerate(case.neighbourhoods):
        for conclusion, premise in PREMISE.items():
            if _is_on(on_table, conclusion, name):
                attackers = [
                    base * exists
                    for kind, base, exists in case.attacks_on(conclusion, place)
                    if _is_on(on_table, kind, name)
                ]
                supporters = [case.bases[premise][:, place]] if _is_on(on_table, premise, name) else []
                strength = semantics.strength(0.0, attackers, supporters)
                conclusions[conclusion][:, place] = strength * case.counted[:, place]
    base = np.zeros(len(case.counted))
    bias = semantics.strength(base, list(conclusions["adv"].T), list(conclusions["disadv"].T))
    return Evaluation(case, on_table, conclusions, bias)


def _is_on(on_table: Collection[str] | None, kind: str, neighbourhood: str) -> bool:
    return on_table is None or argument_id(kind, neighbourhood) in on_table
