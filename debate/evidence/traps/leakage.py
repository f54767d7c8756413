"""Features that give the decision, or the group, away."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from debate.evidence.population import Population
from debate.support.phrasing import percent
from debate.table.columns import Column, Mask
from debate.table.suspicion import Suspicion

_MOST_CATEGORIES = 20
_MOSTLY_KNOWN = 0.9
# Shares of variance explained by one feature alone.
_NEARLY_THE_DECISION = 0.75
_NEARLY_THE_GROUP = 0.35


@dataclass(frozen=True)
class _Fit:
    explained: float = 0.0
    accuracy: float = 0.0


def leaks(population: Population) -> Iterator[Suspicion]:
    for column in population.features:
        decision = _fit(column, population.favourable)
        if decision.accuracy == 1 and (column.ordered or len(column.labels) <= _MOST_CATEGORIES):
            yield _to_ignore(
                "giveaway", column, "alone determines the decision.", "is the classifier's own score"
            )
        elif decision.explained >= _NEARLY_THE_DECISION:
            finding = f"alone predicts {percent(decision.accuracy)} of the decisions."
            yield _to_ignore(
                "score", column, finding, "is the classifier's own score it will explain any gap away"
            )
        group = _fit(column, population.in_group)
        if group.explained >= _NEARLY_THE_GROUP:
            finding = (
                f"nearly reveals the group: alone it places {percent(group.accuracy)} of people correctly."
            )
            yield _to_ignore("proxy", column, finding, "is a proxy it can hide bias")


def _to_ignore(kind: str, column: Column, finding: str, guess: str) -> Suspicion:
    return Suspicion(
        kind=kind,
        columns=(column.name,),
        finding=f"{column.name} {finding}",
        advice=f"If it {guess}; leave it out with",
        key="ignore",
        values=(column.name,),
        reverses=kind != "proxy",
    )


def _fit(column: Column, target: Mask) -> _Fit:
    """How well the feature alone predicts the target: by its categories, or by the best cut-off."""
    codes = column.codes + 1
    counts, hits = np.bincount(codes), np.bincount(codes, target)
    if column.ordered:
        # A few blanks do not stop a score from being what the decision was cut from.
        if len(column.labels) < 2 or column.known.mean() < _MOSTLY_KNOWN:
            return _Fit()
        below, hits_below = np.cumsum(counts[1:]), np.cumsum(hits[1:])
        counts = np.column_stack([below[:-1], below[-1] - below[:-1]])
        hits = np.column_stack([hits_below[:-1], hits_below[-1] - hits_below[:-1]])
    else:
        counts, hits = counts[None, counts > 0], hits[None, counts > 0]
    people, total, parts = counts[0].sum(), hits[0].sum(), counts.shape[1]
    if total in (0, people) or people <= parts:
        return _Fit()
    # Per degree of freedom, so that many small categories do not look informative.
    within = (hits - hits**2 / counts).sum(axis=1) / (people - parts)
    overall = (total - total**2 / people) / (people - 1)
    best = within.argmin()
    return _Fit(1 - within[best] / overall, np.maximum(hits[best], counts[best] - hits[best]).sum() / people)
