"""Does the model itself decide otherwise when only the group is changed?"""

from debate.evidence.case import Case
from debate.evidence.group_data import GroupData
from debate.evidence.kinds.kind import ArgumentKind, Facts
from debate.evidence.neighbours import Neighbours
from debate.table.columns import Floats, Ints


class FlipFacts(Facts):
    to: dict[str, str]  # The protected values that turn the decision.


class Flip(ArgumentKind):
    name = "flip"
    label = "Decision flips"
    purpose = "show that the model decides otherwise on the group alone"
    local = False
    supports = ("bias",)
    attacks = ("adv",)  # It is direct evidence, which no rate can outweigh.
    side = "proponent"
    reason = "flip"
    facts = FlipFacts

    def measure(self, group_data: GroupData, people: Ints) -> Floats | None:
        flips = group_data.flips
        return flips.holds[people].astype(float) if flips and flips.holds[people].any() else None

    def base(self, case: Case) -> Floats | None:
        return case.measures.get(self.name)

    def gather(self, neighbours: Neighbours) -> FlipFacts | None:
        flips = neighbours.group_data.flips
        return FlipFacts(to=flips.to(neighbours.person)) if flips and flips.holds[neighbours.person] else None
