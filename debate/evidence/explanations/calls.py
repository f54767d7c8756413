"""The judgement calls that rows cannot settle, and the verdict under the other answer."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal

from debate.evidence.explanations.factors import split_gap
from debate.evidence.facts import Verdict
from debate.evidence.group_data import GroupData
from debate.evidence.neighbours import Neighbours
from debate.evidence.verdict import Ruling
from debate.support.schema import Strict

_MOST_CRUXES = 3


class Rerun(Strict):
    """The subject's verdict, and the group's unexplained gap and finding, under another call."""

    ruling: Ruling
    gap: float
    finding: Verdict


class Call(Strict):
    """That features are proxies, or legitimate after all, or that something unrecorded explains points."""

    call: Literal["proxy", "legitimate", "unrecorded"]
    features: tuple[str, ...] = ()
    points: int = 0  # 0 takes back a factor that was assumed.

    def made(self, group_data: GroupData) -> GroupData:
        """The same question, as it would be had the user declared this."""
        settings = group_data.settings
        if self.call == "unrecorded":
            return group_data.variant(unrecorded=self.points)
        if self.call == "proxy":
            return group_data.variant(proxy=tuple(sorted({*settings.proxy, *self.features})))
        listed = None if settings.features is None else (*settings.features, *self.features)
        proxy = tuple(name for name in settings.proxy if name not in self.features)
        return group_data.variant(proxy=proxy, features=listed)


class Crux(Call):
    verdict: Verdict  # What it changes the verdict to.


def without(neighbours: Neighbours, *features: str) -> Rerun:
    """Everything refitted with these features as proxies."""
    call = Call(call="proxy", features=features)
    finding = call.made(neighbours.group_data).finding
    return Rerun(ruling=_ruling(neighbours, call), gap=finding.gap.size, finding=finding.verdict)


def cruxes(neighbours: Neighbours) -> tuple[Crux, ...]:
    """The calls that would bring a verdict of bias about, or undo it. Each is checked by making it."""
    evidence, group_data = neighbours.evidence, neighbours.group_data
    if evidence.subject.obstacle:
        return ()
    settings = group_data.settings
    if evidence.evaluation.biased[0]:
        calls = [Call(call="legitimate", features=(name,)) for name in settings.proxy[:_MOST_CRUXES]]
        return _turning(neighbours, [*calls, _least_unrecorded(neighbours)])
    suspects = tuple(factor.feature for factor in split_gap(group_data).real[:_MOST_CRUXES])
    calls = [Call(call="unrecorded")] if settings.unrecorded else []
    calls += [Call(call="proxy", features=(name,)) for name in suspects]
    together = [Call(call="proxy", features=suspects)] if len(suspects) > 1 else []
    return _turning(neighbours, calls) or _turning(neighbours, together)


def _turning(neighbours: Neighbours, calls: Sequence[Call]) -> tuple[Crux, ...]:
    biased = neighbours.evidence.evaluation.biased[0]
    rulings = [(call, _ruling(neighbours, call)) for call in calls]
    return tuple(
        Crux(**dict(call), verdict=ruling.verdict)
        for call, ruling in rulings
        if (ruling.verdict == "biased") != biased
    )[:_MOST_CRUXES]


def _ruling(neighbours: Neighbours, call: Call) -> Ruling:
    return Neighbours(call.made(neighbours.group_data), neighbours.row).evidence.evaluation.ruling()


def _least_unrecorded(neighbours: Neighbours) -> Call:
    """The fewest whole points that undo the verdict. No more than the widest gap can be needed."""
    widest = max(found.gap for found in neighbours.evidence.docket)
    calls = [Call(call="unrecorded", points=points) for points in range(1, min(int(100 * widest) + 2, 101))]
    place = bisect_left(calls, True, key=lambda call: _ruling(neighbours, call).verdict != "biased")
    return calls[min(place, len(calls) - 1)]
